"""Where the moving ships can be: the tracker, and the forecast that it gives."""
