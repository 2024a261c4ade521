"""Boards and heatmaps as pictures, from plain arrays and marks. matplotlib loads on the first plot."""
