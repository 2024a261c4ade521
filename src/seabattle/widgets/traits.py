"""Traits that are read from a widget's screen and set by its commands, and how their observers are called.

None of them is synced, so a browser can neither read nor set one.
"""

import operator
import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import traitlets

from seabattle.screens.dispatcher import after_step, run_all
from seabattle.screens.scheduler import Action
from seabattle.screens.wire import Command
from seabattle.sea.errors import SeaBattleError

T = TypeVar("T")
Write = Callable[[Any, Any], object]
Same = Callable[[Any, Any], bool]


class ScreenTrait(traitlets.TraitType[T, Any]):
    """It stores nothing, so it cannot disagree with the screen, and a refused value leaves no trace."""

    def __init__(self, read: Callable[[Any], T], write: Write | None, same: Same) -> None:
        super().__init__(read_only=write is None, help=read.__doc__)
        self._read, self._write, self.same = read, write, same

    def get(self, obj: Any, cls: object = None) -> T:
        return self._read(obj)

    def __set__(self, obj: Any, value: Any) -> None:
        self.set(obj, value)

    def set(self, obj: Any, value: Any) -> None:
        if self._write is None:
            raise SeaBattleError(f"{type(obj).__name__}.{self.name} can be read, but not set.")
        self._write(obj, value)


def trait(
    command: Callable[[Any], Command] | None = None, *, write: Write | None = None, same: Same = operator.eq
) -> Callable[[Callable[[Any], T]], ScreenTrait[T]]:
    """Like `@property`, for a trait. Setting it gives the screen `command(value)`, or calls `write`."""
    send = (lambda widget, value: widget._do(command(value))) if command else None
    return lambda read: ScreenTrait(read, send or write, same)


class Notifier:
    """Tells a widget's observers of changes: in order, one call at a time, once the step is over."""

    def __init__(self, widget: traitlets.HasTraits) -> None:
        self._widget = widget
        self._traits = {name: each for name, each in widget.traits().items() if isinstance(each, ScreenTrait)}
        self._told = {name: getattr(widget, name) for name in self._traits}
        self._waiting: deque[Action] = deque()
        self._calling = threading.Lock()

    def note_changes(self) -> None:
        for name, each in self._traits.items():
            if not each.same(self._told[name], getattr(self._widget, name)):
                self.call_soon(partial(self._tell_change, name))

    def note_move(self, view: object) -> None:
        """An opponent's shot leaves the view as it was, so a move is its own type of notification."""
        self.call_soon(partial(self._tell, type="move", name="view", new=view))

    def call_soon(self, action: Action) -> None:
        self._waiting.append(action)
        after_step(self._call_all)

    def _tell_change(self, name: str) -> None:
        """The value is read afresh, since `link` takes a value that is out of date for a broken link."""
        old, new = self._told[name], getattr(self._widget, name)
        if not self._traits[name].same(old, new):
            self._told[name] = new
            self._tell(type="change", name=name, old=old, new=new)

    def _tell(self, **change: object) -> None:
        self._widget.notify_change(traitlets.Bunch(change, owner=self._widget))

    def _call_all(self) -> None:
        # If an observer is running, its thread will come to these calls too, so nobody waits.
        while self._waiting and self._calling.acquire(blocking=False):
            try:
                run_all(self._calls())
            finally:
                self._calling.release()

    def _calls(self) -> Iterator[Action]:
        while self._waiting:
            yield self._waiting.popleft()
