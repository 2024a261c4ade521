"""Naval games to play, teach with and study inside JupyterLab."""

from importlib import import_module
from typing import TYPE_CHECKING

from seabattle import armada, bots
from seabattle.arena.simulation import simulate
from seabattle.games import explain, review
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.layout import Layout
from seabattle.sea_battle import Game, View
from seabattle.sea_battle.bots import exposure
from seabattle.sea_battle.coaching.occupancy import occupancy
from seabattle.sea_battle.coaching.review import tips
from seabattle.sea_battle.evaluation.solving import solve
from seabattle.sea_battle.evaluation.winning import shots_left, win_chance
from seabattle.sea_battle.odds.exact import exact_map, information_map
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.rules import HASBRO, RUSSIAN, SEA_BATTLE, Rules
from seabattle.sea_battle.written_positions import read_view
from seabattle.store.games import past_games
from seabattle.store.saved_games import load, save

if TYPE_CHECKING:
    from seabattle.arena.checking import check_bot
    from seabattle.arena.tournament import tournament
    from seabattle.course.marking.mark import mark
    from seabattle.widgets.battles import Armada, Hunt, SeaBattle
    from seabattle.widgets.room import Room
    from seabattle.widgets.study import Analyser, Inspector, Replay, compare, watch
    from seabattle.widgets.training import Drill, Leaderboard, Progress

# These load on first use, so that a script or a tournament's worker pays for neither IPython nor pandas.
_LATE = {
    "arena.checking": ["check_bot"],
    "arena.tournament": ["tournament"],
    "course.marking.mark": ["mark"],
    "widgets.battles": ["Armada", "Hunt", "SeaBattle"],
    "widgets.room": ["Room"],
    "widgets.study": ["Analyser", "Inspector", "Replay", "compare", "watch"],
    "widgets.training": ["Drill", "Leaderboard", "Progress"],
}

__all__ = [
    "HASBRO",
    "RUSSIAN",
    "SEA_BATTLE",
    "Analyser",
    "Armada",
    "Drill",
    "Game",
    "Heatmap",
    "Hunt",
    "Inspector",
    "Layout",
    "Leaderboard",
    "Progress",
    "Replay",
    "Room",
    "Rules",
    "SeaBattle",
    "SeaBattleError",
    "Square",
    "View",
    "armada",
    "bots",
    "check_bot",
    "compare",
    "count_map",
    "exact_map",
    "explain",
    "exposure",
    "information_map",
    "load",
    "mark",
    "occupancy",
    "past_games",
    "read_view",
    "review",
    "sample_layouts",
    "save",
    "shots_left",
    "simulate",
    "solve",
    "tips",
    "tournament",
    "watch",
    "win_chance",
]


def __getattr__(name: str) -> object:
    for module, names in _LATE.items():
        if name in names:
            return getattr(import_module(f"seabattle.{module}"), name)
    raise AttributeError(f"module 'seabattle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
