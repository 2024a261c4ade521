"""The referee deals a seed's fleets, asks bots for moves, times them, and turns each fault into a forfeit."""

import math
import os
import random
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from seabattle.sea.board import BoardRules
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.supervision import collecting_calls, stop_the_clock

# In each batch of games, a bot's moves may run this far over the limit in all, in case the machine is busy.
SECONDS_OF_GRACE = 2.0
DOES_NOT_LOAD = "does not load: "
_DEADLINE, _TURN, _STAGE, _FINISHED = range(4)
STATUS_BYTES = 4 * 8
FLEET_STREAM, BOT_STREAM, GLOBALS_STREAM, SEARCH_STREAM = range(4)
T = TypeVar("T")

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


def checked_limits(time_limit: object, setup_limit: object) -> Limits:
    return Limits(_seconds(time_limit, "time_limit"), _seconds(setup_limit, "setup_limit"))


def _seconds(value: object, what: str) -> float:
    if isinstance(value, int | float) and 0 < value <= 3600:
        return float(value)
    raise SeaBattleError(f"{what} must be more than 0 and at most 3600 seconds, not {quote(value)}.")


class Status:
    def __init__(self, shared: Any = None) -> None:
        """`shared` is a memory-mapped file. Without one, nobody is watching."""
        self._numbers = memoryview(bytearray(STATUS_BYTES) if shared is None else shared).cast("d")

    def begin(self, turn: int, stage: Stage, deadline: float) -> None:
        """`turn` says whom to blame, and `deadline` is by `time.monotonic`."""
        self._numbers[_TURN], self._numbers[_STAGE], self._numbers[_DEADLINE] = turn, stage, deadline

    def rest(self) -> None:
        self._numbers[_DEADLINE] = math.inf

    @property
    def deadline(self) -> float:
        return self._numbers[_DEADLINE]

    @property
    def turn(self) -> int:
        return int(self._numbers[_TURN])

    @property
    def stage(self) -> Stage:
        return Stage(int(self._numbers[_STAGE]))

    @property
    def finished(self) -> bool:
        return bool(self._numbers[_FINISHED])

    @finished.setter
    def finished(self, finished: bool) -> None:
        self._numbers[_FINISHED] = finished

    def release(self) -> None:
        self._numbers.release()


class AnyJob(Protocol):
    """Work for a referee, such as a batch of games, a bot's check or a file to read."""

    @property
    def limits(self) -> Limits: ...

    def __call__(self, status: Status | None) -> Any: ...


class OwnFleet(NamedTuple):
    """What a bot's `hide` gave: a legal layout as text, or else the fault."""

    text: str | None
    fault: str | None = None


def numbered_fleet(rules: BoardRules, root: np.random.SeedSequence, number: int) -> Layout:
    return Layout.random(rules, stream(root, number, FLEET_STREAM))


def own_or_dealt(
    own: OwnFleet | None, rules: BoardRules, root: np.random.SeedSequence, number: int
) -> Layout:
    return Layout.parse(own.text, rules) if own and own.text else numbered_fleet(rules, root, number)


def checked_text(rules: BoardRules, answer: object) -> str:
    """Read back, since the text is all that leaves the bot's process."""
    return str(Layout.parse(str(layout_under(rules, answer)), rules))


class Loader(Protocol):
    """A bot, packed so that a worker can load a fresh copy of it."""

    def started(self, calls: set[str]) -> AbstractContextManager[Callable[[], Any]]:
        """Gives the function that loads the bot. A bot in another process adds what it `calls` itself."""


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


class Referee:
    """It can judge only a call that returns. For the others, it posts each call's deadline on `status`.

    `status` is None where bots run in the user's own process. There an interrupt is the user's, not a fault.
    """

    def __init__(self, limits: Limits, status: Status | None) -> None:
        self._limits, self._status = limits, status or Status()
        self._interruptible = status is None
        self._process = os.getpid()
        self._new_calls: set[str] = set()
        self._grace: dict[int, float] = {}
        """The seconds left, by the id of each function that has been asked for a move."""
        self._seconds_on_tables = 0.0
        self.calls: dict[int, set[str]] = defaultdict(set)
        """Which of our maps and bots were called, by `turn`."""

    def __enter__(self) -> Self:
        self._endings = ExitStack()
        self._endings.callback(stop_the_clock.reset, stop_the_clock.set(self._building_tables))
        self._endings.enter_context(collecting_calls(self._new_calls))
        return self

    def __exit__(self, *_: object) -> None:
        self._endings.close()

    @property
    def turn(self) -> int:
        return self._status.turn

    def load_bot(self, turn: int, loader: Loader) -> Any:
        """The bot lasts until the referee's `with` ends. Starting its process is not on its clock."""
        return self.load(turn, self._endings.enter_context(loader.started(self._new_calls)))

    def load(self, turn: int, loader: Callable[[], T]) -> T:
        loaded: T = self._judged(turn, Stage.LOADING, loader, (), lambda answer: answer)
        return loaded

    def ask(
        self, turn: int, bot: Callable[..., Any], view: object, rng: object, play: Callable[[Any], T]
    ) -> T:
        """`play` makes the bot's move, and refuses an illegal one. `turn` says whom to blame for a crash."""
        return self._judged(
            turn, Stage.MOVE if id(bot) in self._grace else Stage.FIRST_MOVE, bot, (view, rng), play
        )

    def _judged(
        self,
        turn: int,
        stage: Stage,
        function: Callable[..., Any],
        given: tuple[object, ...],
        play: Callable[[Any], T],
    ) -> T:
        """This runs for every move, so it enters no context manager."""
        allowed, grace = self._limits.allowed(stage), self._grace.get(id(function), SECONDS_OF_GRACE)
        start, self._seconds_on_tables = time.monotonic(), 0.0
        self._status.begin(turn, stage, start + allowed + grace)
        forfeit = None
        try:
            played = refusing(play, function(*given))
        except BaseException as error:
            if self._interruptible and isinstance(error, KeyboardInterrupt):
                raise
            forfeit = forfeit_for(error, stage)
        if os.getpid() != self._process:  # The bot forked, and its copy must not play on.
            os._exit(0)
        self._status.rest()
        if self._new_calls:
            self.calls[turn] |= self._new_calls
            self._new_calls.clear()
        if (over := time.monotonic() - start - self._seconds_on_tables - allowed) > grace:
            raise Forfeit(self._limits.overrun(stage), fatal=True)
        if stage is not Stage.LOADING:
            self._grace[id(function)] = grace - over if over > 0 else grace
        if forfeit:
            raise forfeit
        return played

    @contextmanager
    def _building_tables(self) -> Iterator[None]:
        """Up to the limit for setting up in any one call, this time is not the bot's."""
        status, start = self._status, time.monotonic()
        stage, deadline, left = status.stage, status.deadline, self._limits.setup - self._seconds_on_tables
        status.begin(status.turn, Stage.BUILDING_TABLES, deadline + left)
        try:
            yield
        finally:
            spent = min(time.monotonic() - start, left)
            self._seconds_on_tables += spent
            status.begin(status.turn, stage, deadline + spent)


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
    return f"{type(error).__name__}: {message}{_place(own[-1]) if own else ''}"


def _place(frame: traceback.FrameSummary) -> str:
    cell = f"{frame.filename}, " if frame.filename.startswith("cell ") else ""
    return f" ({cell}line {frame.lineno}, in {frame.name})"
