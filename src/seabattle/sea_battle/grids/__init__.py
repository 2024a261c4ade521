"""Reading a position from a grid of text."""
