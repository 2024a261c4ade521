"""The Drill widget."""

from dataclasses import replace
from textwrap import fill

from seabattle.classic.coaching.drills import PROMPTS
from seabattle.classic.view import View
from seabattle.pictures.chart import Chart
from seabattle.sea.squares import SquareLike
from seabattle.table.classic.drill import Practice
from seabattle.widgets.page import Page


class Drill(Page[Practice]):
    """Endless positions: `kind` is "spacing", "gap", "finish", "best" or "mixed". One seed gives one set."""

    def __init__(self, *, kind: str = "mixed", seed: int | None = None) -> None:
        super().__init__(Practice(kind, seed))

    @property
    def view(self) -> View:
        return self._host.question.view

    @property
    def kind(self) -> str:
        """Of the question on show."""
        return self._host.question.kind

    @property
    def score(self) -> tuple[int, int]:
        """How many were right, and how many were answered."""
        return self._host.right, self._host.answered

    def answer(self, *squares: SquareLike) -> bool:
        with self._host.call():
            return self._host.answer(squares).right

    def next(self) -> None:
        with self._host.call():
            self._host.next()

    def _charts(self) -> list[Chart]:
        return [replace(self.view._chart(), title=fill(PROMPTS[self.kind], 45))]
