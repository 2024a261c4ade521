"""Counts the layouts that fit a position, and those through each placement, within a budget.

Past the budget, `estimate` uses sequential Monte Carlo. A batch grows many fleets a ship at a time: first
ships to cover the hits, then the rest. Fleets that clash are replaced by copies of those that did not.
Batches are independent, so their spread gives the error.
"""

import math
import threading
from collections import Counter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout_graph import LayoutGraph, Numbers, layout_graph
from seabattle.sea.placements import Floats, Integers, indices, placements
from seabattle.sea.supervision import untimed
from seabattle.sea_battle.odds.position import Position
from seabattle.sea_battle.rules import Rules

# In edges: for the graph of an empty board, which is kept, and for a graph that serves one position.
BOARD_BUDGET, POSITION_BUDGET = 32_000_000, 4_000_000
_MOST_EDGES_KEPT = 20_000_000
_MOST_GRAPHS_KEPT = 200
# With one ship sunk, a graph takes about this many counts to build. Each further wreck divides that.
MOST_BORROWINGS, _CHEAPER_BY_A_WRECK, _MOST_SHIPS_BUILT_AT_ONCE = 5, 5, 2
EXACT_FLOATS = 2**53
FLOAT_EXPONENTS = 1000
# A weighted total must be this many bits above whatever floats lose or wrongly keep.
_SAFE_BITS = 50

_graphs: dict[object, tuple[int, LayoutGraph | None]] = {}
"""The largest budget tried and its graph, the least recently used first."""
_borrowed: WeakKeyDictionary[LayoutGraph, Counter[tuple[int, ...]]] = WeakKeyDictionary()
"""For a whole fleet's graph, the counts made on it for each set of ships afloat."""
_building: WeakValueDictionary[object, Any] = WeakValueDictionary()
"""A lock for each graph, so that a second asker waits for the first."""
_lock = threading.Lock()


class Odds(NamedTuple):
    layouts: Any
    through: Numbers


def count_layouts(position: Position) -> Odds | None:
    """Count in exact integers, however large. Return None if that is over budget."""
    if _borrows_whole_fleets_graph(position):
        return _count_with_wrecks(position)
    graph, hits_under = _graph_for(position, BOARD_BUDGET)
    if graph is None:
        return None
    if graph.layouts < EXACT_FLOATS:
        layouts, through = _in_floats(graph, position.allowed.astype(np.float64), hits_under, position)
        return Odds(round(layouts), through.round().astype(np.int64))
    bits = int(graph.layouts).bit_length() + 1
    layouts, through = graph.count(position.allowed.astype(object) << bits * hits_under.astype(object))
    shift = bits * len(position.covered) * bool(hits_under.any())
    return Odds(int(layouts) >> shift, through >> shift)


def _borrows_whole_fleets_graph(position: Position) -> bool:
    """A graph takes many counts' time to build, so the ships afloat get their own only once it has paid."""
    if not position.wrecks or len(position.lengths) <= _MOST_SHIPS_BUILT_AT_ONCE:
        return False
    key, marks = position.rules.layout_key, len(position.covered) + len(position.wrecks)
    with _lock:
        _, whole = _graphs.get((key, _whole_fleet(position.rules)), (0, None))
        if not whole or (key, position.lengths) in _graphs:
            return False
        times = _borrowed.setdefault(whole, Counter())
        times[position.lengths] += 1
        often = times[position.lengths] * _CHEAPER_BY_A_WRECK ** (len(position.wrecks) - 1) > MOST_BORROWINGS
    return not often and whole.layouts < EXACT_FLOATS and _weights_can_cover(whole, marks)


def _count_with_wrecks(position: Position) -> Odds | None:
    """Count layouts of the whole fleet, in which each wreck is a ship with only one place to lie."""
    rules, allowed = position.rules, position.allowed.copy()
    wrecks = [placements(rules).index(wreck) for wreck in position.wrecks]
    allowed[wrecks] = True
    covered = position.covered + indices([wreck.squares[0] for wreck in position.wrecks], rules)
    if odds := count_layouts(Position(rules, _whole_fleet(rules), allowed, covered, ())):
        odds.through[wrecks] = 0
    return odds


def _whole_fleet(rules: Rules) -> tuple[int, ...]:
    return tuple(sorted(rules.lengths, reverse=True))


def placement_chances(position: Position, weights: Floats, budget: int) -> Floats | None:
    """The chance of a ship on each placement, if the hider weighs them so. None if unknown."""
    graph, hits_under = _graph_for(position, budget)
    if graph is None:
        return None
    layouts, through = _in_floats(graph, position.allowed * weights / weights.max(), hits_under, position)
    chances: Floats = through / max(layouts, 1e-300)
    chances[chances < 1e-12] = 0
    return (
        chances
        if layouts and placements(position.rules).covers[:, position.covered].T.dot(chances).all()
        else None
    )


def weighted_chances(position: Position, weights: Floats) -> Floats | None:
    """The probability of each placement, however uneven the weights, from 0 to 1. None if over budget.

    Some layout must fit the position.
    """
    graph, hits_under = _graph_for(position, BOARD_BUDGET)
    if graph and hits_under.any():
        total, through = _in_floats(graph, weights, hits_under, position)
        # Layouts that miss a hit vanish only if those that fit are not far lighter.
        if total > math.ldexp(graph.layouts, _SAFE_BITS - _bits_for_a_hit(graph, len(position.covered))):
            return np.asarray(through / total)
        graph = _own_graph(position, POSITION_BUDGET)
    if graph is None:
        return None
    total, through = graph.count(weights)
    if total < math.ldexp(graph.layouts, _SAFE_BITS - FLOAT_EXPONENTS):
        raise SeaBattleError(
            "The prior's weights are too far apart: every layout that fits weighs too little to work with. "
            "Bring the smallest weights closer to the largest."
        )
    return np.asarray(through / total)


def draw_layouts(position: Position, count: int, rng: np.random.Generator) -> Integers | None:
    """Draw uniform rows of placements, longest first. No row means that none fits; None is over budget."""
    graph, hits_under = _graph_for(position, BOARD_BUDGET)
    if graph is None:
        return None
    hits = len(position.covered) * bool(hits_under.any())
    bits = _bits_for_a_hit(graph, hits)
    weights = np.ldexp(position.allowed.astype(np.float64), bits * hits_under)
    fleets = np.empty((0, len(position.lengths)), dtype=np.int64)
    while len(fleets) < count:
        total, drawn = graph.draw_many(weights, count - len(fleets), len(position.lengths), rng)
        if math.ldexp(total, -bits * hits) < 0.5:
            break
        # A layout that misses a hit is all but weightless. Dropping it makes the draw exact.
        fleets = np.vstack([fleets, drawn[hits_under[drawn].sum(axis=1) == hits]])
    # Placements are numbered from the longest.
    return np.sort(fleets, axis=1)


def _in_floats(graph: LayoutGraph, weights: Floats, hits_under: Numbers, position: Position) -> Odds:
    """Each hit under a ship multiplies its weight hugely, so layouts that miss a hit vanish in rounding."""
    hits = len(position.covered) * bool(hits_under.any())
    bits = _bits_for_a_hit(graph, hits)
    layouts, through = graph.count(np.ldexp(weights, bits * hits_under))
    return Odds(math.ldexp(layouts, -bits * hits), np.ldexp(through, -bits * hits))


def _bits_for_a_hit(graph: LayoutGraph, hits: int) -> int:
    return (FLOAT_EXPONENTS - int(graph.layouts).bit_length()) // max(hits, 1)


def _weights_can_cover(graph: LayoutGraph, hits: int) -> bool:
    return _bits_for_a_hit(graph, hits) > int(graph.layouts).bit_length() + 16


def _graph_for(position: Position, budget: int) -> tuple[LayoutGraph | None, Numbers]:
    """A graph, and for each placement the hits under it that the weights must see to."""
    rules, covered = position.rules, position.covered
    hits_under = placements(rules).covers[:, covered].sum(axis=1) * position.allowed
    if hits_under.any() or not covered:
        graph = _board_graph(rules, position.lengths, budget)
        if graph and _weights_can_cover(graph, len(covered)):
            return graph, hits_under
    return _own_graph(position, min(budget, POSITION_BUDGET)), 0 * hits_under


def _own_graph(position: Position, budget: int) -> LayoutGraph | None:
    return layout_graph(position.rules, position.lengths, budget, position.allowed, set(position.covered))


def _board_graph(rules: Rules, lengths: tuple[int, ...], budget: int) -> LayoutGraph | None:
    key = rules.layout_key, lengths
    with _lock:
        building = _building.setdefault(key, threading.RLock())
    with building:
        tried, graph = _graphs.get(key, (-1, None))
        if graph is None and tried < budget:
            with untimed():
                tried, graph = budget, layout_graph(rules, lengths, budget)
        _keep(key, tried, graph)
    # What happens to be kept must not change an answer.
    return graph if graph and graph.cost <= budget else None


def _keep(key: object, tried: int, graph: LayoutGraph | None) -> None:
    with _lock:
        _graphs.pop(key, None)
        _graphs[key] = tried, graph
        while len(_graphs) > _MOST_GRAPHS_KEPT or (
            len(_graphs) > 1 and sum(kept.edges for _, kept in _graphs.values() if kept) > _MOST_EDGES_KEPT
        ):
            del _graphs[next(iter(_graphs))]


BATCHES, FLEETS_IN_A_BATCH = 32, 3000
# Enough standard errors for every square of the largest board to be within them at once.
STANDARD_ERRORS = 5


class SampledOdds(NamedTuple):
    chances: Floats
    """This is the probability of a ship on each placement."""
    error: float


def estimate(
    position: Position, rng: np.random.Generator, weights: Floats | None = None
) -> SampledOdds | None:
    """Sample the odds, or return None if no fleet that fits was found. Each placement may have a weight."""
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
    return SampledOdds(chances, min(STANDARD_ERRORS * spread / freedom**2, 1) if freedom > 0.5 else 1.0)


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
        """For each fleet, pick a placement from its group."""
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
