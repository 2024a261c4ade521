"""Reads a whole fleet in any of the forms that people give one."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from seabattle.sea.board_rules import LONGEST_SIDE, BoardRules
from seabattle.sea.errors import SeaBattleError, is_iterable, quote
from seabattle.sea.fleet_grids import FleetGrid
from seabattle.sea.notation import Span, read_ship, read_spans
from seabattle.sea.ships import MOST_SHIPS

_SQUARE_NAME = re.compile(r"\b(?:[^\W\d_]\d{1,2}|\d{1,2}[^\W\d_])\b(?!\+)")


def fleet_spans(fleet: object, waters: BoardRules, legend: object) -> list[Span]:
    """The squares of each ship, from text, from a list of ships, or from a matrix."""
    grid = FleetGrid(waters, legend)
    if hasattr(fleet, "__array__"):
        fleet = np.asarray(fleet).tolist()
    if isinstance(fleet, bytes | Mapping) or not is_iterable(fleet):
        raise SeaBattleError(
            "A fleet must be a Layout, text such as 'A1-E1 A3-D3', a list of ships by their ends, "
            f"or a grid, not {quote(fleet)}."
        )
    entries = [fleet] if isinstance(fleet, str) else list(islice(fleet, max(LONGEST_SIDE, MOST_SHIPS) + 1))
    if matrix := _as_matrix(entries, waters):
        return grid.read_matrix(matrix)
    try:
        if isinstance(fleet, str):
            return _from_text(fleet.removeprefix("\ufeff"), waters)
        return [span for entry in entries for span in _from_entry(entry, waters)]
    except SeaBattleError:
        if not (all(isinstance(entry, str) for entry in entries) and _is_drawn(text := "\n".join(entries))):
            raise
    return grid.read_text(text)


def _is_drawn(text: str) -> bool:
    """Whether it has several rows, and most of them name no square."""
    rows = [row for row in re.split(r"[\r\n\]]", text) if row.strip()]
    return len(rows) > 1 and 2 * sum(bool(_SQUARE_NAME.search(row)) for row in rows) < len(rows)


def _from_entry(entry: object, waters: BoardRules) -> list[Span]:
    if not isinstance(entry, str):
        return [read_ship(entry, waters)]
    return _joined(read_spans(entry, waters), waters)


def _from_text(text: str, waters: BoardRules) -> list[Span]:
    """`B2 B4` is two boats if that makes the fleet up, and otherwise the ends of one ship."""
    spans = read_spans(text, waters)
    if len(spans) == len(waters.fleet) and Counter(map(len, spans)) == Counter(waters.lengths):
        return spans
    lines = [read_spans(line, waters) for line in re.split(r"[\r\n;/|]", text)]
    return [span for line in lines for span in _joined(line, waters)]


def _joined(spans: list[Span], waters: BoardRules) -> list[Span]:
    """Bare squares that share a line of text are one ship: its ends, or all of it."""
    if len(spans) < 2 or any(len(span) > 1 for span in spans):
        return spans
    rows, columns = zip(*(span[0] for span in spans), strict=True)
    if len(spans) > 2 and len(set(rows)) > 1 and len(set(columns)) > 1:
        return spans
    return [read_ship([span[0] for span in spans], waters)]


def _as_matrix(entries: list[Any], waters: BoardRules) -> list[list[object]] | None:
    """Rows of two numbers are boats as (row, column) pairs, unless they are the shape of the board."""
    if not (
        entries and all(isinstance(row, list | tuple | np.ndarray) and np.iterable(row) for row in entries)
    ):
        return None
    rows = [[cell.item() if isinstance(cell, np.generic) else cell for cell in row] for row in entries]
    cells = [cell for row in rows for cell in row]
    if all(isinstance(cell, int | float) for cell in cells):
        return rows if any(len(row) != 2 for row in rows) or (len(rows), 2) == waters.shape else None
    symbols = [cell for cell in cells if not isinstance(cell, int | float)]
    return (
        rows if all(isinstance(cell, str) and not _has_letter_and_digit(cell) for cell in symbols) else None
    )


def _has_letter_and_digit(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and any(map(str.isdecimal, cell))
