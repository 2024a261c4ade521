"""The Drill widget."""

from dataclasses import replace

from seabattle.classic.coaching.drills import PROMPTS
from seabattle.classic.view import View
from seabattle.games.sea_battle.drill import DrillScreen
from seabattle.pictures.chart import Chart
from seabattle.sea.squares import SquareLike
from seabattle.widgets.head_start import page_scheduler
from seabattle.widgets.maps import shows_map, with_map
from seabattle.widgets.page import Page


class Drill(Page[DrillScreen]):
    """Endless positions: `kind` is "spacing", "gap", "finish", "best" or "mixed". One seed gives one set."""

    def __init__(self, *, kind: str = "mixed", seed: int | None = None) -> None:
        super().__init__(DrillScreen(page_scheduler(), kind, seed))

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
        asked, sea = self._screen.question, self.view._chart()
        sea = replace(sea, title=PROMPTS[asked.kind], marks={**sea.marks, "water": asked.given_water})
        return [with_map(sea, "exact", asked.view) if shows_map(self.state["position"]) else sea]
