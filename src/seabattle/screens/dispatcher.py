"""The dispatcher runs one step at a time, whichever thread asks. It is the only code that takes the lock.

A step is a short piece of work that reads or changes screens, such as a command or a timer's call. One lock
for all screens means that a match can pass between widgets, and that no two screens can deadlock. So nothing
slow, and no code of a user's, belongs in a step: that goes to `after_step`, or to a command's `prepare`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from seabattle.screens.scheduler import Action

_lock = threading.RLock()
P = ParamSpec("P")
T = TypeVar("T")


class _ThisThread(threading.local):
    in_step = False
    deferred: list[Action] | None = None


_this_thread = _ThisThread()


def dispatch(step: Callable[[], T]) -> T:
    """Run `step` when no other is running. Within a step, it simply runs as part of that one."""
    with deferring(), _lock:
        outer, _this_thread.in_step = _this_thread.in_step, True
        try:
            return step()
        finally:
            _this_thread.in_step = outer


def dispatched(function: Callable[P, T]) -> Callable[P, T]:
    """Marks a function that any thread may call. Each call is one step."""

    @wraps(function)
    def as_step(*arguments: P.args, **options: P.kwargs) -> T:
        return dispatch(lambda: function(*arguments, **options))

    return as_step


def in_step() -> bool:
    return _this_thread.in_step


def after_step(action: Action) -> None:
    """Run `action` on this thread, once the step is over."""
    if _this_thread.deferred is None:
        action()
    else:
        _this_thread.deferred.append(action)


@contextmanager
def deferring() -> Iterator[None]:
    """Hold back this thread's `after_step` actions until the block ends. All run, even if one fails."""
    if _this_thread.deferred is not None:
        yield
        return
    actions: list[Action] = []
    _this_thread.deferred = actions
    try:
        yield
    finally:
        _this_thread.deferred = None
        run_all(iter(actions))


def run_all(actions: Iterator[Action]) -> None:
    """Run every action, and then raise the first error, if there was one."""
    errors = []
    for action in actions:
        try:
            action()
        except Exception as error:
            errors.append(error)
    if errors:
        raise errors[0]
