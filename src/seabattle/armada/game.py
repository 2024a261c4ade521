"""The truth of a game of Armada, and how a round resolves (A8)."""

from collections.abc import Iterable
from dataclasses import replace

from seabattle.armada.rules import RULES, ArmadaRules, Fleet, Order, Orders, Sonar, Vessel, aims_in, block
from seabattle.armada.view import Ping, Report, Result, Shot, View
from seabattle.sea.board import Ship, Square
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, counted, quote
from seabattle.sea.layout import SEATS, Duel, Layout, checked_seat, layout_under


class Game(Duel[View]):
    """The whole truth of a game of Armada, between the fleets `first` and `second` in seats 0 and 1.

    `send` takes a seat's orders, and `view(seat)` is what that seat knows. `layouts` are the fleets as they
    began, and `moves` holds both seats' orders for each round. Illegal fleets and orders are refused.

    >>> duel = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
    >>> duel.send(0, [armada.Fire("C4"), armada.Sonar("D4")])
    >>> duel.send(1, [])
    >>> duel.round
    2
    """

    def __init__(self, rules: ArmadaRules, first: Layout | str, second: Layout | str) -> None:
        if not isinstance(rules, ArmadaRules):
            raise SeaBattleError(f"Armada is played by armada.RULES, not {quote(rules)}.")
        self.rules: ArmadaRules = rules
        layouts = layout_under(rules, first), layout_under(rules, second)
        fleets = [Fleet(Vessel(ship.name, ship.squares) for ship in layout) for layout in layouts]
        super().__init__(layouts, (View(fleets[0]), View(fleets[1])))
        self.moves: tuple[tuple[Orders, Orders], ...] = ()
        self.sent: dict[int, Orders] = {}
        """By seat, the orders for the open round. Like `layouts`, this is the truth and not a view."""

    @property
    def round(self) -> int:
        """The round being planned, from 1."""
        return self._views[0].round

    def has_sent(self, seat: int) -> bool:
        """Whether this seat has sent its orders for the round."""
        return checked_seat(seat) in self.sent

    def send(self, seat: int, orders: Iterable[Order | str]) -> None:
        """Commit a seat's orders, which may be text such as "fire C4". The second set resolves the round."""
        self._require_unfinished()
        if self.has_sent(seat):
            raise SeaBattleError(
                f"Seat {seat} has sent its orders for round {self.round}, and they are final."
            )
        self.sent = {**self.sent, int(seat): self.view(seat).check(orders)}
        if len(self.sent) == len(SEATS):
            self._resolve((self.sent[0], self.sent[1]))

    @property
    def waiting_for(self) -> tuple[int, ...]:
        return () if self.over else tuple(seat for seat in SEATS if not self.has_sent(seat))

    def play(self, seat: int, move: Iterable[Order]) -> None:
        self.send(seat, move)

    def moves_made(self, seat: int) -> int:
        return len(self.moves) + self.has_sent(seat)

    def views_by_round(self) -> list[tuple[View, View]]:
        """Both seats' views before each round, and after the last."""
        again = Game(self.rules, *self.layouts)
        views = [(again.view(0), again.view(1))]
        for orders in self.moves:
            again._resolve(orders)
            views.append((again.view(0), again.view(1)))
        return views

    def _resolve(self, orders: tuple[Orders, Orders]) -> None:
        fleets = [self._views[seat].ships.after_moves(orders[seat]) for seat in SEATS]
        attacks = [_attack(orders[seat], fleets[1 - seat]) for seat in SEATS]
        for seat, view in enumerate(self._views):
            (own, _), (theirs, ships) = attacks[seat], attacks[1 - seat]
            report = replace(own, incoming=theirs.shots, lost=theirs.sunk)
            self._views[seat] = View(ships, (*view.reports, report))
        self.moves += (orders,)
        self.sent = {}
        if self._views[0].over:
            # A sunk fleet has the most damage there is, so one comparison settles A19 and A20.
            first, second = (view.damage_taken for view in self._views)
            self.over, self.winner = True, None if first == second else int(first > second)

    def __repr__(self) -> str:
        result = "drawn" if self.winner is None else f"seat {self.winner} won"
        return f"<Armada after {counted(len(self.moves), 'round')}, {result if self.over else 'unfinished'}>"

    def _sea_chart(self, owner: int, title: str, *, show_fleet: bool = False) -> Chart:
        if not (show_fleet or self.over):
            return replace(self._views[1 - owner]._chart(), title=title)
        return self._views[owner]._fleet_chart(title)


def _attack(orders: Orders, target: Fleet) -> tuple[Report, Fleet]:
    """What one seat's sonar and shots find, and the target after them."""
    burning = {square: square in ship.damage for ship in target if not ship.sunk for square in ship.squares}

    def result(square: Square) -> Result:
        if square in burning:
            return "burning" if burning[square] else "hit"
        return "near" if any(beside in burning for beside in RULES.around(square)) else "miss"

    aims, after, sunk = aims_in(orders), [], []
    for ship in target:
        damage = tuple(square for square in ship.squares if square in aims or square in ship.damage)
        after.append(ship if damage == ship.damage else replace(ship, damage=damage))
        if after[-1].sunk and not ship.sunk:
            sunk.append(Ship(ship.name, ship.squares))
    shots = tuple(Shot(aim, result(aim)) for aim in aims)
    pings = tuple(Ping(centre, len(burning.keys() & block(centre))) for centre in aims_in(orders, Sonar))
    return Report(orders, shots, pings, tuple(sunk)), Fleet(after)
