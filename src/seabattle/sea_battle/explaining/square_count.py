"""Hard's count on one square: the placements that it is made of or, if it is zero, what blocks them."""

from typing import NamedTuple

import numpy as np

from seabattle.sea.placements import placements
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea_battle.odds.placement_counts import is_finishing, times_counted
from seabattle.sea_battle.view import View


class SquareCount(NamedTuple):
    counted: list[Ship]
    """In the fleet's order. A placement through several hits is here once for each (S19)."""
    blockers: list[Square]


def count_on(view: View, square: Square) -> SquareCount:
    table, finishing = placements(view.rules), is_finishing(view)
    counted, blockers = [], set()
    for kind, times in zip(view.afloat, times_counted(view).values(), strict=True):
        own = table.of_length[kind.length]
        for place in np.flatnonzero(table.over(square)[own]):
            ship = table.ship(kind, int(own[place]))
            counted += [ship] * times[place]
            if not (finishing and view.hits.isdisjoint(ship.squares)):
                blockers.update(_nearest_blocker(view, ship, square))
    # With a ship wounded, a square that no placement through a hit can reach is ruled out by the hits.
    return SquareCount(counted, [] if counted else sorted(blockers or view.hits))


def _nearest_blocker(view: View, ship: Ship, square: Square) -> list[Square]:
    wrecked = {part for wreck in view.sunk for part in wreck.squares}
    under = (view.misses | wrecked).intersection(ship.squares)
    ring = frozenset() if view.rules.touching else view.rules.ring(ship)

    def distance(other: Square) -> tuple[int, Square]:
        return max(abs(other.row - square.row), abs(other.column - square.column)), other

    # A hit that names this ship must be under it, and one that names another must not.
    misnamed = {hit for hit, name in view.struck.items() if (name == ship.name) != (hit in ship.squares)}
    aims = set() if is_finishing(view) else ring.union(ship.squares).intersection(view.aimed)
    return sorted(under | (ring & (view.hits | wrecked)) or misnamed or aims, key=distance)[:1]
