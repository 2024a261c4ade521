"""Armada's tips for one position, and the review of one seat's game, round by round.

Tips put into words the plan that a review values most. Both claim only what the view supports.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from seabattle.armada.bots.valuation import Plan, orders_of, valuation, worth
from seabattle.armada.game import Game
from seabattle.armada.odds.belief import about_enemy, index_of, shape
from seabattle.armada.odds.tracker import forecast, track
from seabattle.armada.rules import RULES, Fire, Move, Order, Sonar, Vessel, block, described
from seabattle.armada.view import Result, View, checked_view
from seabattle.sea.board import Square, Squares
from seabattle.sea.chart import Chart, PlottableBoard
from seabattle.sea.errors import counted, listed
from seabattle.sea.placements import Floats
from seabattle.sea.review import Grade, Review, Tally
from seabattle.sea.supervision import reported_as

TITLES = {
    "lead": "Lead your shots",
    "near": "Follow near misses",
    "wounded": "Hunt the wounded",
    "defend": "Defend",
    "bluff": "Bluff",
}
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
    values = valuation(view)
    plans = values.plans(list(values.moves.values()))
    plan = next(each for each in plans if not any(isinstance(choice.order, Sonar) for choice in each))
    plan = values.appraise(view.check(orders_of(plan)))
    chances = forecast(view).chances.round(6)
    salvo = sorted((o.square for o in orders_of(plan) if isinstance(o, Fire)), key=lambda s: (-chances[s], s))
    return [*_defend(view, plan, salvo), *_attack(view, salvo, chances), *_bluff(view, plan)]


def _attack(view: View, salvo: list[Square], chances: Floats) -> list[Tip]:
    """Share the salvo, which comes likeliest first, among the clues. The first tip then marks all of it."""
    if not salvo:
        return []
    wounded = _wounded(view, salvo)
    left = [square for square in salvo if not (wounded and square in wounded.squares)]
    free = [square for square in _latest(view, "hit", "burning") if not _stuck(view, square)[0]]
    found = _within(_REACH, free) | _heard(view)
    near = _near(view, [square for square in left if square not in found])
    lead = _lead(view, free, tuple(square for square in left if not (near and square in near.squares)))
    first, *rest = sorted(filter(None, (wounded, lead, near)), key=lambda tip: salvo.index(tip.squares[0]))
    spread = len(salvo) > 1 and [chances[aim] for aim in salvo] != sorted(chances.flat)[::-1][: len(salvo)]
    return [
        replace(
            first, squares=tuple(salvo), text=f"{first} Fire at {listed(salvo)}.{_WHY_SPREAD * int(spread)}"
        ),
        *(replace(tip, text=f"{tip} That is the reason to fire at {listed(tip.squares)}.") for tip in rest),
    ]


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


def _best_around(clues: list[Square], salvo: list[Square]) -> tuple[Square, ...]:
    region = _within(_REACH, clues)
    return tuple(square for square in salvo if square in region)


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


def _wounded(view: View, salvo: list[Square]) -> Tip | None:
    stuck = {square: _stuck(view, square) for square in _latest(view, "hit", "burning")}
    square = max(stuck, key=stuck.__getitem__, default=None)
    if square is None:
        return None
    proved, probability = stuck[square]
    targets = _best_around([square], salvo)
    if probability < _WORTH_SAYING or not targets:
        return None
    text = (
        f"The ship on {square} is stuck: it is damaged, and it must have moved last round."
        if proved
        else f"The ship on {square} is damaged, and cannot move if it moved last round: "
        f"about {min(probability, 0.99):.0%} likely."
    )
    return Tip("wounded", targets, text, view)


def _near(view: View, salvo: list[Square]) -> Tip | None:
    # A near miss that a new wreck accounts for is no lead.
    new_wrecks = {square for report in view.reports[-1:] for ship in report.sunk for square in ship.squares}
    near = [square for square in _latest(view, "near") if new_wrecks.isdisjoint(RULES.around(square))]
    if not (targets := _best_around(near, salvo)):
        return None
    text = f"A ship was next to {listed(_behind(targets, near))}, and may be one square further now."
    return Tip("near", targets, text, view)


def _lead(view: View, free: list[Square], targets: tuple[Square, ...]) -> Tip | None:
    """`free` are the squares where a ship that may move was just found."""
    if not targets:
        return None
    if not view.reports:
        text = "Nothing is known yet, and ships most often lie in the middle."
        return Tip("lead", targets, text, view, "Open in the middle")
    reasons = []
    if found := _behind(targets, free):
        reasons.append(f"What you found on {listed(found)} may move before your shots land.")
    if _heard(view).intersection(targets):
        [ping] = view.reports[-1].pings
        reasons.append(f"Sonar on {ping.square} heard {counted(ping.count, 'ship square')}.")
    title = TITLES["lead"] if found else "Follow the sonar" if reasons else "Follow the forecast"
    text = " ".join(reasons) or "The heatmap weighs all the results so far, and allows for moves."
    return Tip("lead", targets, text, view, title)


def _just_hit(view: View) -> list[Vessel]:
    struck = {s.square for report in view.reports[-1:] for s in report.incoming if s.result == "hit"}
    return [ship for ship in view.ships if struck.intersection(ship.squares)]


def _whole(ship: Vessel) -> tuple[Square, ...]:
    return tuple(square for square in ship.squares if square not in ship.damage)


def _defend(view: View, plan: Plan, salvo: list[Square]) -> list[Tip]:
    ships, squares, sentences = {ship.name: ship for ship in view.ships}, list[Square](), []
    for order, _, why in plan:
        if isinstance(order, Move):
            ship = ships[order.ship]
            squares += _whole(ship)
            if ship in _just_hit(view):
                left = counted(len(_whole(ship)), "square")
                sentences.append(f"Your {ship.name} was just hit, and has {left} left.")
            sentences.append(f"For the price of a shot, move your {ship.name} {order.direction}: {why}.")
    if salvo:
        sentences.append(f"Fire at {listed(salvo)}.")
    return [Tip("defend", tuple(squares), " ".join(sentences), view)] if squares else []


def _bluff(view: View, plan: Plan) -> list[Tip]:
    """Advise a ship that was just hit and could dodge, if the plan leaves it where it is."""
    staying = {move.ship for move in view.legal_moves}
    staying -= {order.ship for order in orders_of(plan) if isinstance(order, Move)}
    if not (ship := next((ship for ship in _just_hit(view) if ship.name in staying), None)):
        return []
    text = (
        f"The enemy may expect your {ship.name} to dodge. Staying still keeps a shot, "
        "and leaves it free to move next round."
    )
    return [Tip("bluff", _whole(ship), text, view)]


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
    tip = tips(view)[0] if better and not any(isinstance(order, Sonar) for order in better) else None
    expected = float(sum(chances[order.square] for order in orders if isinstance(order, Fire)))
    return GradedRound(view.round, tuple(orders), grade, own, most, better, tip, expected, view)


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
