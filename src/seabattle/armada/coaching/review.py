"""One seat's game of Armada, round by round, graded on what it could know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from seabattle.armada.bots.plans import orders_of, worth
from seabattle.armada.bots.valuation import valuation
from seabattle.armada.coaching.advice import Tip, tips
from seabattle.armada.game import Game
from seabattle.armada.odds.forecasting import forecast
from seabattle.armada.orders import Fire, Move, Order, described
from seabattle.armada.view import View
from seabattle.sea.review import Grade, Review, Tally

# In expected hits given up, and as a share of the best plan's worth.
NEAR_TIE, GOOD, WASTED_SHARE = 0.1, 0.35, 0.25


@dataclass(frozen=True)
class GradedRound:
    round: int
    orders: tuple[Order, ...]
    grade: Grade
    worth: float
    """In expected hits: those made, those avoided, and a price on what is learnt."""
    best_worth: float
    better: tuple[Order, ...] | None
    """The best plan, unless these orders were as good."""
    tip: Tip | None
    """A tip that points to an order of `better` which was not given."""
    expected_hits: float
    view: View = field(repr=False)
    """Before the round."""

    @property
    def loss(self) -> float:
        return self.best_worth - self.worth

    def __str__(self) -> str:
        verdict = f"Round {self.round} was {self.grade}: the orders were worth {self.worth:.1f} hits"
        if self.better is None:
            return f"{verdict}, and the best plan {self.best_worth:.1f}."
        advice = f" Tip: {self.tip.title.lower()}." if self.tip else ""
        return f"{verdict}. The best plan was worth {self.best_worth:.1f}: {described(self.better)}.{advice}"


@dataclass(frozen=True, repr=False)
class RoundReview(Review[GradedRound]):
    rounds: tuple[GradedRound, ...]
    hits: tuple[int, ...]

    move_noun = "round"

    @property
    def caveat(self) -> str:
        return "These grades rest on a model of how the opponent aims and dodges, so they are not exact."

    @property
    def moves(self) -> tuple[GradedRound, ...]:
        return self.rounds

    @property
    def tallies(self) -> list[Tally]:
        rounds = zip(self.hits, self.rounds, strict=True)
        return [Tally(hits - each.expected_hits, each.worth, each.best_worth) for hits, each in rounds]

    def _columns(self) -> dict[str, list[Any]]:
        return {
            "orders": [described(each.orders) for each in self.rounds],
            "hits": list(self.hits),
            "expected_hits": [each.expected_hits for each in self.rounds],
            "worth": [each.worth for each in self.rounds],
            "best_worth": [each.best_worth for each in self.rounds],
            "better": [None if each.better is None else described(each.better) for each in self.rounds],
        }


def graded(view: View, orders: Sequence[Order]) -> GradedRound:
    values = valuation(view)
    best, chances = values.best_plan(), forecast(view).chances
    own, most = worth(values.appraise(view.check(orders))), worth(best)
    grade: Grade = "wasted" if own < WASTED_SHARE * most else "inaccurate"
    if most - own <= GOOD:
        grade = "best" if most - own <= NEAR_TIE else "good"
    better = None if grade == "best" else view.check(orders_of(best))
    tip = _tip_for(view, [order for order in better if order not in orders]) if better else None
    expected = float(sum(chances[order.square] for order in orders if isinstance(order, Fire)))
    return GradedRound(view.round, tuple(orders), grade, own, most, better, tip, expected, view)


def _tip_for(view: View, missed: list[Order]) -> Tip | None:
    def points_to(tip: Tip, order: Order) -> bool:
        if isinstance(order, Move):
            ship = next(ship for ship in view.ships if ship.name == order.ship)
            return tip.kind == "defend" and not set(ship.squares).isdisjoint(tip.squares)
        return isinstance(order, Fire) and not tip.own and order.square in tip.squares

    return next((tip for tip in tips(view) if any(points_to(tip, order) for order in missed)), None)


def review_of(game: Game, seat: int) -> RoundReview:
    reports = game.view(seat).reports
    views = [both[seat] for both in game.views_by_round()[:-1]]
    return RoundReview(
        tuple(graded(view, report.orders) for view, report in zip(views, reports, strict=True)),
        tuple(sum(shot.result == "hit" for shot in report.shots) for report in reports),
    )
