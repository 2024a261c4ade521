"""The time left for a move against a friend (A9). `now` is the scheduler's."""

from dataclasses import dataclass


@dataclass
class Clock:
    seconds: float
    """What was left when it last stopped."""
    deadline: float | None = None

    @property
    def running(self) -> bool:
        return self.deadline is not None

    def left(self, now: float) -> float:
        return self.seconds if self.deadline is None else max(self.deadline - now, 0)

    def start(self, now: float) -> None:
        self.deadline = now + self.seconds

    def stop(self, now: float) -> None:
        self.seconds, self.deadline = self.left(now), None
