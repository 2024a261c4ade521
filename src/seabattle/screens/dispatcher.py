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

_Action = Callable[[], object]
_LONGEST_PAUSE = 0.05
_steps_begun = 0
_lock = threading.RLock()
P = ParamSpec("P")
T = TypeVar("T")


class _ThisThread(threading.local):
    in_step = False
    gave_way_to = 0
    deferred: list[_Action] | None = None

    def __init__(self) -> None:
        self.threads_to_start: list[threading.Thread] = []


_this_thread = _ThisThread()


def dispatch(step: Callable[[], T]) -> T:
    """Run `step` when no other is running. Within a step, it simply runs as part of that one."""
    global _steps_begun
    if _this_thread.in_step:
        return step()
    with deferring():
        try:
            with _lock:
                _this_thread.in_step = True
                _steps_begun += 1
                return step()
        finally:
            _this_thread.in_step = False
            while _this_thread.threads_to_start:
                _this_thread.threads_to_start.pop(0).start()


def dispatched(function: Callable[P, T]) -> Callable[P, T]:
    """Marks a function that any thread may call. Each call is one step."""

    @wraps(function)
    def as_step(*arguments: P.args, **options: P.kwargs) -> T:
        return dispatch(lambda: function(*arguments, **options))

    return as_step


def in_step() -> bool:
    return _this_thread.in_step


def start_after_step(thread: threading.Thread) -> None:
    """A new thread would compete with the step, whose snapshot someone is waiting for."""
    if _this_thread.in_step:
        _this_thread.threads_to_start.append(thread)
    else:
        thread.start()


def give_way() -> None:
    """Slow work calls this often, and so pauses while another thread runs a step.

    It pauses only once for each, and briefly, since that step may be waiting for something that it holds.
    """
    if _this_thread.gave_way_to != _steps_begun:
        _this_thread.gave_way_to = _steps_begun
        if _lock.acquire(timeout=_LONGEST_PAUSE):
            _lock.release()


def after_step(action: _Action) -> None:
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
    actions: list[_Action] = []
    _this_thread.deferred = actions
    try:
        yield
    finally:
        _this_thread.deferred = None
        run_all(iter(actions))


def run_all(actions: Iterator[_Action]) -> None:
    """Run every action, and then raise the first error, if there was one."""
    errors = []
    for action in actions:
        try:
            action()
        except Exception as error:
            errors.append(error)
    if errors:
        raise errors[0]
