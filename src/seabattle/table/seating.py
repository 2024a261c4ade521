"""Who is at a table, and what they have chosen: the level, the pace and the aids."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from seabattle.sea.errors import SeaBattleError, checked_bot, flag, one_of
from seabattle.table.company import GUEST_COMMANDS, Company
from seabattle.table.host import Host
from seabattle.table.own_bot import name_of
from seabattle.table.seat import OPPONENT, PLAYER, Foe, Seat
from seabattle.table.sitting import POINTS


class Seating(Host):
    built_in_maps: ClassVar[tuple[str, ...]]
    paces: ClassVar[tuple[str, ...]]
    computer: ClassVar[str]
    """What the news calls the computer."""
    levels: dict[str, Callable[..., Any]]

    def __init__(self) -> None:
        super().__init__()
        self.level, self.pace = "medium", "normal"
        self.seats = Seat("Player"), Seat("")
        self.company: Company | None = None
        self.settings |= {
            "level": lambda _, command: self.set_level(command.get("value")),
            "pace": lambda _, command: self.set_pace(command.get("value")),
            "heatmap": lambda seat, command: self.set_heatmap(seat, command.get("value")),
            "tips": lambda seat, command: self.set_tips(seat, command.get("value")),
        }

    @abstractmethod
    def _take_note(self) -> None:
        """Of a choice that may bear on the points."""

    @property
    def bot(self) -> Callable[..., Any]:
        return self.levels[self.level]

    @property
    def heatmaps(self) -> tuple[str, ...]:
        return self.built_in_maps + ("bot",) * (hasattr(self.bot, "heatmap") and not self.company)

    def foe(self, seat: int) -> Foe:
        if self.company and (name := self.seats[1 - seat].name):
            return Foe(name, named=True)
        return Foe("your friend" if self.company else self.computer)

    def set_level(self, level: object) -> None:
        if callable(level):
            known = next((name for name, bot in self.levels.items() if bot is level), None)
            name = known or name_of(checked_bot(level, "level"))
            name = f"my {name}" if name in POINTS and not known else name
            self.levels = {each: bot for each, bot in self.levels.items() if each in POINTS} | {name: level}
            level = name
        self.level = one_of(level, "level, unless it is a bot,", self.levels)
        for chair in self.seats:
            if "bot" not in self.heatmaps and chair.last_heatmap == "bot":
                chair.heatmap, chair.last_heatmap = chair.heatmap and self.heatmaps[0], None
        self._take_note()

    def set_pace(self, pace: object) -> None:
        self.pace = one_of(pace, "pace", self.paces)

    def set_heatmap(self, seat: int, heatmap: object) -> None:
        chair = self.seats[seat]
        if isinstance(heatmap, str):
            chosen = one_of(heatmap, "heatmap, unless True or False,", self.heatmaps)
        else:
            chosen = (chair.last_heatmap or self.heatmaps[0]) if flag(heatmap, "heatmap") else ""
        chair.heatmap = chosen if self._may_aid(bool(chosen)) else None
        chair.last_heatmap = chosen or chair.last_heatmap
        self._take_note()

    def set_tips(self, seat: int, tips: object) -> None:
        self.seats[seat].tips = self._may_aid(flag(tips, "tips"))
        self._take_note()

    def admit(self, seat: int, name: str) -> None:
        if seat == OPPONENT and not (self.company and name in GUEST_COMMANDS):
            raise SeaBattleError("Only the host can do that.")
        if seat == PLAYER and self.company:
            self.company.host_seen(self.follow_up)

    def late_word(self) -> str | None:
        return "That came too late: the game had moved on, so it was dropped." if self.company else None

    def _may_aid(self, wanted: bool) -> bool:
        if wanted and self.company:
            self.company.require_aids()
        return wanted
