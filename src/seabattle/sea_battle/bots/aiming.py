"""How Expert turns the odds into a shot.

With a ship wounded, the likeliest square is hard to beat. In the search it is not: a shot should also leave
the rest of the sea cheap to cover.
"""

from typing import NamedTuple

import numpy as np

from seabattle.sea.board_rules import indices
from seabattle.sea.placements import Floats, placements
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.view import UNFIRED, View

_GRID_BONUS = 0.2
# By the number of ships afloat, how much more a short ship matters: it is the one usually found last.
_SHORT_SHIP_POWER = {2: 2.0, 3: 1.75, 4: 0.6}
_CANDIDATES, _LONGEST_LOOK_AHEAD = 16, 60


class AimSteps(NamedTuple):
    """The score of each square, in reading order, after each step. A step may change nothing."""

    probability: Floats
    spread: Floats
    short_ships: Floats
    grid: Floats
    final: Floats


def aim_steps(view: View, chances: Floats) -> AimSteps:
    """From the probability of a ship on each placement."""
    table = placements(view.rules)
    possible = np.flatnonzero(chances)
    # possible placements × squares
    covers = (table.covers[possible] & (view.grid.ravel() == UNFIRED)).astype(np.float64)
    chances = chances[possible]
    probability: Floats = chances @ covers
    if view.hits:
        return AimSteps(*[probability] * len(AimSteps._fields))
    # A salvo is spread by leaving out the placements that an aim would find, while any others are left.
    if (unaimed := ~table.covers[possible][:, indices(view.aimed, view.rules)].any(axis=1)).any():
        chances = chances * unaimed
    spread: Floats = chances @ covers
    if len(view.afloat) == 1:
        return AimSteps(probability, spread, spread, spread, _looking_ahead(spread, chances, covers))
    lengths, power = table.length[possible], _SHORT_SHIP_POWER.get(len(view.afloat), 0.0)
    # The shortest ship keeps its full weight, so that scores stay comparable with probabilities.
    scores: Floats = (chances / (lengths / lengths.min()) ** power) @ covers
    open_squares = [square for square in view.unfired if scores[square.row * view.rules.cols + square.column]]
    on_grid = np.zeros(view.rules.shape)
    for grid in deductions.search_grids(view, open_squares):
        on_grid[tuple(zip(*grid, strict=True))] = 1
    with_grid = scores * (1 + _GRID_BONUS * on_grid.ravel())
    return AimSteps(probability, spread, scores, with_grid, with_grid)


def _looking_ahead(scores: Floats, chances: Floats, covers: Floats) -> Floats:
    """Follows each promising square with a whole run of misses, and scores it by how soon the ship is found.

    With more ships afloat this gains nothing measurable, because each wreck changes the search.
    """
    candidates = np.argsort(-scores, kind="stable")[: min(_CANDIDATES, np.count_nonzero(scores))]
    hidden, aims, shots = np.tile(chances, (len(candidates), 1)), candidates, np.ones(len(candidates))
    for _ in range(_LONGEST_LOOK_AHEAD):
        hidden *= 1 - covers.T[aims]
        if not hidden.any():
            break
        shots += hidden.sum(axis=1)
        aims = (hidden @ covers).argmax(axis=1)
    ahead = np.zeros_like(scores)
    ahead[candidates] = 1 / shots
    return ahead
