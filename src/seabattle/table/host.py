"""Runs changes to shared state under one lock, and tells the pages and listeners about them."""

import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from seabattle.sea.errors import BotError, SeaBattleError, one_of
from seabattle.table.alarm import Alarm
from seabattle.table.slow import SlowResults

Json = dict[str, Any]
Command = Mapping[str, Any]
Handler = Callable[[int, Command], object]


class Query(Exception):
    """A command is held back until the player has been asked this."""


class Host(ABC):
    """Commands come up from a page, and a fresh snapshot goes down.

    A move names the `tick` that it was made at. Every move advances the tick, so a stale or doubled
    click does nothing. A setting says the value it wants, so it is safe at any tick.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.tick = 0
        self.closed = False
        self.error: Json | None = None
        self.notice: str | None = None
        self.moves: dict[str, Handler] = {}
        self.settings: dict[str, Handler] = {"hello": lambda seat, command: None, "dismiss": self._dismiss}
        self.pages: list[Callable[[], object]] = []
        """Each is called when there is a new snapshot to fetch."""
        self.private: list[Callable[[], Json]] = []
        """Each adds to the snapshot of seat 0 alone."""
        self.listeners: list[Callable[[Any], object]] = []
        """Each is called with the player's view after every move."""
        self.slow = SlowResults(self._slow_result_arrived)
        self._unannounced: list[object] = []
        self._detours: dict[int, Host] = {}
        self._alarms: WeakSet[Alarm] = WeakSet()

    @abstractmethod
    def _scene(self, seat: int) -> Json:
        """All that the page in this seat may know."""

    def snapshot(self, seat: int) -> Json:
        if detour := self._detours.get(seat):
            shown = detour.snapshot(0) | self._standing(seat)
            return shown | {"back": True} | ({"error": None} if seat else {})
        snapshot = self._scene(seat) | {"tick": self.tick, "error": None, "notice": None}
        if seat == 0:  # Tracebacks and stored data are the kernel's own business.
            for part in self.private:
                snapshot |= part()
            snapshot |= {"error": self.error, "notice": self.notice}
        return snapshot

    def _standing(self, seat: int) -> Json:
        """The part of the snapshot that stays during a detour."""
        return {}

    def open_detour(self, seat: int, detour: "Host") -> None:
        """Show this seat another screen, such as a replay, until it goes back or the game moves on."""
        detour.lock = self.lock
        detour.pages.append(self.publish)
        detour.settings["back"] = lambda *_: self._detours.pop(seat).close()
        self._detours[seat] = detour

    def _end_detours(self) -> None:
        while self._detours:
            self._detours.popitem()[1].close()

    def alarm(self) -> Alarm:
        alarm = Alarm(self.carry_on)
        self._alarms.add(alarm)
        return alarm

    def admit(self, seat: int, name: str) -> None:  # noqa: B027
        """Refuse a command that this seat may not give."""

    def late_word(self) -> str | None:
        """What to say about a move that was made on an older picture."""
        return None

    def guarded(self, overlay: Callable[[], Any]) -> Any:
        """An overlay's value. If it fails, the board is still drawn, with the error beside it."""
        try:
            return overlay()
        except Exception as error:
            self._record(error)
            return None

    def handle(self, seat: int, command: Command) -> Json:
        """Carry out a page's command and return the reply. This never raises."""
        with self.lock:
            if detour := self._detours.get(seat):
                reply = detour.handle(0, command)
                if detour.closed:
                    self.carry_on(self.follow_up)
                return reply
            try:
                name = one_of(command.get("do"), "A command", self.moves | self.settings)
                if command.get("seat", seat) != seat:
                    raise SeaBattleError("A page can give commands only for its own seat.")
                if self.closed:
                    return {"refused": "This game has been closed."}
                self.admit(seat, name)
                if name in self.moves and command.get("tick") != self.tick:
                    return {"stale": True} | ({"refused": word} if (word := self.late_word()) else {})
                (self.moves | self.settings)[name](seat, command)
            except Query as query:
                return {"ask": str(query)}
            except BotError as error:
                self._record(error)
            except SeaBattleError as refusal:
                return {"refused": str(refusal), "squares": [list(square) for square in refusal.squares]}
            except Exception as error:
                self._record(error)
            # After an error, wait to be asked: a bot that fails would only fail again.
            self.carry_on(self.follow_up if name != "dismiss" else lambda: None)
            return {}

    @contextmanager
    def call(self) -> Iterator[None]:
        """A change made from Python: errors are raised, and slow results are waited for."""
        with self.lock, self.slow.waiting():
            if self.closed:
                raise SeaBattleError("This widget has been closed. Make a new one to play on.")
            try:
                yield
                self.follow_up()
            finally:
                self.publish()
                self._announce()

    def carry_on(self, step: Callable[[], object]) -> None:
        """A change with no caller to raise to: its errors are shown on the page."""
        with self.lock:
            for part in (step, self.publish, self._announce):
                try:
                    if not self.closed:
                        part()
                except Exception as error:
                    self._record(error)
                    self.publish()

    def moved(self, view: object) -> None:
        self.tick += 1
        self._end_detours()
        self._unannounced.append(view)

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.slow.close()
            self._end_detours()
            for alarm in self._alarms:
                alarm.cancel()
            self.private.clear()
            self.pages.clear()
            self.listeners.clear()

    def follow_up(self) -> None:  # noqa: B027
        """Whatever happens by itself after a change."""

    def publish(self) -> None:
        for page in list(self.pages):
            page()

    def _announce(self) -> None:
        failures = []
        while self._unannounced:
            view = self._unannounced.pop(0)
            for listener in list(self.listeners):
                try:
                    listener(view)
                except Exception as error:
                    failures.append(error)
        if failures:
            raise failures[0]

    def _record(self, error: Exception) -> None:
        self.error = {
            "summary": f"{type(error).__name__}: {error}",
            "traceback": "".join(traceback.format_exception(error)),
        }

    def _dismiss(self, seat: int, command: Command) -> None:
        self.error = None

    def _slow_result_arrived(self) -> None:
        self.carry_on(lambda: None)
