"""A player's hunts, which are stored as any game is. A daily hunt's id says its day."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import count, takewhile
from typing import Any

from seabattle.play.match import Match
from seabattle.play.names import name_key
from seabattle.sea.errors import counted
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt.game import HIDER, HUNTER, par_of
from seabattle.sea_battle.hunt.wire import HUNT_ID
from seabattle.sea_battle.rules import Rules
from seabattle.store import games
from seabattle.store.database import BRIEFLY, StoreError

_DAILY = "daily"


@dataclass(frozen=True, repr=False)
class PastHunt:
    """One of `sb.Hunt.past()`: a hunt in which the fleet was sunk."""

    when: datetime
    day: date | None
    """The date of a daily hunt."""
    shots: int
    practice: bool
    """Help was on, or a shot came from code."""
    game: Game = field(compare=False)
    """For `sb.review` and `sb.Replay`."""

    @property
    def par(self) -> float:
        """Hard's mean number of shots on this fleet."""
        return par_of(self.game.rules, self.game.layouts[HIDER])

    def __repr__(self) -> str:
        which = f"Daily hunt of {self.day}" if self.day else f"Hunt of {self.when:%d %b %H:%M}"
        return f"<{which}: {counted(self.shots, 'shot')}{', practice' * self.practice}>"


def daily_id(day: date, player: str) -> str:
    """The store takes one game under an id, so a second board cannot make a second first try."""
    return f"{_DAILY} {day.isoformat()} {name_key(player)}"


def day_of(match: Match[Any]) -> date | None:
    words = match.id.split()
    return date.fromisoformat(words[1]) if words[0] == _DAILY else None


def is_practice(match: Match[Any]) -> bool:
    return match.scoring.helped[HUNTER] or match.scoring.voided is not None


def first_try(day: date, player: str) -> Match[Game] | None:
    """The player's stored hunt of that day. It keeps its id when it is moved to their new name."""
    own = games.find(kind=HUNT_ID, player_key=name_key(player)).games
    found = [past for past in own if past.id.startswith(daily_id(day, ""))]
    found = found or games.find(id=daily_id(day, player)).games
    return found[-1]._match() if found else None


def past_hunts(player: str, wait: float = BRIEFLY) -> list[PastHunt]:
    """The latest first. A damaged one is left out."""
    hunts = []
    for past in games.find(kind=HUNT_ID, player_key=name_key(player), result="won", wait=wait).games:
        with suppress(StoreError):
            match = past._match()
            hunts.append(PastHunt(past.when, day_of(match), past.moves, is_practice(match), match.game))
    return hunts


def best(hunts: Sequence[PastHunt], rules: Rules) -> int | None:
    alike = [hunt for hunt in hunts if _as_hunted(hunt.game.rules) == _as_hunted(rules)]
    return min((hunt.shots for hunt in alike if not hunt.practice), default=None)


def streak(hunts: Sequence[PastHunt], day: date) -> int:
    """The daily hunts that counted, on days in a row up to this one."""
    days = {hunt.day.toordinal() for hunt in hunts if hunt.day and not hunt.practice}
    return len(list(takewhile(days.__contains__, count(day.toordinal(), -1))))


def _as_hunted(rules: Rules) -> object:
    """The rules that matter when nobody fires back."""
    return rules.layout_key, rules.announce
