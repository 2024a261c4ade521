"""A confined kernel for one hand-in, driven by nbclient, in a folder of its own."""

import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY, start_confined, why_blocked

SECONDS_TO_START = 120
_MOST_OUTPUTS, _MOST_PRINTED = 50, 10_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"(?<=\()\d+\.py, (?=line \d+\)$)")
"""The kernel's own name for a cell, in a SyntaxError."""
# The kernel would open a port for what its forks print, and ZeroMQ aborts when it may not look for a network.
_START = """
from ipykernel import iostream, kernelapp
kernelapp.IOPubThread = lambda *given, **named: iostream.IOPubThread(*given, **named | {"pipe": False})
kernelapp.launch_new_instance()
"""


class Stuck(Exception):
    """The kernel is of no more use. The message says what the code did, as in "ended its kernel"."""


class Ran(NamedTuple):
    outputs: list[NotebookNode]
    error: str
    """What the code did, if it did not reach its end."""


class _Connection(AsyncKernelManager):
    """It connects to a kernel that `start_confined` starts and ends."""

    process: subprocess.Popen[bytes]

    async def _async_is_alive(self) -> bool:
        return self.process.poll() is None


class Kernel(NotebookClient):
    confined: bool

    async def run(self, code: str, seconds: float, *, hidden: bool = False) -> Ran:
        """Raises `Stuck`. Hidden code is left out of the history that a student's cells can see."""
        self.nb.cells.append(cell := new_code_cell(code))
        self.timeout_func = lambda _: seconds  # type: ignore[assignment]
        self._error: dict[str, Any] | None = None
        try:
            await self.async_execute_cell(cell, len(self.nb.cells) - 1, store_history=not hidden)
        except CellTimeoutError:
            raise Stuck(
                f"was stopped at the limit of {seconds:g} s. Is there a loop that never ends?"
            ) from None
        except DeadKernelError:
            raise Stuck("ended its kernel.") from None
        if not self._error:
            return Ran(cell.outputs, "")
        error = _in_words(self._error)
        if self.confined and (reason := why_blocked(error)):
            return Ran([*cell.outputs, new_output("stream", name="stderr", text=reason)], f"{error} {reason}")
        return Ran(cell.outputs, error)

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *where: Any) -> NotebookNode | None:
        """A loop that prints is cut short."""
        content = msg["content"]
        if msg["msg_type"] == "error":
            self._error = content
        elif len(outs) >= _MOST_OUTPUTS and not self.clear_before_next_output:
            outs[_MOST_OUTPUTS:] = [new_output("stream", text="The rest of the output is left out.")]
            return None
        elif len(content.get("text", "")) > _MOST_PRINTED:
            content["text"] = f"{content['text'][:_MOST_PRINTED]} ...\n"
        return super().output(outs, msg, *where)


def _in_words(error: dict[str, Any]) -> str:
    if error["ename"].endswith("MemoryError"):  # What it took is still held.
        raise Stuck(f"ran out of memory. The limit is {GIGABYTES_OF_MEMORY} GB.")
    if error["ename"] == "StdinNotImplementedError":
        return "waits for input(), and nobody is there to type when it is marked."
    message = _CELL_FILE.sub("", _COLOUR.sub("", error["evalue"]))
    return f"stopped with {error['ename']}: {message[:300].rstrip('.')}."


@asynccontextmanager
async def kernel_in(
    folder: Path, notebook: Path, trust: bool, private: Sequence[Path]
) -> AsyncIterator[Kernel]:
    """It works beside `notebook`, and keeps its connection and stored games in `folder`.

    Whatever kernel a notebook names, such as a browser's, it needs the Python that has seabattle.
    """
    manager = _Connection(connection_file=str(folder / "kernel.json"))
    if sys.platform != "win32":  # A confined kernel can open no port.
        manager.transport, manager.ip = "ipc", str(folder / "k")
    manager.write_connection_file()
    command = [sys.executable, "-P", "-c", _START, "-f", manager.connection_file]
    command.append("--HistoryManager.hist_file=:memory:")
    variables = {
        "SEABATTLE_HOME": str(folder / "home"),
        "IPYTHONDIR": str(folder / "ipython"),
        "JPY_SESSION_NAME": str(notebook),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    if trust:
        variables["PYTHONPATH"] = os.pathsep.join(sys.path)
    with (
        (folder / "errors").open("w+", errors="replace") as errors,
        start_confined(
            command,
            folder,
            trust=trust,
            private=private,
            variables=variables,
            cwd=notebook.parent,
            stderr=errors,
        ) as group,
    ):
        manager.process = group.process
        kernel = Kernel(new_notebook(), manager, allow_errors=True, record_timing=False)
        kernel.confined = not trust
        kernel.kc = client = manager.client()
        client.start_channels(hb=False)
        client.allow_stdin = False
        try:
            try:
                await client.wait_for_ready(timeout=SECONDS_TO_START)
            except RuntimeError as error:
                errors.seek(0)
                raise RuntimeError(f"No kernel started. {errors.read()[-300:]}") from error
            yield kernel
        finally:
            client.stop_channels()
