"""IPython in a process of its own, with no Jupyter. It runs a teacher's lesson, whose outputs nobody reads.

It needs nothing of the extra `lab`, so neither does handing out.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

from seabattle.arena.confinement import ProcessGroup, detach_streams
from seabattle.course.marking.running import Execute, Ran


@contextmanager
def ipython_shell(start: Callable[..., ProcessGroup], folder: Path) -> Iterator[Execute]:
    def execute(code: str, seconds: float, in_history: bool) -> Ran:
        assert process.stdin and process.stdout
        process.stdin.write(f"{json.dumps([code, in_history])}\n".encode())
        process.stdin.flush()
        if not (reply := reader.submit(process.stdout.readline).result(seconds)):
            raise EOFError
        return Ran([], *json.loads(reply))

    command = [sys.executable, "-P", "-m", __name__]
    # A thread reads the replies, since Windows cannot wait for a pipe with a time limit.
    with ThreadPoolExecutor(1) as reader, start(command, stdin=PIPE, stdout=PIPE) as group:
        process = group.process
        yield execute


def _serve() -> None:
    from IPython.core.interactiveshell import InteractiveShell

    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    detach_streams()
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]  # For `%matplotlib inline`.
    sys.path.insert(0, "")
    for code, in_history in map(json.loads, requests):
        result = shell.run_cell(code, store_history=in_history)  # type: ignore[no-untyped-call]
        error = result.error_before_exec or result.error_in_exec
        print(json.dumps([type(error).__name__, str(error)] if error else []), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
