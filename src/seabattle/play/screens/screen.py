"""The kernel's side of a page: it carries out commands, and publishes a snapshot after each change."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

import msgspec

from seabattle.play import events
from seabattle.play.names import DEFAULT_NAME
from seabattle.play.screens import wire
from seabattle.play.screens.background import Background
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.locking import batch, locked
from seabattle.play.screens.scheduler import Action, Scheduler
from seabattle.play.screens.wire import Command, Envelope, Question, Reply, Snapshot
from seabattle.sea.errors import BotError, SeaBattleError, quote

C = TypeVar("C", bound=Command)


class _Route(NamedTuple):
    command: type[Command]
    handler: Callable[[Connection, Any], object]
    question: Callable[[Connection, Any], Question | None] | None


class Way(NamedTuple):
    """A way onward from a screen. `go` opens a subscreen, and is called outside the lock."""

    go: Callable[[Connection], object]
    question: Callable[[], Question | None] = lambda: None


class _Subscreen(NamedTuple):
    screen: Screen
    connection: Connection


class Screen(ABC):
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.background = Background(scheduler, self._background_done)
        self.connections: list[Connection] = []
        self.tick = 0
        """Advances with every move, so that a command can say which picture it was given on."""
        self.closed = False
        self._error: wire.ShownError | None = None
        self._routes: dict[str, _Route] = {}
        self._subscribers: list[Callable[[events.Event], object]] = []
        self._subscreens: dict[Connection, _Subscreen] = {}
        self._changing = False
        self._ways: Callable[[], Mapping[str, Way]] = dict
        self.on(wire.Hello, lambda *_: None)
        self.on(wire.Dismiss, lambda *_: self.clear_error())

    @abstractmethod
    def scene(self, connection: Connection) -> Snapshot:
        """All that this connection may know."""

    def on(
        self,
        command: type[C],
        handler: Callable[[Connection, C], object],
        question: Callable[[Connection, C], Question | None] | None = None,
    ) -> None:
        """Call `handler(connection, command)` for each such command.

        If `question(connection, command)` returns one, a page must say yes first. It runs outside the lock.
        """
        self._routes[command.tag_name()] = _Route(command, handler, question)

    def ask_first(self, command: type[C], question: Callable[[Connection, C], Question | None]) -> None:
        """Give a question to a command that the screen already takes."""
        self.on(command, self._routes[command.tag_name()].handler, question)

    def offer_ways(self, ways: Callable[[], Mapping[str, Way]]) -> None:
        """`ways()` gives those that are open to the owner now, by name."""

        def chosen(command: wire.GoOnward) -> Way:
            with locked():
                if way := ways().get(command.value):
                    return way
            raise SeaBattleError("That cannot be opened from here just now.")

        self._ways = ways
        self.on(
            wire.GoOnward, lambda who, given: chosen(given).go(who), lambda _, given: chosen(given).question()
        )

    def takes(self, command: type[Command]) -> bool:
        return command.tag_name() in self._routes

    # Commands come in

    def receive(self, connection: Connection, message: Mapping[str, Any]) -> Reply:
        """Carry out a page's command, and return the reply. This never raises."""
        if subscreen := self._subscreens.get(connection):
            return subscreen.connection.send(message)
        reply = Reply()
        with self._errors_shown(), batch():
            try:
                reply = self._answer(connection, message)
            except BotError:
                raise
            except SeaBattleError as refusal:
                reply = Reply(refused=str(refusal), squares=[(int(r), int(c)) for r, c in refusal.squares])
        reply.id = str(message.get("id", ""))
        return reply

    def _answer(self, connection: Connection, message: Mapping[str, Any]) -> Reply:
        envelope = _decoded(message, Envelope)
        route = self._routes.get(envelope.do)
        if route is None:
            raise SeaBattleError(f"This screen has no command {quote(envelope.do)}.")
        connection.check_rights(self, route.command)
        if envelope.seat not in (None, connection.seat):
            raise SeaBattleError("A page can give commands only for its own seat.")
        command = _decoded(message, route.command)

        def stale() -> bool:
            return command.needs_tick and envelope.tick != self.tick

        must_ask = not envelope.sure and not stale()
        if must_ask and route.question and (question := route.question(connection, command)):
            return Reply(ask=question)
        with nullcontext() if command.slow else locked():
            if stale():
                return Reply(stale=True, refused=self.stale_message())
            answer = self.apply(connection, command)
        return answer if isinstance(answer, Reply) else Reply()

    def apply(self, connection: Connection, command: Command) -> object:
        """The one way in, for a page, Python, a bot and the clock alike. A refusal is raised."""
        with nullcontext() if command.slow else self.change():
            connection.check_rights(self, type(command))
            return self._routes[command.tag_name()].handler(connection, command)

    def stale_message(self) -> str | None:
        """What to say about a move that was made on an older picture."""
        return None

    @contextmanager
    def change(self) -> Iterator[None]:
        """Change the screen under the lock. The outermost such block then publishes it."""
        with locked():
            if self.closed:
                raise SeaBattleError("This widget has been closed. Make a new one to play on.")
            if self._changing:
                yield
                return
            self._changing = True
            try:
                yield
            finally:
                try:
                    audience = self.settle()
                finally:
                    self._changing = False
                self.publish(audience)

    def run_and_publish(self, action: Action = lambda: None) -> None:
        """A change with no caller to raise to, such as a timer's. Its errors are shown on the page."""
        with self._errors_shown(), locked():
            if not self.closed:
                with self.change():
                    action()

    def settle(self) -> Iterable[Connection]:
        """Complete a change, and return the connections that may see it."""
        return self.connections

    # Snapshots and events go out

    def connect(self, connection: Connection) -> None:
        connection.screen = self
        self.connections.append(connection)

    def disconnect(self, connection: Connection) -> None:
        self.close_subscreen(connection)
        self.connections.remove(connection)
        connection.screen = None

    def publish(self, audience: Iterable[Connection]) -> None:
        for connection in list(audience):
            connection.on_publish()

    def snapshot(self, connection: Connection) -> Snapshot:
        if subscreen := self._subscreens.get(connection):
            shown = subscreen.connection.snapshot()
            shown.back = True
        else:
            shown = self.scene(connection)
            shown.tick, shown.error = self.tick, self._error
            shown.ways = list(self._ways()) if connection.is_owner else []
        self.complete(shown, connection)
        return connection.visible(shown)

    def complete(self, shown: Snapshot, connection: Connection) -> None:  # noqa: B027
        """Add the fields that stay while a subscreen is open."""

    def subscribe(self, subscriber: Callable[[events.Event], object]) -> None:
        self._subscribers.append(subscriber)

    def announce(self, event: events.Event) -> None:
        for subscriber in list(self._subscribers):
            subscriber(event)

    def moved(self) -> None:
        self.tick += 1
        for connection in list(self._subscreens):
            self.close_subscreen(connection)
        self.announce(events.NewPosition())

    def open_subscreen(
        self,
        connection: Connection,
        subscreen: Screen,
        inner: Connection | None = None,
        before_leaving: Callable[[], Question | None] = lambda: None,
    ) -> None:
        """Show this connection another screen, such as a replay, until it goes back or the game moves on.

        `inner` is the connection to that screen, if it comes with its own.
        """

        def go_back(*_: object) -> None:
            self.close_subscreen(connection)
            connection.on_publish()

        # The screen is theirs alone, so even a spectator has a seat at it.
        inner = inner or Connection(connection.role, 0, connection.name or DEFAULT_NAME)
        inner.on_publish = lambda: connection.on_publish()
        subscreen.on(wire.Back, go_back, lambda *_: before_leaving())
        with self.change():
            if inner.screen is None:
                subscreen.connect(inner)
            self.close_subscreen(connection)
            self._subscreens[connection] = _Subscreen(subscreen, inner)
            self.announce(events.SubscreenOpened(subscreen))

    def close_subscreen(self, connection: Connection) -> None:
        if subscreen := self._subscreens.pop(connection, None):
            subscreen.screen.close()

    def clear_error(self) -> None:
        self._error = None

    def close(self) -> None:
        with locked():
            if self.closed:
                return
            self.closed = True
            self.background.close()
            self.announce(events.Closed())
            self._subscribers.clear()
            for connection in list(self.connections):
                self.disconnect(connection)
                connection.hang_up()

    @contextmanager
    def _errors_shown(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            with locked():
                self._keep_error(error)
                self.publish(self.connections)

    def _keep_error(self, error: BaseException) -> None:
        self._error = wire.ShownError(
            f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error))
        )

    def _background_done(self, error: BaseException | None) -> None:
        if error:
            self._keep_error(error)
        self.run_and_publish()


def _decoded(message: Mapping[str, Any], struct: type[wire.S]) -> wire.S:
    try:
        return msgspec.convert(message, struct)
    except msgspec.ValidationError as error:
        raise SeaBattleError(f"That is not a command: {error}.") from None
