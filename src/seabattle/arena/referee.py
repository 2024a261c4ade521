"""Asks bots for their moves, inside a worker, and holds them to the time limit."""

import faulthandler
import mmap
import random
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from seabattle.sea.errors import SeaBattleError, quote

T = TypeVar("T")

# Each job may run this far over the limit in all, for warming up and for a busy machine.
SECONDS_OF_GRACE = 2.0
SECONDS_TO_LOAD = 20.0
_SECONDS_BETWEEN_WINDINGS = 0.25
TURN_FILE, STUCK_FILE = "turn", "stuck"


class Forfeit(Exception):
    """A bot loses this game. If `fatal`, it is out of the tournament."""

    def __init__(self, reason: str, *, fatal: bool = False) -> None:
        super().__init__(reason)
        self.fatal = fatal


class Referee:
    """With a `folder`, the process is ours to end: if a bot hangs, a watchdog does so and says why."""

    def __init__(self, time_limit: float, folder: Path | None) -> None:
        self._time_limit, self._folder = time_limit, folder
        self._grace, self._wound_at = SECONDS_OF_GRACE, 0.0
        self._turn: bytearray | mmap.mmap = bytearray(1)
        self._files = ExitStack()

    def __enter__(self) -> "Referee":
        if self._folder:
            self._stuck = self._files.enter_context((self._folder / STUCK_FILE).open("w"))
            turn = self._files.enter_context((self._folder / TURN_FILE).open("r+b"))
            self._turn = self._files.enter_context(mmap.mmap(turn.fileno(), 1))
            self._files.callback(faulthandler.cancel_dump_traceback_later)
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    @property
    def turn(self) -> int:
        return self._turn[0]

    def load(self, turn: int, loader: Callable[[], T]) -> T:
        self._turn[0] = turn
        self._wind(SECONDS_TO_LOAD)
        self._wound_at = 0
        with _blamed("does not load:", fatal=True):
            return loader()

    def ask(
        self, turn: int, bot: Callable[..., Any], view: object, rng: object, play: Callable[[Any], T]
    ) -> T:
        """`play` makes the bot's move, and refuses an illegal one. `turn` says whom to blame for a crash."""
        self._turn[0] = turn
        if (start := time.monotonic()) > self._wound_at + _SECONDS_BETWEEN_WINDINGS:
            self._wound_at = start
            self._wind(self._time_limit + self._grace + 2 * _SECONDS_BETWEEN_WINDINGS)
        with _blamed("raised"):
            answer = bot(view, rng)
            self._grace -= max(time.monotonic() - start - self._time_limit, 0)
            if self._grace < 0:
                raise Forfeit(cause_of(True, self._time_limit), fatal=True)
            try:
                return play(answer)
            except SeaBattleError as refusal:
                raise Forfeit(f"returned {quote(answer)}. {refusal}") from None

    def _wind(self, seconds: float) -> None:
        if self._folder:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self._stuck)


def cause_of(hung: bool, time_limit: float) -> str:
    return f"took longer than the limit of {time_limit:g} s for a move." if hung else "ended its process."


def checked_time_limit(seconds: object) -> float:
    if isinstance(seconds, int | float) and 0 < seconds <= 3600:
        return float(seconds)
    raise SeaBattleError(f"time_limit must be more than 0 and at most 3600 seconds, not {quote(seconds)}.")


def seed_globals(rng: np.random.Generator) -> None:
    """So that a bot which ignores `rng` still repeats."""
    seed = int(rng.integers(2**32))
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


@contextmanager
def _blamed(verb: str, *, fatal: bool = False) -> Iterator[None]:
    try:
        yield
    except Forfeit:
        raise
    except SystemExit as leaving:
        raise Forfeit(f"exited with {quote(leaving.code)}.", fatal=True) from None
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not any(part in frame.filename for part in _NOT_THE_BOTS)]
        where = f" (line {own[-1].lineno}, in {own[-1].name})" if own else ""
        raise Forfeit(f"{verb} {type(error).__name__}: {str(error)[:300]}{where}", fatal=fatal) from None


_NOT_THE_BOTS = str(Path(__file__).parents[1]), "site-packages", str(Path(random.__file__).parent), "<frozen"
