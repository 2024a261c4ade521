"""What a session tells its subscribers. They are called under the lock, so they only note what to do."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Opened:
    """The session has another match: newly dealt, out of the store, or taken over."""


@dataclass(frozen=True)
class TakenOver:
    """The session's last match has gone to another."""


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Moved:
    seat: int


@dataclass(frozen=True)
class Ended:
    pass


@dataclass(frozen=True)
class Renamed:
    seat: int


@dataclass(frozen=True)
class Changed:
    """The level, the help, a plan or the clock has changed."""


@dataclass(frozen=True)
class RulesChosen:
    before: Any


@dataclass(frozen=True)
class MemoryErased:
    pass


Event = Opened | TakenOver | Started | Moved | Ended | Renamed | Changed | RulesChosen | MemoryErased
