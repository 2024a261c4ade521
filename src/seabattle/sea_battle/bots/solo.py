"""One bot against one fleet, with nobody firing back."""

import numpy as np

from seabattle.sea.chance import root_seed, stream
from seabattle.sea.errors import SeaBattleError, quote, whole_number
from seabattle.sea.layout import FleetForm, Layout
from seabattle.sea_battle.bots.levels import Bot, hard
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import Rules, checked_rules, given_layout
from seabattle.sea_battle.view import View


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
