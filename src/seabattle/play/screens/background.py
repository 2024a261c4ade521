"""Parts of a snapshot that take too long for a click to wait on."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from seabattle.play.screens.locking import locked
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.wire import Pending

T = TypeVar("T")


class _Job(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    queue: Hashable


class Background:
    """Works out the latest request for each slot. Jobs in one queue run one at a time, in order.

    `on_done` is called when a result is ready, with the error if the job failed.
    """

    def __init__(self, scheduler: Scheduler, on_done: Callable[[BaseException | None], None]) -> None:
        self._scheduler, self._on_done = scheduler, on_done
        self._wanted: dict[str, _Job] = {}
        self._done: dict[str, tuple[_Job, Any]] = {}
        self._busy_queues: set[Hashable] = set()

    def get(
        self, slot: str, function: Callable[..., T], *arguments: Any, queue: Hashable = "maps"
    ) -> T | Pending | None:
        """`function(*arguments)` if it is ready, and None if it failed. Call this under the lock."""
        job = _Job(function, arguments, queue)
        done, result = self._done.get(slot, (None, None))
        if done == job:
            self._wanted.pop(slot, None)
            return result
        self._wanted[slot] = job
        if queue not in self._busy_queues:
            self._busy_queues.add(queue)
            self._scheduler.submit(lambda: self._run_next(queue))
        return Pending()

    def close(self) -> None:
        self._wanted.clear()
        self._done.clear()

    def _run_next(self, queue: Hashable) -> None:
        with locked():
            waiting = [(slot, job) for slot, job in self._wanted.items() if job.queue == queue]
            if not waiting:
                self._busy_queues.remove(queue)
                return
        slot, job = waiting[0]
        result, error = None, None
        try:
            result = job.function(*job.arguments)
        except (Exception, SystemExit) as failure:
            error = failure
        with locked():
            self._scheduler.submit(lambda: self._run_next(queue))
            if self._wanted.get(slot) == job:
                del self._wanted[slot]
                self._done[slot] = job, result
                self._on_done(error)
