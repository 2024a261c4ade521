"""Reads the code of a notebook without running it, to find the statements that a name depends on."""
