"""An Armada game to study: its replay, the retry of its worst rounds, and the Inspector."""

from collections.abc import Sequence

from seabattle.armada.bots.valuation import orders_of
from seabattle.armada.coaching import GradedRound, RoundReview, graded, reviewing
from seabattle.armada.explaining import OrdersExplanation, belief_of, explain, explain_orders
from seabattle.armada.game import Game
from seabattle.armada.kind import ARMADA, KIND_ID
from seabattle.armada.odds.tracker import Forecast
from seabattle.armada.page import scene
from seabattle.armada.page.plan import Planning, SendOrders, TakeBack, ToggleOrder, edited, planning_state
from seabattle.armada.rules import RULES, Order, Orders, Sonar, aims_in, index_of, moves_in
from seabattle.armada.view import View
from seabattle.play.kind import Level
from seabattle.play.replay import InspectorScreen, Mistake, ReplayScreen
from seabattle.play.wire import InspectedBoard, InspectorSnapshot, NextQuestion
from seabattle.screens import drawing
from seabattle.screens.background import LATER, Scheduler
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Heat, Pending, Sea, Snapshot
from seabattle.sea.board import Square
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, listed


class ArmadaReplay(ReplayScreen[Game]):
    kind, first_map = ARMADA, "forecast"
    meanings = (
        "Luck is how many more hits you got than the forecast promised. Skill is 100% if you always chose "
        "the best plan, which is drawn in green. A plan's worth counts the hits that it should make and "
        "avoid, now and later. An admiral's reasons use its own numbers, which may differ."
    )

    def views_by_step(self) -> list[tuple[View, View]]:
        return self.game.views_by_round()

    def aims(self, step: int, seat: int) -> list[Square]:
        return aims_in(self.game.moves[step][seat]) if step < len(self.game.moves) else []

    def describe_step(self) -> str:
        told = [
            f"{self.names[seat]}: {scene.own_news(self.game.view(seat).reports[self.step], 'Sank')}"
            for seat in (self.seat, 1 - self.seat)
        ]
        return f"Round {self.step + 1}. {' '.join(told)}"

    def notes(self) -> list[str]:
        """This round's grade, and the reasons of each admiral that played."""
        if self.step == len(self.game.moves):
            return []
        notes = [str(grade)] if (grade := self._grade()) else []
        for seat in self.seat, 1 - self.seat:
            if level := self.level_behind(seat, self.step):
                orders = self.game.moves[self.step][seat]
                reasons = self.background.get(f"reasons {seat}", _reasons, level, self.view(seat), orders)
                if isinstance(reasons, OrdersExplanation):
                    notes.append(f"{level.title}: {reasons.text}")
        return notes

    def sea(self, shooter: int) -> Sea:
        """The ships are where this round's shots found them."""
        ships, in_a_round = self.view(1 - shooter).ships, self.step < len(self.game.moves)
        if in_a_round:
            ships = ships.after_moves(self.game.moves[self.step][1 - shooter])
        drawn = scene.enemy_sea(self.view(shooter), ships if self.both or shooter != self.seat else None)
        drawn.aims = list(map(index_of, self.aims(self.step, shooter)))
        if in_a_round and self.heatmap:
            drawn.heat = self._heat(shooter, self.heatmap)
        if in_a_round and (grade := self._grade()) and grade.better:
            _suggest(drawn, grade.view, grade.better, own=shooter != self.seat)
        return drawn

    def graded(self) -> RoundReview | Pending | None:
        return self.background.get("review", reviewing, self.game, self.seat, queue=LATER)

    def mistake(self, move: GradedRound) -> Mistake:
        return Mistake(move.round - 1, f"Round {move.round} {move.grade}")

    def own_moves(self) -> list[int]:
        return list(range(1, len(self.game.moves) + 1))

    def retry_screen(self, worst: list[GradedRound]) -> Screen:
        return RetryScreen(worst, self.scheduler)

    def _grade(self) -> GradedRound | None:
        review = self.graded()
        rounds = review.rounds if isinstance(review, RoundReview) else ()
        return rounds[self.step] if self.step < len(rounds) else None

    def _heat(self, shooter: int, name: str) -> Heat | Pending | None:
        level, view = self.level_behind(shooter, self.step), self.view(shooter)
        if name == "bot" and level and level.has_heatmap:
            return self.background.get(f"bot {shooter}", scene.level_heat, level, view, queue=level.queue)
        beliefs = self.background.get(f"beliefs {shooter}", self._beliefs, shooter, level)
        if not isinstance(beliefs, list):
            return beliefs
        note = f"What {self.names[shooter]} could know before this round, sonar included."
        return scene.heat(beliefs[self.step], note, name)

    def _beliefs(self, seat: int, level: Level | None) -> list[Forecast]:
        """All at once: going forward costs a round each, where scrubbing back would cost the whole game."""
        return [belief_of(level and level.bot, views[seat]) for views in self.positions[:-1]]


def _suggest(sea: scene.ArmadaSea, view: View, orders: Sequence[Order], *, own: bool) -> None:
    """Draw a plan: its moves on the seat's `own` sea, and the rest on the enemy's."""
    if own:
        moved = [view.ships.named(move.ship).slid(move.direction) for move in moves_in(orders)]
        sea.suggested_moves += drawing.ships(moved, ())
    else:
        sea.noted += map(index_of, aims_in(orders))
        sea.suggested_pings += map(index_of, aims_in(orders, Sonar))


def _reasons(level: Level, view: View, orders: Orders) -> OrdersExplanation:
    return explain_orders(level.bot, view, orders, level.title)


class RetrySnapshot(Snapshot, tag="armada retry", kw_only=True):
    own: scene.ArmadaSea
    enemy: scene.ArmadaSea
    orders: Planning
    heading: str
    right: bool | None
    first_try: list[int]


class RetryScreen(Screen):
    def __init__(self, rounds: Sequence[GradedRound], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._rounds, self._number, self._sent = rounds, 0, False
        self._plan: Orders = ()
        self._answers: dict[int, Orders] = {}

    @on(ToggleOrder, TakeBack)
    def edit_plan(self, _: Connection, command: ToggleOrder) -> None:
        if self._sent:
            raise SeaBattleError("This one is answered. Press Next.")
        self._plan = edited(self._rounds[self._number].view, self._plan, command)

    @on(SendOrders)
    def send_orders(self, *_: object) -> None:
        self._sent = True
        self._answers.setdefault(self._number, self._plan)

    @on(NextQuestion)
    def next_position(self, *_: object) -> None:
        self._number, self._plan, self._sent = (self._number + 1) % len(self._rounds), (), False
        self.moved()

    def _score(self) -> str:
        """Only the first answer to each position counts."""
        grades = [
            self.background.get(f"answer {number}", graded, self._rounds[number].view, plan)
            for number, plan in self._answers.items()
        ]
        marks = [_is_right(grade) for grade in grades if isinstance(grade, GradedRound)]
        return f"{sum(marks)} of {len(marks)} right"

    def _progress(self) -> str:
        if self._number in self._answers and not self._sent:
            return " This one is for practice: your first answer is the one that counts."
        if len(self._answers) == len(self._rounds) == self._number + 1:
            return f" That was the last: {self._score()}."
        return ""

    def scene(self, who: Connection) -> RetrySnapshot:
        view, first = self._rounds[self._number].view, self._rounds[self._number].orders
        own, enemy, right = scene.own_sea(view), scene.enemy_sea(view), None
        status = (
            f"In round {view.round} you ordered {listed(first) if first else 'nothing'}, "
            "and you could have done better. Plan it again, then press Send orders."
        )
        if self._sent:
            grade, status = self.background.get("grade", graded, view, self._plan), "Grading…"
            enemy.heat = self.background.get("heat", scene.enemy_heat, view, "forecast")
            if isinstance(grade, GradedRound):
                right = _is_right(grade)
                status = f"{'Right.' if right else 'Not quite.'} {grade}"
                _suggest(own, view, grade.better or (), own=True)
                _suggest(enemy, view, grade.better or (), own=False)
        return RetrySnapshot(
            rows=RULES.rows,
            cols=RULES.cols,
            status=status + self._progress(),
            own=own,
            enemy=enemy,
            orders=planning_state(view, self._plan, not self._sent),
            heading=f"Position {self._number + 1} of {len(self._rounds)} · {self._score()}",
            right=right,
            first_try=list(map(index_of, aims_in(first))),
        )


def _is_right(grade: GradedRound) -> bool:
    return grade.grade in ("best", "good")


class OrdersInspector(InspectorScreen):
    """Each admiral's shots and sonar lie on the forecast. Their moves share the last board."""

    def __init__(self, levels: Sequence[Level], views: Sequence[View], scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.levels, self.positions, self.view = levels, views, views[0]

    def show_step(self) -> None:
        self.view = self.positions[self.step]
        self.moved()

    def charts(self) -> list[Chart]:
        """Each admiral's orders, for a still picture. This is slow."""
        return [level.explained(explain, self.view)._chart() for level in self.levels]

    def scene(self, who: Connection) -> InspectorSnapshot:
        view, own, boards, notes = self.view, scene.own_sea(self.view), [], []
        own.heat, own.tally = self.background.get("own", scene.own_heat, view, "forecast"), ""
        for number, level in enumerate(self.levels):
            enemy = scene.enemy_sea(view)
            enemy.heat, enemy.tally = self.background.get(f"belief {number}", _belief_heat, level, view), ""
            why = self.background.get(f"bot {number}", level.explained, explain, view, queue=level.queue)
            if isinstance(why, OrdersExplanation):
                _suggest(enemy, view, orders_of(why.orders), own=False)
                _suggest(own, view, orders_of(why.orders), own=True)
                notes.append(f"{level.title}, if it had played here: {why.text}")
            boards.append(InspectedBoard(level.title, enemy))
        return InspectorSnapshot(
            status=f"Before round {view.round}. The orders that each admiral would give are drawn in green.",
            kind=KIND_ID,
            boards=[*boards, InspectedBoard("Its fleet", own)],
            notes=notes,
            step=self.step,
            steps=len(self.positions),
        )


def _belief_heat(level: Level, view: View) -> Heat:
    return scene.heat(belief_of(level.bot, view), "The probability that a shot does new damage.")
