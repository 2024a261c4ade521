"""Stopping a call on another thread, as Ctrl-C would on the main one."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Abandoned(BaseException):
    """Nobody wants this call's answer any more."""


class Interruptible:
    """A loop in Python that never ends would slow the whole kernel. One inside a C call cannot be stopped."""

    def __init__(self) -> None:
        self._thread: int | None = None

    def run(self, call: Callable[[], T]) -> T:
        try:
            self._thread = threading.get_ident()
            return call()
        finally:
            self._thread = None

    def interrupt(self) -> None:
        """Raise `Abandoned` in the call, if it is still running."""
        if thread := self._thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Abandoned))
