"""Draws charts, with Pillow or with matplotlib."""
