"""Positions in files."""

from collections.abc import Mapping

from seabattle.classic.grids.marks import LONGEST_GRID
from seabattle.classic.rules import Rules
from seabattle.classic.view import View, read_view_text
from seabattle.records.files import PathLike, read_text


def read_view(path: PathLike, rules: Rules | None = None, *, legend: Mapping[str, str] | None = None) -> View:
    """`View.parse` for a text or CSV file. What is not UTF-8 is refused only if it lies in the grid."""
    return read_view_text(read_text(path, LONGEST_GRID, errors="replace"), rules, legend)
