"""One seat's game, shot by shot: what was skill, and what was luck."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from seabattle.classic.coaching.grading import GRADES, GradedShot, graded
from seabattle.classic.game import Game
from seabattle.classic.view import View
from seabattle.sea.errors import instance_of, whole_number
from seabattle.sea.placements import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LUCK_COLOUR, SKILL_COLOUR = "#d88400", "#2f8fdd"
CAVEAT = "This takes every layout as equally likely, and the likeliest square as the best shot."


@dataclass(frozen=True, repr=False)
class Review:
    shots: tuple[GradedShot, ...]
    hits: tuple[bool, ...]

    @property
    def luck(self) -> float:
        """The hits, less the sum of the chances."""
        return float(self.running_luck[-1])

    @property
    def skill(self) -> float | None:
        """The sum of the probabilities, as a share of the sum of the best on offer. None with no shots."""
        offered = sum(shot.best_chance for shot in self.shots)
        return sum(shot.chance for shot in self.shots) / offered if offered else None

    @property
    def skill_text(self) -> str:
        return "No shots to grade" if self.skill is None else f"Skill {self.skill:.0%}"

    @property
    def running_luck(self) -> Floats:
        return np.cumsum([0.0, *(hit - shot.chance for hit, shot in zip(self.hits, self.shots, strict=True))])

    @property
    def running_skill(self) -> Floats:
        """Expected hits against always taking the likeliest square, so never above zero."""
        return np.cumsum([0.0, *(shot.chance - shot.best_chance for shot in self.shots)])

    @property
    def grades(self) -> dict[str, int]:
        return {grade: sum(shot.grade == grade for shot in self.shots) for grade in GRADES}

    def worst(self, count: int = 5) -> list[GradedShot]:
        """The inaccurate and wasted shots that gave up most."""
        count = whole_number(count, "count", 0)
        poor = [shot for shot in self.shots if shot.grade in ("inaccurate", "wasted")]
        return sorted(poor, key=lambda shot: shot.chance - shot.best_chance)[:count]

    def plot(self, ax: Axes | None = None) -> Axes:
        from seabattle.pictures.figures import new_axes

        ax = ax or new_axes()
        ax.axhline(0, color="grey", linewidth=0.8)
        ax.plot(self.running_luck, color=LUCK_COLOUR, label="luck: hits more than expected")
        ax.plot(self.running_skill, "--", color=SKILL_COLOUR, label="skill: expected hits given up")
        ax.set(
            xlabel="shots",
            ylabel="hits gained or lost",
            title=f"Luck {self.luck:+.1f} hits, {self.skill_text.lower()}",
        )
        ax.legend()
        return ax

    def __repr__(self) -> str:
        grades = ", ".join(f"{count} {grade}" for grade, count in self.grades.items())
        return f"{self.skill_text}, luck {self.luck:+.1f} hits. Shots: {grades}.\n{CAVEAT}"

    def _repr_png_(self) -> bytes:
        from seabattle.pictures.figures import plain_png

        caveat = CAVEAT.replace(", and ", ",\nand ")
        return plain_png(lambda ax: self.plot(ax).figure.supxlabel(caveat, fontsize=8))


def review(game: Game, *, seat: int = 0) -> Review:
    """Grades a seat's shots from its view alone, so it shows no fleet."""
    return review_of(instance_of(game, Game, "A Sea Battle game", "widget.game or past.game").view(seat))


def review_of(final: View) -> Review:
    view, shots = View(final.rules), []
    for shot in final.history:
        shots.append(graded(view, shot.square))
        view = view.after(shot)
    return Review(tuple(shots), tuple(shot.result != "miss" for shot in final.history))
