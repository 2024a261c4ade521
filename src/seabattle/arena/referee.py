"""The referee deals a seed's fleets, asks bots for moves, times them, and turns each fault into a forfeit."""

import ctypes
import math
import os
import random
import time
import traceback
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from seabattle.sea.board import BoardRules
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.layout import Layout
from seabattle.sea.supervision import collecting_calls, stop_the_clock

# In each batch of games, a bot's moves may run this far over the limit in all, in case the machine is busy.
SECONDS_OF_GRACE = 2.0
DOES_NOT_LOAD = "does not load: "
FLEET_STREAM, BOT_STREAM, GLOBALS_STREAM, SEARCH_STREAM = range(4)
T = TypeVar("T")
AnyBot = Callable[..., object]

_NOT_THE_BOTS = str(Path(__file__).parents[1]), "site-packages", str(Path(random.__file__).parent), "<frozen"


class Stage(IntEnum):
    """What a bot is doing."""

    NOTHING = 0
    LOADING = 1
    FIRST_MOVE = 2
    MOVE = 3
    BUILDING_TABLES = 4


@dataclass(frozen=True)
class Limits:
    """In seconds."""

    move: float
    setup: float

    def allowed(self, stage: Stage) -> float:
        if stage is Stage.LOADING:
            return self.setup
        return self.move if stage is Stage.MOVE else self.move + self.setup

    def overrun(self, stage: Stage) -> str:
        if stage is Stage.LOADING:
            return f"{DOES_NOT_LOAD}it took longer than the limit of {self.setup:g} s for setting up."
        slow_move = f"took longer than the limit of {self.move:g} s for a move"
        if stage is Stage.MOVE:
            return f"{slow_move}."
        when = "before its first" if stage is Stage.FIRST_MOVE else "the exact odds"
        return f"{slow_move}, even with {self.setup:g} s more to set up {when}."


def checked_limits(time_limit: float, setup_limit: float) -> Limits:
    for what, value in ("time_limit", time_limit), ("setup_limit", setup_limit):
        if not (isinstance(value, int | float) and 0 < value <= 3600):
            raise SeaBattleError(f"{what} must be more than 0 and at most 3600 seconds, not {quote(value)}.")
    return Limits(float(time_limit), float(setup_limit))


class Status(ctypes.Structure):
    """What a worker is doing. It lies in memory that the worker shares with the process that watches it."""

    _fields_ = [
        ("turn", ctypes.c_int),
        ("stage", ctypes.c_int),
        ("deadline", ctypes.c_double),
        ("finished", ctypes.c_bool),
    ]

    def begin(self, turn: int, stage: Stage, deadline: float) -> None:
        """`turn` says whom to blame, and `deadline` is by `time.monotonic`."""
        self.turn, self.stage, self.deadline = turn, stage, deadline


class Forfeit(Exception):
    """A bot loses this game. If `fatal`, it is out of the tournament."""

    def __init__(self, reason: str, *, fatal: bool = False) -> None:
        super().__init__(reason)
        self.fatal = fatal

    def for_one_game(self) -> str:
        """The reason. A fatal one is raised again."""
        if self.fatal:
            raise self
        return str(self)


class Ejection(NamedTuple):
    """A job ended early, through the fault of whoever had this `turn`."""

    turn: int
    reason: str


class Referee(ExitStack):
    """It can judge only a call that returns. For the others, it posts each call's deadline on `status`.

    `status` is None where bots run in the user's own process. There an interrupt is the user's, not a fault.
    """

    def __init__(self, limits: Limits, status: Status | None) -> None:
        super().__init__()
        self._limits, self.status = limits, status or Status()
        self._interruptible = status is None
        self._process = os.getpid()
        self._grace: dict[int, float] = {}
        """The seconds left, by the id of each function that has been asked for a move."""
        self._seconds_on_tables = 0.0
        self.calls: dict[int, set[str]] = defaultdict(set)
        """Which of our maps and bots were called, by `turn`."""
        self.new_calls: set[str] = set()
        """Those of the present turn. A bot in another process adds its own."""
        self.enter_context(collecting_calls(self.new_calls))
        self.callback(stop_the_clock.reset, stop_the_clock.set(self._building_tables))

    def load(self, turn: int, function: Callable[..., T], *given: object) -> T:
        """Call a function that has the limit for setting up. Any fault in it is fatal."""
        loaded: T = self._judged(turn, Stage.LOADING, lambda answer: answer, function, *given)
        return loaded

    def ask(self, turn: int, bot: AnyBot, view: object, rng: object, play: Callable[[Any], T]) -> T:
        """`play` makes the bot's move, and refuses an illegal one. `turn` says whom to blame for a crash."""
        stage = Stage.MOVE if id(bot) in self._grace else Stage.FIRST_MOVE
        return self._judged(turn, stage, play, bot, view, rng)

    def _judged(self, turn: int, stage: Stage, play: Callable[[Any], T], bot: AnyBot, *given: object) -> T:
        """This runs for every move, so it enters no context manager."""
        allowed, grace = self._limits.allowed(stage), self._grace.get(id(bot), SECONDS_OF_GRACE)
        start, self._seconds_on_tables = time.monotonic(), 0.0
        self.status.begin(turn, stage, start + allowed + grace)
        forfeit = None
        try:
            played = refusing(play, bot(*given))
        except BaseException as error:
            if self._interruptible and isinstance(error, KeyboardInterrupt):
                raise
            forfeit = forfeit_for(error, stage)
        if os.getpid() != self._process:  # The bot forked, and its copy must not play on.
            os._exit(0)
        self.status.deadline = math.inf
        if self.new_calls:
            self.calls[turn] |= self.new_calls
            self.new_calls.clear()
        if (over := time.monotonic() - start - self._seconds_on_tables - allowed) > grace:
            raise Forfeit(self._limits.overrun(stage), fatal=True)
        if stage is not Stage.LOADING:
            self._grace[id(bot)] = grace - over if over > 0 else grace
        if forfeit:
            raise forfeit
        return played

    @contextmanager
    def _building_tables(self) -> Iterator[None]:
        """Up to the limit for setting up in any one call, this time is not the bot's."""
        status, start = self.status, time.monotonic()
        stage, deadline, left = status.stage, status.deadline, self._limits.setup - self._seconds_on_tables
        status.begin(status.turn, Stage.BUILDING_TABLES, deadline + left)
        try:
            yield
        finally:
            spent = min(time.monotonic() - start, left)
            self._seconds_on_tables += spent
            status.begin(status.turn, stage, deadline + spent)


@dataclass(frozen=True)
class RefereedJob(ABC):
    """Work that a worker does under a referee: a batch of games, a bot's check or a file to read."""

    limits: Limits

    @abstractmethod
    def run(self, referee: Referee) -> object: ...

    def __call__(self, status: Status | None) -> object:
        """What `run` returns, or an `Ejection`."""
        with Referee(self.limits, status) as referee:
            try:
                return self.run(referee)
            except Forfeit as forfeit:
                return Ejection(referee.status.turn, str(forfeit))
            except SeaBattleError:
                raise
            except Exception as error:
                return Ejection(referee.status.turn, f"left its process unfit to play on: {described(error)}")


def numbered_fleet(rules: BoardRules, root: np.random.SeedSequence, number: int) -> Layout:
    return Layout.random(rules, stream(root, number, FLEET_STREAM))


def seed_globals(rng: np.random.Generator) -> None:
    """So that a bot which ignores `rng` still repeats."""
    seed = int(rng.integers(2**32))
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def refusing(play: Callable[[Any], T], answer: object) -> T:
    """`play` the bot's answer. One that is refused is a forfeit."""
    try:
        return play(answer)
    except SeaBattleError as refusal:
        raise Forfeit(f"returned {quote(answer)}. {refusal}") from None


def forfeit_for(error: BaseException, stage: Stage) -> Forfeit:
    if isinstance(error, Forfeit):
        return error
    if isinstance(error, SystemExit):
        return Forfeit(f"exited with {quote(error.code)}.", fatal=True)
    if stage is not Stage.LOADING:
        return Forfeit(f"raised {described(error)}")
    # Our own refusals need no name.
    return Forfeit(DOES_NOT_LOAD + described(error).removeprefix("SeaBattleError: "), fatal=True)


def described(error: BaseException) -> str:
    try:
        message = str(error)[:300].encode(errors="backslashreplace").decode()
    except BaseException:  # Its `__str__` is the bot's code too.
        message = "its message cannot be shown"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not any(part in frame.filename for part in _NOT_THE_BOTS)]
    if own:
        cell = f"{own[-1].filename}, " if own[-1].filename.startswith("cell ") else ""
        message += f" ({cell}line {own[-1].lineno}, in {own[-1].name})"
    return f"{type(error).__name__}: {message}"
