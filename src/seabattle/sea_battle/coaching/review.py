"""The tips for a position, and the review that grades each shot and names the tip that would have helped."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce
from itertools import takewhile
from typing import Literal

import numpy as np

from seabattle.sea.board import Floats, Square, Squares, placements
from seabattle.sea.chart import Chart, PlottableBoard
from seabattle.sea.errors import counted, listed
from seabattle.sea.review import Grade, Review, Tally
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle.evaluation.solving import is_perfect, quick_solution
from seabattle.sea_battle.evaluation.winning import Winning
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.exact import ExactMap, exact_map
from seabattle.sea_battle.odds.layout_counts import count_layouts
from seabattle.sea_battle.odds.layout_samples import STANDARD_ERRORS, Thrower
from seabattle.sea_battle.odds.position import position_of, some_layout_uses
from seabattle.sea_battle.view import ShotResult, View, checked_view

TITLES = {"grid": "Search on a grid", "finish": "Finish what you hit", "spacing": "Spacing", "gap": "Gaps"}
_MOST_SQUARES_NAMED = 4


@dataclass(frozen=True)
class Tip(PlottableBoard):
    """The squares of a grid or finish tip are worth a shot. Those of a spacing or gap tip are water."""

    kind: Literal["grid", "finish", "spacing", "gap"]
    squares: tuple[Square, ...]
    text: str
    view: View = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        vars(self)["squares"] = Squares(self.squares).lettered(self.view.rules.cyrillic)

    @property
    def proves_water(self) -> bool:
        return self.kind in ("spacing", "gap")

    def __str__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea, mark = self.view._chart(), "water" if self.proves_water else "aim"
        return replace(sea, title=TITLES[self.kind], marks={**sea.marks, mark: self.squares})


@reported_as("tips")
def tips(view: View) -> list[Tip]:
    """The tips that apply, the one that matters most first. There is at most one of each kind.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, hits="B7")
    >>> sb.tips(view)[0].kind
    'finish'
    """
    if not checked_view(view).afloat:
        return []
    spacing, gaps = deductions.spacing_and_gaps(view)
    open_squares = [square for square in view.unfired if square not in spacing and square not in gaps]
    finish, grid = _finish(view, open_squares), _grid(view, open_squares)
    water = _water(view, "spacing", spacing), _water(view, "gap", gaps)
    return [tip for tip in ((finish, *water, grid) if finish else (grid, *water)) if tip]


def _grid(view: View, open_squares: list[Square]) -> Tip | None:
    step = deductions.smallest_afloat(view)
    if step == 1 or not open_squares:
        return None
    squares = deductions.search_grids(view, open_squares)[0]
    pattern = "a checkerboard" if step == 2 else f"one diagonal in every {step}"
    text = (
        f"{deductions.the_smallest(view).capitalize()} is {step} long, so {pattern} crosses every ship. "
        f"The shortest such grid has {counted(len(squares), 'square')} left to try. "
        "Try those in open water first, and leave the corners until late."
    )
    return Tip("grid", squares, text, view)


def _finish(view: View, open_squares: list[Square]) -> Tip | None:
    if not view.hits:
        return None
    position, table = position_of(view), placements(view.rules)

    @cache
    def goes_on(hit: Square, square: Square) -> bool:
        """Whether the ship that was hit goes on there in some layout that fits, even under an aim."""
        is_open = square in open_squares or square in view.aimed
        return is_open and some_layout_uses(position, table.over(hit) & table.over(square)) is not False

    leads = [
        lead._replace(targets=targets)
        for lead in deductions.leads(view, goes_on)
        if (targets := tuple(square for square in lead.targets if square not in view.aimed))
    ]
    if not leads:
        return None
    # One ship at a time: the one that was hit last.
    fired = [shot.square for shot in view.history]
    lead = max(leads, key=lambda lead: max(map(fired.index, lead.hits)))
    hits, squares = lead.hits, tuple(sorted(lead.targets))
    name = view.struck.get(hits[0])
    all_hit = table.over(hits[0]) & (position.over_hits.sum(axis=1) == table.length)
    may_have_sunk = view.rules.hides_sinkings and some_layout_uses(position, all_hit) is not False
    if len(hits) > 1 and name:
        clue = f"The {name} was hit on {listed(hits)}, which fixes its line."
    elif len(hits) > 1:
        verb = "suggest" if view.rules.touching else "fix"
        clue = f"The hits from {hits[0]} to {hits[-1]} {verb} a line."
    elif not name and len(line := _joined_hits(view, hits[0])) > 1:
        are = "may be" if view.rules.hides_sinkings else "are"
        clue = f"Both ends of the line are blocked, so those hits {are} on different ships."
        squares = tuple(sorted({aim for each in leads if each.hits[0] in line for aim in each.targets}))
    else:
        goes = "may go" if may_have_sunk else "goes"
        clue = f"The {name or 'ship'} hit on {hits[0]} {goes} on through one of its neighbours."
    where = listed(squares, "or") if len(squares) <= _MOST_SQUARES_NAMED else "a marked square beside a hit"
    doubt = " A ship sinks unannounced, so there may be no more of it." if may_have_sunk else ""
    return Tip("finish", squares, f"{clue} Try {where}.{doubt}", view)


def _joined_hits(view: View, start: Square) -> set[Square]:
    joined, new = set[Square](), {start}
    while new:
        joined |= new
        new = {near for hit in new for near in view.rules.around(hit) if near in view.hits} - joined
    return joined


def _water(
    view: View, kind: Literal["spacing", "gap"], reasons: Mapping[Square, deductions.Proof]
) -> Tip | None:
    if not reasons:
        return None
    latest = view.history[-1].square if view.history else Square(0, 0)
    example = min(reasons, key=lambda s: abs(s.row - latest.row) + abs(s.column - latest.column))
    others = len(reasons) - 1
    rest = f", and so {'is' if others == 1 else 'are'} {others} more" if others else ""
    return Tip(kind, tuple(reasons), f"{reasons[example]}. It is water{rest}.", view)


# A shot with these shares of the best probability is best too, or good.
NEAR_TIE, GOOD = 0.97, 0.8
# A sampled grade is settled once it is this many standard errors from the next grade.
_SETTLED, _MOST_BATCHES, _THROWS_IN_A_BATCH = 3, 12, 50_000
# A poor shot still rules something out. At this rate the costs add up to the shots by which Medium and Easy
# fall behind, as `make bench ARGS=progress` shows.
_COST_OF_INACCURACY = 0.45


@dataclass(frozen=True)
class GradedShot:
    square: Square
    grade: Grade
    chance: float
    best_chance: float
    better: Square | None
    """The likeliest square, unless the shot was best."""
    tip: Tip | None
    """A tip that proves the shot to be water, or else one whose squares include `better`."""
    view: View = field(repr=False)
    """This is the view from before the shot."""
    _perfect: bool = field(default=False, repr=False, compare=False)
    """Whether the solver found it perfect, although it was not the likeliest."""
    _sampled: bool = field(default=False, repr=False, compare=False)

    @cached_property
    def lost(self) -> float | None:
        """The shots that it cost on average, against perfect play. None where that is out of reach."""
        solution = quick_solution(self.view)
        return float(solution.lost[self.square]) if solution else None

    @property
    def worth(self) -> float:
        """Its probability of a hit. A perfect shot is worth as much as the likeliest."""
        return self.best_chance if self._perfect else self.chance

    def __str__(self) -> str:
        """The grade, and the reason for it."""
        if not ((solution := quick_solution(self.view)) or self._perfect):
            return self._by_probability()
        if solution and self.lost:
            perfect = self.better if self.better in solution.best else solution.best[0]
            cost = f"{self.lost:.2f} shots" if self.lost >= 0.005 else "under 0.01 shots"
            loss = f"{self.square} cost {cost} on average: perfect play fires at {perfect}."
            if self.grade == "best":
                return f"{self.square} was among the likeliest squares, at {self.chance:.1%}. But {loss}"
            return f"{self._by_probability()} {loss}"
        return (
            f"{self.square} was best: no shot sinks the fleet sooner on average. Its probability of a hit "
            f"was {self.chance:.1%}, and the likeliest square's {self.best_chance:.1%}."
        )

    def _by_probability(self) -> str:
        own, most = (f"{'about ' * self._sampled}{each:.1%}" for each in (self.chance, self.best_chance))
        if self.best_chance == 0:
            return f"{self.square} was a spare shot: the rest of its salvo covered every possible square."
        if self.grade == "wasted":
            why = proven_water(self.view).get(self.square) or "No layout that fits puts a ship there"
            return f"{self.square} was wasted. {why}. {self.better} had {most}."
        had = f"{self.square} was {self.grade}: its probability of a hit was {own}"
        if self.chance < {"best": NEAR_TIE, "good": GOOD}.get(self.grade, 0) * self.best_chance:
            return f"{had}. The likeliest square had {most}, but sampled odds are rough."
        if self.better is None:
            return f"{had}, and the likeliest square's {most}."
        share = f"{'at least' if self.grade == 'good' else 'under'} {GOOD:.0%} of"
        advice = f" Tip: {TITLES[self.tip.kind].lower()}." if self.tip else ""
        return f"{had}, {share} {self.better}'s, which was {most}.{advice}"


def graded(view: View, square: Square) -> GradedShot:
    """A shot that is known to be perfect is best. Any other goes by its probability of a hit alone."""
    odds = exact_map(view)
    chances, doubt = odds.chances, 0.0
    if odds.error and square not in odds.best:  # A shot at the map's own frame is never marked down.
        chances, doubt = _sampled_further(odds, square)
    chance, best = float(chances[square]), float(chances.max())
    perfect = 0 < chance < best and is_perfect(odds, square)
    grade: Grade
    # A sample that never met a ship on the square does not prove that none can be there.
    if chance == 0 < best and (odds.exact or why_wasted(view, square)):
        grade = "wasted"
    elif chance >= NEAR_TIE * best - doubt or perfect:
        return GradedShot(square, "best", chance, best, None, None, view, perfect, not odds.exact)
    else:
        grade = "good" if chance >= GOOD * best - doubt else "inaccurate"
    better, tip = _lesson(view, square, odds.best)
    return GradedShot(square, grade, chance, best, better, tip, view, _sampled=not odds.exact)


def _sampled_further(odds: ExactMap, square: Square) -> tuple[Floats, float]:
    """Sample more while the square's grade is in doubt. Also gives the standard error of its shortfall."""
    view, chances, rng = odds.view, odds.chances, np.random.default_rng(1)
    covers, thrower = placements(view.rules).covers, Thrower(position_of(view))
    # The map is as good as this many independent fleets.
    fleets = float((chances * (1 - chances)).max()) * (STANDARD_ERRORS / odds.error) ** 2 + 1
    for _ in range(_MOST_BATCHES):
        error = math.sqrt(2 * chances[square] * (1 - chances[square]) / fleets)
        to_next_grade = min(abs(chances[square] - share * chances.max()) for share in (NEAR_TIE, GOOD))
        if to_next_grade > _SETTLED * error or not thrower.ready:
            break
        thrown = thrower.throw(_THROWS_IN_A_BATCH, rng)
        found = (np.bincount(thrown.ravel(), minlength=len(covers)) @ covers).reshape(view.rules.shape)
        chances = (fleets * chances + found * view.targets) / (fleets + len(thrown))
        fleets += len(thrown)
    return chances, error


def _lesson(view: View, square: Square, likeliest: tuple[Square, ...]) -> tuple[Square, Tip | None]:
    """A likeliest square, with a tip that proves the shot to be water or else leads to that square."""
    advice = tips(view)
    for tip in advice:
        if tip.proves_water and square in tip.squares:
            return likeliest[0], tip
    for tip in advice[:1]:  # Only the top tip is what to do now: with a ship wounded, the grid can wait.
        found = [each for each in likeliest if each in tip.squares]
        if found and square not in tip.squares:
            return found[0], tip
    return likeliest[0], None


def why_wasted(view: View, square: Square) -> str | None:
    """Why no ship can be on an unfired square, if that can be shown within the budget for counting."""
    if reason := proven_water(view).get(square):
        return reason.text
    position, over = position_of(view), placements(view.rules).over(square)
    fits = some_layout_uses(position, over)
    if fits is None:  # On a crowded board the search may give up, and then only counting can tell.
        odds = count_layouts(position)
        fits = odds is None or bool(odds.through[over].any())
    return None if fits else f"No layout of the ships left puts one on {square}"


@dataclass(frozen=True, repr=False)
class ShotReview(Review[GradedShot]):
    shots: tuple[GradedShot, ...]
    hits: tuple[bool, ...]
    winning: Winning | None = field(default=None, compare=False)
    """The chance of winning through the game. None for one side's shots alone."""
    _ungraded: int = 0

    move_noun = "shot"

    @property
    def caveat(self) -> str:
        assumed = "This takes every layout as equally likely, and the likeliest square as the best shot."
        if any(shot.view.rules.salvo for shot in self.shots):
            return f"{assumed} It gives no credit for spreading a salvo, though that can pay."
        return f"{assumed} With few layouts left, a shot that sinks the fleet soonest is best too."

    @property
    def moves(self) -> tuple[GradedShot, ...]:
        return self.shots

    @property
    def tallies(self) -> list[Tally]:
        shots = zip(self.hits, self.shots, strict=True)
        return [Tally(hit - shot.chance, shot.worth, shot.best_chance) for hit, shot in shots]

    def _costs(self) -> dict[str, float]:
        """The shots that mistakes cost, roughly, by the kind of drill that practises each."""
        costs: dict[str, float] = {}
        for shot in self.worst(len(self.shots)):
            kind = "finish" if shot.view.hits else "best"
            if shot.tip and shot.tip.proves_water:
                kind = shot.tip.kind
            cost = 1 if shot.grade == "wasted" else _COST_OF_INACCURACY * (1 - shot.chance / shot.best_chance)
            costs[kind] = costs.get(kind, 0.0) + cost
        return costs

    def _columns(self) -> dict[str, list[object]]:
        return {
            "square": [str(shot.square) for shot in self.shots],
            "hit": list(self.hits),
            "chance": [shot.chance for shot in self.shots],
            "best_chance": [shot.best_chance for shot in self.shots],
            "better": [shot.better and str(shot.better) for shot in self.shots],
            "lost": [math.nan if shot.lost is None else shot.lost for shot in self.shots],
        }


def review_of(final: View, winning: Winning | None = None) -> ShotReview:
    *_, whole = reviewing(final)
    return replace(whole, winning=winning)


def reviewing(final: View) -> Iterator[ShotReview]:
    """The review so far, after each shot. The endgame needs the solver, so the slowest grades come last."""
    hits, shots = tuple(shot.result != ShotResult.MISS for shot in final.history), list[GradedShot]()
    for number, shot in enumerate(final.history):
        if shots:
            yield ShotReview(tuple(shots), hits[:number], _ungraded=len(hits) - number)
        shots.append(graded(view_for_grading(final, number), shot.square))
    yield ShotReview(tuple(shots), hits)


def view_for_grading(final: View, number: int) -> View:
    """Give the view before that shot. The rest of its salvo is aimed at, so their order is not graded."""
    later = takewhile(lambda shot: shot.place_in_salvo, final.history[number + 1 :])
    return reduce(View.aiming_at, [shot.square for shot in later], final.before(number))
