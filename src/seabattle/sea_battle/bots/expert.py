"""The fourth level: it aims from the exact odds, hides well, and learns a player's habits."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from seabattle.sea.board_rules import BoardRules, checked_board_rules
from seabattle.sea.calls import reported_as
from seabattle.sea.chance import generator, pick
from seabattle.sea.dealing import deal
from seabattle.sea.heatmap import top_squares
from seabattle.sea.layout import FleetForm, Layout
from seabattle.sea.placements import Floats, placements
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import aiming, hiding
from seabattle.sea_battle.bots.habits import learn_habits
from seabattle.sea_battle.bots.levels import playable
from seabattle.sea_battle.odds.heatmap import ProbabilityMap
from seabattle.sea_battle.odds.layout_counts import BOARD_BUDGET, placement_chances
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules, given_layout
from seabattle.sea_battle.view import UNFIRED, View, checked_view

FLEETS_REMEMBERED = 30


class Expert:
    """The strongest bot. It aims by the exact odds, hides well, and learns where an opponent hides.

    Make one, and call it as `expert(view, rng)`. Each has a memory of its own, which starts empty.

    >>> expert = sb.bots.Expert()
    >>> for _ in range(5):
    ...     expert.learn("A1-E1 G1-J1 A10-C10 E10-G10 I10-J10")
    >>> expert.lessons()[0]
    'In your last 5 fleets, 25 of your 25 ships lay along the rim. Placed at random, about 8 would.'
    """

    __name__ = "expert"

    def __init__(self) -> None:
        self._fleets: dict[str, tuple[Layout, ...]] = {}

    @reported_as("bots.Expert")
    def __call__(self, view: View, rng: np.random.Generator) -> Square:
        return pick(self.heatmap(playable(view)).best or view.unfired, rng)

    @reported_as("bots.Expert.heatmap")
    def heatmap(self, view: View) -> ProbabilityMap:
        """Its chances, given what it has learnt. `best` is where it fires, which may not be the likeliest."""
        return _heatmap(checked_view(view), self.fleets_seen(view.rules))

    @reported_as("bots.Expert.hide")
    def hide(self, rules: Rules, rng: np.random.Generator) -> Layout:
        """A layout that is slow to find, drawn with `rng`, which may be a seed."""
        return Layout(checked_rules(rules), tuple(deal(rules, generator(rng), hiding.hiding_weights(rules))))

    def learn(self, layout: FleetForm, rules: Rules | None = None) -> None:
        """Take note of a fleet that the opponent revealed. The latest 30 count, for each board and fleet.

        `layout` is a `Layout`, or what `Layout.parse` reads under `rules`. An illegal fleet is refused.
        """
        fleet = given_layout(layout, rules)
        seen = (*self.fleets_seen(fleet.rules), fleet)[-FLEETS_REMEMBERED:]
        # A new dict, so that a shallow copy keeps what it knew.
        self._fleets = self._fleets | {fleet.rules.layout_key: seen}

    def forget(self) -> None:
        """Erase all that it has learnt."""
        self._fleets = {}

    def lessons(self, rules: Rules = SEA_BATTLE) -> tuple[str, ...]:
        """The habits that it has found, in words. Each says how many fleets it rests on: 30 at most."""
        return learn_habits(checked_rules(rules), self.fleets_seen(rules)).lessons

    def fleets_seen(self, rules: BoardRules) -> tuple[Layout, ...]:
        """The fleets that it remembers for this board and fleet, the oldest first."""
        return self._fleets.get(checked_board_rules(rules).layout_key, ())

    def __repr__(self) -> str:
        return "<Expert>"


@lru_cache(maxsize=512)
def _heatmap(view: View, fleets: tuple[Layout, ...]) -> ProbabilityMap:
    return aim_map(view, learn_habits(view.rules, fleets).weights)


def habit_chances(view: View, fleets: tuple[Layout, ...]) -> Floats | None:
    """The probability of each placement, after learning from these fleets. None if that is over budget."""
    return placement_chances(position_of(view), learn_habits(view.rules, fleets).weights, BOARD_BUDGET)


def aim_map(view: View, weights: Floats) -> ProbabilityMap:
    """Against a hider with these weights. Where exact counting is over budget, it is Hard's map."""
    chances = placement_chances(position_of(view), weights, BOARD_BUDGET) if view.afloat else None
    if chances is None:
        return replace(count_map(view), name="Expert's estimate")
    best = top_squares(aiming.aim_steps(view, chances).final.reshape(view.rules.shape), view.targets)
    on_squares = (chances @ placements(view.rules).covers).reshape(view.rules.shape) * (view.grid == UNFIRED)
    on_squares.flags.writeable = False
    return ProbabilityMap(view, "Expert's odds", on_squares, best)
