"""Armada's tips for one position, and the review of one seat's game, round by round.

Tips put into words the plan that a review values most. Both claim only what the view supports.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from seabattle.armada.bots.valuation import Plan, Valuation, orders_of, worth
from seabattle.armada.game import Game
from seabattle.armada.odds.belief import shape
from seabattle.armada.odds.tracker import about_enemy, forecast, track
from seabattle.armada.rules import RULES, Move, Orders, Sonar, aims_in, block, described, index_of
from seabattle.armada.view import View, checked_view, just_hit, latest
from seabattle.sea.board import Floats, Square, Squares
from seabattle.sea.chart import Chart, PlottableBoard
from seabattle.sea.errors import counted, listed
from seabattle.sea.review import Grade, Review, Tally
from seabattle.sea.supervision import reported_as

_WHY_SPREAD = (
    " They are not just the likeliest squares: a miss tells whether a ship is beside it, "
    "so shots that are spread out find more."
)
# A clue is one step from the rest of its ship, and the ship may slide one more.
_REACH = 2
_WORTH_SAYING = 0.25


@dataclass(frozen=True)
class Tip(PlottableBoard):
    kind: Literal["lead", "near", "wounded", "defend", "bluff"]
    title: str = field(repr=False, compare=False)
    squares: tuple[Square, ...]
    text: str
    view: View = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        vars(self).update(squares=Squares(self.squares))

    @property
    def own(self) -> bool:
        """Whether the squares are on the seat's own sea."""
        return self.kind in ("defend", "bluff")

    def __str__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea = self.view._fleet_chart() if self.own else self.view._chart()
        return replace(sea, title=self.title, marks={**sea.marks, "aim": self.squares})


@reported_as("armada.tips")
def tips(view: View) -> list[Tip]:
    """The tips for Armada's `view`. The first gives all the round's orders. A finished game has none.

    Those orders are the plan that a review values most, among those with no ping. The other tips give more
    reasons for them, and there is at most one of each kind. Anything but a view of Armada is refused.

    >>> game = armada.Game(armada.RULES, "A1-D1 A3-C3 A5-B5 A7-B7", "A8-D8 C4-E4 G1-H1 H6-H7")
    >>> [(tip.title, len(tip.squares)) for tip in armada.tips(game.view(0))]
    [('Open in the middle', 3)]
    """
    if checked_view(view).over:
        return []
    plan, chances = Valuation(view).best_plan(sonar=False), forecast(view).chances.round(6)
    salvo = sorted(aims_in(orders_of(plan)), key=lambda aim: (-chances[aim], aim))
    return [*_defend(view, plan, salvo), *_attack(view, salvo, chances), *_bluff(view, plan)]


def _attack(view: View, salvo: list[Square], chances: Floats) -> Iterator[Tip]:
    """Give the reasons for the salvo, which comes likeliest first. The first tip marks all of it."""
    spread = len(salvo) > 1 and [chances[aim] for aim in salvo] != sorted(chances.flat)[::-1][: len(salvo)]
    for number, tip in enumerate(sorted(_reasons(view, salvo), key=lambda tip: salvo.index(tip.squares[0]))):
        if number:
            yield replace(tip, text=f"{tip} That is the reason to fire at {listed(tip.squares)}.")
        else:
            text = f"{tip} Fire at {listed(salvo)}.{_WHY_SPREAD if spread else ''}"
            yield replace(tip, squares=tuple(salvo), text=text)


def _reasons(view: View, salvo: list[Square]) -> Iterator[Tip]:
    """Share the salvo among the last round's clues: a wounded ship, near misses, and then all else."""
    report = latest(view)
    clues = [shot for shot in report.shots if shot.square not in view.wreckage]
    stuck = {square: _stuck(view, square) for square, result in clues if result in ("hit", "burning")}
    if stuck:
        wounded = max(stuck, key=stuck.__getitem__)
        proved, probability = stuck[wounded]
        if probability >= _WORTH_SAYING and (targets := _close(salvo, [wounded])):
            text = (
                f"The ship on {wounded} is stuck: it is damaged, and it must have moved last round."
                if proved
                else f"The ship on {wounded} is damaged, and cannot move if it moved last round: "
                f"about {min(probability, 0.99):.0%} likely."
            )
            yield Tip("wounded", "Hunt the wounded", targets, text, view)
            salvo = [aim for aim in salvo if aim not in targets]

    free = [square for square, (proved, _) in stuck.items() if not proved]
    heard = _close(salvo, [square for ping in report.pings if ping.count for square in block(ping.square)], 1)
    # A near miss that a new wreck accounts for is no lead.
    new_wrecks = [square for ship in report.sunk for square in ship.squares]
    near = [square for square, result in clues if result == "near" and not _close([square], new_wrecks, 1)]
    if targets := _close([aim for aim in salvo if aim not in (*_close(salvo, free), *heard)], near):
        text = f"A ship was next to {listed(_close(near, targets))}, and may be one square further now."
        yield Tip("near", "Follow near misses", targets, text, view)
        salvo = [aim for aim in salvo if aim not in targets]
    if salvo:
        yield _lead(view, tuple(salvo), _close(free, salvo), bool(heard))


def _close(squares: Iterable[Square], others: Iterable[Square], steps: int = _REACH) -> tuple[Square, ...]:
    """Those of the squares that are within so many steps of one of the others."""
    reach = set(others)
    for _ in range(steps):
        reach |= {beside for square in reach for beside in RULES.around(square)}
    return tuple(square for square in squares if square in reach)


def _stuck(view: View, square: Square) -> tuple[bool, float]:
    """Whether the ship just found on this square is proved to have moved last round, and the probability."""
    enemy, by_moved = track(about_enemy(view)), np.zeros(2)
    for kind in view.afloat:
        by_moved += enemy.chances(kind).sum(axis=1) @ shape(kind.length).covers[:, index_of(square)]
    stayed, moved = by_moved
    # The belief never rules out a possible state, so a zero in it is a proof.
    return bool(stayed == 0), float(moved / (stayed + moved))


def _lead(view: View, targets: tuple[Square, ...], found: tuple[Square, ...], heard: bool) -> Tip:
    """Near the targets, ships that may move were just `found` on these squares, or were `heard` by sonar."""
    if not view.reports:
        text = "Nothing is known yet, and ships most often lie in the middle."
        return Tip("lead", "Open in the middle", targets, text, view)
    reasons = [f"What you found on {listed(found)} may move before your shots land."] if found else []
    if heard:
        [ping] = latest(view).pings
        reasons.append(f"Sonar on {ping.square} heard {counted(ping.count, 'ship square')}.")
    title = "Lead your shots" if found else "Follow the sonar" if heard else "Follow the forecast"
    text = " ".join(reasons) or "The heatmap weighs all the results so far, and allows for moves."
    return Tip("lead", title, targets, text, view)


def _defend(view: View, plan: Plan, salvo: list[Square]) -> list[Tip]:
    squares, sentences = list[Square](), []
    for order, _, why in plan:
        if isinstance(order, Move):
            ship = view.ships.named(order.ship)
            squares += ship.whole
            if ship in just_hit(view):
                left = counted(len(ship.whole), "square")
                sentences.append(f"Your {ship.name} was just hit, and has {left} left.")
            sentences.append(f"For the price of a shot, move your {order}: {why}.")
    if salvo:
        sentences.append(f"Fire at {listed(salvo)}.")
    return [Tip("defend", "Defend", tuple(squares), " ".join(sentences), view)] if squares else []


def _bluff(view: View, plan: Plan) -> list[Tip]:
    """Advise a ship that was just hit and could dodge, if the plan leaves it where it is."""
    moving = {order.ship for order in orders_of(plan) if isinstance(order, Move)}
    staying = {move.ship for move in view.legal_moves} - moving
    if not (ship := next((ship for ship in just_hit(view) if ship.name in staying), None)):
        return []
    text = (
        f"The enemy may expect your {ship.name} to dodge. Staying still keeps a shot, "
        "and leaves it free to move next round."
    )
    return [Tip("bluff", "Bluff", ship.whole, text, view)]


# In expected hits given up, and as a share of the best plan's worth.
NEAR_TIE, GOOD, WASTED_SHARE = 0.1, 0.35, 0.25


@dataclass(frozen=True)
class GradedRound:
    round: int
    orders: Orders
    grade: Grade
    worth: float
    """This counts expected hits: those made, those avoided, and a price on what is learnt."""
    best_worth: float
    better: Orders | None
    """The best plan, unless these orders were as good."""
    tip: Tip | None
    """The tip that gives the orders of `better`, if one does."""
    expected_hits: float
    view: View = field(repr=False)
    """This is the view from before the round."""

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
    _ungraded: int = 0

    move_noun = "round"
    caveat = "These grades rest on a model of how the opponent aims and dodges, so they are not exact."

    @property
    def moves(self) -> tuple[GradedRound, ...]:
        return self.rounds

    @property
    def tallies(self) -> list[Tally]:
        rounds = zip(self.hits, self.rounds, strict=True)
        return [Tally(hits - each.expected_hits, each.worth, each.best_worth) for hits, each in rounds]

    def _columns(self) -> dict[str, list[object]]:
        return {
            "orders": [described(each.orders) for each in self.rounds],
            "hits": list(self.hits),
            "expected_hits": [each.expected_hits for each in self.rounds],
            "worth": [each.worth for each in self.rounds],
            "best_worth": [each.best_worth for each in self.rounds],
            "better": [None if each.better is None else described(each.better) for each in self.rounds],
        }


def graded(view: View, orders: Orders) -> GradedRound:
    values = Valuation(view)
    best, chances = values.best_plan(), forecast(view).chances
    own, most = worth(values.appraise(view.check(orders))), worth(best)
    grade: Grade = "wasted" if own < WASTED_SHARE * most else "inaccurate"
    if most - own <= GOOD:
        grade = "best" if most - own <= NEAR_TIE else "good"
    better = None if grade == "best" else tuple(orders_of(best))
    tip = tips(view)[0] if better and not aims_in(better, Sonar) else None
    expected = float(sum(chances[aim] for aim in aims_in(orders)))
    return GradedRound(view.round, orders, grade, own, most, better, tip, expected, view)


def review_of(game: Game, seat: int) -> RoundReview:
    *_, whole = reviewing(game, seat)
    return whole


def reviewing(game: Game, seat: int) -> Iterator[RoundReview]:
    """The review so far, after each round."""
    reports, rounds = game.view(seat).reports, list[GradedRound]()
    hits = tuple(sum(shot.result == "hit" for shot in report.shots) for report in reports)
    for both, report in zip(game.views_by_round()[:-1], reports, strict=True):
        if rounds:
            yield RoundReview(tuple(rounds), hits[: len(rounds)], len(hits) - len(rounds))
        rounds.append(graded(both[seat], report.orders))
    yield RoundReview(tuple(rounds), hits)
