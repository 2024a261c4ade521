"""What the Analyser and the Inspector offer in Python for marking a position."""

from typing import TypeVar

from seabattle.play.inspector import InspectorScreen
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.shared_positions import read_line
from seabattle.sea_battle.view import View, checked_view
from seabattle.widgets.page import Page

E = TypeVar("E", bound=PositionEditor | InspectorScreen)


class PositionPage(Page[E]):
    @property
    def _editor(self) -> PositionEditor:
        if not isinstance(self._screen, PositionEditor):
            raise SeaBattleError("Only a Sea Battle position can be marked by hand.")
        return self._screen

    @property
    def view(self) -> View:
        """The position on the board. Set it to a `View`, a grid or a shared line: a step that can be undone.

        >>> a = sb.Analyser()
        >>> a.view = sb.View.from_marks(sb.SEA_BATTLE, hits="B7")
        >>> "B7" in a.view.hits
        True
        """
        view: View = self._screen.view
        return view

    @view.setter
    def view(self, view: View | str) -> None:
        given = read_position(view, self._editor.view.rules)
        with self._screen.change():
            self._editor.show(given)

    def mark(self, square: SquareLike, mark: str) -> None:
        """Mark a square as "miss", "hit" or "unknown". Marking a wreck's square lifts that wreck.

        Where hits are named, a ship's name marks a hit on that ship.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> sorted(a.view.misses)
        [E5]
        """
        with self._screen.change():
            self._editor.mark(square, mark)

    def sink(self, ship: str) -> None:
        """Mark a wreck by its ends, as in "A1-C1". One that the fleet or the rules do not allow is refused.

        >>> a = sb.Analyser()
        >>> a.sink("A1-B1")
        >>> a.view.sunk
        (<Destroyer A1-B1>,)
        """
        with self._screen.change():
            self._editor.sink(instance_of(ship, str, "A wreck", "'A1-C1'"))

    def undo(self) -> None:
        """Take back the latest change to the position, if there is one.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> a.undo()
        >>> a.view.fired_at("E5")
        False
        """
        with self._screen.change():
            self._editor.undo()


def read_position(view: object, rules: Rules) -> View:
    """`rules` are for a grid. A view and a shared line have their own."""
    if not isinstance(view, str):
        return checked_view(view)
    return View.parse(view, None if read_line(view) else rules)
