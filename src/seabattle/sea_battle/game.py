"""The truth of a game of Sea Battle: both fleets, and whose turn it is."""

from __future__ import annotations

from dataclasses import replace

from seabattle.sea.duel import Duel
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.pictures.chart import Chart, Hull
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import Shot, View


class Game(Duel[View]):
    """A game of Sea Battle between seats 0 and 1, with no widget. `starter` is the seat that fires first.

    `first` is seat 0's fleet and `second` is seat 1's, each a `Layout` or what `Layout.parse` reads. An
    illegal fleet is refused. Until the end, only `layouts` shows a ship afloat.

    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
    >>> [game.fire(square).result for square in ("C2", "C3")], game.winner
    (['hit', 'sunk'], 0)
    """

    def __init__(self, rules: Rules, first: Layout | str, second: Layout | str, *, starter: int = 0) -> None:
        self.rules: Rules = checked_rules(rules)
        super().__init__(
            (layout_under(rules, first), layout_under(rules, second)), (View(rules), View(rules))
        )
        self.moves: tuple[Shot, ...] = ()
        self.turn = self.starter = whole_number(starter, "starter", 0, 1)

    def fire(self, square: SquareLike) -> Shot:
        """Fire for the seat in `turn`, and return the shot, with its `.result`.

        A square that is off the board or already fired at is refused, at no cost.

        >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
        >>> game.fire("A1").result, game.turn
        ('miss', 1)
        """
        self._require_unfinished()
        seat = self.turn
        view = self._views[seat] = after_shot(self._views[seat], self.layouts[1 - seat], square, seat)
        shot = view.history[-1]
        self.moves += (shot,)
        if not view.afloat:
            self.over, self.winner = True, seat
        elif shot.result == "miss" or not self.rules.fire_again:
            self.turn = 1 - seat
        return shot

    @property
    def waiting_for(self) -> tuple[int, ...]:
        return () if self.over else (self.turn,)

    def play(self, seat: int, move: SquareLike) -> Shot:
        self._require_unfinished()
        if seat != self.turn:
            raise SeaBattleError("It is not your turn yet.")
        return self.fire(move)

    def turn_seen_by(self, seat: int) -> int:
        return self.turn

    def moves_made(self, seat: int) -> int:
        return len(self.view(seat).history)

    def __repr__(self) -> str:
        standing = f"seat {self.winner} won" if self.over else f"seat {self.turn} to fire"
        return f"<Game after {counted(len(self.moves), 'shot')}, {standing}>"

    def _sea_chart(self, owner: int, title: str, *, show_fleet: bool = False) -> Chart:
        view = self._views[1 - owner]
        shown = self.layouts[owner] if show_fleet or self.over else view.sunk
        return replace(view._chart(), title=title, hulls=[Hull(s.squares, s in view.sunk) for s in shown])


def after_shot(view: View, target: Layout, square: object, seat: int = 0) -> View:
    """The view once `square` of the target's sea has been fired at."""
    aim = view.check(square)
    ship = target.ship_at(aim)
    if ship is None:
        shot = Shot(aim, "miss", None, seat)
    elif all(part == aim or view.fired_at(part) for part in ship.squares):
        shot = Shot(aim, "sunk", ship, seat)
    else:
        shot = Shot(aim, "hit", None, seat)
    return view.after(shot)
