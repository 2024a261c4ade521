"""The Expert admiral: it draws its dodges and shots from the equilibrium in `odds/mixing.py`."""

import numpy as np

from seabattle.armada.bots.hiding import ships_apart
from seabattle.armada.bots.plans import Plan, orders_of, worth
from seabattle.armada.bots.salvo import draw_salvo
from seabattle.armada.bots.valuation import Valuation, expert_prices, feared_by, legal_together, whole_parts
from seabattle.armada.fleet import Vessel
from seabattle.armada.odds import mixing
from seabattle.armada.odds.evidence import about_enemy, given_away
from seabattle.armada.odds.forecasting import Forecast, forecast_of
from seabattle.armada.odds.geometry import SQUARES
from seabattle.armada.odds.tracker import track
from seabattle.armada.orders import Fire, Move, Order, Sonar
from seabattle.armada.rules import POINTS
from seabattle.armada.view import View, playable
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.calls import reported_as
from seabattle.sea.chance import generator
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats


class ExpertAdmiral:
    """Expects to be read, so it mixes among the orders that are worth about the same.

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
