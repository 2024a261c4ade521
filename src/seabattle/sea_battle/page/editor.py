"""A position that is marked by hand: what the Analyser and the Inspector share."""

from collections.abc import Iterable

from seabattle.play.inspector import EditorState, SymbolQuestion
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, on
from seabattle.sea.board import Ship, Square
from seabattle.sea.errors import SeaBattleError, listed, one_of, quote
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.heat import CountingScreen
from seabattle.sea_battle.reading_marks import MEANINGS, read_position, ship_name
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.shared_positions import in_words, read_line
from seabattle.sea_battle.view import View, marked_view

MOST_QUESTIONS = 8
_DOT = "."


class PastedGrid:
    """Keeps the text, so that each answer can read it again."""

    def __init__(self, text: str, rules: Rules) -> None:
        self.text, self._rules = text, rules
        self.on_board = False
        self._legend: dict[str, str] = {}
        self._asked: dict[str, str] = {}
        self._read()

    def answer(self, symbol: str, meaning: str) -> None:
        if symbol not in self._asked:
            raise SeaBattleError(f"The grid has no symbol {quote(symbol)} to explain.")
        self._legend[symbol] = one_of(meaning, "A symbol's meaning", MEANINGS)
        self.on_board = False
        self._read()

    def _read(self) -> None:
        self._reading = reading = read_position(self.text, self._rules, self._legend)
        if len(reading.strange) > MOST_QUESTIONS:
            raise SeaBattleError(
                f"The grid has {len(reading.strange)} unknown symbols, such as "
                f"{listed(map(quote, list(reading.strange)[:3]))}. Write it with . o x and #."
            )
        for symbol, squares in reading.strange.items():
            self._asked.setdefault(symbol, f"{quote(symbol)}, as on {squares[0]}, means")
        if reading.doubtful_dots:
            self._asked.setdefault(_DOT, "A dot means")

    @property
    def waiting(self) -> bool:
        """Whether a symbol has no meaning yet. A dot is taken as unknown meanwhile."""
        return any(symbol not in self._legend for symbol in self._asked if symbol != _DOT)

    def view(self) -> View:
        return marked_view(self._reading.marks())

    @property
    def questions(self) -> list[SymbolQuestion]:
        return [
            SymbolQuestion(
                symbol, words, list(MEANINGS[:2] if symbol == _DOT else MEANINGS), self._legend.get(symbol)
            )
            for symbol, words in self._asked.items()
        ]

    @property
    def notes(self) -> list[str]:
        notes = list(self._reading.notes)
        if self.on_board:
            notes.append(f"A grid does not give its rules, so it is read as {in_words(self._rules)}.")
        else:
            notes.insert(0, "The grid is not on the board yet. Say what each of its symbols means.")
        if self._reading.doubtful_dots:
            notes.append("The grid has both dots and empty cells. Does a dot mark a miss?")
        return notes


MARKS = ("miss", "hit", "unknown")
_MOST_UNDOS = 1000


class PositionEditor(CountingScreen, BoardScreen):
    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.view = view
        self._earlier: list[View] = []
        self._pasted: PastedGrid | None = None
        self._notes: list[str] = []

    def counted_view(self, who: Connection, board: str) -> View | None:
        return self.view

    def shown_view(self) -> View:
        return self.view

    @on(wire.Paste)
    def paste(self, _: Connection, command: wire.Paste) -> None:
        """A shared line brings its rules. A grid with unknown symbols waits to be told what they mean."""
        if shared := read_line(command.value):
            self.show(marked_view(shared))
            self._notes = [f"The position came with its rules: {in_words(shared.rules)}."]
        else:
            self.show_pasted(PastedGrid(command.value, self.view.rules))

    @on(wire.ExplainSymbol)
    def explain_symbol(self, _: Connection, command: wire.ExplainSymbol) -> None:
        if not self._pasted:
            raise SeaBattleError("The position has changed since that question. Paste the grid again.")
        self._pasted.answer(command.symbol, command.value)
        self.show_pasted(self._pasted)

    def show_pasted(self, pasted: PastedGrid) -> None:
        if not pasted.waiting:
            self.show(pasted.view())
            pasted.on_board = True
        self._pasted = pasted

    @on(wire.CloseNotes)
    def close_notes(self, *_: object) -> None:
        self._pasted, self._notes = None, []

    def show(self, view: View) -> None:
        self.close_notes()
        if view != self.view:
            self._earlier = [*self._earlier[1 - _MOST_UNDOS :], self.view]
            self.become(view)

    @on(wire.Clear)
    def clear(self, *_: object) -> None:
        self.show(View(self.view.rules))

    @on(wire.Undo)
    def undo(self, *_: object) -> None:
        self.close_notes()
        if self._earlier:
            self.become(self._earlier.pop())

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

    def editor_state(self, faults: list[int]) -> EditorState:
        view, pasted = self.view, self._pasted
        return EditorState(
            faults=faults,
            can_undo=bool(self._earlier),
            grid=pasted.text if pasted and not pasted.on_board else str(view),
            marks="".join(map(str, view.cells)),
            line=view.share(),
            notes=pasted.notes if pasted else self._notes,
            questions=pasted.questions if pasted else [],
            tools=["miss", "hit", *["sunk"] * (not view.rules.hides_sinkings), "erase"],
            ships=[kind.name for kind in view.afloat if view.rules.names_hits],
        )
