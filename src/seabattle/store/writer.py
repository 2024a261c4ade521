"""Writes to the store soon after the reply has gone, many changes in one transaction, and until it works."""

import atexit
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from seabattle.play.screens.locking import Timer, after_unlock, batch, locked, run_all
from seabattle.play.screens.scheduler import Action, Scheduler
from seabattle.store.database import BRIEFLY, FILE_NAME, PATIENTLY, transaction
from seabattle.store.home import StoreError, home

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
        self._folder, self._timer = folder, Timer(scheduler)
        self._waiting: dict[Hashable, _Waiting] = {}
        self._flushing = threading.Lock()

    def add(self, key: Hashable, waiting: _Waiting) -> None:
        self._waiting[key] = waiting
        self._flush_in(SECONDS_TO_GATHER)

    def flush(self, wait: float = BRIEFLY) -> StoreError | None:
        with batch(), self._flushing:
            with locked():
                taken, self._waiting = self._waiting, {}
                self._timer.cancel()
            failure = None
            try:
                outcomes = self._commit(taken, wait) if taken else {}
            except StoreError as error:
                failure, outcomes = error, dict.fromkeys(taken, _Outcome(failure=error))
            if failed := {key: taken[key] for key, outcome in outcomes.items() if outcome.failure}:
                with locked():
                    self._waiting = failed | self._waiting
                    self._timer.cancel()
                    self._flush_in(SECONDS_BETWEEN_TRIES)
            run_all(outcome.once_committed for outcome in outcomes.values() if outcome.once_committed)
            for key, outcome in outcomes.items():
                taken[key].report(outcome.failure)
            with locked():
                if not self._waiting and _writers.get(self._folder) is self:
                    del _writers[self._folder]
            return failure

    def _commit(self, taken: dict[Hashable, _Waiting], wait: float) -> dict[Hashable, _Outcome]:
        with transaction(writing=True, wait=wait, folder=self._folder) as store:
            return {key: _attempt(each.write, store) for key, each in taken.items()}

    def _flush_in(self, seconds: float) -> None:
        if not self._timer.pending:
            self._timer.set(seconds, lambda: after_unlock(self.flush))


_writers: dict[Path, _Writer] = {}
"""One for each data folder that has writes waiting."""


def write_soon(scheduler: Scheduler, key: Hashable, write: Write, report: Report) -> None:
    """This replaces a waiting write with the same key. `report` hears how each try went."""
    folder = home()
    with locked():
        if folder not in _writers:
            _writers[folder] = _Writer(folder, scheduler)
        _writers[folder].add(key, _Waiting(write, report))


def flush() -> StoreError | None:
    """Write what is waiting now, or return why the store cannot be used. Call this outside the lock."""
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
