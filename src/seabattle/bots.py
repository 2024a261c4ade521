"""The Sea Battle bots. Each is a callable of `(view, rng)` that returns a square."""

from seabattle.classic.bots import easy, hard, medium, random

__all__ = ["easy", "hard", "medium", "random"]
