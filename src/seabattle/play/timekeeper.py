"""Runs the clock between two people, and sends their plans when time is up (A9)."""

from typing import Any

from seabattle.play import events, wire
from seabattle.play.screens.locking import Timer
from seabattle.play.seat import By, Mover
from seabattle.play.session import Session
from seabattle.sea.duel import SEATS


class Timekeeper:
    """The clock runs in battle, once both players have joined, while either of them is there."""

    def __init__(self, session: Session[Any]) -> None:
        self._session, self._timer = session, Timer(session.scheduler)
        self._deadline: float | None = None
        session.subscribe(self._hear)

    def _hear(self, event: events.Event) -> None:
        session, now = self._session, self._session.scheduler.now()
        if not isinstance(event, events.Settled | events.Closed):
            return
        match = session.match
        players = [each for each in map(session.seated, SEATS) if each and each.name]
        attended = len(players) == len(SEATS) and any(each.present for each in players)
        match.run_clock(match.phase == "battle" and attended and not session.closed, now)
        deadline = match.clock.deadline if match.clock else None
        if deadline is None:
            self._timer.cancel()
        elif deadline != self._deadline or not self._timer.pending:
            self._timer.set(max(deadline - now, 0), lambda: session.run_and_publish(self._time_up))
        self._deadline = deadline

    def _time_up(self) -> None:
        match = self._session.match
        for seat in match.waiting_for:
            self._session.act(seat, wire.Play(match.seats[seat].plan or (), Mover(By.CLOCK)))
