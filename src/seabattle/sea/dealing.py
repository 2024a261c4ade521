"""Deals a fleet uniformly over all legal layouts (S3), or refuses, in bounded work.

The limits count work and not seconds, so that a seed gives the same fleet on any machine. The last resort
does not depend on the seed, so neither does a refusal.

The last resort is to pack a tight fleet in, and then shuffle it. The shuffle is a Markov chain that keeps
the uniform distribution, but a tight fleet moves little, so the result is not exactly uniform.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import BoardRules, Flags, Floats, Ship, placements
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.layout_graph import layout_graph

FIRST_BATCHES = (64, 1_000, 8_000, 50_000)
LAST_BATCHES = (50_000,) * 100
_GRAPH_EDGES, _LAST_GRAPH_EDGES = 4_000_000, 32_000_000
# Below this share of legal throws, the last batches would find a fleet in under one deal in twenty.
_HOPELESS = 1e-8
_TRIALS, _PACKINGS, _SHUFFLES = 20_000, 500, 1_000

Fleets = NDArray[np.int32]
"""The entries are placements, and the axes are ship and fleet."""

_every_layout = lru_cache(maxsize=2)(layout_graph)


def deal(rules: BoardRules, rng: np.random.Generator, weights: Floats | None = None) -> list[Ship]:
    """Deal a fleet. With `weights` for the placements, a layout is as likely as the product of its ships'."""
    margin = 0 if rules.touching else 1
    area = sum((length + margin) * (1 + margin) for length in rules.lengths)
    if area > (rules.rows + margin) * (rules.cols + margin):
        raise _refusal(rules, "does not fit")
    chosen = (
        _throw(rules, rng, FIRST_BATCHES, weights)
        or _draw(rules, rng, _GRAPH_EDGES, weights)
        or (legal_share(rules) >= _HOPELESS and _throw(rules, rng, LAST_BATCHES, weights))
        or _draw(rules, rng, _LAST_GRAPH_EDGES, weights)
    )
    if not chosen:
        if not packed(rules):
            raise _refusal(rules, "is too tight to deal")
        chosen = shuffled(rules, packed(rules), weights, rng)
    table = placements(rules)
    by_length = {length: [p for p in chosen if table.length[p] == length] for length in table.lengths}
    return [table.ship(kind, by_length[kind.length].pop()) for kind in rules.fleet]


def _throw(
    rules: BoardRules, rng: np.random.Generator, batches: tuple[int, ...], weights: Floats | None
) -> list[int] | None:
    """Throw down whole fleets until one is legal. Re-throwing only the ship that clashed would be biased."""
    for size in batches:
        fleets = np.empty((0, size), dtype=np.int32)
        for length in sorted(rules.lengths, reverse=True):
            fleets = _with_another_ship(fleets, length, rules, rng, weights)
        if fleets.size:
            return [int(placement) for placement in fleets[:, 0]]
    return None


def _with_another_ship(
    fleets: Fleets, length: int, rules: BoardRules, rng: np.random.Generator, weights: Floats | None
) -> Fleets:
    """Throw one more ship into each fleet, and keep the fleets that are still legal."""
    options, boxes = placements(rules).of_length[length], clash_boxes(rules)
    if weights is None:
        new = rng.integers(options[0], options[-1] + 1, fleets.shape[1], dtype=np.int32)
    else:
        new = rng.choice(options, fleets.shape[1], p=weights[options] / weights[options].sum())
    clash = clashes(boxes.take(new, axis=1), boxes.take(fleets, axis=1))
    return np.vstack([fleets, new]).compress(~clash, axis=1)


@lru_cache(maxsize=16)
def clash_boxes(rules: BoardRules) -> NDArray[np.int8]:
    """The edges of each placement, widened so that two ships clash just when their boxes overlap."""
    table, margin = placements(rules), 0 if rules.touching else 1
    return np.array([table.top, table.left, table.bottom + margin, table.right + margin], dtype=np.int8)


def clashes(new: NDArray[np.int8], others: NDArray[np.int8]) -> Flags:
    """Say for each fleet whether its new ship's box overlaps another. `others` is edges × ships × fleets."""
    (top, left, bottom, right), (tops, lefts, bottoms, rights) = new, others
    return np.asarray(((top < bottoms) & (tops < bottom) & (left < rights) & (lefts < right)).any(axis=0))


@lru_cache(maxsize=16)
def legal_share(rules: BoardRules) -> float:
    """An estimate of the share of thrown fleets that are legal, however small it is.

    It is the product of the shares that survive each ship. The survivors are copied to make up the numbers.
    """
    rng, share = np.random.default_rng(0), 1.0
    fleets = np.empty((0, _TRIALS), dtype=np.int32)
    for length in sorted(rules.lengths, reverse=True):
        survivors = _with_another_ship(fleets, length, rules, rng, None)
        if not survivors.size:
            return 0.0
        share *= survivors.shape[1] / _TRIALS
        fleets = survivors[:, np.arange(_TRIALS) % survivors.shape[1]]
    return share


def _draw(
    rules: BoardRules, rng: np.random.Generator, budget: int, weights: Floats | None
) -> list[int] | None:
    """Draw a fleet from the graph of all layouts. Return None if that is over budget."""
    if not (graph := _every_layout(rules, rules.lengths, budget)):
        return None
    if not graph.layouts:
        raise _refusal(rules, "does not fit")
    weights = np.ones(len(placements(rules))) if weights is None else weights
    return [int(placement) for placement in rng.permutation(graph.draw(weights, rng))]


def _refusal(rules: BoardRules, verdict: str) -> SeaBattleError:
    spacing, or_touch = ("", "") if rules.touching else (" without touching", ", or touching=True")
    return SeaBattleError(
        f"The fleet {listed(rules.lengths)} {verdict} on {rules.rows}×{rules.cols}{spacing}. "
        f"Use a larger board or fewer ships{or_touch}."
    )


@lru_cache(maxsize=16)
def packed(rules: BoardRules) -> tuple[int, ...]:
    """The placements of one legal layout. Empty if none was found."""
    table, rng = placements(rules), np.random.default_rng(0)
    for attempt in range(_PACKINGS):
        free, chosen = np.ones(len(table), dtype=np.bool_), list[int]()
        # From ships pushed hard into a corner to ships placed anywhere that is free.
        looseness = 2.0 ** (attempt % 10 - 3)
        depth = table.bottom if attempt // 10 % 2 else table.right
        for length in sorted(rules.lengths, reverse=True):
            options = table.of_length[length][free[table.of_length[length]]]
            if not len(options):
                break
            cost = depth[options] + (table.top[options] + table.left[options]) / 4
            chosen.append(int(options[np.argmin(cost + looseness * rng.random(len(options)))]))
            free &= ~clashing(rules, chosen[-1])
        else:
            return tuple(chosen)
    return ()


def shuffled(
    rules: BoardRules, start: tuple[int, ...], weights: Floats | None, rng: np.random.Generator
) -> list[int]:
    """Mirrors the layout at random, then lifts two ships at a time and throws them down again."""
    table = placements(rules)
    chosen = _mirrored(rules, start, rng)
    weights = np.ones(len(table)) if weights is None else weights
    crowding = np.sum([clashing(rules, placement) for placement in chosen], axis=0)
    for _ in range(_SHUFFLES):
        ships = rng.permutation(len(chosen))[:2].tolist()
        others = crowding - sum(clashing(rules, chosen[ship]) for ship in ships)
        thrown = []
        for ship in ships:
            options = table.of_length[int(table.length[chosen[ship]])]
            options = options[others[options] == 0]
            thrown.append(int(options[np.argmax(weights[options] / rng.exponential(size=len(options)))]))
        if len(thrown) == 1 or not clashing(rules, thrown[0])[thrown[1]]:
            crowding = others + sum(clashing(rules, placement) for placement in thrown)
            for ship, placement in zip(ships, thrown, strict=True):
                chosen[ship] = placement
    return chosen


def _mirrored(rules: BoardRules, chosen: tuple[int, ...], rng: np.random.Generator) -> list[int]:
    table = placements(rules)
    boxes = np.array([table.top, table.left, table.bottom, table.right]).T
    top, left, bottom, right = boxes[list(chosen)].T
    if rng.random() < 0.5:
        top, bottom = rules.rows - bottom, rules.rows - top
    if rng.random() < 0.5:
        left, right = rules.cols - right, rules.cols - left
    if rules.rows == rules.cols and rng.random() < 0.5:
        top, left, bottom, right = left, top, right, bottom
    return [int(np.argmax((boxes == box).all(axis=1))) for box in np.array([top, left, bottom, right]).T]


def clashing(rules: BoardRules, placement: int) -> Flags:
    """Which placements clash with this one."""
    boxes = clash_boxes(rules)
    return clashes(boxes, boxes[:, placement, None, None])
