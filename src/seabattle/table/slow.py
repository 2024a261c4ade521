"""Results that take too long for a click to wait on."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class _Job(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def run(self) -> Future[Any]:
        outcome: Future[Any] = Future()
        try:
            outcome.set_result(self.function(*self.arguments))
        except Exception as error:
            outcome.set_exception(error)
        return outcome


class SlowResults:
    """Works out the latest request in each slot on a thread that lives only while there is work."""

    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._lock = threading.Lock()
        self._wanted: dict[str, _Job] = {}
        self._ready: dict[str, tuple[_Job, Future[Any]]] = {}
        self._working = False
        self._waiting = False

    def get(self, slot: str, function: Callable[..., T], *arguments: Any) -> T | None:
        """`function(*arguments)`, or None if it is not ready; `on_ready` is then called when it is."""
        job = _Job(function, arguments)
        with self._lock:
            done, outcome = self._ready.get(slot, (None, None))
            self._wanted.pop(slot, None)
            if done != job and not self._waiting:
                self._wanted[slot] = job
                if not self._working:
                    self._working = True
                    threading.Thread(target=self._work, name="seabattle-slow", daemon=True).start()
                return None
        if done != job or outcome is None:
            outcome = job.run()
            self._ready[slot] = job, outcome
        result: T = outcome.result()
        return result

    @contextmanager
    def waiting(self) -> Iterator[None]:
        before, self._waiting = self._waiting, True
        try:
            yield
        finally:
            self._waiting = before

    def close(self) -> None:
        with self._lock:
            self._wanted.clear()
            self._ready.clear()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._wanted:
                    self._working = False
                    return
                slot, job = next(iter(self._wanted.items()))
            outcome = job.run()
            with self._lock:
                if self._wanted.get(slot) != job:
                    continue
                del self._wanted[slot]
                self._ready[slot] = job, outcome
            self._on_ready()
