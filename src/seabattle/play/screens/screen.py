"""The kernel's side of one page: it carries out commands, and publishes a snapshot after each change."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import msgspec

from seabattle.play.screens import wire
from seabattle.play.screens.background import Background
from seabattle.play.screens.callbacks import Callbacks
from seabattle.play.screens.locking import batch, locked
from seabattle.play.screens.scheduler import Action, Scheduler
from seabattle.play.screens.wire import Command, Envelope, Question, Reply, Snapshot
from seabattle.sea.errors import BotError, SeaBattleError, quote

C = TypeVar("C", bound=Command)
HOST = 0


class _Route(NamedTuple):
    command: type[Command]
    handler: Callable[[int, Any], object]
    question: Callable[[int, Any], Question | None] | None


class Screen(ABC):
    """Seat 0 is the notebook's own page. A game can have a guest's page in seat 1 as well."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.background = Background(scheduler, self._background_done)
        self.callbacks = Callbacks()
        self.tick = 0
        """Advances with every move, so that a command can say which picture it was given on."""
        self.closed = False
        self._error: wire.Failure | None = None
        self._pages: list[Action] = []
        self._routes: dict[str, _Route] = {}
        self._subscreens: dict[int, Screen] = {}
        self.on(wire.Hello, lambda *_: None)
        self.on(wire.Dismiss, lambda *_: self.clear_error())

    @abstractmethod
    def scene(self, seat: int) -> Snapshot:
        """All that the page in this seat may know."""

    def on(
        self,
        command: type[C],
        handler: Callable[[int, C], object],
        question: Callable[[int, C], Question | None] | None = None,
    ) -> None:
        """Call `handler(seat, command)` for each such command.

        If `question(seat, command)` returns one, the player must say yes first. It runs outside the lock.
        """
        self._routes[str(command.__struct_config__.tag)] = _Route(command, handler, question)

    def on_publish(self, refresh: Action) -> None:
        """Call `refresh()`, under the lock, whenever there may be a new snapshot."""
        self._pages.append(refresh)

    def snapshot(self, seat: int) -> Snapshot:
        if subscreen := self._subscreens.get(seat):
            shown = subscreen.snapshot(HOST)
            shown.back = True
        else:
            shown = self.scene(seat)
            shown.tick, shown.error = self.tick, self._error
        if seat != HOST:  # A traceback is the kernel's own business.
            shown.error = None
        return shown

    def handle(self, seat: int, message: Mapping[str, Any]) -> Reply:
        """Carry out a page's command, and return the reply. This never raises."""
        if subscreen := self._subscreens.get(seat):
            return subscreen.handle(HOST, message)
        reply = Reply()
        with self._errors_shown(), batch():
            try:
                reply = self._carry_out(seat, message)
            except BotError:
                raise
            except SeaBattleError as refusal:
                reply = Reply(refused=str(refusal), squares=[(int(r), int(c)) for r, c in refusal.squares])
        reply.id = str(message.get("id", ""))
        return reply

    def _carry_out(self, seat: int, message: Mapping[str, Any]) -> Reply:
        envelope, route, command = self._decode(seat, message)

        def stale() -> bool:
            return command.needs_tick and envelope.tick != self.tick

        must_ask = not envelope.sure and not stale()
        if must_ask and route.question and (question := route.question(seat, command)):
            return Reply(ask=question)
        if command.slow and not stale():
            answer = route.handler(seat, command)
            return answer if isinstance(answer, Reply) else Reply()
        with self.change():
            self.admit(seat)
            if stale():
                return Reply(stale=True, refused=self.stale_message())
            route.handler(seat, command)
        return Reply()

    def _decode(self, seat: int, message: Mapping[str, Any]) -> tuple[Envelope, _Route, Command]:
        try:
            envelope = msgspec.convert(message, Envelope)
            route = self._routes.get(envelope.do)
            if route is None:
                raise SeaBattleError(f"This screen has no command {quote(envelope.do)}.")
            command = msgspec.convert(message, route.command)
        except msgspec.ValidationError as error:
            raise SeaBattleError(f"That is not a command: {error}.") from None
        if envelope.seat not in (None, seat):
            raise SeaBattleError("A page can give commands only for its own seat.")
        if seat != HOST and not command.guest_may:
            raise SeaBattleError("Only the host can do that.")
        return envelope, route, command

    def admit(self, seat: int) -> None:  # noqa: B027
        """Refuse a command from a seat that nobody has now."""

    def stale_message(self) -> str | None:
        """What to say about a move that was made on an older picture."""
        return None

    @contextmanager
    def change(self) -> Iterator[None]:
        """Change the screen under the lock, and publish it. Errors are raised."""
        with locked():
            if self.closed:
                raise SeaBattleError("This widget has been closed. Make a new one to play on.")
            try:
                yield
            finally:
                self.after_change()
                self.publish()

    def run_and_publish(self, action: Action = lambda: None) -> None:
        """A change with no caller to raise to, such as a timer's. Its errors are shown on the page."""
        with self._errors_shown(), locked():
            if not self.closed:
                with self.change():
                    action()

    def after_change(self) -> None:  # noqa: B027
        """Start or stop whatever happens by itself."""

    def publish(self) -> None:
        for refresh in self._pages:
            refresh()

    def moved(self, view: object) -> None:
        """The position has changed. `view` is what the callbacks hear."""
        self.tick += 1
        self.close_subscreens()
        self.callbacks.announce(view)

    def open_subscreen(self, seat: int, subscreen: Screen) -> None:
        """Show this seat another screen, such as a replay, until it goes back or the game moves on."""

        def go_back(*_: object) -> None:
            self.close_subscreen(seat)
            self.publish()

        subscreen.on_publish(self.publish)
        subscreen.on(wire.Back, go_back)
        self.close_subscreen(seat)
        self._subscreens[seat] = subscreen

    def close_subscreens(self) -> None:
        for seat in list(self._subscreens):
            self.close_subscreen(seat)

    def close_subscreen(self, seat: int) -> None:
        if subscreen := self._subscreens.pop(seat, None):
            subscreen.close()

    def show_error(self, error: BaseException) -> None:
        self._error = wire.Failure(
            f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error))
        )

    def clear_error(self) -> None:
        self._error = None

    def close(self) -> None:
        with locked():
            self.closed = True
            self.background.close()
            self.callbacks.clear()
            self.close_subscreens()
            self._pages.clear()

    @contextmanager
    def _errors_shown(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            with locked():
                self.show_error(error)
                self.publish()

    def _background_done(self, error: BaseException | None) -> None:
        if error:
            self.show_error(error)
        self.run_and_publish()
