"""The choices that outlast the kernel (S14), in one small JSON file."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from seabattle.play.match import DEFAULT_NAME, checked_name
from seabattle.sea.errors import SeaBattleError, flag
from seabattle.sea.files import write_text
from seabattle.store.database import StoreError, home, keep_private, private_folder

VERSION = 1
FILE_NAME = "preferences.json"
_CHECKS: dict[str, Callable[[object], object]] = {
    "player": checked_name,
    "fire_again": partial(flag, what="fire_again"),
}


class Recalled(NamedTuple):
    choices: dict[str, Any]
    trouble: str | None = None


def recall(seed: int | None = None) -> Recalled:
    """The stored choices that can be used, and what is wrong with the rest. A seeded game has none."""
    if seed is not None:
        return Recalled({})
    try:
        stored = _read()
    except StoreError as error:
        return Recalled({}, f"{error} Play goes on without it.")
    choices, trouble = {}, None
    for name, check in _CHECKS.items():
        try:
            if name in stored:
                choices[name] = check(stored[name])
        except SeaBattleError as refusal:
            trouble = f"A choice in {FILE_NAME} is damaged, and is not used. {refusal}"
    return Recalled(choices, trouble)


def player_named(player: str | None, seed: int | None = None) -> str:
    """The name that a widget was given, or else the one that is remembered."""
    return checked_name(recall(seed).choices.get("player", DEFAULT_NAME) if player is None else player)


def _read() -> dict[str, Any]:
    try:
        stored = json.loads((home() / FILE_NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise StoreError(f"Choices are not remembered, because {FILE_NAME} cannot be read.") from error
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        raise StoreError(
            f"Choices are not remembered, because {FILE_NAME} is damaged or from a newer release."
        )
    return stored


def remember(**choices: object) -> None:
    """Add to the stored choices. A file that cannot be read is left as it is."""
    stored = {"version": VERSION, **_read(), **choices}
    try:
        private_folder(home())
        write_text(home() / FILE_NAME, json.dumps(stored))
        keep_private(home())
    except OSError as error:
        raise StoreError(f"Choices are not remembered in {FILE_NAME}: {error.strerror}.") from error
