"""Players' names."""

import unicodedata
from dataclasses import dataclass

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
