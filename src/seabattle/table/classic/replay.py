"""A Sea Battle game to step through, with its review."""

from collections.abc import Sequence

from seabattle.classic.coaching.drills import Question
from seabattle.classic.coaching.review import CAVEAT, Review, review_of
from seabattle.classic.game import Game
from seabattle.classic.view import View
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices
from seabattle.table.classic.drill import Practice
from seabattle.table.classic.heat import HEATMAPS, heat
from seabattle.table.classic.scene import sea
from seabattle.table.host import Json
from seabattle.table.replay import Playback


class ClassicPlayback(Playback[Game]):
    kind = "classic"
    built_in_maps = HEATMAPS

    def __init__(
        self, game: Game, seat: int, names: Sequence[str], bots: Sequence[object] = (None, None)
    ) -> None:
        super().__init__(game, seat, names, bots)
        self.settings["retry"] = lambda *_: self._retry()

    def view(self, seat: int) -> View:
        return View(
            self.game.rules, tuple(shot for shot in self.game.moves[: self.step] if shot.seat == seat)
        )

    def _aims(self, step: int, seat: int) -> list[Square]:
        return [shot.square for shot in self.game.moves[step : step + 1] if shot.seat == seat]

    def _review(self, seat: int) -> Review | None:
        review: Review | None = self.guarded(
            lambda: self.slow.get(f"review {seat}", review_of, self.game.view(seat))
        )
        return review

    def _retry(self) -> None:
        if not ((review := self._review(self.seat)) and review.worst()):
            raise SeaBattleError("There is nothing to retry yet.")
        self.open_detour(0, Practice(retries=[Question("retry", shot.view) for shot in review.worst()]))

    def _position(self) -> Json:
        seas = {"own": self._sea(1 - self.seat), "enemy": self._sea(self.seat)}
        status = ""
        for shot in self.game.moves[self.step : self.step + 1]:
            result = f"sinks the {shot.ship.name}" if shot.ship else shot.result
            review = self._review(shot.seat)
            verdict = review.shots[len(self.view(shot.seat).history)] if review else ""
            status = f"{self.names[shot.seat]} fires at {shot.square}: {result}. {verdict}"
        return seas | {"status": status, "review": self._summary()}

    def _sea(self, shooter: int) -> Json:
        view, shown = self.view(shooter), self.both or shooter != self.seat
        aims = indices(self._aims(self.step, shooter), view.rules)
        drawn = sea(view, self.game.layouts[1 - shooter] if shown else None) | {"latest": [], "aims": aims}
        if kind := view.afloat and self.heatmap:
            note = "Hard would fire at a ringed square."
            drawn["heat"] = self.guarded(
                lambda: heat(kind, view, self.slow, f"heat {shooter}", note, self.bots[shooter])
            )
        return drawn

    def _summary(self) -> Json:
        review = self._review(self.seat)
        if review is None:
            return {"pending": True}
        steps = [step for step, shot in enumerate(self.game.moves) if shot.seat == self.seat]
        return {
            "luck": review.running_luck.round(2).tolist(),
            "skill": review.running_skill.round(2).tolist(),
            "at": len(self.view(self.seat).history),
            "luckText": f"Luck {review.luck:+.1f} hits",
            "skillText": f"Skill {review.skill:.0%}",
            "grades": ", ".join(f"{count} {grade}" for grade, count in review.grades.items()),
            "worst": [
                {"step": steps[len(shot.view.history)], "text": f"{shot.square} {shot.grade}"}
                for shot in review.worst()
            ],
            "caveat": CAVEAT,
        }
