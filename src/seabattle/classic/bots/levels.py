"""The computer's levels. A bot is a function of a view and a random generator, and returns a square."""

from collections.abc import Callable

import numpy as np

from seabattle.classic.odds import deductions
from seabattle.classic.odds.placement_counts import best_squares
from seabattle.classic.view import UNFIRED, View, checked_view
from seabattle.sea.chance import generator, pick
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.squares import Square, SquareLike

Bot = Callable[[View, np.random.Generator], SquareLike]

EASY_FOLLOW_UP = 0.7


def random(view: View, rng: np.random.Generator) -> Square:
    """Any unfired square."""
    return pick(playable(view).unfired, rng)


def easy(view: View, rng: np.random.Generator) -> Square:
    """Usually tries next to a hit, and otherwise fires anywhere (S17)."""
    beside = beside_hits(playable(view))
    if beside and generator(rng).random() < EASY_FOLLOW_UP:
        return pick(beside, rng)
    return pick(view.unfired, rng)


def beside_hits(view: View) -> list[Square]:
    return sorted({near for hit in view.hits for near in view.rules.around(hit) if not view.fired_at(near)})


def medium(view: View, rng: np.random.Generator) -> Square:
    """Finishes what it hits, searches on a grid and skips the water round ships (S18)."""
    _, options = medium_options(playable(view))
    return pick(pick(options, rng), rng)


def medium_options(view: View) -> tuple[bool, list[tuple[Square, ...]]]:
    """Whether Medium is finishing a ship, and the sets of squares that it picks from."""
    water = deductions.spacing_water(view)
    open_squares = [square for square in view.unfired if square not in water] or list(view.unfired)
    if leads := deductions.leads(view, set(open_squares)):
        return True, [lead.targets for lead in leads]
    return False, deductions.search_grids(view, open_squares)


def hard(view: View, rng: np.random.Generator) -> Square:
    """Fires where the most placements fit: one of `count_map(view).best` (S19)."""
    return pick(best_squares(playable(view)), rng)


def playable(view: View) -> View:
    if not checked_view(view).afloat or UNFIRED not in view.cells:
        raise SeaBattleError("There is nothing left to fire at. Give the bot a view of an unfinished game.")
    return view
