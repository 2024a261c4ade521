"""A belief over a fleet of moving, damaged ships, and how a round changes it.

The belief is a mixture of stories. A story says which ship explains which clue, and within it the ships are
independent. Each round splits every story by its new clues. The likeliest stay apart, and the rest are
merged with those that share their damage counts. Merging loses no state, so the truth is never ruled out.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from itertools import product

import numpy as np

from seabattle.armada.odds.evidence import Evidence
from seabattle.armada.odds.geometry import SQUARES, ShipGeometry, index_of, shape
from seabattle.armada.rules import RULES
from seabattle.armada.view import Shot
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.placements import Flags, Floats, Integers
from seabattle.sea.ships import ShipKind

STORIES_KEPT_APART = 8
# The chance of leaving 0 to 3 points for neither shots nor moves. Two of them buy a ping.
_UNSEEN_POINTS = np.array([1, 0.01, 0.08, 0.002])
_DAMAGE_BASE = max(RULES.lengths) + 1


@dataclass(frozen=True, eq=False)
class Belief:
    ships: dict[ShipKind, Floats]
    """For each ship afloat, the chance of each (moved, damage, placement) within each story."""
    weights: Floats
    damage_counts: Integers
    """For each story, a digit for the damage of each ship."""
    wreckage: Flags
    likelihood: float = 1
    """Of the latest evidence, before it was seen."""
    ships_moved: float = 0
    """The expected number, in the latest round."""

    def chances(self, kind: ShipKind) -> Floats:
        """One ship's (moved, damage, placement), over all the stories."""
        states = self.ships[kind]
        return (self.weights @ states.reshape(len(states), -1)).reshape(states.shape[1:])

    def moved(self, model: Callable[[ShipGeometry], Floats]) -> Belief:
        """After a round's moves. `model` gives the chance of each (direction, damage, placement)."""
        ships = {}
        for kind, states in self.ships.items():
            own = shape(kind.length)
            chances = model(own)
            free = states[:, 0].copy()
            free[:, 0] += states[:, 1, 0]
            after = ships[kind] = np.empty_like(states)
            after[:, 0] = free * (1 - chances.sum(axis=0))
            after[:, 0, 1:] += states[:, 1, 1:]
            after[:, 1] = sum(
                (free * way).take(source, axis=2) for way, source in zip(chances, own.sources, strict=True)
            )
        return replace(self, ships=ships)

    def after(self, evidence: Evidence) -> Belief:
        wreckage = self.wreckage.copy()
        wreckage[[index_of(square) for ship in evidence.sunk for square in ship.squares]] = True
        clues = [shot for shot in evidence.shots if shot.result != "miss"]
        owners = _owners(len(self.ships), len(clues))
        ships = [
            _Sighting(states, _fit(kind, order, len(self.ships), evidence), wreckage)
            for order, (kind, states) in enumerate(self.ships.items())
        ]
        parents, splits = np.nonzero(reduce(np.logical_and, [ship.tallies.any(axis=2) for ship in ships]))
        joint = self.weights[parents]
        for ship in ships:
            joint = np.einsum("n...,nt->n...t", joint, ship.tallies[parents, splits])
        joint *= _tally_chances(len(ships), evidence.spare_points, tuple(p.count for p in evidence.pings))
        weights = joint.sum(axis=tuple(range(1, joint.ndim)))
        if not weights.any():
            raise SeaBattleError("No fleet fits these reports. Use a view that came from a game.")
        parents, splits, joint, weights = (each[weights > 0] for each in (parents, splits, joint, weights))

        digits = np.array([_DAMAGE_BASE ** RULES.fleet.index(kind) for kind in self.ships])
        hits = [shot.result == "hit" for shot in clues]
        damage_counts = self.damage_counts[parents] + digits[owners[:, hits]].sum(axis=1)[splits]
        labels = damage_counts.copy()
        likeliest = np.argsort(-weights, kind="stable")[:STORIES_KEPT_APART]
        labels[likeliest] = -1 - likeliest
        _, examples, children = np.unique(labels, return_index=True, return_inverse=True)

        afloat, moves = {}, 0.0
        for axis, ship in enumerate(ships, start=1):
            tallies = joint.sum(axis=tuple(other for other in range(1, joint.ndim) if other != axis))
            moves += tallies.reshape(len(tallies), 2, -1)[:, 1].sum() / weights.sum()
            if not ship.sunk:
                afloat[ship.kind] = ship.merged(tallies, parents, splits, children)
        total = weights.sum()
        return Belief(
            afloat, np.bincount(children, weights) / total, damage_counts[examples], wreckage, total, moves
        )


class _Fit:
    """What a round's evidence asks of one ship, the `order`th of `ships` afloat, whatever the belief."""

    def __init__(self, kind: ShipKind, order: int, ships: int, evidence: Evidence) -> None:
        own = shape(kind.length)
        found = {
            result: [index_of(shot.square) for shot in evidence.shots if shot.result == result]
            for result in ("hit", "burning", "near", "miss")
        }
        fresh, old = (own.part[:, found[result]].sum(axis=1) for result in ("hit", "burning"))
        fits = own.damages & (fresh | old) == fresh | old
        fits &= ~own.covers[:, found["near"] + found["miss"]].any(axis=1)
        fits &= ~own.beside[:, found["miss"]].any(axis=1)
        places = np.arange(len(fresh))
        wreck = next((ship for ship in evidence.sunk if ship.name == kind.name), None)
        if wreck:
            fits &= (own.damages == own.damages[-1]) & (places == own.placement_of[wreck.squares])
        else:
            fits &= own.damages != own.damages[-1]
        self.kind, self.sunk, self.fits = kind, wreck is not None, fits
        self.before_hits = ((own.damages ^ fresh) * len(places) + places).ravel() if found["hit"] else None
        """For each (damage, placement), flattened, the one that this round's hits would turn into it."""
        clues = [shot for shot in evidence.shots if shot.result != "miss"]
        self.roles = _roles(own, order, clues, _owners(ships, len(clues)))
        self.heard = own.in_block[:, [index_of(ping.square) for ping in evidence.pings]].sum(axis=1)
        by_count = self.heard[:, None] == np.arange(_counts_heard(len(evidence.pings)))
        self.tallied = (self.roles[:, :, None] & by_count).astype(np.float64)
        """By split, placement and count heard."""


# Every model of the opponent reads the same evidence.
_fit = lru_cache(maxsize=32)(_Fit)


class _Sighting:
    """One ship's states under a round's evidence, before the other ships have their say.

    Its tally is what it adds to the fleet's totals: whether it moved, and its squares in the sonar's block.
    """

    def __init__(self, states: Floats, fit: _Fit, wreckage: Flags) -> None:
        self.kind, self.sunk, self.roles, self.heard = fit.kind, fit.sunk, fit.roles, fit.heard
        fits = fit.fits if fit.sunk else fit.fits & ~(shape(fit.kind.length).covers @ wreckage)
        if fit.before_hits is not None:
            states = states.reshape(len(states), 2, -1).take(fit.before_hits, axis=2).reshape(states.shape)
        self.states = states * fits.astype(np.float64)
        tallies = np.tensordot(self.states.sum(axis=2), fit.tallied, (2, 1))
        self.tallies = tallies.transpose(0, 2, 1, 3).reshape(len(states), len(fit.roles), -1)
        """By story, split and tally."""

    def merged(self, tallies: Floats, parents: Integers, splits: Integers, children: Integers) -> Floats:
        """The states in each new story, given the weight that the whole fleet puts on each tally."""
        alone = self.tallies[parents, splits]
        support = np.divide(tallies, alone, out=np.zeros_like(alone), where=alone > 0)
        factors = support.reshape(len(support), 2, -1)[:, :, self.heard] * self.roles[splits, None]
        stories = len(self.states)
        pairs = children * stories + parents
        order = np.argsort(pairs, kind="stable")
        distinct, starts = np.unique(pairs[order], return_index=True)
        mixing = np.zeros((*factors.shape[1:], (children.max() + 1) * stories))
        mixing[:, :, distinct] = np.add.reduceat(factors[order], starts).transpose(1, 2, 0)
        by_place = np.ascontiguousarray(self.states.transpose(1, 3, 0, 2))
        mixed = (mixing.reshape(*factors.shape[1:], -1, stories) @ by_place).transpose(2, 0, 3, 1).copy()
        states: Floats = mixed / mixed.sum(axis=(1, 2, 3), keepdims=True)
        return states


def _counts_heard(pings: int) -> int:
    return 4 if pings else 1  # A straight ship has 0 to 3 squares in a block.


@cache
def _owners(ships: int, clues: int) -> Integers:
    """Every way to give each clue to one ship."""
    return np.array(list(product(range(ships), repeat=clues)), dtype=np.int64)


def _roles(own: ShipGeometry, order: int, clues: list[Shot], owners: Integers) -> Flags:
    """Where one ship may lie in each split. A near miss belongs to the first of the ships beside it."""
    allowed = np.ones((len(owners), len(own.covers)), dtype=np.bool_)
    for clue, owner in zip(clues, owners.T[:, :, None], strict=True):
        if clue.result == "near":
            allowed &= (own.beside[:, index_of(clue.square)] == (owner == order)) | (owner < order)
        else:
            allowed &= own.covers[:, index_of(clue.square)] == (owner == order)
    return allowed


@cache
def _tally_chances(ships: int, spare_points: int, answers: tuple[int, ...]) -> Floats:
    counts = _counts_heard(len(answers))
    moved, heard = np.divmod(np.indices([2 * counts] * ships), counts)
    unseen = spare_points - moved.sum(axis=0)
    return np.where((unseen >= 0) & (heard.sum(axis=0) == sum(answers)), _UNSEEN_POINTS[unseen.clip(0)], 0)


def blended(first: Belief, second: Belief, share_of_second: float) -> Belief:
    return Belief(
        {kind: np.concatenate([states, second.ships[kind]]) for kind, states in first.ships.items()},
        np.concatenate([first.weights * (1 - share_of_second), second.weights * share_of_second]),
        np.concatenate([first.damage_counts, second.damage_counts]),
        first.wreckage,
    )


def opening() -> Belief:
    ships = {}
    for kind in RULES.fleet:
        states = ships[kind] = np.zeros((1, 2, *shape(kind.length).unburnt.shape[:2]))
        states[0, 0, 0] = 1 / states.shape[-1]
    return Belief(ships, np.ones(1), np.zeros(1, dtype=np.int64), np.zeros(len(SQUARES), dtype=np.bool_))
