"""The three kinds of order (A4 to A6). Each reads its arguments as people type them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from seabattle.armada.rules import RULES
from seabattle.sea.errors import SeaBattleError, listed, one_of, quote
from seabattle.sea.squares import CORNERS, SIDES, Square, SquareLike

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
    """Moves, sonar, shots (A8). The same orders in any sequence give the same tuple."""
    return tuple(sorted(orders, key=lambda order: ((Move, Sonar, Fire).index(type(order)), repr(order))))


def described(orders: Sequence[Order]) -> str:
    """As a clause: "move the Cruiser up, fire at C4 and D4"."""
    shots = [order.square for order in orders if isinstance(order, Fire)]
    parts = [f"move the {order}" for order in orders if isinstance(order, Move)]
    parts += [f"use sonar on {order.square}" for order in orders if isinstance(order, Sonar)]
    if shots:
        parts.append(f"fire at {listed(shots)}")
    return ", ".join(parts) or "do nothing"


def block(centre: Square) -> list[Square]:
    """The squares that a ping hears: 3×3, cut at the edge."""
    return sorted([centre, *RULES.around(centre, SIDES + CORNERS)])
