"""The Analyser widget."""

from dataclasses import replace

from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle.odds.exact import ExactMap, what_if
from seabattle.sea_battle.page.analyser import AnalyserScreen
from seabattle.sea_battle.page.pasting import PastedGrid
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.shared_positions import read_line
from seabattle.sea_battle.view import View
from seabattle.widgets.head_start import page_scheduler
from seabattle.widgets.maps import has_map, with_map
from seabattle.widgets.position_page import PositionPage, read_position


class Analyser(PositionPage[AnalyserScreen]):
    """Mark a Sea Battle position by hand, or start from a `View` or text, and see its odds and tips.

    `view` is a `View`, a grid as `View.parse` reads it, or a line from `View.share`. `rules` are for a grid
    or an empty board. `heatmap` is "exact", "hard", "difference", "information" or "perfect". False hides
    the map, the best square, the tips and the number of layouts until **Show answer** is pressed, for each
    position.

    Text that holds no grid is refused. The page asks what a grid's unknown symbols mean, and the board is
    empty until it is told.

    >>> a = sb.Analyser("x..\\n...\\n..o", rules=sb.Rules(rows=3, cols=3, fleet=[2]))
    >>> a
    <Analyser: 3×3, 2 shots, 1 ship afloat, exact map>
    >>> sb.Analyser(a.view, heatmap=False)
    <Analyser: 3×3, 2 shots, 1 ship afloat, answer hidden>
    """

    def __init__(
        self,
        view: View | str | None = None,
        *,
        rules: Rules | None = None,
        heatmap: str | bool = "exact",
        tips: bool = True,
    ) -> None:
        start = View(SEA_BATTLE if rules is None else rules)
        grid = view if isinstance(view, str) and not read_line(view) else None
        if view is not None and grid is None:
            start = read_position(view, start.rules)
        if rules not in (None, start.rules):
            raise SeaBattleError("A view or a shared position keeps its own rules. Leave out rules.")
        pasted = None if grid is None else PastedGrid(grid, start.rules)
        analysis = AnalyserScreen(pasted.view() if pasted and not pasted.waiting else start, page_scheduler())
        if pasted:
            analysis.show_pasted(pasted)
        if heatmap is False:
            analysis.show_answer(False)
        elif heatmap is not True:
            analysis.set_heatmap(heatmap)
        analysis.set_tips(tips)
        super().__init__(analysis)

    def what_if(self, square: SquareLike) -> dict[str, ExactMap | None]:
        """The exact map after a "hit" and after a "miss" on the square. None if that cannot happen.

        A square that has been fired at is refused.

        >>> a = sb.Analyser(rules=sb.Rules(rows=3, cols=3, fleet=[2]))
        >>> {result: odds.layouts for result, odds in a.what_if("B2").items()}
        {'hit': 4, 'miss': 8}
        """
        return what_if(self.view, self.view.rules.square(square))

    def _charts(self) -> list[Chart]:
        state = self._settled_state()
        charts = [with_map(replace(self.view._chart(), title="Position"), state["position"])]
        if has_map(state["whatIf"]) and (supposed := self._screen.supposed_view):
            title = f"What if: {state['whatIf']['tally']}"
            charts.append(with_map(replace(supposed._chart(), title=title), state["whatIf"]))
        return charts

    def __repr__(self) -> str:
        """The position, since the status may be waiting for a count."""
        view = self.view
        shots = len(view.misses) + len(view.hits) + sum(ship.length for ship in view.sunk)
        showing = "answer hidden" if self._screen.answer_hidden else f"{self._screen.heatmap} map"
        return (
            f"<Analyser: {view.rules.rows}×{view.rules.cols}, {counted(shots, 'shot')}, "
            f"{counted(len(view.afloat), 'ship')} afloat, {showing}>"
        )
