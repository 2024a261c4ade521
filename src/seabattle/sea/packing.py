"""The last resort in dealing: pack a tight fleet in, then shuffle it.

Whether the packing succeeds does not depend on the caller's seed. The shuffle is a Markov chain that keeps
the uniform distribution, but a tight fleet moves little, so the result is not exactly uniform.
"""

from functools import lru_cache

import numpy as np

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.placements import Flags, Floats, placements

_PACKINGS, _SHUFFLES = 500, 1_000


@lru_cache(maxsize=16)
def packed(waters: BoardRules) -> tuple[int, ...]:
    """The placements of one legal layout. Empty if none was found."""
    table, rng = placements(waters), np.random.default_rng(0)
    for attempt in range(_PACKINGS):
        free, chosen = np.ones(len(table), dtype=np.bool_), list[int]()
        # From ships pushed hard into a corner to ships placed anywhere that is free.
        looseness = 2.0 ** (attempt % 10 - 3)
        depth = table.bottom if attempt // 10 % 2 else table.right
        for length in sorted(waters.lengths, reverse=True):
            options = table.of_length[length][free[table.of_length[length]]]
            if not len(options):
                break
            cost = depth[options] + (table.top[options] + table.left[options]) / 4
            chosen.append(int(options[np.argmin(cost + looseness * rng.random(len(options)))]))
            free &= ~_clashing(waters, chosen[-1])
        else:
            return tuple(chosen)
    return ()


def shuffled(
    waters: BoardRules, start: tuple[int, ...], weights: Floats | None, rng: np.random.Generator
) -> list[int]:
    """Mirrors the layout at random, then lifts two ships at a time and throws them down again."""
    table = placements(waters)
    chosen = _mirrored(waters, start, rng)
    weights = np.ones(len(table)) if weights is None else weights
    clashes = np.sum([_clashing(waters, placement) for placement in chosen], axis=0)
    for _ in range(_SHUFFLES):
        ships = rng.permutation(len(chosen))[:2].tolist()
        others = clashes - sum(_clashing(waters, chosen[ship]) for ship in ships)
        thrown = []
        for ship in ships:
            options = table.of_length[int(table.length[chosen[ship]])]
            options = options[others[options] == 0]
            thrown.append(int(options[np.argmax(weights[options] / rng.exponential(size=len(options)))]))
        if len(thrown) == 1 or not _clashing(waters, thrown[0])[thrown[1]]:
            clashes = others + sum(_clashing(waters, placement) for placement in thrown)
            for ship, placement in zip(ships, thrown, strict=True):
                chosen[ship] = placement
    return chosen


def _mirrored(waters: BoardRules, chosen: tuple[int, ...], rng: np.random.Generator) -> list[int]:
    table = placements(waters)
    boxes = np.array([table.top, table.left, table.bottom, table.right]).T
    top, left, bottom, right = boxes[list(chosen)].T
    if rng.random() < 0.5:
        top, bottom = waters.rows - bottom, waters.rows - top
    if rng.random() < 0.5:
        left, right = waters.cols - right, waters.cols - left
    if waters.rows == waters.cols and rng.random() < 0.5:
        top, left, bottom, right = left, top, right, bottom
    return [int(np.argmax((boxes == box).all(axis=1))) for box in np.array([top, left, bottom, right]).T]


def _clashing(waters: BoardRules, placement: int) -> Flags:
    table, margin = placements(waters), 0 if waters.touching else 1
    clashing: Flags = (
        (table.top < table.bottom[placement] + margin)
        & (table.bottom > table.top[placement] - margin)
        & (table.left < table.right[placement] + margin)
        & (table.right > table.left[placement] - margin)
    )
    return clashing
