"""One pending call on a timer thread, which fires on time even while a cell runs."""

import threading
from collections.abc import Callable


class Alarm:
    """`run` makes the call under the lock that also guards `set` and `cancel`."""

    def __init__(self, run: Callable[[Callable[[], None]], None]) -> None:
        self._run = run
        self._timer: threading.Timer | None = None

    @property
    def pending(self) -> bool:
        return self._timer is not None

    def set(self, seconds: float, act: Callable[[], object]) -> None:
        def ring() -> None:
            if self._timer is timer:  # It may have been cancelled while it waited for the lock.
                self._timer = None
                act()

        self.cancel()
        timer = self._timer = threading.Timer(seconds, self._run, [ring])
        timer.daemon, timer.name = True, "seabattle-alarm"
        timer.start()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
