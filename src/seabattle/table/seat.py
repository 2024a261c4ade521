"""One of the two places at a table."""

import unicodedata
from dataclasses import dataclass

from seabattle.sea.errors import SeaBattleError, quote

PLAYER, OPPONENT = 0, 1
LONGEST_NAME = 30


@dataclass
class Seat:
    name: str
    heatmap: str | None = None
    last_heatmap: str | None = None
    tips: bool = False
    tutor: bool = False
    present: bool = False
    ready: bool = False
    """Against a friend: has placed the fleet or, once the game is over, has asked for a rematch."""

    @property
    def assisted(self) -> bool:
        return bool(self.heatmap) or self.tips or self.tutor

    def drop_aids(self) -> None:
        self.heatmap, self.tips, self.tutor = None, False, False


@dataclass(frozen=True)
class Foe:
    """What the news calls the other side. A name is kept as typed, even to open a sentence."""

    called: str
    named: bool = False

    @property
    def opening(self) -> str:
        return self.called if self.named else self.called.capitalize()

    def __str__(self) -> str:
        return self.called


def checked_name(name: object) -> str:
    tidy = " ".join(name.split()) if isinstance(name, str) else ""
    if not 0 < len(tidy) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in tidy):
        raise SeaBattleError(f"A player's name is text of 1 to {LONGEST_NAME} characters, not {quote(name)}.")
    return tidy
