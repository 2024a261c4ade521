"""A user's `on_change` callbacks."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from seabattle.screens.dispatcher import after_step, run_all
from seabattle.screens.scheduler import Action


class Callbacks:
    """They hear the views in order, one call at a time, once the step is over."""

    def __init__(self) -> None:
        self._callbacks: list[Callable[[Any], object]] = []
        self._views: deque[object] = deque()
        self._calling = threading.Lock()

    def add(self, callback: Callable[[Any], object]) -> None:
        self._callbacks.append(callback)

    def clear(self) -> None:
        self._callbacks.clear()

    def announce(self, view: object) -> None:
        if self._callbacks:
            self._views.append(view)
            after_step(self._deliver)

    def _deliver(self) -> None:
        # If a callback is running, its thread will come to these views too, so nobody waits.
        while self._views and self._calling.acquire(blocking=False):
            try:
                run_all(self._calls())
            finally:
                self._calling.release()

    def _calls(self) -> Iterator[Action]:
        while self._views:
            view = self._views.popleft()
            for callback in list(self._callbacks):
                yield partial(callback, view)
