"""The truth of a game of Sea Battle: both fleets, and whose turn it is."""

from __future__ import annotations

import copy
from dataclasses import replace

from seabattle.classic.rules import Rules, checked_rules
from seabattle.classic.view import Shot, View
from seabattle.pictures.chart import Chart, Hull, png
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.squares import SquareLike


class Game:
    """Seat 0 owns the first layout and starts. Until the end, only `layouts` shows a ship afloat."""

    def __init__(self, rules: Rules, first: Layout | str, second: Layout | str) -> None:
        self.rules = checked_rules(rules)
        self.layouts = layout_under(rules, first), layout_under(rules, second)
        self.moves: tuple[Shot, ...] = ()
        self.turn = 0
        self.winner: int | None = None
        self.resigned: int | None = None
        self._views = [View(rules), View(rules)]

    @property
    def over(self) -> bool:
        return self.winner is not None

    def view(self, seat: int) -> View:
        """What `seat` knows of the other's sea."""
        return self._views[whole_number(seat, "seat", 0, 1)]

    def fire(self, square: SquareLike) -> Shot:
        """Fire for the seat in `turn`. A refused shot costs nothing."""
        self._require_unfinished()
        seat = self.turn
        view = self._views[seat] = after_shot(self._views[seat], self.layouts[1 - seat], square, seat)
        shot = view.history[-1]
        self.moves += (shot,)
        if not view.afloat:
            self.winner = seat
        elif shot.result == "miss" or not self.rules.fire_again:
            self.turn = 1 - seat
        return shot

    def resign(self, seat: int) -> None:
        self._require_unfinished()
        self.resigned = whole_number(seat, "seat", 0, 1)
        self.winner = 1 - self.resigned

    def copy(self) -> Game:
        twin = copy.copy(self)
        twin._views = list(self._views)
        return twin

    def _require_unfinished(self) -> None:
        if self.over:
            raise SeaBattleError("The game is over. Start a new game to play on.")

    def __repr__(self) -> str:
        standing = f"seat {self.winner} won" if self.over else f"seat {self.turn} to fire"
        return f"<Game after {counted(len(self.moves), 'shot')}, {standing}>"

    def _sea_chart(self, owner: int, title: str, *, show_fleet: bool = False) -> Chart:
        view = self._views[1 - owner]
        shown = self.layouts[owner] if show_fleet or self.over else view.sunk
        return replace(view._chart(), title=title, hulls=[Hull(s.squares, s in view.sunk) for s in shown])

    def _repr_png_(self) -> bytes:
        return png([self._sea_chart(seat, f"Seat {seat}'s sea") for seat in (0, 1)])


def after_shot(view: View, target: Layout, square: object, seat: int = 0) -> View:
    """The view once `square` of the target's sea has been fired at."""
    aim = view.rules.square(square)
    if view.fired_at(aim):
        raise SeaBattleError(f"{aim} has already been fired at. Choose another square.", [aim])
    ship = target.ship_at(aim)
    if ship is None:
        shot = Shot(aim, "miss", None, seat)
    elif all(part == aim or view.fired_at(part) for part in ship.squares):
        shot = Shot(aim, "sunk", ship, seat)
    else:
        shot = Shot(aim, "hit", None, seat)
    return view.after(shot)
