"""Gives a new board a head start over its own background work, which would compete for the interpreter."""

import threading

from seabattle.play.screens.scheduler import Action, Cancellable, Scheduler, default_scheduler
from seabattle.widgets.kernel import watched

_LONGEST_HOLD = 1.0


class HeadStart:
    """A scheduler that holds submitted work until the board is drawn. One that is never shown times out."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._lock = scheduler, threading.Lock()
        self._held: list[Action] | None = []
        scheduler.call_later(_LONGEST_HOLD, self.release)

    def now(self) -> float:
        return self._scheduler.now()

    def call_later(self, seconds: float, action: Action) -> Cancellable:
        return self._scheduler.call_later(seconds, action)

    def submit(self, action: Action) -> None:
        with self._lock:
            if self._held is not None:
                self._held.append(action)
                return
        self._scheduler.submit(action)

    def release(self) -> None:
        with self._lock:
            held, self._held = self._held, None
        for action in held or ():
            self._scheduler.submit(action)


def page_scheduler() -> Scheduler:
    """The scheduler for a new widget."""
    return HeadStart(default_scheduler()) if watched() else default_scheduler()
