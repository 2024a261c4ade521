"""Parts of a snapshot that take too long for a click to wait on."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from seabattle.screens.dispatcher import dispatched
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.wire import Pending
from seabattle.sea.cancelling import Cancelled, still_wanted, stop_if_cancelled

T = TypeVar("T")


class _Request(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    queue: Hashable


class Background:
    """Works out the latest request for each slot. Requests in one queue run one at a time, in order.

    `on_done` is called when a result is ready, with the error if the work failed.
    """

    def __init__(self, scheduler: Scheduler, on_done: Callable[[BaseException | None], None]) -> None:
        self._scheduler, self._on_done = scheduler, on_done
        self._wanted: dict[str, _Request] = {}
        self._done: dict[str, tuple[_Request, Any]] = {}
        self._busy_queues: set[Hashable] = set()

    def get(
        self,
        slot: str,
        function: Callable[..., T],
        *arguments: Any,
        queue: Hashable = "maps",
        delay: float = 0,
    ) -> T | Pending | None:
        """`function(*arguments)` if it is ready, and None if it failed.

        An idle queue waits `delay` seconds before it starts.
        """
        request = _Request(function, arguments, queue)
        done, result = self._done.get(slot, (None, None))
        if done == request:
            self._wanted.pop(slot, None)
            return result
        if self._wanted.get(slot) != request:
            self._wanted[slot] = request
        if queue not in self._busy_queues:
            self._busy_queues.add(queue)
            start = partial(self._scheduler.call_later, delay) if delay else self._scheduler.submit
            start(lambda: self._run_next(queue))
        return Pending()

    def wait_until(self, enough: Callable[[], bool]) -> None:
        """Do the waiting work on this thread, the oldest first."""
        while not enough() and (waiting := list(self._wanted.items())):
            self._run(*waiting[0])

    def close(self) -> None:
        self._wanted.clear()
        self._done.clear()

    def _run_next(self, queue: Hashable) -> None:
        if waiting := self._take_next(queue):
            self._run(*waiting)
            self._scheduler.submit(lambda: self._run_next(queue))

    @dispatched
    def _take_next(self, queue: Hashable) -> tuple[str, _Request] | None:
        for slot, request in self._wanted.items():
            if request.queue == queue:
                return slot, request
        self._busy_queues.remove(queue)
        return None

    def _run(self, slot: str, request: _Request) -> None:
        result, error = None, None
        outer = still_wanted.set(lambda: self._wanted.get(slot) is request)
        try:
            with suppress(Cancelled):
                stop_if_cancelled()
                result = request.function(*request.arguments)
        except (Exception, SystemExit) as failure:
            error = failure
        finally:
            still_wanted.reset(outer)
        self._finish(slot, request, result, error)

    @dispatched
    def _finish(self, slot: str, request: _Request, result: object, error: BaseException | None) -> None:
        if self._wanted.get(slot) is request:
            del self._wanted[slot]
            self._done[slot] = request, result
            self._on_done(error)
