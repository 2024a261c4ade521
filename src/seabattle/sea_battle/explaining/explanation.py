"""The numbers that a bot decides by, and the words for them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import listed
from seabattle.sea.heatmap import Heatmap, top_squares
from seabattle.sea.pictures.scale import Unit
from seabattle.sea.placements import Floats
from seabattle.sea.squares import Square, SquareLike
from seabattle.sea_battle.view import View

_MOST_NAMED = 4


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Heatmap):
    """What `sb.explain` gives in Sea Battle. Every array is rows × cols, and zero where a shot has fallen."""

    view: View
    name: str
    scores: NDArray[Any]
    """What the bot aims by."""
    best: tuple[Square, ...]
    """Every square that it may fire at."""
    terms: Mapping[str, NDArray[Any]]
    """The named arrays behind the scores."""
    rule: str
    """How it decides in this position."""
    _why_lower: Callable[[Square, Square], str]
    """Why the second square lost to the first."""
    _unit: Unit = "percent"
    _label: str = "probability of firing there"
    _observed: bool = False
    """Whether it rests on what can be seen of a user's bot, which may yet fire anywhere."""

    @property
    def values(self) -> Floats:
        return self.scores.astype(np.float64)

    @property
    def by_chance(self) -> bool:
        """Whether the scores are its probabilities of firing at each square."""
        return self._label == Explanation._label

    @property
    def text(self) -> str:
        """The rule, the squares that it may fire at, and why the runner-up lost."""
        where = (
            listed(self.best, "or") if len(self.best) <= _MOST_NAMED else f"one of {len(self.best)} squares"
        )
        aim = "It fires at" if self.by_chance or not self._observed else "Its map is highest at"
        return f"{self.rule} {aim} {where}. {self._against_runner_up(self._favourite)}".strip()

    def runner_up(self, square: SquareLike) -> Square | None:
        """The best of the squares that score less than this one or, if it is not at the top, the top one."""
        square = self.view.check(square)
        above = self.view.targets & (self.values > self.values[square] + 1e-9 * abs(self.values[square]))
        others = above if above.any() else self.view.targets.copy()
        if not above.any():
            others[tuple(zip(*top_squares(self.values, others), strict=True))] = False
        rival = next(iter(top_squares(self.values, others)), None)
        # Of many squares that score nothing, the nearest is the one that a reader would ask about.
        if rival and self.values[rival] == 0:
            return min(top_squares(self.values, others), key=lambda other: math.dist(other, square))
        return rival

    def about(self, square: SquareLike) -> str:
        """Why the bot fires at this square and not at the runner-up, or why it does not fire there."""
        square = self.view.check(square)
        if square not in self.best and not self._observed:
            return f"{self.rule} {self._passed_over(self._favourite, square)}"
        tied = (self.view.targets & np.isclose(self.values, self.values[square], rtol=1e-9, atol=0)).sum()
        was_tied = tied > 1 and square in self.best
        luck = f" {square} was picked at random from {tied} equal squares." if was_tied else ""
        return f"{self.rule}{luck} {self._against_runner_up(square)}".strip()

    @property
    def _favourite(self) -> Square:
        return top_squares(self.values, self.view.targets)[0]

    def _against_runner_up(self, square: Square) -> str:
        if not (rival := self.runner_up(square)):
            return ""
        if self.by_chance and self.values[rival] == 0:
            return self._passed_over(square, rival)
        rank = "Its favourite" if self.values[rival] > self.values[square] else "The runner-up"
        return f"{rank}, {rival}, {self._why_lower(square, rival)}."

    def _passed_over(self, square: Square, rival: Square) -> str:
        return f"It passes over {rival}, which {self._why_lower(square, rival)}."

    def __repr__(self) -> str:
        return self.text
