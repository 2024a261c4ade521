"""What a notebook adds to a hunt: keeping it, giving up, another fleet, and the player's record."""

from datetime import date
from functools import partial
from typing import Any

from seabattle.hosting.past_hunts import best, daily_id, day_of, first_try, is_practice, past_hunts, streak
from seabattle.hosting.reading import read_soon
from seabattle.play import events, wire
from seabattle.play.match import Match
from seabattle.play.notices import Notice
from seabattle.play.screens.connection import Connection, Role
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.wire import ChooseHeatmap, Question, ShowTips, Snapshot
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt.daily import DAILY_RULES, daily_fleet
from seabattle.sea_battle.hunt.game import HIDER, HUNTER, HuntGame
from seabattle.sea_battle.hunt.kind import HUNT, new_hunt
from seabattle.sea_battle.hunt.scene import result_to_share
from seabattle.sea_battle.hunt.wire import Figure, HuntRecord, HuntSnapshot
from seabattle.sea_battle.rules import Rules
from seabattle.store.autosave import Autosave, failure_notice
from seabattle.store.database import StoreError

_PLAYED_ELSEWHERE = "This hunt went on at another board, so this copy is practice and is not being kept."


class HuntPage(Connection):
    """The owner's connection to a hunt of their own. It starts on `layout`, or else on a random fleet."""

    def __init__(
        self,
        rules: Rules,
        scheduler: Scheduler,
        player: str,
        *,
        layout: Layout | str | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(Role.OWNER, HUNTER)
        fleet = Layout.random(rules, stream(root_seed(seed))) if layout is None else layout
        self.session = session = new_hunt(rules, fleet, scheduler, name=player, seed=seed)
        self._figures: list[Figure] = []
        if layout is None:
            session.open(self._match(rules, session.match.game.layouts[HIDER]))
        Autosave(session, played_elsewhere=_PLAYED_ELSEWHERE)
        session.subscribe(self._hear)
        session.on(wire.Resign, lambda *_: session.match.resign(HUNTER), self._before_giving_up)
        session.on(wire.NewGame, lambda *_: self._another())
        session.ask_first(ChooseHeatmap, lambda *_: before_help(session))
        session.ask_first(ShowTips, lambda *_: before_help(session))
        session.connect(self)

    @classmethod
    def daily(cls, day: date, scheduler: Scheduler, player: str) -> "HuntPage":
        """The player's first try at that day's fleet, as it stands."""
        fleet, stored, trouble = daily_fleet(day), None, None
        page = cls(DAILY_RULES, scheduler, player, layout=fleet)
        try:
            stored = first_try(day, player)
        except StoreError as failure:
            trouble = failure_notice(failure)
        match = stored or page._match(DAILY_RULES, fleet, id=daily_id(day, player), used_on_page=True)
        with page.session.change():
            page.session.open(match)
            page.session.notify(Notice.STORE, trouble)
        return page

    @classmethod
    def going_on(cls, game: Game, scheduler: Scheduler, player: str) -> "HuntPage":
        """Practice, from this position."""
        page = cls(game.rules, scheduler, player, layout=game.layouts[HIDER])
        with page.session.change():
            page.session.open(page.session.dealer.prepare(game))
        return page

    def visible(self, snapshot: Snapshot) -> Snapshot:
        if isinstance(snapshot, HuntSnapshot) and not snapshot.back:
            match = self.session.match
            day = day_of(match)
            title = f"Daily hunt, {day.day} {day:%B %Y}" if day else "Hunt"
            shared = result_to_share(self.session, title, practice=is_practice(match))
            snapshot.record = HuntRecord(title, _standing(match), self._figures, shared)
        return snapshot

    def before_closing(self) -> Question | None:
        """Only a daily hunt can be opened again."""
        match = self.session.match
        if day_of(match) or not match.kept or not match.game.moves or match.game.over:
            return None
        return Question("Close this hunt? You cannot go on with it later.", "Yes, close it", "Keep hunting")

    def _match(self, rules: Rules, fleet: Layout, **fields: Any) -> Match[Game]:
        seats = tuple(Seat(seat.name, seat.level) for seat in self.session.preferences.seats)
        kept = not self.session.dealer.seeded
        return Match(HUNT, HuntGame(rules, fleet), seats, started=True, kept=kept, **fields)

    def _another(self) -> None:
        session, rules = self.session, self.session.match.game.rules
        match = self._match(rules, session.dealer.fleet(rules, HIDER))
        with session.change():
            if session.match.game.over:
                session.open(match)

    def _before_giving_up(self, *_: object) -> Question:
        last = " This day's fleet has no second try." if day_of(self.session.match) else ""
        return Question(f"Give up, and see the fleet?{last}", "Yes, give up", "Keep hunting")

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Opened | events.Ended):
            match, self._figures = self.session.match, []
            if match.game.over and match.kept:
                read_soon(self.session, partial(self._read_record, match))

    def _read_record(self, match: Match[Game]) -> None:
        hunts = past_hunts(match.seats[HUNTER].name)
        figures = [
            Figure("Best", str(best(hunts, match.game.rules) or "–"), "Your fewest shots, with no help.")
        ]
        if day := day_of(match):
            days = counted(streak(hunts, day), "day")
            figures.append(Figure("Streak", days, "Daily hunts in a row, sunk with no help."))

        def show() -> None:
            if self.session.match is match:
                self._figures = figures

        self.session.run_and_publish(show)


def before_help(session: Session[Game]) -> Question | None:
    """A daily hunt has one try, so it is not made practice by a slip."""
    match = session.match
    if not day_of(match) or is_practice(match) or match.game.over:
        return None
    return Question(
        "Help makes this hunt practice: it will not count for your best or your streak.", "Use help"
    )


def _standing(match: Match[Game]) -> str:
    if match.scoring.helped[HUNTER]:
        return "This is practice, since help was used."
    if is_practice(match):
        return "This is practice, since a shot came from code." if match.kept else "This is practice."
    if not day_of(match):
        return "" if match.game.over else "Help makes it practice, which does not count for your best."
    if match.game.over:
        return "There is a new fleet every day."
    return "Everyone hunts this same fleet, and your first try counts. Help makes it practice."
