"""Opens a room by its name, at the link that it had before."""

import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from seabattle.link.remote import CLOSED, TRY_AGAIN
from seabattle.link.served import ANY_NEW_PORT, Address, Served, require_server
from seabattle.play.match import checked_name, name_key
from seabattle.room.classroom import Classroom
from seabattle.room.records import Records, reclaim
from seabattle.screens.scheduler import Scheduler
from seabattle.sea.errors import SeaBattleError
from seabattle.sea_battle.rules import Rules
from seabattle.store.database import flush, home

_PORT_TAKEN = "The room's usual port is in use, so its link has changed. Readmit everyone who is away."

_open_rooms: dict[tuple[Path, str], "OpenRoom"] = {}
_opening = threading.RLock()


class OpenRoom:
    """A classroom that is being served. Its methods are slow."""

    def __init__(self, name: str, rules: Rules, address: Address, scheduler: Scheduler) -> None:
        self._key, self.rules, self.deleted = (home(), name_key(name)), rules, False
        self.records = reclaim(name) or Records(name, scheduler)
        self.network_on_desk = False
        """The desk has opened the room to the network. That is forgotten when the room closes."""
        self.notice: str | None = None
        with ExitStack() as if_refused:
            if_refused.callback(self.records.close)
            self.classroom = Classroom(self.records)
            if_refused.callback(self.classroom.close)
            self._serve(replace(address, host=self.records.settings.host))
            if_refused.pop_all()
        _open_rooms[self._key] = self

    def move_to(self, address: Address) -> None:
        """A refusal leaves the link as it is."""
        with _opening:
            old = self.served
            if old.address.network == address.network and address.port in (None, old.port):
                old.describe(address)
                self._remember_link()
                return
            old.release()
            try:
                self._serve(address)
            except SeaBattleError:
                self._serve(old.address)
                raise

    def _serve(self, address: Address) -> None:
        """On a port of its own, since next week each room may be opened in another kernel."""
        admit, settings = self.classroom.admit, self.records.settings
        try:
            self.served = Served(address, admit, settings.token, settings.port or ANY_NEW_PORT)
        except SeaBattleError:
            if address.port:
                raise
            self.served, self.notice = Served(address, admit, settings.token, ANY_NEW_PORT), _PORT_TAKEN
        self._remember_link()

    def _remember_link(self) -> None:
        """With its port and its adapter, the link on the network is the same each time."""
        settings, address = self.records.settings, self.served.address
        settings.port, settings.host = self.served.port, address.host
        settings.network |= address.network
        self.network_on_desk &= address.network
        self.records.keep(settings)

    def close(self, why: int = TRY_AGAIN) -> None:
        with _opening:
            if _open_rooms.get(self._key) is self:
                del _open_rooms[self._key]
                self.classroom.close(why)
                self.served.release()
                self.records.close()
                flush()
        self.records.tell_watchers()

    def delete(self) -> None:
        name = self.records.name
        with _opening:
            _open_rooms.get(self._key, self).close(CLOSED)
            with closing(reclaim(name) or Records(name, self.records.scheduler)) as records:
                records.delete()
        self.deleted = True
        self.records.tell_watchers()


def open_room(
    name: object, rules: Rules, address: Address, scheduler: Scheduler, *, network_as_on_desk: bool
) -> OpenRoom:
    """One that this kernel already serves goes on undisturbed, so a cell can be run again."""
    require_server()
    tidy = checked_name(name, "A room")
    with _opening:
        if not (room := _open_rooms.get((home(), name_key(tidy)))):
            return OpenRoom(tidy, rules, address, scheduler)
        network = room.network_on_desk if network_as_on_desk else address.network
        room.move_to(replace(address, network=network, host=room.records.settings.host))
        room.rules = rules
        room.classroom.say_replaced_by(None)
        return room
