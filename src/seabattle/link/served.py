"""A link: where it listens, what its address is, and serving it to a room or a friend."""

import re
import secrets
from dataclasses import dataclass
from ipaddress import IPv4Address
from urllib.parse import urlsplit

from seabattle.link.remote import CLOSED, Admit, Remote
from seabattle.screens.dispatcher import after_step
from seabattle.screens.scheduler import IN_BROWSER
from seabattle.screens.wire import LinkState, NetworkAddress
from seabattle.sea.errors import SeaBattleError, flag, quote, whole_number

LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"
# Linux and macOS name an adapter by a prefix. Windows gives its driver's description.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap)|virtual|hyper-v|vmware|vpn|wireguard",
    re.IGNORECASE,
)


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
        if self.public_url is not None and not _is_plain_url(self.public_url):
            raise SeaBattleError(
                "public_url must be an http or https address with no ? or #, such as "
                f"'https://example.org/games', not {quote(self.public_url)}."
            )

    @property
    def interface(self) -> str:
        return EVERY_INTERFACE if self.network else LOOPBACK

    def base(self) -> str:
        """The start of the link, with `{port}` where the port goes."""
        if self.public_url:
            return self.public_url.strip().rstrip("/")
        return f"http://{self.network_host() if self.network else LOOPBACK}:{{port}}"

    def network_host(self) -> str:
        """The picked address if this computer still has it, and otherwise the likeliest."""
        hosts = [address.host for address in network_addresses()]
        if not hosts:
            raise SeaBattleError(
                "This computer has no network address. Connect it to a network, or give public_url."
            )
        return self.host if self.host and self.host in hosts else hosts[0]

    @property
    def reach(self) -> str:
        if self.public_url:
            also = ", or this computer on its network," if self.network else ""
            return (
                f"Anyone who has the link and can reach {urlsplit(self.public_url).hostname}{also} can join."
            )
        if self.network:
            return "Anyone on your network who has the link can join. The traffic is not encrypted."
        return "The link works only on the computer that runs this notebook."


def network_addresses() -> list[NetworkAddress]:
    """This computer's own, the likeliest first: real adapters before virtual, then private addresses."""
    import ifaddr  # Not installed in a browser.

    found = [
        (adapter.nice_name, address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    ]
    found.sort(key=lambda each: (bool(_VIRTUAL_ADAPTER.search(each[0])), not each[1].is_private))
    return [NetworkAddress(str(address), adapter) for adapter, address in found]


def _is_plain_url(url: object) -> bool:
    return isinstance(url, str) and bool(
        re.fullmatch(r"https?://[^\s/?#\[\]]+(/[^\s?#]*)?", url.strip(), re.IGNORECASE)
    )


def require_server() -> None:
    if IN_BROWSER:
        raise SeaBattleError(
            "Nobody can be invited from this site: Python runs inside your browser here, where nobody "
            "else can connect to it. To play a friend or open a room, install seabattle on a computer."
        )


class Served:
    """Making and releasing one may start or stop a server, which is slow."""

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


class Friend(Remote):
    """It outlasts a match, for the rematch. A new link may reach someone else, so it starts with no name."""

    def __init__(self, address: Address, seat: int) -> None:
        super().__init__(seat)
        self.served = Served(address, lambda _: self)
        self.link = self.served.state

    def hang_up(self, code: int = CLOSED) -> None:
        super().hang_up(code)
        after_step(self.served.release)
