"""A small web server that gives guests the same page, on the same sessions."""
