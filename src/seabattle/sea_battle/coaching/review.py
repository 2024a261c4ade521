"""One seat's game of Sea Battle, shot by shot."""

from dataclasses import dataclass

from seabattle.sea.review import Review, Tally
from seabattle.sea_battle.coaching.grading import GradedShot, graded
from seabattle.sea_battle.view import View


@dataclass(frozen=True, repr=False)
class ShotReview(Review[GradedShot]):
    shots: tuple[GradedShot, ...]
    hits: tuple[bool, ...]

    move_noun = "shot"
    caveat = "This takes every layout as equally likely, and the likeliest square as the best shot."

    @property
    def moves(self) -> tuple[GradedShot, ...]:
        return self.shots

    @property
    def tallies(self) -> list[Tally]:
        shots = zip(self.hits, self.shots, strict=True)
        return [Tally(hit - shot.chance, shot.chance, shot.best_chance) for hit, shot in shots]


def review_of(final: View) -> ShotReview:
    view, shots = View(final.rules), []
    for shot in final.history:
        shots.append(graded(view, shot.square))
        view = view.after(shot)
    return ShotReview(tuple(shots), tuple(shot.result != "miss" for shot in final.history))
