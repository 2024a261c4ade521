"""Turns the symbols of a grid into misses, hits and wrecks."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, instance_of, listed, one_of, quote
from seabattle.sea.notation import Span, span_of
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square, all_squares
from seabattle.sea.tiling import ships_on
from seabattle.sea_battle.grids.cells import read_board
from seabattle.sea_battle.grids.lines import plain
from seabattle.sea_battle.rules import Rules

LONGEST_GRID = 100_000
MEANINGS = ("unknown", "miss", "hit", "sunk")
_SYMBOLS = {"": "unknown", ".": "unknown", "o": "miss", "x": "hit", "#": "sunk"}
# The Cyrillic o and x, and the multiplication sign, cannot be told from ours by eye.
_LOOK_ALIKES = {"\u043e": "miss", "\u0445": "hit", "×": "hit"}
_GRID_CODES = {"0": "unknown", "1": "miss", "2": "hit"}
_MOST_NAMED = 8


class Marks(NamedTuple):
    rules: Rules
    misses: list[Square]
    hits: list[Square]
    sunk: list[Ship | Span]


class Reading(NamedTuple):
    """A grid as far as it can be read without asking its writer."""

    rules: Rules
    squares: dict[str, list[Square]]
    """By meaning, or by the number of a wreck."""
    strange: dict[str, list[Square]]
    """By symbol, the squares that have no meaning yet."""
    doubtful_dots: bool
    """Whether it has empty cells as well as dots, which may then be misses."""
    notes: list[str]

    def marks(self) -> Marks:
        """Refuses a symbol with no meaning, and wrecks that are not ships of the fleet."""
        if self.strange:
            raise self._strange_symbols()
        numbers = sorted(int(key) for key in self.squares if key.isdecimal())
        numbered = [_numbered(self.squares[str(number)], number, self.rules) for number in numbers]
        left = Counter(self.rules.lengths) - Counter(len(self.squares[str(number)]) for number in numbers)
        wrecks = ships_on(set(self.squares["sunk"]), left, self.rules, "#")
        return Marks(self.rules, self.squares["miss"], self.squares["hit"], [*numbered, *wrecks])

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


def checked_text(text: object) -> str:
    given = instance_of(text, str, "A grid", "str(view)")
    if len(given) > LONGEST_GRID:
        raise SeaBattleError(f"That grid is too long: the limit is {LONGEST_GRID:,} characters.")
    return given


def read_grid(text: str, rules: Rules, legend: object) -> Reading:
    """Refuses a text that holds no grid of this size."""
    given = _read_legend(legend)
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
    doubtful = used >= {".", ""} and not given.keys() & {".", ""}
    return Reading(rules, squares, strange, doubtful, notes)


def _read_legend(legend: object) -> dict[str, str]:
    if not isinstance(legend, Mapping | None):
        raise SeaBattleError(f"legend must be like {{'~': 'miss', '*': 'hit'}}, not {quote(legend)}.")
    meanings = {}
    for symbol, meaning in (legend or {}).items():
        named = _SYMBOLS.get(meaning.lower(), meaning) if isinstance(meaning, str) else meaning
        meanings[plain(str(symbol)).strip()] = one_of(
            named, f"In a legend, the meaning of {quote(symbol)}", MEANINGS
        )
    return meanings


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
