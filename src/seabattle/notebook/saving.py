"""Stores a session's match after every change, and reads the store. A page never waits for either."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from seabattle.play.match import Adjusted, Ended, Match, Renamed, SeatEvent, Started
from seabattle.play.session import Notice, Session
from seabattle.screens.background import LATER
from seabattle.screens.scheduler import Action, Scheduler
from seabattle.screens.screen import Closed, Event
from seabattle.store import games
from seabattle.store.database import SECONDS_BETWEEN_TRIES, StoreBusy, StoreError, flush, write_soon
from seabattle.store.progress import finished_games, grading

_SECONDS_BEFORE_GRADING = 3.0
"""The end screen's own work goes first."""
_PLAYED_ELSEWHERE = (
    "This copy is not being kept, because the game went on in another notebook. "
    "Open it under Games to go on from there."
)


class Autosave:
    def __init__(self, session: Session[Any], *, played_elsewhere: str = _PLAYED_ELSEWHERE) -> None:
        self._session, self._played_elsewhere = session, played_elsewhere
        session.subscribe(self._hear)

    def _hear(self, event: Event) -> None:
        match, scheduler = self._session.match, self._session.scheduler
        if isinstance(event, Closed):
            self._session.afterwards(flush)
        elif match.is_saved and match.started and match.used_on_page and changes_stored_match(event, match):
            write_soon(scheduler, match.id, partial(self._write, match), partial(self._report, match))
            if isinstance(event, Ended):
                self._session.background.get(
                    "summary", _grade_stored, match.id, scheduler, queue=LATER, delay=_SECONDS_BEFORE_GRADING
                )

    def _write(self, match: Match[Any], store: sqlite3.Connection) -> Action:
        session = self._session
        row = session.read(partial(games.row_of, match, session.scheduler.now()))
        return partial(session.read, partial(self._written, match, games.keep(store, row)))

    def _written(self, match: Match[Any], kept: bool) -> None:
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


def _grade_stored(game_id: str, scheduler: Scheduler) -> Iterator[None]:
    """Progress then finds the game graded. If the store is in trouble, it grades the game itself."""
    with suppress(StoreError):
        yield from grading(finished_games(id=game_id), scheduler)


def read_soon(session: Session[Any], read: Action) -> None:
    """Call `read` once this step is over, and again later if another program has locked the store."""

    def attempt() -> None:
        try:
            if not session.closed:
                read()
        except StoreBusy:
            session.scheduler.call_later(SECONDS_BETWEEN_TRIES, attempt)
        except StoreError as failure:
            session.notify(Notice.STORE, failure_notice(failure))

    session.afterwards(attempt)


def changes_stored_match(event: Event, match: Match[Any]) -> bool:
    if match.game.over:  # A choice made on the end screen is for the next game.
        return isinstance(event, Ended | Renamed)
    return isinstance(event, Started | SeatEvent | Adjusted)


def failure_notice(failure: StoreError | None) -> str | None:
    if isinstance(failure, StoreBusy):
        return f"{failure} Your game will be stored as soon as it is free."
    return f"{failure} Play goes on without it." if failure else None
