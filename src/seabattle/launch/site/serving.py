"""Serves a built site to this computer, as a static host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from seabattle.link.served import LOOPBACK
from seabattle.sea.errors import SeaBattleError


class _Files(SimpleHTTPRequestHandler):
    # A browser refuses these under any other type, and Windows may have registered another.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, format: str, *args: object) -> None:
        """A visit makes hundreds of requests, which would bury the link."""


def site_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server that is listening, and answers once its `serve_forever` is called. Port 0 takes a free one."""
    try:
        return ThreadingHTTPServer((LOOPBACK, port), partial(_Files, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise SeaBattleError(f"Port {port} cannot be used ({error}). Choose another with --port.") from error
