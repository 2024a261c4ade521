"""Armada's board and limits, its three kinds of order (A3 to A7), and how ships move (A5, A17, A18)."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

import numpy as np

from seabattle.sea.board import (
    CORNERS,
    SIDES,
    BoardRules,
    Flags,
    Ship,
    Square,
    SquareLike,
    Squares,
    all_squares,
)
from seabattle.sea.errors import SeaBattleError, is_iterable, listed, one_of, quote

POINTS = 3
ROUNDS = 30


@dataclass(frozen=True, init=False, repr=False)
class ArmadaRules(BoardRules):
    def __init__(self) -> None:
        fleet = ("Battleship", 4), ("Cruiser", 3), ("Destroyer", 2), ("Submarine", 2)
        super().__init__(rows=8, cols=8, fleet=fleet, touching=True)

    def __repr__(self) -> str:
        return "armada.RULES"


RULES = ArmadaRules()
FLEET_SQUARES = sum(RULES.lengths)
SQUARES = all_squares(*RULES.shape)
_BOARD = frozenset(SQUARES)
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_NAMES = {kind.name.lower(): kind.name for kind in RULES.fleet}


def index_of(square: Square) -> int:
    return square.row * RULES.cols + square.column


def covered(squares: Iterable[Square]) -> Flags:
    """A flag for each of `SQUARES`, which is set for these."""
    flags = np.zeros(len(SQUARES), dtype=np.bool_)
    flags[list(map(index_of, squares))] = True
    return flags


def block(centre: Square) -> list[Square]:
    """The squares that a ping hears: 3×3, cut at the edge."""
    return [centre, *RULES.around(centre, SIDES + CORNERS)]


@dataclass(frozen=True, init=False, repr=False)
class _AtSquare:
    square: Square
    _words: ClassVar[str]

    def __init__(self, square: SquareLike) -> None:
        vars(self).update(square=RULES.square(square))

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self.square}')"

    def __str__(self) -> str:
        return f"{self._words} {self.square}"


class Fire(_AtSquare):
    """An order to fire at a square of the enemy's sea. It costs 1 of a round's 3 points.

    >>> armada.Fire("c 4")
    Fire('C4')
    """

    cost, _words = 1, "Fire at"


class Sonar(_AtSquare):
    """An order to count the ship squares in the 3×3 block round a square. It costs 2 of a round's 3 points.

    >>> armada.Sonar("D4").cost
    2
    """

    cost, _words = 2, "Sonar on"


@dataclass(frozen=True, repr=False)
class Move:
    """An order to slide one of your ships one square: "up", "down", "left" or "right". It costs 1 point.

    An unknown ship or direction is refused here. `view.legal_moves` has the moves that are open.

    >>> armada.Move("cruiser", "Up")
    Move('Cruiser', 'up')
    """

    ship: str
    direction: str
    cost: ClassVar[int] = 1

    def __post_init__(self) -> None:
        ship = _NAMES[one_of(getattr(self.ship, "name", self.ship), "The ship to move", _NAMES)]
        vars(self).update(ship=ship, direction=one_of(self.direction, "A direction", DIRECTIONS))

    def __repr__(self) -> str:
        return f"Move({self.ship!r}, {self.direction!r})"

    def __str__(self) -> str:
        return f"{self.ship} {self.direction}"


Order = Fire | Move | Sonar
Orders = tuple[Order, ...]
MOVES = tuple(Move(kind.name, direction) for kind in RULES.fleet for direction in DIRECTIONS)


def moves_in(orders: Iterable[Order]) -> list[Move]:
    return [order for order in orders if isinstance(order, Move)]


def aims_in(orders: Iterable[Order], kind: type[Fire | Sonar] = Fire) -> list[Square]:
    """The squares that the orders fire at, or ping."""
    return [order.square for order in orders if isinstance(order, kind)]


def read_order(text: str) -> Order:
    """An order as a saved game writes it ("fire C4", "sonar D4", "move Cruiser up"), or as it prints."""
    match text.lower().split():
        case ["fire", "at", *square] | ["fire", *square] if square:
            return Fire(" ".join(square))
        case ["sonar", "on" | "at", *square] | ["sonar", *square] if square:
            return Sonar(" ".join(square))
        case ["move", "the", ship, direction] | ["move", ship, direction]:
            return Move(ship, direction)
        case [ship, direction] if ship in _NAMES:
            return Move(ship, direction)
    raise SeaBattleError(f"{quote(text)} is not an order such as 'fire C4', 'sonar D4' or 'move Cruiser up'.")


def write_order(order: Order) -> str:
    return f"{type(order).__name__.lower()} {order if isinstance(order, Move) else order.square}"


def described(orders: Sequence[Order]) -> str:
    """Write the orders as a clause: "move the Cruiser up, fire at C4 and D4"."""
    parts = [f"move the {move}" for move in moves_in(orders)]
    parts += [f"use sonar on {centre}" for centre in aims_in(orders, Sonar)]
    if aims := aims_in(orders):
        parts.append(f"fire at {listed(aims)}")
    return ", ".join(parts) or "do nothing"


@dataclass(frozen=True, repr=False)
class Vessel(Ship):
    damage: tuple[Square, ...] = ()
    """The squares that are burning, where they are now."""
    moved: bool = False
    """Whether it moved in the last round."""

    def __post_init__(self) -> None:
        vars(self).update(squares=Squares(self.squares), damage=Squares(self.damage))

    @property
    def sunk(self) -> bool:
        return len(self.damage) == self.length

    @property
    def stuck(self) -> bool:
        """A18: a damaged ship does not move twice running."""
        return self.moved and bool(self.damage)

    @property
    def whole(self) -> tuple[Square, ...]:
        """Its squares that are not on fire."""
        return tuple(square for square in self.squares if square not in self.damage)

    @property
    def why_held(self) -> str | None:
        """Why it cannot move in any direction, whatever lies round it."""
        if self.sunk:
            return f"The {self.name} is sunk, and a wreck stays put."
        if self.stuck:
            return f"The {self.name} is damaged and moved last round, so it cannot move this round."
        return None

    def slid(self, direction: str) -> "Vessel":
        down, right = DIRECTIONS[direction]
        slid = {square: Square(square.row + down, square.column + right) for square in self.squares}
        return Vessel(self.name, tuple(slid.values()), tuple(slid[part] for part in self.damage), moved=True)


class Fleet(tuple[Vessel, ...]):
    def named(self, name: str) -> Vessel:
        return next(ship for ship in self if ship.name == name)

    def after_moves(self, orders: Sequence[Order]) -> "Fleet":
        """The fleet once all the moves among the orders are made together, or a refusal."""
        planned, after = moves_in(orders), []
        for ship in self:
            moves = [move for move in planned if move.ship == ship.name]
            if len(moves) > 1:
                raise SeaBattleError(f"The {ship.name} has two moves. A ship moves at most once a round.")
            if not moves:
                after.append(replace(ship, moved=False) if ship.moved else ship)
            elif ship.why_held:
                raise SeaBattleError(ship.why_held)
            else:
                after.append(ship.slid(moves[0].direction))
        for ship in after:
            if ship.moved:
                RULES.check_placement(ship, [other for other in after if other is not ship])
        return Fleet(after)

    def can_move(self, orders: Sequence[Order]) -> bool:
        """Whether `after_moves` would accept them. This gives no reason, and is several times as fast."""
        moves, taken = moves_in(orders), []
        steps = {move.ship: DIRECTIONS[move.direction] for move in moves}
        if len(steps) < len(moves) or any(ship.why_held for ship in self if ship.name in steps):
            return False
        for ship in self:
            down, right = steps.get(ship.name, (0, 0))
            taken += [(row + down, column + right) for row, column in ship.squares]
        return len(_BOARD.intersection(taken)) == len(taken)

    def legal_moves(self, *, others_make_way: bool = False) -> tuple[Move, ...]:
        """The moves that are legal on their own, or else would be if no other ship were in the way."""
        if others_make_way:
            return tuple(move for move in MOVES if Fleet([self.named(move.ship)]).can_move([move]))
        return tuple(move for move in MOVES if self.can_move([move]))


def checked_orders(orders: object, fleet: Fleet, wreckage: Container[Square]) -> Orders:
    """See `View.check`. The `wreckage` is the enemy's."""
    given = _read_orders(orders)
    if (cost := sum(order.cost for order in given)) > POINTS:
        raise SeaBattleError(
            f"{listed(given)} cost {cost} points, and a round has {POINTS}. "
            "A shot or a move costs 1, and sonar costs 2."
        )
    aims = aims_in(given)
    for aim in aims:
        if aims.count(aim) > 1:
            raise SeaBattleError(f"{aim} is fired at twice. A square takes one shot a round.", [aim])
        if aim in wreckage:
            raise SeaBattleError(f"{aim} is a wreck, and cannot be fired at.", [aim])
    fleet.after_moves(given)
    # Moves come first, then sonar, then shots (A8). The same orders in any sequence give one tuple.
    return tuple(sorted(given, key=lambda order: ((Move, Sonar, Fire).index(type(order)), repr(order))))


def _read_orders(orders: object) -> list[Order]:
    entries = re.split(r"[,;\n]+", orders.strip()) if isinstance(orders, str) else orders
    if is_iterable(entries):
        # One more than could be paid for is enough to refuse, however long the rest is.
        given = [read_order(each) if isinstance(each, str) else each for each in islice(entries, POINTS + 1)]
        if all(type(order) in (Fire, Move, Sonar) for order in given):
            return given
    raise SeaBattleError(
        "Orders are a list such as [Fire('C4'), Move('Cruiser', 'up')] or ['fire C4', 'move Cruiser up'], "
        f"not {quote(orders)}."
    )
