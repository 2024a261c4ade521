"""Whoever has the other seat."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Protocol
from uuid import uuid4

from seabattle.play.names import Foe
from seabattle.play.screens.wire import Snapshot
from seabattle.play.wire import FriendState, LinkState

if TYPE_CHECKING:
    from seabattle.play.session import Session


class Link(Protocol):
    """The way to a friend's browser. Neither method may block."""

    state: LinkState

    def show(self, snapshot: Snapshot) -> None: ...
    def revoke(self) -> None: ...


class Opponent(ABC):
    """The session calls these under the lock, unless one says otherwise."""

    def __init__(self, session: Session[Any]) -> None:
        self.session = session
        self.key = uuid4().hex
        """Names this opponent across its matches."""
        self.link: Link | None = None

    @abstractmethod
    def foe(self, seat: int) -> Foe:
        """What this seat calls the other."""

    @abstractmethod
    def advance(self) -> None:
        """After every change: start or stop whatever happens by itself."""

    @abstractmethod
    def status(self, seat: int) -> str | None:
        """Words that matter more than the news of the game, if there are any."""

    @abstractmethod
    def rematch(self, seat: int) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def name(self, seat: int) -> str:
        return self.session.match.names[seat]

    def named(self, seat: int, name: str) -> None:
        self.session.match.names[seat] = name

    def friend_state(self, seat: int) -> FriendState | None:
        return None

    def stale_message(self) -> str | None:
        return None

    @property
    def guest_name(self) -> str | None:
        """Who would lose their seat if the link closed: "" if they have given no name, and None if nobody."""
        return None

    @property
    def bot_failed(self) -> bool:
        return False

    # Only the computer moves on request. These three are called outside the lock, and wait for its bot.

    def finish_turn(self) -> None:  # noqa: B027
        """Make every move that is due, whatever the pace."""

    def catch_up(self) -> None:  # noqa: B027
        """Make the moves that the pace does not delay."""

    def move_first(self) -> None:  # noqa: B027
        """Where both sides move at once, move now and not after the player."""

    def step(self) -> None:  # noqa: B027
        """Begin one move."""

    def sit_down(self) -> None:  # noqa: B027
        """The session has another match."""

    def host_seen(self) -> None:  # noqa: B027
        """The notebook's page has been heard from."""

    def publish(self) -> None:  # noqa: B027
        """There may be a new snapshot for seat 1."""
