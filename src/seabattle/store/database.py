"""The SQLite file that several kernels share. Each use is one transaction on a connection of its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from seabattle.store.home import StoreError, home

VERSION = 1
FILE_NAME = "games.sqlite3"
_SECONDS_TO_WAIT_FOR_A_LOCK = 10

_SCHEMA = (
    """CREATE TABLE games (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, updated TEXT NOT NULL, kind TEXT NOT NULL,
        player TEXT NOT NULL, opponent TEXT NOT NULL, moves INTEGER NOT NULL, result TEXT,
        winner TEXT, points INTEGER NOT NULL, sitting TEXT NOT NULL, record TEXT NOT NULL)""",
    "CREATE INDEX games_by_time ON games (updated)",
    "CREATE TABLE fleets (id INTEGER PRIMARY KEY, player TEXT NOT NULL, sea TEXT NOT NULL, layout TEXT "
    "NOT NULL)",
    f"PRAGMA user_version = {VERSION}",
)

_checked: set[tuple[str, int]] = set()


@contextmanager
def transaction(*, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """Reading creates nothing: with no store yet, it reads an empty one in memory."""
    path = home() / FILE_NAME
    try:
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_connect(str(path) if writing or path.is_file() else ":memory:")) as store:
            store.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if _is_new(store):
                if not writing:
                    with closing(_connect(":memory:")) as empty:
                        yield _created(empty)
                    return
                _created(store)
            elif writing and (identity := (str(path), path.stat().st_ino)) not in _checked:
                # SQLite would write to a file with a damaged page, as long as it did not need that page.
                if store.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise sqlite3.DatabaseError("it is damaged")
                _checked.add(identity)
            yield store
            store.execute("COMMIT")
    except OSError as error:
        raise StoreError(f"The data folder cannot be used: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise StoreError(f"{FILE_NAME} cannot be used ({error}), and has been left as it is.") from error


def _connect(name: str) -> sqlite3.Connection:
    store = sqlite3.connect(name, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK, isolation_level=None)
    store.row_factory = sqlite3.Row
    return store


def _is_new(store: sqlite3.Connection) -> bool:
    [version] = store.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError("it is from a newer release of seabattle")
    if version < VERSION and store.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it is another program's database")
    return bool(version < VERSION)


def _created(store: sqlite3.Connection) -> sqlite3.Connection:
    for statement in _SCHEMA:
        store.execute(statement)
    return store
