"""Reads a board that is written as a grid of symbols. `cells.read_board` is the way in."""
