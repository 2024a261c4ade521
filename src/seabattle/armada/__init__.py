"""Armada: the ships move, and both sides give their orders at once."""

from seabattle.armada import bots
from seabattle.armada.coaching import tips
from seabattle.armada.game import Game
from seabattle.armada.odds.tracker import forecast
from seabattle.armada.rules import RULES, Fire, Move, Sonar
from seabattle.armada.view import View

__all__ = ["RULES", "Fire", "Game", "Move", "Sonar", "View", "bots", "forecast", "tips"]
