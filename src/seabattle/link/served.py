"""A link: its address, serving it to a room or a friend, and the connection of each guest."""

from __future__ import annotations

import re
import secrets
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import msgspec

from seabattle.screens.background import IN_BROWSER
from seabattle.screens.dispatcher import after_step, dispatched
from seabattle.screens.screen import Connection, Role
from seabattle.screens.wire import LinkState, NetworkAddress
from seabattle.sea.errors import SeaBattleError, flag, quote, whole_number

if TYPE_CHECKING:
    from seabattle.link.server import Admit, SeatSocket


MOST_SOCKETS = 4
CLOSED, DISPLACED, TRY_AGAIN = 4001, 4002, 1012
"""Why a socket was closed. After the last, which is the standard code for a restart, a page keeps trying."""
LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"
ANY_NEW_PORT = 0
_PLAIN_URL = re.compile(r"https?://[^\s/?#\[\]]+(/[^\s?#]*)?", re.IGNORECASE)
# Linux and macOS name an adapter by a prefix. Windows gives its driver's description.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap)|virtual|hyper-v|vmware|vpn|wireguard",
    re.IGNORECASE,
)


class Remote(Connection):
    """A guest's connection, on the sockets of their open tabs."""

    def __init__(self, seat: int | None = None, name: str = "") -> None:
        super().__init__(Role.GUEST, seat, name)
        self.on_publish = self._show
        self.barred_until = 0.0
        self._sockets: list[SeatSocket] = []
        self._state = ""
        self._farewell: int | None = None

    @dispatched
    def attach(self, socket: SeatSocket) -> None:
        if self._farewell:
            socket.hang_up(self._farewell)
            return
        self._sockets.append(socket)
        if len(self._sockets) > MOST_SOCKETS:  # The oldest may be a phone that dropped off unannounced.
            self._sockets.pop(0).hang_up(DISPLACED)
        shown = self._state
        self._note_presence()
        self._show()
        if self._state is shown:  # Only a new state goes to every socket.
            socket.show(shown)

    @dispatched
    def detach(self, socket: SeatSocket) -> None:
        if socket in self._sockets:
            self._sockets.remove(socket)
            self._note_presence()

    def hang_up(self, code: int = CLOSED) -> None:
        self._farewell, self.present = self._farewell or code, False
        while self._sockets:
            self._sockets.pop().hang_up(code)

    def _note_presence(self) -> None:
        if self.present != bool(self._sockets):
            self.present = bool(self._sockets)
            self.presence_changed()

    def presence_changed(self) -> None:
        if self.screen:
            self.screen.run_and_publish()

    def _show(self) -> None:
        if not (self._sockets and self.screen):
            return
        state = msgspec.json.encode({"state": self.snapshot()}).decode()
        if state != self._state:
            self._state = state
            for socket in self._sockets:
                socket.show(state)


@dataclass(frozen=True)
class Address:
    network: bool = False
    port: int | None = None
    public_url: str | None = None
    host: str | None = None
    """The network address that the host has picked."""

    def __post_init__(self) -> None:
        flag(self.network, "network")
        if self.port is not None:
            whole_number(self.port, "port", 1, 65535)
        url = self.public_url
        if url is not None and not (isinstance(url, str) and _PLAIN_URL.fullmatch(url.strip())):
            raise SeaBattleError(
                "public_url must be an http or https address with no ? or #, such as "
                f"'https://example.org/games', not {quote(url)}."
            )
        self.link_state(0, "")  # A computer with no network is refused before any link is opened or closed.

    @property
    def local_only(self) -> bool:
        return not (self.network or self.public_url)

    def link_state(self, port: int, token: str) -> LinkState:
        host, choices = None, []
        if self.public_url:
            start = self.public_url.strip().rstrip("/").replace("{port}", str(port))
            also = ", or this computer on its network," if self.network else ""
            reach = f"Anyone who has the link and can reach {urlsplit(start).hostname}{also} can join."
        elif self.network:
            choices = network_addresses()
            host = self.host if any(each.host == self.host for each in choices) else choices[0].host
            start = f"http://{host}:{port}"
            reach = "Anyone on your network who has the link can join. The traffic is not encrypted."
        else:
            start = f"http://{LOOPBACK}:{port}"
            reach = "The link works only on the computer that runs this notebook."
        return LinkState(f"{start}/play/{token}/", reach, self.network, host, choices)


def network_addresses() -> list[NetworkAddress]:
    """This computer's own, the likeliest first: real adapters before virtual, then private addresses."""
    require_server()
    import ifaddr  # Not installed in a browser.

    found = [
        (adapter.nice_name, address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    ]
    if not found:
        raise SeaBattleError(
            "This computer has no network address. Connect it to a network, or give public_url."
        )
    found.sort(key=lambda each: (bool(_VIRTUAL_ADAPTER.search(each[0])), not each[1].is_private))
    return [NetworkAddress(str(address), adapter) for adapter, address in found]


def require_server() -> None:
    if IN_BROWSER:
        raise SeaBattleError(
            "Nobody can be invited from this site: Python runs inside your browser here, where nobody "
            "else can connect to it. To play a friend or open a room, install seabattle on a computer."
        )


class Served:
    """Making and releasing one may start or stop a server, which is slow."""

    def __init__(self, address: Address, admit: Admit, token: str = "", port: int | None = None) -> None:
        """`port` is for an address that names none. With neither, the link shares a port with others."""
        require_server()
        from seabattle.link import server  # So that importing seabattle loads no web server.

        self.token = token or secrets.token_urlsafe(24)
        interface = EVERY_INTERFACE if address.network else LOOPBACK
        self._server = server.serve(interface, address.port or port, self.token, admit)
        self.port = self._server.port
        self.describe(address)

    def describe(self, address: Address) -> None:
        self.address, self.state = address, address.link_state(self.port, self.token)

    def holds_port_of(self, address: Address) -> bool:
        """Whether this must be released before that address can be served."""
        return address.port == self.port and address.network != self.address.network

    def release(self) -> None:
        """The port is free when this returns, unless another link shares it."""
        self._server.withdraw(self.token)


class Friend(Remote):
    """It outlasts a match, for the rematch. A new link may reach someone else, so it starts with no name."""

    def __init__(self, address: Address, seat: int) -> None:
        super().__init__(seat)
        self.served = Served(address, lambda _: self)

    def hang_up(self, code: int = CLOSED) -> None:
        super().hang_up(code)
        after_step(self.served.release)
