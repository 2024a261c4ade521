"""One seat's game of Sea Battle, shot by shot."""

import math
from dataclasses import dataclass
from typing import Any

from seabattle.sea.review import Review, Tally
from seabattle.sea_battle.coaching.grading import GradedShot, graded
from seabattle.sea_battle.view import View


@dataclass(frozen=True, repr=False)
class ShotReview(Review[GradedShot]):
    shots: tuple[GradedShot, ...]
    hits: tuple[bool, ...]

    move_noun = "shot"
    caveat = (
        "This takes every layout as equally likely, and the likeliest square as the best shot. "
        "With few layouts left, a shot that sinks the fleet soonest is best too."
    )

    @property
    def moves(self) -> tuple[GradedShot, ...]:
        return self.shots

    @property
    def tallies(self) -> list[Tally]:
        shots = zip(self.hits, self.shots, strict=True)
        return [Tally(hit - shot.chance, shot.worth, shot.best_chance) for hit, shot in shots]

    def _columns(self) -> dict[str, list[Any]]:
        return {
            "square": [str(shot.square) for shot in self.shots],
            "hit": list(self.hits),
            "chance": [shot.chance for shot in self.shots],
            "best_chance": [shot.best_chance for shot in self.shots],
            "better": [shot.better and str(shot.better) for shot in self.shots],
            "lost": [math.nan if shot.lost is None else shot.lost for shot in self.shots],
        }


def review_of(final: View) -> ShotReview:
    view, shots = View(final.rules), []
    for shot in final.history:
        shots.append(graded(view, shot.square))
        view = view.after(shot)
    return ShotReview(tuple(shots), tuple(shot.result != "miss" for shot in final.history))
