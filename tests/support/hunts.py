"""Hunts by the computer's levels: reviewed at once, or played on a widget as a person would."""

import numpy as np

import seabattle as sb
from seabattle.sea_battle.bots import sink
from seabattle.sea_battle.coaching.review import review_of
from seabattle.sea_battle.kind import SEA_BATTLE
from tests.support.pages import press, shown


def hunted(level, seed):
    """The fleet of that seed, and the level's view once it has sunk it."""
    rng = np.random.default_rng(seed)
    fleet = sb.Layout.random(sb.SEA_BATTLE, rng)
    return fleet, sink(SEA_BATTLE.bots()[level], sb.SEA_BATTLE, fleet, rng)


def reviewed_hunts(level, seeds):
    return [review_of(hunted(level, seed)[1]) for seed in seeds]


def play_by_clicks(widget, level, rng, shots=100):
    """Give up if the game outlasts `shots`."""
    bot = SEA_BATTLE.bots()[level]
    while not shown(widget)["over"] and len(widget.view.history) < shots:
        assert "refused" not in press(widget, "fire", square=str(bot(widget.view, rng)))
    if not widget.game.over:
        press(widget, "resign", sure=True)
    return widget
