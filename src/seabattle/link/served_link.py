"""One friend's link, on a server that it may share with others."""

import secrets
from collections.abc import Mapping
from typing import Any

from seabattle.link.address import Address, network_addresses
from seabattle.link.guest import Guest
from seabattle.play.friend import Friend
from seabattle.play.screens.locking import after_unlock, locked
from seabattle.play.screens.wire import Reply, Snapshot
from seabattle.play.wire import LinkState


class ServedLink:
    """Making and releasing one may start or stop a server, so do those outside the lock."""

    def __init__(self, address: Address) -> None:
        from seabattle.link import server  # So that importing seabattle loads no web server.

        address.base()  # A refusal comes before any port is opened.
        self.friend: Friend | None = None
        self._token = secrets.token_urlsafe(24)
        self._server, self._guest = server.add_guest(
            address.interface,
            address.port,
            self._token,
            lambda loop: Guest(loop, self._command, self._presence),
        )
        self.port = self._server.port
        self.describe(address)

    def describe(self, address: Address) -> None:
        on_network = address.network and not address.public_url
        self.address = address
        self.state = LinkState(
            url=f"{address.base().replace('{port}', str(self.port))}/play/{self._token}/",
            reach=address.reach,
            network=address.network,
            host=address.network_host() if on_network else None,
            choices=network_addresses() if on_network else [],
        )

    def serve(self, friend: Friend) -> None:
        self.friend = friend
        friend.use_link(self)

    def show(self, snapshot: Snapshot) -> None:
        self._guest.show(snapshot)

    def revoke(self) -> None:
        self._guest.revoke()
        after_unlock(self.release)

    def release(self) -> None:
        """The port is free when this returns, unless another link shares it."""
        self._guest.revoke()
        self._server.remove_guest(self._token)

    def _command(self, message: Mapping[str, Any]) -> Reply:
        return self.friend.guest_command(message) if self.friend and not self._guest.revoked else Reply()

    def _presence(self) -> None:
        with locked():
            if self.friend and not self._guest.revoked:
                self.friend.guest_connected(self._guest.connected)
