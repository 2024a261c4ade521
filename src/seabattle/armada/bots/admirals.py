"""The two admirals that weigh their orders.

Hard values every order in fresh hits, and plays the best set of three points. Expert draws its dodges and
shots from the equilibrium in `odds/mixing.py`.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from seabattle.armada.bots.valuation import (
    Choice,
    Plan,
    Valuation,
    expert_prices,
    feared_by,
    future_weight,
    legal_together,
    orders_of,
    ping_choice,
    shot_choice,
    whole_parts,
    worth,
)
from seabattle.armada.odds import mixing
from seabattle.armada.odds.basic_tracker import track_basic
from seabattle.armada.odds.belief import ECHO, SQUARES, ShotOutcomes, about_enemy, given_away, index_of
from seabattle.armada.odds.tracker import Forecast, forecast_of, track
from seabattle.armada.rules import POINTS, RULES, Fire, Move, Order, Sonar, Vessel
from seabattle.armada.view import View, listed_orders, playable
from seabattle.sea.board import BoardRules
from seabattle.sea.chance import generator
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats
from seabattle.sea.supervision import reported_as

_SPACED = BoardRules(rows=RULES.rows, cols=RULES.cols, fleet=RULES.fleet, touching=False)


def ships_apart(rules: BoardRules, rng: np.random.Generator) -> Layout:
    """Finding one ship then tells nothing of the next, and each has room to dodge."""
    if not isinstance(rules, BoardRules) or rules != RULES:
        raise SeaBattleError("An admiral plays only Armada. Give rules=armada.RULES.")
    return Layout(rules, Layout.random(_SPACED, rng).ships)


HITS_PER_BIT = 0.25
HITS_PER_SONAR_BIT = 0.45
SHOT_NOISE = 0.01
MOVE_NOISE = 0.15


class Admiral:
    """The Hard admiral weighs damage now, information, and the damage that a dodge avoids.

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


class ExpertAdmiral:
    """The Expert admiral expects to be read, so it mixes among the orders that are worth about the same.

    >>> view = sb.Armada(seed=0).view
    >>> sum(order.cost for order in armada.bots.expert(view, np.random.default_rng(0)))
    3
    """

    __name__ = "expert"

    @reported_as("armada.bots.expert")
    def __call__(self, view: View, rng: np.random.Generator) -> list[Order]:
        return _expert_orders(view, self.valuation(view), generator(rng))

    @reported_as("armada.bots.expert")
    def plans(self, view: View, rng: np.random.Generator) -> list[Plan]:
        """The plan that it draws, and then the others, the best first."""
        values = self.valuation(view)
        useful = [move for move in values.moves.values() if move.worth > 0]
        return [values.appraise(_expert_orders(view, values, generator(rng))), *values.plans(useful)]

    def valuation(self, view: View) -> Valuation:
        enemy = track(about_enemy(playable(view))).wary_outcomes
        return Valuation(view, expert_prices(view), enemy, feared_by(view))

    @reported_as("armada.bots.expert.belief")
    def belief(self, view: View) -> Forecast:
        """The forecast that it aims by."""
        return forecast_of("Expert's belief", track(about_enemy(view)).wary_outcomes, view._chart())

    @reported_as("armada.bots.expert.hide")
    def hide(self, rules: BoardRules, rng: np.random.Generator) -> Layout:
        return ships_apart(rules, rng)

    def __repr__(self) -> str:
        return "<The Expert admiral>"


def _expert_orders(view: View, values: Valuation, rng: np.random.Generator) -> list[Order]:
    dodges = _expert_dodges(view, rng)
    attack = orders_of(max(values.attacks(POINTS - len(dodges)), key=worth))
    pings = [order for order in attack if isinstance(order, Sonar)]
    chances = mixing.shot_chances(_shot_worths(view, values) / mixing.SHOT_SPREAD, len(attack) - len(pings))
    return [*dodges, *pings, *(Fire(SQUARES[at]) for at in draw_salvo(chances, rng))]


def _shot_worths(view: View, values: Valuation) -> Floats:
    """The equilibrium's, shifted by what it leaves out: the answers to pings, and the end of the game."""
    tracker = track(about_enemy(view))
    known = (tracker.without_sonar or tracker).wary_outcomes
    return tracker.threat.shot_worths + values.shots - (known.hit + mixing.HITS_PER_BIT * known.shot_bits)


def _expert_dodges(view: View, rng: np.random.Generator) -> list[Move]:
    """Each ship takes its best option after Gumbel noise, which gives the odds in `mixing.after_mixing`."""
    threat = track(given_away(view)).threat

    def risk(ship: Vessel) -> float:
        return float(threat.danger[whole_parts(ship)].sum() - rng.gumbel(0, mixing.DODGE_SPREAD))

    gains = {}
    for ship in view.ships:
        staying = risk(ship)
        for move in view.legal_moves:
            if move.ship == ship.name:
                gains[move] = staying - risk(ship.slid(move.direction)) - threat.price
    dodges: list[Move] = []
    for move in sorted(gains, key=lambda move: -gains[move]):
        if gains[move] > 0 and len(dodges) < POINTS and legal_together(view, [*dodges, move]):
            dodges.append(move)
    return dodges


_SETTLED = 1e-6


def draw_salvo(chances: Floats, rng: np.random.Generator) -> list[int]:
    """Draw a round's shots, as indices. `chances` has one for each square, and adds up to their number.

    This is the local pivotal method of sampling. Two squares play for their joint probability at fair odds,
    until one of them is certain or ruled out. Close pairs go first, so neighbours are seldom both drawn.
    """
    left = {at: float(chance) for at, chance in enumerate(chances) if chance > _SETTLED}
    for one, other in sorted(combinations(left, 2), key=lambda pair: -ECHO[pair]):
        if all(_SETTLED < left[at] < 1 - _SETTLED for at in (one, other)):
            most = min(left[one] + left[other], 1)
            least = left[one] + left[other] - most
            wins = rng.random() * (most - least) < left[one] - least
            left[one], left[other] = (most, least) if wins else (least, most)
    return [at for at, chance in left.items() if chance > 0.5]
