"""What the kernel knows about the cell that is running, and how it sends to the page."""

import json
from importlib import import_module
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from seabattle.screens.scheduler import IN_BROWSER


class CellRun(NamedTuple):
    cell: str
    """The same each time that the cell is run: its id, or its code where a host sends no id."""
    request: str
    watched: bool
    """Someone is at a live page. nbconvert and its like say that nobody could answer `input()`."""
    has_id: bool = True


def this_run() -> CellRun:
    """Its `cell` is empty unless a kernel is running one."""
    shell: Any = get_ipython()
    if IN_BROWSER and shell:  # JupyterLite keeps the message on its kernel.
        message = shell.kernel.get_parent()
    else:
        message = getattr(shell, "parent_header", None) or {}
    if message.get("header", {}).get("msg_type") != "execute_request":
        return CellRun("", "", watched=False, has_id=False)
    content = message["content"]
    cell, request = (message.get("metadata") or {}).get("cellId"), message["header"]["msg_id"]
    return CellRun(cell or content["code"], request, bool(content.get("allow_stdin")), has_id=bool(cell))


def for_page(message: object) -> object:
    """The message in a form that reaches the page as its JSON would.

    Pyodide turns None into undefined, whose key is then dropped, and a huge integer into one that cannot be
    sent. So there the message is handed over as a JavaScript value.
    """
    if not IN_BROWSER:
        return message
    return import_module("js").JSON.parse(json.dumps(message))
