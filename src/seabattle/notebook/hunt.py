"""What a notebook adds to a hunt: keeping it, giving up, another fleet, and the player's record."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from itertools import count
from typing import Self

from seabattle.notebook.saving import Autosave, failure_notice, read_soon
from seabattle.play import wire
from seabattle.play.match import DEFAULT_NAME, Ended, Match, Moved, Renamed, Scoring, Unpaid, name_key
from seabattle.play.session import Notice, Opened
from seabattle.screens.background import Scheduler
from seabattle.screens.screen import Connection, Event, Role, on
from seabattle.screens.wire import Question, Waiting
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle import Game, Rules
from seabattle.sea_battle.kind import (
    DAILY_RULES,
    HIDER,
    HUNT_ID,
    HUNTER,
    HuntGame,
    daily_fleet,
    new_hunt,
    par_of,
)
from seabattle.sea_battle.page.session import WORKING, Figure, HuntRecord, HuntSession, HuntSnapshot
from seabattle.store import games
from seabattle.store.database import PATIENTLY, StoreError

_DAILY = "daily"
_TILES = {"miss": "🟦", "hit": "🟧", "sunk": "💥"}
_PLAYED_ELSEWHERE = "This hunt went on at another board, so this copy is practice and is not being kept."


class NotebookHunt(HuntSession):
    """A hunt of the owner's own. A `seed` repeats its fleets."""

    def __init__(self, match: Match[Game], scheduler: Scheduler, seed: int | None = None) -> None:
        super().__init__(match, scheduler, seeded=seed is not None)
        self.owner, self._fleets = Connection(Role.OWNER, HUNTER), stream(root_seed(seed), HIDER)
        self._record: list[Figure] = []
        Autosave(self, played_elsewhere=_PLAYED_ELSEWHERE)
        self.subscribe(self._hear)
        self.connect(self.owner)
        self._hear(Opened())

    @classmethod
    def daily(cls, scheduler: Scheduler, player: str, day: date | None = None) -> Self:
        """The player's first try at that day's fleet, or today's, as it stands."""
        day, stored, trouble = day or date.today(), None, None
        try:
            stored = first_try(day, player)
        except StoreError as failure:
            trouble = failure_notice(failure)
        hunt = cls(stored or _new_try(day, player), scheduler)
        hunt.notify(Notice.STORE, trouble)
        return hunt

    def revisit(self, player: str) -> None:
        read_soon(self, partial(self._catch_up, player))

    def _catch_up(self, player: str) -> None:
        """A hunt takes the player's new name, but a day's first try never passes between two people."""
        game, day, hunter = self.match.game, day_of(self.match), name_key(self.owner.name)
        if hunter == name_key(player):
            return
        begun_unnamed = hunter == name_key(DEFAULT_NAME) and game.moves and not game.over
        if day and (first_try(day, player) or not begun_unnamed):
            self._open_try(day, player)
        else:
            self.run_and_publish(partial(self._take_name, player))

    def _take_name(self, player: str) -> None:
        self.owner.name = player
        if not self.match.game.over:
            self.match.rename(HUNTER, player)

    def _open_try(self, day: date, player: str) -> None:
        match = first_try(day, player) or _new_try(day, player)
        if (match.id, match.revision) != (self.match.id, self.match.revision):
            self.run_and_publish(partial(self.open, match))

    def waiting(self) -> Waiting | None:
        return reminder_of(self.match)

    def seat_scene(self, who: Connection) -> HuntSnapshot:
        shown, match, day = super().seat_scene(who), self.match, day_of(self.match)
        title = f"Daily hunt, {day.day} {day:%B %Y}" if day else "Hunt"
        shown.record = HuntRecord(title, _standing(match), self._record, _shared(match, title, shown.figures))
        return shown

    def before_help(self, *_: object) -> Question | None:
        """A daily hunt has one try, so it is not made practice by a slip."""
        if day_of(self.match) != date.today() or is_practice(self.match.scoring) or self.match.game.over:
            return None
        return Question(
            "Help makes this hunt practice: it will not count for your best or your streak.", "Use help"
        )

    def _before_giving_up(self, *_: object) -> Question:
        last = " This day's fleet has no second try." if day_of(self.match) else ""
        return Question(f"Give up, and see the fleet?{last}", "Yes, give up", "Keep hunting")

    @on(wire.Resign, ask=_before_giving_up)
    def give_up(self, *_: object) -> None:
        self.match.resign(HUNTER)

    def _deal_another(self, *_: object) -> Match[Game]:
        rules = self.match.game.rules
        game = HuntGame(rules, Layout.random(rules, self._fleets))
        return new_hunt(game, self.owner.name, is_saved=not self.seeded)

    @on(wire.NewGame, prepare=_deal_another)
    def hunt_another(self, who: Connection, _: object, match: Match[Game]) -> None:
        if self.match.game.over:
            self.open(match)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Moved) and _off_its_day(self.match):
            self.match.cancel_points(Unpaid.OTHER_DAY)
        if isinstance(event, Opened | Renamed | Ended):
            self._record, self._day_played = [], date.today()
            if self.match.is_saved:
                read_soon(self, partial(self._read_record, self.match))

    def _read_record(self, match: Match[Game]) -> None:
        hunts = list(_hunts_that_count(match.seats[HUNTER].name))
        alike = [past.moves for past, rules in hunts if _as_hunted(rules) == _as_hunted(match.game.rules)]
        figures = [Figure("Best", str(min(alike, default="–")), "Your fewest shots, with no help.")]
        if day := day_of(match):
            last = day.toordinal() if match.game.over else day.toordinal() - 1  # This day is still open.
            days = {hunted.toordinal() for past, _ in hunts if (hunted := day_of(past))}
            streak = counted(next(back for back in count() if last - back not in days), "day")
            figures.append(Figure("Streak", streak, "Daily hunts in a row, sunk with no help."))

        def show() -> None:
            if self.match is match:
                self._record = figures

        self.run_and_publish(show)


class TodaysHunt(NotebookHunt):
    """The menu's hunt. When nothing would be lost, it goes back to the player's try at today's fleet."""

    def _catch_up(self, player: str) -> None:
        game, today = self.match.game, date.today()
        if not game.moves or (game.over and self._day_played != today):
            self._open_try(today, player)
        else:
            super()._catch_up(player)


def reminder_of(hunt: Match[Game] | None) -> Waiting | None:
    if not hunt or not hunt.game.moves or hunt.game.over:
        return None
    return Waiting(f"You have fired {counted(len(hunt.game.moves), 'shot')} so far.")


def _new_try(day: date, player: str) -> Match[Game]:
    game = HuntGame(DAILY_RULES, daily_fleet(day))
    return new_hunt(game, player, id=daily_id(day, player), used_on_page=True)


def _off_its_day(match: Match[Game]) -> bool:
    return day_of(match) not in (None, date.today())


def _standing(match: Match[Game]) -> str:
    if match.is_saved and match.game.moves and not match.used_on_page:
        return "This is practice and is not kept, because it has been played only from code."
    if match.scoring.voided is Unpaid.OTHER_DAY or (_off_its_day(match) and not match.game.over):
        return "This is practice, since a daily hunt counts only on its own date."
    if match.scoring.helped[HUNTER]:
        return "This is practice, since help was used."
    if is_practice(match.scoring):
        return "This is practice, since a shot came from code." if match.is_saved else "This is practice."
    if not day_of(match):
        return "" if match.game.over else "With Heatmap or Tips, a hunt is only practice."
    if match.game.over:
        return "There is a new fleet every day."
    return "Everyone hunts this same fleet, and has one try. With Heatmap or Tips, it is only practice."


def _shared(match: Match[Game], title: str, figures: list[Figure]) -> str:
    """Each shot's result in order, and never its square. Empty until the fleet is sunk and graded."""
    if match.game.winner != HUNTER or any(figure.value == WORKING for figure in figures):
        return ""
    numbers = " · ".join(f"{figure.name} {figure.value}" for figure in figures)
    tiles = "".join(_TILES[shot.result] for shot in match.game.moves)
    return f"Sea Battle: {title}{' (practice)' * is_practice(match.scoring)}\n{numbers}\n{tiles}"


@dataclass(frozen=True, repr=False)
class PastHunt:
    """One of `sb.Hunt.past()`: a hunt in which the fleet was sunk."""

    when: datetime
    day: date | None
    """The date of a daily hunt."""
    shots: int
    practice: bool
    """Help was on, a shot came from code, or a daily hunt was played on another date."""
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


def day_of(hunt: Match[Game] | games.PastGame) -> date | None:
    words = hunt.id.split()
    return date.fromisoformat(words[1]) if words[0] == _DAILY else None


def is_practice(scoring: Scoring) -> bool:
    return scoring.helped[HUNTER] or scoring.voided is not None


def first_try(day: date, player: str) -> Match[Game] | None:
    """The player's stored hunt of that day. It keeps its id when it is moved to their new name."""
    own = games.find(kind=HUNT_ID, player_key=name_key(player)).games
    found = [past for past in own if past.id.startswith(daily_id(day, ""))]
    found = found or games.find(id=daily_id(day, player)).games
    return found[-1]._match() if found else None


def past_hunts(player: str) -> list[PastHunt]:
    """The latest first. Each is replayed, and a damaged one is left out."""
    hunts = []
    for past in games.find(kind=HUNT_ID, player_key=name_key(player), result="won", wait=PATIENTLY).games:
        with suppress(StoreError):
            hunt = past._match()
            hunts.append(PastHunt(past.when, day_of(past), past.moves, is_practice(hunt.scoring), hunt.game))
    return hunts


def _hunts_that_count(player: str) -> Iterator[tuple[games.PastGame, Rules]]:
    """Each comes with its rules. None is replayed, since a page is waiting and there may be thousands."""
    for past in games.find(kind=HUNT_ID, player_key=name_key(player), result="won").games:
        with suppress(StoreError):
            scoring, rules = past._outline()
            if not is_practice(scoring):
                yield past, rules


def _as_hunted(rules: Rules) -> object:
    """The rules that matter when nobody fires back."""
    return rules.layout_key, rules.announce
