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
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import cloudpickle
import numpy as np

from seabattle.arena.confinement import STEADY_ENVIRONMENT, ProcessGroup
from seabattle.arena.referee import STATUS_BYTES, AnyJob, Ejection, Stage, Status
from seabattle.sea.errors import SeaBattleError, instance_of, whole_number

JOB_FILE, REPLY_FILE, STATUS_FILE = "job", "reply", "status"
_SECONDS_BETWEEN_LOOKS = 0.004
_ERRORS_FILE = "errors"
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
J = TypeVar("J", bound=AnyJob)


class WorkerReply(NamedTuple):
    outcome: Any
    error: Exception | None
    """Raised by the job itself, as when a fleet cannot be dealt. A bot's errors are in the outcome."""
    left_running: bool
    """Whether a bot left a thread or a process behind, which would slow the next bot down."""


def serve(folder: Path) -> None:
    requests = os.fdopen(os.dup(0), "rb")
    _hush()
    status = Status(mapped_status(folder))
    for _ in requests:
        outcome, error = None, None
        try:
            outcome = pickle.loads((folder / JOB_FILE).read_bytes())(status)
        except Exception as raised:
            error = raised
        reply = WorkerReply(outcome, error, threading.active_count() > 1 or _has_children())
        (folder / REPLY_FILE).write_bytes(pickle.dumps(reply))
        status.finished = True


def mapped_status(folder: Path) -> Any:
    import mmap  # A browser's Python may lack it.

    with (folder / STATUS_FILE).open("r+b") as file:
        return mmap.mmap(file.fileno(), STATUS_BYTES)


def _hush() -> None:
    """A bot gets no input, its output goes nowhere, and an interrupt is for the parent alone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)


def _has_children() -> bool:
    if sys.platform == "win32":
        return False
    try:
        os.waitpid(0, os.WNOHANG)  # In its own group. Hand-ins have theirs, which end with their batch.
    except ChildProcessError:
        return False
    return True


class Worker:
    def __init__(self) -> None:
        self.closed = False
        self._folder = Path(tempfile.mkdtemp(prefix="seabattle-"))
        (self._folder / STATUS_FILE).write_bytes(bytes(STATUS_BYTES))
        self._shared = mapped_status(self._folder)
        self._status = Status(self._shared)
        with (self._folder / _ERRORS_FILE).open("wb") as errors:
            self._group = ProcessGroup([self._folder]).start(
                [sys.executable, "-c", _START, self._folder, *(str(Path(p).absolute()) for p in sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stderr=errors,
                # Its temporary files go with it, even when it is killed, and `plt.show()` opens no window.
                env=os.environ | STEADY_ENVIRONMENT | {"TMPDIR": str(self._folder), "MPLBACKEND": "Agg"},
            )
        self._process = self._group.process

    def run(self, job: AnyJob, stop: threading.Event) -> Any:
        """The job's outcome, or an `Ejection`. Afterwards the worker is `closed`, or fit for another."""
        reusable = False
        try:
            self._send(job)
            if ejection := self._watch(job, stop):
                return ejection
            reply: WorkerReply = pickle.loads((self._folder / REPLY_FILE).read_bytes())
            if reply.error:
                raise reply.error
            reusable = not reply.left_running
            return reply.outcome
        finally:
            if not reusable:
                self.close()

    def close(self) -> None:
        self.closed = True
        self._status.release()
        self._shared.close()
        self._group.close()

    def _send(self, job: AnyJob) -> None:
        (self._folder / JOB_FILE).write_bytes(cloudpickle.dumps(job))
        self._status.begin(0, Stage.NOTHING, float("inf"))
        self._status.finished = False
        assert self._process.stdin
        with suppress(OSError):  # `_watch` reports a worker that has ended.
            self._process.stdin.write(b"\n")

    def _watch(self, job: AnyJob, stop: threading.Event) -> Ejection | None:
        status = self._status
        while not status.finished:
            if time.monotonic() > status.deadline:
                return Ejection(status.turn, job.limits.overrun(status.stage))
            if self._process.poll() is not None:
                if status.stage is Stage.NOTHING:
                    errors = (self._folder / _ERRORS_FILE).read_text("utf-8", "replace")
                    raise SeaBattleError(f"A worker process ended before it ran any bot. {errors[-300:]}")
                return Ejection(status.turn, "ended its process.")
            if stop.wait(_SECONDS_BETWEEN_LOOKS):
                raise CancelledError
        return None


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


class Runner(NamedTuple):
    submit: Callable[[AnyJob], Future[Any]]
    ahead: int
    """How many jobs to keep submitted."""
    notes: tuple[str, ...] = ()
    """What a result should say about having run here."""


def runner_for(workers: int | None, executor: Executor | None) -> AbstractContextManager[Runner]:
    if executor is not None and workers is not None:
        raise SeaBattleError("Give workers or executor, not both: an executor has its own workers.")
    count = None if workers is None else whole_number(workers, "workers", 1, 256)
    if sys.platform == "emscripten":
        if executor is not None:
            raise SeaBattleError("In a browser, everything runs in the one process. Leave executor out.")
        return nullcontext(Runner(_run_here, 1, (_UNGUARDED,)))
    return _on_cores(count) if executor is None else nullcontext(_on_executor(executor))


def outcomes_in_order(runner: Runner, jobs: Iterable[J]) -> Iterator[tuple[J, Any]]:
    """Each job with its outcome or `Ejection`. Raises `SeaBattleError` if one is lost."""
    running = deque[tuple[J, Future[Any]]]()

    def oldest() -> tuple[J, Any]:
        job, future = running.popleft()
        if (error := future.exception()) and not isinstance(error, SeaBattleError):
            raise SeaBattleError(f"A worker lost its job: {error!r}") from error
        return job, future.result()

    try:
        for job in jobs:
            running.append((job, runner.submit(job)))
            if len(running) >= runner.ahead:
                yield oldest()
        while running:
            yield oldest()
    except BrokenExecutor as error:
        raise SeaBattleError(f"The executor broke: {error}") from error
    finally:
        for _, future in running:
            future.cancel()


@contextmanager
def _on_cores(count: int | None) -> Iterator[Runner]:
    # A browser's Python has no threads.
    from concurrent.futures import ThreadPoolExecutor

    count, workers = count or _cores(), Workers()
    threads = ThreadPoolExecutor(count, thread_name_prefix="seabattle-arena")
    try:
        yield Runner(lambda job: threads.submit(workers.run, job), 2 * count)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
        threads.shutdown()


def _cores() -> int:
    """A container, as on a JupyterHub, may see many more cores than its share."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return cores
    return min(cores, math.ceil(quota / period))


def _on_executor(executor: Executor) -> Runner:
    instance_of(executor, Executor, "executor", "ThreadPoolExecutor() or a Dask client.get_executor()")
    tournament_id = uuid4().hex
    return Runner(
        lambda job: executor.submit(run_on_executor, tournament_id, job), _JOBS_AHEAD_ON_AN_EXECUTOR
    )


def _run_here(job: AnyJob) -> Future[Any]:
    """The notebook keeps its own output, modules and random numbers."""
    future: Future[Any] = Future()
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            future.set_result(job(None))
    except SeaBattleError as error:
        future.set_exception(error)
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
    return future
