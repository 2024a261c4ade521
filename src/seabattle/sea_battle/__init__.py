"""Sea Battle: the game, a seat's view of it, and everything that reasons from a view."""

from seabattle.sea_battle.game import Game, after_shot
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import Shot, View, checked_view

__all__ = ["SEA_BATTLE", "Game", "Rules", "Shot", "View", "after_shot", "checked_rules", "checked_view"]
