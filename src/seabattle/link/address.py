"""Where a link listens, and what its address is."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import ifaddr

from seabattle.sea.errors import SeaBattleError, flag, quote, whole_number

LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"
_VIRTUAL_INTERFACE = re.compile(r"docker|br-|veth|virbr|vbox|vmnet|vethernet|u?tun|tap", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    network: bool = False
    port: int | None = None
    public_url: str | None = None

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
        return f"http://{network_address() if self.network else LOOPBACK}:{{port}}"

    @property
    def reach(self) -> str:
        if self.public_url:
            also = ", or this computer on its network," if self.network else ""
            return (
                f"Anyone who has the link and can reach {urlsplit(self.public_url).hostname}{also} can "
                f"take the seat."
            )
        if self.network:
            return "Anyone on your network who has the link can take the seat. The traffic is not encrypted."
        return "The link works only on the computer that runs this notebook."


def network_address() -> str:
    """From the interfaces' own addresses: a real one before a virtual one, and a private one first."""
    found = [
        (bool(_VIRTUAL_INTERFACE.match(adapter.nice_name)), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    ]
    if not found:
        raise SeaBattleError(
            "This computer has no network address. Connect it to a network, or give public_url."
        )
    return min(found, key=lambda option: option[:2])[2]


def _is_plain_url(url: object) -> bool:
    return isinstance(url, str) and bool(
        re.fullmatch(r"https?://[^\s/?#\[\]]+(/[^\s?#]*)?", url.strip(), re.IGNORECASE)
    )
