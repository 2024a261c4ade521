"""What runs inside a worker process: one job from its folder for each line on its standard input."""

import os
import pickle
import signal
import sys
import threading
from pathlib import Path
from typing import Any, NamedTuple

from seabattle.arena.status import STATUS_BYTES, Status

JOB_FILE, REPLY_FILE, STATUS_FILE = "job", "reply", "status"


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
