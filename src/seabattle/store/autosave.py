"""Stores a session's match after every change."""

from functools import partial
from typing import Any

from seabattle.play import events
from seabattle.play.match import Match
from seabattle.play.notices import Notice
from seabattle.play.scoring import Unpaid
from seabattle.play.screens.locking import locked
from seabattle.play.session import Session
from seabattle.store import games
from seabattle.store.access import StoreAccess
from seabattle.store.home import StoreBusy, StoreError


class Autosave:
    def __init__(self, session: Session[Any], store: StoreAccess) -> None:
        self._session, self._store = session, store
        session.subscribe(self._hear)

    def _hear(self, event: events.Event) -> None:
        match = self._session.match
        if not (match.kept and match.started and match.scoring.played_on_page):
            return
        # A choice made on the end screen is for the next game.
        news = (
            (events.Ended, events.Renamed)
            if match.game.over
            else (events.Moved, events.Changed, events.Renamed)
        )
        if isinstance(event, news):
            self._store.do(match.id, partial(self._write, match))

    def _write(self, match: Match[Any]) -> None:
        session = self._session
        with locked():
            row = games.row_of(match, session.kind, session.scheduler.now())
        try:
            kept = games.keep(row)
        except StoreBusy:
            raise
        except StoreError:
            if match.game.over:
                session.run_and_publish(partial(match.scoring.void, Unpaid.NOT_STORED))
            raise
        session.notify(Notice.STORE, None)
        with locked():
            if kept:
                match.revision = row["revision"]
                return
            match.kept = False
            match.scoring.void(Unpaid.PLAYED_ELSEWHERE)
            if session.match is match:
                session.notify(
                    Notice.PLAYED_ELSEWHERE,
                    "This copy is not being kept, because the game went on in another notebook. "
                    "Open it under Games to go on from there.",
                )
