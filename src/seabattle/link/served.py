"""One address on a server, which it may share with others."""

import secrets

from seabattle.link.address import Address, network_addresses
from seabattle.link.remote import Admit
from seabattle.play.screens.platform import IN_BROWSER
from seabattle.play.screens.wire import LinkState
from seabattle.sea.errors import SeaBattleError


def require_server() -> None:
    if IN_BROWSER:
        raise SeaBattleError(
            "Nobody can be invited from this site: Python runs inside your browser here, where nobody "
            "else can connect to it. To play a friend or open a room, install seabattle on a computer."
        )


class Served:
    """Making and releasing one may start or stop a server, so do those outside the lock."""

    def __init__(
        self, address: Address, admit: Admit, token: str | None = None, *, alone: bool = False
    ) -> None:
        """With `alone` and no port given, it takes a new one."""
        require_server()
        from seabattle.link import server  # So that importing seabattle loads no web server.

        address.base()  # A refusal comes before any port is opened.
        self.token = token or secrets.token_urlsafe(24)
        port = address.port or (server.ANY_NEW_PORT if alone else None)
        self._server = server.serve(address.interface, port, self.token, admit)
        self._admit, self.port = admit, self._server.port
        self.describe(address)

    def describe(self, address: Address) -> None:
        on_network = address.network and not address.public_url
        self.address = address
        self.state = LinkState(
            url=f"{address.base().replace('{port}', str(self.port))}/play/{self.token}/",
            reach=address.reach,
            network=address.network,
            host=address.network_host() if on_network else None,
            choices=network_addresses() if on_network else [],
        )

    def holds_port_of(self, address: Address) -> bool:
        """Whether this must be released before that address can be served."""
        return address.port == self.port and address.network != self.address.network

    def release(self) -> None:
        """The port is free when this returns, unless another link shares it."""
        self._server.withdraw(self.token, self._admit)
