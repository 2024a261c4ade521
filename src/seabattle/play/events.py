"""What a screen tells its subscribers. They are called under the lock, so they only note what to do."""

from dataclasses import dataclass
from typing import Any


class Event:
    pass


# Any screen announces these.


class NewPosition(Event):
    """There is another position to see."""


@dataclass(frozen=True)
class SubscreenOpened(Event):
    screen: object


class Closed(Event):
    pass


# A match reports these, and its session passes them on.


@dataclass(frozen=True)
class SeatEvent(Event):
    seat: int


class Started(Event):
    pass


class Planned(SeatEvent):
    """Nothing has changed that anyone else may see."""


class Moved(SeatEvent):
    pass


class Renamed(SeatEvent):
    pass


class Ended(Event):
    pass


class Adjusted(Event):
    """The level, the help or the clock has changed."""


# A session adds these.


class Opened(Event):
    """The session has another match: newly dealt, out of the store, or taken over."""


class TakenOver(Event):
    """The session's last match has gone to another session."""


@dataclass(frozen=True)
class RulesChosen(Event):
    before: Any


class MemoryErased(Event):
    pass


class WinsMoved(Event):
    """The default name's games and fleets now belong to the owner's."""


class Settled(Event):
    """A change is complete and about to be shown. Whatever happens by itself starts or stops now."""
