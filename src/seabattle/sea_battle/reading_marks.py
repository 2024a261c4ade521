"""Reads the marks of a position, from lists of squares or from a grid. Marks that conflict are refused."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from seabattle.sea.board import Ship, Square
from seabattle.sea.errors import SeaBattleError, is_iterable, listed, quote
from seabattle.sea.grids import checked_text, read_grid, read_legend
from seabattle.sea.notation import Span, name_spans, read_ship, read_spans, ships_apart, ships_on, span_of
from seabattle.sea_battle.rules import Rules

MEANINGS = ("unknown", "miss", "hit", "sunk")
_SYMBOLS = {"": "unknown", ".": "unknown", "o": "miss", "x": "hit", "#": "sunk"}
# The Cyrillic o and x, and the multiplication sign, cannot be told from ours by eye.
_LOOK_ALIKES = {"\u043e": "miss", "\u0445": "hit", "×": "hit"}
_GRID_CODES = {"0": "unknown", "1": "miss", "2": "hit"}
_MOST_NAMED = 8


class Marks(NamedTuple):
    """A position as it was written down, in a grid or a shared line."""

    rules: Rules
    misses: list[Square]
    hits: list[Square] | dict[Square, str | None]
    sunk: list[Ship | Span]
    aimed: list[Square]


def read_squares(marks: object, rules: Rules, what: str) -> list[Square]:
    if isinstance(marks, str):
        marks = re.findall(r"[^\s,;]+", marks)
    if isinstance(marks, Mapping) or not is_iterable(marks):
        raise SeaBattleError(f"{what} must be squares such as ['B7', 'C4'], not {quote(marks)}.")
    return list(map(rules.square, marks))


def read_hits(hits: object, rules: Rules) -> dict[Square, str | None]:
    """Each hit, with the name of its ship if that was given."""
    if not isinstance(hits, Mapping):
        return dict.fromkeys(read_squares(hits, rules, "hits"))
    if not rules.names_hits:
        raise SeaBattleError(
            f"hits must be squares such as ['B7', 'C4'], not the mapping {quote(hits)}. "
            "A shot names its ship only when it sinks it: give such ships in sunk, or use "
            "sb.Rules(announce='hits')."
        )
    return {rules.square(at): None if name is None else ship_name(name, rules) for at, name in hits.items()}


def ship_name(given: object, rules: Rules) -> str:
    names = [kind.name for kind in rules.fleet]
    for name in sorted(names, key=lambda name: name != given):
        if isinstance(given, str) and name.casefold() == given.strip().casefold():
            return name
    raise SeaBattleError(f"{quote(given)} is not a ship of this fleet. Choose {listed(names, 'or')}.")


def read_wrecks(sunk: object, rules: Rules, hits: Mapping[Square, str | None]) -> list[Ship]:
    if isinstance(sunk, Mapping) or not is_iterable(sunk):
        raise SeaBattleError(f"sunk must be ships such as ['A1-B1'], not {quote(sunk)}.")
    spans, names = [], {}
    for given in [sunk] if isinstance(sunk, str) else sunk:
        spans += read_spans(given, rules) if isinstance(given, str) else [read_ship(given, rules)]
        if isinstance(given, Ship) and given.kind in rules.fleet:
            names[given.squares] = given.name
    if spans and rules.hides_sinkings:
        raise SeaBattleError("With silent sinkings no ship is known to be sunk. Mark its squares as hits.")
    wrecks = name_spans(spans, rules)
    if len(set(names.values())) == len(spans):
        wrecks = [Ship(names[span], span) for span in spans]
    for index, ship in enumerate(wrecks):
        rules.check_placement(ship, wrecks[:index])
    return _named_by_hits(wrecks, rules, hits) if any(hits.values()) else wrecks


def _named_by_hits(wrecks: list[Ship], rules: Rules, hits: Mapping[Square, str | None]) -> list[Ship]:
    """A wreck is the ship that its hits name, and never one that was hit somewhere else."""
    named: list[Ship] = []
    for wreck in wrecks:
        told = {hits.get(square) for square in wreck.squares} - {None}
        taken = {name for at, name in hits.items() if at not in wreck.squares} | {ship.name for ship in named}
        free = [
            name
            for name, length in rules.fleet
            if length == wreck.length and name not in taken and told <= {name}
        ]
        if not free:
            raise SeaBattleError(
                f"The wreck at {wreck} does not agree with the ships that the hits name.", wreck.squares
            )
        named.append(Ship(wreck.name if wreck.name in free else free[0], wreck.squares))
    return named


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

    def marks(self) -> Marks:
        """Refuses a symbol with no meaning, and wrecks that are not ships of the fleet."""
        if self.strange:
            raise self._strange_symbols()
        numbers = sorted(int(key) for key in self.squares if key.isdecimal())
        numbered = [_numbered(self.squares[str(number)], number, self.rules) for number in numbers]
        left = Counter(self.rules.lengths) - Counter(len(self.squares[str(number)]) for number in numbers)
        alike = {"#": set(self.squares["sunk"])}
        if not self.rules.touching:  # Numbered wrecks that touch get the same advice as any others.
            ships_apart(alike["#"].union(*(self.squares[str(number)] for number in numbers)), self.rules)
        try:
            wrecks = ships_on(self.wrecks if self.rules.touching else alike, left, self.rules)
        except SeaBattleError:  # The symbols may be parts of a ship, such as its bow and its stern.
            wrecks = ships_on(alike, left, self.rules)
        misses, hits, aimed = (self.squares[meaning] for meaning in ("miss", "hit", "aimed"))
        return Marks(self.rules, misses, hits, [*numbered, *wrecks], aimed)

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


def read_position(text: str, rules: Rules, legend: object) -> GridReading:
    """Refuses a text that holds no grid of this size."""
    given = read_legend(legend, MEANINGS, _SYMBOLS)
    numbers = {str(number): str(number) for number in range(1, max(len(rules.fleet), 9) + 1)}
    if given.items() >= _GRID_CODES.items():
        given = {"3": "sunk"} | given  # As in View.grid.
    named = _SYMBOLS | _LOOK_ALIKES | given
    aim = "4" if given.items() >= _GRID_CODES.items() else "?"
    aims = {aim: "aimed"} if rules.salvo else {}
    symbols, notes = read_grid(checked_text(text), *rules.shape, numbers | aims | named)
    used = Counter(symbols.values())
    # No wreck is numbered 0, so beside a 0 the other digits are likely to be codes too.
    meanings = named if "0" in used and "0" not in given else numbers | named
    # A salvo has a shot for each ship, so any more question marks mean something else.
    if used[aim] <= len(rules.fleet) and aim not in given:
        meanings |= aims
    squares: dict[str, list[Square]] = {meaning: [] for meaning in (*MEANINGS, "aimed")}
    strange: dict[str, list[Square]] = {}
    wrecks: dict[str, set[Square]] = {}
    for square, symbol in symbols.items():
        if symbol not in meanings:
            strange.setdefault(symbol, []).append(square)
            continue
        squares.setdefault(meanings[symbol], []).append(square)
        if meanings[symbol] == "sunk":
            wrecks.setdefault(symbol, set()).add(square)
    doubtful = used.keys() >= {".", ""} and not given.keys() & {".", ""}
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
