"""A position that is marked by hand: what the Analyser and the Inspector share."""

from seabattle.classic.view import View
from seabattle.games.sea_battle import wire
from seabattle.play.inspector import EditorState
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Screen
from seabattle.sea.errors import one_of
from seabattle.sea.ships import Ship

MARKS = ("miss", "hit", "unknown")
_MOST_UNDOS = 1000


class PositionEditor(Screen):
    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.view = view
        self._earlier: list[View] = []
        self.on(wire.MarkSquare, lambda _, command: self.mark(command.square, command.value))
        self.on(wire.Sink, lambda _, command: self.sink(f"{command.start}-{command.end}"))
        self.on(wire.Paste, lambda _, command: self.show(View.parse(command.value, self.view.rules)))
        self.on(wire.Clear, lambda *_: self.show(View(self.view.rules)))
        self.on(wire.Undo, lambda *_: self.undo())

    def show(self, view: View) -> None:
        if view != self.view:
            self._earlier = [*self._earlier[1 - _MOST_UNDOS :], self.view]
            self.become(view)

    def undo(self) -> None:
        if self._earlier:
            self.become(self._earlier.pop())

    def mark(self, square: object, mark: object) -> None:
        """A mark on a wreck raises the whole ship again."""
        view, at, kind = self.view, {self.view.rules.square(square)}, one_of(mark, "A mark", MARKS)
        self.show(
            View.from_marks(
                view.rules,
                misses=view.misses | at if kind == "miss" else view.misses - at,
                hits=view.hits | at if kind == "hit" else view.hits - at,
                sunk=[ship for ship in view.sunk if at.isdisjoint(ship.squares)],
            )
        )

    def sink(self, ship: str) -> None:
        view = self.view
        sunk: list[Ship | str] = [*view.sunk, ship]
        self.show(View.from_marks(view.rules, misses=view.misses, hits=view.hits, sunk=sunk))

    def become(self, view: View) -> None:
        self.view = view
        self.moved(view)

    def editor_state(self, faults: list[int]) -> EditorState:
        return EditorState(faults, bool(self._earlier), str(self.view), "".join(map(str, self.view.cells)))
