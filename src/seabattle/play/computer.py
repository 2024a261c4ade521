"""The computer as an opponent. Its bot thinks outside the lock, and its move counts if nothing changed."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from seabattle.play.levels import Level, play_answer
from seabattle.play.match import By, Mover
from seabattle.play.names import Foe
from seabattle.play.opponent import Opponent
from seabattle.play.screens.interrupts import Interruptible
from seabattle.play.screens.locking import Timer, locked
from seabattle.sea.duel import OPPONENT, PLAYER

if TYPE_CHECKING:
    from seabattle.play.session import Session

SECONDS_BETWEEN_SHOTS = 0.7
SECONDS_UNTIL_SLOW = 2.0


class Situation(NamedTuple):
    """A decision holds only while none of these changes."""

    match_id: str
    tick: int
    level: Level


@dataclass(eq=False)
class _Decision:
    """One call to the bot, for a move or for its fleet."""

    situation: Situation
    ask: Callable[[np.random.Generator], Any]
    apply: Callable[[Any], object]
    stream: np.random.Generator
    slow: bool = False

    def __post_init__(self) -> None:
        # A decision that is dropped must not move the stream, or a seed would depend on timing.
        self.rng = deepcopy(self.stream)
        self.background_call = Interruptible()


class Computer(Opponent):
    def __init__(self, session: Session[Any]) -> None:
        super().__init__(session)
        self._decision: _Decision | None = None
        self._failed_in: Situation | None = None
        self._pause, self._patience = Timer(session.scheduler), Timer(session.scheduler)

    def foe(self, seat: int) -> Foe:
        return Foe(self.session.kind.computer)

    def name(self, seat: int) -> str:
        return self.session.level.title if seat == OPPONENT else super().name(seat)

    def status(self, seat: int) -> str | None:
        title = self.session.level.title
        if self._decision and self._decision.slow:
            return f"{title} is still thinking. You can wait, choose another level, or start a new game."
        if self._due and self._failed:
            return f"{title} could not move. Press Try again, or choose another level."
        return None

    @property
    def bot_failed(self) -> bool:
        return self._due and self._failed

    def rematch(self, seat: int) -> None:
        self.session.new_game()

    def advance(self) -> None:
        if self._decision and (self._decision.situation != self._situation or self.session.match.game.over):
            self._abandon_decision()
        match = self.session.match
        if match.phase == "setup" and match.ready[PLAYER] and not self.session.level.hides:
            self.session.start(OPPONENT)
        if self._free_to_move and self._immediate:
            if not self.session.caller_waits:
                self.step()
        elif not self._free_to_move or self.session.preferences.pace == "step":
            self._pause.cancel()
        elif not self._pause.pending:
            self._pause.set(SECONDS_BETWEEN_SHOTS, partial(self.session.run_and_publish, self.step))

    def step(self) -> None:
        if self._due and not self._decision:
            if self._failed:
                self.session.clear_error()
            self.session.scheduler.submit(partial(self._decide_in_background, self._begin()))

    def finish_turn(self) -> None:
        while self._decide_now(lambda: self._due):
            pass

    def catch_up(self) -> None:
        while self._decide_now(lambda: self._free_to_move and self._immediate):
            pass

    def move_first(self) -> None:
        self._decide_now(lambda: OPPONENT in self.session.match.game.waiting_for)

    def close(self) -> None:
        self._pause.cancel()
        self._abandon_decision()

    @property
    def _situation(self) -> Situation:
        return Situation(self.session.match.id, self.session.tick, self.session.level)

    @property
    def _due(self) -> bool:
        """Whether the match is waiting for the computer alone."""
        match = self.session.match
        if match.phase == "setup":
            return match.ready[PLAYER]
        return bool(match.game.waiting_for == (OPPONENT,))

    @property
    def _failed(self) -> bool:
        return self._failed_in == self._situation

    @property
    def _free_to_move(self) -> bool:
        """A bot that has failed would only fail again, so it waits to be asked."""
        return self._due and not self._decision and not self._failed

    @property
    def _immediate(self) -> bool:
        session = self.session
        return (
            session.match.phase == "setup"
            or session.kind.simultaneous
            or session.preferences.pace == "instant"
        )

    def _begin(self) -> _Decision:
        self._abandon_decision()
        session, game = self.session, self.session.match.game
        level, secret = session.kind.as_it_stands(session.level, game.rules), session.kind.simultaneous
        if session.match.phase == "setup":
            ask = partial(level.hide, game.rules)
            decision = _Decision(
                self._situation, ask, self._lay_fleet, session.dealer.fleet_streams[OPPONENT]
            )
        else:
            play = partial(session.play, OPPONENT, mover=Mover(By.BOT, level.name, level))
            decision = _Decision(
                self._situation,
                partial(level.move, game.view(OPPONENT), secret=secret),
                partial(play_answer, play, secret=secret),
                session.dealer.bot_stream,
            )

        def say_slow() -> None:
            decision.slow = True

        self._decision, self._failed_in = decision, None
        self._pause.cancel()
        self._patience.set(SECONDS_UNTIL_SLOW, partial(session.run_and_publish, say_slow))
        return decision

    def _decide_now(self, wanted: Callable[[], bool]) -> bool:
        """Decide on the caller's thread, so that errors and Ctrl-C reach it. Returns whether it did."""
        with locked():
            if self.session.closed or self.session.opponent is not self or not wanted():
                return False
            decision = self._begin()
        conclude = self._think(decision, lambda: decision.ask(decision.rng))
        with self.session.change():
            conclude()
        return True

    def _decide_in_background(self, decision: _Decision) -> None:
        if self._decision is decision:
            ask = partial(decision.background_call.run, lambda: decision.ask(decision.rng))
            self.session.run_and_publish(self._think(decision, ask))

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
            self._failed_in = decision.situation
            if self.session.match.phase == "setup":
                self.session.match.ready[PLAYER], self._failed_in = False, None
            raise

    def _lay_fleet(self, layout: Any) -> None:
        self.session.lay(OPPONENT, layout)
        self.session.start(OPPONENT)

    def _abandon_decision(self) -> None:
        """A quick bot is left to finish, since an interrupt could leave its own state half made."""
        decision = self._decision
        if decision and not decision.situation.level.built_in:
            grace = 0 if decision.slow else SECONDS_UNTIL_SLOW
            self.session.scheduler.call_later(grace, decision.background_call.interrupt)
        self._drop_decision()

    def _drop_decision(self) -> None:
        self._decision = None
        self._patience.cancel()
