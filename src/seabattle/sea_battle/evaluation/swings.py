"""The chance of winning through a whole game, and the moments that swung it most."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from seabattle.sea.placements import Floats
from seabattle.sea_battle.evaluation.racing import Race, chance_in
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import Shot, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_SWINGS = 3
# Less than this could be the error of the estimates.
_LEAST_SWING = 0.05


class Swing(NamedTuple):
    step: int
    """How many shots, by both sides, came before it."""
    shots: tuple[Shot, ...]
    """One, or a salvo."""
    before: float
    chosen: float
    """The chance once the squares were chosen, with their results not yet known."""
    after: float

    @property
    def cause(self) -> Literal["luck", "choice"]:
        """Which moved the chance more: choosing these squares over Hard's, or how they turned out."""
        return "choice" if abs(self.chosen - self.before) > abs(self.after - self.chosen) else "luck"


@dataclass(frozen=True, repr=False)
class Winning:
    """One seat's chance of winning, assuming Hard's play by both sides from each moment on.

    It takes a few seconds to work out, on first use.
    """

    rules: Rules
    moves: tuple[Shot, ...]
    turn: int
    """Whose it is after the last move."""
    seat: int
    _known: dict[int, float] = field(default_factory=dict, compare=False, init=False)

    @classmethod
    def of(cls, game: Game, seat: int) -> Winning | None:
        """It keeps the shots and their results, and neither fleet. None if nobody fires back."""
        return cls(game.rules, game.moves, game.turn, seat) if game._both_fire else None

    @property
    def steps(self) -> list[int]:
        """For each of `chances`, the shots fired so far by both sides."""
        return [*(step for step, shot in enumerate(self.moves) if not shot.place_in_salvo), len(self.moves)]

    @cached_property
    def chances(self) -> Floats:
        """Before each shot or salvo, and after the last. A resignation changes none of them."""
        return np.array([self.chance_at(number) for number in range(len(self._races))])

    def chance_at(self, number: int) -> float:
        """One of `chances`, without working out the rest."""
        if number not in self._known:
            self._known[number] = self._chance(self._races[number])
        return self._known[number]

    @cached_property
    def swings(self) -> list[Swing]:
        """Up to three, in the order of play."""
        sizes = np.abs(np.diff(self.chances))
        largest = np.argsort(-sizes, kind="stable")[:_MOST_SWINGS].tolist()
        return [self._swing(number) for number in sorted(largest) if sizes[number] >= _LEAST_SWING]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the chance and its swings on `ax`, or on a new pyplot figure, and return the axes."""
        from seabattle.sea.pictures.figures import axes_for

        ax = axes_for(ax)
        ax.axhline(50, color="grey", linewidth=0.8)
        ax.plot(self.steps, 100 * self.chances)
        for swing in self.swings:
            end = swing.step + len(swing.shots)
            ax.plot([swing.step, end], [100 * swing.before, 100 * swing.after], color="#d88400", linewidth=3)
            ax.annotate(f"{swing.cause} ", (swing.step, 50 * (swing.before + swing.after)), ha="right")
        ax.set(xlabel="shots by both sides", ylabel="probability of winning, in percent", ylim=(-2, 102))
        ax.set_title("If both played as Hard does from there on", fontsize=11)
        return ax

    def __repr__(self) -> str:
        return f"<Seat {self.seat}'s chance of winning, if both played as Hard does from each shot on>"

    def _repr_png_(self) -> bytes:
        from seabattle.sea.pictures.figures import plain_png

        return plain_png(self.plot)

    @cached_property
    def _races(self) -> list[Race]:
        views, races = [View(self.rules)] * 2, []
        for start, stop in pairwise(self.steps):
            shooter = self.moves[start].seat
            races.append(Race((views[0], views[1]), shooter))
            views[shooter] = reduce(View.after, self.moves[start:stop], views[shooter])
        return [*races, Race((views[0], views[1]), self.turn)]

    def _chance(self, race: Race) -> float:
        if all(view.afloat for view in race.views):
            return chance_in(race, self.seat)
        return float(not race.views[self.seat].afloat)

    def _swing(self, number: int) -> Swing:
        (start, stop), (views, shooter) = self.steps[number : number + 2], self._races[number]
        shots, aimed = self.moves[start:stop], list(views)
        aimed[shooter] = reduce(View.aiming_at, [shot.square for shot in shots], views[shooter])
        before, after = self.chances[number : number + 2].tolist()
        return Swing(start, shots, before, self._chance(Race((aimed[0], aimed[1]), shooter)), after)
