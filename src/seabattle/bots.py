"""The Sea Battle bots. Each is a callable of `(view, rng)` that returns a square."""

from seabattle.sea_battle.bots import easy, hard, medium, random
from seabattle.sea_battle.expert import Expert

__all__ = ["Expert", "easy", "hard", "medium", "random"]
