"""The truth of a game of Armada, and how a round resolves (A8)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from seabattle.armada.rules import (
    RULES,
    ArmadaRules,
    Fire,
    Fleet,
    Move,
    Order,
    Sonar,
    after_moves,
    block,
    checked_rules,
    launched,
)
from seabattle.armada.view import Ping, Report, Result, Shot, View
from seabattle.sea.board import Ship, Square
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import SEATS, Duel, Layout, checked_seat, layout_under

Orders = tuple[Order, ...]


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
        self.rules: ArmadaRules = checked_rules(rules)
        layouts = layout_under(rules, first), layout_under(rules, second)
        super().__init__(layouts, (View(launched(layouts[0])), View(launched(layouts[1]))))
        self.moves: tuple[tuple[Orders, Orders], ...] = ()
        self._sent: dict[int, Orders] = {}

    @property
    def round(self) -> int:
        """The round being planned, from 1."""
        return self._views[0].round

    def has_sent(self, seat: int) -> bool:
        """Whether this seat has sent its orders for the round."""
        return checked_seat(seat) in self._sent

    def send(self, seat: int, orders: Iterable[Order | str]) -> None:
        """Commit a seat's orders, which may be text such as "fire C4". The second set resolves the round."""
        self._require_unfinished()
        if self.has_sent(seat):
            raise SeaBattleError(
                f"Seat {seat} has sent its orders for round {self.round}, and they are final."
            )
        self._sent = {**self._sent, int(seat): self.view(seat).check(orders)}
        if len(self._sent) == len(SEATS):
            self._resolve((self._sent[0], self._sent[1]))

    @property
    def waiting_for(self) -> tuple[int, ...]:
        return () if self.over else tuple(seat for seat in SEATS if not self.has_sent(seat))

    def play(self, seat: int, move: Iterable[Order]) -> None:
        self.send(seat, move)

    def moves_made(self, seat: int) -> int:
        return len(self.moves) + self.has_sent(seat)

    def sent_orders(self, seat: int) -> Orders | None:
        """What the seat has sent for the open round. Like `layouts`, this is the truth and not a view."""
        return self._sent.get(checked_seat(seat))

    def views_by_round(self) -> list[tuple[View, View]]:
        """Both seats' views before each round, and after the last."""
        again = Game(self.rules, *self.layouts)
        views = [(again.view(0), again.view(1))]
        for orders in self.moves:
            again._resolve(orders)
            views.append((again.view(0), again.view(1)))
        return views

    def _resolve(self, orders: tuple[Orders, Orders]) -> None:
        fleets = [
            after_moves(view.ships, [order for order in sent if isinstance(order, Move)])
            for view, sent in zip(self._views, orders, strict=True)
        ]
        attacks = [_attack(orders[seat], fleets[1 - seat]) for seat in SEATS]
        for seat, view in enumerate(self._views):
            own, theirs = attacks[seat], attacks[1 - seat]
            report = Report(orders[seat], own.shots, own.pings, own.sunk, theirs.shots, theirs.sunk)
            self._views[seat] = View(theirs.target, (*view.reports, report))
        self.moves += (orders,)
        self._sent = {}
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


class _Attack(NamedTuple):
    shots: tuple[Shot, ...]
    pings: tuple[Ping, ...]
    sunk: tuple[Ship, ...]
    target: Fleet


def _attack(orders: Orders, target: Fleet) -> _Attack:
    burning = {square: square in ship.damage for ship in target if not ship.sunk for square in ship.squares}

    def result(square: Square) -> Result:
        if square in burning:
            return "burning" if burning[square] else "hit"
        return "near" if any(beside in burning for beside in RULES.around(square)) else "miss"

    aims = [order.square for order in orders if isinstance(order, Fire)]
    centres = [order.square for order in orders if isinstance(order, Sonar)]
    after = tuple([ship.after_fire(aims) for ship in target])
    return _Attack(
        tuple([Shot(aim, result(aim)) for aim in aims]),
        tuple([Ping(centre, sum(square in burning for square in block(centre))) for centre in centres]),
        tuple([Ship(s.name, s.squares) for s, was in zip(after, target, strict=True) if s.sunk > was.sunk]),
        after,
    )
