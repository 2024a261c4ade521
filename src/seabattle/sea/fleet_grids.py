"""Reads a fleet that is drawn on its board, with symbols for water and for ships."""

import math
import re
from collections import Counter
from collections.abc import Collection

from seabattle.sea.board_rules import LONGEST_SIDE, BoardRules
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.grids.cells import Row, checked_text, read_board
from seabattle.sea.grids.labels import axis
from seabattle.sea.grids.legends import read_legend
from seabattle.sea.grids.lines import plain, read_lines
from seabattle.sea.notation import Span
from seabattle.sea.squares import Square, all_squares
from seabattle.sea.tiling import ships_on

_VIEW_MEANINGS = {"unknown": "water", "miss": "water", "hit": "ship", "sunk": "ship"}
_NUMBERS = {str(number) for number in range(LONGEST_SIDE + 1)}
_ONLY_NUMBERS = re.compile(r"[0-9\s,;.\[\]]+")
_AS_NUMPY_SAVES = re.compile(r"\b[0-9](?:\.[0-9]+)?[eE]\+0[01]\b")
_MOST_NAMED = 8
_ADVICE = "Use dots for water, or pass a legend such as {'~': 'water', 'S': 'ship'}."


class FleetGrid:
    """Dots and empty cells are water, and so is 0 unless the legend names the water.

    Any other symbol is a ship, unless the legend names the ships.
    """

    def __init__(self, waters: BoardRules, legend: object) -> None:
        self._waters = waters
        given = read_legend(legend, ("water", "ship"), _VIEW_MEANINGS)
        self._ships = {symbol for symbol in given if given[symbol] == "ship"}
        self._water = ({"", ".", "\N{MIDDLE DOT}"} | (given.keys() - self._ships or {"0"})) - self._ships

    def read_text(self, text: str) -> list[Span]:
        text = _AS_NUMPY_SAVES.sub(lambda number: f"{float(number[0]):g}", checked_text(text))
        if _ONLY_NUMBERS.fullmatch(text) and self._fits(rows := _numbers_in(text)):
            return self._ships_in(rows)
        known = self._water | _NUMBERS | self._ships
        symbols = known if self._ships else known | self._ship_symbols(text, known)
        return self._ships_in(read_board(text, *self._waters.shape, symbols).cells)

    def read_matrix(self, matrix: list[list[object]]) -> list[Span]:
        rows, (height, width) = [[_symbol(cell) for cell in row] for row in matrix], self._waters.shape
        if not self._fits(rows):
            odd = next((row for row in rows if len(row) != width), rows[0])
            raise SeaBattleError(
                f"That matrix has {counted(len(rows), 'row')}, and one of them has "
                f"{counted(len(odd), 'square')}. The board is {height}×{width}."
            )
        known = self._water | _NUMBERS | self._ships
        for square in all_squares(height, width):
            cell = matrix[square.row][square.column]
            if not isinstance(cell, str) and _symbol(cell) not in known:
                raise SeaBattleError(f"That matrix has {cell} on {square}. Use 0 for water and 1 for a ship.")
        return self._ships_in(rows)

    def _fits(self, rows: list[Row]) -> bool:
        return [len(row) for row in rows] == [self._waters.cols] * self._waters.rows

    def _ship_symbols(self, text: str, known: Collection[str]) -> set[str]:
        """Those that share a row with water, or fill one. By them the reader tells a row from a title."""
        found = set()
        for width in set(self._waters.shape):
            for line in read_lines(text, width, known):
                cells = line.cells[1:] if len(line.cells) > width else line.cells
                is_row = len(cells) >= width and (self._water.intersection(cells) or len(set(cells)) == 1)
                is_header = len(line.filled) >= width and axis(line.filled)
                if is_row and not (is_header or line.ruled or line.miscut):
                    found |= {cell for cell in cells if len(cell) == 1}
        return found

    def _ships_in(self, rows: list[Row]) -> list[Span]:
        marked: dict[str, set[Square]] = {}
        for square in all_squares(*self._waters.shape):
            if (symbol := rows[square.row][square.column]) in self._water:
                continue
            if self._ships and symbol not in self._ships:
                raise SeaBattleError(
                    f"{square} has the symbol {quote(symbol)}. Add it to the legend, as 'water' or 'ship'.",
                    [square],
                )
            marked.setdefault(symbol, set()).add(square)
        if not marked:
            raise SeaBattleError("That grid is all water. Mark each ship with a symbol, such as X or 1.")
        squares = set().union(*marked.values())
        if len(squares) != sum(self._waters.lengths):
            symbols = listed(map(quote, list(marked)[:_MOST_NAMED]))
            advice = _ADVICE if len(squares) > sum(self._waters.lengths) else "A ship is short or missing."
            raise SeaBattleError(
                f"The grid has {counted(len(squares), 'ship square')}, marked {symbols}, and ships of "
                f"{listed(self._waters.lengths)} cover {sum(self._waters.lengths)}. {advice}"
            )
        lengths = Counter(self._waters.lengths)
        # Ships that lie apart need no telling apart, so a legend may give one ship a bow, a hull and a stern.
        if self._ships and not self._waters.touching and _side_by_side(marked, self._waters):
            marked = {"ship": squares}
        return ships_on(marked, lengths, self._waters)


def _side_by_side(marked: dict[str, set[Square]], waters: BoardRules) -> bool:
    """Whether two different symbols are next to each other."""
    symbol_on = {square: symbol for symbol, squares in marked.items() for square in squares}
    return any(
        symbol_on.get(near, symbol) != symbol
        for square, symbol in symbol_on.items()
        for near in waters.around(square)
    )


def _symbol(cell: object) -> str:
    if isinstance(cell, str):
        return plain(cell).strip()
    if isinstance(cell, float) and math.isnan(cell):  # As pandas reads an empty cell.
        return ""
    return f"{cell:g}" if isinstance(cell, float) else str(int(cell) if isinstance(cell, bool) else cell)


def _numbers_in(text: str) -> list[Row]:
    rows = [re.findall(r"([0-9]+)(?:\.0*)?", line) for line in re.split(r"[\n\]]", text)]
    return [[cell.lstrip("0") or "0" for cell in (row[0] if len(row) == 1 else row)] for row in rows if row]
