"""Where stored data lives."""

import os
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from seabattle.play.screens.platform import IN_BROWSER
from seabattle.sea.errors import SeaBattleError

BROWSER_DRIVE = Path("/drive")
"""The one folder that JupyterLite keeps across a reload."""
_CONTENTS = "games.sqlite3", "preferences.json", "drills", "rooms"
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


class StoreError(SeaBattleError):
    """Stored data cannot be read or written. Play goes on without it."""


class StoreBusy(StoreError):
    """Another program has locked the store. It is worth trying again."""


def home() -> Path:
    return _home(os.environ.get("SEABATTLE_HOME"))


def private_folder(folder: Path, inside: str = "") -> None:
    """Make the data folder, and a folder `inside` it, for this user alone. Raises `OSError`."""
    for each in folder, folder / inside:
        each.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)


def keep_private(folder: Path) -> None:
    """Take other users' rights from what is stored. The folder keeps its own, as it may have other uses."""
    if IN_BROWSER:
        return
    for name in _CONTENTS:
        with suppress(OSError):  # It is not there yet, or its drive has no such rights.
            if (mode := (folder / name).stat().st_mode) & _OTHER_USERS:
                (folder / name).chmod(mode & ~_OTHER_USERS)


@cache
def _home(chosen: str | None) -> Path:
    """Every write asks, and finding the usual folder takes longer than the write."""
    usual = BROWSER_DRIVE / "seabattle-data" if IN_BROWSER else platformdirs.user_data_dir("seabattle", False)
    return Path(chosen or usual).expanduser()
