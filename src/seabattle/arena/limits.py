"""How long a bot may take, and what to say when it takes longer."""

from dataclasses import dataclass
from enum import IntEnum

from seabattle.sea.errors import SeaBattleError, quote

# In each batch of games, a bot's moves may run this far over the limit in all, in case the machine is busy.
SECONDS_OF_GRACE = 2.0
DOES_NOT_LOAD = "does not load: "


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
