"""The three places where jobs can run: this machine's cores, an executor, or this very process."""

import io
import math
import os
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import numpy as np

from seabattle.arena.jobs import AnyJob
from seabattle.arena.workers import Workers, run_on_executor
from seabattle.sea.errors import SeaBattleError, instance_of, whole_number

J = TypeVar("J", bound=AnyJob)

_JOBS_AHEAD_ON_AN_EXECUTOR = 500
_UNGUARDED = (
    "In a browser, bots run in the notebook's own Python. A slow bot is caught only once it returns. "
    "Nothing guards against one that never returns, uses up the memory or changes Python's modules: "
    "if that happens, restart the kernel."
)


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
