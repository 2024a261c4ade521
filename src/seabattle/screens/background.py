"""Timers, threads and the one queue for slow work. Nothing else in a game starts a thread or reads a clock.

The queue is for work that a click cannot wait on, such as a map or a review. It has lanes, and each does one
job at a time. `NOW` is for what is on a board. `LATER` is for what can follow, and begins nothing while `NOW`
is busy. A user's code may never return, so it is given a lane of its own, under any other name.
"""

import asyncio
import ctypes
import math
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterator
from contextvars import copy_context
from functools import partial
from threading import RLock
from typing import Protocol, TypeVar, overload
from weakref import WeakValueDictionary

from seabattle.screens.dispatcher import dispatched, give_way, start_after_step
from seabattle.screens.wire import Pending
from seabattle.sea.supervision import Cancelled, still_wanted, stop_if_cancelled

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


NOW, LATER = "now", "later"
_SECONDS_BETWEEN_PROGRESS = 0.25


class _Job:
    """One call, shared by all the screens that ask for it. A generator takes a turn for each value."""

    def __init__(
        self, function: Callable[..., object], arguments: tuple[object, ...], lane: Hashable
    ) -> None:
        self.call, self.lane, self.context = (function, arguments), lane, copy_context()
        self.askers: set[Background] = set()
        """The screens that have yet to hear how it ended."""
        self.result: object = Pending()
        self.error: BaseException | None = None
        self.done = False
        self.steps: Generator[object, None, None] | None = None
        self.published_at = -math.inf
        self._turn = RLock()

    def take_turn(self) -> None:
        with self._turn:
            if self.done:
                return
            outer = still_wanted.set(self._is_wanted)
            try:
                self._advance()
            except Cancelled:
                pass
            except (Exception, SystemExit) as error:
                self.result, self.error, self.done = None, error, True
            finally:
                still_wanted.reset(outer)

    def _is_wanted(self) -> bool:
        give_way()
        return bool(self.askers)

    def _advance(self) -> None:
        stop_if_cancelled()
        function, arguments = self.call
        # A generator that is interrupted cannot go on, so it is put back only after a whole turn.
        work, self.steps = self.steps or function(*arguments), None
        if not isinstance(work, Generator):
            self.result, self.done = work, True
            return
        try:
            self.result, self.steps = next(work), work
        except StopIteration:
            self.done = True


class _Queue:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._jobs: WeakValueDictionary[Hashable, _Job] = WeakValueDictionary()
        """A job, and so its result, lasts for as long as some screen has it in a slot."""
        self._waiting: list[_Job] = []
        self._busy_lanes: set[Hashable] = set()

    def job_for(self, function: Callable[..., object], arguments: tuple[object, ...], lane: Hashable) -> _Job:
        try:
            job = self._jobs.get((function, arguments))
        except TypeError:  # An argument such as a list can change, so the job is not shared.
            return _Job(function, arguments, lane)
        if job is None or job.error:
            job = self._jobs[function, arguments] = _Job(function, arguments, lane)
        return job

    def add(self, job: _Job) -> None:
        if job not in self._waiting:
            self._waiting.append(job)
        self._start_turns()

    def announce(self, job: _Job) -> None:
        """Publishing calls a user's observers, so it is kept out of the job's lane."""
        if job.done or self.scheduler.now() >= job.published_at + _SECONDS_BETWEEN_PROGRESS:
            job.published_at = self.scheduler.now()
            for asker in list(job.askers):
                self.scheduler.submit(partial(asker.hear, job))

    def _start_turns(self) -> None:
        """Jobs that have not begun go first, so that none waits for the whole of a long one."""
        self._waiting = [job for job in self._waiting if job.askers and not job.done]
        for job in sorted(self._waiting, key=lambda job: (job.lane == LATER, job.steps is not None)):
            if job.lane not in self._busy_lanes and not (job.lane == LATER and NOW in self._busy_lanes):
                self._busy_lanes.add(job.lane)
                job.context.run(self.scheduler.submit, partial(self._run, job))

    def _run(self, job: _Job) -> None:
        try:
            job.take_turn()
        finally:
            self._end_turn(job)

    @dispatched
    def _end_turn(self, job: _Job) -> None:
        self.announce(job)
        self._busy_lanes.remove(job.lane)
        self._start_turns()


_queues: WeakValueDictionary[int, _Queue] = WeakValueDictionary()
"""By the scheduler's id. Outside the tests, a process has one scheduler."""
_locks: WeakValueDictionary[int, RLock] = WeakValueDictionary()


def lock_of(bot: object) -> RLock:
    """A user's bot is not written for threads, so whoever calls it holds this."""
    return _locks.setdefault(id(bot), RLock())


class Background:
    """What one screen wants of the queue: the latest request in each of its slots.

    `publish` is called whenever there is a new result, as a screen's `run_and_publish` is: with an action to
    run in its step, which raises the job's error if it failed.
    """

    def __init__(self, scheduler: Scheduler, publish: Callable[[Action], None]) -> None:
        self._queue, self._publish = _queues.setdefault(id(scheduler), _Queue(scheduler)), publish
        self._slots: dict[str, _Job] = {}
        self._delayed: set[str] = set()
        self.held = False
        """While this is set, the screen's work waits for `release`."""

    @overload
    def get(
        self, slot: str, function: Callable[..., Iterator[T]], *arguments: object, queue: Hashable = NOW
    ) -> T | Pending | None: ...

    @overload
    def get(
        self,
        slot: str,
        function: Callable[..., T],
        *arguments: object,
        queue: Hashable = NOW,
        delay: float = 0,
    ) -> T | Pending | None: ...

    @dispatched
    def get(
        self,
        slot: str,
        function: Callable[..., object],
        *arguments: object,
        queue: Hashable = NOW,
        delay: float = 0,
    ) -> object:
        """`function(*arguments)` if it is ready, and None if it failed.

        Of a generator it is the latest value. A new job joins the lane `queue` after `delay` seconds.
        """
        job = self._slots.get(slot)
        if job is None or job.call != (function, arguments):
            earlier, job = job, self._queue.job_for(function, arguments, queue)
            self._slots[slot] = job
            if earlier and earlier not in self._slots.values():
                earlier.askers.discard(self)
            if not job.done:
                job.askers.add(self)
                if not delay:
                    self._enqueue(slot)
                elif slot not in self._delayed:
                    self._delayed.add(slot)
                    self._queue.scheduler.call_later(delay, partial(self._end_delay, slot))
        return job.result

    def _enqueue(self, slot: str) -> None:
        if not self.held and slot in self._slots:
            self._queue.add(self._slots[slot])

    @dispatched
    def _end_delay(self, slot: str) -> None:
        self._delayed.remove(slot)
        self._enqueue(slot)

    @dispatched
    def release(self) -> None:
        self.held = False
        for slot in self._slots:
            if slot not in self._delayed:
                self._enqueue(slot)

    def wait_until(self, enough: Callable[[], bool]) -> None:
        """Do the screen's waiting work on this thread, even if it is held."""
        while not enough() and (waiting := [job for job in list(self._slots.values()) if self in job.askers]):
            job = min(waiting, key=lambda job: job.lane == LATER)
            job.take_turn()
            self.hear(job)
            self._queue.announce(job)

    def hear(self, job: _Job) -> None:
        def note_the_end() -> None:
            if job.done and self in job.askers:
                job.askers.remove(self)
                if job.error:
                    raise job.error

        if self in job.askers:
            self._publish(note_the_end)

    def close(self) -> None:
        """Give up all the work that has been asked for so far."""
        for job in self._slots.values():
            job.askers.discard(self)
        self._slots.clear()
