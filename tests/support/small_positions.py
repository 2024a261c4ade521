"""Random positions under random small rules, each with every layout that fits it, found by brute force."""

from functools import cache

import numpy as np

import seabattle as sb
from tests.support.oracles import all_layouts
from tests.support.positions import positions


@cache
def small_positions(seed):
    """A few (view, layouts) from one game. A layout is a set of ships, each a set of squares."""
    rng, every = np.random.default_rng(seed), None
    while not every:
        rows, cols = rng.integers(3, 6), rng.integers(3, 5)
        fleet = rng.integers(1, 4, size=rng.integers(2, 5)).tolist()
        rules = sb.Rules(rows=rows, cols=cols, fleet=fleet[: 4 - seed % 2], touching=bool(seed % 2))
        every = all_layouts(rules)
    views = [view for view, _ in positions(rules, seed, [sb.bots.random] * 2)]
    return [(view, [ships for ships in every if fits(view, ships)]) for view in views[seed % 5 :: 5]]


def fits(view, ships):
    taken, wrecks = frozenset().union(*ships), {frozenset(ship.squares) for ship in view.sunk}
    marks_agree = wrecks <= ships and view.hits <= taken and not view.misses & taken
    return marks_agree and not any(ship <= view.hits for ship in ships)


def as_sets(layout):
    return frozenset(frozenset(ship.squares) for ship in layout)


def outcome(view, ships, square):
    """What a shot would tell: its result, and the wreck's squares if there is one."""
    for ship in ships:
        if square in ship:
            return ("sunk", ship) if ship - view.hits == {square} else ("hit", None)
    return "miss", None
