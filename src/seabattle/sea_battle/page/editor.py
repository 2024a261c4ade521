"""A position that is marked by hand: what the Analyser and the Inspector share."""

from collections import deque
from collections.abc import Iterable

from seabattle.play.inspector import EditorState, SymbolQuestion
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, on
from seabattle.sea.board import Ship, Square
from seabattle.sea.errors import SeaBattleError, listed, one_of, quote
from seabattle.sea.placements import indices
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.scene import HeatmapScreen
from seabattle.sea_battle.view import View
from seabattle.sea_battle.written_positions import (
    MEANINGS,
    GridReading,
    in_words,
    read_line,
    ship_name,
)

MARKS = ("miss", "hit", "unknown")
_NOT_YET = "The grid is not on the board yet. Say what each of its symbols means."
_MOST_QUESTIONS, _MOST_UNDOS = 8, 1000


class PositionEditor(HeatmapScreen, BoardScreen):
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
        self._show_marks(misses, hits, [ship for ship in view.sunk if at not in ship.squares])

    @on(wire.Sink)
    def sink(self, _: Connection, command: wire.Sink) -> None:
        self.add_wreck(f"{command.start}-{command.end}")

    def add_wreck(self, ship: str) -> None:
        view = self.view
        self._show_marks(view.misses, {hit: view.struck.get(hit) for hit in view.hits}, [*view.sunk, ship])

    def _show_marks(
        self, misses: Iterable[Square], hits: dict[Square, str | None], sunk: Iterable[Ship | str]
    ) -> None:
        given = hits if any(hits.values()) else list(hits)
        self.show(View.from_marks(self.view.rules, misses=misses, hits=given, sunk=sunk))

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
