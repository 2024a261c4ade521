"""Hard's count on one square: the placements that it is made of or, if it is zero, what blocks them."""

from typing import NamedTuple

import numpy as np

from seabattle.sea.placements import placements
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.view import View


class SquareCount(NamedTuple):
    counted: list[Ship]
    """In the fleet's order. A placement through several hits is here once for each (S19)."""
    blockers: list[Square]


def count_on(view: View, square: Square) -> SquareCount:
    table, fits = placements(view.rules), position_of(view).allowed
    counted, blockers = [], set()
    for kind in view.afloat:
        for placement in np.flatnonzero(table.over(square) & (table.length == kind.length)):
            ship = table.ship(kind, int(placement))
            times = len(view.hits.intersection(ship.squares)) if view.hits else 1
            if fits[placement]:
                counted += [ship] * times
            elif times:
                blockers.update(_nearest_blocker(view, ship, square))
    # With a ship wounded, a square that no placement through a hit can reach is ruled out by the hits.
    return SquareCount(counted, [] if counted else sorted(blockers or view.hits))


def _nearest_blocker(view: View, ship: Ship, square: Square) -> list[Square]:
    wrecked = {part for wreck in view.sunk for part in wreck.squares}
    under = (view.misses | wrecked).intersection(ship.squares)
    touched = set() if view.rules.touching else view.rules.ring(ship) & (view.hits | wrecked)

    def distance(other: Square) -> tuple[int, Square]:
        return max(abs(other.row - square.row), abs(other.column - square.column)), other

    return sorted(under | touched, key=distance)[:1]
