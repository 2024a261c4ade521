"""The kernel's side of a page: a screen carries out its connections' commands, and publishes to them."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from inspect import isfunction
from typing import Any, ClassVar, NamedTuple, TypeVar

import msgspec

from seabattle.screens import wire
from seabattle.screens.background import Action, Background, Cancellable, Scheduler
from seabattle.screens.dispatcher import after_step, deferring, dispatch, dispatched
from seabattle.screens.wire import Command, Envelope, Reply, Snapshot
from seabattle.sea.errors import BotError, SeaBattleError, quote

LINK_CLOSED = "This link has been closed. Ask for a new one."


class Role(Enum):
    OWNER = auto()
    """Whoever runs the kernel."""
    GUEST = auto()


class Connection:
    def __init__(self, role: Role, seat: int | None = None, name: str = "", *, page: bool = True) -> None:
        self.role, self.seat, self.name = role, seat, name
        self.page = page
        """False for a call from Python."""
        self.present = False
        self.screen: Screen | None = None
        self.on_publish: Action = lambda: None
        """Called within a step, whenever there may be a new snapshot."""
        self.inner: Connection | None = None
        """The connection to a subscreen that has taken this one over. This is then its `outer`."""
        self.outer: Connection | None = None

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    @property
    def own_seat(self) -> int:
        if self.seat is None:
            raise SeaBattleError("Only a player can do that, and you are watching.")
        return self.seat

    def check_rights(self, screen: Screen, command: type[Command]) -> None:
        """The one test of who may give which command."""
        if self.screen is not screen:
            raise SeaBattleError(LINK_CLOSED)
        if self.page and command.kernel_only:
            raise SeaBattleError("A page cannot do that.")
        if not (self.is_owner or command.guest_may):
            raise SeaBattleError("Only the host can do that.")
        if command.needs_seat:
            _ = self.own_seat
        if command.needs_name and not (self.name or self.is_owner):
            raise SeaBattleError("Give your name first.")

    def send(self, message: Mapping[str, object]) -> Reply:
        """Pass on a page's command."""
        if screen := self.screen:
            return screen.receive(self, message)
        return Reply(id=str(message.get("id", "")), refused=LINK_CLOSED)

    def snapshot(self) -> Snapshot:
        assert self.screen
        return self.screen.snapshot(self)

    @property
    def on_show(self) -> Screen | None:
        return self.inner.on_show if self.inner else self.screen

    def open_subscreen(self, subscreen: Screen) -> None:
        """A subscreen, such as a replay, takes over until this connection goes back or the game moves on.

        It is the visitor's alone, so even a spectator has a seat at it.
        """
        subscreen.connect(inner := Connection(self.role, 0, self.name))
        inner.on_publish, inner.outer = lambda: self.on_publish(), self
        self.close_subscreen()
        self.inner = inner

    def close_subscreen(self) -> None:
        inner, self.inner = self.inner, None
        if inner and inner.screen:
            inner.screen.close()

    def hang_up(self) -> None:
        """Its screen has sent it away for good."""


T = TypeVar("T")
Method = Callable[..., Any]
M = TypeVar("M", bound=Method)


class Event:
    """What a screen tells its subscribers. They hear it within the step, so they only note what to do."""


class NewPosition(Event):
    """There is another position to see."""


class Closed(Event):
    pass


class _Route(NamedTuple):
    """The methods that carry out one command. They go by name, so that a subclass can override each."""

    command: type[Command]
    commit: str
    ask: str | None
    prepare: str | None
    read_only: bool


def on(
    *commands: type[Command],
    ask: Method | None = None,
    prepare: Method | None = None,
    read_only: bool = False,
) -> Callable[[M], M]:
    """Marks the method of a screen that carries out these commands, as `method(who, command)`, in one step.

    If the method `ask(who, command)` returns a question, a page must say yes to it first. The method
    `prepare(who, command)` does any slow work before the step, and its result is passed as a third argument.
    A `read_only` command only answers, so it needs no step and publishes nothing.
    """

    def mark(method: M) -> M:
        names = method.__name__, ask.__name__ if ask else None, prepare.__name__ if prepare else None
        vars(method)["routes"] = [_Route(command, *names, read_only) for command in commands]
        return method

    return mark


class Screen(ABC):
    """A subclass draws its `scene`, and marks the methods that are its commands with `@on`."""

    _routes: ClassVar[dict[object, _Route]]
    """By the command's tag, which a page sends as "do"."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._routes = {}
        members = [member for base in reversed(cls.__mro__) for member in vars(base).values()]
        for method in filter(isfunction, members):
            for route in vars(method).get("routes", ()):
                tag = route.command.__struct_config__.tag
                if cls._routes.get(tag, route).commit != route.commit:
                    raise TypeError(f"{cls.__name__} has two methods for {route.command.__name__}.")
                cls._routes[tag] = route

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.background = Background(scheduler, self.run_and_publish)
        self.connections: list[Connection] = []
        self.timers: list[Timer] = []
        self.tick = 0
        """Advances with every move, so that a command can say which picture it was given on."""
        self.closed = False
        self.on_changed: Action = lambda: None
        """Called at the end of each change, whichever screen is on show. A widget reads its traits then."""
        self._error: wire.ShownError | None = None
        self._subscribers: list[Callable[[Event], object]] = []
        self._changing = False

    @abstractmethod
    def scene(self, who: Connection) -> Snapshot:
        """All that this connection may know."""

    # Commands come in

    def receive(self, who: Connection, message: Mapping[str, object]) -> Reply:
        """Carry out a page's command, and return the reply. This never raises."""
        if self.background.held:  # A page speaks only once it is drawn.
            self.background.release()
        if inner := who.inner:
            return inner.send(message)
        reply = Reply()
        with self._errors_shown(), deferring():
            try:
                reply = self._answer(who, message)
            except BotError:
                raise
            except SeaBattleError as refusal:
                reply = Reply(refused=str(refusal), squares=[(int(r), int(c)) for r, c in refusal.squares])
        reply.id = str(message.get("id", ""))
        return reply

    def _answer(self, who: Connection, message: Mapping[str, object]) -> Reply:
        envelope = _decoded(message, Envelope)
        route = self._routes.get(envelope.do)
        if route is None:
            raise SeaBattleError(f"This screen has no command {quote(envelope.do)}.")
        who.check_rights(self, route.command)
        if envelope.seat not in (None, who.seat):
            raise SeaBattleError("A page can give commands only for its own seat.")
        command = _decoded(message, route.command)

        def stale() -> bool:
            return command.needs_tick and envelope.tick != self.tick

        def apply_unless_stale() -> Reply:
            if stale():
                return Reply(stale=True, refused=self.stale_message())
            answer = self.apply(who, command)
            return answer if isinstance(answer, Reply) else Reply()

        must_ask = not envelope.sure and not stale()
        if must_ask and route.ask and (question := getattr(self, route.ask)(who, command)):
            return Reply(ask=question)
        return apply_unless_stale() if route.prepare or route.read_only else dispatch(apply_unless_stale)

    def apply(self, who: Connection, command: Command) -> Any:
        """The one way in, for a page and for Python alike. A refusal is raised."""
        route = self._routes[command.__struct_config__.tag]
        method = getattr(self, route.commit)
        self._require_open()
        who.check_rights(self, route.command)
        if route.read_only:
            return method(who, command)
        prepared = [getattr(self, route.prepare)(who, command)] if route.prepare else []

        def commit() -> object:
            who.check_rights(self, route.command)  # Their link may have closed meanwhile.
            return method(who, command, *prepared)

        return self.change(commit)

    def act(self, command: Command) -> Any:
        """Apply a command that comes from Python, which plays in the first seat."""
        caller = Connection(Role.OWNER, 0, page=False)
        caller.screen = self
        return self.apply(caller, command)

    def stale_message(self) -> str | None:
        """What to say about a move that was made on an older picture."""
        return None

    # Steps

    def read(self, reader: Callable[[], T]) -> T:
        """What `reader` finds while nothing is changing."""
        return dispatch(reader)

    @dispatched
    def change(self, action: Callable[[], T]) -> T:
        """Run `action` as one step, and publish what it changed. Its errors are raised."""
        self._require_open()
        if self._changing:
            return action()
        self._changing = True
        try:
            self.before_change()
            return action()
        finally:
            try:
                audience = self.settle()
            finally:
                self._changing = False
            for connection in list(audience):
                connection.on_publish()
            self.on_changed()

    def run_and_publish(self, action: Action = lambda: None) -> None:
        """A change with no caller to raise to, such as a timer's. Its errors are shown on the page."""
        with self._errors_shown():
            dispatch(lambda: None if self.closed else self.change(action))

    def afterwards(self, action: Action) -> None:
        """Run something slow once this step is over."""
        after_step(action)

    def before_change(self) -> None:  # noqa: B027
        """Catch up with whatever has happened outside a step."""

    def settle(self) -> Iterable[Connection]:
        """Complete a change, and return the connections that may see it."""
        return self.connections

    def _require_open(self) -> None:
        if self.closed:
            raise SeaBattleError("This widget has been closed. Make a new one to play on.")

    # Snapshots and events go out

    def connect(self, who: Connection) -> None:
        who.screen = self
        self.connections.append(who)

    def disconnect(self, who: Connection) -> None:
        who.close_subscreen()
        self.connections.remove(who)
        who.screen = None

    def snapshot(self, who: Connection) -> Snapshot:
        if who.inner:
            shown = who.inner.snapshot()
            shown.back = True
        else:
            shown = self.scene(who)
            shown.tick, shown.error = self.tick, self._error
            if who.is_owner:
                self.annotate(shown)
        self.complete(shown, who)
        if not who.is_owner:  # Tracebacks and warnings about stored data are the owner's business.
            shown.error, shown.notices = None, []
        return shown

    @dispatched
    def still_scene(self, who: Connection) -> dict[str, Any]:
        """For a picture or a saved page: this screen's own scene with the overlay, even under a subscreen."""
        self.annotate(shown := self.scene(who))
        self.complete(shown, who)
        shown.selectable = False
        return dict(msgspec.to_builtins(shown))

    def annotate(self, shown: Snapshot) -> None:  # noqa: B027
        """Add to the owner's scene what they have drawn on it."""

    def complete(self, shown: Snapshot, who: Connection) -> None:  # noqa: B027
        """Add the fields that stay while a subscreen is open."""

    def standing(self, who: Connection) -> dict[str, object]:
        """For a game: its `phase`, `turn`, `over` and `winner`."""
        return {}

    def subscribe(self, subscriber: Callable[[Event], object]) -> None:
        self._subscribers.append(subscriber)

    def announce(self, event: Event) -> None:
        for subscriber in list(self._subscribers):
            subscriber(event)

    def moved(self) -> None:
        self.tick += 1
        for who in list(self.connections):
            who.close_subscreen()
        self.announce(NewPosition())

    @on(wire.Hello)  # noqa: B027
    def greet(self, *_: object) -> None:
        """A page has been drawn, or says that it is still there."""

    @on(wire.Back)
    def go_back(self, who: Connection, _: object) -> None:
        if not who.outer:
            raise SeaBattleError("There is no screen to go back to.")
        who.outer.close_subscreen()
        who.outer.on_publish()

    @dispatched
    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self.background.close()
        for timer in self.timers:
            timer.cancel()
        self.announce(Closed())
        self._subscribers.clear()
        for who in list(self.connections):
            self.disconnect(who)
            who.hang_up()

    # As one of a widget's places (notebook/menu.py)

    def revisit(self, player: str) -> None:  # noqa: B027
        """The player is coming back, or has a new name. This is called outside a step, so it may be slow."""

    def waiting(self) -> wire.Waiting | None:
        """What to tell the player while another place is on show."""
        return None

    # Errors that have no caller to be raised to

    @on(wire.Dismiss)
    def clear_error(self, *_: object) -> None:
        self._error = None

    @contextmanager
    def _errors_shown(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            with suppress(Exception):  # An observer that raised may well raise again on seeing its error.
                self._show_error(error)

    @dispatched
    def _show_error(self, error: BaseException) -> None:
        summary = f"{type(error).__name__}: {error}"
        self._error = wire.ShownError(summary, "".join(traceback.format_exception(error)))
        for who in list(self.connections):
            who.on_publish()


class Timer:
    """At most one pending call, which is made as a change to the screen. Closing the screen cancels it."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._call: Cancellable | None = None
        screen.timers.append(self)

    @property
    def pending(self) -> bool:
        return self._call is not None

    def set(self, seconds: float, action: Action = lambda: None) -> None:
        def fire() -> None:
            if self._call is call:  # It may have been cancelled while it waited for its step.
                self._call = None
                action()

        self.cancel()
        call = self._call = self._screen.scheduler.call_later(
            seconds, partial(self._screen.run_and_publish, fire)
        )

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
        self._call = None


def _decoded(message: Mapping[str, object], struct: type[wire.S]) -> wire.S:
    try:
        return msgspec.convert(message, struct)
    except msgspec.ValidationError as error:
        raise SeaBattleError(f"That is not a command: {error}.") from None
