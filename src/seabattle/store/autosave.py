"""Stores a session's match after every change."""

import sqlite3
from functools import partial
from typing import Any

from seabattle.play import events
from seabattle.play.match import Match
from seabattle.play.notices import Notice
from seabattle.play.screens.locking import after_unlock, locked
from seabattle.play.screens.scheduler import Action
from seabattle.play.session import Session
from seabattle.store import games
from seabattle.store.database import StoreBusy, StoreError, flush, write_soon

_PLAYED_ELSEWHERE = (
    "This copy is not being kept, because the game went on in another notebook. "
    "Open it under Games to go on from there."
)


class Autosave:
    def __init__(self, session: Session[Any], *, played_elsewhere: str = _PLAYED_ELSEWHERE) -> None:
        self._session, self._played_elsewhere = session, played_elsewhere
        session.subscribe(self._hear)

    def _hear(self, event: events.Event) -> None:
        match, scheduler = self._session.match, self._session.scheduler
        if isinstance(event, events.Closed):
            after_unlock(flush)
        elif match.kept and match.started and match.used_on_page and changes_stored_match(event, match):
            write_soon(scheduler, match.id, partial(self._write, match), partial(self._report, match))

    def _write(self, match: Match[Any], store: sqlite3.Connection) -> Action:
        with locked():
            row = games.row_of(match, self._session.scheduler.now())
        return partial(self._written, match, games.keep(store, row))

    def _written(self, match: Match[Any], kept: bool) -> None:
        with locked():
            if kept:
                match.note_stored()
                return
            match.note_played_elsewhere()
            if self._session.match is match:
                self._session.notify(Notice.PLAYED_ELSEWHERE, self._played_elsewhere)

    def _report(self, match: Match[Any], failure: StoreError | None) -> None:
        if failure and not match.write_failed:
            self._session.run_and_publish(match.note_write_failed)
        self._session.notify(Notice.STORE, failure_notice(failure))


def changes_stored_match(event: events.Event, match: Match[Any]) -> bool:
    if match.game.over:  # A choice made on the end screen is for the next game.
        return isinstance(event, events.Ended | events.Renamed)
    return isinstance(event, events.Started | events.SeatEvent | events.Adjusted)


def failure_notice(failure: StoreError | None) -> str | None:
    if isinstance(failure, StoreBusy):
        return f"{failure} Your game will be stored as soon as it is free."
    return f"{failure} Play goes on without it." if failure else None
