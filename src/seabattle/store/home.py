"""Where stored data lives."""

import os
from pathlib import Path

import platformdirs

from seabattle.sea.errors import SeaBattleError


class StoreError(SeaBattleError):
    """Stored data cannot be read or written. Play goes on without it."""


class StoreBusy(StoreError):
    """Another program has locked the store. It is worth trying again."""


def home() -> Path:
    return Path(
        os.environ.get("SEABATTLE_HOME") or platformdirs.user_data_dir("seabattle", False)
    ).expanduser()
