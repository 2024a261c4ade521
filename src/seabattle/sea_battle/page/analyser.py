"""A position that is marked by hand, and the Analyser, which shows its heatmaps, tips and what-ifs."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seabattle.play.wire import EditorState, SymbolQuestion
from seabattle.screens.background import Scheduler
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import ChooseHeatmap, Pending, ShowTips
from seabattle.sea.board import Ship, Square, indices
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of, quote
from seabattle.sea_battle import SEA_BATTLE, Rules
from seabattle.sea_battle.kind import HEATMAPS, fleet_of, variants_of
from seabattle.sea_battle.odds.exact import Outcome, exact_map, shot_outcomes
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.odds.position import ship_groups
from seabattle.sea_battle.page import scene, wire
from seabattle.sea_battle.page.scene import HeatmapScreen, sea
from seabattle.sea_battle.view import ShotResult, View
from seabattle.sea_battle.written_positions import MEANINGS, GridReading, in_words, read_line, ship_name

MARKS = ("miss", "hit", "unknown")
_NOT_YET = "The grid is not on the board yet. Say what each of its symbols means."
_ASK = "Where would you fire next? Press Show answer to see the probability of a hit on each square."
_HEATMAPS = (*HEATMAPS, "perfect")
_MOST_QUESTIONS, _MOST_UNDOS, _MOST_SHOTS_NAMED = 8, 1000, 6


class PositionEditor(HeatmapScreen, BoardScreen):
    """What the Analyser and the Inspector share: marking, pasting and undoing."""

    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.view = view
        self.earlier: deque[View] = deque(maxlen=_MOST_UNDOS)
        self._notes: list[str] = []
        self._grid = ""
        """The latest pasted grid is kept, so that each answer to a question can read it again."""
        self._questions: dict[str, SymbolQuestion] = {}
        self._grid_waits = False

    def counted_view(self, who: Connection, board: str) -> View | None:
        return self.view

    def shown_view(self) -> View:
        return self.view

    @on(wire.Paste)
    def paste(self, _: Connection, command: wire.Paste) -> None:
        """A shared line brings its rules. A grid with unknown symbols waits to be told what they mean."""
        if shared := read_line(command.value):
            self.show(shared)
            self._notes = [f"The position came with its rules: {in_words(shared.rules)}."]
        else:
            self.show_grid(command.value, {})

    @on(wire.ExplainSymbol)
    def explain_symbol(self, _: Connection, command: wire.ExplainSymbol) -> None:
        if not self._grid:
            raise SeaBattleError("The position has changed since that question. Paste the grid again.")
        if not (question := self._questions.get(command.symbol)):
            raise SeaBattleError(f"The grid has no symbol {quote(command.symbol)} to explain.")
        # The answer is kept even if the grid is refused, since the fault may lie with another symbol.
        question.meaning, self._grid_waits = one_of(command.value, "A symbol's meaning", MEANINGS), True
        self.show_grid(self._grid, self._questions)

    def show_grid(self, grid: str, questions: dict[str, SymbolQuestion]) -> None:
        """Read it by the answers so far, and ask about the rest. A dot is taken as unknown meanwhile."""
        rules = self.view.rules
        legend = {symbol: question.meaning for symbol, question in questions.items() if question.meaning}
        reading = GridReading(grid, rules, legend)
        if len(reading.strange) > _MOST_QUESTIONS:
            raise SeaBattleError(
                f"The grid has {len(reading.strange)} unknown symbols, such as "
                f"{listed(map(quote, list(reading.strange)[:3]))}. Write it with . o x and #."
            )
        for symbol, squares in reading.strange.items():
            words = f"{quote(symbol)}, as on {squares[0]}, means"
            questions[symbol] = SymbolQuestion(symbol, words, list(MEANINGS), None)
        notes = list(reading.notes)
        if not reading.strange:
            self.show(reading.view())
            notes.append(f"A grid does not give its rules, so it is read as {in_words(rules)}.")
        if reading.doubtful_dots:
            questions["."] = SymbolQuestion(".", "A dot means", list(MEANINGS[:2]), None)
            notes.append("The grid has both dots and empty cells. Does a dot mark a miss?")
        self._grid, self._grid_waits = grid, bool(reading.strange)
        self._notes, self._questions = notes, questions

    @on(wire.CloseNotes)
    def close_notes(self, *_: object) -> None:
        self._grid, self._grid_waits = "", False
        self._notes, self._questions = [], {}

    def show(self, view: View) -> None:
        self.close_notes()
        if view != self.view:
            self.earlier.append(self.view)
            self.become(view)

    @on(wire.Clear)
    def clear(self, *_: object) -> None:
        self.show(View(self.view.rules))

    @on(wire.Undo)
    def undo(self, *_: object) -> None:
        self.close_notes()
        if self.earlier:
            self.become(self.earlier.pop())

    @on(wire.MarkSquare)
    def mark(self, _: Connection, command: wire.MarkSquare) -> None:
        """A mark on a wreck raises the whole ship again."""
        view, at, mark = self.view, self.view.rules.square(command.square), command.value
        named = view.rules.names_hits and str(mark).strip().lower() not in MARKS
        kind = "hit" if named else one_of(mark, "A mark", MARKS)
        hits = {hit: view.struck.get(hit) for hit in view.hits - {at}}
        if kind == "hit":
            hits[at] = ship_name(mark, view.rules) if named else None
        misses = view.misses | {at} if kind == "miss" else view.misses - {at}
        self.show(_marked(view.rules, misses, hits, [ship for ship in view.sunk if at not in ship.squares]))

    @on(wire.Sink)
    def sink(self, _: Connection, command: wire.Sink) -> None:
        self.add_wreck(f"{command.start}-{command.end}")

    def add_wreck(self, ship: str) -> None:
        view = self.view
        hits = {hit: view.struck.get(hit) for hit in view.hits}
        self.show(_marked(view.rules, view.misses, hits, [*view.sunk, ship]))

    def become(self, view: View) -> None:
        self.view = view
        self.moved()

    def editor_state(self, faults: Iterable[tuple[int, int]]) -> EditorState:
        view = self.view
        return EditorState(
            faults=indices(faults, view.rules),
            can_undo=bool(self.earlier),
            grid=self._grid if self._grid_waits else str(view),
            marks="".join(map(str, view.cells)),
            line=view.share(),
            notes=[_NOT_YET, *self._notes] if self._grid_waits else self._notes,
            questions=list(self._questions.values()),
            tools=["miss", "hit", *["sunk"] * (not view.rules.hides_sinkings), "erase"],
            ships=[kind.name for kind in view.afloat if view.rules.names_hits],
        )


def _marked(
    rules: Rules,
    misses: Iterable[Square],
    hits: dict[Square, str | None],
    sunk: Iterable[str | Ship | Sequence[Square]],
) -> View:
    """`hits` gives each hit its ship's name, if it has one."""
    named = rules.names_hits and any(hits.values())
    return View.from_marks(rules, misses=misses, hits=hits if named else list(hits), sunk=sunk)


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
        hits = {hit: view.struck.get(hit) for hit in view.hits}
        try:
            self.show(_marked(rules, view.misses, hits, [ship.squares for ship in view.sunk]))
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
        shown.tips = scene.battle_tips(view) if self.tips else None
        # Only a position that is known to be possible, and unfinished, has a best square.
        square = verdict.best and (self._supposed or verdict.best)
        outcomes = self.background.get("what if", shot_outcomes, view, square) if square else None
        shown.what_if.tally = ""
        shown.what_if.heat = Pending() if isinstance(outcomes or found, Pending) else None
        if square and isinstance(outcomes, list):
            chosen = max(outcomes, key=self._preference)
            self.supposed_view, shown.what_if = chosen.odds.view, sea(chosen.odds.view)
            shown.what_if.heat, shown.what_if.tally = scene.exact_heat(chosen.odds), _label(chosen, square)
            shown.outcome = _key(chosen)
            shown.outcomes = [_choice(each, outcomes, square) for each in outcomes]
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
        if isinstance(solution := scene.solution_or_reason(view), str):
            return _Verdict(f"{solution} The map shows the probability of a hit.", best=best[0])
        best = solution.best
        shots = f"Perfect play: {_named(best)}, for {solution.shots:.4g} more shots on average."
    return _Verdict(f"{shots} {scene.evidence(odds)}", best=best[0])


def _named(best: tuple[Square, ...]) -> str:
    return listed(best) if len(best) <= _MOST_SHOTS_NAMED else f"{best[0]} and {len(best) - 1} others"
