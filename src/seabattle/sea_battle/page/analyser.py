"""A position that is marked by hand, with its heatmaps, tips and what-ifs."""

from typing import NamedTuple

from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import ChooseHeatmap, Pending, ShowTips
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of
from seabattle.sea_battle.kind import HEATMAPS, fleet_of, variants_of
from seabattle.sea_battle.odds.exact import Outcome, exact_map, shot_outcomes
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.odds.position import ship_groups
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.page.scene import battle_tips, evidence, exact_heat, sea, solution_or_reason
from seabattle.sea_battle.rules import SEA_BATTLE
from seabattle.sea_battle.view import ShotResult, View

_HEATMAPS = (*HEATMAPS, "perfect")
_MOST_SHOTS_NAMED = 6
_ASK = "Where would you fire next? Press Show answer to see the probability of a hit on each square."


class _Verdict(NamedTuple):
    status: str
    faults: tuple[tuple[int, int], ...] = ()
    best: Square | None = None


class AnalyserScreen(PositionEditor):
    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(view, scheduler)
        self.heatmap, self.tips = "exact", True
        self.outcome = "hit"
        self.answer_shown: bool | None = None
        self._supposed: Square | None = None
        self.supposed_view: View | None = None
        """The position on the What if board."""

    @classmethod
    def empty(cls, scheduler: Scheduler, *_: object) -> "AnalyserScreen":
        return cls(View(SEA_BATTLE), scheduler)

    def counted_view(self, who: Connection, board: str) -> View | None:
        return None if self.answer_hidden else self.view

    @property
    def answer_hidden(self) -> bool:
        return self.answer_shown is False

    @on(wire.ShowAnswer)
    def show_answer(self, _: Connection, command: wire.ShowAnswer) -> None:
        self.answer_shown = command.value

    @on(ChooseHeatmap)
    def choose_heatmap(self, who: Connection, command: ChooseHeatmap) -> None:
        """From Python, False hides the answer and anything else shows it. A page has Show answer."""
        if not isinstance(command.value, bool):
            self.heatmap = one_of(command.value, "heatmap", _HEATMAPS)
        if not who.page and (self.answer_hidden or command.value is False):
            self.answer_shown = bool(command.value)

    @on(ShowTips)
    def show_tips(self, _: Connection, command: ShowTips) -> None:
        self.tips = flag(command.value, "tips")

    @on(wire.SetFleet, wire.SwitchVariant)
    def change_rules(self, _: Connection, command: wire.SetFleet | wire.SwitchVariant) -> None:
        """The marks stay. If the new rules cannot have them, the change is refused."""
        view, rules = self.view, command.applied_to(self.view.rules)
        if rules == view.rules:
            return
        wrecks = [ship.squares for ship in view.sunk]
        try:
            self.show(View.from_marks(rules, misses=view.misses, hits=view.hits, sunk=wrecks))
        except SeaBattleError as refusal:
            raise SeaBattleError(f"These marks do not suit those rules. {refusal}") from None

    def clear(self, *_: object) -> None:
        self._supposed, self.outcome = None, "hit"
        super().clear()

    def become(self, view: View) -> None:
        if self._supposed and (view.rules != self.view.rules or view.fired_at(self._supposed)):
            self._supposed = None
        if self.answer_shown:  # Each new position is a new question.
            self.answer_shown = False
        super().become(view)

    @on(wire.Suppose)
    def suppose(self, _: Connection, command: wire.Suppose) -> None:
        self.outcome = command.value or self.outcome
        if command.square:
            self._supposed = self.view.check(command.square)

    def scene(self, who: Connection) -> wire.AnalyserSnapshot:
        view, hidden = self.view, self.answer_hidden
        heat = None if hidden else self.heat("heat", self.heatmap, view)
        found = self.background.get("verdict", _verdict, view, "exact" if hidden else self.heatmap)
        verdict = found if isinstance(found, _Verdict) else _Verdict(_ASK if hidden else "Counting…")
        shown = wire.AnalyserSnapshot(
            rows=view.rules.rows,
            cols=view.rules.cols,
            # That no layout fits the marks gives nothing away, so that is said even with the answer hidden.
            status=_ASK if hidden and verdict.best else verdict.status,
            position=sea(view, latest=False),
            what_if=sea(view, latest=False),
            heatmap=self.heatmap,
            editor=self.editor_state(verdict.faults),
            answer_shown=self.answer_shown,
            variant=fleet_of(view.rules),
            variants=variants_of(view.rules),
        )
        if hidden:
            return shown
        shown.position.heat, shown.heatmaps = heat, list(_HEATMAPS)
        shown.tips = battle_tips(view) if self.tips else None
        # Only a position that is known to be possible, and unfinished, has a best square.
        square = verdict.best and (self._supposed or verdict.best)
        outcomes = self.background.get("what if", shot_outcomes, view, square) if square else None
        shown.what_if.tally = ""
        shown.what_if.heat = Pending() if isinstance(outcomes or found, Pending) else None
        if square and isinstance(outcomes, list):
            chosen = max(outcomes, key=self._preference)
            self.supposed_view, shown.what_if = chosen.odds.view, sea(chosen.odds.view)
            shown.what_if.heat, shown.what_if.tally = exact_heat(chosen.odds), _label(chosen, square)
            shown.outcome, shown.outcomes = (
                _key(chosen),
                [_choice(each, outcomes, square) for each in outcomes],
            )
        return shown

    def _preference(self, outcome: Outcome) -> tuple[bool, bool, float]:
        """The outcome that was asked for is shown or, if it cannot happen here, the likeliest."""
        return _key(outcome) == self.outcome, outcome.result == self.outcome, outcome.chance


def _label(outcome: Outcome, square: Square) -> str:
    if outcome.ship:
        return f"{square} sinks {outcome.ship}"
    return f"{square} {'misses' if outcome.result == ShotResult.MISS else 'hits'}{_ships_hit(outcome)}"


def _ships_hit(outcome: Outcome) -> str:
    """A first hit on a ship could as well have named any other of its length that is not yet hit."""
    view = outcome.odds.view
    if not (name := view.history[-1].struck):
        return ""
    groups = ship_groups(View(view.rules, view.history[:-1]))
    alike = next(dict(group.kinds) for group in groups if name in dict(group.kinds))
    return f" the {listed(alike, 'or')}"


def _choice(outcome: Outcome, outcomes: list[Outcome], square: Square) -> wire.OutcomeChoice:
    only = " and sinks nothing" if outcome.result == "hit" and any(each.ship for each in outcomes) else ""
    chance = min((each.odds for each in outcomes), key=lambda odds: odds.exact)._in_words(outcome.chance)
    return wire.OutcomeChoice(_key(outcome), f"If {_label(outcome, square)}{only}: {chance}")


def _key(outcome: Outcome) -> str:
    return str(outcome.ship or outcome.result + _ships_hit(outcome))


def _verdict(view: View, heatmap: str) -> _Verdict:
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return _Verdict(str(refusal), refusal.squares)
    if not odds.best:
        return _Verdict("Every ship left is under an aim." if view.afloat else "The whole fleet is sunk.")
    best, shots = odds.best, f"Likeliest: {_named(odds.best)}, at {odds._in_words(odds.chances.max())}."
    if heatmap == "hard":
        best = count_map(view).best or best
        shots = f"Hard would fire at {_named(best)}."
    elif heatmap == "perfect":
        if isinstance(solution := solution_or_reason(view), str):
            return _Verdict(f"{solution} The map shows the probability of a hit.", best=best[0])
        best = solution.best
        shots = f"Perfect play: {_named(best)}, for {solution.shots:.4g} more shots on average."
    return _Verdict(f"{shots} {evidence(odds)}", best=best[0])


def _named(best: tuple[Square, ...]) -> str:
    return listed(best) if len(best) <= _MOST_SHOTS_NAMED else f"{best[0]} and {len(best) - 1} others"
