"""Naval games to play, teach with and study inside JupyterLab."""

from seabattle import armada, bots
from seabattle.arena.simulation import simulate
from seabattle.classic.counting import count_map
from seabattle.classic.exact import exact_map
from seabattle.classic.game import Game
from seabattle.classic.rules import HASBRO, RUSSIAN, SEA_BATTLE, Rules
from seabattle.classic.solo import exposure
from seabattle.classic.tips import tips
from seabattle.classic.view import View
from seabattle.records.games import load, save
from seabattle.records.grids import read_view
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.store.games import past_games
from seabattle.widgets.analyser import Analyser
from seabattle.widgets.armada import Armada
from seabattle.widgets.leaderboard import Leaderboard
from seabattle.widgets.sea_battle import SeaBattle

__all__ = [
    "HASBRO",
    "RUSSIAN",
    "SEA_BATTLE",
    "Analyser",
    "Armada",
    "Game",
    "Layout",
    "Leaderboard",
    "Rules",
    "SeaBattle",
    "SeaBattleError",
    "Square",
    "View",
    "armada",
    "bots",
    "count_map",
    "exact_map",
    "exposure",
    "load",
    "past_games",
    "read_view",
    "save",
    "simulate",
    "tips",
]
