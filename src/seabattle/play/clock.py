"""The time left for a move between two people (A9). `now` is the scheduler's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clock:
    seconds: float
    """What was left when it last stopped."""
    deadline: float | None = None

    @property
    def running(self) -> bool:
        return self.deadline is not None

    def left(self, now: float) -> float:
        return self.seconds if self.deadline is None else max(self.deadline - now, 0)

    def started(self, now: float) -> "Clock":
        return Clock(self.seconds, now + self.seconds)

    def stopped(self, now: float) -> "Clock":
        return Clock(self.left(now))
