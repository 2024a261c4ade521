"""One Armada position at a time, with what each of two admirals would order there, and why."""

from collections.abc import Sequence

from seabattle.armada.bots.plans import orders_of
from seabattle.armada.explaining import Explanation, belief_of, explain
from seabattle.armada.kind import ARMADA
from seabattle.armada.page.scene import enemy_sea, heat, own_heat, own_sea, suggest
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.play.inspector import InspectedBoard, InspectorSnapshot
from seabattle.play.levels import Level
from seabattle.play.replay import GoBy, GoTo
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Heat
from seabattle.sea.errors import whole_number


class ArmadaInspectorScreen(Screen):
    """Each admiral's shots and sonar lie on the forecast. Their moves share the last board."""

    def __init__(self, levels: Sequence[Level], views: Sequence[View], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.levels, self._views, self.step = levels, views, 0
        self.on(GoTo, lambda _, command: self.go(command.value))
        self.on(GoBy, lambda _, command: self.go(min(max(self.step + command.value, 0), len(views) - 1)))

    @property
    def view(self) -> View:
        return self._views[self.step]

    def go(self, step: object) -> None:
        self.step = whole_number(step, "step", 0, len(self._views) - 1)
        self.moved(self.view)

    def scene(self, seat: int) -> InspectorSnapshot:
        view, own, boards, notes = self.view, own_sea(self.view), [], []
        own.heat, own.tally = self.background.get("own", own_heat, view, "forecast"), ""
        for number, level in enumerate(self.levels):
            enemy = enemy_sea(view)
            enemy.heat, enemy.tally = self.background.get(f"belief {number}", _belief_heat, level, view), ""
            why = self.background.get(f"bot {number}", level.explained, explain, view, queue=level.queue)
            if isinstance(why, Explanation):
                suggest(enemy, view, orders_of(why.orders), own=False)
                suggest(own, view, orders_of(why.orders), own=True)
                notes.append(f"{level.title}, if it had played here: {why.text}")
            boards.append(InspectedBoard(level.title, enemy))
        return InspectorSnapshot(
            rows=RULES.rows,
            cols=RULES.cols,
            status=f"Before round {view.round}. The orders that each admiral would give are drawn in green.",
            kind=ARMADA.id,
            boards=[*boards, InspectedBoard("Its fleet", own)],
            notes=notes,
            step=self.step,
            steps=len(self._views),
        )


def _belief_heat(level: Level, view: View) -> Heat:
    return heat(belief_of(level.bot, view), "The probability that a shot does new damage.")
