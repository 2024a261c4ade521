"""A position that is marked by hand: what the Analyser and the Inspector share."""

from collections.abc import Iterable

from seabattle.play.inspector import EditorState
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.pasting import PastedGrid
from seabattle.sea_battle.reading_marks import ship_name
from seabattle.sea_battle.shared_positions import in_words, read_line
from seabattle.sea_battle.view import View, marked_view

MARKS = ("miss", "hit", "unknown")
_MOST_UNDOS = 1000


class PositionEditor(Screen):
    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.view = view
        self._earlier: list[View] = []
        self._pasted: PastedGrid | None = None
        self._notes: list[str] = []
        self.on(wire.MarkSquare, lambda _, command: self.mark(command.square, command.value))
        self.on(wire.Sink, lambda _, command: self.sink(f"{command.start}-{command.end}"))
        self.on(wire.Paste, lambda _, command: self.paste(command.value))
        self.on(wire.ExplainSymbol, lambda _, command: self._explain(command.symbol, command.value))
        self.on(wire.CloseNotes, lambda *_: self._close_notes())
        self.on(wire.Clear, lambda *_: self.clear())
        self.on(wire.Undo, lambda *_: self.undo())

    def paste(self, text: str) -> None:
        """A shared line brings its rules. A grid with unknown symbols waits to be told what they mean."""
        if shared := read_line(text):
            self.show(marked_view(shared))
            self._notes = [f"The position came with its rules: {in_words(shared.rules)}."]
        else:
            self.show_pasted(PastedGrid(text, self.view.rules))

    def _explain(self, symbol: str, meaning: str) -> None:
        if not self._pasted:
            raise SeaBattleError("The position has changed since that question. Paste the grid again.")
        self._pasted.answer(symbol, meaning)
        self.show_pasted(self._pasted)

    def show_pasted(self, pasted: PastedGrid) -> None:
        if not pasted.waiting:
            self.show(pasted.view())
            pasted.on_board = True
        self._pasted = pasted

    def _close_notes(self) -> None:
        self._pasted, self._notes = None, []

    def show(self, view: View) -> None:
        self._close_notes()
        if view != self.view:
            self._earlier = [*self._earlier[1 - _MOST_UNDOS :], self.view]
            self.become(view)

    def clear(self) -> None:
        self.show(View(self.view.rules))

    def undo(self) -> None:
        self._close_notes()
        if self._earlier:
            self.become(self._earlier.pop())

    def mark(self, square: object, mark: object) -> None:
        """A mark on a wreck raises the whole ship again."""
        view, at = self.view, self.view.rules.square(square)
        named = view.rules.names_hits and str(mark).strip().lower() not in MARKS
        kind = "hit" if named else one_of(mark, "A mark", MARKS)
        hits = {hit: view.struck.get(hit) for hit in view.hits - {at}}
        if kind == "hit":
            hits[at] = ship_name(mark, view.rules) if named else None
        misses = view.misses | {at} if kind == "miss" else view.misses - {at}
        self._show_marks(misses, hits, [ship for ship in view.sunk if at not in ship.squares])

    def sink(self, ship: str) -> None:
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
