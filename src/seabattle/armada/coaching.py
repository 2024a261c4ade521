"""Armada's tips for one position, and the review of one seat's game, round by round.

Tips are ranked by the forecast. Tips and grades claim only what the view supports.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from seabattle.armada.bots.valuation import Valuation, expert_prices, orders_of, valuation, worth
from seabattle.armada.game import Game
from seabattle.armada.odds.belief import SQUARES, about_enemy, index_of, shape
from seabattle.armada.odds.tracker import forecast, forecast_outcomes, track
from seabattle.armada.rules import POINTS, RULES, Fire, Move, Order, block, described
from seabattle.armada.view import Result, View, checked_view
from seabattle.sea.errors import counted, listed
from seabattle.sea.measuring import reported_as
from seabattle.sea.pictures import PlottableBoard
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.review import Grade, Review, Tally
from seabattle.sea.squares import Square, Squares

TITLES = {
    "lead": "Lead your shots",
    "near": "Follow near misses",
    "wounded": "Hunt the wounded",
    "defend": "Defend",
    "bluff": "Bluff",
}
# As shares of the best square's probability. Between the two, only the best three squares are marked.
_HOPELESS, _WORTH_A_SHOT = 0.05, 0.5
# A clue is one step from the rest of its ship, and the ship may slide one more.
_REACH = 2
_WORTH_SAYING = 0.25


@dataclass(frozen=True)
class Tip(PlottableBoard):
    kind: Literal["lead", "near", "wounded", "defend", "bluff"]
    squares: tuple[Square, ...]
    text: str
    view: View = field(repr=False, compare=False)
    title: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        vars(self).update(squares=Squares(self.squares), title=self.title or TITLES[self.kind])

    @property
    def own(self) -> bool:
        """Whether the squares are on the seat's own sea."""
        return self.kind in ("defend", "bluff")

    def __str__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea = self.view._fleet_chart() if self.own else self.view._chart()
        return replace(sea, title=self.title, marks={**sea.marks, "aim": self.squares})


class _Ranked(NamedTuple):
    worth: float
    """This values one point spent as the tip says, on the scale by which a review grades orders."""
    tip: Tip


@reported_as("armada.tips")
def tips(view: View) -> list[Tip]:
    """The tips for Armada's `view`, the one that is worth most first. A finished game has none.

    There is at most one of each kind. Those that aim shots mark up to three squares each, the likeliest
    first, and between them the forecast's best three, unless those are hopeless. Anything but a view of
    Armada is refused.

    >>> game = armada.Game(armada.RULES, "A1-D1 A3-C3 A5-B5 A7-B7", "A8-D8 C4-E4 G1-H1 H6-H7")
    >>> armada.tips(game.view(0))[0].text
    'Nothing is known yet, and ships most often lie in the middle. Try D4, E4 or D5.'
    """
    if checked_view(view).over:
        return []
    # Rounded, so that squares that are equal by symmetry keep the board's order.
    hit = dict(zip(SQUARES, forecast_outcomes(about_enemy(view)).hit.round(6).tolist(), strict=True))
    ranked = sorted((s for s in SQUARES if s not in view.wreckage), key=lambda square: -hit[square])
    best, third = hit[ranked[0]], hit[ranked[POINTS - 1]]
    enough = np.clip(third, _HOPELESS * best, _WORTH_A_SHOT * best)
    aiming = _attack(view, [square for square in ranked if hit[square] >= enough])
    values = valuation(view)
    attack = [_Ranked(_worth_of_shots(view, values, tip.squares[:1]), tip) for tip in aiming]
    defence = _defence(view, values, ranked[:POINTS])
    # A merge, not a sort, so that the tips that aim shots stay in the forecast's order.
    return [tip for _, tip in heapq.merge(attack, defence, key=lambda each: -each.worth)]


def _worth_of_shots(view: View, values: Valuation, squares: Iterable[Square]) -> float:
    return worth(values.appraise(view.check(map(Fire, squares))))


def _attack(view: View, good: list[Square]) -> list[Tip]:
    """Share the good squares, which come best first, among the last round's clues."""
    wounded = _wounded(view, good)
    left = [square for square in good if not (wounded and square in wounded.squares)]
    free = [square for square in _latest(view, "hit", "burning") if not _stuck(view, square)[0]]
    found = _within(_REACH, free) | _heard(view)
    near = _near(view, [square for square in left if square not in found])
    left = [square for square in left if not (near and square in near.squares)]
    lead = _lead(view, free, [square for square in left if square in found or square in good[:POINTS]])
    return sorted(filter(None, (wounded, lead, near)), key=lambda tip: good.index(tip.squares[0]))


def _latest(view: View, *results: Result) -> list[Square]:
    shots = [shot for report in view.reports[-1:] for shot in report.shots]
    return [square for square, result in shots if result in results and square not in view.wreckage]


def _heard(view: View) -> set[Square]:
    """Where the ships that the last round's sonar heard can be now."""
    pings = [ping for report in view.reports[-1:] for ping in report.pings if ping.count]
    return _within(1, [square for ping in pings for square in block(ping.square)])


def _within(steps: int, origins: Iterable[Square]) -> set[Square]:
    reach = set(origins)
    for _ in range(steps):
        reach |= {beside for square in reach for beside in RULES.around(square)}
    return reach


def _best_around(clues: list[Square], ranked: list[Square]) -> tuple[Square, ...]:
    region = _within(_REACH, clues)
    return tuple(square for square in ranked if square in region)[:POINTS]


def _behind(targets: tuple[Square, ...], clues: list[Square]) -> list[Square]:
    """The clues that point to any of these targets."""
    return [clue for clue in clues if not _within(_REACH, [clue]).isdisjoint(targets)]


def _stuck(view: View, square: Square) -> tuple[bool, float]:
    """Whether the ship just found on this square is proved to have moved last round, and the probability."""
    belief = track(about_enemy(view)).now
    stayed, moved = sum(
        (
            belief.chances(kind).sum(axis=1) @ shape(kind.length).covers[:, index_of(square)]
            for kind in view.afloat
        ),
        start=np.zeros(2),
    )
    # The belief never rules out a possible state, so a zero in it is a proof.
    return bool(stayed == 0), float(moved / (stayed + moved))


def _wounded(view: View, ranked: list[Square]) -> Tip | None:
    stuck = {square: _stuck(view, square) for square in _latest(view, "hit", "burning")}
    square = max(stuck, key=stuck.__getitem__, default=None)
    if square is None:
        return None
    proved, probability = stuck[square]
    targets = _best_around([square], ranked)
    if probability < _WORTH_SAYING or not targets:
        return None
    text = (
        f"The ship on {square} is stuck: it is damaged, and it must have moved last round."
        if proved
        else f"The ship on {square} is damaged, and cannot move if it moved last round: "
        f"about {min(probability, 0.99):.0%} likely."
    )
    return Tip("wounded", targets, f"{text} Try {listed(targets, 'or')}.", view)


def _near(view: View, ranked: list[Square]) -> Tip | None:
    # A near miss that a new wreck accounts for is no lead.
    new_wrecks = {square for report in view.reports[-1:] for ship in report.sunk for square in ship.squares}
    near = [square for square in _latest(view, "near") if new_wrecks.isdisjoint(RULES.around(square))]
    targets = _best_around(near, ranked)
    if not targets:
        return None
    text = (
        f"A ship was next to {listed(_behind(targets, near))}, and may be one square further now. "
        f"Try {listed(targets, 'or')}."
    )
    return Tip("near", targets, text, view)


def _lead(view: View, free: list[Square], ranked: list[Square]) -> Tip | None:
    """`free` are the squares where a ship that may move was just found."""
    targets = tuple(ranked[:POINTS])
    if not targets:
        return None
    if not view.reports:
        text = f"Nothing is known yet, and ships most often lie in the middle. Try {listed(targets, 'or')}."
        return Tip("lead", targets, text, view, "Open in the middle")
    reasons = []
    if found := _behind(targets, free):
        reasons.append(f"What you found on {listed(found)} may move before your shots land.")
    if _heard(view).intersection(targets):
        [ping] = view.reports[-1].pings
        reasons.append(f"Sonar on {ping.square} heard {counted(ping.count, 'ship square')}.")
    explained = _within(_REACH, free) | _heard(view)
    parts = []
    if fresh := [square for square in targets if square in explained]:
        parts.append(f"{' '.join(reasons)} Try {listed(fresh, 'or')}.")
    if others := [square for square in targets if square not in explained]:
        text = f"Allowing for moves, the results so far point to {listed(others)}."
        parts.insert(0 if others[0] == targets[0] else 1, text)
    title = TITLES["lead"] if found else "Follow the sonar" if reasons else "Follow the forecast"
    return Tip("lead", targets, " ".join(parts), view, title)


def _defence(view: View, values: Valuation, salvo: list[Square]) -> list[_Ranked]:
    """Advise the ship just hit that gains most by moving. A move costs one shot of `salvo`."""
    struck = {s.square for report in view.reports[-1:] for s in report.incoming if s.result == "hit"}
    ships = {ship.name: ship for ship in view.ships if struck.intersection(ship.squares)}
    dodges = {move: values.moves[move] for move in view.legal_moves if move.ship in ships}
    if not dodges:
        return []
    move = max(dodges, key=lambda each: dodges[each].worth)
    ship, dodge = ships[move.ship], dodges[move]
    parts = tuple(square for square in ship.squares if square not in ship.damage)
    defend = (
        f"Your {ship.name} was just hit, and has {counted(len(parts), 'square')} left. "
        f"For the price of a shot, move it {move.direction}: {dodge.text}."
    )
    bluff = (
        f"The enemy may expect your {ship.name} to dodge. Staying still keeps a shot, "
        "and leaves it free to move next round."
    )
    with_a_shot_less = max(_worth_of_shots(view, values, rest) for rest in combinations(salvo, POINTS - 1))
    third_shot = _worth_of_shots(view, values, salvo) - with_a_shot_less
    options = [_Ranked(third_shot, Tip("bluff", parts, bluff, view))]
    if dodge.worth + expert_prices(view).dodge > 0:  # It saves something, whatever it costs.
        options.append(_Ranked(dodge.worth, Tip("defend", parts, defend, view)))
    return sorted(options, key=lambda each: -each.worth)


# In expected hits given up, and as a share of the best plan's worth.
NEAR_TIE, GOOD, WASTED_SHARE = 0.1, 0.35, 0.25


@dataclass(frozen=True)
class GradedRound:
    round: int
    orders: tuple[Order, ...]
    grade: Grade
    worth: float
    """This counts expected hits: those made, those avoided, and a price on what is learnt."""
    best_worth: float
    better: tuple[Order, ...] | None
    """The best plan, unless these orders were as good."""
    tip: Tip | None
    """A tip that points to an order of `better` which was not given."""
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
