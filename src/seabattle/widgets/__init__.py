"""Thin anywidget classes, each on a table."""
