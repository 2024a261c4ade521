"""The worst rounds of a game, to plan again."""

from collections.abc import Sequence

from seabattle.armada.coaching import GradedRound, graded
from seabattle.armada.page import wire
from seabattle.armada.page.plan import Plan, order_of, toggled
from seabattle.armada.page.scene import enemy_heat, enemy_sea, own_sea, planning_state, suggest
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.wire import NextQuestion
from seabattle.sea.errors import SeaBattleError


class RetryScreen(Screen):
    def __init__(self, views: Sequence[View], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._views, self._number, self._sent = views, 0, False
        self._plan: Plan = ()
        self._answers: dict[int, Plan] = {}
        self.on(wire.ToggleOrder, self._toggle)
        self.on(wire.TakeBack, self._toggle)
        self.on(wire.SendOrders, self._send)
        self.on(NextQuestion, self._next)

    def _toggle(self, _: Connection, command: wire.ToggleOrder) -> None:
        if self._sent:
            raise SeaBattleError("This one is answered. Press Next.")
        self._plan = toggled(self._views[self._number], self._plan, order_of(command))

    def _send(self, *_: object) -> None:
        self._sent = True
        self._answers.setdefault(self._number, self._plan)

    def _next(self, *_: object) -> None:
        with self.change():
            self._number, self._plan, self._sent = (self._number + 1) % len(self._views), (), False
            self.moved()

    def _score(self) -> str:
        """Only the first answer to each position counts."""
        grades = [
            self.background.get(f"answer {number}", graded, self._views[number], plan)
            for number, plan in self._answers.items()
        ]
        marks = [_is_right(grade) for grade in grades if isinstance(grade, GradedRound)]
        return f"{sum(marks)} of {len(marks)} right"

    def _progress(self) -> str:
        if self._number in self._answers and not self._sent:
            return " This one is for practice: your first answer is the one that counts."
        if len(self._answers) == len(self._views) == self._number + 1:
            return f" That was the last: {self._score()}."
        return ""

    def scene(self, connection: Connection) -> wire.RetrySnapshot:
        view = self._views[self._number]
        own, enemy, right = own_sea(view), enemy_sea(view), None
        status = f"You could have done better in round {view.round}. Plan it again, then press Send orders."
        if self._sent:
            grade, status = self.background.get("grade", graded, view, self._plan), "Grading…"
            enemy.heat = self.background.get("heat", enemy_heat, view, "forecast")
            if isinstance(grade, GradedRound):
                right = _is_right(grade)
                status = f"{'Right.' if right else 'Not quite.'} {grade}"
                suggest(own, view, grade.better or (), own=True)
                suggest(enemy, view, grade.better or (), own=False)
        return wire.RetrySnapshot(
            rows=RULES.rows,
            cols=RULES.cols,
            status=status + self._progress(),
            own=own,
            enemy=enemy,
            orders=planning_state(view, self._plan, not self._sent),
            heading=f"Position {self._number + 1} of {len(self._views)} · {self._score()}",
            right=right,
        )


def _is_right(grade: GradedRound) -> bool:
    return grade.grade in ("best", "good")
