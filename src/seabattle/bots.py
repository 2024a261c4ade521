"""The Sea Battle bots. Each is a callable of `(view, rng)` that returns a square."""

from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.bots.levels import easy, hard, medium, random

__all__ = ["Expert", "easy", "hard", "medium", "random"]
