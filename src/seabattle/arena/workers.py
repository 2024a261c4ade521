"""Runs jobs in worker processes, on this machine's cores or on an executor. A browser runs them itself.

A worker is a plain subprocess, since Dask's workers may not start `multiprocessing` children. Jobs and
replies go through files, since a pipe stays open for as long as any process that a bot has forked.
"""

import io
import math
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar
from uuid import uuid4

import cloudpickle
import numpy as np

from seabattle.arena.confinement import STEADY_ENVIRONMENT, ProcessGroup, detach_streams, temporary_folder
from seabattle.arena.referee import Ejection, Limits, Stage, Status
from seabattle.sea.errors import SeaBattleError, instance_of, whole_number

_SECONDS_BETWEEN_LOOKS = 0.004
_START = (
    "import sys; folder, *sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from seabattle.arena.workers import Path, serve; serve(Path(folder))"
)
_SECONDS_IDLE_ON_AN_EXECUTOR = 2.0
_JOBS_AHEAD_ON_AN_EXECUTOR = 500
_UNGUARDED = (
    "In a browser, bots run in the notebook's own Python. A slow bot is caught only once it returns. "
    "Nothing guards against one that never returns, uses up the memory or changes Python's modules: "
    "if that happens, restart the kernel."
)


class Job(Protocol):
    """A job posts its deadlines on `status`. One that misses a deadline ends in an `Ejection`."""

    @property
    def limits(self) -> Limits: ...

    def __call__(self, status: Status | None) -> object: ...


J = TypeVar("J", bound=Job)


def serve(folder: Path) -> None:
    """A worker's program. Each line on its standard input says that a job is waiting in `folder`."""
    requests, status = os.fdopen(os.dup(0), "rb"), _shared_status(folder)
    detach_streams()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # An interrupt is for the parent alone.
    for _ in requests:
        try:
            outcome = pickle.loads((folder / "job").read_bytes())(status)
            # A thread or a process that a bot left behind would slow the next bot down.
            reusable = threading.active_count() == 1 and not _has_children()
        except Exception as error:  # As when a fleet cannot be dealt. A bot's errors are in the outcome.
            outcome, reusable = error, False
        (folder / "reply").write_bytes(pickle.dumps((outcome, reusable)))
        status.finished = True


def _shared_status(folder: Path) -> Status:
    import mmap  # A browser's Python may lack it.

    with (folder / "status").open("r+b") as file:
        return Status.from_buffer(mmap.mmap(file.fileno(), 0))


def _has_children() -> bool:
    if sys.platform != "win32":
        with suppress(ChildProcessError):
            os.waitpid(0, os.WNOHANG)  # In its own group. Hand-ins have theirs, which end with their batch.
            return True
    return False


class Worker:
    def __init__(self) -> None:
        self._folder = temporary_folder()
        (self._folder / "status").write_bytes(Status())
        self._status = _shared_status(self._folder)
        with (self._folder / "errors").open("wb") as errors:
            self._group = ProcessGroup([self._folder]).start(
                [sys.executable, "-c", _START, self._folder, *(str(Path(p).absolute()) for p in sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stderr=errors,
                # Its temporary files go with it, even when it is killed, and `plt.show()` opens no window.
                env=os.environ | STEADY_ENVIRONMENT | {"TMPDIR": str(self._folder), "MPLBACKEND": "Agg"},
            )

    def run(self, job: Job, stop: threading.Event) -> tuple[object, bool]:
        """The job's outcome, its error or an `Ejection`, and whether the worker is fit for another job."""
        (self._folder / "job").write_bytes(cloudpickle.dumps(job))
        self._status.begin(0, Stage.NOTHING, math.inf)
        self._status.finished = False
        assert self._group.process.stdin
        with suppress(OSError):  # A worker that has ended is reported below.
            self._group.process.stdin.write(b"\n")
        while not self._status.finished:
            if time.monotonic() > self._status.deadline:
                return Ejection(self._status.turn, job.limits.overrun(Stage(self._status.stage))), False
            if self._group.process.poll() is not None:
                if self._status.stage == Stage.NOTHING:
                    errors = (self._folder / "errors").read_text("utf-8", "replace")
                    raise SeaBattleError(f"A worker process ended before it ran any bot. {errors[-300:]}")
                return Ejection(self._status.turn, "ended its process."), False
            if stop.wait(_SECONDS_BETWEEN_LOOKS):
                raise CancelledError
        outcome, reusable = pickle.loads((self._folder / "reply").read_bytes())
        return outcome, reusable

    def close(self) -> None:
        del self._status  # That unmaps its file, which Windows could otherwise not delete.
        self._group.close()


class _Pool:
    """Any number of threads may call `run`, and each gets a worker to itself."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self.stop = threading.Event()
        """Once it is set, the jobs that are running raise `CancelledError`."""
        self.closing: threading.Timer | None = None

    def run(self, job: Job) -> object:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker()
        reusable = False
        try:
            outcome, reusable = worker.run(job, self.stop)
        finally:
            if reusable:
                self._idle.append(worker)
            else:
                worker.close()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


@lru_cache(maxsize=8)
def _pool_for(tournament_id: str) -> _Pool:
    return _Pool()


def _run_on_executor(tournament_id: str, job: Job) -> object:
    """An executor's own process is never told that the tournament is over, so a pause ends its workers."""
    pool = _pool_for(tournament_id)
    outcome = pool.run(job)
    if pool.closing:
        pool.closing.cancel()
    pool.closing = timer = threading.Timer(_SECONDS_IDLE_ON_AN_EXECUTOR, pool.close_idle)
    timer.daemon = True
    timer.start()
    return outcome


def _run_here(job: Job) -> Future[object]:
    """The notebook keeps its own output, modules and random numbers."""
    future = Future[object]()
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            future.set_result(job(None))
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
    return future


class Runner(NamedTuple):
    submit: Callable[[Job], Future[object]]
    ahead: int
    """How many jobs to keep submitted."""
    notes: tuple[str, ...] = ()
    """What a result should say about having run here."""

    def outcomes(
        self,
        jobs: Iterable[J],
        *,
        in_order: bool = False,
        wanted: Callable[[J], bool] = lambda job: True,
        keep_going: bool = False,
    ) -> Iterator[tuple[J, Any]]:
        """Each job with its outcome or `Ejection`, as it ends. Raises `SeaBattleError` if one is lost.

        A job that is no longer `wanted` is dropped, unless it has begun. With `keep_going`, a lost job's
        outcome is its error, and a `BrokenExecutor` is left to the caller.
        """
        waiting, running = filter(wanted, jobs), dict[Future[object], J]()
        try:
            while True:
                for job in islice(waiting, self.ahead - len(running)):
                    running[self.submit(job)] = job
                if not running:
                    return
                future = next(iter(running)) if in_order else wait(running, None, FIRST_COMPLETED).done.pop()
                error = future.exception()
                is_lost = error and not isinstance(error, SeaBattleError | BrokenExecutor)
                if is_lost and not keep_going:
                    raise SeaBattleError(f"A worker lost its job: {error!r}") from error
                yield running.pop(future), error if is_lost else future.result()
                running = {each: job for each, job in running.items() if wanted(job) or not each.cancel()}
        except BrokenExecutor as error:
            if keep_going:
                raise
            raise SeaBattleError(f"The executor broke: {error}") from error
        finally:
            for future in running:
                future.cancel()


@contextmanager
def runner_for(workers: int | None, executor: Executor | None) -> Iterator[Runner]:
    if executor is not None and workers is not None:
        raise SeaBattleError("Give workers or executor, not both: an executor has its own workers.")
    count = _cores() if workers is None else whole_number(workers, "workers", 1, 256)
    if sys.platform == "emscripten":
        if executor is not None:
            raise SeaBattleError("In a browser, everything runs in the one process. Leave executor out.")
        yield Runner(_run_here, 1, (_UNGUARDED,))
    elif executor is not None:
        instance_of(executor, Executor, "executor", "ThreadPoolExecutor() or a Dask client.get_executor()")
        run = partial(_run_on_executor, uuid4().hex)
        yield Runner(lambda job: executor.submit(run, job), _JOBS_AHEAD_ON_AN_EXECUTOR)
    else:
        from concurrent.futures import ThreadPoolExecutor  # A browser's Python has no threads.

        pool, threads = _Pool(), ThreadPoolExecutor(count, thread_name_prefix="seabattle-arena")
        try:
            yield Runner(lambda job: threads.submit(pool.run, job), 2 * count)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.stop.set()
            threads.shutdown()
            pool.close_idle()


def _cores() -> int:
    """A container, as on a JupyterHub, may see many more cores than its share."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores
