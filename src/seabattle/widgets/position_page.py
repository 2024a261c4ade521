"""What the Analyser and the Inspector offer in Python for marking a position."""

from typing import TypeVar

from seabattle.classic.rules import Rules
from seabattle.classic.view import View, checked_view
from seabattle.games.sea_battle.editor import PositionEditor
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.squares import SquareLike
from seabattle.widgets.page import Page

E = TypeVar("E", bound=PositionEditor)


class PositionPage(Page[E]):
    @property
    def _editor(self) -> PositionEditor:
        if not isinstance(self._screen, PositionEditor):
            raise SeaBattleError("Only a Sea Battle position can be marked by hand.")
        return self._screen

    @property
    def view(self) -> View:
        """The position on the board. Setting it is a step that can be undone."""
        return self._screen.view

    @view.setter
    def view(self, view: View | str) -> None:
        given = read_position(view, self._editor.view.rules)
        if given.rules.shape != self.view.rules.shape:
            raise SeaBattleError("That view is of another size of board. Make a new Analyser for it.")
        with self._screen.change():
            self._editor.show(given)

    def mark(self, square: SquareLike, mark: str) -> None:
        """Mark a square as "miss", "hit" or "unknown"."""
        with self._screen.change():
            self._editor.mark(square, mark)

    def sink(self, ship: str) -> None:
        """Mark a wreck by its ends, as in "A1-C1"."""
        with self._screen.change():
            self._editor.sink(instance_of(ship, str, "A wreck", "'A1-C1'"))

    def undo(self) -> None:
        with self._screen.change():
            self._editor.undo()


def read_position(view: object, rules: Rules) -> View:
    return View.parse(view, rules) if isinstance(view, str) else checked_view(view)
