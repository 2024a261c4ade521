"""Bots packed for another process: from a dict, or from a folder of students' files."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from seabattle.records.files import checked_path
from seabattle.sea.errors import SeaBattleError, checked_bot, quote

MOST_BOTS = 200
Loader = Callable[[], Callable[..., Any]]


@dataclass(frozen=True)
class Pickled:
    """Each job unpacks a fresh copy, so what a bot remembers cannot depend on which worker ran what."""

    data: bytes

    def __call__(self) -> Any:
        return cloudpickle.loads(self.data)


@dataclass(frozen=True)
class Script:
    """The source travels with the job, so a cluster needs no shared disk."""

    path: Path
    source: bytes | OSError

    def __call__(self) -> Any:
        if isinstance(self.source, OSError):
            raise self.source
        name = f"entrant_{self.path.stem}"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.path)
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        for helper in self.path.parent.glob("_[!_]*.py"):  # Or its state would pass from job to job.
            sys.modules.pop(helper.stem, None)
        exec(compile(self.source, self.path.name, "exec", dont_inherit=True), vars(module))
        named = [found for key in ("bot", self.path.stem) if callable(found := vars(module).get(key))]
        defined = [
            found
            for found in vars(module).values()
            if inspect.isfunction(found) and found.__module__ == name and _takes_two(found)
        ]
        if not named and len(defined) != 1:
            raise SeaBattleError(f"{self.path.name} needs a function called bot, of (view, rng).")
        return (named or defined)[0]


def _takes_two(function: Callable[..., Any]) -> bool:
    return sum(each.default is each.empty for each in inspect.signature(function).parameters.values()) == 2


def packed(bot: object, name: str) -> Loader:
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.lower().endswith(".py")):
        return _script(checked_path(bot))
    checked_bot(bot, name)
    try:
        return Pickled(cloudpickle.dumps(bot))
    except Exception as error:
        raise SeaBattleError(
            f"{name} cannot be sent to another process ({error}). "
            f"It may not use a widget, an open file or a lock."
        ) from error


def files_in(folder: object) -> dict[str, Path]:
    """Each `.py` file by its name. A leading underscore marks a helper, and a leading dot a hidden file."""
    path = checked_path(folder)
    if not path.is_dir():
        raise SeaBattleError(
            f"{quote(str(folder))} is not a folder. Give a folder of .py files, or a dict of bots."
        )
    files = [
        file for file in sorted(path.iterdir()) if file.suffix.lower() == ".py" and file.name[0] not in "._"
    ]
    if not files:
        raise SeaBattleError(f"{quote(str(folder))} has no .py files.")
    stems = [file.stem for file in files]
    return {file.stem if stems.count(file.stem) == 1 else file.name: file for file in files}


def entrants(bots: object) -> dict[str, Loader]:
    if not isinstance(bots, Mapping | str | os.PathLike):
        raise SeaBattleError(f"bots must be a dict of names and bots, or a folder, not {quote(bots)}.")
    given = bots if isinstance(bots, Mapping) else files_in(bots)
    if not 2 <= len(given) <= MOST_BOTS:
        raise SeaBattleError(f"A tournament needs 2 to {MOST_BOTS} bots, not {len(given)}.")
    if wrong := [name for name in given if not isinstance(name, str)]:
        raise SeaBattleError(f"A bot's name must be text, not {quote(wrong[0])}.")
    return {name: packed(bot, f"The bot {quote(name)}") for name, bot in given.items()}


def _script(path: Path) -> Script:
    try:
        return Script(path.resolve(), path.read_bytes())
    except OSError as error:
        return Script(path, error)
