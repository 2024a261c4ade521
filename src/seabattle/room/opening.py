"""Opens a room by its name, at the link that it had before."""

import secrets
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from seabattle.link.served import Address, Served, require_server
from seabattle.play.match import checked_name, name_key
from seabattle.room.classroom import Classroom
from seabattle.room.records import Records
from seabattle.screens.dispatcher import dispatched
from seabattle.screens.scheduler import Action, Scheduler
from seabattle.sea.errors import SeaBattleError
from seabattle.sea_battle.rules import Rules
from seabattle.store import rooms
from seabattle.store.database import flush, home

_TOKEN_BYTES = 8
"""Short enough to type, and still too many to guess."""

_open_rooms: dict[tuple[Path, str], "OpenRoom"] = {}
_opening = threading.RLock()


class OpenRoom:
    """A classroom that is being served. Its methods are slow."""

    def __init__(self, name: str, rules: Rules, address: Address, scheduler: Scheduler) -> None:
        self._key, self.rules = (home(), name_key(name)), rules
        self.records = Records(name, scheduler, secrets.token_hex(_TOKEN_BYTES))
        self.deleted = False
        self.network_on_desk = False
        """The desk has opened the room to the network. That is forgotten when the room closes."""
        self.desks: list[Action] = []
        """Each is called within a step, after any change."""
        self.notice: str | None = None
        self.records.on_change = self._tell_desks
        self._served: Served | None = None
        with ExitStack() as if_refused:
            if_refused.callback(self.records.close)
            self.classroom = Classroom(self.records)
            if_refused.callback(self.classroom.close)
            self.serve_at(address)
            if_refused.pop_all()
        _open_rooms[self._key] = self

    @property
    def served(self) -> Served:
        assert self._served
        return self._served

    def serve_at(self, address: Address, *, from_desk: bool = False) -> None:
        """The port and the adapter are remembered, so the link on the network is the same each time."""
        settings = self.records.settings
        if not from_desk:
            address = replace(address, host=settings.host)
        address.base()  # A refusal leaves the link as it is.
        with _opening:
            old = self._served
            if old and old.address.network == address.network and address.port in (None, old.port):
                old.describe(address)
            else:
                self._move_to(address, old)
        self._remember(address, from_desk)

    @dispatched
    def _remember(self, address: Address, from_desk: bool) -> None:
        settings = self.records.settings
        settings.port, settings.host = self.served.port, address.host
        if from_desk:
            self.network_on_desk = settings.network = address.network
        elif address.network:
            settings.network = True
        else:
            self.network_on_desk = False
        self.records.keep(settings)

    def _move_to(self, address: Address, old: Served | None) -> None:
        settings = self.records.settings
        if old:
            old.release()
        try:
            self._served = self._serve(address, address.port or settings.port)
        except SeaBattleError:
            if address.port:
                self._served = old and self._serve(old.address, old.port)
                raise
            self._served = self._serve(address, None)
            self.notice = (
                "The room's usual port is in use, so its link has changed. Readmit everyone who is away."
            )

    def _serve(self, address: Address, port: int | None) -> Served:
        # A port of its own, since next week each room may be opened in another kernel.
        served = Served(
            replace(address, port=port), self.classroom.admit, self.records.settings.token, alone=True
        )
        served.describe(address)
        return served

    def close(self, *, for_good: bool = False) -> None:
        with _opening:
            if _open_rooms.get(self._key) is self:
                del _open_rooms[self._key]
                self.classroom.close(for_good=for_good)
                self.served.release()
                self.records.close()
                flush()
        self._tell_desks()

    def delete(self) -> None:
        with _opening:
            (_open_rooms.get(self._key) or self).close(for_good=True)
            with closing(rooms.hold(self.records.name)) as stored:
                stored.delete()
        self.deleted = True
        self._tell_desks()

    @dispatched
    def _tell_desks(self) -> None:
        for tell in self.desks:
            tell()


def open_room(
    name: object, rules: Rules, address: Address, scheduler: Scheduler, *, network_as_on_desk: bool
) -> OpenRoom:
    """One that this kernel already serves goes on undisturbed, so a cell can be run again."""
    require_server()
    tidy = checked_name(name, "A room")
    with _opening:
        if room := _open_rooms.get((home(), name_key(tidy))):
            room.serve_at(replace(address, network=room.network_on_desk) if network_as_on_desk else address)
            room.rules = rules
            room.classroom.say_replaced_by(None)
            return room
        return OpenRoom(tidy, rules, address, scheduler)
