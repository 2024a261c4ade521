"""One side of a match. The two are alike: either may be a person's or a bot's."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from seabattle.play.levels import Level
from seabattle.sea.squares import Square


class By(StrEnum):
    PAGE = auto()
    CODE = auto()
    CLOCK = auto()
    BOT = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Mover:
    """Who made one move."""

    by: By
    level_name: str = ""
    level: Level | None = None
    """The bot as it then was. A user's own does not outlast its kernel."""


@dataclass(frozen=True)
class Help:
    """What one seat has switched on."""

    heatmap: bool = False
    map_name: str = ""
    """The heatmap last chosen by name. It is remembered while the heatmap is off."""
    tips: bool = False
    tutor: bool = False

    @property
    def any(self) -> bool:
        return self.heatmap or self.tips or self.tutor


@dataclass(frozen=True)
class Seat:
    name: str = ""
    """A person's. It is empty until they have given one."""
    level: str | None = None
    """The bot that plays here, if one does."""
    help: Help = Help()
    movers: tuple[Mover, ...] = ()
    plan: Any = None
    """The move that is being planned on the page. Once sent, it is in the game."""
    pencilled: frozenset[Square] = frozenset()
    """The squares that the player has marked as water. Like a plan, they are this seat's secret."""
    ready: bool = False
    """Has pressed Start battle or, once the game is over, Rematch."""
    arranged: bool = False
    """The fleet is no longer as it was dealt."""

    def for_next_match(self) -> "Seat":
        return Seat(self.name, self.level, self.help)
