"""Reading the store for a page, which must neither wait for it nor fail with it."""

from typing import Any

from seabattle.play.notices import Notice
from seabattle.play.screens.locking import after_unlock
from seabattle.play.screens.scheduler import Action
from seabattle.play.session import Session
from seabattle.store.autosave import failure_notice
from seabattle.store.database import SECONDS_BETWEEN_TRIES, StoreBusy, StoreError


def read_soon(session: Session[Any], read: Action) -> None:
    """Call `read` once the lock is released, and again later if another program has locked the store."""

    def attempt() -> None:
        try:
            if not session.closed:
                read()
        except StoreBusy:
            session.scheduler.call_later(SECONDS_BETWEEN_TRIES, attempt)
        except StoreError as failure:
            session.notify(Notice.STORE, failure_notice(failure))

    after_unlock(attempt)
