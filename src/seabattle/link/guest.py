"""The seat that one link gives: what its sockets are sent, and the commands that they pass on."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, Protocol

from seabattle.table.company import Company
from seabattle.table.seat import OPPONENT
from seabattle.table.table import Table

MOST_SOCKETS = 4
CLOSED, DISPLACED = 4001, 4002


class Socket(Protocol):
    def show(self, state: str) -> None: ...
    def close(self, code: int | None = None, reason: str | None = None) -> None: ...


class Guest:
    """`sockets` belongs to the server's loop, which never waits for a table's lock."""

    def __init__(self, table: Table[Any, Any], loop: asyncio.AbstractEventLoop) -> None:
        self._table, self._loop = table, loop
        self.company: Company | None = None
        self._sockets: list[Socket] = []
        self._state = ""
        self._revoked = False
        table.pages.append(self._refresh)

    def revoke(self) -> None:
        """Call this under the table's lock."""
        self._revoked = True
        if self._refresh in self._table.pages:
            self._table.pages.remove(self._refresh)
        if self.company:
            self.company.guest_present(False)
        self._loop.call_soon_threadsafe(self._close_sockets)

    async def join(self, socket: Socket) -> None:
        self._sockets.append(socket)
        if self._revoked:
            self._close_sockets()
        while len(self._sockets) > MOST_SOCKETS:  # The oldest may be a phone that dropped off unannounced.
            self._sockets.pop(0).close(DISPLACED)
        await self._at_table(self._note_presence)
        socket.show(self._state)

    def leave(self, socket: Socket) -> None:
        if socket in self._sockets:
            self._sockets.remove(socket)
            self._at_table(self._note_presence)

    async def command(self, command: dict[str, Any]) -> dict[str, Any]:
        reply = await self._at_table(lambda: self._table.handle(OPPONENT, command))
        return reply or {}

    def _at_table(self, act: Callable[[], Any]) -> asyncio.Future[Any]:
        def seated() -> Any:
            with self._table.lock:
                return act() if self._seated else None

        return self._loop.run_in_executor(None, seated)

    @property
    def _seated(self) -> bool:
        return not self._revoked and self.company is not None and self._table.company is self.company

    def _note_presence(self) -> None:
        if self.company:
            self.company.guest_present(bool(self._sockets))
            self._table.carry_on(self._table.follow_up)

    def _refresh(self) -> None:
        if self._seated and (state := json.dumps({"state": self._table.snapshot(OPPONENT)})) != self._state:
            self._state = state
            self._loop.call_soon_threadsafe(self._show, state)

    def _show(self, state: str) -> None:
        for socket in self._sockets:
            socket.show(state)

    def _close_sockets(self) -> None:
        while self._sockets:
            self._sockets.pop().close(CLOSED)
