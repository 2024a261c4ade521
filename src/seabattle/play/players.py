"""Who plays on each side of a match: a person with a name, or a bot."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from seabattle.play.levels import Level
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, quote

DEFAULT_NAME = "Player"
LONGEST_NAME = 30


def checked_name(name: object, whose: str = "A player") -> str:
    tidy = " ".join(name.split()) if isinstance(name, str) else ""
    if isinstance(name, str) and not tidy:
        raise SeaBattleError(f"Type a name first. A name is text of 1 to {LONGEST_NAME} characters.")
    if not 0 < len(tidy) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in tidy):
        raise SeaBattleError(f"{whose}'s name is text of 1 to {LONGEST_NAME} characters, not {quote(name)}.")
    return tidy


def name_key(name: str) -> str:
    """Names that differ only in letter case are one player, with Turkish dots on I or off i too."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")


@dataclass(frozen=True)
class Foe:
    """What a sentence calls the other side. A name is kept as typed, even to open a sentence."""

    called: str
    named: bool = False

    @property
    def opening(self) -> str:
        return self.called if self.named else self.called.capitalize()

    def __str__(self) -> str:
        return self.called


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

    @property
    def stood_in(self) -> bool:
        """Whether the computer holds this seat for a person who is away."""
        return bool(self.level and self.name)

    def for_next_match(self) -> "Seat":
        return Seat(self.name, self.level, self.help)
