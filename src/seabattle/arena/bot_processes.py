"""A hand-in's bot plays in a confined process of its own. It is sent views, and it answers with moves.

Requests go to it pickled. Its replies are lines of JSON, since nothing that it sends can be trusted.
"""

import hashlib
import os
import pickle
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, Any, Literal, NamedTuple

import msgspec
import numpy as np

from seabattle.arena import confinement
from seabattle.arena.confinement import ProcessGroup, start_confined, temporary_folder
from seabattle.arena.referee import AnyBot, Forfeit, Referee, Stage, forfeit_for, refusing, seed_globals
from seabattle.arena.scripts import HIDE, Script, load_in_this_process
from seabattle.armada.rules import write_order
from seabattle.play.kind import bot_map
from seabattle.sea.board import BoardRules, Ship, Square, all_squares
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import BaseView, Layout, layout_under
from seabattle.sea.supervision import collecting_calls, stop_the_clock, untimed
from seabattle.sea_battle import Rules, after_shot
from seabattle.sea_battle.view import Shot, ShotResult, View

_FORKS = sys.platform == "linux"  # Windows cannot fork, and macOS's own libraries do not survive it.
_MOST_BYTES_IN_A_REPLY = 100_000
_RESULTS = {result.value: result for result in ShotResult}
_MISSED = pickle.dumps(("next_shot", "miss", None, None))
_VARIABLES = {"MPLBACKEND": "Agg"}  # `plt.show()` opens no window.


# A reply has its kind, its value, and which of our maps and bots were called since the last.
_Reply = tuple[Literal["answer", "forfeit", "fatal", "untimed"], Any, list[str]]
_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(_Reply).decode


class HandIn(NamedTuple):
    """A student's bot. Each load has a new process and a new copy of the student's files."""

    script: Script
    files: Mapping[str, Path]
    """The student's own, by their paths in the copy."""
    place: str
    """The script's path in the copy."""
    private: tuple[Path, ...] = ()
    """The folders of hand-ins, which it must not read wherever they lie."""
    name: str = ""
    trust: bool = False

    @contextmanager
    def started(self, calls: set[str]) -> Iterator[Callable[[], AnyBot]]:
        """Gives the function that loads the bot. Whichever of our maps and bots it calls join `calls`."""
        with tempfile.TemporaryDirectory(prefix="seabattle-", ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            for name, file in self.files.items():
                with suppress(OSError):  # The bot meets the error, if it needs that file.
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, folder / name)
            if sys.platform == "emscripten":
                yield partial(load_in_this_process, self.script, folder / self.place)
                return
            with self._process(folder) as (requests, replies):
                if replies.readline() != b"ready\n":
                    raise SeaBattleError("A process for a hand-in could not be started and confined.")
                yield partial(RemoteBot(requests, replies, calls).load, self, folder / self.place)

    @contextmanager
    def _process(self, folder: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        if _FORKS:
            with _ForkServer(self.trust, self.private).fork(folder, self.script.interactive) as pipes:
                yield pipes
            return
        command = [sys.executable, "-P", "-c", f"import {__name__} as bots; bots.serve_one_bot()"]
        start = partial(start_confined, trust=self.trust, private=self.private, variables=_VARIABLES)
        with start(command, folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as group:
            assert group.process.stdin and group.process.stdout
            yield group.process.stdin, group.process.stdout


class RemoteBot:
    """Stands in for the bot in the referee's process, which checks each move again and keeps the time."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], calls: set[str]) -> None:
        self._requests, self._replies, self._calls = requests, replies, calls
        self._rng: object = None
        self._shoot = lambda request, _: self._exchange(request)

    def load(self, hand_in: HandIn, copy: Path) -> "RemoteBot":
        seed = _one_way(random.randbytes(16))
        extras = self._ask("load", hand_in.script, copy, hand_in.trust, seed)
        if HIDE in extras:
            # With the same numbers as its rival, a bot could tell the rival's fleet from its own.
            name = hand_in.name.encode(errors="replace")
            self.hide = lambda rules, rng: self._ask("hide", rules, _one_way(rng.bytes(16) + name))
        if "heatmap" in extras:
            self.heatmap = partial(self._ask, "heatmap")
        return self

    def __call__(self, view: object, rng: np.random.Generator) -> object:
        """The bot's own generator lasts for as long as it is asked with the same `rng`."""
        seed, self._rng = None if rng is self._rng else _one_way(rng.bytes(16)), rng
        return self._ask("move", view, seed)

    def sink(
        self, referee: Referee, rules: Rules, target: Layout, rng: np.random.Generator, fired: list[Square]
    ) -> None:
        """Let it sink a fleet, with no salvos, and add its shots to `fired`.

        This is most of a class's tournament, and a whole view takes longer to send than a bot takes to think.
        So the bot is sent only each result, and the view that is kept here has only the hits.
        """
        unfired = dict(enumerate(all_squares(*rules.shape)))
        ship_squares = {square for ship in target for square in ship.squares}
        hits, request = View(rules), pickle.dumps(("first_shot", View(rules), _one_way(rng.bytes(16))))
        while hits.afloat:
            fired.append(square := referee.ask(0, self._shoot, request, None, unfired.pop))
            request = _MISSED
            if square in ship_squares:
                hits = after_shot(hits, target, square)
                shot = hits.history[-1]
                request = pickle.dumps(("next_shot", shot.result.value, shot.ship, shot.struck))

    def _ask(self, *request: object) -> Any:
        return self._exchange(pickle.dumps(request))

    def _exchange(self, request: bytes) -> Any:
        try:
            self._requests.write(request)
            self._requests.flush()
            kind, value, calls = _decode(self._replies.readline(_MOST_BYTES_IN_A_REPLY))
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            raise Forfeit("ended its process.", fatal=True) from None
        if calls:
            self._calls.update(calls)
        if kind == "answer":
            return value
        if kind != "untimed":
            raise Forfeit(str(value), fatal=kind == "fatal")
        with untimed():
            self._exchange(b"")
        return self._exchange(b"")


def checked_text(rules: BoardRules, answer: object) -> str:
    """A bot's fleet as text. It is read back, since the text is all that leaves the bot's process."""
    return str(Layout.parse(str(layout_under(rules, answer)), rules))


def _one_way(secret: bytes) -> int:
    """A seed that tells nothing of the tournament's. numpy's own mixing can be undone."""
    return int.from_bytes(hashlib.sha256(secret).digest())


class _BotServer:
    """Answers the referee's requests, inside the bot's process."""

    def __init__(self, replies: IO[bytes]) -> None:
        self._replies, self._calls, self._confined = replies, set[str](), True

    def serve(self, requests: IO[bytes]) -> None:
        stop_the_clock.set(self._untimed)
        with collecting_calls(self._calls):
            while True:
                method, *arguments = pickle.load(requests)
                try:
                    answer = getattr(self, method)(*arguments)
                except BaseException as error:
                    forfeit = forfeit_for(error, Stage.LOADING if method == "load" else Stage.MOVE)
                    blocked = confinement.why_blocked(str(forfeit)) if self._confined else ""
                    reason = f"{forfeit} {blocked}".rstrip().encode(errors="backslashreplace").decode()
                    self._send("fatal" if forfeit.fatal else "forfeit", reason)
                else:
                    self._send("answer", answer)

    def load(self, script: Script, copy: Path, trust: bool, seed: int) -> list[str]:
        self._confined = not trust
        os.chdir(copy.parent)
        sys.path.append(str(copy.parent))  # Last, so that a student's `random.py` does not replace Python's.
        module = script.new_module(copy)
        sys.modules[module.__name__] = module
        if script.interactive:
            _start_ipython(module)
        seed_globals(np.random.default_rng(seed))
        self._bot: Any = script.bot_in(module)
        return list(vars(self._bot))

    def move(self, view: Any, seed: int | None) -> object:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        move = refusing(view.check, self._bot(view, self._rng))
        return tuple(move) if isinstance(move, Square) else list(map(write_order, move))

    def first_shot(self, view: View, seed: int) -> int:
        self._view, self._rng = view, np.random.default_rng(seed)
        self._indices = {square: index for index, square in enumerate(all_squares(*view.rules.shape))}
        return self._shot()

    def next_shot(self, result: str, ship: Ship | None, struck: str | None) -> int:
        self._view = self._view.after(Shot(self._aim, _RESULTS[result], ship, struck=struck))
        return self._shot()

    def _shot(self) -> int:
        """As its index in reading order."""
        aim = self._bot(self._view, self._rng)
        if type(aim) is not Square or aim not in self._indices:
            aim = refusing(self._view.check, aim)
        self._aim = aim
        return self._indices.pop(aim)

    def hide(self, rules: BoardRules, seed: int) -> str:
        seed_globals(np.random.default_rng(seed))
        return refusing(partial(checked_text, rules), self._bot.hide(rules, np.random.default_rng(seed)))

    def heatmap(self, view: BaseView) -> object:
        return np.nan_to_num(bot_map(self._bot, view)).tolist()

    @contextmanager
    def _untimed(self) -> Iterator[None]:
        self._send("untimed", None)
        try:
            yield
        finally:
            self._send("answer", None)

    def _send(self, kind: str, value: object) -> None:
        self._replies.write(_encode((kind, value, self._calls)) + b"\n")
        self._calls.clear()


def serve_one_bot() -> None:
    """Talk to the referee over the standard streams, which then lead nowhere for the bot itself."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    confinement.detach_streams()
    if sys.platform != "win32":  # A copy that the bot forks must not answer, nor hide that the bot has ended.
        os.register_at_fork(after_in_child=replies.close)
    replies.write(b"ready\n")
    _BotServer(replies).serve(requests)


def _start_ipython(module: ModuleType) -> None:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell: Any = InteractiveShell.instance(
        user_module=module, config=Config(HistoryManager={"enabled": False})
    )
    shell.system = shell.system_raw  # The usual way to run `!command` needs a terminal.


@cache
class _ForkServer:
    """A process that has imported this package and knows no secret. Each bot's process is forked from it.

    Starting Python afresh would take longer than a simple bot's whole batch of games.
    """

    def __init__(self, trust: bool, private: tuple[Path, ...]) -> None:
        own = temporary_folder()
        environment, self._readable = confinement.surroundings(own, trust=trust, private=private)
        self._socket, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-c", f"import {__name__} as bots; bots.serve_forks()"]
            self._group = ProcessGroup([own])
            self._group.start(command, cwd=own, env=environment | _VARIABLES, stdin=theirs)

    @contextmanager
    def fork(self, folder: Path, interactive: bool) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The pipes for the requests to a new process, and for its replies."""
        home = confinement.new_home(temporary_folder())
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        with (
            suppress(BrokenPipeError),  # Closing flushes any request that the bot never read.
            os.fdopen(requests, "wb") as to_it,
            os.fdopen(replies, "rb") as from_it,
            ProcessGroup([folder, home]) as group,
        ):
            with suppress(OSError), self._socket.makefile("wb") as orders:
                socket.send_fds(self._socket, [b"!"], [their_input, their_output])
                pickle.dump((group.id, folder, home, self._readable, interactive), orders)
            os.close(their_input)
            os.close(their_output)
            yield to_it, from_it


def serve_forks() -> None:
    """The fork server's program. Its standard input is a socket, over which it is sent pipes."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # No child is waited for.
    with socket.socket(fileno=os.dup(0)) as orders:
        while pipes := socket.recv_fds(orders, 1, 2)[1]:
            group, folder, home, readable, interactive = pickle.load(orders.makefile("rb"))
            if interactive:
                import_module("IPython.core.interactiveshell")
            if readable:
                confinement.import_nono()
            if os.fork() == 0:
                try:
                    orders.close()
                    for stream, pipe in enumerate(pipes):
                        os.dup2(pipe, stream)
                        os.close(pipe)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    os.setpgid(0, group)
                    os.environ.update(HOME=str(home), TMPDIR=str(home))
                    tempfile.tempdir = None
                    if readable:  # A trusted hand-in has no such list.
                        confinement.confine(readable, [str(folder), str(home)])
                    serve_one_bot()
                finally:
                    os._exit(1)
            for pipe in pipes:
                os.close(pipe)
