"""Finds the widget that a new one replaces when a cell is run again."""

from itertools import count
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from seabattle.widgets.kernel import CellRun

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
