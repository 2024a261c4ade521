"""What any orders are worth, in expected hits and with reasons, and how Hard and Expert choose by that.

It rests on the view alone, and on the tracker's models of the opponent, so it is an estimate.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from seabattle.armada.odds import tracker
from seabattle.armada.odds.belief import ECHO, ShotOutcomes
from seabattle.armada.odds.tracker import about_enemy, given_away, track, track_basic
from seabattle.armada.rules import POINTS, ROUNDS, SQUARES, Fire, Move, Order, Sonar, aims_in, index_of
from seabattle.armada.view import View
from seabattle.sea.board import Floats
from seabattle.sea.supervision import reported_as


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
_SALVOS = [np.array(list(combinations(range(len(SQUARES)), n))).T.copy() for n in range(1, POINTS + 1)]
_WORTH_SAYING = 0.05


class Valuation:
    """The worth of orders in one position, to a side that expects to find `enemy`.

    By default that is the forecast. `prices` are the hits that a bit of information is worth, from a shot and
    from a ping, and by default they are Expert's. Arrays have a number for each square.
    """

    def __init__(self, view: View, enemy: ShotOutcomes | None = None, prices: Sequence[float] = ()) -> None:
        enemy = enemy or tracker.forecast_outcomes(about_enemy(view))
        shot_bit, sonar_bit = prices or (tracker.HITS_PER_BIT, tracker.HITS_PER_SONAR_BIT)
        self.view, self.enemy = view, enemy
        self.future = min((ROUNDS - view.round) / 2, 1)
        """How much later rounds count. What is learnt or hidden in the last round can never matter."""
        self.learnt = self.future * shot_bit * enemy.shot_bits
        self.shots: Floats = np.where(enemy.open, enemy.hit + self.learnt, -np.inf)
        self.pings: Floats = self.future * sonar_bit * enemy.sonar_bits
        self._repeated = tracker.repeated(self.learnt)

    @cached_property
    def own_fleet(self) -> tracker.Tracker:
        """What this seat has given away."""
        return track(given_away(self.view))

    def saved(self, move: Move, danger: Floats) -> float:
        """How much of this danger the move takes off its ship's whole parts."""
        ship = self.view.ships.named(move.ship)
        before, after = (list(map(index_of, each.whole)) for each in (ship, ship.slid(move.direction)))
        return float(danger[before].sum() - danger[after].sum())

    def move(self, move: Move) -> Choice:
        """A dodge is priced as Expert prices it."""
        threat = self.own_fleet.threat
        avoided, hidden = self.saved(move, threat.aims), self.saved(move, threat.exposure)
        later = (tracker.WEIGHT_OF_AIM - 1) * avoided + tracker.WEIGHT_OF_EXPOSURE * hidden
        later -= self.own_fleet.dodge_premium
        return Choice(move, avoided + self.future * later, _why_move(avoided, hidden))

    def ping(self, at: int) -> Choice:
        text = f"it {_would_tell(self.enemy.sonar_bits[at])}"
        return Choice(Sonar(SQUARES[at]), float(self.pings[at]), text)

    def shot(self, at: int, worth: float, aside: str = "") -> Choice:
        text = f"a fresh hit there is {self.enemy.hit[at]:.0%} likely{aside}"
        return Choice(Fire(SQUARES[at]), float(worth), text)

    def salvo(self, aims: list[int]) -> Iterator[Choice]:
        """Two shots that ask the same question share the loss."""
        for at in aims:
            own, bits = self.shots[at], self.enemy.shot_bits[at]
            scouts = own > 4 * self.enemy.hit[at] and self.future and bits > _WORTH_SAYING
            aside = f", and the result {_would_tell(bits)}" if scouts else ""
            yield self.shot(at, own - self._repeated[at, aims].sum() / 2, aside)

    def appraise(self, orders: Sequence[Order]) -> Plan:
        moves = [self.move(order) for order in orders if isinstance(order, Move)]
        pings = [self.ping(index_of(centre)) for centre in aims_in(orders, Sonar)]
        return *moves, *pings, *self.salvo(list(map(index_of, aims_in(orders))))

    def slides(self) -> list[Choice]:
        return list(map(self.move, self.view.ships.legal_moves(others_make_way=True)))

    def plans(self, moves: list[Choice], points: int, salvos: list[Plan], ping: Choice) -> Iterator[Plan]:
        """Each legal set of these moves, with the points left spent on a salvo, or on the ping and a salvo.

        `salvos` has one of each size, from none. The best plan comes first.
        """
        plans: list[Plan] = []
        for count in range(points + 1):
            attacks = [salvos[points - count]]
            if count + Sonar.cost <= points:
                attacks.append((ping, *salvos[points - count - Sonar.cost]))
            plans += [(*chosen, *attack) for chosen in combinations(moves, count) for attack in attacks]
        ranked = sorted(plans, key=worth, reverse=True)
        return (plan for plan in ranked if self.view.ships.can_move(orders_of(plan)))

    def best_plans(self, moves: list[Choice], points: int = POINTS) -> Iterator[Plan]:
        """The `plans` that have the best salvos and the best ping."""
        salvos: list[Plan] = [()]
        for sets in _SALVOS[:points]:
            totals = self.shots[sets].sum(axis=0)
            for one, other in combinations(sets, 2):
                totals -= self._repeated.take(one * len(SQUARES) + other)
            shots = self.salvo(sets[:, np.argmax(totals)].tolist())
            salvos.append(tuple(sorted(shots, key=lambda shot: -shot.worth)))
        return self.plans(moves, points, salvos, self.ping(int(np.argmax(self.pings))))

    def best_plan(self, *, sonar: bool = True) -> Plan:
        """No legal orders are worth more than this plan, which is in playing order."""
        plans = map(orders_of, self.best_plans(self.slides()))
        best = next(orders for orders in plans if sonar or not aims_in(orders, Sonar))
        return self.appraise(self.view.check(best))

    def rivals(self) -> list[Plan]:
        """The plans to set beside orders that were really sent."""
        return [self.best_plan()]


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


HARD_PRICES = 0.25, 0.45
_SHOT_NOISE, _MOVE_NOISE = 0.01, 0.15


class HardValuation(Valuation):
    """Hard plays the best three points by its own tracker, after noise that keeps it from being learnt."""

    def __init__(self, view: View) -> None:
        super().__init__(view, track_basic(about_enemy(view)).outcomes, HARD_PRICES)

    @cached_property
    def _danger(self) -> Floats:
        return track_basic(given_away(self.view)).danger

    def move(self, move: Move) -> Choice:
        saved = self.saved(move, self._danger)
        return Choice(move, saved, f"that avoids {saved:.1f} expected hits")

    def salvo(self, aims: list[int]) -> Iterator[Choice]:
        """Each shot learns only what those before it leave."""
        learnt = self.learnt
        for at in aims:
            yield self.shot(at, self.enemy.hit[at] + learnt[at])
            learnt = learnt * (1 - ECHO[at])

    def drawn_orders(self, rng: np.random.Generator) -> list[Order]:
        return orders_of(self.drawn_plans(rng)[0])

    @reported_as("armada.bots.hard")
    def drawn_plans(self, rng: np.random.Generator) -> list[Plan]:
        """The plans that it weighs, the best first. Each worth includes the noise."""
        damage = np.where(self.enemy.open, self.enemy.hit + rng.gumbel(0, _SHOT_NOISE, len(SQUARES)), -np.inf)
        learnt = self.learnt
        salvos: list[Plan] = [()]
        for _ in range(POINTS):
            best = int(np.argmax(damage + learnt))
            salvos.append((*salvos[-1], self.shot(best, damage[best] + learnt[best])))
            damage[best], learnt = -np.inf, learnt * (1 - ECHO[best])
        ping = self.ping(int(np.argmax(self.enemy.sonar_bits + rng.gumbel(0, _SHOT_NOISE, len(SQUARES)))))
        return list(self.plans(list(self._dodges(rng)), POINTS, salvos, ping))

    def _dodges(self, rng: np.random.Generator) -> Iterator[Choice]:
        """The best slide of each ship that has one worth making."""
        for ship in self.view.ships:
            slides = [self.move(move) for move in self.view.legal_moves if move.ship == ship.name]
            noisy = {slide: slide.worth + rng.gumbel(0, _MOVE_NOISE) for slide in slides if slide.worth > 0}
            if noisy:
                best = max(noisy, key=noisy.__getitem__)
                yield best._replace(worth=noisy[best] - rng.gumbel(0, _MOVE_NOISE))

    def rivals(self) -> list[Plan]:
        weighed = [self.appraise(orders_of(plan)) for plan in self.drawn_plans(np.random.default_rng(0))]
        return sorted(weighed, key=worth, reverse=True)


class ExpertValuation(Valuation):
    """Expert draws its dodges and its shots from the equilibrium in `odds/tracker.py`."""

    def __init__(self, view: View) -> None:
        self._enemy_fleet = track(about_enemy(view))
        super().__init__(view, self._enemy_fleet.wary_outcomes)

    @reported_as("armada.bots.expert")
    def drawn_orders(self, rng: np.random.Generator) -> list[Order]:
        dodges = self._dodges(rng)
        attack = orders_of(next(self.best_plans([], POINTS - len(dodges))))
        # The equilibrium's worths are shifted by what it leaves out: pings' answers, and the end of the game.
        known = (self._enemy_fleet.without_sonar or self._enemy_fleet).wary_outcomes
        worths = self._enemy_fleet.threat.shot_worths + self.shots
        worths -= known.hit + tracker.HITS_PER_BIT * known.shot_bits
        aims = draw_salvo(tracker.shot_chances(worths / tracker.SHOT_SPREAD, len(aims_in(attack))), rng)
        return [*dodges, *map(Sonar, aims_in(attack, Sonar)), *(Fire(SQUARES[at]) for at in aims)]

    def drawn_plans(self, rng: np.random.Generator) -> list[Plan]:
        """The plan that it draws, and then the others, the best first."""
        useful = [slide for slide in self.slides() if slide.worth > 0]
        return [self.appraise(self.drawn_orders(rng)), *self.best_plans(useful)]

    def _dodges(self, rng: np.random.Generator) -> list[Move]:
        """Each ship takes its best option after Gumbel noise, which gives the odds in `Belief.dodged`."""
        threat, gains = self.own_fleet.threat, {}
        for ship in self.view.ships:
            moves = [move for move in self.view.legal_moves if move.ship == ship.name]
            staying, *noises = rng.gumbel(0, tracker.DODGE_SPREAD, 1 + len(moves))
            for move, noise in zip(moves, noises, strict=True):
                gains[move] = self.saved(move, threat.danger) - threat.price + noise - staying
        dodges: list[Move] = []
        for move in sorted(gains, key=lambda move: -gains[move]):
            if gains[move] > 0 and len(dodges) < POINTS and self.view.ships.can_move([*dodges, move]):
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
