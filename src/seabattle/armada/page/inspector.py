"""One Armada position at a time, with what each of two admirals would order there, and why."""

from collections.abc import Sequence

from seabattle.armada.bots.valuation import orders_of
from seabattle.armada.explaining import OrdersExplanation, belief_of, explain
from seabattle.armada.kind import KIND_ID
from seabattle.armada.page.scene import enemy_sea, heat, own_heat, own_sea, suggest
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.play.inspector import InspectedBoard, InspectorScreen, InspectorSnapshot
from seabattle.play.levels import Level
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Heat
from seabattle.sea.chart import Chart


class OrdersInspector(InspectorScreen):
    """Each admiral's shots and sonar lie on the forecast. Their moves share the last board."""

    def __init__(self, levels: Sequence[Level], views: Sequence[View], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.levels, self.positions, self.view = levels, views, views[0]

    def show_step(self) -> None:
        self.view = self.positions[self.step]
        self.moved()

    def charts(self) -> list[Chart]:
        return [level.explained(explain, self.view)._chart() for level in self.levels]

    def scene(self, who: Connection) -> InspectorSnapshot:
        view, own, boards, notes = self.view, own_sea(self.view), [], []
        own.heat, own.tally = self.background.get("own", own_heat, view, "forecast"), ""
        for number, level in enumerate(self.levels):
            enemy = enemy_sea(view)
            enemy.heat, enemy.tally = self.background.get(f"belief {number}", _belief_heat, level, view), ""
            why = self.background.get(f"bot {number}", level.explained, explain, view, queue=level.queue)
            if isinstance(why, OrdersExplanation):
                suggest(enemy, view, orders_of(why.orders), own=False)
                suggest(own, view, orders_of(why.orders), own=True)
                notes.append(f"{level.title}, if it had played here: {why.text}")
            boards.append(InspectedBoard(level.title, enemy))
        return InspectorSnapshot(
            rows=RULES.rows,
            cols=RULES.cols,
            status=f"Before round {view.round}. The orders that each admiral would give are drawn in green.",
            kind=KIND_ID,
            boards=[*boards, InspectedBoard("Its fleet", own)],
            notes=notes,
            step=self.step,
            steps=len(self.positions),
        )


def _belief_heat(level: Level, view: View) -> Heat:
    return heat(belief_of(level.bot, view), "The probability that a shot does new damage.")
