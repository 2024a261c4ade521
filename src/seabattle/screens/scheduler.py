"""Time, threads and interrupts. Nothing else in a game starts a thread or reads a clock."""

import asyncio
import ctypes
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from typing import Protocol, TypeVar

from seabattle.screens.dispatcher import start_after_step

IN_BROWSER = sys.platform == "emscripten"
"""True in Pyodide, the Python that runs inside a web page. It has one thread, and cannot listen on a port."""

_USUAL_SWITCH_INTERVAL, _SWITCH_INTERVAL_AT_WORK = sys.getswitchinterval(), 0.0005

Action = Callable[[], object]


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Scheduler(ABC):
    def now(self) -> float:
        """Seconds since some fixed moment."""
        return time.monotonic()

    @abstractmethod
    def call_later(self, seconds: float, action: Action) -> Cancellable: ...

    def submit(self, action: Action) -> None:
        """Run `action` soon, and not as part of this call."""
        self.call_later(0, action)


class ThreadScheduler(Scheduler):
    """For a kernel: threads run on time even while a cell runs, where asyncio's timers stall.

    Each thread gets its caller's context, because ipykernel 7.0 cannot send to a page without it.
    """

    def __init__(self) -> None:
        self._workers: set[int] = set()

    def call_later(self, seconds: float, action: Action) -> Cancellable:
        timer = threading.Timer(seconds, copy_context().run, [action])
        timer.daemon, timer.name = True, "seabattle-timer"
        start_after_step(timer)
        return timer

    def submit(self, action: Action) -> None:
        work = partial(copy_context().run, self._work, action)
        start_after_step(threading.Thread(target=work, name="seabattle-work", daemon=True))

    def _work(self, action: Action) -> None:
        """A reply passes through several threads, and each would wait 5 ms for a busy worker's GIL."""
        self._workers.add(threading.get_ident())
        sys.setswitchinterval(_SWITCH_INTERVAL_AT_WORK)
        try:
            action()
        finally:
            self._workers.remove(threading.get_ident())
            if not self._workers:
                sys.setswitchinterval(_USUAL_SWITCH_INTERVAL)


def threads_at_work() -> bool:
    """Whether a `ThreadScheduler` has a call running or still to come."""
    return any(thread.name in ("seabattle-timer", "seabattle-work") for thread in threading.enumerate())


class AsyncioScheduler(Scheduler):
    """For Python in a browser, which cannot start a thread."""

    def call_later(self, seconds: float, action: Action) -> Cancellable:
        return asyncio.get_running_loop().call_later(seconds, action)


_default: Scheduler = AsyncioScheduler() if IN_BROWSER else ThreadScheduler()


def default_scheduler() -> Scheduler:
    """The scheduler that a new widget is given."""
    return _default


def use_scheduler(scheduler: Scheduler) -> None:
    """Give this scheduler to the widgets made from now on."""
    global _default
    _default = scheduler


T = TypeVar("T")


class Abandoned(BaseException):
    """Nobody wants this call's answer any more."""


class Interruptible:
    """A loop in Python that never ends would slow the whole kernel. One inside a C call cannot be stopped."""

    def __init__(self) -> None:
        self._thread: int | None = None

    def run(self, call: Callable[[], T]) -> T:
        try:
            self._thread = threading.get_ident()
            return call()
        finally:
            self._thread = None

    def interrupt(self) -> None:
        """Raise `Abandoned` in the call, if it is still running."""
        if thread := self._thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Abandoned))
