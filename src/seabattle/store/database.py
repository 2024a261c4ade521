"""The SQLite file that several kernels share: where it lives, its transactions, and writing to it.

Each use is one transaction on a connection of its own. Changes are written soon after the reply has gone,
many in one transaction, and again until that works.
"""

import atexit
import os
import sqlite3
import stat
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs

from seabattle.screens.dispatcher import deferring, dispatched, run_all
from seabattle.screens.scheduler import IN_BROWSER, Action, Cancellable, Scheduler
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import require_writable
from seabattle.store.schema import VERSION, upgrade

FILE_NAME = "games.sqlite3"
BROWSER_DRIVE = Path("/drive")
"""The one folder that JupyterLite keeps across a reload."""
_CONTENTS = FILE_NAME, "preferences.json", "drills", "rooms"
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


# Noted before anything can make a folder of that name in memory.
_MOUNTED = BROWSER_DRIVE.is_dir()


@contextmanager
def _loaded_into(memory: sqlite3.Connection, path: Path, *, writing: bool) -> Iterator[None]:
    """Fill an in-memory database from the file. With `writing`, a block that ends well is written back.

    In JupyterLite every file operation is a slow request to the browser's storage. Left to itself, SQLite
    would make several times as many requests, and write the file back after a read.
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
        with closing(_connect(":memory:", wait)) as store, _loaded_into(store, path, writing=writing):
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


SECONDS_TO_GATHER = 0.25
SECONDS_BETWEEN_TRIES = 1.0

Write = Callable[[sqlite3.Connection], Action | None]
"""It runs in a transaction, and may return what to do once that is committed."""
Report = Callable[[StoreError | None], object]


class _Waiting(NamedTuple):
    write: Write
    report: Report


class _Outcome(NamedTuple):
    once_committed: Action | None = None
    failure: StoreError | None = None


def _attempt(write: Write, store: sqlite3.Connection) -> _Outcome:
    """A write that fails is undone alone, so the others in its transaction are still stored."""
    store.execute("SAVEPOINT one_write")
    try:
        outcome = _Outcome(write(store))
    except Exception as error:
        if not store.in_transaction:  # SQLite has undone them all, as it may when the disk is full.
            raise
        store.execute("ROLLBACK TO one_write")
        outcome = _Outcome(failure=StoreError(f"{FILE_NAME} could not be written ({error})."))
    store.execute("RELEASE one_write")
    return outcome


class _Writer:
    def __init__(self, folder: Path, scheduler: Scheduler) -> None:
        self._folder, self._scheduler = folder, scheduler
        self._next_flush: Cancellable | None = None
        self._waiting: dict[Hashable, _Waiting] = {}
        self._flushing = threading.Lock()

    def add(self, key: Hashable, waiting: _Waiting) -> None:
        self._waiting[key] = waiting
        self._flush_in(SECONDS_TO_GATHER)

    def flush(self, wait: float = BRIEFLY) -> StoreError | None:
        with deferring(), self._flushing:
            taken, failure = self._take_waiting(), None
            try:
                outcomes = self._commit(taken, wait) if taken else {}
            except StoreError as error:
                failure, outcomes = error, dict.fromkeys(taken, _Outcome(failure=error))
            if failed := {key: taken[key] for key, outcome in outcomes.items() if outcome.failure}:
                self._try_again(failed)
            run_all(outcome.once_committed for outcome in outcomes.values() if outcome.once_committed)
            for key, outcome in outcomes.items():
                taken[key].report(outcome.failure)
            self._retire_if_idle()
            return failure

    @dispatched
    def _take_waiting(self) -> dict[Hashable, _Waiting]:
        taken, self._waiting = self._waiting, {}
        if self._next_flush:
            self._next_flush.cancel()
        self._next_flush = None
        return taken

    @dispatched
    def _try_again(self, taken: dict[Hashable, _Waiting]) -> None:
        self._waiting = taken | self._take_waiting()
        self._flush_in(SECONDS_BETWEEN_TRIES)

    @dispatched
    def _retire_if_idle(self) -> None:
        if not self._waiting and _writers.get(self._folder) is self:
            del _writers[self._folder]

    def _commit(self, taken: dict[Hashable, _Waiting], wait: float) -> dict[Hashable, _Outcome]:
        with transaction(writing=True, wait=wait, folder=self._folder) as store:
            return {key: _attempt(each.write, store) for key, each in taken.items()}

    def _flush_in(self, seconds: float) -> None:
        self._next_flush = self._next_flush or self._scheduler.call_later(seconds, self.flush)


_writers: dict[Path, _Writer] = {}
"""One for each data folder that has writes waiting."""


@dispatched
def write_soon(scheduler: Scheduler, key: Hashable, write: Write, report: Report) -> None:
    """This replaces a waiting write with the same key. `report` hears how each try went."""
    folder = home()
    if folder not in _writers:
        _writers[folder] = _Writer(folder, scheduler)
    _writers[folder].add(key, _Waiting(write, report))


def flush() -> StoreError | None:
    """Write what is waiting now, or return why the store cannot be used. This is slow."""
    writer = _writers.get(home())
    return writer.flush() if writer else None


@contextmanager
def reading(wait: float = BRIEFLY) -> Iterator[sqlite3.Connection]:
    """The store with every change made so far, if those can be written."""
    flush()
    with transaction(wait=wait) as store:
        yield store


@atexit.register
def _flush_at_exit() -> None:
    for writer in list(_writers.values()):
        writer.flush(PATIENTLY)
