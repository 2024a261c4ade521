"""Armada's board and limits, its three kinds of order (A4 to A6), and how ships move (A5, A17, A18)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from seabattle.sea.board import CORNERS, SIDES, BoardRules, Ship, Square, SquareLike, Squares
from seabattle.sea.errors import SeaBattleError, listed, one_of, quote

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


def checked_rules(rules: object) -> ArmadaRules:
    if isinstance(rules, ArmadaRules):
        return rules
    raise SeaBattleError(f"Armada is played by armada.RULES, not {quote(rules)}.")


DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_NAMES = {kind.name.lower(): kind.name for kind in RULES.fleet}


@dataclass(frozen=True, init=False, repr=False)
class _AtSquare:
    square: Square

    def __init__(self, square: SquareLike) -> None:
        vars(self).update(square=RULES.square(square))

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self.square}')"


class Fire(_AtSquare):
    """An order to fire at a square of the enemy's sea. It costs 1 of a round's 3 points.

    >>> armada.Fire("c 4")
    Fire('C4')
    """

    cost: ClassVar[int] = 1

    def __str__(self) -> str:
        return f"Fire at {self.square}"


class Sonar(_AtSquare):
    """An order to count the ship squares in the 3×3 block round a square. It costs 2 of a round's 3 points.

    >>> armada.Sonar("D4").cost
    2
    """

    cost: ClassVar[int] = 2

    def __str__(self) -> str:
        return f"Sonar on {self.square}"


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
        vars(self).update(
            ship=_NAMES[one_of(getattr(self.ship, "name", self.ship), "The ship to move", _NAMES)],
            direction=one_of(self.direction, "A direction", DIRECTIONS),
        )

    def __repr__(self) -> str:
        return f"Move({self.ship!r}, {self.direction!r})"

    def __str__(self) -> str:
        return f"{self.ship} {self.direction}"


Order = Fire | Move | Sonar


def read_order(text: object) -> Order:
    """An order as a saved game writes it ("fire C4", "sonar D4", "move Cruiser up"), or as it prints."""
    words = text.lower().split() if isinstance(text, str) else []
    match words:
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


def in_playing_order(orders: list[Order]) -> tuple[Order, ...]:
    """Moves come first, then sonar, then shots (A8). The same orders in any sequence give one tuple."""
    return tuple(sorted(orders, key=lambda order: ((Move, Sonar, Fire).index(type(order)), repr(order))))


def described(orders: Sequence[Order]) -> str:
    """Write the orders as a clause: "move the Cruiser up, fire at C4 and D4"."""
    shots = [order.square for order in orders if isinstance(order, Fire)]
    parts = [f"move the {order}" for order in orders if isinstance(order, Move)]
    parts += [f"use sonar on {order.square}" for order in orders if isinstance(order, Sonar)]
    if shots:
        parts.append(f"fire at {listed(shots)}")
    return ", ".join(parts) or "do nothing"


def block(centre: Square) -> list[Square]:
    """The squares that a ping hears: 3×3, cut at the edge."""
    return sorted([centre, *RULES.around(centre, SIDES + CORNERS)])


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

    def slid(self, direction: str) -> Vessel:
        down, right = DIRECTIONS[direction]
        squares, damage = (
            tuple([Square(row + down, column + right) for row, column in part])
            for part in (self.squares, self.damage)
        )
        return Vessel(self.name, squares, damage, moved=True)

    def after_fire(self, struck: Collection[Square]) -> Vessel:
        damage = tuple([square for square in self.squares if square in struck or square in self.damage])
        return self if damage == self.damage else replace(self, damage=damage)


Fleet = tuple[Vessel, ...]


def launched(ships: Iterable[Ship]) -> Fleet:
    return tuple(Vessel(ship.name, ship.squares) for ship in ships)


def after_moves(fleet: Fleet, moves: Sequence[Move]) -> Fleet:
    """The fleet once all the moves are made together, or a refusal."""
    directions = {move.ship: move.direction for move in moves}
    after = []
    for ship in fleet:
        if ship.name not in directions:
            after.append(replace(ship, moved=False) if ship.moved else ship)
        elif sum(move.ship == ship.name for move in moves) > 1:
            raise SeaBattleError(f"The {ship.name} has two moves. A ship moves at most once a round.")
        elif reason := why_held(ship):
            raise SeaBattleError(reason)
        else:
            after.append(ship.slid(directions[ship.name]))
    for ship in after:
        if ship.moved:
            RULES.check_placement(ship, [other for other in after if other is not ship])
    return tuple(after)


def why_held(ship: Vessel) -> str | None:
    """Why this ship cannot move in any direction, whatever lies round it."""
    if ship.sunk:
        return f"The {ship.name} is sunk, and a wreck stays put."
    if ship.stuck:
        return f"The {ship.name} is damaged and moved last round, so it cannot move this round."
    return None


def slides(fleet: Fleet, name: str, planned: Sequence[Move] = ()) -> list[Move]:
    """The moves open to one ship, given those planned for the others."""
    ship = next(ship for ship in fleet if ship.name == name)
    if why_held(ship):
        return []
    directions = {move.ship: move.direction for move in planned}
    others = [o.slid(directions[o.name]) if o.name in directions else o for o in fleet if o is not ship]
    taken = {square for other in others for square in other.squares}
    return [
        Move(name, direction)
        for direction in DIRECTIONS
        if taken.isdisjoint(squares := ship.slid(direction).squares) and all(map(RULES.holds, squares))
    ]
