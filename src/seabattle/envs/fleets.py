"""Uniform fleets by the thousand. A fleet here is a row of placements, one for each ship in order."""

import numpy as np

from seabattle.sea.layout import Layout
from seabattle.sea.placements import Integers, placements
from seabattle.sea.waters import Waters

_THROWS = 32_768


class FleetSupply:
    """Deals ahead, because a step needs only a few fleets and numpy is fast only on many."""

    def __init__(self, rules: Waters, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._stock = np.empty((0, len(rules.fleet)), dtype=np.int64)

    def take(self, count: int) -> Integers:
        """count × ships. Refuses a fleet that cannot be dealt."""
        while len(self._stock) < count:
            fleets = _legal_throws(self._rules, self._rng)
            if not len(fleets):
                # Too tight for throwing. The ordinary deal is uniform as well, and knows when to give up.
                fleets = np.array([fleet_of(Layout.random(self._rules, self._rng))])
            self._stock = np.concatenate([self._stock, fleets])
        taken, self._stock = self._stock[:count], self._stock[count:]
        return taken


def fleet_of(layout: Layout) -> list[int]:
    return [placements(layout.rules).index(ship) for ship in layout]


def layout_of(rules: Waters, fleet: Integers) -> Layout:
    return Layout(rules, tuple(map(placements(rules).ship, rules.fleet, fleet.tolist())))


def _legal_throws(rules: Waters, rng: np.random.Generator) -> Integers:
    """Throw down whole fleets and keep the legal ones. Throwing a clashing ship again would be biased."""
    table, gap = placements(rules), 0 if rules.touching else 1
    boxes = np.array([table.top, table.left, table.bottom + gap, table.right + gap], dtype=np.int8)
    # Long ships clash most, so placing them first drops bad throws soonest.
    order = np.argsort(rules.lengths, kind="stable")[::-1]
    placed = np.empty((0, _THROWS), dtype=np.int64)  # ships so far × throws still legal
    for ship in order:
        new = rng.choice(table.of_length[rules.lengths[ship]], placed.shape[1])
        top, left, bottom, right = boxes.take(new, axis=1)
        tops, lefts, bottoms, rights = boxes.take(placed, axis=1)
        clear = ((top >= bottoms) | (tops >= bottom) | (left >= rights) | (lefts >= right)).all(axis=0)
        placed = np.vstack([placed, new]).compress(clear, axis=1)
    return placed[np.argsort(order)].T
