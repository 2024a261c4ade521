"""One seat's game, move by move: what was skill, and what was luck. Each game grades its own moves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from textwrap import fill
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from seabattle.sea.board import Floats
from seabattle.sea.errors import whole_number
from seabattle.sea.slow_imports import Axes, DataFrame, data_frame

Grade = Literal["best", "good", "inaccurate", "wasted"]
GRADES = ("best", "good", "inaccurate", "wasted")
LUCK_COLOUR, SKILL_COLOUR = "#d88400", "#2f8fdd"


class Graded(Protocol):
    @property
    def grade(self) -> Grade: ...


M = TypeVar("M", bound=Graded)


class Tally(NamedTuple):
    """A tally measures one move, in hits."""

    luck: float
    """The hits that it made, less those expected."""
    worth: float
    best_worth: float


class Review(ABC, Generic[M]):
    move_noun: ClassVar[str]
    _ungraded: int
    """How many moves are still to come, in a review that a page shows while it is being made."""

    @property
    @abstractmethod
    def caveat(self) -> str: ...

    @property
    @abstractmethod
    def moves(self) -> Sequence[M]: ...

    @property
    @abstractmethod
    def tallies(self) -> list[Tally]: ...

    @abstractmethod
    def _columns(self) -> dict[str, list[object]]:
        """What `table` says of the moves in this game alone."""

    @property
    def table(self) -> DataFrame:
        """A row for each move, numbered from 1, with its grade and its luck in hits."""
        common = {"grade": [move.grade for move in self.moves], "luck": [each.luck for each in self.tallies]}
        numbers = range(1, len(self.moves) + 1)
        return data_frame(self._columns() | common, index=numbers).rename_axis(self.move_noun)

    @property
    def luck(self) -> float:
        """The hits, less the sum of the shots' probabilities."""
        return float(self.running_luck[-1])

    @property
    def skill(self) -> float | None:
        """What the moves were worth, as a share of the best on offer. None if there was no move."""
        offered = sum(tally.best_worth for tally in self.tallies)
        return sum(tally.worth for tally in self.tallies) / offered if offered else None

    @property
    def skill_text(self) -> str:
        return f"No {self.move_noun}s to grade" if self.skill is None else f"Skill {self.skill:.0%}"

    @property
    def running_luck(self) -> Floats:
        return np.cumsum([0.0, *(tally.luck for tally in self.tallies)])

    @property
    def running_skill(self) -> Floats:
        """Expected hits against always making the best move, so never above zero."""
        return np.cumsum([0.0, *(tally.worth - tally.best_worth for tally in self.tallies)])

    @property
    def grades(self) -> dict[str, int]:
        return {grade: sum(move.grade == grade for move in self.moves) for grade in GRADES}

    @property
    def grades_text(self) -> str:
        grades = ", ".join(f"{count} {grade}" for grade, count in self.grades.items())
        return f"{self.move_noun.capitalize()}s: {grades}."

    def worst(self, count: int = 5) -> list[M]:
        """The inaccurate and wasted moves that gave up most."""
        pairs = sorted(
            zip(self.moves, self.tallies, strict=True), key=lambda pair: pair[1].worth - pair[1].best_worth
        )
        poor = [move for move, _ in pairs if move.grade in ("inaccurate", "wasted")]
        return poor[: whole_number(count, "count", 0)]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw luck and skill through the game on `ax`, or on a new pyplot figure, and return the axes."""
        from seabattle.sea.pictures.plots import axes_for

        ax = axes_for(ax)
        ax.axhline(0, color="grey", linewidth=0.8)
        ax.plot(self.running_luck, color=LUCK_COLOUR, label="luck: hits more than expected")
        ax.plot(self.running_skill, "--", color=SKILL_COLOUR, label="skill: expected hits given up")
        title = f"Luck {self.luck:+.1f} hits, {self.skill_text.lower()}"
        ax.set(xlabel=f"{self.move_noun}s", ylabel="hits gained or lost", title=title)
        ax.legend()
        return ax

    def __repr__(self) -> str:
        return f"{self.skill_text}, luck {self.luck:+.1f} hits. {self.grades_text}\n{self.caveat}"

    def _repr_png_(self) -> bytes:
        from seabattle.sea.pictures.plots import plain_png

        return plain_png(lambda ax: self.plot(ax).figure.supxlabel(fill(self.caveat, 70), fontsize=8))
