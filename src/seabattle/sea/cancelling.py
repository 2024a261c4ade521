"""Lets long work in the background stop early, once nobody wants its result."""

from collections.abc import Callable
from contextvars import ContextVar

still_wanted: ContextVar[Callable[[], bool]] = ContextVar("still_wanted", default=lambda: True)
"""Whoever runs the work sets this."""


class Cancelled(BaseException):
    pass


def stop_if_cancelled() -> None:
    """Call this between steps, where stopping leaves nothing half made."""
    if not still_wanted.get()():
        raise Cancelled
