"""What a worker process is doing, in a few bytes that the process which started it can read at any time."""

import math
from typing import Any

from seabattle.arena.limits import Stage

_DEADLINE, _TURN, _STAGE, _FINISHED = range(4)
STATUS_BYTES = 4 * 8


class Status:
    def __init__(self, shared: Any = None) -> None:
        """`shared` is a memory-mapped file. Without one, nobody is watching."""
        self._numbers = memoryview(bytearray(STATUS_BYTES) if shared is None else shared).cast("d")

    def begin(self, turn: int, stage: Stage, deadline: float) -> None:
        """`turn` says whom to blame, and `deadline` is by `time.monotonic`."""
        self._numbers[_TURN], self._numbers[_STAGE], self._numbers[_DEADLINE] = turn, stage, deadline

    def rest(self) -> None:
        self._numbers[_DEADLINE] = math.inf

    @property
    def deadline(self) -> float:
        return self._numbers[_DEADLINE]

    @property
    def turn(self) -> int:
        return int(self._numbers[_TURN])

    @property
    def stage(self) -> Stage:
        return Stage(int(self._numbers[_STAGE]))

    @property
    def finished(self) -> bool:
        return bool(self._numbers[_FINISHED])

    @finished.setter
    def finished(self, finished: bool) -> None:
        self._numbers[_FINISHED] = finished

    def release(self) -> None:
        self._numbers.release()
