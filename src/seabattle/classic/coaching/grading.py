"""Grades one shot on what could be known before it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from seabattle.classic.coaching.tips import TITLES, Tip, tips
from seabattle.classic.odds.deductions import proven_water
from seabattle.classic.odds.exact import exact_map
from seabattle.classic.odds.layout_counts import POSITION_BUDGET, placement_chances
from seabattle.classic.odds.placement_counts import best_squares
from seabattle.classic.odds.position import position_of
from seabattle.classic.view import View
from seabattle.sea.placements import placements
from seabattle.sea.squares import Square

Grade = Literal["best", "good", "inaccurate", "wasted"]
GRADES = ("best", "good", "inaccurate", "wasted")
# As shares of the best chance.
NEAR_TIE, GOOD = 0.97, 0.8


@dataclass(frozen=True)
class GradedShot:
    square: Square
    grade: Grade
    chance: float
    best_chance: float
    better: Square | None
    """The likeliest square, unless the shot was best."""
    tip: Tip | None
    """The tip that would have helped."""
    view: View = field(repr=False)
    """Before the shot."""

    def __str__(self) -> str:
        verdict = f"{self.square} was {self.grade}: {self.chance:.1%}"
        better = f", where {self.better} had {self.best_chance:.1%}" if self.better else ""
        why = self.grade == "wasted" and proven_water(self.view).get(self.square)
        advice = f" {why}." if why else f" Tip: {TITLES[self.tip.kind].lower()}." if self.tip else ""
        return f"{verdict}{better}.{advice}"


def graded(view: View, square: Square) -> GradedShot:
    odds, advice = exact_map(view), tips(view)
    chance, best = float(odds.chances[square]), float(odds.chances.max())
    leading = advice[0] if advice and not advice[0].proves_water else None
    followed = leading is not None and square in leading.squares
    grade: Grade
    # A sample that never met a ship on the square does not prove that none can be there.
    if chance == 0 and (odds.exact or why_wasted(view, square)):
        grade = "wasted"
    elif chance >= NEAR_TIE * best - odds.error:
        grade = "best"
    else:
        grade = "good" if chance >= GOOD * best or followed or square in best_squares(view) else "inaccurate"
    if grade == "best":
        return GradedShot(square, grade, chance, best, None, None, view)
    warning = next((tip for tip in advice if tip.proves_water and square in tip.squares), None)
    return GradedShot(
        square, grade, chance, best, odds.best[0], warning or (None if followed else leading), view
    )


def why_wasted(view: View, square: Square) -> str | None:
    """Why no ship can be on an unfired square, if that can be shown quickly."""
    if reason := proven_water(view).get(square):
        return reason.text
    position, table = position_of(view), placements(view.rules)
    chances = placement_chances(position, np.ones(len(table)), 2 * POSITION_BUDGET)
    if (position.allowed if chances is None else chances)[table.over(square)].any():
        return None
    return f"No layout of the ships left puts one on {square}"
