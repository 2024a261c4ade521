"""A tornado server on a thread of its own, for as long as it has a link to serve."""

import asyncio
import threading
import weakref
from concurrent.futures import Future
from contextvars import copy_context
from secrets import compare_digest
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import bind_sockets
from tornado.web import Application

from seabattle.link.handlers import LONGEST_MESSAGE, NotFound, PageFile, SeatSocket
from seabattle.link.remote import Admit
from seabattle.sea.errors import SeaBattleError

ANY_NEW_PORT = 0
MOST_CONNECTIONS = 1000
SECONDS_BETWEEN_PINGS = 10
"""A socket that has not answered one ping by the next is closed."""
_SECONDS_OF_SILENCE = 10
_SECONDS_FOR_GOODBYES = 0.2

_servers: list["Server"] = []
_lock = threading.Lock()


class _LimitedServer(HTTPServer):
    streams: "weakref.WeakSet[IOStream]"

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        if sum(not each.closed() for each in self.streams) >= MOST_CONNECTIONS:
            stream.close()
        else:
            self.streams.add(stream)
            super().handle_stream(stream, address)


class Server:
    def __init__(self, interface: str, port: int | None) -> None:
        try:
            self._sockets = bind_sockets(port or ANY_NEW_PORT, interface)
        except OSError as error:
            raise SeaBattleError(
                f"Port {port} cannot be used: {error.strerror}. Give another, or none."
            ) from error
        self.interface, self.port = interface, self._sockets[0].getsockname()[1]
        self.links: dict[str, Admit] = {}
        self._stopping, self._deaf = asyncio.Event(), threading.Event()
        started: Future[asyncio.AbstractEventLoop] = Future()
        # With the caller's context, which ipykernel 7.0 needs to send a friend's move to the host's page.
        threading.Thread(
            target=copy_context().run,
            args=[asyncio.run, self._serve(started)],
            name="seabattle-link",
            daemon=True,
        ).start()
        self.loop = started.result(timeout=_SECONDS_OF_SILENCE)

    def withdraw(self, token: str, admit: Admit) -> None:
        """The server stops with its last link, and its port is free when this returns."""
        with _lock:
            if self.links.get(token) == admit:
                del self.links[token]
                if not self.links:
                    _servers.remove(self)
                    self.loop.call_soon_threadsafe(self._stopping.set)
                    self._deaf.wait(_SECONDS_OF_SILENCE)

    def _find(self, token: str) -> Admit | None:
        links = list(self.links.items())
        return next((admit for known, admit in links if compare_digest(known.encode(), token.encode())), None)

    async def _serve(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        # Any prefix will do, since a proxy may or may not strip its own.
        seat, options = r".*/play/([\w-]+)", {"find": self._find}
        application = Application(
            [(rf"{seat}/socket", SeatSocket, options), (rf"{seat}(?:/([\w.]*))?", PageFile, options)],
            default_handler_class=NotFound,
            log_function=lambda _: None,  # A logged path would hold the token.
            websocket_max_message_size=LONGEST_MESSAGE,
            websocket_ping_interval=SECONDS_BETWEEN_PINGS,
        )
        http = _LimitedServer(
            application,
            max_body_size=LONGEST_MESSAGE,
            idle_connection_timeout=_SECONDS_OF_SILENCE,
            body_timeout=_SECONDS_OF_SILENCE,
        )
        http.streams = weakref.WeakSet()
        http.add_sockets(self._sockets)
        started.set_result(asyncio.get_running_loop())
        await self._stopping.wait()
        http.stop()
        self._deaf.set()
        await asyncio.sleep(_SECONDS_FOR_GOODBYES)
        for stream in list(http.streams):
            stream.close()
        await http.close_all_connections()


def serve(interface: str, port: int | None, token: str, admit: Admit) -> Server:
    """Serve a new link, on a server that already listens there if there is one."""
    with _lock:
        server = next((s for s in _servers if s.interface == interface and port in (None, s.port)), None)
        if server is None:
            _servers.append(server := Server(interface, port))
        server.links[token] = admit
        return server
