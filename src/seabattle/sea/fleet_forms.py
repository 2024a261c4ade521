"""Reads a whole fleet in any of the forms that people give one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from seabattle.sea.errors import SeaBattleError, counted, quote
from seabattle.sea.notation import Span, read_ship, read_spans
from seabattle.sea.ships import MOST_SHIPS
from seabattle.sea.squares import Square
from seabattle.sea.tiling import ships_on
from seabattle.sea.waters import LONGEST_SIDE, Waters

_MATRIX_TEXT = re.compile(r"[0-9\s,;.\[\]]{1,10000}")


def fleet_spans(fleet: object, waters: Waters) -> list[Span]:
    """The squares of each ship, from text, from a list of ships, or from a matrix."""
    if isinstance(fleet, str):
        if _MATRIX_TEXT.fullmatch(fleet) and (rows := _numbers_in(fleet)):
            return _from_matrix(rows, waters)
        return _from_text(fleet, waters)
    if hasattr(fleet, "__array__"):
        fleet = np.asarray(fleet).tolist()
    if isinstance(fleet, bytes | Mapping) or not isinstance(fleet, Iterable):
        raise SeaBattleError(
            "A fleet must be a Layout, text such as 'A1-E1 A3-D3', a list of ships by their ends, "
            f"or a matrix of 0 and 1, not {quote(fleet)}."
        )
    entries = list(islice(fleet, max(LONGEST_SIDE, MOST_SHIPS) + 1))
    if _is_matrix(entries, waters):
        return _from_matrix([list(row) for row in entries], waters)
    return [span for entry in entries for span in _from_entry(entry, waters)]


def _from_entry(entry: object, waters: Waters) -> list[Span]:
    if not isinstance(entry, str):
        return [read_ship(entry, waters)]
    return _joined(read_spans(entry, waters), waters)


def _from_text(text: str, waters: Waters) -> list[Span]:
    """`B2 B4` is two boats if that makes the fleet up, and otherwise the ends of one ship."""
    spans = read_spans(text, waters)
    if len(spans) == len(waters.fleet) and Counter(map(len, spans)) == Counter(waters.lengths):
        return spans
    lines = [read_spans(line, waters) for line in re.split(r"[\r\n;/|]", text)]
    return [span for line in lines for span in _joined(line, waters)]


def _joined(spans: list[Span], waters: Waters) -> list[Span]:
    """Bare squares that share a line of text are one ship: its ends, or all of it."""
    if len(spans) < 2 or any(len(span) > 1 for span in spans):
        return spans
    rows, columns = zip(*(span[0] for span in spans), strict=True)
    if len(spans) > 2 and len(set(rows)) > 1 and len(set(columns)) > 1:
        return spans
    return [read_ship([span[0] for span in spans], waters)]


def _numbers_in(text: str) -> list[list[float]]:
    rows = [re.findall(r"[0-9]+(?:\.0*)?", line) for line in re.split(r"[\n\]]", text)]
    return [list(map(float, re.findall("[0-9]", row[0]) if len(row) == 1 else row)) for row in rows if row]


def _is_matrix(entries: list[object], waters: Waters) -> bool:
    """Rows of two numbers are boats as (row, column) pairs, unless they are the shape of the board."""
    rows = [list(row) for row in entries if isinstance(row, list | tuple | np.ndarray)]
    if not rows or len(rows) < len(entries):
        return False
    if not all(isinstance(cell, int | float | np.number | np.bool_) for row in rows for cell in row):
        return False
    return any(len(row) != 2 for row in rows) or (len(rows), 2) == waters.shape


def _from_matrix(rows: list[list[float]], waters: Waters) -> list[Span]:
    """0 is water. The squares of each other number make up one ship or more."""
    if [len(row) for row in rows] != [waters.cols] * waters.rows:
        odd = next((row for row in rows if len(row) != waters.cols), rows[0])
        raise SeaBattleError(
            f"That matrix has {counted(len(rows), 'row')}, and one of them has "
            f"{counted(len(odd), 'number')}. The board is {waters.rows}×{waters.cols}."
        )
    marked: dict[int, set[Square]] = {}
    for (row, column), number in np.ndenumerate(np.array(rows, dtype=object)):
        if number not in range(LONGEST_SIDE + 1):
            raise SeaBattleError(
                f"That matrix has {number} on {Square(row, column)}. Use 0 for water and 1 for a ship."
            )
        if number:
            marked.setdefault(int(number), set()).add(Square(row, column))
    if not marked:
        raise SeaBattleError("That matrix is all water. Use 0 for water and 1 for a ship.")
    spans: list[Span] = []
    for number, squares in sorted(marked.items()):
        lengths = Counter(waters.lengths) - Counter(map(len, spans))
        rows_used, columns_used = map(set, zip(*squares, strict=True))
        one_ship = len(marked) == len(waters.fleet) and 1 in (len(rows_used), len(columns_used))
        spans += ships_on(squares, Counter([len(squares)]) if one_ship else lengths, waters, str(number))
    return spans
