"""What the kernel knows about the cell that is running, and how it sends to the page."""

import json
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython

from seabattle.screens.scheduler import IN_BROWSER


class CellRun(NamedTuple):
    cell: str
    """The same each time that the cell is run: its id, or its code where a host sends no id."""
    request: str
    watched: bool
    """Someone is at a live page. nbconvert and its like say that nobody could answer `input()`."""
    has_id: bool = True


def this_run() -> CellRun | None:
    """None outside a kernel."""
    shell: Any = get_ipython()
    if IN_BROWSER and shell:  # JupyterLite keeps the message on its kernel.
        message = shell.kernel.get_parent()
    else:
        message = getattr(shell, "parent_header", None) or {}
    if message.get("header", {}).get("msg_type") != "execute_request":
        return None
    content = message["content"]
    cell, request = (message.get("metadata") or {}).get("cellId"), message["header"]["msg_id"]
    return CellRun(cell or content["code"], request, bool(content.get("allow_stdin")), has_id=bool(cell))


def watched() -> bool:
    run = this_run()
    return run is not None and run.watched


def for_page(message: object) -> object:
    """The message in a form that reaches the page as its JSON would.

    Pyodide turns None into undefined, whose key is then dropped, and a huge integer into one that cannot be
    sent. So there the message is handed over as a JavaScript value.
    """
    if not IN_BROWSER:
        return message
    return import_module("js").JSON.parse(json.dumps(message))


W = TypeVar("W")

_places: WeakKeyDictionary[Any, tuple[CellRun, int]] = WeakKeyDictionary()
"""The run that made each widget, and how many of its class that run had made before it."""


def replaced_by(widget: W, run: CellRun) -> W | None:
    """Note that `run` made this widget. Returns the one in its place the last time, if there was one."""
    # By name, because anywidget gives each instance a class of its own.
    alike: dict[W, tuple[CellRun, int]] = {
        other: (made, number)
        for other, (made, number) in _places.items()
        if type(other).__name__ == type(widget).__name__ and made.cell == run.cell
    }
    place = next(number for number in count() if (run, number) not in alike.values())
    earlier = next((other for other, (_, number) in alike.items() if number == place), None)
    if earlier is not None:
        del _places[earlier]
    _places[widget] = run, place
    return earlier
