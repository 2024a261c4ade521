"""A tornado server for the links' files and websockets, on a thread of its own while it has a link."""

import asyncio
import json
import sys
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import copy_context
from importlib.resources import files
from secrets import compare_digest
from typing import Protocol

import msgspec
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from seabattle.screens.wire import Reply
from seabattle.sea.errors import SeaBattleError

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, LONGEST_BURST = 20, 100
_TOO_FAST, _SECONDS_BARRED = 1008, 3.0
MOST_CONNECTIONS = 500 if sys.platform == "win32" else 1000  # Windows waits on at most 512 sockets at once.
SECONDS_BETWEEN_PINGS = 10
"""A socket that has not answered one ping by the next is closed."""
_SECONDS_OF_SILENCE, _SECONDS_FOR_GOODBYES = 10, 0.2

FILES = {
    "": ("guest.html", "text/html"),
    "guest.js": ("guest.js", "text/javascript"),
    "seabattle.js": ("seabattle.js", "text/javascript"),
    "seabattle.css": ("seabattle.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Connection": "close",  # A class that loads the page at once would otherwise hold six connections each.
}


class Guest(Protocol):
    """What a socket is connected to. Its methods wait for a step, so worker threads call them."""

    barred_until: float
    """After a flood of messages, a new socket must wait until this moment."""

    def attach(self, socket: "SeatSocket") -> None: ...
    def detach(self, socket: "SeatSocket") -> None: ...
    def send(self, message: Mapping[str, object]) -> Reply: ...


Admit = Callable[[str], Guest]
"""Finds a socket's guest, from the secret by which its browser is known. Each link has one."""


class LinkHandler(RequestHandler):
    """It refuses any path that does not begin with the token of one of the server's links."""

    def prepare(self) -> None:
        token = self.path_args[0].encode() if self.path_args else b""
        for known, admit in list(self.settings["links"].items()):
            if compare_digest(known.encode(), token):
                self.admit: Admit = admit
                return
        self.refuse()

    def refuse(self) -> None:
        self.set_status(404)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish("This link is wrong, or it has been closed. Ask for a new one.")


class PageFile(LinkHandler):
    def get(self, token: str, name: str | None) -> None:
        if (name or "") not in FILES:
            self.refuse()
        elif name is None:
            self.redirect(f"{token}/")
        else:
            file, kind = FILES[name]
            for header, value in {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8"}.items():
                self.set_header(header, value)
            self.finish((files("seabattle") / "static" / file).read_bytes())


class SeatSocket(LinkHandler, WebSocketHandler):
    """Any thread may call `show` and `hang_up`. The server's loop never waits for the lock."""

    def initialize(self) -> None:
        self._loop = IOLoop.current()
        self._guest: Guest | None = None
        self._allowance, self._heard_at = float(LONGEST_BURST), time.monotonic()
        self._unsent: str | None = None
        self._writing = False

    def check_origin(self, origin: str) -> bool:
        """The token is the only credential, and behind a proxy the origin is not ours."""
        return True

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        guest = await asyncio.to_thread(self.admit, self.get_query_argument("browser", ""))
        await asyncio.sleep(guest.barred_until - time.monotonic())
        await asyncio.to_thread(guest.attach, self)
        self._guest = guest
        if self.ws_connection is None:  # It closed meanwhile.
            self.on_close()

    def on_close(self) -> None:
        if guest := self._guest:
            self._guest = None
            self._loop.run_in_executor(None, copy_context().run, guest.detach, self)

    async def on_message(self, message: str | bytes) -> None:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._heard_at) * MESSAGES_A_SECOND, LONGEST_BURST) - 1
        self._heard_at = now
        if not self._guest:
            return
        if self._allowance < 0:
            self._guest.barred_until = now + _SECONDS_BARRED
            self.on_close()
            self.close(_TOO_FAST, "Too many messages")
            return
        if message == "ping":  # A browser hides the protocol's own pings from its page.
            with suppress(WebSocketClosedError):
                await self.write_message("pong")
            return
        command = None
        with suppress(ValueError, RecursionError):
            command = json.loads(message)
        if isinstance(command, dict):
            reply = await asyncio.to_thread(self._guest.send, command)
        else:
            reply = Reply(refused="A command is a JSON object.")
        self._flush()
        with suppress(WebSocketClosedError):
            await self.write_message(json.dumps({"reply": msgspec.to_builtins(reply)}))

    def hang_up(self, code: int) -> None:
        self._loop.add_callback(self.close, code)

    def show(self, state: str) -> None:
        self._loop.add_callback(self._offer, state)

    def _offer(self, state: str) -> None:
        """A reader that falls behind gets only the latest state, so nothing piles up for it."""
        self._unsent = state
        if not self._writing:
            self._flush()

    def _flush(self) -> None:
        state, self._unsent = self._unsent, None
        with suppress(WebSocketClosedError):
            if state:
                self.write_message(state).add_done_callback(self._written)
                self._writing = True

    def _written(self, write: asyncio.Future[None]) -> None:
        self._writing = False
        if not write.cancelled() and not write.exception():
            self._flush()


_servers: list["Server"] = []
_lock = threading.Lock()


class _LimitedServer(HTTPServer):
    streams: "weakref.WeakSet[IOStream]"

    def handle_stream(self, stream: IOStream, address: tuple[object, ...]) -> None:
        if sum(not each.closed() for each in self.streams) >= MOST_CONNECTIONS:
            stream.close()
        else:
            self.streams.add(stream)
            super().handle_stream(stream, address)


class Server:
    def __init__(self, interface: str, port: int | None) -> None:
        try:
            self._sockets = bind_sockets(port or 0, interface)
        except OSError as error:
            raise SeaBattleError(
                f"Port {port} cannot be used: {error.strerror}. Give another, or none."
            ) from error
        self.interface, self.port = interface, self._sockets[0].getsockname()[1]
        self.shared = port is None
        """Any link may use it. A room keeps its port to itself, so that it can move it to the network."""
        self.links: dict[str, Admit] = {}
        self._stopping, self._deaf = asyncio.Event(), threading.Event()
        # On Windows' usual loop tornado needs a second thread, which a socket's closing can crash.
        self._loop = asyncio.SelectorEventLoop()
        # With the caller's context, which ipykernel 7.0 needs to send a friend's move to the host's page.
        run = copy_context().run
        threading.Thread(target=run, args=[self._run], name="seabattle-link", daemon=True).start()

    def withdraw(self, token: str) -> None:
        """The server stops with its last link, and its port is free when this returns."""
        with _lock:
            if self.links.pop(token, None) and not self.links:
                _servers.remove(self)
                self._loop.call_soon_threadsafe(self._stopping.set)
                self._deaf.wait(_SECONDS_OF_SILENCE)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        link = r".*/play/([\w-]+)"  # Any prefix will do, since a proxy may or may not strip its own.
        application = Application(
            [(rf"{link}/socket", SeatSocket), (rf"{link}(?:/([\w.]*))?", PageFile)],
            links=self.links,
            default_handler_class=LinkHandler,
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
        there = [each for each in _servers if each.interface == interface]
        server = next((each for each in there if (each.shared if port is None else each.port == port)), None)
        if server is None:
            _servers.append(server := Server(interface, port))
        server.links[token] = admit
        return server
