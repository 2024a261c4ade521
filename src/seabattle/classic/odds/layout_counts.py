"""Counts the layouts that fit a position, and those through each placement, within a budget."""

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from seabattle.classic.odds.position import Position
from seabattle.classic.rules import Rules
from seabattle.sea.layout_graph import LayoutGraph, Numbers, layout_graph
from seabattle.sea.placements import Floats, placements

# In edges: for the graph of an empty board, which is kept, and for a graph that serves one position.
BOARD_BUDGET, POSITION_BUDGET = 32_000_000, 4_000_000
_MOST_EDGES_KEPT = 20_000_000
_MOST_GRAPHS_KEPT = 200
_EXACT_FLOATS = 2**53
_FLOAT_EXPONENTS = 1000

_graphs: dict[object, tuple[int, LayoutGraph | None]] = {}
"""The largest budget tried and its graph, the least recently used first."""
_lock = threading.Lock()


class Odds(NamedTuple):
    layouts: Any
    through: Numbers


def count_layouts(position: Position) -> Odds | None:
    """In exact integers, however large. None if that is over budget."""
    graph, hits_under = _graph_for(position, BOARD_BUDGET)
    if graph is None:
        return None
    if graph.layouts < _EXACT_FLOATS:
        layouts, through = _in_floats(graph, position.allowed.astype(np.float64), hits_under, position)
        return Odds(round(layouts), through.round().astype(np.int64))
    bits = int(graph.layouts).bit_length() + 1
    layouts, through = graph.count(position.allowed.astype(object) << bits * hits_under.astype(object))
    shift = bits * len(position.covered) * bool(hits_under.any())
    return Odds(int(layouts) >> shift, through >> shift)


def placement_chances(position: Position, liking: Floats, budget: int) -> Floats | None:
    """The chance of a ship on each placement, if the hider has that liking for them. None if unknown."""
    graph, hits_under = _graph_for(position, budget)
    if graph is None:
        return None
    layouts, through = _in_floats(graph, position.allowed * liking / liking.max(), hits_under, position)
    chances: Floats = through / max(layouts, 1e-300)
    chances[chances < 1e-12] = 0
    return (
        chances
        if layouts and placements(position.rules).covers[:, position.covered].T.dot(chances).all()
        else None
    )


def _in_floats(graph: LayoutGraph, weights: Floats, hits_under: Numbers, position: Position) -> Odds:
    """Each hit under a ship multiplies its weight hugely, so layouts that miss a hit vanish in rounding."""
    hits = len(position.covered) * bool(hits_under.any())
    bits = _bits_for_a_hit(graph, hits)
    layouts, through = graph.count(np.ldexp(weights, bits * hits_under))
    return Odds(math.ldexp(layouts, -bits * hits), np.ldexp(through, -bits * hits))


def _bits_for_a_hit(graph: LayoutGraph, hits: int) -> int:
    return (_FLOAT_EXPONENTS - int(graph.layouts).bit_length()) // max(hits, 1)


def _graph_for(position: Position, budget: int) -> tuple[LayoutGraph | None, Numbers]:
    """A graph, and for each placement the hits under it that the weights must see to."""
    rules, covered = position.rules, position.covered
    hits_under = placements(rules).covers[:, covered].sum(axis=1) * position.allowed
    if hits_under.any() or not covered:
        graph = _board_graph(rules, position.lengths, budget)
        if graph and _bits_for_a_hit(graph, len(covered)) > int(graph.layouts).bit_length() + 16:
            return graph, hits_under
    own_budget = min(budget, POSITION_BUDGET)
    return layout_graph(rules, position.lengths, own_budget, position.allowed, set(covered)), 0 * hits_under


def _board_graph(rules: Rules, lengths: tuple[int, ...], budget: int) -> LayoutGraph | None:
    key = rules.sea, lengths
    with _lock:
        tried, graph = _graphs.get(key, (-1, None))
    if graph is None and tried < budget:
        tried, graph = budget, layout_graph(rules, lengths, budget)
    with _lock:
        _graphs.pop(key, None)
        _graphs[key] = tried, graph
        while len(_graphs) > _MOST_GRAPHS_KEPT or (
            len(_graphs) > 1 and sum(kept.edges for _, kept in _graphs.values() if kept) > _MOST_EDGES_KEPT
        ):
            del _graphs[next(iter(_graphs))]
    # What happens to be kept must not change an answer.
    return graph if graph and graph.cost <= budget else None
