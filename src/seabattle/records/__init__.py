"""Games and grids as text and files."""
