"""The host's side of a friend's link: making one and replacing it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seabattle.link.served import Address, Friend
from seabattle.play import wire
from seabattle.play.new_games import before_losing_guest, seat_guest
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import flag


class Invitation:
    """To `seat`. `before_first` gives the question to ask, if any, where there is no link yet."""

    def __init__(self, session: Session[Any], seat: int, before_first: Callable[[], Question | None]) -> None:
        self._session, self._seat, self._before_first = session, seat, before_first
        self._last_address = Address()
        session.on(wire.Invite, self._invite_command, self._before_replacing)

    def invite(self, address: Address, help_allowed: bool | None) -> str:
        """A friend's game in progress goes on, under the new link. Call this outside the lock."""
        allowed = None if help_allowed is None else flag(help_allowed, "aids")
        if (old := self._friend) and old.served.holds_port_of(address):
            address.base()  # A refusal leaves the old link open.
            with self._session.change():
                self._session.send_away(old)
        friend = Friend(address, self._seat)
        try:
            seat_guest(self._session, friend, allowed)
        except BaseException:
            if friend is not self._friend:
                friend.hang_up()
            raise
        self._last_address = address
        return friend.served.state.url

    @property
    def _friend(self) -> Friend | None:
        seated = self._session.seated(self._seat)
        return seated if isinstance(seated, Friend) else None

    def _wanted(self, command: wire.Invite) -> Address:
        address = self._friend.served.address if self._friend else self._last_address
        network = address.network if command.network is None else command.network
        return replace(address, network=network, host=command.host or address.host)

    def _replaces_link(self, command: wire.Invite) -> bool:
        friend = self._friend
        return not friend or command.renew or self._wanted(command).network != friend.served.address.network

    def _before_replacing(self, _: object, command: wire.Invite) -> Question | None:
        if not self._replaces_link(command):
            return None
        return self._before_first() or before_losing_guest(self._session, "Make a new link", "Yes, make it")

    def _invite_command(self, _: object, command: wire.Invite) -> None:
        if self._replaces_link(command):
            self.invite(self._wanted(command), None)
        elif friend := self._friend:
            # The server listens on every adapter, so picking one changes only what the link says.
            friend.served.describe(self._wanted(command))
            friend.link = friend.served.state
            self._session.run_and_publish()
