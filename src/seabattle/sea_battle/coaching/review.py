"""One seat's game of Sea Battle, shot by shot."""

import math
from dataclasses import dataclass, field
from functools import reduce
from itertools import takewhile
from typing import Any

from seabattle.sea.review import Review, Tally
from seabattle.sea_battle.coaching.grading import GradedShot, graded
from seabattle.sea_battle.evaluation.swings import Winning
from seabattle.sea_battle.view import ShotResult, View


@dataclass(frozen=True, repr=False)
class ShotReview(Review[GradedShot]):
    shots: tuple[GradedShot, ...]
    hits: tuple[bool, ...]
    winning: Winning | None = field(default=None, compare=False)
    """The chance of winning through the game. None for one side's shots alone."""

    move_noun = "shot"

    @property
    def caveat(self) -> str:
        assumed = "This takes every layout as equally likely, and the likeliest square as the best shot."
        if any(shot.view.rules.salvo for shot in self.shots):
            return f"{assumed} It gives no credit for spreading a salvo, though that can pay."
        return f"{assumed} With few layouts left, a shot that sinks the fleet soonest is best too."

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


def review_of(final: View, winning: Winning | None = None) -> ShotReview:
    shots = tuple(
        graded(view_for_grading(final, number), shot.square) for number, shot in enumerate(final.history)
    )
    return ShotReview(shots, tuple(shot.result != ShotResult.MISS for shot in final.history), winning)


def view_for_grading(final: View, number: int) -> View:
    """Before that shot of the history. The rest of its salvo is aimed at, so their order is not graded."""
    later = takewhile(lambda shot: shot.place_in_salvo, final.history[number + 1 :])
    return reduce(View.aiming_at, [shot.square for shot in later], final.before(number))
