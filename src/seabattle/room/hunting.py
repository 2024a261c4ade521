"""Hunt: everyone sinks the same hidden fleet, at their own pace."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from seabattle.play.match import Match, Moved
from seabattle.play.session import Session
from seabattle.room import wire
from seabattle.room.activity import Players, Playing, SeatInGame
from seabattle.room.records import Entry, Student
from seabattle.screens.background import LATER, Background
from seabattle.screens.screen import Event, Screen
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.hunt import HIDER, HUNTER, HuntGame, par_of, practice_hunt
from seabattle.sea_battle.page.hunt import HuntReplay, HuntSession
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import HIT, SUNK, View


class _Hunter(NamedTuple):
    student: Student
    view: View
    share_hit: float
    """Of the fleet's squares."""


class Hunting(Playing):
    def session_of(self, match: Match[Any]) -> HuntSession:
        return HuntSession(match, self.records.scheduler)

    def welcome(self, student: Student, fleets: list[Layout]) -> None:
        if not self.has_game(student) and not self.task.revealed:
            game = HuntGame(self.sample.rules, self.sample.layouts[HIDER])
            self.add((student.number, None), practice_hunt(game, student.name))

    def place_of(self, student: Student) -> SeatInGame | None:
        """Once the fleet is on the projector, an unfinished hunt cannot go on."""
        place = super().place_of(student)
        return None if place and self.task.revealed and not place[0].match.game.over else place

    def scene(self, student: Student, background: Background) -> str:
        return "The hunt is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def hear(self, players: Players, session: Session[Any], event: Event) -> None:
        if isinstance(event, Moved):
            game = session.match.game
            squares = " ".join(str(shot.square) for shot in game.moves)
            shots = len(game.moves) if game.over else None
            self.records.enter(Entry(self.task.number, players[0], squares, shots, done=game.over))

    def screen_of(self, student: Student) -> Screen:
        place = super().place_of(student)
        if not (place and self.task.revealed):
            raise SeaBattleError("A hunt can be shown only after Reveal, since it gives the fleet away.")
        game = place[0].match.game.copy()
        if not game.over:
            game.resign(HUNTER)
        return HuntReplay(game, HUNTER, [student.name, "The fleet"], [None, None], place[0].scheduler)

    def exhibit(self, background: Background, present: Sequence[Student]) -> wire.Exhibit:
        hunters = self._hunters()
        whose = f"{self.name_of(self.task.hider)}'s" if self.task.hider else "the hidden"
        if not self.task.revealed:
            done = sum(hunter.share_hit == 1 for hunter in hunters)
            return wire.Exhibit(
                status=f"Sink {whose} fleet in as few shots as you can. {done} of {len(hunters)} are done.",
                revealable=True,
                progress=list(map(self._progress, hunters)),
            )
        rules, fleet = self.sample.rules, self.sample.layouts[HIDER]
        par = background.get("par", par_of, rules, fleet, queue=LATER)
        hard = (
            f"The computer's Hard level takes {par:.1f} shots on average. " if isinstance(par, float) else ""
        )
        board = sea(View(rules), fleet)
        board.tally = ""
        rows = [self._result(hunter, par, background) for hunter in hunters]
        return wire.Exhibit(
            status=f"{hard}Luck is hits beyond those expected. Skill is 100% if each shot was the likeliest.",
            boards=[wire.DeskBoard(f"{whose[0].upper()}{whose[1:]} fleet", board)],
            table=wire.DeskTable("The hunt", ["Student", "Shots", "Against Hard", "Luck", "Skill"], rows),
        )

    def _hunters(self) -> list[_Hunter]:
        """The leader first, and last whoever hid the fleet, since they know where it is."""
        squares, found = sum(self.rules.lengths), []
        for (number, _), session in self.sessions.items():
            student, view = self.records.students[number], session.match.game.view(HUNTER)
            if not student.removed:
                found.append(
                    _Hunter(student, view, (view.cells.count(HIT) + view.cells.count(SUNK)) / squares)
                )
        return sorted(
            found,
            key=lambda each: (
                each.student.number == self.task.hider,
                -each.share_hit,
                not each.view.history,
                len(each.view.history),
            ),
        )

    def _progress(self, hunter: _Hunter) -> wire.DeskRow:
        shots = counted(len(hunter.view.history), "shot")
        return wire.DeskRow([self._called(hunter.student), shots], round(hunter.share_hit, 2))

    def _result(self, hunter: _Hunter, par: object, background: Background) -> wire.DeskRow:
        student, view, share_hit = hunter
        shots, luck, skill = len(view.history), "…", "…"
        against = f"{shots - par:+.1f}" if isinstance(par, float) else "…"
        review = background.get(f"review {student.number}", reviewing, view, queue=LATER)
        if isinstance(review, ShotReview) and not review._ungraded:
            luck, skill = f"{review.luck:+.1f}", "–" if review.skill is None else f"{review.skill:.0%}"
        figures = [str(shots), against if share_hit == 1 else "unfinished", luck, skill]
        cells = [self._called(student), *(figure.replace("-", "−") for figure in figures)]
        return wire.DeskRow(cells, action="replay" if shots else None, student=student.number)

    def _called(self, student: Student) -> str:
        return f"{student.name} (who hid it)" if student.number == self.task.hider else student.name
