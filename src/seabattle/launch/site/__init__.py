"""What `seabattle site` builds: a static JupyterLite site, whose Python runs in the visitor's browser."""
