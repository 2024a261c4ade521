"""What a shot or a ping on each square would find in the coming round."""

from __future__ import annotations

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
            # A product for each damage. For one large one, BLAS starts threads that crawl under load.
            fresh_by_ship[kind.name] = (own.swapaxes(0, 1) @ form.unburnt).sum(axis=0)
            fresh += fresh_by_ship[kind.name]
            occupied += self._lying[kind] @ form.unburnt[0]
            clear *= 1 - self._lying[kind] @ form.felt
        crowding = np.maximum(occupied, 1)
        self.hit: Floats = belief.weights @ (fresh / crowding)
        self.hit_by_ship = {name: belief.weights @ (own / crowding) for name, own in fresh_by_ship.items()}
        self.occupied: Floats = belief.weights @ (occupied / crowding)
        self._clear: Floats = belief.weights @ clear

    def blended(self, other: ShotOutcomes, share: float) -> ShotOutcomes:
        """As from the two beliefs blended, with `share` for the other, but without working through them."""

        def mean(own: Floats, others: Floats) -> Floats:
            return (1 - share) * own + share * others

        both = object.__new__(ShotOutcomes)
        both.open, both.hit = self.open, mean(self.hit, other.hit)
        both.hit_by_ship = {
            ship: mean(own, other.hit_by_ship[ship]) for ship, own in self.hit_by_ship.items()
        }
        both.occupied, both._clear = mean(self.occupied, other.occupied), mean(self._clear, other._clear)
        both._weights = np.concatenate([(1 - share) * self._weights, share * other._weights])
        both._lying = {kind: np.vstack([own, other._lying[kind]]) for kind, own in self._lying.items()}
        return both

    @property
    def miss(self) -> Floats:
        return np.minimum(self._clear, 1 - self.occupied)

    @cached_property
    def shot_bits(self) -> Floats:
        """The information in a shot's result."""
        return _entropy(
            np.array([self.hit, self.occupied - self.hit, self.miss, 1 - self.occupied - self.miss])
        )

    @cached_property
    def sonar_bits(self) -> Floats:
        """The information in a ping's answer."""
        totals = np.ones((1, len(self._weights), len(SQUARES)))  # count heard × stories × squares
        for kind, lying in self._lying.items():
            by_count = lying @ shape(kind.length).heard
            before, totals = totals, np.zeros((len(totals) + len(by_count) - 1, *totals.shape[1:]))
            for count, chances in enumerate(by_count):
                totals[count : count + len(before)] += before * chances
        return _entropy(self._weights @ totals)


def _entropy(outcomes: Floats) -> Floats:
    chances = outcomes.clip(1e-12)
    bits: Floats = -(chances * np.log2(chances)).sum(axis=0)
    return bits
