"""Counts the layouts that fit a position, and those through each placement, within a budget.

One graph serves every position with the same ships afloat. A position only weighs the placements: by zero if
one is ruled out, and by a huge power of two for each hit under it, so that layouts which miss a hit vanish in
rounding. A position that cannot be counted in that way gets a graph of its own.
"""

import math
import threading
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from seabattle.sea.board import Floats, Integers, indices, placements
from seabattle.sea.layout_graph import LayoutGraph, Numbers, layout_graph
from seabattle.sea.supervision import untimed
from seabattle.sea_battle.odds.position import Position

# In edges: for the graph of an empty board, which is kept, and for a graph that serves one position.
BOARD_BUDGET, POSITION_BUDGET = 32_000_000, 4_000_000
_MOST_EDGES_KEPT, _MOST_GRAPHS_KEPT = 20_000_000, 200
# With one ship sunk, a graph takes about this many counts to build. Each further wreck divides that.
MOST_BORROWINGS, _CHEAPER_BY_A_WRECK, _MOST_SHIPS_BUILT_AT_ONCE = 5, 5, 2
EXACT_FLOATS, FLOAT_EXPONENTS = 2**53, 1000
# Below this, the products that underflow could matter.
_LEAST_MEAN_WEIGHT = 2.0**-950

_graphs: dict[object, LayoutGraph | None] = {}
"""By the board's `layout_key` and the lengths afloat, the least recently used first. None is over budget."""
_borrowings: WeakKeyDictionary[LayoutGraph, Counter[tuple[int, ...]]] = WeakKeyDictionary()
"""For a whole fleet's graph, the counts made on it for each set of lengths afloat."""
_building: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()
"""A lock for each graph that is being asked for, so that a second asker waits for the first."""
_keeping = threading.Lock()


class Odds(NamedTuple):
    layouts: int | None
    """This is None if the odds were sampled."""
    through: Numbers
    """For each placement, integers count the layouts that use it, or floats give its probability."""
    total: int = 1
    """What `through` is out of."""
    error: float = 0.0


def count_layouts(position: Position) -> Odds | None:
    """Count in exact integers, however large. Return None if that is over budget."""
    rules, wrecks = position.rules, position.wrecks
    whole_fleet = tuple(sorted(rules.lengths, reverse=True))
    if _borrows(position, _graphs.get((rules.layout_key, whole_fleet))):
        # Count layouts of the whole fleet, in which each wreck is a ship with only one place to lie.
        sunk = np.isin(np.arange(len(position.allowed)), list(map(placements(rules).index, wrecks)))
        covered = position.covered + indices([wreck.squares[0] for wreck in wrecks], rules)
        odds = count_layouts(Position(rules, whole_fleet, position.allowed | sunk, covered, ()))
        return odds and odds._replace(through=odds.through * ~sunk)
    graph, bits = _graph_for(position)
    if graph is None:
        return None
    if graph.layouts < EXACT_FLOATS:
        layouts, through = _in_floats(graph, bits, position, position.allowed.astype(np.float64))
        return Odds(round(layouts), through.round().astype(np.int64), round(layouts))
    hits_under, shift = position.over_hits.sum(axis=1).astype(object), bits * len(position.covered)
    total, weighted = graph.count(position.allowed.astype(object) << bits * hits_under)
    return Odds(int(total) >> shift, weighted >> shift, int(total) >> shift)


def placement_chances(position: Position, weights: Floats) -> Floats | None:
    """The probability of a ship on each placement, if the hider weighs them so, from 0 to 1.

    All are zero if no layout fits, or those that do weigh too little to work with. None is over budget.
    """

    def counted_on(graph: LayoutGraph, bits: int) -> Floats:
        total, through = _in_floats(graph, bits, position, weights * position.allowed)
        return through / total if total > graph.layouts * _LEAST_MEAN_WEIGHT else 0 * through

    graph, bits = _graph_for(position)
    if graph and bits:
        # Layouts that miss a hit vanish only if those that fit are not far lighter.
        chances = counted_on(graph, bits)
        if (chances @ position.over_hits).min() > 1 - 1e-12:
            return chances
        graph = _own_graph(position)
    return counted_on(graph, 0) if graph else None


def draw_layouts(position: Position, count: int, rng: np.random.Generator) -> Integers | None:
    """Draw uniform rows of placements, longest first. No row means that none fits; None is over budget."""
    graph, bits = _graph_for(position)
    if graph is None:
        return None
    hits_under, hits = position.over_hits.sum(axis=1), len(position.covered)
    weights = np.ldexp(position.allowed.astype(np.float64), bits * hits_under)
    fleets = np.empty((0, len(position.lengths)), dtype=np.int64)
    while len(fleets) < count:
        total, drawn = graph.draw_many(weights, count - len(fleets), len(position.lengths), rng)
        if math.ldexp(total, -bits * hits) < 0.5:
            break
        # A layout that misses a hit is all but weightless. Dropping it makes the draw exact.
        fleets = np.vstack([fleets, drawn[hits_under[drawn].sum(axis=1) == hits]])
    return np.sort(fleets, axis=1)  # Placements are numbered from the longest.


def _in_floats(graph: LayoutGraph, bits: int, position: Position, weights: Floats) -> tuple[float, Floats]:
    total, through = graph.count(np.ldexp(weights, bits * position.over_hits.sum(axis=1)))
    shift = bits * len(position.covered)
    return math.ldexp(total, -shift), np.ldexp(through, -shift)


def _bits_for_a_hit(graph: LayoutGraph, hits: int) -> int:
    """A hit multiplies a weight by 2 to this power. It is 0 if floats cannot hold a large enough one."""
    size = int(graph.layouts).bit_length()
    bits = (FLOAT_EXPONENTS - size) // hits
    return bits if bits > size + 16 else 0


def _borrows(position: Position, whole_fleets: LayoutGraph | None) -> bool:
    """A graph takes many counts' time to build, so the ships afloat get their own only once it has paid."""
    key, wrecks = (position.rules.layout_key, position.lengths), len(position.wrecks)
    if not (whole_fleets and wrecks) or len(position.lengths) <= _MOST_SHIPS_BUILT_AT_ONCE or key in _graphs:
        return False
    borrowed = _borrowings.setdefault(whole_fleets, Counter())
    borrowed[position.lengths] += _CHEAPER_BY_A_WRECK ** (wrecks - 1)
    quick = whole_fleets.layouts < EXACT_FLOATS and borrowed[position.lengths] <= MOST_BORROWINGS
    return quick and _bits_for_a_hit(whole_fleets, len(position.covered) + wrecks) > 0


def _graph_for(position: Position) -> tuple[LayoutGraph | None, int]:
    """A graph, and the bits for a hit. Those are 0 if every layout of the graph covers the hits."""
    graph = _board_graph(position)
    if graph and not position.covered:
        return graph, 0
    if graph and (bits := _bits_for_a_hit(graph, len(position.covered))):
        return graph, bits
    return _own_graph(position), 0


def _own_graph(position: Position) -> LayoutGraph | None:
    rules, lengths = position.rules, position.lengths
    return layout_graph(rules, lengths, POSITION_BUDGET, position.allowed, set(position.covered))


def _board_graph(position: Position) -> LayoutGraph | None:
    key = position.rules.layout_key, position.lengths
    with _keeping:
        building = _building.setdefault(key, threading.Lock())
    with building:
        try:
            graph = _graphs[key]
        except KeyError:
            with untimed():
                graph = layout_graph(position.rules, position.lengths, BOARD_BUDGET)
        with _keeping:
            _graphs.pop(key, None)
            while _graphs and (
                len(_graphs) >= _MOST_GRAPHS_KEPT
                or sum(kept.edges for kept in (*_graphs.values(), graph) if kept) > _MOST_EDGES_KEPT
            ):
                del _graphs[next(iter(_graphs))]
            _graphs[key] = graph
    return graph
