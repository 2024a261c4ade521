"""Replaying the moves of a saved game."""

from collections.abc import Callable, Iterable
from typing import Any

from seabattle.sea.errors import SeaBattleError


def play_each_move(moves: Iterable[Any], play: Callable[[Any], object], noun: str) -> None:
    for number, move in enumerate(moves, start=1):
        try:
            play(move)
        except SeaBattleError as refusal:
            raise SeaBattleError(f"{noun.capitalize()} {number} is illegal. {refusal}") from None
