"""The SQLite file that several kernels share: where it lives, its transactions and its versions.

Each use is one transaction on a connection of its own. Changes are written soon after the reply has gone,
many in one transaction, and again until that works.
"""

import atexit
import json
import os
import sqlite3
import stat
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from seabattle.play.match import name_key
from seabattle.screens.background import IN_BROWSER, Action, Cancellable, Scheduler
from seabattle.screens.dispatcher import deferring, dispatched, run_all
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import require_writable

FILE_NAME = "games.sqlite3"
BROWSER_DRIVE = Path("/drive")
"""The one folder that JupyterLite keeps across a reload."""
_MOUNTED = BROWSER_DRIVE.is_dir()  # Noted before anything can make a folder of that name in memory.
BRIEFLY, PATIENTLY = 0.25, 10.0
"""How many seconds to wait for another program's lock: for a page, which tries again, and for Python."""
SECONDS_TO_GATHER, SECONDS_BETWEEN_TRIES = 0.25, 1.0
_CONTENTS = FILE_NAME, "preferences.json", "drills", "rooms"
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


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


@contextmanager
def transaction(
    *, writing: bool = False, wait: float = BRIEFLY, folder: Path | None = None
) -> Iterator[sqlite3.Connection]:
    """Reading changes no file: a store that is missing or of an older version is made up in memory."""
    path = (folder or home()) / FILE_NAME
    try:
        with _in_browser(path, writing) if IN_BROWSER else _on_disk(path, writing, wait) as store:
            store.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = _version(store)
            if writing:
                _require_whole(store, path)
                yield upgrade(store, version)
            elif version == VERSION:
                yield store
            else:
                with _connect(":memory:") as copy:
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
        with _connect(home() / FILE_NAME, PATIENTLY) as store:
            store.execute("VACUUM")
    except sqlite3.Error as error:
        raise StoreError(f"It is deleted, but {FILE_NAME} could not be tidied: {error}.") from error


def _connect(name: Path | str, wait: float = BRIEFLY) -> closing[sqlite3.Connection]:
    store = sqlite3.connect(name, timeout=wait, isolation_level=None)
    store.row_factory = sqlite3.Row
    return closing(store)


def _on_disk(path: Path, writing: bool, wait: float) -> closing[sqlite3.Connection]:
    keep_private(path.parent)
    if writing:
        private_folder(path.parent)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)  # SQLite would let everyone read it.
        require_writable(path)
    return _connect(path if writing or path.is_file() else ":memory:", wait)


@contextmanager
def _in_browser(path: Path, writing: bool) -> Iterator[sqlite3.Connection]:
    """A copy of the file in memory. With `writing`, a block that ends well is written back.

    In JupyterLite every file operation is a slow request to the browser's storage. Left to itself, SQLite
    would make several times as many requests, and write the file back after a read.
    """
    if writing and path.is_relative_to(BROWSER_DRIVE) and not _MOUNTED:
        raise StoreError(
            "Games are kept only if the site's address starts with https and the tab is not private."
        )
    with _connect(":memory:") as memory:
        try:
            if content := path.read_bytes():
                memory.deserialize(content)
        except FileNotFoundError:
            if writing:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
        yield memory
        if writing:
            # The drive stores a file as it is closed. "wb" would empty it first, and a reload then lose it.
            with path.open("r+b") as file:
                file.write(memory.serialize())


def _version(store: sqlite3.Connection) -> int:
    [version] = store.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError("it is from a newer release of seabattle")
    if version < 1 and store.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it is another program's database")
    return int(version)


_checked: set[tuple[str, int]] = set()


def _require_whole(store: sqlite3.Connection, path: Path) -> None:
    """SQLite would write to a file with a damaged page, as long as it did not need that page."""
    identity = str(path), path.stat().st_ino
    if identity not in _checked and store.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    _checked.add(identity)


Write = Callable[[sqlite3.Connection], Action | None]
"""It runs in a transaction, and may return what to do once that is committed."""
Report = Callable[[StoreError | None], object]


def _attempt(write: Write, store: sqlite3.Connection) -> Action | StoreError | None:
    """A write that fails is undone alone, so the others in its transaction are still stored."""
    store.execute("SAVEPOINT one_write")  # The transaction's end releases it.
    try:
        return write(store)
    except Exception as error:
        if not store.in_transaction:  # SQLite has undone them all, as it may when the disk is full.
            raise
        store.execute("ROLLBACK TO one_write")
        return StoreError(f"{FILE_NAME} could not be written ({error}).")


class _Writer:
    """The writes that are waiting for one data folder."""

    scheduler: Scheduler

    def __init__(self, folder: Path) -> None:
        self._folder, self._flushing = folder, threading.Lock()
        self.waiting: dict[Hashable, tuple[Write, Report]] = {}
        self._next_flush: Cancellable | None = None

    def flush_in(self, seconds: float) -> None:
        self._next_flush = self._next_flush or self.scheduler.call_later(seconds, self.flush)

    def flush(self, wait: float = BRIEFLY) -> StoreError | None:
        with deferring(), self._flushing:
            if not self.waiting:
                return None
            taken, refusal = self._take_waiting(), None
            try:
                with transaction(writing=True, wait=wait, folder=self._folder) as store:
                    outcomes = {key: _attempt(write, store) for key, (write, _) in taken.items()}
            except StoreError as error:
                refusal, outcomes = error, dict.fromkeys(taken, error)
            if failures := {key: each for key, each in outcomes.items() if isinstance(each, StoreError)}:
                self._try_again({key: taken[key] for key in failures})
            run_all(each for each in outcomes.values() if callable(each))
            for key, (_, report) in taken.items():
                report(failures.get(key))
            return refusal

    @dispatched
    def _take_waiting(self) -> dict[Hashable, tuple[Write, Report]]:
        if self._next_flush:
            self._next_flush.cancel()
        taken, self.waiting, self._next_flush = self.waiting, {}, None
        return taken

    @dispatched
    def _try_again(self, failed: dict[Hashable, tuple[Write, Report]]) -> None:
        self.waiting = failed | self._take_waiting()
        self.flush_in(SECONDS_BETWEEN_TRIES)


_writers: dict[Path, _Writer] = {}


@dispatched
def write_soon(scheduler: Scheduler, key: Hashable, write: Write, report: Report) -> None:
    """This replaces a waiting write with the same key. `report` hears how each try went."""
    writer = _writers.get(home()) or _writers.setdefault(home(), _Writer(home()))
    writer.scheduler = scheduler
    writer.waiting[key] = write, report
    writer.flush_in(SECONDS_TO_GATHER)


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


# The tables, as the steps that lead from each version to the next

_STEPS = (
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, updated TEXT NOT NULL, kind TEXT NOT NULL,
        player TEXT NOT NULL, opponent TEXT NOT NULL, moves INTEGER NOT NULL, result TEXT,
        winner TEXT, points INTEGER NOT NULL, sitting TEXT NOT NULL, record TEXT NOT NULL);
    CREATE INDEX games_by_time ON games (updated);
    CREATE TABLE fleets (
        id INTEGER PRIMARY KEY, player TEXT NOT NULL, sea TEXT NOT NULL, layout TEXT NOT NULL)""",
    # Version 2: `match` holds the whole match, `kind` is the game's id, and `player_key` ignores case.
    """
    ALTER TABLE games RENAME COLUMN sitting TO "match";
    ALTER TABLE games ADD COLUMN player_key TEXT NOT NULL DEFAULT '';
    UPDATE games SET kind = lower(kind), player_key = name_key(player), "match" = match_of("match")""",
    # Version 3: `match` has an entry for each seat, names take in Turkish letters, and rooms are kept.
    """
    UPDATE games SET player_key = name_key(player), "match" = by_seat("match");
    UPDATE fleets SET player = name_key(player);
    CREATE TABLE room_parts (
        room TEXT NOT NULL, part TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (room, part))""",
    # Version 4: a game has a place for the summary of its review, and answers in drills are kept.
    """
    ALTER TABLE games ADD COLUMN summary TEXT;
    CREATE TABLE answers (
        id INTEGER PRIMARY KEY, player_key TEXT NOT NULL, answered TEXT NOT NULL, kind TEXT NOT NULL,
        correct INTEGER NOT NULL, game TEXT, shot INTEGER)""",
)
VERSION = len(_STEPS)
_UNPAID_IN_VERSION_1 = {
    "it was played from code": "from_code",
    "the game was seeded": "seeded",
    "the game was prepared": "prepared",
    "only the standard board and fleet pay": "other_rules",
    "the game could not be stored": "not_stored",
    "the game went on in another widget": "played_elsewhere",
}


def upgrade(store: sqlite3.Connection, version: int) -> sqlite3.Connection:
    """In the caller's transaction, so a failure leaves the old version whole."""
    store.create_function("name_key", 1, lambda name: name_key(str(name)))
    store.create_function("match_of", 1, _match_of_sitting)
    store.create_function("by_seat", 1, _match_by_seat)
    for number, step in enumerate(_STEPS[version:], start=version + 1):
        for statement in step.split(";"):  # `executescript` would commit.
            store.execute(statement)
        store.execute(f"PRAGMA user_version = {number}")
    return store


def _match_of_sitting(text: str) -> str:
    """Version 1 did not record who made each move, so the movers are left out, which reads as unknown."""
    try:
        sitting = json.loads(text)
        against_friend = "friend" in sitting["faced"]
        scoring = {
            "faced": sitting["faced"],
            "helped": sitting["assisted"],
            "played_on_page": sitting["clicked"],
            "voided": sitting["unpaid"] and _UNPAID_IN_VERSION_1[sitting["unpaid"]],
        }
        level = "medium" if against_friend else sitting["faced"][-1]
    except (ValueError, LookupError, TypeError):
        return text  # A damaged row stays as it is, and is reported when it is opened.
    sides = {"level": level, "against_friend": against_friend}
    return json.dumps(sides | {"help_allowed": not against_friend, "scoring": scoring})


def _match_by_seat(text: str) -> str:
    """Up to version 2 the computer, if it played, had the second seat."""
    try:
        match = json.loads(text)
        level, against_friend = match.pop("level"), match.pop("against_friend")
        seats: list[dict[str, object]] = [{}, {} if against_friend else {"level": level}]
        for old, new in ("help", "help"), ("movers", "movers"), ("plans", "plan"):
            for seat, value in zip(seats, match.pop(old, ()), strict=False):
                seat[new] = value
    except (ValueError, LookupError, TypeError, AttributeError):
        return text
    return json.dumps(match | {"seats": seats})
