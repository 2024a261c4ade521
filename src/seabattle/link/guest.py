"""The seat that one link gives: what its sockets are sent, and the commands that they pass on."""

import asyncio
from collections.abc import Callable, Mapping
from contextvars import copy_context
from typing import Any, Protocol

import msgspec

from seabattle.play.screens.wire import Reply, Snapshot

MOST_SOCKETS = 4
CLOSED, DISPLACED = 4001, 4002


class Socket(Protocol):
    def show(self, state: str) -> None: ...
    def close(self, code: int | None = None, reason: str | None = None) -> None: ...


class Guest:
    """The sockets belong to the server's loop, which never waits for the lock: worker threads do."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        on_command: Callable[[Mapping[str, Any]], Reply],
        on_presence: Callable[[], object],
    ) -> None:
        self._loop, self._on_command, self._on_presence = loop, on_command, on_presence
        self._sockets: list[Socket] = []
        self._state = ""
        self.revoked = False

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    def show(self, snapshot: Snapshot) -> None:
        state = msgspec.json.encode({"state": snapshot}).decode()
        if state != self._state and not self.revoked:
            self._state = state
            self._loop.call_soon_threadsafe(self._show, state)

    def revoke(self) -> None:
        if not self.revoked:
            self.revoked = True
            self._loop.call_soon_threadsafe(self._close_sockets)

    async def join(self, socket: Socket) -> None:
        self._sockets.append(socket)
        if self.revoked:
            self._close_sockets()
        while len(self._sockets) > MOST_SOCKETS:  # The oldest may be a phone that dropped off unannounced.
            self._sockets.pop(0).close(DISPLACED)
        await asyncio.to_thread(self._on_presence)
        socket.show(self._state)

    def leave(self, socket: Socket) -> None:
        if socket in self._sockets:
            self._sockets.remove(socket)
            self._loop.run_in_executor(None, copy_context().run, self._on_presence)

    async def command(self, message: Mapping[str, Any]) -> Reply:
        return await asyncio.to_thread(self._on_command, message)

    def _show(self, state: str) -> None:
        for socket in self._sockets:
            socket.show(state)

    def _close_sockets(self) -> None:
        while self._sockets:
            self._sockets.pop().close(CLOSED)
