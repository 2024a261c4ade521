"""Works out what any orders are worth, in expected hits and with reasons, from the view alone.

It rests on the tracker's models of the opponent, so it is an estimate.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from seabattle.armada.odds import mixing
from seabattle.armada.odds.belief import SQUARES, ShotOutcomes, about_enemy, given_away, index_of
from seabattle.armada.odds.tracker import forecast_outcomes, track
from seabattle.armada.rules import (
    DIRECTIONS,
    POINTS,
    ROUNDS,
    RULES,
    Fire,
    Move,
    Order,
    Sonar,
    Vessel,
    after_moves,
    why_held,
)
from seabattle.armada.view import View, playable
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.placements import Floats


class Choice(NamedTuple):
    order: Order
    worth: float
    """This counts expected hits: those made, those avoided, and the price put on what is learnt."""
    text: str
    """The reason, as a clause for a player: "that avoids 0.9 expected hits"."""


Plan = tuple[Choice, ...]


def worth(plan: Plan) -> float:
    return sum(choice.worth for choice in plan)


def orders_of(plan: Plan) -> list[Order]:
    return [choice.order for choice in plan]


# Every set of 1, 2 and 3 squares: squares in a set × sets.
_SALVOS = {n: np.array(list(combinations(range(len(SQUARES)), n))).T.copy() for n in range(1, POINTS + 1)}
_WORTH_SAYING = 0.05


@dataclass(frozen=True)
class Prices:
    """These say what information, safety and a dodge are worth, in hits."""

    shot_bit: float
    sonar_bit: float
    hit_avoided: float
    exposure: float
    dodge: float = 0


def expert_prices(view: View) -> Prices:
    return Prices(
        mixing.HITS_PER_BIT,
        mixing.HITS_PER_SONAR_BIT,
        mixing.WEIGHT_OF_AIM,
        mixing.WEIGHT_OF_EXPOSURE,
        mixing.dodge_premium(track(given_away(view)).shooters),
    )


def valuation(view: View) -> Valuation:
    """Value orders by the forecast, at Expert's prices."""
    enemy = forecast_outcomes(about_enemy(playable(view)))
    return Valuation(view, expert_prices(view), enemy, feared_by(view))


def feared_by(view: View) -> Floats:
    """The probability of an enemy shot, and the enemy's own probability of a hit: 2 × squares."""
    threat = track(given_away(view)).threat
    return np.array([threat.aims, threat.exposure])


class Valuation:
    """The worth of each single order in one position. Arrays have a number for each square.

    `feared` is as `feared_by` gives it.
    """

    def __init__(self, view: View, prices: Prices, enemy: ShotOutcomes, feared: Floats) -> None:
        self._view, self._prices, self._enemy = view, prices, enemy
        self._future = future_weight(view)
        learnt = self._future * prices.shot_bit * enemy.shot_bits
        self.shots: Floats = np.where(enemy.open, enemy.hit + learnt, -np.inf)
        self.pings: Floats = self._future * prices.sonar_bit * enemy.sonar_bits
        self._repeated = mixing.repeated(learnt)
        slides = [
            self._move(ship, direction, feared)
            for ship in view.ships
            for direction in DIRECTIONS
            if not why_held(ship) and all(map(RULES.holds, ship.slid(direction).squares))
        ]
        self.moves = {choice.order: choice for choice in slides}
        """Every slide that stays on the board, even one that needs another ship to make way."""

    def appraise(self, orders: Sequence[Order]) -> Plan:
        aims = [index_of(order.square) for order in orders if isinstance(order, Fire)]

        def choice(order: Order) -> Choice:
            if isinstance(order, Move):
                return self.moves[order]
            at = index_of(order.square)
            return (
                self._shot(at, aims)
                if isinstance(order, Fire)
                else ping_choice(self._enemy, at, self.pings[at])
            )

        return tuple(map(choice, orders))

    def best_plan(self) -> Plan:
        """No legal orders are worth more than this plan, which is in playing order."""
        best = next(self.plans(list(self.moves.values())))
        return self.appraise(self._view.check(choice.order for choice in best))

    def plans(self, moves: Sequence[Choice]) -> Iterator[Plan]:
        """Each legal set of these moves, with the best uses of the points left. The best comes first."""
        plans: list[Plan] = []
        for count in range(min(len(moves), POINTS) + 1):
            attacks = self.attacks(POINTS - count)
            plans += [(*chosen, *attack) for chosen in combinations(moves, count) for attack in attacks]
        for plan in sorted(plans, key=worth, reverse=True):
            if legal_together(self._view, [each.order for each in plan if isinstance(each.order, Move)]):
                yield plan

    def attacks(self, points: int) -> list[Plan]:
        """The best use of these points on shots alone and then, if they can pay for it, with a ping."""
        if points < Sonar.cost:
            return [self._salvo(points)]
        ping = ping_choice(self._enemy, int(np.argmax(self.pings)), self.pings.max())
        return [self._salvo(points), (ping, *self._salvo(points - Sonar.cost))]

    def _salvo(self, count: int) -> Plan:
        if not count:
            return ()
        sets = _SALVOS[count]
        totals = self.shots[sets].sum(axis=0)
        for one, other in combinations(sets, 2):
            totals -= self._repeated.take(one * len(SQUARES) + other)
        aims = sets[:, np.argmax(totals)].tolist()
        return tuple(sorted((self._shot(at, aims) for at in aims), key=lambda shot: -shot.worth))

    def _shot(self, at: int, salvo: list[int]) -> Choice:
        own, bits = self.shots[at], self._enemy.shot_bits[at]
        shot = shot_choice(self._enemy, at, own - self._repeated[at, salvo].sum() / 2)
        if own > 4 * self._enemy.hit[at] and self._future and bits > _WORTH_SAYING:
            return shot._replace(text=f"{shot.text}, and the result {_would_tell(bits)}")
        return shot

    def _move(self, ship: Vessel, direction: str, feared: Floats) -> Choice:
        before, after = (feared[:, whole_parts(each)].sum(axis=1) for each in (ship, ship.slid(direction)))
        avoided, hidden = (before - after).tolist()
        prices = self._prices
        later = (prices.hit_avoided - 1) * avoided + prices.exposure * hidden - prices.dodge
        return Choice(Move(ship.name, direction), avoided + self._future * later, _why_move(avoided, hidden))


def future_weight(view: View) -> float:
    """How much later rounds count. What is learnt or hidden in the last round can never matter."""
    return min((ROUNDS - view.round) / 2, 1)


def shot_choice(enemy: ShotOutcomes, at: int, worth: float) -> Choice:
    return Choice(Fire(SQUARES[at]), float(worth), f"a fresh hit there is {enemy.hit[at]:.0%} likely")


def ping_choice(enemy: ShotOutcomes, at: int, worth: float) -> Choice:
    return Choice(Sonar(SQUARES[at]), float(worth), f"it {_would_tell(enemy.sonar_bits[at])}")


def _would_tell(bits: float) -> str:
    return f"would tell {bits:.1f} bits about where the ships are"


def _why_move(avoided: float, hidden: float) -> str:
    if avoided >= _WORTH_SAYING:
        return f"that avoids {avoided:.1f} expected hits"
    if avoided <= -_WORTH_SAYING:
        return f"that runs into {-avoided:.1f} more expected hits"
    if hidden >= _WORTH_SAYING:
        return "that takes it to water that the enemy suspects less"
    return "that makes little difference to the hits it can expect"


def whole_parts(ship: Vessel) -> list[int]:
    """The indices of its squares that are not on fire."""
    return [index_of(square) for square in ship.squares if square not in ship.damage]


def legal_together(view: View, moves: Sequence[Move]) -> bool:
    try:
        after_moves(view.ships, moves)
    except SeaBattleError:
        return False
    return True
