"""The store's file in JupyterLite, where every file operation is a slow request to the browser's storage."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seabattle.store.home import BROWSER_DRIVE, StoreError

# Noted before anything can make a folder of that name in memory.
_MOUNTED = BROWSER_DRIVE.is_dir()


@contextmanager
def loaded_into(memory: sqlite3.Connection, path: Path, *, writing: bool) -> Iterator[None]:
    """Fill an in-memory database from the file. With `writing`, a block that ends well is written back.

    Left to itself, SQLite would make several times as many requests, and write the file back after a read.
    """
    if writing and path.is_relative_to(BROWSER_DRIVE) and not _MOUNTED:
        raise StoreError(
            "Games are kept only if the site's address starts with https and the tab is not private."
        )
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        content = b""
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    if content:
        memory.deserialize(content)
    yield
    if writing:
        # The drive stores a file whole as it is closed. "wb" would empty it first, and a reload then lose it.
        with path.open("r+b") as file:
            file.write(memory.serialize())
