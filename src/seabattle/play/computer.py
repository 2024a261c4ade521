"""Plays each seat that is a bot's. A bot thinks outside the lock, and its move counts if nothing changed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from seabattle.play import events, wire
from seabattle.play.levels import Level, play_answer
from seabattle.play.screens.interrupts import Interruptible
from seabattle.play.screens.locking import Timer, batch, locked
from seabattle.play.seat import By, Mover
from seabattle.play.session import Session
from seabattle.sea.layout import Layout

SECONDS_BETWEEN_SHOTS = 0.7
SECONDS_UNTIL_SLOW = 2.0


class _Situation(NamedTuple):
    """A decision holds only while none of these changes."""

    match_id: str
    tick: int
    seat: int
    level: Level


@dataclass(eq=False)
class _Decision:
    """One call to a bot, for a move or for its fleet."""

    situation: _Situation
    ask: Callable[[np.random.Generator], Any]
    apply: Callable[[Any], object]
    stream: np.random.Generator
    slow: bool = False

    def __post_init__(self) -> None:
        # A decision that is dropped must not move the stream, or a seed would depend on timing.
        self.rng = deepcopy(self.stream)
        self.background_call = Interruptible()


class Computer:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._decision: _Decision | None = None
        self._failed_in: _Situation | None = None
        self._pause, self._patience = Timer(session.scheduler), Timer(session.scheduler)
        self._holding_threads: list[int] = []
        session.on(wire.Step, lambda *_: self._step())
        session.subscribe(self._hear)

    # For a call from Python, outside the lock. The bot runs on the caller's thread, so its errors and
    # Ctrl-C arrive there.

    @contextmanager
    def held(self) -> Iterator[None]:
        """What this thread does in this block starts no bot in the background."""
        self._holding_threads.append(threading.get_ident())
        try:
            yield
        finally:
            self._holding_threads.remove(threading.get_ident())

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """At the end of this block, the computer has made the moves that the pace does not delay."""
        with batch(), self.held():
            yield
            while self._decide_now(lambda: self._free_to_move() if self._immediate else None):
                pass

    def finish_turn(self) -> None:
        """Make every move that is due, whatever the pace."""
        while self._decide_now(self._due):
            pass

    def move_first(self) -> None:
        """Where both sides move at once, move now and not after the person."""
        self._decide_now(lambda: next(iter(self._bots_to_move()), None))

    def _bots_to_move(self) -> list[_Situation]:
        session, match = self._session, self._session.match
        return [
            _Situation(match.id, session.tick, seat, session.levels[level])
            for seat in match.waiting_for
            if (level := match.seats[seat].level)
        ]

    def _due(self) -> _Situation | None:
        """The next bot's move, if the match is waiting for no person."""
        bots = self._bots_to_move()
        return bots[0] if bots and len(bots) == len(self._session.match.waiting_for) else None

    def _free_to_move(self) -> _Situation | None:
        """A bot that has failed would only fail again, so it waits to be asked."""
        due = self._due()
        return None if self._decision or due == self._failed_in else due

    @property
    def _immediate(self) -> bool:
        session = self._session
        instant = session.preferences.pace == "instant"
        return session.match.phase == "setup" or session.kind.simultaneous or instant

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Closed):
            self._pause.cancel()
            self._abandon_decision()
        elif isinstance(event, events.Settled):
            self._advance()

    def _advance(self) -> None:
        session = self._session
        if self._decision and self._decision.situation not in self._bots_to_move():
            self._abandon_decision()
        while session.match.phase == "setup" and (due := self._due()) and not due.level.hides:
            session.act(due.seat, wire.Start())
            if session.match.started:
                return  # The session announces the start, and then settles again.
        if self._failed_in != self._due():
            self._failed_in = None
        if not self._free_to_move() or (session.preferences.pace == "step" and not self._immediate):
            self._pause.cancel()
        elif not self._immediate:
            if not self._pause.pending:
                self._pause.set(SECONDS_BETWEEN_SHOTS, partial(session.run_and_publish, self._step))
        elif threading.get_ident() not in self._holding_threads:
            self._step()
        slow = self._decision and self._decision.slow
        session.bot_trouble = "slow" if slow else "failed" if self._failed_in else None

    def _step(self) -> None:
        if not (due := self._due()) or self._decision:
            return
        if self._failed_in:
            self._session.clear_error()
        self._session.scheduler.submit(partial(self._decide_in_background, self._begin(due)))

    def _begin(self, situation: _Situation) -> _Decision:
        self._abandon_decision()
        session, game, seat = self._session, self._session.match.game, situation.seat
        level = session.kind.with_present_memory(situation.level, game.rules)
        secret = session.kind.simultaneous

        def lay(layout: Layout) -> None:
            session.act(seat, wire.Lay(layout))
            session.act(seat, wire.Start())

        def play(move: object) -> None:
            session.act(seat, wire.Play(move, Mover(By.BOT, level.name, level)))

        def say_slow() -> None:
            decision.slow = True

        if session.match.phase == "setup":
            ask = partial(level.hide, game.rules)
            decision = _Decision(situation, ask, lay, session.dealer.fleet_streams[seat])
        else:
            move = partial(level.move, game.view(seat), secret=secret)
            apply = partial(play_answer, play, secret=secret)
            decision = _Decision(situation, move, apply, session.dealer.bot_stream)
        self._decision, self._failed_in = decision, None
        self._pause.cancel()
        self._patience.set(SECONDS_UNTIL_SLOW, partial(session.run_and_publish, say_slow))
        return decision

    def _decide_now(self, wanted: Callable[[], _Situation | None]) -> bool:
        """Returns whether there was anything to decide."""
        with locked():
            if self._session.closed or not (situation := wanted()):
                return False
            decision = self._begin(situation)
        conclude = self._think(decision, lambda: decision.ask(decision.rng))
        with self._session.change():
            conclude()
        return True

    def _decide_in_background(self, decision: _Decision) -> None:
        if self._decision is decision:
            ask = partial(decision.background_call.run, lambda: decision.ask(decision.rng))
            self._session.run_and_publish(self._think(decision, ask))

    def _think(self, decision: _Decision, ask: Callable[[], object]) -> Callable[[], None]:
        """Call the bot. What is returned applies its answer or raises its error, and needs the lock."""
        try:
            return partial(self._conclude, decision, ask(), None)
        except BaseException as error:
            return partial(self._conclude, decision, None, error)

    def _conclude(self, decision: _Decision, answer: object, error: BaseException | None) -> None:
        if self._decision is not decision and not isinstance(error, KeyboardInterrupt):
            return
        self._drop_decision()
        decision.stream.bit_generator.state = decision.rng.bit_generator.state
        try:
            if error:
                raise error
            decision.apply(answer)
        except BaseException:
            self._failed_in, other = decision.situation, 1 - decision.situation.seat
            if self._session.match.phase == "setup" and not self._session.match.seats[other].level:
                self._session.act(other, wire.Withdraw())  # So that Start battle tries again.
            raise

    def _abandon_decision(self) -> None:
        """A quick bot is left to finish, since an interrupt could leave its own state half made."""
        decision = self._decision
        if decision and not decision.situation.level.built_in:
            grace = 0 if decision.slow else SECONDS_UNTIL_SLOW
            self._session.scheduler.call_later(grace, decision.background_call.interrupt)
        self._drop_decision()

    def _drop_decision(self) -> None:
        self._decision = None
        self._patience.cancel()
