"""Thin anywidget classes, each on a screen."""
