"""A page or a caller, and what it may do and see."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, Protocol

from seabattle.screens.scheduler import Action
from seabattle.screens.wire import Command, LinkState, Needs, Reply, Snapshot
from seabattle.sea.errors import SeaBattleError

LINK_CLOSED = "This link has been closed. Ask for a new one."


class Role(Enum):
    OWNER = auto()
    """Whoever runs the kernel."""
    GUEST = auto()


class Answering(Protocol):
    """What a connection needs of the screen that it is connected to."""

    def receive(self, who: "Connection", message: Mapping[str, Any]) -> Reply: ...
    def snapshot(self, who: "Connection") -> Snapshot: ...
    def run_and_publish(self) -> None: ...


class Connection:
    def __init__(self, role: Role, seat: int | None = None, name: str = "", *, page: bool = True) -> None:
        self.role, self.seat, self.name = role, seat, name
        self.page = page
        """False for a caller in the kernel: Python, a bot or the clock."""
        self.present = False
        self.screen: Answering | None = None
        self.link: LinkState | None = None
        """The address that leads to this seat, if it has one of its own."""
        self.on_publish: Action = lambda: None
        """Called within a step, whenever there may be a new snapshot."""

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    @property
    def own_seat(self) -> int:
        if self.seat is None:
            raise SeaBattleError("Only a player can do that, and you are watching.")
        return self.seat

    def check_rights(self, screen: Answering, command: type[Command]) -> None:
        """The one test of who may give which command."""
        if self.screen is not screen:
            raise SeaBattleError(LINK_CLOSED)
        if self.page and command.kernel_only:
            raise SeaBattleError("A page cannot do that.")
        if not (self.is_owner or command.guest_may):
            raise SeaBattleError("Only the host can do that.")
        if command.needs is not Needs.NOTHING:
            _ = self.own_seat
        if command.needs is Needs.NAME and not (self.name or self.is_owner):
            raise SeaBattleError("Give your name first.")

    def send(self, message: Mapping[str, Any]) -> Reply:
        """Pass on a page's command."""
        if screen := self.screen:
            return screen.receive(self, message)
        return Reply(id=str(message.get("id", "")), refused=LINK_CLOSED)

    def snapshot(self) -> Snapshot:
        assert self.screen
        return self.screen.snapshot(self)

    def hang_up(self) -> None:
        """Its screen has sent it away for good."""
