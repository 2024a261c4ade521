"""Armada on a page: the game and its replay."""
