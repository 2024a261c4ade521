"""What a shot or a ping on each square would find in the coming round."""

from functools import cached_property

import numpy as np

from seabattle.armada.odds.belief import Belief
from seabattle.armada.odds.geometry import SQUARES, apart, shape
from seabattle.sea.placements import Floats

_SOME_ROOM = 1e-9


class ShotOutcomes:
    """From a belief in which the ships have made their moves. Arrays have a number for each square."""

    def __init__(self, belief: Belief) -> None:
        self._weights = belief.weights
        self.open = ~belief.wreckage
        states = {kind: coming.sum(axis=1) for kind, coming in belief.ships.items()}
        lying = {kind: own.sum(axis=1) for kind, own in states.items()}
        self._lying, fresh_by_ship = {}, {}
        fresh, occupied = np.zeros((2, len(belief.weights), len(SQUARES)))
        clear = np.ones_like(fresh)
        for kind, own in states.items():
            # A story's ships are tracked apart, so here each makes room for the others.
            for other in [other for other in lying if other != kind]:
                own = own * (lying[other] @ apart(other.length, kind.length) + _SOME_ROOM)[:, None]
            own = own / own.sum(axis=(1, 2), keepdims=True)
            form = shape(kind.length)
            self._lying[kind] = own.sum(axis=1)
            fresh_by_ship[kind.name] = np.tensordot(own, form.unburnt, 2)
            fresh += fresh_by_ship[kind.name]
            occupied += self._lying[kind] @ form.covers
            clear *= 1 - self._lying[kind] @ (form.covers | form.beside)
        crowding = np.maximum(occupied, 1)
        self.hit: Floats = belief.weights @ (fresh / crowding)
        self.hit_by_ship = {name: belief.weights @ (own / crowding) for name, own in fresh_by_ship.items()}
        self.occupied: Floats = belief.weights @ (occupied / crowding)
        self.miss: Floats = np.minimum(belief.weights @ clear, 1 - self.occupied)

    @cached_property
    def shot_bits(self) -> Floats:
        """The information in a shot's result."""
        return _entropy(
            np.array([self.hit, self.occupied - self.hit, self.miss, 1 - self.occupied - self.miss])
        )

    @cached_property
    def sonar_bits(self) -> Floats:
        """The information in a ping's answer."""
        totals = np.zeros((4 * len(self._lying) + 1, len(self._weights), len(SQUARES)))
        totals[0] = 1
        for kind, lying in self._lying.items():
            heard = shape(kind.length).in_block
            totals = np.sum([np.roll(totals, n, axis=0) * (lying @ (heard == n)) for n in range(4)], axis=0)
        return _entropy(self._weights @ totals)


def _entropy(outcomes: Floats) -> Floats:
    chances = outcomes.clip(1e-12)
    bits: Floats = -(chances * np.log2(chances)).sum(axis=0)
    return bits
