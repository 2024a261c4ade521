"""What a worker can be given to do."""

from typing import Any, Protocol

from seabattle.arena.limits import Limits
from seabattle.arena.status import Status


class AnyJob(Protocol):
    """Work for a referee, such as a batch of games, a bot's check or a file to read."""

    @property
    def limits(self) -> Limits: ...

    def __call__(self, status: Status | None) -> Any: ...
