"""The three files and the one websocket that a link serves."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from importlib.resources import files

import msgspec
from tornado.web import RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from seabattle.link.remote import Admit, Remote
from seabattle.play.screens.wire import Reply

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, LONGEST_BURST = 20, 100
_TOO_FAST, _SECONDS_BARRED = 1008, 3.0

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

Finder = Callable[[str], Admit | None]


class NotFound(RequestHandler):
    def prepare(self) -> None:
        refuse(self)


def refuse(handler: RequestHandler) -> None:
    handler.set_status(404)
    handler.set_header("Content-Type", "text/plain; charset=utf-8")
    handler.finish("This link is wrong, or it has been closed. Ask for a new one.")


class PageFile(RequestHandler):
    def initialize(self, find: Finder) -> None:
        self._find = find

    def get(self, token: str, name: str | None) -> None:
        if not self._find(token) or (name or "") not in FILES:
            refuse(self)
        elif name is None:
            self.redirect(f"{token}/")
        else:
            file, kind = FILES[name]
            for header, value in {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8"}.items():
                self.set_header(header, value)
            self.finish((files("seabattle") / "static" / file).read_bytes())


class SeatSocket(WebSocketHandler):
    """The server's loop never waits for the lock: worker threads do."""

    def initialize(self, find: Finder) -> None:
        self._find, self.loop = find, asyncio.get_running_loop()
        self._guest: Remote | None = None
        self._allowance, self._heard_at = float(LONGEST_BURST), time.monotonic()
        self._unsent: str | None = None
        self._writing = False

    def check_origin(self, origin: str) -> bool:
        """The token is the only credential, and behind a proxy the origin is not ours."""
        return True

    def prepare(self) -> None:
        self._admit = self._find(self.path_args[0])
        if not self._admit:
            refuse(self)

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        assert self._admit
        guest = await asyncio.to_thread(self._admit, self.get_query_argument("browser", ""))
        await asyncio.sleep(guest.barred_until - time.monotonic())
        await asyncio.to_thread(guest.attach, self)
        self._guest = guest
        if self.ws_connection is None:  # It closed meanwhile.
            self.on_close()

    def on_close(self) -> None:
        if guest := self._guest:
            self._guest = None
            self.loop.run_in_executor(None, copy_context().run, guest.detach, self)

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

    def show(self, state: str) -> None:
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
