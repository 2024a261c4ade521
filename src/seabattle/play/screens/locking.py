"""The one lock that guards every screen, and the work that waits until it is released.

One lock for all means that a match can pass between widgets, and that no two can deadlock. So nothing slow
and no code of a user's may run under it: such work goes to `after_unlock` or to the scheduler.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from seabattle.play.screens.scheduler import Action, Cancellable, Scheduler


class _Deferred(threading.local):
    actions: list[Action] | None = None


_lock = threading.RLock()
_deferred = _Deferred()


@contextmanager
def batch() -> Iterator[None]:
    """Hold back this thread's `after_unlock` actions until the block ends. All run, even if one fails."""
    if _deferred.actions is not None:
        yield
        return
    actions: list[Action] = []
    _deferred.actions = actions
    try:
        yield
    finally:
        _deferred.actions = None
        run_all(iter(actions))


@contextmanager
def locked() -> Iterator[None]:
    with batch(), _lock:
        yield


def after_unlock(action: Action) -> None:
    if _deferred.actions is None:
        action()
    else:
        _deferred.actions.append(action)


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


class Timer:
    """At most one pending call, which is made under the lock. Set and cancel it under the lock too."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._call: Cancellable | None = None

    @property
    def pending(self) -> bool:
        return self._call is not None

    def set(self, seconds: float, action: Action) -> None:
        def fire() -> None:
            with locked():
                if self._call is call:  # It may have been cancelled while it waited for the lock.
                    self._call = None
                    action()

        self.cancel()
        call = self._call = self._scheduler.call_later(seconds, fire)

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
        self._call = None
