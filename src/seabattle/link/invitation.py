"""The host's side of the link: making one and replacing it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from seabattle.link.address import Address
from seabattle.link.served_link import ServedLink
from seabattle.play import wire
from seabattle.play.commands import before_losing_guest
from seabattle.play.screens.platform import IN_BROWSER
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError, flag


class Invitation:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._last_address = Address()
        session.on(wire.Invite, self._invite_command, self._before_replacing)

    def invite(self, address: Address, help_allowed: bool | None) -> str:
        """A friend's game in progress goes on, under the new link. Call this outside the lock."""
        if IN_BROWSER:
            raise SeaBattleError(
                "A friend cannot be invited from this site: Python runs inside your browser here, where "
                "nobody else can connect to it. To play a friend, install seabattle on a computer."
            )
        allowed = None if help_allowed is None else flag(help_allowed, "aids")
        old = self._link
        if old and address.port == old.port and address.network != old.address.network:
            address.base()  # A refusal leaves the old link open.
            with self._session.change():
                self._session.play_friend(None).use_link(None)
            old.release()
        link = ServedLink(address)
        try:
            with self._session.change():
                link.serve(self._session.play_friend(allowed))
        except BaseException:
            if link is not self._link:
                link.release()
            raise
        self._last_address = address
        return link.state.url

    @property
    def _link(self) -> ServedLink | None:
        link = self._session.opponent.link
        return link if isinstance(link, ServedLink) else None

    def _wanted(self, command: wire.Invite) -> Address:
        address = self._link.address if self._link else self._last_address
        network = address.network if command.network is None else command.network
        return replace(address, network=network, host=command.host or address.host)

    def _replaces_link(self, command: wire.Invite) -> bool:
        return not self._link or command.renew or self._wanted(command).network != self._link.address.network

    def _before_replacing(self, seat: int, command: wire.Invite) -> Question | None:
        if not self._replaces_link(command):
            return None
        return before_losing_guest(self._session, "Make a new link", "Yes, make it")

    def _invite_command(self, seat: int, command: wire.Invite) -> None:
        if self._replaces_link(command):
            self.invite(self._wanted(command), None)
        elif (
            self._link
        ):  # The server listens on every adapter, so picking one changes only what the link says.
            self._link.describe(self._wanted(command))
            self._session.run_and_publish()
