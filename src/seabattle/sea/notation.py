"""Reads ships and whole fleets: by their ends, such as `A1-E1 A3-D3`, from a table, or from a grid."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from seabattle.sea.board import (
    CORNERS,
    LONGEST_SIDE,
    MOST_SHIPS,
    SIDES,
    BoardRules,
    Ship,
    ShipKind,
    Square,
    all_squares,
)
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, is_whole, listed, quote
from seabattle.sea.grid_lines import axis, plain_symbol, read_lines
from seabattle.sea.grids import checked_text, read_grid, read_legend

LONGEST_TEXT = 2000
_MOST_STEPS = 20_000
_ADVICE = "Write each ship with a number of its own."

# Letters of any script match here, so that reading the square can name a look-alike.
_SQUARE = r"(?:[^\W\d_] *(?:[-–] *)?\d+|\d+ *(?:[-–] *)?[^\W\d_])"
_SHIP = re.compile(rf"({_SQUARE})(?: *(?:[-–—:]|\.\.|to) *({_SQUARE}))?(?![^\s,;|/])", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;|/]*")

Span = tuple[Square, ...]


def read_spans(text: str, rules: BoardRules) -> list[Span]:
    """The squares of each ship in `text`."""
    if len(text) > LONGEST_TEXT:
        raise SeaBattleError(
            f"{quote(text)} is too long for a fleet: the limit is {LONGEST_TEXT:,} characters."
        )
    spans, text = [], text.rstrip().removesuffix(".")
    while text := _SEPARATORS.sub("", text, count=1):
        match = _SHIP.match(text)
        if not match:
            raise SeaBattleError(
                f"{quote(text.split()[0])} is not a ship. Write each ship by its ends, as in 'A1-E1 A3-D3'."
            )
        spans.append(_span(rules.square(match[1]), rules.square(match[2] or match[1])))
        text = text[match.end() :]
    return spans


def read_ship(ship: object, rules: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as its two ends, as all its squares, or as its only one."""
    if isinstance(ship, Ship) or not is_iterable(ship):
        return span_of(ship, rules)
    parts = list(islice(ship, LONGEST_SIDE + 1))
    if len(parts) != 2:
        return span_of(parts, rules)
    return (rules.square(parts),) if is_whole(parts[0]) else _span(*map(rules.square, parts))


def span_of(ship: object, rules: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as all its squares."""
    given = ship.squares if isinstance(ship, Ship) else ship
    if is_iterable(given) and (squares := tuple(sorted(map(rules.square, given)))):
        if squares == _span(squares[0], squares[-1]):
            return squares
        raise SeaBattleError(
            f"{quote(ship)} is not an unbroken line. Give every square, or text like 'A1-C1'."
        )
    raise SeaBattleError(f"{quote(ship)} is not a ship. Write it by its ends, as in 'A1-C1'.")


def name_spans(spans: Iterable[Span], rules: BoardRules) -> list[Ship]:
    """Match each span to a ship of the fleet by length, in the fleet's order where lengths tie."""
    unused = list(rules.fleet)
    ships = []
    for span in spans:
        kind = next((kind for kind in unused if kind.length == len(span)), None)
        if kind is None:
            advice = " Write each ship by its two ends, as in 'A1-E1'." if len(span) == 1 else ""
            raise SeaBattleError(
                f"{Ship('', span)} is {counted(len(span), 'square')} long, and the fleet has no "
                f"{'more ships' if len(span) in rules.lengths else 'ship'} of that length: "
                f"its lengths are {listed(rules.lengths)}.{advice}",
                span,
            )
        unused.remove(kind)
        ships.append(Ship(kind.name, span))
    return ships


def _span(one_end: Square, other_end: Square) -> Span:
    start, end = sorted((one_end, other_end))
    if start.row != end.row and start.column != end.column:
        raise SeaBattleError(f"{one_end}-{other_end} is not straight. A ship's ends share a row or a column.")
    return tuple(
        Square(row, column)
        for row in range(start.row, end.row + 1)
        for column in range(start.column, end.column + 1)
    )


def ships_on(marked: Mapping[str, set[Square]], lengths: Counter[int], rules: BoardRules) -> list[Span]:
    """The one way that ships of these lengths cover the marked squares. None, or more than one, is refused.

    A ship has one symbol all along. The ships come in the order of their symbols.
    """
    symbols = sorted(marked, key=lambda symbol: (len(symbol), symbol))
    groups = [marked[symbol] for symbol in symbols]
    if not rules.touching:
        return [span for group in groups for span in ships_apart(group, rules)]
    if len(groups) > 1 and (spans := _one_ship_each(groups, lengths)):
        return spans
    steps, squares, symbol = iter(range(_MOST_STEPS)), set[Square]().union(*groups), listed(symbols or "#")
    ways = list(islice(_tilings(groups, lengths, steps), 2))
    if len(ways) < 2 and next(steps, None) is None:
        raise SeaBattleError(f"The {symbol} squares are too tangled. {_ADVICE}")
    if len(ways) == 1:
        return ways[0]
    if not ways:
        raise SeaBattleError(
            f"The {symbol} squares from {min(squares)} to {max(squares)} do not make up ships of this fleet. "
            f"{_ADVICE}",
            squares,
        )
    readings = [[span for span in one if span not in other] for one, other in (ways, ways[::-1])]
    first, second = (listed(Ship("", span) for span in reading) for reading in readings)
    raise SeaBattleError(
        f"The {symbol} squares are ambiguous: they could be {first}, or {second}. {_ADVICE}",
        [square for span in readings[0] for square in span],
    )


def _one_ship_each(groups: Iterable[set[Square]], lengths: Counter[int]) -> list[Span]:
    """Empty unless each group is a whole ship, of one of these lengths."""
    spans = [tuple(sorted(group)) for group in groups]
    straight = all(span in _starting_at(span[0], len(span)) for span in spans)
    return spans if straight and Counter(map(len, spans)) <= lengths else []


def ships_apart(squares: set[Square], rules: BoardRules) -> list[Span]:
    """The ships on these squares, where ships may not touch. Squares that touch must make one ship."""
    spans = []
    while squares:
        cluster = [min(squares)]
        for square in cluster:
            cluster += squares.intersection(rules.around(square, SIDES + CORNERS)).difference(cluster)
        squares, span = squares.difference(cluster), tuple(sorted(cluster))
        if span not in _starting_at(span[0], len(span)) or len(span) > max(rules.lengths):
            raise SeaBattleError(
                f"Ships touch between {span[0]} and {span[-1]}: those squares are not an unbroken line that "
                "one ship could fill. If ships may touch in your game, use rules that allow it, such as "
                "sb.HASBRO or sb.Rules(touching=True).",
                span,
            )
        spans.append(span)
    return spans


def _tilings(groups: list[set[Square]], lengths: Counter[int], steps: Iterator[int]) -> Iterator[list[Span]]:
    """It stops early when the steps run out."""
    if next(steps, None) is None:
        return
    if not any(groups):
        yield []
        return
    squares, *others = filter(None, groups)
    for length in +lengths:
        for span in _starting_at(min(squares), length):
            if squares.issuperset(span):
                for rest in _tilings([squares.difference(span), *others], lengths - Counter([length]), steps):
                    yield [span, *rest]


def _starting_at(square: Square, length: int) -> list[Span]:
    return list(dict.fromkeys(Ship.lying(ShipKind("", length), square, way).squares for way in (True, False)))


_SQUARE_NAME = re.compile(r"\b(?:[^\W\d_]\d{1,2}|\d{1,2}[^\W\d_])\b(?!\+)")
_NUMBERS_IN_PAIRS = re.compile(r"(?:[^\W\d][^,;\t]*+[,;\t])?(?:[ (\"]*+\d++[ )\"]*+[,;\t]?){2,5}[a-zA-Z ]*")
_VIEW_MEANINGS = {"unknown": "water", "miss": "water", "hit": "ship", "sunk": "ship"}
_NUMBERS = {str(number) for number in range(LONGEST_SIDE + 1)}
_MOST_NAMED = 8


def fleet_spans(fleet: object, rules: BoardRules, legend: object) -> list[Span]:
    """The squares of each ship, from text, from a list of ships, or from a matrix."""
    drawing = _Drawing(rules, legend)
    if hasattr(fleet, "__array__"):
        fleet = np.asarray(fleet).tolist()
    if isinstance(fleet, bytes | Mapping) or not is_iterable(fleet):
        raise SeaBattleError(
            "A fleet must be a Layout, text such as 'A1-E1 A3-D3', a list of ships by their ends, "
            f"or a grid, not {quote(fleet)}."
        )
    entries = [fleet] if isinstance(fleet, str) else list(islice(fleet, max(LONGEST_SIDE, MOST_SHIPS) + 1))
    if _is_matrix(entries, rules):
        return drawing.read_matrix(entries)
    try:
        if isinstance(fleet, str):
            return _from_text(fleet.removeprefix("\ufeff"), rules)
        return [span for entry in entries for span in _from_entry(entry, rules)]
    except SeaBattleError:
        if not all(isinstance(entry, str) for entry in entries):
            raise
        text = "\n".join(entries)
        rows = [row for row in re.split(r"[\r\n\]]", text) if row.strip()]
        naming = list(filter(_SQUARE_NAME.search, rows))
        table = _table(naming) if len(text) <= LONGEST_TEXT else []
        most_name_squares = 2 * len(naming) >= len(rows)
        if not table and (most_name_squares or len(rows) < 2):
            raise
    if table and (most_name_squares or len(table) == len(rules.fleet)):
        return _from_table(table, rules)
    return drawing.read_text(checked_text(text))


def _from_entry(entry: object, rules: BoardRules) -> list[Span]:
    if not isinstance(entry, str):
        return [read_ship(entry, rules)]
    return _joined(read_spans(entry, rules), rules)


def _from_text(text: str, rules: BoardRules) -> list[Span]:
    """`B2 B4` is two boats if that makes the fleet up, and otherwise the ends of one ship."""
    spans = read_spans(text, rules)
    if len(spans) == len(rules.fleet) and Counter(map(len, spans)) == Counter(rules.lengths):
        return spans
    lines = [read_spans(line, rules) for line in re.split(r"[\r\n;/|]", text)]
    return [span for line in lines for span in _joined(line, rules)]


def _joined(spans: list[Span], rules: BoardRules) -> list[Span]:
    """Bare squares that share a line of text are one ship: its ends, or all of it."""
    if len(spans) < 2 or any(len(span) > 1 for span in spans):
        return spans
    rows, columns = zip(*(span[0] for span in spans), strict=True)
    if len(spans) > 2 and len(set(rows)) > 1 and len(set(columns)) > 1:
        return spans
    return [read_ship([span[0] for span in spans], rules)]


def _table(lines: list[str]) -> list[list[str]]:
    """The cells of each line. Empty unless one separator parts them all."""
    for separator in "\t;|,:":
        if all(separator in line for line in lines):
            return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return []


def _from_table(table: list[list[str]], rules: BoardRules) -> list[Span]:
    """One ship a row, as in `Carrier,A1,E1`. Ships of one length keep the names that their rows give them."""
    names = [kind.name.lower() for kind in rules.fleet]

    def place_in_fleet(row: list[str]) -> int:
        return next((names.index(cell) for cell in map(plain_symbol, row) if cell in names), 0)

    ships = [" ".join(filter(_SQUARE_NAME.search, row)) for row in sorted(table, key=place_in_fleet)]
    return [span for ship in ships for span in _from_entry(ship, rules)]


def _is_matrix(entries: list[Any], rules: BoardRules) -> bool:
    """Rows of two numbers are boats as (row, column) pairs, unless they are the shape of the board."""
    if not (
        entries and all(isinstance(row, list | tuple | np.ndarray) and is_iterable(row) for row in entries)
    ):
        return False
    symbols = [
        cell for row in entries for cell in row if not isinstance(cell, int | float | np.number | np.bool_)
    ]
    if not symbols:
        return any(len(row) != 2 for row in entries) or (len(entries), 2) == rules.shape
    return all(isinstance(cell, str) and not _has_letter_and_digit(cell) for cell in symbols)


def _has_letter_and_digit(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and any(map(str.isdecimal, cell))


class _Drawing:
    """Reads a fleet that is drawn on its board.

    Dots and empty cells are water, and so is 0 unless the legend names the water. Any other symbol is a
    ship, unless the legend names the ships.
    """

    def __init__(self, rules: BoardRules, legend: object) -> None:
        self._rules = rules
        given = read_legend(legend, ("water", "ship"), _VIEW_MEANINGS)
        self._ships = {symbol for symbol in given if given[symbol] == "ship"}
        self._water = ({"", ".", "\N{MIDDLE DOT}"} | (given.keys() - self._ships or {"0"})) - self._ships
        self._known = self._water | self._ships | _NUMBERS

    def read_text(self, text: str) -> list[Span]:
        expected = self._known if self._ships else self._known | self._ship_symbols(text)
        symbols = {symbol: "water" if symbol in self._water else "ship" for symbol in expected}
        try:
            return self._ships_in(read_grid(text, *self._rules.shape, symbols).symbols)
        except SeaBattleError:
            pairs = list(filter(_NUMBERS_IN_PAIRS.fullmatch, text.splitlines()))
            if len(pairs) != len(self._rules.fleet) or len(re.findall(r"\d", pairs[0])) == self._rules.cols:
                raise
        raise SeaBattleError(
            "That fleet gives its squares as bare numbers, which could count from 0 or from 1, with the row "
            "or the column first. Name each ship's ends by letter and number, as in 'Carrier,A1,E1'."
        )

    def read_matrix(self, matrix: list[Any]) -> list[Span]:
        height, width = self._rules.shape
        if [len(row) for row in matrix] != [width] * height:
            odd = next((row for row in matrix if len(row) != width), matrix[0])
            raise SeaBattleError(
                f"That matrix has {counted(len(matrix), 'row')}, and one of them has "
                f"{counted(len(odd), 'square')}. The board is {height}×{width}."
            )
        symbols = {}
        for square in all_squares(height, width):
            cell = matrix[square.row][square.column]
            symbols[square] = _matrix_symbol(cell)
            if not isinstance(cell, str) and symbols[square] not in self._known:
                raise SeaBattleError(f"That matrix has {cell} on {square}. Use 0 for water and 1 for a ship.")
        return self._ships_in(symbols)

    def _ship_symbols(self, text: str) -> set[str]:
        """Those that share a row with water, or fill one. By them the reader tells a row from a title."""
        found = set()
        for width in set(self._rules.shape):
            for line in read_lines(text, width, self._known):
                cells = line.cells[1:] if len(line.cells) > width else line.cells
                is_row = len(cells) >= width and (self._water.intersection(cells) or len(set(cells)) == 1)
                is_header = len(line.filled) >= width and axis(line.filled)
                if is_row and not is_header:
                    found |= {cell for cell in cells if len(cell) == 1 and cell not in ",;"}
        return found

    def _ships_in(self, symbols: dict[Square, str]) -> list[Span]:
        marked: dict[str, set[Square]] = {}
        for square, symbol in symbols.items():
            if symbol in self._water:
                continue
            if self._ships and symbol not in self._ships:
                raise SeaBattleError(
                    f"{square} has the symbol {quote(symbol)}. Add it to the legend, as 'water' or 'ship'.",
                    [square],
                )
            marked.setdefault(symbol, set()).add(square)
        if not marked:
            raise SeaBattleError("That grid is all water. Mark each ship with a symbol, such as X or 1.")
        squares, lengths = set[Square]().union(*marked.values()), self._rules.lengths
        if len(squares) != sum(lengths):
            advice = "Use dots for water, or pass a legend such as {'~': 'water', 'S': 'ship'}."
            raise SeaBattleError(
                f"The grid has {counted(len(squares), 'ship square')}, marked "
                f"{listed(map(quote, list(marked)[:_MOST_NAMED]))}, and ships of {listed(lengths)} cover "
                f"{sum(lengths)}. {advice if len(squares) > sum(lengths) else 'A ship is short or missing.'}"
            )
        # Ships that lie apart need no telling apart, so a legend may give one ship a bow, a hull and a stern.
        sides = [
            (square, near) for square in squares for near in self._rules.around(square) if near in squares
        ]
        if self._ships and not self._rules.touching and any(symbols[a] != symbols[b] for a, b in sides):
            return ships_apart(squares, self._rules)
        return ships_on(marked, Counter(lengths), self._rules)


def _matrix_symbol(cell: Any) -> str:
    if isinstance(cell, float | np.floating):
        return "" if math.isnan(cell) else f"{cell:g}"  # pandas reads an empty cell as NaN.
    return plain_symbol(int(cell) if isinstance(cell, bool | np.bool_) else cell)
