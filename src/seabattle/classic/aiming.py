"""How Expert turns the odds into a shot.

With a ship wounded, the likeliest square is hard to beat. In the search it is not: a shot should also leave
the rest of the sea cheap to cover. So each promising square is followed by a whole run of misses.
"""

import numpy as np

from seabattle.classic import reasoning
from seabattle.classic.view import UNFIRED, View
from seabattle.sea.placements import Floats, placements

SMALL_SHIP_POWER = 1.0
GRID_BONUS = 0.1
MOST_SHIPS_FOR_LOOK_AHEAD = 2
CANDIDATES = 16
_LONGEST_LOOK_AHEAD = 60


def worth(view: View, chances: Floats) -> Floats:
    """A score for each square in reading order, from the chance of a ship on each placement."""
    table = placements(view.rules)
    possible = np.flatnonzero(chances)
    covers = (table.covers[possible] & (view.grid.ravel() == UNFIRED)).astype(np.float64)
    chances, lengths = chances[possible], table.length[possible]
    if view.hits:
        return np.asarray(chances @ covers)
    # The smallest ship is the one that is usually found last.
    urgency = lengths**-SMALL_SHIP_POWER
    scores: Floats = (chances * urgency) @ covers
    open_squares = [square for square in view.unfired if scores[square.row * view.rules.cols + square.column]]
    on_grid = np.zeros(view.rules.shape)
    for grid in reasoning.search_grids(view, open_squares):
        on_grid[tuple(zip(*grid, strict=True))] = 1
    favour = 1 + GRID_BONUS * on_grid.ravel()
    scores *= favour
    if len(view.afloat) > MOST_SHIPS_FOR_LOOK_AHEAD:
        return scores
    candidates = np.argsort(-scores, kind="stable")[:CANDIDATES]
    candidates = candidates[scores[candidates] > 0]
    fleet = np.array([lengths == length for _, length in view.afloat], dtype=np.float64).T
    fleet /= chances @ fleet
    hidden, shots, searching = np.tile(chances, (len(candidates), 1)), candidates, np.ones(len(candidates))
    for _ in range(_LONGEST_LOOK_AHEAD):
        hidden *= 1 - covers.T[shots]
        unfound = hidden @ fleet
        if not unfound.any():
            break
        searching += 1 - (1 - unfound).prod(axis=1)
        shots = (((hidden * urgency) @ covers) * favour).argmax(axis=1)
    # The other squares keep their order, below every candidate.
    scores *= 0.99 / searching.max() / scores[candidates].min()
    scores[candidates] = 1 / searching
    return scores
