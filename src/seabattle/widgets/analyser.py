"""The Analyser widget."""

from dataclasses import replace

from seabattle.classic.odds.exact import exact_map, what_if
from seabattle.classic.odds.heatmap import ExactMap
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.rules import SEA_BATTLE, Rules
from seabattle.classic.view import View, checked_view
from seabattle.games.sea_battle.analyser import AnalyserScreen
from seabattle.pictures.chart import Chart
from seabattle.sea.errors import SeaBattleError, counted, instance_of
from seabattle.sea.squares import SquareLike
from seabattle.widgets.head_start import page_scheduler
from seabattle.widgets.maps import shows_map, with_map
from seabattle.widgets.page import Page


class Analyser(Page[AnalyserScreen]):
    """Mark a Sea Battle position by hand, or start from a `View` or a grid, and see its odds and tips."""

    def __init__(
        self,
        view: View | str | None = None,
        *,
        rules: Rules | None = None,
        heatmap: str = "exact",
        tips: bool = True,
    ) -> None:
        if isinstance(view, View) and rules not in (None, view.rules):
            raise SeaBattleError("A view keeps its own rules. Leave out rules.")
        board = SEA_BATTLE if rules is None else rules
        analysis = AnalyserScreen(View(board) if view is None else _read(view, board), page_scheduler())
        analysis.set_heatmap(heatmap)
        analysis.set_tips(tips)
        super().__init__(analysis)

    @property
    def view(self) -> View:
        """The position on the board. Setting it is a step that can be undone."""
        return self._screen.view

    @view.setter
    def view(self, view: View | str) -> None:
        given = _read(view, self.view.rules)
        if given.rules.shape != self.view.rules.shape:
            raise SeaBattleError("That view is of another size of board. Make a new Analyser for it.")
        with self._screen.change():
            self._screen.show(given)

    def mark(self, square: SquareLike, mark: str) -> None:
        """Mark a square as "miss", "hit" or "unknown"."""
        with self._screen.change():
            self._screen.mark(square, mark)

    def sink(self, ship: str) -> None:
        """Mark a wreck by its ends, as in "A1-C1"."""
        with self._screen.change():
            self._screen.sink(instance_of(ship, str, "A wreck", "'A1-C1'"))

    def undo(self) -> None:
        with self._screen.change():
            self._screen.undo()

    def what_if(self, square: SquareLike) -> dict[str, ExactMap | None]:
        """The exact map after a "hit" and after a "miss" on the square. None if that cannot happen."""
        return what_if(self.view, self.view.rules.square(square))

    def _charts(self) -> list[Chart]:
        view, name = self.view, self._screen.heatmap
        position = replace(view._chart(), title="Position")
        if not shows_map(self.state["position"]):
            return [position]
        return [with_map(position, name, view), *self._what_if_chart(view)]

    def _what_if_chart(self, view: View) -> list[Chart]:
        """The second board, if it has a map."""
        if not shows_map(self.state["whatIf"]):
            return []
        try:
            best = (self._screen.heatmap == "hard" and count_map(view).best) or exact_map(view).best
        except SeaBattleError:
            return []
        square, outcome = self._screen.supposed or next(iter(best), None), self.state["outcome"]
        odds = what_if(view, square)[outcome] if square else None
        return [replace(odds._chart(), title=f"What if: a {outcome} on {square}")] if odds else []

    def __repr__(self) -> str:
        """The position, since the status may be waiting for a count."""
        view = self.view
        shots = len(view.misses) + len(view.hits) + sum(ship.length for ship in view.sunk)
        return (
            f"<Analyser: {view.rules.rows}×{view.rules.cols}, {counted(shots, 'shot')}, "
            f"{counted(len(view.afloat), 'ship')} afloat, {self._screen.heatmap} map>"
        )


def _read(view: object, rules: Rules) -> View:
    return View.parse(view, rules) if isinstance(view, str) else checked_view(view)
