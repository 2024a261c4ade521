"""Estimates the odds where there are too many layouts to count, by sequential Monte Carlo.

A batch grows many fleets a ship at a time: first ships to cover the hits, then the rest. Fleets that clash
are replaced by copies of those that did not. Batches are independent, so their spread gives the error.
"""

from typing import NamedTuple

import numpy as np

from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea_battle.odds.position import Position

BATCHES, FLEETS_IN_A_BATCH = 32, 3000
# Enough standard errors for every square of the largest board to be within them at once.
_STANDARD_ERRORS = 5


class SampledOdds(NamedTuple):
    chances: Floats
    """Of a ship on each placement."""
    error: float


def estimate(
    position: Position, rng: np.random.Generator, weights: Floats | None = None
) -> SampledOdds | None:
    """None if no fleet that fits was found. `weights` has one for each placement."""
    sampler = _Sampler(position, weights)
    found = [batch for _ in range(BATCHES) if (batch := sampler.batch(rng))]
    if not found:
        return None
    evidence = np.array([log_layouts for log_layouts, _ in found])
    shares = np.exp(evidence - evidence.max())
    shares /= shares.sum()
    each = np.array([chances for _, chances in found])
    chances = shares @ each
    deviations = (each - chances) @ placements(position.rules).covers
    freedom = 1 - (shares**2).sum()
    spread = np.sqrt((shares**2 @ deviations**2).max() / max(freedom, 1e-12))
    # When a few batches outweigh the rest, their spread says little.
    return SampledOdds(chances, min(_STANDARD_ERRORS * spread / freedom**2, 1) if freedom > 0.5 else 1.0)


class _Sampler:
    def __init__(self, position: Position, weights: Floats | None) -> None:
        table, self.boxes = placements(position.rules), clash_boxes(position.rules)
        self.size, self.ships = len(table), len(position.lengths)
        lengths, self.fleet = np.unique(position.lengths, return_counts=True)
        self.kind = np.searchsorted(lengths, table.length).clip(max=len(lengths) - 1)
        self.under = table.covers[:, position.covered] & position.allowed[:, None]
        hits_under = self.under.any(axis=1)
        groups = [
            *self.under.T,
            *(position.allowed & ~hits_under & (table.length == each) for each in lengths),
        ]
        # The placements over each hit, then those of each length that are clear of hits, end to end.
        self.options = np.concatenate([np.flatnonzero(group) for group in groups] + [[0]])
        sizes = np.array([group.sum() for group in groups])
        self.starts, self.ends = np.cumsum(sizes) - sizes, np.cumsum(sizes)
        self.counts, self.ladder = sizes, None
        if weights is not None:
            # An option counts as its weight. Group g takes up the ladder from g to g + 1.
            self.counts = np.array([weights[group].sum() for group in groups])
            shares = [weights[group].cumsum() / (weights[group].sum() or 1) for group in groups]
            self.ladder = np.concatenate([place + share.clip(max=1) for place, share in enumerate(shares)])
        self.hits = len(position.covered)
        # These two guide the early steps, and cancel by the last: a fleet owes for each ship and hit left.
        self.room = np.where(self.counts[self.hits :] > 0, self.counts[self.hits :], 1)
        density = (self.fleet / self.room)[self.kind] * (1 if weights is None else weights)
        ease = np.minimum(density @ self.under, 1).clip(1e-6)
        self.relief = 1 / np.where(self.under, ease, 1).prod(axis=1)

    def _pick(self, group: Integers, rng: np.random.Generator) -> Integers:
        """For each fleet, a placement from its group."""
        luck = rng.random(len(group))
        if self.ladder is None:
            option = self.starts[group] + (luck * self.counts[group]).astype(np.int64)
        else:
            option = np.minimum(
                np.searchsorted(self.ladder, group + luck, side="right"), self.ends[group] - 1
            )
        return np.asarray(self.options[option])

    def batch(self, rng: np.random.Generator) -> tuple[float, Floats] | None:
        """The log of the number of layouts, up to a constant, and the chance of each placement."""
        everyone = np.arange(FLEETS_IN_A_BATCH)
        fleets: Integers = np.empty((0, FLEETS_IN_A_BATCH), dtype=np.int64)
        left = np.tile(self.fleet, (FLEETS_IN_A_BATCH, 1))
        uncovered = np.ones((FLEETS_IN_A_BATCH, self.hits), dtype=np.bool_)
        log_layouts = 0.0
        for step in range(self.ships):
            group = np.hstack([uncovered, left[:, ::-1] > 0]).argmax(axis=1)
            for_hit = group < self.hits
            group = np.where(for_hit, group, len(self.counts) - 1 - (group - self.hits))
            new = self._pick(group, rng)
            kind = self.kind[new]
            clash = clashes(self.boxes.take(new, axis=1), self.boxes.take(fleets, axis=1))
            # A ship for a hit may be any of those left of its length. The rest are interchangeable.
            weights = (
                self.counts[group]
                / self.room[kind]
                * np.where(for_hit, left[everyone, kind] * self.relief[new], 1)
            )
            left[everyone, kind] -= 1
            uncovered &= ~self.under[new]
            weights[clash | (uncovered.any(axis=1) & (step == self.ships - 1))] = 0
            if not weights.any():
                return None
            log_layouts += np.log(weights.mean())
            ladder = np.cumsum(weights)
            kept = np.searchsorted(
                ladder, (everyone + rng.random()) / len(everyone) * ladder[-1], side="right"
            )
            fleets, left, uncovered = np.vstack([fleets, new]).take(kept, axis=1), left[kept], uncovered[kept]
        return log_layouts, np.bincount(fleets.ravel(), minlength=self.size) / FLEETS_IN_A_BATCH
