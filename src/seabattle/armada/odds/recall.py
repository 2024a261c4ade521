"""Keeps the latest tracker of each game in play, so that a game pays for one round at a time."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from seabattle.armada.odds.evidence import History

T = TypeVar("T")
_MOST_KEPT = 12


class TrackerCache(Generic[T]):
    """A function of a history. `step` takes its value a round earlier, and the history up to now."""

    def __init__(self, start: Callable[[], T], step: Callable[[T, History], T]) -> None:
        self._start, self._step = start, step
        self._latest: dict[History, T] = {}
        self._lock = threading.Lock()

    def __call__(self, history: History) -> T:
        with self._lock:
            known = next((n for n in range(len(history), 0, -1) if history[:n] in self._latest), 0)
            value = self._latest.pop(history[:known], None)
        if value is None:
            value = self._start()
        for rounds in range(known + 1, len(history) + 1):
            value = self._step(value, history[:rounds])
        with self._lock:
            self._latest[history] = value
            if len(self._latest) > _MOST_KEPT:
                del self._latest[next(iter(self._latest))]
        return value

    def forget(self) -> None:
        """Needed once a model's settings have changed."""
        with self._lock:
            self._latest.clear()
