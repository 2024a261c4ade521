"""How a session reads and writes the store: in order, outside the lock, and without waiting on anyone."""

import threading
from collections.abc import Hashable
from typing import Any, NamedTuple

from seabattle.play.notices import Notice
from seabattle.play.screens.locking import Timer, after_unlock, batch, locked
from seabattle.play.screens.scheduler import Action
from seabattle.play.session import Session
from seabattle.store.home import StoreBusy, StoreError

SECONDS_BETWEEN_TRIES = 1.0


class _Job(NamedTuple):
    session: Session[Any]
    action: Action


_jobs: dict[Hashable, _Job] = {}
"""Of every session in the kernel, the oldest first, so that a read always follows the writes before it."""
_running = threading.Lock()


class StoreAccess:
    """If another program has locked the store, the jobs wait for it and the game does not."""

    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._retry = Timer(session.scheduler)

    def do(self, key: Hashable, action: Action) -> None:
        """Run `action` once the lock is released. It replaces a waiting job that has the same key."""
        with locked():
            _jobs[key] = _Job(self._session, action)
            if not self._retry.pending:
                after_unlock(self.flush)

    def flush(self) -> StoreBusy | None:
        """Run the waiting jobs, or return why they cannot run yet. Call this outside the lock."""
        busy = None
        try:
            with batch(), _running:
                while _run_oldest():
                    pass
        except StoreBusy as error:
            busy = error
            with locked():
                self._retry.set(SECONDS_BETWEEN_TRIES, lambda: after_unlock(self.flush))
        waiting = f"{busy} Your game will be stored as soon as it is free." if busy else None
        self._session.notify(Notice.STORE_BUSY, waiting)
        return busy


def _run_oldest() -> bool:
    with locked():
        if not _jobs:
            return False
        key, job = next(iter(_jobs.items()))
    busy = False
    try:
        job.action()
    except StoreBusy:
        busy = True
        raise
    except StoreError as trouble:
        job.session.notify(Notice.STORE, f"{trouble} Play goes on without it.")
    finally:
        with locked():
            if _jobs[key] is job and not busy:
                del _jobs[key]
    return True
