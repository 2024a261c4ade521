"""Turns the symbols of a grid into misses, hits and wrecks."""

from collections import Counter
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.grids.cells import checked_text, read_board
from seabattle.sea.grids.legends import read_legend
from seabattle.sea.notation import Span, span_of
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square, all_squares
from seabattle.sea.tiling import ships_on
from seabattle.sea_battle.rules import Rules

MEANINGS = ("unknown", "miss", "hit", "sunk")
_SYMBOLS = {"": "unknown", ".": "unknown", "o": "miss", "x": "hit", "#": "sunk"}
# The Cyrillic o and x, and the multiplication sign, cannot be told from ours by eye.
_LOOK_ALIKES = {"\u043e": "miss", "\u0445": "hit", "×": "hit"}
_GRID_CODES = {"0": "unknown", "1": "miss", "2": "hit"}
_MOST_NAMED = 8


class GridMarks(NamedTuple):
    rules: Rules
    misses: list[Square]
    hits: list[Square]
    sunk: list[Ship | Span]


class GridReading(NamedTuple):
    """A grid as far as it can be read without asking its writer."""

    rules: Rules
    squares: dict[str, list[Square]]
    """By meaning, or by the number of a wreck."""
    wrecks: dict[str, set[Square]]
    """The squares that mean "sunk", by symbol."""
    strange: dict[str, list[Square]]
    """By symbol, the squares that have no meaning yet."""
    doubtful_dots: bool
    """Whether it has empty cells as well as dots, which may then be misses."""
    notes: list[str]

    def marks(self) -> GridMarks:
        """Refuses a symbol with no meaning, and wrecks that are not ships of the fleet."""
        if self.strange:
            raise self._strange_symbols()
        numbers = sorted(int(key) for key in self.squares if key.isdecimal())
        numbered = [_numbered(self.squares[str(number)], number, self.rules) for number in numbers]
        left = Counter(self.rules.lengths) - Counter(len(self.squares[str(number)]) for number in numbers)
        try:
            wrecks = ships_on(self.wrecks if self.rules.touching else self._alike(), left, self.rules)
        except SeaBattleError:  # The symbols may be parts of a ship, such as its bow and its stern.
            wrecks = ships_on(self._alike(), left, self.rules)
        return GridMarks(self.rules, self.squares["miss"], self.squares["hit"], [*numbered, *wrecks])

    def _alike(self) -> dict[str, set[Square]]:
        return {"#": set(self.squares["sunk"])}

    def _strange_symbols(self) -> SeaBattleError:
        symbol, *others = list(self.strange)[:_MOST_NAMED]
        square = self.strange[symbol][0]
        also = f" The grid also has {listed(map(quote, others))}." if others else ""
        return SeaBattleError(
            f"Row {square.row + 1}, column {str(square)[0]} ({square}) has the unknown symbol "
            f"{quote(symbol)}.{also} Use . o x or #, or pass a legend that gives each symbol its meaning: "
            f"{listed(map(repr, MEANINGS), 'or')}.",
            [square],
        )


def read_grid(text: str, rules: Rules, legend: object) -> GridReading:
    """Refuses a text that holds no grid of this size."""
    given = read_legend(legend, MEANINGS, _SYMBOLS)
    numbers = {str(number): str(number) for number in range(1, max(len(rules.fleet), 9) + 1)}
    if given.items() >= _GRID_CODES.items():
        given = {"3": "sunk"} | given  # As in View.grid.
    named = _SYMBOLS | _LOOK_ALIKES | given
    cells, notes = read_board(checked_text(text), *rules.shape, numbers | named)
    used = {cell for row in cells for cell in row}
    # No wreck is numbered 0, so beside a 0 the other digits are likely to be codes too.
    meanings = named if "0" in used and "0" not in given else numbers | named
    squares: dict[str, list[Square]] = {meaning: [] for meaning in MEANINGS}
    strange: dict[str, list[Square]] = {}
    for square in all_squares(*rules.shape):
        if (symbol := cells[square.row][square.column]) in meanings:
            squares.setdefault(meanings[symbol], []).append(square)
        else:
            strange.setdefault(symbol, []).append(square)
    wrecks: dict[str, set[Square]] = {}
    for square in squares["sunk"]:
        wrecks.setdefault(cells[square.row][square.column], set()).add(square)
    doubtful = used >= {".", ""} and not given.keys() & {".", ""}
    return GridReading(rules, squares, wrecks, strange, doubtful, notes)


def _numbered(squares: list[Square], number: int, rules: Rules) -> Ship | Span:
    """A number names that ship of the fleet, if the length is right."""
    try:
        span = span_of(squares, rules)
    except SeaBattleError:
        raise SeaBattleError(
            f"A number marks one sunk ship, but the squares marked {number}, from {squares[0]} to "
            f"{squares[-1]}, are not an unbroken line.",
            squares,
        ) from None
    kinds = [kind for kind in rules.fleet[number - 1 : number] if kind.length == len(span)]
    return Ship(kinds[0].name, span) if kinds else span
