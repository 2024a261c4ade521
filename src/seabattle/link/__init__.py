"""The friend's link: a small web server on the same table and the same bundle."""
