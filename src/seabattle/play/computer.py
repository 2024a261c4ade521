"""Plays each seat that is a bot's. A bot thinks between steps, and its move counts if nothing changed."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from numpy.random import Generator

from seabattle.play.kind import Level, name_of, play_answer
from seabattle.play.match import POINTS, By, Mover
from seabattle.play.session import Session, Settled
from seabattle.screens.background import Interruptible
from seabattle.screens.dispatcher import deferring, dispatched
from seabattle.screens.screen import Closed, Event, Timer
from seabattle.sea.errors import checked_bot, one_of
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
    ask: Callable[[Generator], object]
    apply: Callable[[Any], object]
    stream: Generator
    slow: bool = False

    def __post_init__(self) -> None:
        # A decision that is dropped must not move the stream, or a seed would depend on timing.
        self.rng = deepcopy(self.stream)
        self.background_call = Interruptible()


class Computer:
    def __init__(self, session: Session[Any], fleet_streams: Sequence[Generator], stream: Generator) -> None:
        self._session, self._fleet_streams, self._move_stream = session, fleet_streams, stream
        self.levels = session.kind.levels()
        """The built-in levels, and the user's own bot if one has been given."""
        self.pace = "normal"
        self.trouble: Literal["slow", "failed"] | None = None
        self._decision: _Decision | None = None
        self._failed_in: _Situation | None = None
        self._pause, self._patience = Timer(session), Timer(session)
        self._holding_threads: list[int] = []
        session.subscribe(self._hear)

    def level_name(self, level: object) -> str:
        """For a level's name or a bot. A user's bot takes the place of their last one."""
        if not callable(level):
            return one_of(level, "level, unless it is a bot,", self.levels)
        for known in self.levels.values():
            if known.bot is level:
                return known.name
        name = name_of(checked_bot(level, "level"))
        if name in POINTS:
            name = f"my {name}"
        self.levels = {each: known for each, known in self.levels.items() if known.built_in}
        self.levels[name] = Level(name, level)
        return name

    # For a call from Python. The bot runs on the caller's thread, so its errors and Ctrl-C arrive there.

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
        with deferring(), self.held():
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
            _Situation(match.id, session.tick, seat, self.levels[level])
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
        instant = self.pace == "instant"
        return session.match.phase == "setup" or session.kind.simultaneous or instant

    def _hear(self, event: Event) -> None:
        if isinstance(event, Closed):
            self._abandon_decision()
        elif isinstance(event, Settled):
            self._advance()

    def _advance(self) -> None:
        session = self._session
        if self._decision and self._decision.situation not in self._bots_to_move():
            self._abandon_decision()
        while session.match.phase == "setup" and (due := self._due()) and not due.level.hides:
            session.match.start(due.seat, on_page=False)
            if session.match.started:
                return  # The session announces the start, and then settles again.
        if self._failed_in != self._due():
            self._failed_in = None
        if not self._free_to_move() or (self.pace == "step" and not self._immediate):
            self._pause.cancel()
        elif not self._immediate:
            if not self._pause.pending:
                self._pause.set(SECONDS_BETWEEN_SHOTS, self.step)
        elif threading.get_ident() not in self._holding_threads:
            self.step()
        slow = self._decision and self._decision.slow
        self.trouble = "slow" if slow else "failed" if self._failed_in else None

    def step(self) -> None:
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
            session.match.lay(seat, layout)
            session.match.start(seat, on_page=False)

        def play(move: object) -> None:
            session.match.play(seat, move, Mover(By.BOT, level.name, level))

        def say_slow() -> None:
            decision.slow = True

        if session.match.phase == "setup":
            ask = partial(level.hide, game.rules)
            decision = _Decision(situation, ask, lay, self._fleet_streams[seat])
        else:
            move = partial(level.move, game.view(seat), secret=secret)
            apply = partial(play_answer, play, secret=secret)
            decision = _Decision(situation, move, apply, self._move_stream)
        self._decision, self._failed_in = decision, None
        self._pause.cancel()
        self._patience.set(SECONDS_UNTIL_SLOW, say_slow)
        return decision

    def _decide_now(self, wanted: Callable[[], _Situation | None]) -> bool:
        """Returns whether there was anything to decide."""
        if not (decision := self._begin_if_wanted(wanted)):
            return False
        self._session.change(self._think(decision, lambda: decision.ask(decision.rng)))
        return True

    @dispatched
    def _begin_if_wanted(self, wanted: Callable[[], _Situation | None]) -> _Decision | None:
        situation = None if self._session.closed else wanted()
        return self._begin(situation) if situation else None

    def _decide_in_background(self, decision: _Decision) -> None:
        if self._decision is decision:
            ask = partial(decision.background_call.run, lambda: decision.ask(decision.rng))
            self._session.run_and_publish(self._think(decision, ask))

    def _think(self, decision: _Decision, ask: Callable[[], object]) -> Callable[[], None]:
        """Call the bot. What is returned is the step that applies its answer or raises its error."""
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
                self._session.match.set_ready(other, False)  # So that Start battle tries again.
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
