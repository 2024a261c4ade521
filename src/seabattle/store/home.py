"""Where stored data lives."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from seabattle.sea.errors import SeaBattleError
from seabattle.table.host import Host


class StoreError(SeaBattleError):
    """Stored data cannot be read or written. Play goes on without it."""


@contextmanager
def reported_on(host: Host) -> Iterator[None]:
    """Trouble with the store becomes a notice on the page. The first one stands."""
    try:
        yield
    except StoreError as trouble:
        host.notice = host.notice or f"{trouble} Play goes on without it."


def home() -> Path:
    return Path(
        os.environ.get("SEABATTLE_HOME") or platformdirs.user_data_dir("seabattle", False)
    ).expanduser()
