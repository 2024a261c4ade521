"""One worker process, seen from outside: give it a job, hold it to its deadlines, and end all that it began.

It is a plain subprocess, since Dask's workers may not start `multiprocessing` children. Jobs and replies go
through files, since a pipe stays open for as long as any process that a bot has forked.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from seabattle.arena.confinement import STEADY_ENVIRONMENT, ProcessGroup
from seabattle.arena.jobs import AnyJob
from seabattle.arena.limits import Stage
from seabattle.arena.referee import Ejection
from seabattle.arena.status import STATUS_BYTES, Status
from seabattle.arena.worker_loop import JOB_FILE, REPLY_FILE, STATUS_FILE, WorkerReply, mapped_status
from seabattle.sea.errors import SeaBattleError

_SECONDS_BETWEEN_LOOKS = 0.004
_ERRORS_FILE = "errors"
_START = (
    "import sys; folder, *sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from seabattle.arena.worker_loop import Path, serve; serve(Path(folder))"
)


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
        with suppress(BrokenPipeError):  # `_watch` reports a worker that has ended.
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
