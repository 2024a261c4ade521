"""Deals a fleet uniformly over all legal layouts (S3), or refuses, in bounded work.

The limits count work and not seconds, so that a seed gives the same fleet on any machine. The last resort
does not depend on the seed, so neither does a refusal.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.layout_graph import LayoutGraph, layout_graph
from seabattle.sea.packing import packed, shuffled
from seabattle.sea.placements import Floats, placements
from seabattle.sea.ships import Ship
from seabattle.sea.waters import Waters

_FIRST_BATCHES = (64, 1_000, 8_000, 50_000)
_LAST_BATCHES = (50_000,) * 100
_GRAPH_EDGES, _LAST_GRAPH_EDGES = 4_000_000, 32_000_000
# Below this share of legal throws, the last batches would find a fleet in under one deal in twenty.
_HOPELESS = 1e-8
_TRIALS = 20_000

Fleets = NDArray[np.int32]
"""Placements, by ship and then by fleet."""


def deal(
    waters: Waters, rng: np.random.Generator, liking: Floats | None = None, *, seeded: bool = False
) -> list[Ship]:
    """With a `liking` for each placement, a layout is as likely as the product of its ships' likings.

    A `seeded` deal makes even hopeless throws, since they use up random numbers and a seed keeps its fleet.
    """
    margin = 0 if waters.touching else 1
    area = sum((length + margin) * (1 + margin) for length in waters.lengths)
    if area > (waters.rows + margin) * (waters.cols + margin):
        raise _refusal(waters, "does not fit")
    chosen = (
        _throw(waters, rng, _FIRST_BATCHES, liking)
        or _draw(waters, rng, _GRAPH_EDGES, liking)
        or ((seeded or legal_share(waters) >= _HOPELESS) and _throw(waters, rng, _LAST_BATCHES, liking))
        or _draw(waters, rng, _LAST_GRAPH_EDGES, liking)
    )
    if not chosen:
        if not packed(waters):
            raise _refusal(waters, "is too tight to deal")
        chosen = shuffled(waters, packed(waters), liking, rng)
    table = placements(waters)
    by_length = {length: [p for p in chosen if table.length[p] == length] for length in table.lengths}
    return [table.ship(kind, by_length[kind.length].pop()) for kind in waters.fleet]


def _throw(
    waters: Waters, rng: np.random.Generator, batches: tuple[int, ...], liking: Floats | None
) -> list[int] | None:
    """Throw down whole fleets until one is legal. Re-throwing only the ship that clashed would be biased."""
    for size in batches:
        fleets = np.empty((0, size), dtype=np.int32)
        for length in sorted(waters.lengths, reverse=True):
            fleets = _with_another_ship(fleets, length, waters, rng, liking)
        if fleets.size:
            return [int(placement) for placement in fleets[:, 0]]
    return None


def _with_another_ship(
    fleets: Fleets, length: int, waters: Waters, rng: np.random.Generator, liking: Floats | None
) -> Fleets:
    """Throws one more ship into each fleet, and keeps the fleets that are still legal."""
    options, boxes = placements(waters).of_length[length], _boxes(waters)
    if liking is None:
        new = rng.integers(options[0], options[-1] + 1, fleets.shape[1], dtype=np.int32)
    else:
        new = rng.choice(options, fleets.shape[1], p=liking[options] / liking[options].sum())
    top, left, bottom, right = boxes.take(new, axis=1)
    tops, lefts, bottoms, rights = boxes.take(fleets, axis=1)
    clash = ((top < bottoms) & (tops < bottom) & (left < rights) & (lefts < right)).any(axis=0)
    return np.vstack([fleets, new]).compress(~clash, axis=1)


@lru_cache(maxsize=16)
def _boxes(waters: Waters) -> NDArray[np.int8]:
    """The edges of each placement, widened so that two ships clash just when their boxes overlap."""
    table, margin = placements(waters), 0 if waters.touching else 1
    return np.array([table.top, table.left, table.bottom + margin, table.right + margin], dtype=np.int8)


@lru_cache(maxsize=16)
def legal_share(waters: Waters) -> float:
    """An estimate of the share of thrown fleets that are legal, however small it is.

    It is the product of the shares that survive each ship. The survivors are copied to make up the numbers.
    """
    rng, share = np.random.default_rng(0), 1.0
    fleets = np.empty((0, _TRIALS), dtype=np.int32)
    for length in sorted(waters.lengths, reverse=True):
        survivors = _with_another_ship(fleets, length, waters, rng, None)
        if not survivors.size:
            return 0.0
        share *= survivors.shape[1] / _TRIALS
        fleets = survivors[:, np.arange(_TRIALS) % survivors.shape[1]]
    return share


def _draw(waters: Waters, rng: np.random.Generator, budget: int, liking: Floats | None) -> list[int] | None:
    """From the graph of all layouts. None if that is over budget."""
    if not (graph := _every_layout(waters, budget)):
        return None
    if not graph.layouts:
        raise _refusal(waters, "does not fit")
    weights = np.ones(len(placements(waters))) if liking is None else liking
    return [int(placement) for placement in rng.permutation(graph.draw(weights, rng))]


@lru_cache(maxsize=2)
def _every_layout(waters: Waters, budget: int) -> LayoutGraph | None:
    return layout_graph(waters, waters.lengths, budget)


def _refusal(waters: Waters, verdict: str) -> SeaBattleError:
    spacing, or_touch = ("", "") if waters.touching else (" without touching", ", or touching=True")
    return SeaBattleError(
        f"The fleet {listed(waters.lengths)} {verdict} on {waters.rows}×{waters.cols}{spacing}. "
        f"Use a larger board or fewer ships{or_touch}."
    )
