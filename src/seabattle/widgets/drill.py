"""The Drill widget."""

from dataclasses import replace
from textwrap import fill

from seabattle.classic.coaching.drills import PROMPTS
from seabattle.classic.view import View
from seabattle.games.sea_battle.drill import DrillScreen
from seabattle.pictures.chart import Chart
from seabattle.screens.scheduler import default_scheduler
from seabattle.sea.squares import SquareLike
from seabattle.widgets.page import Page


class Drill(Page[DrillScreen]):
    """Endless positions: `kind` is "spacing", "gap", "finish", "best" or "mixed". One seed gives one set."""

    def __init__(self, *, kind: str = "mixed", seed: int | None = None) -> None:
        super().__init__(DrillScreen(default_scheduler(), kind, seed))

    @property
    def view(self) -> View:
        return self._screen.question.view

    @property
    def kind(self) -> str:
        """Of the question on show."""
        return self._screen.question.kind

    @property
    def score(self) -> tuple[int, int]:
        """How many were right, and how many were answered."""
        return self._screen.right, self._screen.answered

    def answer(self, *squares: SquareLike) -> bool:
        return self._screen.answer(squares).right

    def next(self) -> None:
        self._screen.next()

    def _charts(self) -> list[Chart]:
        return [replace(self.view._chart(), title=fill(PROMPTS[self.kind], 45))]
