"""Hunt: everyone sinks the same hidden fleet, at their own pace."""

from typing import Any

from seabattle.play import events
from seabattle.play.screens.background import Background
from seabattle.play.screens.screen import Screen
from seabattle.play.session import Session
from seabattle.room import wire
from seabattle.room.activity import Place
from seabattle.room.playing import Players, Playing
from seabattle.room.records import Entry, Student
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.hunt.game import HIDER, HUNTER, par_of
from seabattle.sea_battle.hunt.kind import HUNT, new_hunt
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import View


class Hunting(Playing):
    def prepare_for(self, student: Student) -> None:
        if not self.has_game(student) and not self.task.revealed:
            fleet = self.sample.layouts[HIDER]
            hunt = new_hunt(self.sample.rules, fleet, self.records.scheduler, name=student.name)
            self.add((student.number, None), hunt)

    def place_of(self, student: Student) -> Place | None:
        """Once the fleet is on the projector, an unfinished hunt cannot go on."""
        place = super().place_of(student)
        return None if place and self.task.revealed and not place[0].match.game.over else place

    def scene(self, student: Student, background: Background) -> str:
        return "The hunt is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def hear(self, players: Players, session: Session[Any], event: events.Event) -> None:
        if isinstance(event, events.Moved):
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
        return HUNT.replay_screen(
            HUNT, game, HUNTER, [student.name, "The fleet"], [None, None], place[0].scheduler
        )

    def exhibit(self, background: Background) -> wire.Exhibit:
        hunters = self._hunters()
        whose = f"{self.name_of(self.task.hider)}'s" if self.task.hider else "the hidden"
        if not self.task.revealed:
            done = sum(self._to_sink(view) == 0 for _, view in hunters)
            return wire.Exhibit(
                status=f"Sink {whose} fleet in as few shots as you can. {done} of {len(hunters)} are done.",
                revealable=True,
                progress=[self._progress(student, view) for student, view in hunters],
            )
        rules, fleet = self.sample.rules, self.sample.layouts[HIDER]
        par = background.get("par", par_of, rules, fleet)
        hard = (
            f"The computer's Hard level takes {par:.1f} shots on average. " if isinstance(par, float) else ""
        )
        board = sea(View(rules), fleet)
        board.tally = ""
        rows = [self._result(student, view, par, background) for student, view in hunters]
        return wire.Exhibit(
            status=f"{hard}Luck is hits more than expected. Skill is 100% for always the likeliest square.",
            boards=[wire.DeskBoard(f"{whose[0].upper()}{whose[1:]} fleet", board)],
            table=wire.DeskTable("The hunt", ["Student", "Shots", "Against Hard", "Luck", "Skill"], rows),
        )

    def _hunters(self) -> list[tuple[Student, View]]:
        """The leader first."""
        found = [
            (self.records.students[student], session.match.game.view(HUNTER))
            for (student, _), session in self.sessions.items()
        ]
        found.sort(key=lambda each: (self._to_sink(each[1]), not each[1].history, len(each[1].history)))
        return [each for each in found if not each[0].removed]

    def _to_sink(self, view: View) -> int:
        """How many ship squares have yet to be hit."""
        return sum(view.rules.lengths) - (len(view.history) - len(view.misses))

    def _progress(self, student: Student, view: View) -> wire.DeskRow:
        share = 1 - self._to_sink(view) / sum(view.rules.lengths)
        return wire.DeskRow([self._called(student), counted(len(view.history), "shot")], round(share, 2))

    def _result(self, student: Student, view: View, par: object, background: Background) -> wire.DeskRow:
        shots, luck, skill = len(view.history), "…", "…"
        against = f"{shots - par:+.1f}" if isinstance(par, float) else "…"
        review = background.get(f"review {student.number}", review_of, view)
        if isinstance(review, ShotReview):
            luck, skill = f"{review.luck:+.1f}", "–" if review.skill is None else f"{review.skill:.0%}"
        figures = [str(shots), "unfinished" if self._to_sink(view) else against, luck, skill]
        cells = [self._called(student), *(figure.replace("-", "−") for figure in figures)]
        return wire.DeskRow(cells, action="replay" if shots else None, student=student.number)

    def _called(self, student: Student) -> str:
        return f"{student.name} (who hid it)" if student.number == self.task.hider else student.name
