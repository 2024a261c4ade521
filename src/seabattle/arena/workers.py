"""Keeps worker processes from one job to the next, since starting one takes longer than most jobs."""

import threading
from functools import lru_cache
from typing import Any

from seabattle.arena.jobs import AnyJob
from seabattle.arena.worker import Worker

_SECONDS_IDLE_ON_AN_EXECUTOR = 2.0


class Workers:
    """Any number of threads may call `run`, and each gets a worker to itself."""

    def __init__(self, seconds_idle: float | None = None) -> None:
        """A worker that has had no job for `seconds_idle` is closed. With None, it waits for `close`."""
        self._seconds_idle = seconds_idle
        self._idle: dict[Worker, threading.Timer | None] = {}
        self._lock, self._stop = threading.Lock(), threading.Event()

    def run(self, job: AnyJob) -> Any:
        with self._lock:
            idle, timer = self._idle.popitem() if self._idle else (None, None)
        if timer:
            timer.cancel()
        worker = idle or Worker()
        outcome = worker.run(job, self._stop)
        if not worker.closed:
            self._keep(worker)
        return outcome

    def close(self) -> None:
        """Jobs that are running raise `CancelledError`."""
        with self._lock:
            self._stop.set()
            idle = list(self._idle)
        for worker in idle:
            self._close_if_idle(worker)

    def _keep(self, worker: Worker) -> None:
        with self._lock:
            self._idle[worker] = None
            if self._seconds_idle:
                timer = threading.Timer(self._seconds_idle, self._close_if_idle, [worker])
                timer.daemon, self._idle[worker] = True, timer
                timer.start()
        if self._stop.is_set():
            self._close_if_idle(worker)

    def _close_if_idle(self, worker: Worker) -> None:
        with self._lock:
            if worker not in self._idle:
                return
            del self._idle[worker]
        worker.close()


def run_on_executor(tournament_id: str, job: AnyJob) -> Any:
    """Called in an executor's own process, which is never told that the tournament is over."""
    return _workers_for(tournament_id).run(job)


@lru_cache(maxsize=8)
def _workers_for(tournament_id: str) -> Workers:
    return Workers(_SECONDS_IDLE_ON_AN_EXECUTOR)
