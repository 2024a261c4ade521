"""Reading the parts of a saved game, with a refusal that says which part is damaged."""

from collections.abc import Callable
from typing import Any, TypeVar

from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, quote

T = TypeVar("T")


def field(record: dict[str, Any], name: str, kind: type[T]) -> T:
    if isinstance(value := record.get(name), kind):
        return value
    raise SeaBattleError(f"It is damaged: {name!r} is {quote(value) if name in record else 'missing'}.")


def pair(value: object, what: str) -> list[Any]:
    if isinstance(value, list) and len(value) == len(SEATS):
        return value
    raise SeaBattleError(f"It is damaged: {what} should have one entry for each seat, not {quote(value)}.")


def play_each_move(record: dict[str, Any], play: Callable[[Any], object], noun: str) -> None:
    for number, move in enumerate(field(record, "moves", list), start=1):
        try:
            play(move)
        except SeaBattleError as refusal:
            raise SeaBattleError(f"{noun.capitalize()} {number} is illegal. {refusal}") from None
