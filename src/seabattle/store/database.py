"""The SQLite file that several kernels share. Each use is one transaction on a connection of its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from seabattle.play.screens.platform import IN_BROWSER
from seabattle.sea.files import require_writable
from seabattle.store.browser_drive import loaded_into
from seabattle.store.home import StoreBusy, StoreError, home, keep_private, private_folder
from seabattle.store.schema import VERSION, upgrade

FILE_NAME = "games.sqlite3"
# How many seconds to wait for another program's lock: for a page, which tries again later, and for Python.
BRIEFLY, PATIENTLY = 0.25, 10.0

_checked: set[tuple[str, int]] = set()


@contextmanager
def transaction(
    *, writing: bool = False, wait: float = BRIEFLY, folder: Path | None = None
) -> Iterator[sqlite3.Connection]:
    """Reading changes no file: a store that is missing or of an older version is made up in memory."""
    path = (folder or home()) / FILE_NAME
    try:
        with _opened(path, writing, wait) as store:
            store.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = _version(store)
            if writing:
                _require_whole(store, path)
                yield upgrade(store, version)
            elif version == VERSION:
                yield store
            else:
                with closing(_connect(":memory:", wait)) as copy:
                    store.backup(copy)
                    yield upgrade(copy, version)
            store.execute("COMMIT")
    except OSError as error:
        raise StoreError(f"{FILE_NAME} in the data folder cannot be used: {error.strerror}.") from error
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise StoreBusy(f"Another program is using {FILE_NAME}.") from error
        raise StoreError(f"{FILE_NAME} cannot be used ({error}), and has been left as it is.") from error


def compact() -> None:
    """Rebuild the file, so that nothing of a deleted row is left in it."""
    try:
        with closing(_connect(str(home() / FILE_NAME), PATIENTLY)) as store:
            store.execute("VACUUM")
    except sqlite3.Error as error:
        raise StoreError(f"It is deleted, but {FILE_NAME} could not be tidied: {error}.") from error


@contextmanager
def _opened(path: Path, writing: bool, wait: float) -> Iterator[sqlite3.Connection]:
    if IN_BROWSER:
        with closing(_connect(":memory:", wait)) as store, loaded_into(store, path, writing=writing):
            yield store
        return
    keep_private(path.parent)
    if writing:
        private_folder(path.parent)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)  # SQLite would let everyone read it.
        require_writable(path)
    with closing(_connect(str(path) if writing or path.is_file() else ":memory:", wait)) as store:
        yield store


def _connect(name: str, wait: float) -> sqlite3.Connection:
    store = sqlite3.connect(name, timeout=wait, isolation_level=None)
    store.row_factory = sqlite3.Row
    return store


def _version(store: sqlite3.Connection) -> int:
    [version] = store.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError("it is from a newer release of seabattle")
    if version < 1 and store.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it is another program's database")
    return int(version)


def _require_whole(store: sqlite3.Connection, path: Path) -> None:
    """SQLite would write to a file with a damaged page, as long as it did not need that page."""
    identity = str(path), path.stat().st_ino
    if identity not in _checked and store.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    _checked.add(identity)
