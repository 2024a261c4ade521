"""A belief over a fleet of moving, damaged ships, how a round changes it, and what a shot would find.

A ship's state is (moved last round, damage, placement). Damage is a bit for each part of the ship.

The belief is a mixture of stories. A story says which ship explains which clue, and within it the ships are
independent. Each round splits every story by its new clues. The likeliest stay apart, and the rest are
merged with those that share their damage counts. Merging loses no state, so the truth is never ruled out.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, reduce
from itertools import product

import numpy as np

from seabattle.armada.rules import DIRECTIONS, POINTS, RULES, SQUARES, block, covered, index_of
from seabattle.armada.view import Report
from seabattle.sea.board import Flags, Floats, Integers, Placements, ShipKind
from seabattle.sea.errors import SeaBattleError

NEIGHBOURS = np.array([covered(RULES.around(square)) for square in SQUARES], dtype=np.float64)
BLOCKS = np.array([covered(block(square)) for square in SQUARES], dtype=np.float64)
_FELT = NEIGHBOURS + np.eye(len(SQUARES))
# The share of one shot's information that another would repeat.
ECHO = (_FELT @ _FELT / 5).clip(0, 1)


class ShipGeometry:
    """Arrays are indexed by placement, then square, unless they say otherwise."""

    def __init__(self, length: int) -> None:
        table = Placements(*RULES.shape, (length,))
        self.covers = table.covers
        self.part = np.where(self.covers, 2 ** self.covers.cumsum(axis=1) // 2, 0)
        """The damage bit of the part on each square, or 0."""
        starts = np.column_stack([table.top, table.left, table.across])
        steps = np.array([(down, right, 0) for down, right in DIRECTIONS.values()])
        # For each direction, this matrix leads from one placement to another.
        slides = (starts - starts[:, None] == steps[:, None, None]).all(axis=3)
        self._stays_on_board, self.destinations = slides.any(axis=2), slides.argmax(axis=2)
        """The axes are direction and placement. A destination means nothing where `exits` is 0."""
        # Where no slide arrives, any placement that cannot slide that way will do: it sends nothing.
        edges = self._stays_on_board.argmin(axis=1)[:, None]
        self.sources = np.where(slides.any(axis=1), slides.argmax(axis=1), edges)
        self.beside = (self.covers @ NEIGHBOURS > 0) & ~self.covers
        self.in_block = (self.covers @ BLOCKS).astype(np.int64)
        self.heard = np.array([self.in_block == n for n in range(self.in_block.max() + 1)], dtype=np.float64)
        """By count, placement and square, this is 1 where a ping there hears that many of its squares."""
        self.felt = (self.covers | self.beside).astype(np.float64)
        self.damages = np.arange(1 << length)[:, None]
        self.unburnt = (self.covers & (self.damages[:, :, None] & self.part == 0)).astype(np.float64)
        """The axes are damage, placement and square. It is 1 where a part is not on fire."""

    def exits(self, wreckage: Flags) -> Floats:
        """For each direction, give 1 for the placements that can slide that way."""
        return np.where((self.covers @ wreckage)[self.destinations], 0.0, self._stays_on_board)


shape = cache(ShipGeometry)


@cache
def apart(length: int, other: int) -> Floats:
    """1 where a placement of the first length does not overlap one of the second."""
    return np.asarray(~(shape(length).covers @ shape(other).covers.T), dtype=np.float64)


STORIES_KEPT_APART = 8
# The chance of leaving 0 to 3 points for neither shots nor moves. Two of them buy a ping.
_UNSEEN_POINTS = np.array([1, 0.01, 0.08, 0.002])
_DAMAGE_BASE = max(RULES.lengths) + 1
_COUNTS_HEARD = 4  # A straight ship has 0 to 3 squares in a block.
# No move is ever ruled out by a model.
LEAST_RATE = 0.005


@dataclass(frozen=True, eq=False)
class Belief:
    ships: dict[ShipKind, Floats]
    """For each ship afloat, the chance of each (moved, damage, placement) within each story."""
    weights: Floats
    damage_counts: Integers
    """For each story, a digit for the damage of each ship."""
    wreckage: Flags
    likelihood: float = 1
    """This is how likely the latest evidence was, before it was seen."""
    ships_moved: float = 0
    """This is how many ships are expected to have moved in the latest round."""

    def chances(self, kind: ShipKind) -> Floats:
        """One ship's (moved, damage, placement), over all the stories."""
        states = self.ships[kind]
        return (self.weights @ states.reshape(len(states), -1)).reshape(states.shape[1:])

    def moved(self, model: Callable[[ShipGeometry], Floats]) -> Belief:
        """Make a round's moves. `model` gives the chance of each (direction, damage, placement)."""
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

    def dodged(self, danger: Floats, price: float, spread: float, most_rate: float) -> Belief:
        """Make a round's moves by a softmax over staying, which gains nothing, and the slides that are open.

        A slide gains the danger that it takes off the ship's whole parts, less its price.
        """

        def dodges(own: ShipGeometry) -> Floats:
            exits, risk = own.exits(self.wreckage)[:, None], own.unburnt @ danger
            saved = risk - risk.take(own.destinations, axis=1).swapaxes(0, 1)
            urge = exits * np.exp((saved - price) / spread)
            chances: Floats = most_rate * urge / (1 + urge.sum(axis=0)) + LEAST_RATE / len(exits) * exits
            return chances

        return self.moved(dodges)

    def after(self, evidence: Report) -> Belief:
        """Learn from the shooter's report. The fleet moved only with the points that it did not fire."""
        wreckage = self.wreckage | covered(square for ship in evidence.sunk for square in ship.squares)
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
        joint *= _tally_chances(len(ships), len(evidence.incoming), tuple(p.count for p in evidence.pings))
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

    def __init__(self, kind: ShipKind, order: int, ships: int, evidence: Report) -> None:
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
            fits &= (own.damages == own.damages[-1]) & (own.covers == covered(wreck.squares)).all(axis=1)
        else:
            fits &= own.damages != own.damages[-1]
        self.kind, self.sunk, self.fits = kind, wreck is not None, fits
        self.before_hits = ((own.damages ^ fresh) * len(places) + places).ravel() if found["hit"] else None
        """For each (damage, placement), flattened, the one that this round's hits would turn into it."""
        clues = [shot for shot in evidence.shots if shot.result != "miss"]
        owners = _owners(ships, len(clues))
        self.roles = np.ones((len(owners), len(places)), dtype=np.bool_)
        """Where the ship may lie in each split. A near miss belongs to the first of the ships beside it."""
        for (square, result), owner in zip(clues, owners.T[:, :, None], strict=True):
            if result == "near":
                self.roles &= (own.beside[:, index_of(square)] == (owner == order)) | (owner < order)
            else:
                self.roles &= own.covers[:, index_of(square)] == (owner == order)
        self.heard = own.in_block[:, [index_of(ping.square) for ping in evidence.pings]].sum(axis=1)
        by_count = self.heard[:, None] == np.arange(_COUNTS_HEARD if evidence.pings else 1)
        self.tallied = (self.roles[:, :, None] & by_count).astype(np.float64)
        """The axes are split, placement and count heard."""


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
        """The axes are story, split and tally."""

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


@cache
def _owners(ships: int, clues: int) -> Integers:
    """Every way to give each clue to one ship."""
    return np.array(list(product(range(ships), repeat=clues)), dtype=np.int64)


@cache
def _tally_chances(ships: int, shots: int, answers: tuple[int, ...]) -> Floats:
    counts = _COUNTS_HEARD if answers else 1
    moved, heard = np.divmod(np.indices([2 * counts] * ships), counts)
    unseen = POINTS - shots - moved.sum(axis=0)
    return np.where((unseen >= 0) & (heard.sum(axis=0) == sum(answers)), _UNSEEN_POINTS[unseen.clip(0)], 0)


def _anywhere(length: int) -> Floats:
    """One story, in which a ship is whole, has not moved, and is as likely to lie in one place as another."""
    states = np.zeros((1, 2, *shape(length).unburnt.shape[:2]))
    states[0, 0, 0] = 1 / states.shape[-1]
    return states


OPENING = Belief(
    {kind: _anywhere(kind.length) for kind in RULES.fleet},
    np.ones(1),
    np.zeros(1, dtype=np.int64),
    covered([]),
)
_SOME_ROOM = 1e-9


class ShotOutcomes:
    """This is what a shot or a ping would find on each square, once the ships have made their moves."""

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
        """Blend the two, with `share` for the other, without working through their beliefs again."""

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

    @cached_property
    def shot_bits(self) -> Floats:
        """The information in a shot's result."""
        miss = np.minimum(self._clear, 1 - self.occupied)
        return _entropy(np.array([self.hit, self.occupied - self.hit, miss, 1 - self.occupied - miss]))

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
