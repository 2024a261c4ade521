"""The host's side of the link: making one, replacing it and closing it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from seabattle.link.address import Address
from seabattle.sea.errors import flag
from seabattle.table.company import Company
from seabattle.table.host import Command, Json
from seabattle.table.table import Table

if TYPE_CHECKING:
    from seabattle.link.server import Link


class Invitation:
    def __init__(self, table: Table[Any, Any]) -> None:
        self._table = table
        self._address = Address()
        self._link: Link | None = None
        self._company: Company | None = None
        self._url = ""
        table.pages.append(self._follow_table)
        table.private.append(self._scene)
        table.settings |= {
            "invite": self._invite_command,
            "uninvite": lambda *_: table.part(),
            "aids": lambda _, command: self._allow_aids(command.get("value")),
        }

    def invite(self, address: Address, aids: bool | None) -> str:
        """A friend's game in progress goes on, under the new link."""
        from seabattle.link.server import Link  # So that importing seabattle loads no web server.

        base, allowed = address.base(), None if aids is None else flag(aids, "aids")
        if self._link and address.port == self._link.server.port and address.network != self._address.network:
            self.close()
        old, link = self._link, Link(self._table, address.interface, address.port)
        self._link, self._address = link, address
        if old:
            old.revoke()
        company = self._company = link.guest.company = self._table.welcome()
        company.allow_aids(company.aids_allowed if allowed is None else allowed)
        company.host_seen(self._table.follow_up)
        self._url = f"{base.replace('{port}', str(link.server.port))}/play/{link.token}/"
        return self._url

    def close(self) -> None:
        if self._link:
            self._link.revoke()
        self._link = None

    def _follow_table(self) -> None:
        if self._table.company is not self._company:
            self.close()

    def _invite_command(self, seat: int, command: Command) -> None:
        self.invite(replace(self._address, network=command.get("network", self._address.network)), None)

    def _allow_aids(self, allowed: object) -> None:
        if self._table.company:
            self._table.company.allow_aids(flag(allowed, "aids"))

    def _scene(self) -> Json:
        link = {"url": self._url, "reach": self._address.reach, "network": self._address.network}
        return {"link": link if self._link and self._table.company is self._company else None}
