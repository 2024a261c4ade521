"""Positions in files."""

from collections.abc import Mapping

from seabattle.classic.grids.marks import LONGEST_GRID
from seabattle.classic.rules import SEA_BATTLE, Rules
from seabattle.classic.view import View
from seabattle.records.files import PathLike, read_text


def read_view(path: PathLike, rules: Rules = SEA_BATTLE, *, legend: Mapping[str, str] | None = None) -> View:
    """`View.parse` for a UTF-8 text or CSV file."""
    return View.parse(read_text(path, LONGEST_GRID), rules, legend=legend)
