"""The round's clock against a friend (A9)."""

import time
from collections.abc import Callable

from seabattle.table.alarm import Alarm

SECONDS_A_ROUND = 45.0


class Clock:
    def __init__(self, alarm: Alarm, on_zero: Callable[[], object]) -> None:
        self._alarm, self._on_zero = alarm, on_zero
        self._left, self._deadline = SECONDS_A_ROUND, 0.0

    @property
    def running(self) -> bool:
        return self._alarm.pending

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0) if self.running else self._left

    def run(self, running: bool) -> None:
        """A pause keeps the time that is left."""
        if running and not self.running:
            self._deadline = time.monotonic() + self._left
            self._alarm.set(self._left, self._on_zero)
        elif not running:
            self._left = self.seconds_left
            self._alarm.cancel()

    def reset(self) -> None:
        self._alarm.cancel()
        self._left = SECONDS_A_ROUND
