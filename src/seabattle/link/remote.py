"""A guest's connection, on the sockets of their open tabs."""

from collections.abc import Callable
from typing import Protocol

import msgspec

from seabattle.screens.dispatcher import dispatched
from seabattle.screens.screen import Connection, Role

MOST_SOCKETS = 4
CLOSED, DISPLACED, TRY_AGAIN = 4001, 4002, 1012
"""Why a socket was closed. After the last, which is the standard code for a restart, a page keeps trying."""


class Socket(Protocol):
    """Any thread may call these."""

    def show(self, state: str) -> None: ...
    def hang_up(self, code: int) -> None: ...


class Remote(Connection):
    """`attach` and `detach` wait for their step, so the server calls them on a worker thread."""

    def __init__(self, seat: int | None = None, name: str = "") -> None:
        super().__init__(Role.GUEST, seat, name)
        self.on_publish = self._show
        self.barred_until = 0.0
        """After a flood of messages, a new socket must wait until this moment."""
        self._sockets: list[Socket] = []
        self._state = ""
        self._farewell: int | None = None

    @dispatched
    def attach(self, socket: Socket) -> None:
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
    def detach(self, socket: Socket) -> None:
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


Admit = Callable[[str], Remote]
"""Finds a socket's connection, from the secret by which its browser is known. Each address has one."""
