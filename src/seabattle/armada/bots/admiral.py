"""The Hard admiral. Every order is valued in fresh hits, and the best set of three points is played."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from seabattle.armada.bots.hiding import ships_apart
from seabattle.armada.bots.plans import Choice, Plan, orders_of, worth
from seabattle.armada.bots.valuation import (
    future_weight,
    legal_together,
    ping_choice,
    shot_choice,
    whole_parts,
)
from seabattle.armada.fleet import Vessel
from seabattle.armada.odds.basic_tracker import track_basic
from seabattle.armada.odds.evidence import about_enemy, given_away
from seabattle.armada.odds.forecasting import Forecast, forecast_of
from seabattle.armada.odds.geometry import ECHO, SQUARES, index_of
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.armada.orders import Move, Order, Sonar
from seabattle.armada.rules import POINTS
from seabattle.armada.view import View, listed_orders, playable
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.calls import reported_as
from seabattle.sea.chance import generator
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats

HITS_PER_BIT = 0.25
HITS_PER_SONAR_BIT = 0.45
SHOT_NOISE = 0.01
MOVE_NOISE = 0.15


class Admiral:
    """Weighs damage now, information, and the damage that a dodge avoids.

    >>> view = sb.Armada(seed=0).view
    >>> sum(order.cost for order in armada.bots.hard(view, np.random.default_rng(0)))
    3
    """

    __name__ = "hard"

    @reported_as("armada.bots.hard")
    def __call__(self, view: View, rng: np.random.Generator) -> list[Order]:
        return orders_of(self.plans(view, rng)[0])

    @reported_as("armada.bots.hard")
    def plans(self, view: View, rng: np.random.Generator) -> list[Plan]:
        """The plans that it weighs, the best first. Each worth includes the noise that varies its play."""
        enemy, rng = track_basic(about_enemy(playable(view))).outcomes, generator(rng)
        curiosity = future_weight(view)
        shots = _hard_shots(enemy, curiosity, rng)
        centre = int(np.argmax(enemy.sonar_bits + rng.gumbel(0, SHOT_NOISE, len(SQUARES))))
        ping = _ping(enemy, centre, curiosity)
        dodges = _hard_dodges(view, rng)
        plans: list[Plan] = []
        for count in range(POINTS + 1):
            for moves in combinations(dodges, count):
                if legal_together(view, [move.order for move in moves if isinstance(move.order, Move)]):
                    plans.append((*moves, *shots[: POINTS - count]))
                    if count + Sonar.cost <= POINTS:
                        plans.append((*moves, ping, *shots[: POINTS - count - Sonar.cost]))
        return sorted(plans, key=worth, reverse=True)

    def appraise(self, view: View, orders: Sequence[Order]) -> Plan:
        """What these orders are worth by its own reckoning, with no noise."""
        enemy, danger = track_basic(about_enemy(view)).outcomes, track_basic(given_away(view)).danger
        information, plan = future_weight(view) * HITS_PER_BIT * enemy.shot_bits, []
        for order in listed_orders(orders):
            if isinstance(order, Move):
                ship = next(ship for ship in view.ships if ship.name == order.ship)
                saved = _risk(ship, danger) - _risk(ship.slid(order.direction), danger)
                plan.append(_dodge(order, saved, saved))
            elif isinstance(order, Sonar):
                plan.append(_ping(enemy, index_of(order.square), future_weight(view)))
            else:
                at = index_of(order.square)
                plan.append(shot_choice(enemy, at, enemy.hit[at] + information[at]))
                information = information * (1 - ECHO[at])
        return tuple(plan)

    @reported_as("armada.bots.hard.belief")
    def belief(self, view: View) -> Forecast:
        """The forecast that it aims by."""
        return forecast_of("Hard's belief", track_basic(about_enemy(view)).outcomes, view._chart())

    @reported_as("armada.bots.hard.hide")
    def hide(self, rules: BoardRules, rng: np.random.Generator) -> Layout:
        return ships_apart(rules, rng)

    def __repr__(self) -> str:
        return "<The Hard admiral>"


def _ping(enemy: ShotOutcomes, centre: int, curiosity: float) -> Choice:
    return ping_choice(enemy, centre, curiosity * HITS_PER_SONAR_BIT * float(enemy.sonar_bits[centre]))


def _dodge(move: Move, saved: float, worth: float) -> Choice:
    return Choice(move, worth, f"that avoids {saved:.1f} expected hits")


def _hard_shots(enemy: ShotOutcomes, curiosity: float, rng: np.random.Generator) -> list[Choice]:
    damage = np.where(enemy.open, enemy.hit + rng.gumbel(0, SHOT_NOISE, len(SQUARES)), -np.inf)
    information = curiosity * HITS_PER_BIT * enemy.shot_bits
    shots = []
    for _ in range(POINTS):
        best = int(np.argmax(damage + information))
        shots.append(shot_choice(enemy, best, damage[best] + information[best]))
        damage[best] = -np.inf
        information = information * (1 - ECHO[best])
    return shots


def _hard_dodges(view: View, rng: np.random.Generator) -> list[Choice]:
    """The best slide of each ship that has one worth making. The noise keeps it from being learnt."""
    danger = track_basic(given_away(view)).danger
    dodges = []
    for ship in view.ships:
        options = [
            (move, saved, saved + rng.gumbel(0, MOVE_NOISE))
            for move in view.legal_moves
            if move.ship == ship.name
            and (saved := _risk(ship, danger) - _risk(ship.slid(move.direction), danger)) > 0
        ]
        if options:
            move, saved, noisy = max(options, key=lambda option: option[2])
            dodges.append(_dodge(move, saved, noisy - rng.gumbel(0, MOVE_NOISE)))
    return dodges


def _risk(ship: Vessel, danger: Floats) -> float:
    return float(sum(danger[whole_parts(ship)]))
