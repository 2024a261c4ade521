"""Hunt: everyone sinks the same hidden fleet, at their own pace."""

from dataclasses import replace

from seabattle.play.match import Moved
from seabattle.room import wire
from seabattle.room.activity import AnyMatch, AnySession, Players, Playing
from seabattle.room.hiding import latest_fleets
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.screens.background import LATER, Background
from seabattle.screens.screen import Event, Screen
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.hunt import HIDER, HUNTER, HuntGame, par_of, practice_hunt
from seabattle.sea_battle.page.hunt import HuntReplay, HuntSession
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import HIT, SUNK, View
from seabattle.store.saved_games import to_json


def hunt_task(records: Records, rules: Rules, layout: Layout | str | None) -> Task:
    """A `Layout` keeps its own rules. Salvo is left out, since it needs someone to fire back."""
    rules = replace(checked_rules(layout.rules) if isinstance(layout, Layout) else rules, salvo=False)
    game = HuntGame(rules, Layout.random(rules) if layout is None else layout)
    hiders = (hider for hider, fleet in latest_fleets(records).items() if fleet.ships == game.layout.ships)
    return Task(0, "hunt", to_json(game), hider=next(hiders, None))


class Hunting(Playing):
    rules: Rules

    def session_of(self, players: Players, match: AnyMatch) -> HuntSession:
        def enter(event: Event) -> None:
            if isinstance(event, Moved):
                squares = " ".join(str(shot.square) for shot in match.game.moves)
                shots = len(match.game.moves) if match.game.over else None
                self.records.enter(Entry(self.task.number, players[0], squares, shots, done=match.game.over))

        session = HuntSession(match, self.records.scheduler)
        session.subscribe(enter)
        return session

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:
        for student in newcomers:
            game = HuntGame(self.rules, self.sample.layouts[HIDER])
            self.add((student.number, None), practice_hunt(game, student.name))

    def place_of(self, student: Student) -> tuple[AnySession, int] | None:
        """Once the fleet is on the projector, an unfinished hunt cannot go on."""
        place = super().place_of(student)
        return None if place and self.task.revealed and not place[0].match.game.over else place

    def scene(self, student: Student) -> str:
        return "The hunt is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def screen_of(self, student: Student) -> Screen:
        if not (self.task.revealed and student.number in self.places):
            raise SeaBattleError("A hunt can be shown only after Reveal, since it gives the fleet away.")
        game = self.sessions[student.number, None].match.game.copy()
        if not game.over:
            game.resign(HUNTER)
        return HuntReplay(game, HUNTER, [student.name, "The fleet"], [None, None], self.records.scheduler)

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        views = {student: match.game.view(HUNTER) for (student, _), match in self.matches.items()}
        hunters = sorted(views.items(), key=lambda hunter: self._rank(*hunter))
        whose = f"{self.records.name_of(self.task.hider)}'s" if self.task.hider else "the hidden"
        if not self.task.revealed:
            done = len(hunters) - self.unfinished
            return wire.Exhibit(
                status=f"Sink {whose} fleet in as few shots as you can. {done} of {len(hunters)} are done.",
                revealable=True,
                progress=[self._progress(student, view) for student, view in hunters],
            )
        fleet, hard = self.sample.layouts[HIDER], ""
        if isinstance(par := background.get("par", par_of, self.rules, fleet, queue=LATER), float):
            hard = f"The computer's Hard level takes {par:.1f} shots on average. "
        board = sea(View(self.rules), fleet)
        board.tally = ""
        rows = [self._result(student, view, par, background) for student, view in hunters]
        return wire.Exhibit(
            status=f"{hard}Luck is hits beyond those expected. Skill is 100% if each shot was the likeliest.",
            boards=[wire.DeskBoard(f"{whose[0].upper()}{whose[1:]} fleet", board)],
            table=wire.DeskTable("The hunt", ["Student", "Shots", "Against Hard", "Luck", "Skill"], rows),
        )

    def _rank(self, student: int, view: View) -> tuple[float, ...]:
        """The leader first, and last whoever hid the fleet, since they know where it is."""
        return student == self.task.hider, -_share_hit(view), not view.history, len(view.history)

    def _progress(self, student: int, view: View) -> wire.DeskRow:
        shots = counted(len(view.history), "shot")
        return wire.DeskRow([self._called(student), shots], round(_share_hit(view), 2))

    def _result(self, student: int, view: View, par: object, background: Background) -> wire.DeskRow:
        shots, luck, skill = len(view.history), "…", "…"
        against = f"{shots - par:+.1f}" if isinstance(par, float) else "…"
        review = background.get(f"review {student}", reviewing, view, queue=LATER)
        if isinstance(review, ShotReview) and not review._ungraded:
            luck, skill = f"{review.luck:+.1f}", "–" if review.skill is None else f"{review.skill:.0%}"
        figures = [str(shots), against if _share_hit(view) == 1 else "unfinished", luck, skill]
        cells = [self._called(student), *(figure.replace("-", "−") for figure in figures)]
        return wire.DeskRow(cells, action="replay" if shots else None, student=student)

    def _called(self, student: int) -> str:
        return self.records.name_of(student) + (" (who hid it)" if student == self.task.hider else "")


def _share_hit(view: View) -> float:
    """Of the fleet's squares."""
    return (view.cells.count(HIT) + view.cells.count(SUNK)) / sum(view.rules.lengths)
