"""Marks the work of building a table that is kept, so that a tournament does not count it as thinking."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

stop_the_clock: ContextVar[Callable[[], AbstractContextManager[None]]] = ContextVar(
    "stop_the_clock", default=nullcontext
)
"""Whoever times a bot sets this."""


def untimed() -> AbstractContextManager[None]:
    """Use as `with untimed():`. Outside a tournament or a bot's check, it does nothing."""
    return stop_the_clock.get()()
