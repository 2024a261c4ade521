"""What `seabattle lab` adds to JupyterLab: working copies of the notebooks, which open on a live game."""
