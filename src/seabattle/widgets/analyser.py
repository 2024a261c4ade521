"""The Analyser widget, and the ways of marking a position that the Inspector shares."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from seabattle.notebook.menu import Places
from seabattle.play.inspector import InspectorScreen
from seabattle.screens.drawing import has_map, with_map
from seabattle.screens.scheduler import default_scheduler
from seabattle.screens.wire import ChooseHeatmap, ShowTips
from seabattle.sea.board import SquareLike
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, counted, instance_of
from seabattle.sea_battle.odds.exact import ExactMap, what_if
from seabattle.sea_battle.page.analyser import AnalyserScreen
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.page.wire import MarkSquare, Undo
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import View, checked_view
from seabattle.sea_battle.written_positions import read_line
from seabattle.widgets.page import BoardPage
from seabattle.widgets.traits import trait

E = TypeVar("E", bound=PositionEditor | InspectorScreen)


class PositionPage(BoardPage[E, View]):
    @property
    def _editor(self) -> PositionEditor:
        if not isinstance(self._screen, PositionEditor):
            raise SeaBattleError("Only a Sea Battle position can be marked by hand.")
        return self._screen

    def _show(self, view: View | str) -> None:
        given = read_position(view, self._editor.view.rules)
        self._editor.change(partial(self._editor.show, given))

    @trait(write=_show)
    def view(self) -> View:
        """The position on the board. Set it to a `View`, a grid or a shared line: a step that can be undone.

        >>> a = sb.Analyser()
        >>> a.view = sb.View.from_marks(sb.SEA_BATTLE, hits="B7")
        >>> "B7" in a.view.hits
        True
        """
        view: View = self._screen.view
        return view

    def mark(self, square: SquareLike, mark: str) -> None:
        """Mark a square as "miss", "hit" or "unknown". Marking a wreck's square lifts that wreck.

        Where hits are named, a ship's name marks a hit on that ship.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> sorted(a.view.misses)
        [E5]
        """
        self._editor.act(MarkSquare(str(self.view.rules.square(square)), mark))

    def sink(self, ship: str) -> None:
        """Mark a wreck by its ends, as in "A1-C1". One that the fleet or the rules do not allow is refused.

        >>> a = sb.Analyser()
        >>> a.sink("A1-B1")
        >>> a.view.sunk
        (<Destroyer A1-B1>,)
        """
        self._editor.change(partial(self._editor.add_wreck, instance_of(ship, str, "A wreck", "'A1-C1'")))

    def undo(self) -> None:
        """Take back the latest change to the position, if there is one.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> a.undo()
        >>> a.view.fired_at("E5")
        False
        """
        self._editor.act(Undo())


def read_position(view: object, rules: Rules) -> View:
    """`rules` are for a grid. A view and a shared line have their own."""
    if not isinstance(view, str):
        return checked_view(view)
    return View.parse(view, None if read_line(view) else rules)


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
        analysis = AnalyserScreen(View(SEA_BATTLE if rules is None else rules), default_scheduler())
        if isinstance(view, str) and not read_line(view):
            analysis.show_grid(view, {})
        elif view is not None:
            analysis.show(read_position(view, analysis.view.rules))
        if rules not in (None, analysis.view.rules):
            raise SeaBattleError("A view or a shared position keeps its own rules. Leave out rules.")
        analysis.earlier.clear()  # There is nothing to undo yet.
        analysis.act(ChooseHeatmap(heatmap))
        analysis.act(ShowTips(tips))
        super().__init__(analysis, Places("analyser", analysis).owner)

    @trait(ChooseHeatmap)
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False while the answer is hidden."""
        return not self._screen.answer_hidden and self._screen.heatmap

    @trait(ShowTips)
    def tips(self) -> bool:
        """Whether the tips are turned on."""
        return self._screen.tips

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
