"""Ships: the kinds that make up a fleet, and one ship lying on a sea."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, instance_of, is_iterable, quote, whole_number
from seabattle.sea.squares import Square, Squares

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
        row, column = start
        steps = range(kind.length)
        return cls(
            kind.name, tuple(Square(row, column + i) if across else Square(row + i, column) for i in steps)
        )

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
