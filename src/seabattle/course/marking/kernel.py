"""A Jupyter kernel, in which a hand-in runs as it did for its student."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from seabattle.arena.confinement import ProcessGroup
from seabattle.course.marking.running import SECONDS_TO_START, Execute, Ran

_MOST_OUTPUTS, _MOST_PRINTED = 50, 10_000
# The kernel would open a port for what its forks print, and ZeroMQ aborts when it may not look for a network.
_START = """
import sys
del sys.path[0]  # IPython puts the folder back after the standard library, which under -P it would not.
from seabattle.arena.confinement import limit_memory
limit_memory()  # A trusted hand-in has this limit too.
sys.modules["debugpy"] = None  # Nobody debugs here, and it is slow to load.
from ipykernel import iostream, kernelapp
kernelapp.IOPubThread = lambda *given, **named: iostream.IOPubThread(*given, **named | {"pipe": False})
kernelapp.launch_new_instance()
"""
_NO_HISTORY = "--HistoryManager.hist_file=:memory:"


@contextmanager
def jupyter_kernel(start: Callable[..., ProcessGroup], folder: Path) -> Iterator[Execute]:
    """Whatever kernel a notebook names, such as a browser's, it needs the Python that has seabattle."""
    manager, log = _Connection(connection_file=str(folder / "kernel.json")), folder / "errors"
    if sys.platform != "win32":  # A confined kernel can open no port.
        manager.transport, manager.ip = "ipc", str(folder / "k")
    manager.write_connection_file()
    with log.open("wb") as errors:
        group = start(
            [sys.executable, "-c", _START, "-f", manager.connection_file, _NO_HISTORY], stderr=errors
        )
    with group:
        manager.process = group.process
        kernel = _Kernel(new_notebook(), manager, allow_errors=True, record_timing=False)
        kernel.kc = client = manager.client()
        client.start_channels(stdin=False, hb=False)
        try:
            run_sync(client.wait_for_ready)(timeout=SECONDS_TO_START)
        except RuntimeError as error:
            raise RuntimeError(f"No kernel started. {log.read_text(errors='replace')[-300:]}") from error
        else:
            yield kernel.run
        finally:
            client.stop_channels()


class _Connection(AsyncKernelManager):
    """It connects to a kernel that something else starts and ends."""

    process: subprocess.Popen[bytes]

    async def _async_is_alive(self) -> bool:
        return self.process.poll() is None


class _Kernel(NotebookClient):
    def run(self, code: str, seconds: float, in_history: bool) -> Ran:
        self.nb.cells.append(cell := new_code_cell(code))
        self.timeout_func = lambda _: seconds  # type: ignore[assignment]
        self._error = "", ""
        try:
            self.execute_cell(cell, len(self.nb.cells) - 1, store_history=in_history)
        except DeadKernelError:
            raise EOFError from None
        return Ran(cell.outputs, *self._error)

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *where: Any) -> NotebookNode | None:
        """A loop that prints is cut short."""
        content = msg["content"]
        if msg["msg_type"] == "error":
            self._error = content["ename"], content["evalue"]
        elif len(outs) >= _MOST_OUTPUTS and not self.clear_before_next_output:
            outs[_MOST_OUTPUTS:] = [new_output("stream", text="The rest of the output is left out.")]
            return None
        elif len(content.get("text", "")) > _MOST_PRINTED:
            content["text"] = f"{content['text'][:_MOST_PRINTED]} ...\n"
        return super().output(outs, msg, *where)
