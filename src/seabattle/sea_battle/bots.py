"""The computer's levels up to Hard, and playing one bot against one fleet with nobody firing back.

A bot is a function of a view and a random generator, and returns a square.
"""

from collections.abc import Callable

import numpy as np

from seabattle.sea.board import Square, SquareLike
from seabattle.sea.chance import generator, pick, root_seed, stream
from seabattle.sea.errors import SeaBattleError, quote, whole_number
from seabattle.sea.layout import FleetForm, Layout
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import after_shot
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.placement_counts import best_squares
from seabattle.sea_battle.rules import Rules, checked_rules, given_layout
from seabattle.sea_battle.view import UNFIRED, View, checked_view

Bot = Callable[[View, np.random.Generator], SquareLike]

EASY_FOLLOW_UP = 0.7


@reported_as("bots.random")
def random(view: View, rng: np.random.Generator) -> Square:
    """A bot that returns any unfired square of `view`, picked with `rng`. A finished game is refused.

    >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=2, fleet=[1]), misses="A1 B1 A2")
    >>> sb.bots.random(view, np.random.default_rng(0))
    B2
    """
    return pick(playable(view).unfired, rng)


@reported_as("bots.easy")
def easy(view: View, rng: np.random.Generator) -> Square:
    """A bot that returns a square next to a hit 70% of the time, and otherwise any unfired square.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, hits="A1")
    >>> sb.bots.easy(view, np.random.default_rng(0)) in view.unfired
    True
    """
    beside = beside_hits(playable(view))
    if beside and generator(rng).random() < EASY_FOLLOW_UP:
        return pick(beside, rng)
    return pick(view.unfired, rng)


def beside_hits(view: View) -> list[Square]:
    return sorted({near for hit in view.hits for near in view.rules.around(hit) if not view.fired_at(near)})


@reported_as("bots.medium")
def medium(view: View, rng: np.random.Generator) -> Square:
    """A bot that finishes what it hits, searches on a grid and skips the water round ships.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, hits="A1 B1")
    >>> sb.bots.medium(view, np.random.default_rng(0))
    C1
    """
    _, options = medium_options(playable(view))
    return pick(pick(options, rng), rng)


def medium_options(view: View) -> tuple[bool, list[tuple[Square, ...]]]:
    """Whether Medium is finishing a ship, and the sets of squares that it picks from."""
    water = deductions.spacing_water(view)
    open_squares = [square for square in view.unfired if square not in water] or list(view.unfired)
    is_open = set(open_squares)
    if leads := deductions.leads(view, lambda _, square: square in is_open):
        return True, [lead.targets for lead in leads]
    return False, deductions.search_grids(view, open_squares)


@reported_as("bots.hard")
def hard(view: View, rng: np.random.Generator) -> Square:
    """A bot that fires where the most placements fit: it returns one of `count_map(view).best`.

    >>> view = sb.View(sb.SEA_BATTLE)
    >>> sb.bots.hard(view, np.random.default_rng(0)) in sb.count_map(view).best
    True
    """
    return pick(best_squares(playable(view)), rng)


def playable(view: View) -> View:
    if not checked_view(view).afloat or UNFIRED not in view.cells:
        raise SeaBattleError("There is nothing left to fire at. Give the bot a view of an unfinished game.")
    return view


def sink(bot: Bot, rules: Rules, layout: Layout, rng: np.random.Generator) -> View:
    """Let the bot fire until the fleet is gone, and return what it saw."""
    view = View(rules)
    while view.afloat:
        answer = bot(view, rng)
        try:
            view = after_shot(view, layout, answer)
        except SeaBattleError as refusal:
            raise SeaBattleError(
                f"The bot returned {quote(answer)} for shot {len(view.history) + 1}. {refusal} "
                "A bot returns one of view.unfired."
            ) from None
    return view


def exposure(
    layout: FleetForm, *, rules: Rules | None = None, games: int = 200, seed: int | None = 0
) -> float:
    """The mean number of shots that Hard needs to sink this fleet, over `games`. More is better hidden.

    `layout` is a `Layout`, or what `Layout.parse` reads under `rules`. An illegal fleet is refused.

    >>> sb.exposure("A1-E1 G1-J1 A10-C10 E10-G10 I10-J10", games=20) > 40
    True
    """
    layout = given_layout(layout, rules)
    rules = checked_rules(layout.rules)
    rng = stream(root_seed(seed))
    runs = range(whole_number(games, "games", 1))
    return float(np.mean([len(sink(hard, rules, layout, rng).history) for _ in runs]))
