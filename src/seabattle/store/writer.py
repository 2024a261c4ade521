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
from seabattle.store.database import BRIEFLY, PATIENTLY, transaction
from seabattle.store.home import StoreError, home

SECONDS_TO_GATHER = 0.25
SECONDS_BETWEEN_TRIES = 1.0

Write = Callable[[sqlite3.Connection], Action | None]
"""It runs in a transaction, and may return what to do once that is committed."""
Report = Callable[[StoreError | None], object]


class _Waiting(NamedTuple):
    write: Write
    report: Report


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
                committed = self._commit([each.write for each in taken.values()], wait) if taken else []
            except StoreError as error:
                failure, committed = error, []
                with locked():
                    self._waiting = taken | self._waiting
                    self._timer.cancel()
                    self._flush_in(SECONDS_BETWEEN_TRIES)
            run_all(filter(None, committed))
            for each in taken.values():
                each.report(failure)
            with locked():
                if not self._waiting and _writers.get(self._folder) is self:
                    del _writers[self._folder]
            return failure

    def _commit(self, writes: list[Write], wait: float) -> list[Action | None]:
        with transaction(writing=True, wait=wait, folder=self._folder) as store:
            return [write(store) for write in writes]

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
    """Write what is waiting now, or return why that cannot be done yet. Call this outside the lock."""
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
