"""Where stored data lives."""

import os
from functools import cache
from pathlib import Path

import platformdirs

from seabattle.play.screens.platform import IN_BROWSER
from seabattle.sea.errors import SeaBattleError

BROWSER_DRIVE = Path("/drive")
"""The one folder that JupyterLite keeps across a reload."""


class StoreError(SeaBattleError):
    """Stored data cannot be read or written. Play goes on without it."""


class StoreBusy(StoreError):
    """Another program has locked the store. It is worth trying again."""


def home() -> Path:
    return _home(os.environ.get("SEABATTLE_HOME"))


@cache
def _home(chosen: str | None) -> Path:
    """Every write asks, and finding the usual folder takes longer than the write."""
    usual = BROWSER_DRIVE / "seabattle-data" if IN_BROWSER else platformdirs.user_data_dir("seabattle", False)
    return Path(chosen or usual).expanduser()
