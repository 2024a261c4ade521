"""A kernel for one hand-in, driven by nbclient, in a folder of its own."""

import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from seabattle.course.marking.judge import MOST_GIGABYTES

SECONDS_TO_START = 120
_MOST_OUTPUTS, _MOST_PRINTED = 50, 10_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"(?<=\()\d+\.py, (?=line \d+\)$)")
"""The kernel's own name for a cell, in a SyntaxError."""


class Stuck(Exception):
    """The kernel is of no more use. The message says what the code did, as in "ended its kernel"."""


class Ran(NamedTuple):
    outputs: list[NotebookNode]
    error: str
    """What the code did, if it did not reach its end."""


class _ThisPython(AsyncKernelManager):
    """Whatever kernel a notebook names, such as a browser's, it needs the Python that has seabattle."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])


class Kernel(NotebookClient):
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
        return Ran(cell.outputs, _in_words(self._error) if self._error else "")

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
        raise Stuck(f"ran out of memory. The limit is {MOST_GIGABYTES} GB.")
    if error["ename"] == "StdinNotImplementedError":
        return "waits for input(), and nobody is there to type when it is marked."
    message = _CELL_FILE.sub("", _COLOUR.sub("", error["evalue"]))
    return f"stopped with {error['ename']}: {message[:300].rstrip('.')}."


@asynccontextmanager
async def kernel_in(folder: Path, notebook: Path) -> AsyncIterator[Kernel]:
    """It works beside `notebook`, and keeps its connection and stored games in `folder`."""
    manager = _ThisPython(connection_file=str(folder / "kernel.json"))
    if sys.platform != "win32":  # Kernels that start together can pick the same port.
        manager.transport, manager.ip = "ipc", str(folder / "k")
    kernel = Kernel(
        new_notebook(), manager, allow_errors=True, record_timing=False, startup_timeout=SECONDS_TO_START
    )
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "SEABATTLE_HOME": str(folder / "home"),
        "IPYTHONDIR": str(folder / "ipython"),
        "JPY_SESSION_NAME": str(notebook),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    await kernel.async_start_new_kernel(cwd=str(notebook.parent), env=environment)
    try:
        await kernel.async_start_new_kernel_client()
        yield kernel
    finally:
        if kernel.kc:
            kernel.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
