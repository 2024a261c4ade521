"""Worker processes that may die. Each has a pool to itself, so a death costs one job and names its cause."""

import os
import queue
import signal
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Self

from loky import BrokenProcessPool, ProcessPoolExecutor

from seabattle.arena.referee import STUCK_FILE, TURN_FILE

_ONE_THREAD_EACH = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Death(NamedTuple):
    turn: int
    """What the referee last noted."""
    hung: bool


class Workers:
    """Runs `job(folder)`. A future's result is the job's, or a `Death`."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="seabattle-arena")
        self._pools: list[Any] = [None] * count
        self._idle: queue.LifoQueue[int] = queue.LifoQueue()
        self._closed = False
        for slot in range(count):
            self._idle.put(slot)

    def submit(self, job: Callable[[Path], Any]) -> Future[Any]:
        return self._threads.submit(self._run, job)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._end_pools()
        self._threads.shutdown()
        self._end_pools()  # One may have been starting.

    def _end_pools(self) -> None:
        for pool in filter(None, self._pools):
            pool.shutdown(kill_workers=True)

    def _run(self, job: Callable[[Path], Any]) -> Any:
        slot = self._idle.get()
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
                return None if self._closed else self._run_in(slot, job, Path(name))
        finally:
            self._idle.put(slot)

    def _run_in(self, slot: int, job: Callable[[Path], Any], folder: Path) -> Any:
        (folder / TURN_FILE).write_bytes(b"\0")
        (folder / STUCK_FILE).touch()
        pool = self._pools[slot] = self._pools[slot] or ProcessPoolExecutor(
            1, initializer=_hush, env=_ONE_THREAD_EACH
        )
        try:
            return pool.submit(job, folder).result()
        except BrokenProcessPool:
            pool.shutdown()
            self._pools[slot] = None
            return Death((folder / TURN_FILE).read_bytes()[0], hung=(folder / STUCK_FILE).stat().st_size > 0)


def _hush() -> None:
    """A class's print calls would bury the results, and an interrupt is for the parent alone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
