"""The truth of a game of Sea Battle: both fleets, and whose turn it is."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from seabattle.sea.board import Ship, Square, SquareLike, indices, square_list
from seabattle.sea.chart import Chart, Hull
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Duel, Layout, checked_seat, layout_under
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import AIMED, HIT, UNFIRED, Shot, ShotResult, View


class Game(Duel[View]):
    """A game of Sea Battle between seats 0 and 1, with no widget. `starter` is the seat that fires first.

    `first` is seat 0's fleet and `second` is seat 1's, each a `Layout` or what `Layout.parse` reads. An
    illegal fleet is refused. Until the end, only `layouts` shows a ship afloat.

    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
    >>> [game.fire(square).result for square in ("C2", "C3")], game.winner
    (['hit', 'sunk'], 0)
    """

    _both_fire = True
    """Whether there are two sides to race."""

    def __init__(self, rules: Rules, first: Layout | str, second: Layout | str, *, starter: int = 0) -> None:
        self.rules: Rules = checked_rules(rules)
        super().__init__(
            (layout_under(rules, first), layout_under(rules, second)), (View(rules), View(rules))
        )
        self.moves: tuple[Shot, ...] = ()
        self.turn = self.starter = whole_number(starter, "starter", 0, 1)

    def fire(self, square: SquareLike) -> Shot:
        """Fire for the seat in `turn`, and return the shot, with its `.result`.

        A square that is off the board or already fired at is refused, at no cost. So is one shot where the
        turn is a salvo of several.

        >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
        >>> game.fire("A1").result, game.turn
        ('miss', 1)
        """
        self._require_unfinished()
        return (self.fire_salvo([square]) if self.rules.salvo else self._take(square))[-1]

    @property
    def salvo_size(self) -> int:
        """How many shots the seat in `turn` chooses together. It is 1 without Salvo, and 0 after the end.

        >>> sb.Game(sb.Rules(rows=3, cols=3, fleet=[2, 1], salvo=True), "A1-B1 C3", "A1-B1 C3").salvo_size
        2
        """
        return 0 if self.over else salvo_size(self._views[self.turn], len(self._views[1 - self.turn].afloat))

    def fire_salvo(self, squares: Iterable[SquareLike]) -> tuple[Shot, ...]:
        """Fire `salvo_size` squares together for the seat in `turn`, and return the shots in that order.

        The wrong number of squares, a repeat, or a square that cannot be fired at is refused, and then none
        is fired.

        >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2, 1], salvo=True), "A1-B1 C3", "A1-B1 C3")
        >>> [shot.result for shot in game.fire_salvo(["C3", "B2"])], game.turn, game.salvo_size
        (['sunk', 'miss'], 1, 1)
        """
        self._require_unfinished()
        view, aims = self._views[self.turn], square_list(squares, self.rules, "A salvo")
        if len(aims) != (wanted := self.salvo_size - len(view.aimed)):
            raise SeaBattleError(
                f"This turn takes {counted(wanted, 'more square' if view.aimed else 'square')}, not "
                f"{len(aims)}." + " A salvo's squares are fired together." * (wanted > 1)
            )
        if wanted > 1:
            reduce(View.aiming_at, aims, view)  # Refuses before any is taken.
        return [self._take(aim) for aim in aims][-1]

    @property
    def waiting_for(self) -> tuple[int, ...]:
        return () if self.over else (self.turn,)

    def play(self, seat: int, move: SquareLike) -> Shot | None:
        """Fire at a square for this seat, and return the shot.

        In Salvo it adds one aim and returns None, until the last aim lands them all.
        """
        self._require_unfinished()
        if checked_seat(seat) != self.turn:
            raise SeaBattleError("It is not your turn yet.")
        landed = self._take(move)
        return landed[-1] if landed else None

    def _take(self, square: SquareLike) -> tuple[Shot, ...]:
        """One more square for the seat in `turn`. Returns the shots that landed."""
        seat, before = self.turn, self._views[self.turn]
        target, own_ships = self.layouts[1 - seat], len(self._views[1 - seat].afloat)
        view = self._views[seat] = after_shot(before, target, square, seat, own_ships)
        if not (landed := view.history[len(before.history) :]):
            return ()
        self.moves += landed
        if not view.afloat:
            self.over, self.winner = True, seat
        elif self.rules.salvo or not self.rules.fire_again or landed[-1].result == ShotResult.MISS:
            self.turn = 1 - seat
        return landed

    def turn_seen_by(self, seat: int) -> int:
        checked_seat(seat)
        return self.turn

    def moves_made(self, seat: int) -> int:
        view = self.view(seat)
        return len(view.history) + len(view.aimed)

    def __repr__(self) -> str:
        standing = f"seat {self.winner} won" if self.over else f"seat {self.turn} to fire"
        return f"<Game after {counted(len(self.moves), 'shot')}, {standing}>"

    def _sea_chart(self, owner: int, title: str, *, show_fleet: bool = False) -> Chart:
        view = self._views[1 - owner]
        shown = self.layouts[owner] if show_fleet or self.over else view.sunk
        hulls = [Hull(ship.squares, is_sunk(ship, view)) for ship in shown]
        return replace(view._chart(), title=title, hulls=hulls)


def salvo_size(view: View, own_ships: int) -> int:
    """The shots in a turn, for a shooter with so many ships afloat (V1)."""
    return min(own_ships, view.cells.count(UNFIRED) + view.cells.count(AIMED)) if view.rules.salvo else 1


def is_sunk(ship: Ship, view: View) -> bool:
    """The truth, whatever the shooter has been told."""
    return all(map(view.fired_at, ship.squares)) and not any(aim in ship.squares for aim in view.aimed)


def after_shot(
    view: View, target: Layout, square: SquareLike, seat: int = 0, own_ships: int | None = None
) -> View:
    """The view once `square` of the target's sea has been chosen. In Salvo it is an aim, until all land.

    With nobody firing back, the shooter's `own_ships` are a whole fleet.
    """
    if not view.rules.salvo:
        return view.after(_told(view, target, view.check(square), seat))
    # Once a salvo is sure to win, a map can be zero everywhere, and its argmax may be a square already taken.
    if view.aimed and all(view.fired_at(part) for ship in target for part in ship.squares):
        square = view.unfired[0] if view.fired_at(view.rules.square(square)) else square
    view = view.aiming_at(square)
    if len(view.aimed) == salvo_size(view, own_ships or len(target)):
        for place, aim in enumerate(view.aimed):
            view = view.after(replace(_told(view, target, aim, seat), place_in_salvo=place))
    return view


def _told(view: View, target: Layout, aim: Square, seat: int) -> Shot:
    """What the rules let a shot tell (S9, S10, V2, V3)."""
    ship = target.ship_at(aim)
    if ship is None:
        return Shot(aim, ShotResult.MISS, None, seat)
    unhit = [at for at in indices(ship.squares, view.rules) if view.cells[at] != HIT]
    if len(unhit) == 1 and not view.rules.hides_sinkings:
        return Shot(aim, ShotResult.SUNK, ship, seat)
    return Shot(aim, ShotResult.HIT, None, seat, struck=ship.name if view.rules.names_hits else None)
