"""The chance of winning through a whole game, and the moments that swung it most."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from seabattle.sea.duel import SEATS
from seabattle.sea.placements import Floats
from seabattle.sea_battle.evaluation.racing import Race, chance_in
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.deductions import proven_water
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
    """One, a salvo, or one side's wasted shots in a row."""
    before: float
    chosen: float
    """The chance once the squares were chosen, with their results not yet known."""
    after: float
    end: int
    """How many shots, by both sides, had been fired when it was over."""
    wasted: bool = False
    """They all fell on proven water."""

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
        changes, found = np.diff(self.chances), list[range]()
        sizes = {run: abs(changes[self._own_turns(run)].sum()) for run in self._candidates()}
        for run in sorted(sizes, key=lambda run: -sizes[run]):
            if sizes[run] >= _LEAST_SWING and not any(set(run) & set(other) for other in found):
                found.append(run)
        return [self._swing(run) for run in sorted(found[:_MOST_SWINGS], key=min)]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the chance and its swings on `ax`, or on a new pyplot figure, and return the axes."""
        from seabattle.sea.pictures.figures import axes_for

        ax = axes_for(ax)
        ax.axhline(50, color="grey", linewidth=0.8)
        ax.plot(self.steps, 100 * self.chances)
        for swing in self.swings:
            ax.plot(
                [swing.step, swing.end], [100 * swing.before, 100 * swing.after], color="#d88400", linewidth=3
            )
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

    def _candidates(self) -> Iterator[range]:
        """Each turn, and each run of wasted ones. One wasted shot costs little, but many lose a game."""
        turns = range(len(self.steps) - 1)
        yield from (range(turn, turn + 1) for turn in turns)
        for seat in SEATS:
            for wasted, group in groupby(
                (turn for turn in turns if self._races[turn].turn == seat), self._wasted
            ):
                if wasted and len(run := list(group)) > 1:
                    yield range(run[0], run[-1] + 1)

    def _own_turns(self, run: range) -> list[int]:
        """Those of the side that begins the run."""
        return [turn for turn in run if self._races[turn].turn == self._races[run.start].turn]

    def _shots(self, turn: int) -> tuple[Shot, ...]:
        return self.moves[self.steps[turn] : self.steps[turn + 1]]

    def _wasted(self, turn: int) -> bool:
        views, shooter = self._races[turn]
        return all(shot.square in proven_water(views[shooter]) for shot in self._shots(turn))

    def _swing(self, run: range) -> Swing:
        turns, (views, shooter) = self._own_turns(run), self._races[run.start]
        shots = tuple(shot for turn in turns for shot in self._shots(turn))
        before, after = self.chances[[run.start, run.stop]].tolist()
        if wasted := self._wasted(run.start):  # They were sure to miss, so none of their cost was luck.
            chosen = float(np.clip(before + np.diff(self.chances)[turns].sum(), 0, 1))
        else:
            aimed = list(views)
            aimed[shooter] = reduce(View.aiming_at, [shot.square for shot in shots], views[shooter])
            chosen = self._chance(Race((aimed[0], aimed[1]), shooter))
        return Swing(self.steps[run.start], shots, before, chosen, after, self.steps[run.stop], wasted)
