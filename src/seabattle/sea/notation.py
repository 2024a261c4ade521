"""Reads ships and whole fleets: by their ends, such as `A1-E1 A3-D3`, from a table, or from a drawing."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from seabattle.sea.board import CORNERS, LONGEST_SIDE, SIDES, BoardRules, Ship, Square, all_squares, line_from
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, is_whole, listed, quote
from seabattle.sea.grids import axis, plain_symbol, read_grid, read_legend, read_lines
from seabattle.sea.layout import Layout

LONGEST_TEXT = 2000
MOST_NAMED = 8
"""How many odd symbols a message lists."""
_MOST_STEPS = 20_000

# Letters of any script match here, so that reading the square can name a look-alike.
_SQUARE = r"(?:[^\W\d_] *(?:[-–] *)?\d+|\d+ *(?:[-–] *)?[^\W\d_])"
_SHIP = re.compile(rf"({_SQUARE})(?: *(?:[-–—:]|\.\.|to) *({_SQUARE}))?(?![^\s,;|/])", re.IGNORECASE)
_BETWEEN_SHIPS = re.compile(r"[\s,;|/]*")
_BETWEEN_CELLS = re.compile(r'[\t;|,:"]')
_SQUARE_NAME = re.compile(r"\b(?:[^\W\d_]\d{1,2}|\d{1,2}[^\W\d_])\b(?!\+)")
_NUMBERS_IN_PAIRS = re.compile(r"(?:[^\W\d][^,;\t]*+[,;\t])?(?:[ (\"]*+\d++[ )\"]*+[,;\t]?){2,5}[a-zA-Z ]*")
_VIEW_MEANINGS = {"unknown": "water", "miss": "water", "hit": "ship", "sunk": "ship"}
_NUMBERS = {str(number) for number in range(LONGEST_SIDE + 1)}

Span = tuple[Square, ...]
"""The squares of a ship that has no name yet, in reading order."""


def read_spans(text: str, rules: BoardRules) -> list[Span]:
    """The squares of each ship in `text`."""
    if len(text) > LONGEST_TEXT:
        raise SeaBattleError(
            f"{quote(text)} is too long for a fleet: the limit is {LONGEST_TEXT:,} characters."
        )
    spans, text = [], text.rstrip().removesuffix(".")
    while text := _BETWEEN_SHIPS.sub("", text, count=1):
        match = _SHIP.match(text)
        if not match:
            raise SeaBattleError(
                f"{quote(text.split()[0])} is not a ship. Write each ship by its ends, as in 'A1-E1 A3-D3'."
            )
        spans.append(read_ship([match[1], match[2] or match[1]], rules))
        text = text[match.end() :]
    return spans


def read_ship(ship: object, rules: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as its two ends, as all its squares, or as its only one."""
    given = ship.squares if isinstance(ship, Ship) else ship
    parts = list(islice(given, LONGEST_SIDE + 1)) if is_iterable(given) else []
    if not parts:
        raise SeaBattleError(f"{quote(ship)} is not a ship. Write it by its ends, as in 'A1-C1'.")
    squares = sorted(map(rules.square, [parts] if is_whole(parts[0]) else parts))
    start, end = squares[0], squares[-1]
    if start.row != end.row and start.column != end.column:
        raise SeaBattleError(f"{start}-{end} is not straight. A ship's ends share a row or a column.")
    if len(squares) > 2 and not is_line(squares):
        raise SeaBattleError(
            f"{quote(ship)} is not an unbroken line. Give every square, or text like 'A1-C1'."
        )
    return line_from(start, 1 + end.row - start.row + end.column - start.column, start.row == end.row)


def is_line(squares: Collection[Square]) -> bool:
    return tuple(sorted(squares)) in _starting_at(min(squares), len(squares))


def _starting_at(start: Square, length: int) -> list[Span]:
    return [line_from(start, length, across) for across in ((True, False) if length > 1 else (True,))]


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


def read_layout(fleet: object, rules: BoardRules, legend: object) -> Layout:
    """A whole fleet from text, from a list of ships, or from a matrix."""
    given = np.asarray(fleet).tolist() if hasattr(fleet, "__array__") else fleet
    if isinstance(given, bytes | Mapping) or not is_iterable(given):
        raise SeaBattleError(
            "A fleet must be a Layout, text such as 'A1-E1 A3-D3', a list of ships by their ends, "
            f"or a grid, not {quote(given)}."
        )
    entries = [given] if isinstance(given, str) else list(islice(given, LONGEST_SIDE + 1))
    drawing = _Drawing(rules, legend)
    if all(isinstance(entry, str) for entry in entries):
        text = "\n".join(entries).removeprefix("\ufeff")
        spans = _listed_in(text, rules)
        spans = drawing.read_text(text) if spans is None else spans
    elif _is_matrix(entries, rules):
        spans = drawing.read_matrix(entries)
    else:
        spans = _from_entries(entries, rules)
    ships = {ship.kind: ship for ship in name_spans(spans, rules)}
    if missing := [f"the {kind.name} ({kind.length})" for kind in rules.fleet if kind not in ships]:
        raise SeaBattleError(f"{quote(fleet)} leaves out {listed(missing)}. Give every ship by its ends.")
    return Layout(rules, tuple(ships[kind] for kind in rules.fleet))


def _listed_in(text: str, rules: BoardRules) -> list[Span] | None:
    """The ships that the text gives by their ends, or in a table. None if it is a drawing."""
    try:
        spans = read_spans(text, rules)
    except SeaBattleError:
        rows = [row for row in re.split(r"[\r\n\]]", text) if row.strip()]
        naming = list(filter(_SQUARE_NAME.search, rows))
        is_list = 2 * len(naming) >= len(rows)
        is_table = len(text) <= LONGEST_TEXT and all(map(_BETWEEN_CELLS.search, naming))
        if is_table and (is_list or len(naming) == len(rules.fleet)):
            return _from_table(list(map(_BETWEEN_CELLS.split, naming)), rules)
        if is_list or len(rows) < 2:
            raise
        return None
    # `B2 B4` is two boats if that makes the fleet up, and otherwise the ends of one ship.
    if _make_the_fleet(spans, rules):
        return spans
    # A semicolon may part the squares of one ship, as in a CSV file, or else it parts ships.
    with suppress(SeaBattleError):
        spans = _from_entries(text.splitlines(), rules)
        if _make_the_fleet(spans, rules):
            return spans
    return _from_entries(re.split(r"[\r\n;/|]", text), rules)


def _make_the_fleet(spans: list[Span], rules: BoardRules) -> bool:
    return sorted(map(len, spans)) == sorted(rules.lengths)


def _from_table(table: list[list[str]], rules: BoardRules) -> list[Span]:
    """One ship a row, as in `Carrier,A1,E1`. Ships of one length keep the names that their rows give them."""
    names = [kind.name.lower() for kind in rules.fleet]

    def place_in_fleet(row: list[str]) -> int:
        return next((names.index(cell) for cell in map(plain_symbol, row) if cell in names), 0)

    ships = [" ".join(filter(_SQUARE_NAME.search, row)) for row in sorted(table, key=place_in_fleet)]
    return _from_entries(ships, rules)


def _from_entries(entries: Iterable[object], rules: BoardRules) -> list[Span]:
    return [span for entry in entries for span in _from_entry(entry, rules)]


def _from_entry(entry: object, rules: BoardRules) -> list[Span]:
    """Bare squares that share a line of text are one ship: its ends, or all of it."""
    spans = read_spans(entry, rules) if isinstance(entry, str) else [read_ship(entry, rules)]
    if len(spans) < 2 or any(len(span) > 1 for span in spans):
        return spans
    rows, columns = zip(*(span[0] for span in spans), strict=True)
    if len(spans) > 2 and len(set(rows)) > 1 and len(set(columns)) > 1:
        return spans
    return [read_ship([span[0] for span in spans], rules)]


def _is_matrix(entries: list[Any], rules: BoardRules) -> bool:
    """Rows of two numbers are boats as (row, column) pairs, unless they are the shape of the board."""
    if not all(isinstance(row, list | tuple | np.ndarray) and is_iterable(row) for row in entries):
        return False
    cells = [cell for row in entries for cell in row]
    if symbols := [cell for cell in cells if not isinstance(cell, int | float | np.number | np.bool_)]:
        return all(isinstance(cell, str) and not re.search(_SQUARE, cell) for cell in symbols)
    return any(len(row) != 2 for row in entries) or (len(entries), 2) == rules.shape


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
            return self._ships_in(read_grid(text, *self._rules.shape, symbols).symbols_by_square())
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
            if isinstance(cell, str):
                symbols[square] = plain_symbol(cell)
                continue
            symbols[square] = "" if math.isnan(cell) else f"{cell:g}"  # pandas reads an empty cell as NaN.
            if symbols[square] not in self._known:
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
        marked = {square: symbol for square, symbol in symbols.items() if symbol not in self._water}
        lengths = self._rules.lengths
        if not marked:
            raise SeaBattleError("That grid is all water. Mark each ship with a symbol, such as X or 1.")
        for square, symbol in marked.items():
            if self._ships and symbol not in self._ships:
                advice = "Add it to the legend, as 'water' or 'ship'."
                raise SeaBattleError(f"{square} has the symbol {quote(symbol)}. {advice}", [square])
        if len(marked) != sum(lengths):
            used = listed(map(quote, list(dict.fromkeys(marked.values()))[:MOST_NAMED]))
            advice = "Use dots for water, or pass a legend such as {'~': 'water', 'S': 'ship'}."
            raise SeaBattleError(
                f"The grid has {counted(len(marked), 'ship square')}, marked {used}, and ships of "
                f"{listed(lengths)} cover {sum(lengths)}. "
                + (advice if len(marked) > sum(lengths) else "A ship is short or missing.")
            )
        find_ships = ships_in_parts if self._ships else ships_on
        return find_ships(marked, Counter(lengths), self._rules)


def ships_in_parts(marked: Mapping[Square, str], lengths: Counter[int], rules: BoardRules) -> list[Span]:
    """As `ships_on`, but a legend's symbols may also be parts of one ship, such as its bow and its stern."""
    sides = ((square, near) for square in marked for near in rules.around(square) if near in marked)
    if rules.touching or all(marked[square] == marked[near] for square, near in sides):
        with suppress(SeaBattleError):
            return ships_on(marked, lengths, rules)
    return ships_on(dict.fromkeys(marked, "#"), lengths, rules)


def ships_on(marked: Mapping[Square, str], lengths: Counter[int], rules: BoardRules) -> list[Span]:
    """The one way that ships of these lengths cover the marked squares. None, or more than one, is refused.

    A ship has one symbol all along. The ships come in the order of their symbols.
    """
    symbols = sorted(set(marked.values()), key=lambda symbol: (len(symbol), symbol))
    groups = [{square for square in marked if marked[square] == symbol} for symbol in symbols]
    if not rules.touching:
        return [span for group in groups for span in ships_apart(group, rules)]
    if len(groups) > 1 and all(map(is_line, groups)) and Counter(map(len, groups)) <= lengths:
        return [tuple(sorted(group)) for group in groups]
    steps, at_fault = iter(range(_MOST_STEPS)), list(marked)
    ways = list(islice(_tilings(groups, lengths, steps), 2))
    if len(ways) == 2:
        readings = [[span for span in one if span not in other] for one, other in (ways, ways[::-1])]
        first, second = (listed(Ship("", span) for span in reading) for reading in readings)
        fault = f"are ambiguous: they could be {first}, or {second}"
        at_fault = [square for span in readings[0] for square in span]
    elif next(steps, None) is None:
        fault = "are too tangled"
    elif not ways:
        fault = f"from {min(marked)} to {max(marked)} do not make up ships of this fleet"
    else:
        return ways[0]
    advice = "Write each ship with a number of its own."
    raise SeaBattleError(f"The {listed(symbols)} squares {fault}. {advice}", at_fault)


def ships_apart(squares: set[Square], rules: BoardRules) -> list[Span]:
    """The ships on these squares, where ships may not touch. Squares that touch must make one ship."""
    spans = []
    while squares:
        cluster = [min(squares)]
        for square in cluster:
            cluster += squares.intersection(rules.around(square, SIDES + CORNERS)).difference(cluster)
        squares, span = squares.difference(cluster), tuple(sorted(cluster))
        if not is_line(span) or len(span) > max(rules.lengths):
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
        for span in filter(squares.issuperset, _starting_at(min(squares), length)):
            for rest in _tilings([squares.difference(span), *others], lengths - Counter([length]), steps):
                yield [span, *rest]
