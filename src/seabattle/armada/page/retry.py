"""The worst rounds of a game, to plan again."""

from collections.abc import Sequence

from seabattle.armada.coaching.review import GradedRound, graded
from seabattle.armada.page import wire
from seabattle.armada.page.plan import Plan, read_order, toggled
from seabattle.armada.page.scene import enemy_heat, enemy_sea, own_sea, planning_state, suggest
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.wire import NextQuestion
from seabattle.sea.errors import SeaBattleError


class RetryScreen(Screen):
    def __init__(self, views: Sequence[View], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._views, self._number, self._sent = views, 0, False
        self._plan: Plan = ()
        self.on(wire.ToggleOrder, self._toggle)
        self.on(wire.TakeBack, self._toggle)
        self.on(wire.SendOrders, self._send)
        self.on(NextQuestion, self._next)

    def _toggle(self, seat: int, command: wire.ToggleOrder) -> None:
        if self._sent:
            raise SeaBattleError("This one is answered. Press Next.")
        self._plan = toggled(self._views[self._number], self._plan, read_order(command))

    def _send(self, *_: object) -> None:
        self._sent = True

    def _next(self, *_: object) -> None:
        with self.change():
            self._number, self._plan, self._sent = (self._number + 1) % len(self._views), (), False
            self.moved(self._views[self._number])

    def scene(self, seat: int) -> wire.RetrySnapshot:
        view = self._views[self._number]
        own, enemy, right = own_sea(view), enemy_sea(view), None
        status = "You could have done better in this round. Plan it again, then press Send orders."
        if self._sent:
            grade, status = self.background.get("grade", graded, view, self._plan), "Grading…"
            enemy.heat = self.background.get("heat", enemy_heat, view, "forecast")
            if isinstance(grade, GradedRound):
                right = grade.grade in ("best", "good")
                status = f"{'Right.' if right else 'Not quite.'} {grade}"
                suggest(own, view, grade.better or (), own=True)
                suggest(enemy, view, grade.better or (), own=False)
        return wire.RetrySnapshot(
            rows=RULES.rows,
            cols=RULES.cols,
            status=status,
            own=own,
            enemy=enemy,
            orders=planning_state(view, self._plan, not self._sent),
            heading=f"Position {self._number + 1} of {len(self._views)}",
            right=right,
        )
