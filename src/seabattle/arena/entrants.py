"""Bots packed for another process: from a dict, or from a folder of students' files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import cloudpickle

from seabattle.arena.hand_ins import HandIns, hand_ins
from seabattle.arena.reading import SUFFIXES, read_hand_in
from seabattle.arena.scripts import Script
from seabattle.sea.errors import SeaBattleError, checked_bot, quote
from seabattle.sea.files import checked_path

MOST_BOTS = 200
Loader = Callable[[], Callable[..., Any]]


@dataclass(frozen=True)
class Pickled:
    """Each job unpacks a fresh copy, so what a bot remembers cannot depend on which worker ran what."""

    data: bytes

    def __call__(self) -> Any:
        return cloudpickle.loads(self.data)


def packed(bot: object, name: str) -> Loader:
    if isinstance(bot, Script):
        return bot
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.lower().endswith(SUFFIXES)):
        return read_hand_in(checked_path(bot)).script
    checked_bot(bot, name)
    try:
        return Pickled(cloudpickle.dumps(bot))
    except Exception as error:
        raise SeaBattleError(
            f"{name} cannot be sent to another process ({error}). "
            f"It may not use a widget, an open file or a lock."
        ) from error


def entries_in(bots: object) -> HandIns:
    if isinstance(bots, HandIns):
        return bots
    if isinstance(bots, Mapping):
        return HandIns(dict(bots))
    if isinstance(bots, str | os.PathLike):
        return hand_ins(bots)
    raise SeaBattleError(f"bots must be a dict of names and bots, or a folder, not {quote(bots)}.")


def loaders_for(entries: HandIns) -> dict[str, Loader]:
    if not 2 <= len(entries.bots) <= MOST_BOTS:
        refusal = f"A tournament needs 2 to {MOST_BOTS} bots, not {len(entries.bots)}."
        if not entries.bots:
            refusal += " In a folder, a bot is a .py file or a notebook."
        raise SeaBattleError("\n".join([refusal, *entries.skipped_in_words()]))
    if wrong := [name for name in entries.bots if not isinstance(name, str)]:
        raise SeaBattleError(f"A bot's name must be text, not {quote(wrong[0])}.")
    return {name: packed(bot, f"The bot {quote(name)}") for name, bot in entries.bots.items()}
