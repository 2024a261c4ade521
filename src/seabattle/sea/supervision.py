"""Lets whoever runs long work cancel it, keep our share of it off a bot's clock, and see what it called."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

still_wanted: ContextVar[Callable[[], bool]] = ContextVar("still_wanted", default=lambda: True)
"""Whoever runs the work sets this."""


class Cancelled(BaseException):
    pass


def stop_if_cancelled() -> None:
    """Call this between steps, where stopping leaves nothing half made."""
    if not still_wanted.get()():
        raise Cancelled


P = ParamSpec("P")
T = TypeVar("T")

_names: ContextVar[set[str] | None] = ContextVar("names_called", default=None)


def reported_as(name: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Outside `collecting_calls`, the function behaves as it would unmarked."""

    def mark(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def marked(*arguments: P.args, **options: P.kwargs) -> T:
            if (names := _names.get()) is None:
                return function(*arguments, **options)
            names.add(name)
            with collecting_calls(None):  # What it calls in turn is not the entry's doing.
                return function(*arguments, **options)

        return marked

    return mark


@contextmanager
def collecting_calls(names: set[str] | None) -> Iterator[None]:
    """Add to `names` each marked function that this thread calls."""
    token = _names.set(names)
    try:
        yield
    finally:
        _names.reset(token)


stop_the_clock: ContextVar[Callable[[], AbstractContextManager[None]]] = ContextVar(
    "stop_the_clock", default=nullcontext
)
"""Whoever times a bot sets this."""


def untimed() -> AbstractContextManager[None]:
    """Use as `with untimed():`. Outside a tournament or a bot's check, it does nothing."""
    return stop_the_clock.get()()
