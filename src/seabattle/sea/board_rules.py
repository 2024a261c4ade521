"""The part of the rules that says where ships may lie, and every way that one ship can lie, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import SeaBattleError, as_tuple, flag, quote, whole_number
from seabattle.sea.ships import FleetLike, Ship, ShipKind, checked_ship, read_fleet
from seabattle.sea.squares import (
    SIDES,
    Square,
    SquareLike,
    SquareList,
    SquareSet,
    all_squares,
    named_square,
    read_square,
)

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
        for other in map(checked_ship, as_tuple(others, "others")):
            close = [
                square
                for square in other.squares
                if top - margin <= square.row <= bottom + margin
                and left - margin <= square.column <= right + margin
            ]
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


def checked_board_rules(rules: object) -> BoardRules:
    if isinstance(rules, BoardRules):
        return rules
    raise SeaBattleError(f"rules must be a game's rules, such as sb.Rules(), not {quote(rules)}.")


def indices(squares: Iterable[tuple[int, int]], rules: BoardRules) -> list[int]:
    """Each square's index on the board, counted in reading order."""
    return [row * rules.cols + column for row, column in squares]


Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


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
        return int(
            np.argmax(self.over(ship.squares[0]) & self.over(ship.squares[-1]) & (self.length == ship.length))
        )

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
def placements(waters: BoardRules) -> Placements:
    return Placements(waters.rows, waters.cols, tuple(sorted(set(waters.lengths), reverse=True)))
