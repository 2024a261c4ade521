"""A Sea Battle game to step through, with its review."""

from typing import Any

from seabattle.classic.coaching.drills import Question
from seabattle.classic.coaching.grading import GradedShot, graded
from seabattle.classic.coaching.review import CAVEAT, Review, review_of
from seabattle.classic.game import Game
from seabattle.classic.view import View
from seabattle.games.sea_battle.counting import show_counts
from seabattle.games.sea_battle.drill import DrillScreen
from seabattle.games.sea_battle.heat import heat
from seabattle.games.sea_battle.scene import sea
from seabattle.play.replay import Mistake, ReplayScreen, Retry, ReviewState
from seabattle.screens.screen import HOST
from seabattle.screens.wire import Pending, Sea
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices

_MEANINGS = (
    "Luck is how many more hits you got than your shots' probabilities promised. "
    "Skill is 100% if you always fired at the likeliest square. "
)


class SeaBattleReplay(ReplayScreen[Game]):
    first_map = "exact"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.on(Retry, lambda *_: self._retry())
        show_counts(self, lambda _, board: self.view(self.seat if board == "enemy" else 1 - self.seat))

    def view(self, seat: int) -> View:
        return View(
            self.game.rules, tuple(shot for shot in self.game.moves[: self.step] if shot.seat == seat)
        )

    def aims(self, step: int, seat: int) -> list[Square]:
        return [shot.square for shot in self.game.moves[step : step + 1] if shot.seat == seat]

    def describe_step(self) -> str:
        shot = self.game.moves[self.step]
        result = f"sinks the {shot.ship.name}" if shot.ship else shot.result
        verdict = self._grade() or ""
        return f"{self.names[shot.seat]} fires at {shot.square}: {result}. {verdict}"

    def sea(self, shooter: int) -> Sea:
        view, shown = self.view(shooter), self.both or shooter != self.seat
        drawn = sea(view, self.game.layouts[1 - shooter] if shown else None, latest=False)
        drawn.aims = indices(self.aims(self.step, shooter), view.rules)
        if drawn.aims and (grade := self._grade()) and grade.better:
            drawn.noted = indices([grade.better], view.rules)
        if view.afloat and self.heatmap:
            note = "Hard would fire at an orange frame."
            drawn.heat = heat(
                self.heatmap, view, self.background, f"heat {shooter}", note, self.levels[shooter]
            )
        return drawn

    def review(self) -> ReviewState | Pending | None:
        review = self._graded(self.seat)
        if not isinstance(review, Review):
            return review
        steps = [step for step, shot in enumerate(self.game.moves) if shot.seat == self.seat]
        return ReviewState(
            luck=review.running_luck.round(2).tolist(),
            skill=review.running_skill.round(2).tolist(),
            at=len(self.view(self.seat).history),
            luck_text=f"Luck {review.luck:+.1f} hits",
            skill_text=review.skill_text,
            grades=f"Shots: {', '.join(f'{count} {grade}' for grade, count in review.grades.items())}.",
            worst=[
                Mistake(steps[len(shot.view.history)], f"{shot.square} {shot.grade}")
                for shot in review.worst()
            ],
            caveat=_MEANINGS + CAVEAT,
        )

    def _grade(self) -> GradedShot | None:
        """Of this step's shot alone, so that it need not wait for the whole review."""
        shot = self.game.moves[self.step]
        grade = self.background.get("grade", graded, self.view(shot.seat), shot.square)
        return grade if isinstance(grade, GradedShot) else None

    def _graded(self, seat: int) -> Review | Pending | None:
        return self.background.get(f"review {seat}", review_of, self.game.view(seat), queue="review")

    def _retry(self) -> None:
        review = self._graded(self.seat)
        if not (isinstance(review, Review) and review.worst()):
            raise SeaBattleError("There is nothing to retry yet.")
        retries = [Question("retry", shot.view) for shot in review.worst()]
        self.open_subscreen(HOST, DrillScreen(self.scheduler, retries=retries))
