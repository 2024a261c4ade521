"""The board: its squares, the ships that lie on it, and the rules for where they may lie."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import (
    SeaBattleError,
    as_tuple,
    flag,
    instance_of,
    is_iterable,
    is_whole,
    quote,
    whole_number,
)

SquareLike = str | Sequence[int] | NDArray[Any]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))

RUSSIAN_COLUMNS = "АБВГДЕЖЗИК"

_LETTER_FIRST = re.compile(r"(?P<letter>[A-Za-z])[-–,]?(?P<number>[0-9]{1,4})")
_NUMBER_FIRST = re.compile(r"(?P<number>[0-9]{1,4})[-–,]?(?P<letter>[A-Za-z])")
_FROM_RUSSIAN = str.maketrans(RUSSIAN_COLUMNS + RUSSIAN_COLUMNS.lower(), ascii_uppercase[:10] * 2)


class _Pair(NamedTuple):
    row: int
    column: int


class Square(_Pair):
    """A zero-based (row, column), so it indexes any board array. It prints as `B7`.

    Text that names no square is refused. A square equals its pair, but not its text.

    >>> sb.Square("B7") == sb.Square(6, 1) == (6, 1)
    True
    >>> sb.Square("b 7").row
    6
    """

    __slots__ = ()

    def __new__(cls, row: int | SquareLike, column: int | None = None) -> "Square":
        if column is None:
            return named_square(row) if isinstance(row, str) else Square(*_read_pair(row))
        if type(row) is str:
            return named_square(f"{row}{column}")
        is_plain = type(row) is type(column) is int
        return tuple.__new__(cls, (row, column) if is_plain else _read_pair((row, column)))

    def __repr__(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"


@lru_cache(maxsize=2048)
def named_square(text: str, cyrillic: bool = False) -> Square:
    """The square that the text names on the largest board."""
    return read_square(text, len(ascii_uppercase), len(ascii_uppercase), cyrillic)


def read_square(value: object, rows: int, cols: int, cyrillic: bool = False) -> Square:
    """The square of a rows × cols board that `value` names, as text or as a (row, column) pair."""
    row, column = _read_text(value, cyrillic) if isinstance(value, str) else _read_pair(value)
    if 0 <= row < rows and 0 <= column < cols:
        return Square(row, column)
    if isinstance(value, str):
        raise SeaBattleError(
            f"{quote(value)} is off the board: columns run from A to {ascii_uppercase[cols - 1]} "
            f"and rows from 1 to {rows}."
        )
    raise SeaBattleError(
        f"{(row, column)} is off the board: pairs run from (0, 0) to {(rows - 1, cols - 1)}."
    )


def _read_text(text: str, cyrillic: bool) -> tuple[int, int]:
    # Two numbers with a space between them are not one number: "B 1 0" is refused.
    squeezed = re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(text.split()))
    if cyrillic:
        squeezed = squeezed.translate(_FROM_RUSSIAN)
    if match := _LETTER_FIRST.fullmatch(squeezed) or _NUMBER_FIRST.fullmatch(squeezed):
        return int(match["number"]) - 1, ascii_uppercase.index(match["letter"].upper())
    for character in squeezed:
        if cyrillic and unicodedata.name(character, "").startswith("CYRILLIC"):
            raise SeaBattleError(
                f"{quote(text)} is not a square: the columns are {' '.join(RUSSIAN_COLUMNS)}, or A to J."
            )
        if character.isalnum() and not character.isascii():
            raise SeaBattleError(
                f"{quote(text)} is not a square: {character!r} is "
                f"{unicodedata.name(character, 'not Latin').title()}. "
                "Use the Latin letters A to Z and the digits 0 to 9, as in 'B7'."
            )
    raise SeaBattleError(f"{quote(text)} is not a square. Give a column letter and a row number, as in 'B7'.")


def _read_pair(value: object) -> tuple[int, int]:
    if type(value) is Square and type(value.row) is type(value.column) is int:
        return value
    pair = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(pair, tuple | list) and len(pair) == 2 and is_whole(pair[0]) and is_whole(pair[1]):
        return int(pair[0]), int(pair[1])
    raise SeaBattleError(
        f"{quote(value)} is not a square. Give text such as 'B7', or a zero-based (row, column) "
        "pair of whole numbers such as (6, 1)."
    )


@lru_cache(maxsize=16)
def all_squares(rows: int, cols: int) -> tuple[Square, ...]:
    """In reading order."""
    return tuple(Square(row, column) for row in range(rows) for column in range(cols))


def line_from(start: tuple[int, int], length: int, across: bool) -> tuple[Square, ...]:
    row, column = start
    return tuple(Square(row, column + i) if across else Square(row + i, column) for i in range(length))


class _Named:
    cyrillic = False
    """Whether Russian letters name columns too."""

    def lettered(self, cyrillic: bool) -> Self:
        if cyrillic:
            self.cyrillic = True
        return self

    def _meant(self, square: object) -> Any:
        """Text that names no square is refused, since False would hide the slip."""
        return named_square(square, self.cyrillic) if isinstance(square, str) else square


class Squares(_Named, tuple[Square, ...]):
    def __contains__(self, square: object) -> bool:
        return tuple.__contains__(self, square if type(square) is Square else self._meant(square))

    def index(self, square: object, *bounds: SupportsIndex) -> int:
        return tuple.index(self, self._meant(square), *bounds)

    def count(self, square: object) -> int:
        return tuple.count(self, self._meant(square))


class SquareList(_Named, list[Square]):
    def __contains__(self, square: object) -> bool:
        return list.__contains__(self, square if type(square) is Square else self._meant(square))

    def index(self, square: object, *bounds: SupportsIndex) -> int:
        return list.index(self, self._meant(square), *bounds)

    def remove(self, square: object) -> None:
        list.remove(self, self._meant(square))


class SquareSet(_Named, frozenset[Square]):
    def __contains__(self, square: object) -> bool:
        return frozenset.__contains__(self, square if type(square) is Square else self._meant(square))

    def union(self, *others: Iterable[object]) -> "SquareSet":
        return self._like_this(frozenset.union(self, *map(self._all_meant, others)))

    def intersection(self, *others: Iterable[object]) -> "SquareSet":
        return self._like_this(frozenset.intersection(self, *map(self._all_meant, others)))

    def difference(self, *others: Iterable[object]) -> "SquareSet":
        return self._like_this(frozenset.difference(self, *map(self._all_meant, others)))

    def isdisjoint(self, other: Iterable[object]) -> bool:
        return frozenset.isdisjoint(self, self._all_meant(other))

    def issubset(self, other: Iterable[object]) -> bool:
        return frozenset.issubset(self, self._all_meant(other))

    def issuperset(self, other: Iterable[object]) -> bool:
        return frozenset.issuperset(self, self._all_meant(other))

    __or__, __and__, __sub__, __le__, __ge__ = union, intersection, difference, issubset, issuperset

    def _like_this(self, squares: Iterable[Square]) -> "SquareSet":
        return SquareSet(squares).lettered(self.cyrillic)

    def _all_meant(self, squares: Iterable[object]) -> Iterable[Any]:
        return squares if isinstance(squares, _Named) else map(self._meant, squares)

    def __repr__(self) -> str:
        return repr(frozenset(self))


MOST_SHIPS = 20
LONGEST_NAME = 30

FleetLike = Iterable[int | tuple[str, int]]

_USUAL_NAMES = {1: "Patrol boat", 2: "Destroyer", 3: "Cruiser", 4: "Battleship", 5: "Aircraft carrier"}


class ShipKind(NamedTuple):
    name: str
    length: int


@dataclass(frozen=True)
class Ship:
    """A ship on a sea. Its squares run from its top or left end."""

    name: str
    squares: tuple[Square, ...]

    def __post_init__(self) -> None:
        vars(self)["squares"] = Squares(self.squares)

    @classmethod
    def lying(cls, kind: ShipKind, start: tuple[int, int], across: bool) -> "Ship":
        return cls(kind.name, line_from(start, kind.length, across))

    @property
    def length(self) -> int:
        return len(self.squares)

    @property
    def kind(self) -> ShipKind:
        return ShipKind(self.name, self.length)

    @property
    def across(self) -> bool:
        return self.squares[0].row == self.squares[-1].row

    def __str__(self) -> str:
        return f"{self.squares[0]}-{self.squares[-1]}" if self.length > 1 else str(self.squares[0])

    def __repr__(self) -> str:
        return f"<{self.name} {self}>"


def read_fleet(fleet: object, longest: int) -> tuple[ShipKind, ...]:
    """Lengths or (name, length) pairs, as kinds that each have a name of their own."""
    if isinstance(fleet, str | bytes) or not is_iterable(fleet):
        raise SeaBattleError(
            f"fleet must be lengths such as (5, 4, 3), or (name, length) pairs, not {quote(fleet)}."
        )
    kinds: list[ShipKind] = []
    for entry in fleet.items() if isinstance(fleet, Mapping) else fleet:
        if len(kinds) == MOST_SHIPS:
            raise SeaBattleError(f"A fleet has at most {MOST_SHIPS} ships, and {quote(fleet)} has more.")
        kinds.append(_read_kind(entry, longest, kinds))
    if not kinds:
        raise SeaBattleError(f"A fleet needs at least one ship, and {quote(fleet)} has none.")
    return _numbered(kinds)


def _read_kind(entry: object, longest: int, earlier: list[ShipKind]) -> ShipKind:
    name, length = entry if isinstance(entry, tuple | list) and len(entry) == 2 else (None, entry)
    if name is not None and not (isinstance(name, str) and 0 < len(name.strip()) <= LONGEST_NAME):
        raise SeaBattleError(
            f"A named ship is a pair such as ('Cruiser', 3), with a name of 1 to {LONGEST_NAME} "
            f"characters, not {quote(entry)}."
        )
    length = whole_number(length, "On this board a ship's length", 1, longest)
    if name is None:
        second_three = length == 3 and sum(kind.length == 3 for kind in earlier) == 1
        name = "Submarine" if second_three else _USUAL_NAMES.get(length, "Dreadnought")
    return ShipKind(name.strip(), length)


def _numbered(kinds: list[ShipKind]) -> tuple[ShipKind, ...]:
    totals = Counter(kind.name for kind in kinds)
    taken = set(totals)
    named = []
    for name, length in kinds:
        if totals[name] > 1:
            stem = name[: LONGEST_NAME - len(f" #{MOST_SHIPS}")]
            name = next(free for n in range(1, MOST_SHIPS + 1) if (free := f"{stem} #{n}") not in taken)
            taken.add(name)
        named.append(ShipKind(name, length))
    return tuple(named)


def checked_ship(ship: object) -> Ship:
    return instance_of(ship, Ship, "A ship", "layout[0]")


SHORTEST_SIDE, LONGEST_SIDE = 2, 26
_RUSSIAN_KEY = "10x10 apart 4 3 3 2 2 2 1 1 1 1"


@dataclass(frozen=True, init=False)
class BoardRules:
    """A board, a fleet and whether its ships may touch. Each game's rules extend this."""

    rows: int
    cols: int
    fleet: tuple[ShipKind, ...]
    touching: bool

    def __init__(self, *, rows: int, cols: int, fleet: FleetLike, touching: bool) -> None:
        rows = whole_number(rows, "rows", SHORTEST_SIDE, LONGEST_SIDE)
        cols = whole_number(cols, "cols", SHORTEST_SIDE, LONGEST_SIDE)
        kinds = read_fleet(fleet, longest=max(rows, cols))
        vars(self).update(rows=rows, cols=cols, fleet=kinds, touching=flag(touching, "touching"))

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols), the shape of every array over this board.

        >>> np.zeros(sb.Rules(rows=6, cols=8).shape).size
        48
        """
        return self.rows, self.cols

    @property
    def lengths(self) -> tuple[int, ...]:
        """The length of each ship, in the fleet's order.

        >>> sb.SEA_BATTLE.lengths
        (5, 4, 3, 3, 2)
        """
        return tuple(kind.length for kind in self.fleet)

    @property
    def layout_key(self) -> str:
        """A key that is equal for rules with the same layouts, as in "10x10 apart 5 4 3 3 2"."""
        return (
            f"{self.rows}x{self.cols} {'touching' if self.touching else 'apart'} "
            f"{' '.join(map(str, self.lengths))}"
        )

    @cached_property
    def cyrillic(self) -> bool:
        """Whether Russian letters name the columns too, as they do with the Russian board and fleet."""
        return self.layout_key == _RUSSIAN_KEY

    def square(self, value: object) -> Square:
        """The square of this board that `value` names: `"B7"` or `(6, 1)`. Anything else is refused.

        >>> sb.SEA_BATTLE.square((6, 1)), sb.RUSSIAN.square("и9")
        (B7, I9)
        """
        return read_square(value, self.rows, self.cols, self.cyrillic)

    def holds(self, square: tuple[int, int] | str) -> bool:
        """Whether the square is on this board. Text that names no square at all is refused.

        >>> sb.SEA_BATTLE.holds("J10"), sb.SEA_BATTLE.holds((-1, 0))
        (True, False)
        """
        if isinstance(square, str | bytes):
            square = named_square(square, self.cyrillic)
        try:
            row, column = square
            return 0 <= row < self.rows and 0 <= column < self.cols
        except (TypeError, ValueError):
            raise SeaBattleError(f"A square is like 'B7' or (6, 1), not {quote(square)}.") from None

    def around(self, square: SquareLike, steps: Iterable[tuple[int, int]] = SIDES) -> list[Square]:
        """The squares one step away that are on the board; by default the four neighbours.

        `steps` are (down, right) pairs. Text that is off the board is refused.

        >>> sb.SEA_BATTLE.around("A7")
        [A6, B7, A8]
        """
        start = self.square(square) if isinstance(square, (str, bytes)) else square
        try:
            row, column = start
            # Bots ask for the neighbours of every square at every move, so those are looked up.
            found = _neighbours(self.rows, self.cols).get((row, column)) if steps is SIDES else None
            if found is None:
                found = _stepped(row, column, steps, self.rows, self.cols)
        except (TypeError, ValueError):
            raise SeaBattleError(
                f"around takes a square and (down, right) pairs, not {quote(square)} and {quote(steps)}."
            ) from None
        return SquareList(found).lettered(self.cyrillic)

    def ring(self, ship: Ship) -> frozenset[Square]:
        """The squares that touch the ship, at a corner too.

        >>> wreck = sb.View.from_marks(sb.SEA_BATTLE, sunk="A1-B1").sunk[0]
        >>> sorted(sb.SEA_BATTLE.ring(wreck))
        [C1, A2, B2, C2]
        """
        (top, left), (bottom, right) = checked_ship(ship).squares[0], ship.squares[-1]
        rows = range(max(top - 1, 0), min(bottom + 2, self.rows))
        columns = range(max(left - 1, 0), min(right + 2, self.cols))
        block = {Square(row, column) for row in rows for column in columns}
        return SquareSet(block.difference(ship.squares)).lettered(self.cyrillic)

    def check_placement(self, ship: Ship, others: Sequence[Ship]) -> None:
        """Refuse a ship that leaves the board, or overlaps or wrongly touches one of the others."""
        if not (self.holds(checked_ship(ship).squares[0]) and self.holds(ship.squares[-1])):
            raise SeaBattleError(f"The {ship.name} would leave the board.", filter(self.holds, ship.squares))
        margin = 0 if self.touching else 1
        (top, left), (bottom, right) = ship.squares[0], ship.squares[-1]
        rows, columns = range(top - margin, bottom + margin + 1), range(left - margin, right + margin + 1)
        for other in map(checked_ship, as_tuple(others, "others")):
            close = [at for at in other.squares if at.row in rows and at.column in columns]
            if shared := [square for square in close if square in ship.squares]:
                raise SeaBattleError(
                    f"The {ship.name} would overlap the {other.name} at {shared[0]}.", shared
                )
            if close:
                raise SeaBattleError(
                    f"The {ship.name} would touch the {other.name} at {close[0]}. "
                    "Ships may not touch, even at a corner.",
                    close,
                )


def _stepped(row: int, column: int, steps: Iterable[tuple[int, int]], rows: int, cols: int) -> list[Square]:
    reached = (Square(row + down, column + right) for down, right in steps)
    return [near for near in reached if 0 <= near.row < rows and 0 <= near.column < cols]


@lru_cache(maxsize=16)
def _neighbours(rows: int, cols: int) -> dict[tuple[int, int], list[Square]]:
    return {square: _stepped(*square, SIDES, rows, cols) for square in all_squares(rows, cols)}


def indices(squares: Iterable[tuple[int, int]], rules: BoardRules) -> list[int]:
    """Each square's index on the board, counted in reading order."""
    return [row * rules.cols + column for row, column in squares]


def square_list(squares: object, rules: BoardRules, what: str) -> list[Square]:
    """The squares in a list, or in text such as "B7 C4"."""
    given = re.findall(r"[^\s,;]+", squares) if isinstance(squares, str) else squares
    if isinstance(given, Mapping) or not is_iterable(given):
        raise SeaBattleError(f"{what} must be squares such as ['B7', 'C4'], not {quote(squares)}.")
    return list(map(rules.square, given))


def checked_board_rules(rules: object) -> BoardRules:
    if isinstance(rules, BoardRules):
        return rules
    raise SeaBattleError(f"rules must be a game's rules, such as sb.Rules(), not {quote(rules)}.")


class Placements:
    """The placements of each distinct length. A placement is known by its index in these arrays."""

    def __init__(self, rows: int, cols: int, lengths: tuple[int, ...]) -> None:
        self.rows, self.cols, self.lengths = rows, cols, lengths
        boxes = [
            (top, left, top + height, left + width)
            for length in lengths
            for height, width in dict.fromkeys([(1, length), (length, 1)])
            for top in range(rows - height + 1)
            for left in range(cols - width + 1)
        ]
        # Bottom and right are exclusive.
        self.top, self.left, self.bottom, self.right = np.array(boxes, dtype=np.int64).T.copy()
        self.length: Integers = (self.bottom - self.top) * (self.right - self.left)
        self.across: Flags = self.bottom - self.top == 1
        self._by_ends: dict[tuple[int, ...], int] = {
            (top, left, bottom - 1, right - 1): at for at, (top, left, bottom, right) in enumerate(boxes)
        }
        self.of_length = {length: np.flatnonzero(self.length == length) for length in lengths}

    def __len__(self) -> int:
        return len(self.length)

    @cached_property
    def covers(self) -> Flags:
        """By placement, then square in reading order."""
        return np.array([self.over(square) for square in all_squares(self.rows, self.cols)]).T.copy()

    @cached_property
    def side_gap(self) -> Integers:
        """The squares between a ship's side and the nearer edge. 0 is along the rim."""
        return np.where(self.length == 1, self._gaps.min(axis=0), np.where(self.across, *self._gaps))

    @cached_property
    def end_gap(self) -> Integers:
        """The squares between a ship's end and the nearer edge."""
        gaps: Integers = self._gaps.sum(axis=0) - self.side_gap
        return gaps

    @property
    def _gaps(self) -> Integers:
        return np.minimum([self.top, self.left], [self.rows - self.bottom, self.cols - self.right])

    def index(self, ship: Ship) -> int:
        return self._by_ends[ship.squares[0] + ship.squares[-1]]

    def ship(self, kind: ShipKind, placement: int) -> Ship:
        start = int(self.top[placement]), int(self.left[placement])
        return Ship.lying(kind, start, bool(self.across[placement]))

    def over(self, square: tuple[int, int], margin: int = 0) -> Flags:
        """Which placements cover the square or, with a margin of 1, cover or touch it."""
        row, column = square
        in_rows = (self.top - margin <= row) & (row < self.bottom + margin)
        over: Flags = in_rows & (self.left - margin <= column) & (column < self.right + margin)
        return over


@lru_cache(maxsize=16)
def placements(rules: BoardRules) -> Placements:
    return Placements(rules.rows, rules.cols, tuple(sorted(set(rules.lengths), reverse=True)))
