"""Perfect play: the fewest shots on average from a position, and that figure for every next shot.

The layouts that fit are listed, weighed, and framed as a problem for the search. The frame is turned so that
all mirror images are one problem. They then take the same work, so all are within a budget or none is.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from numbers import Real
from typing import NamedTuple

import numpy as np

from seabattle.sea.board import Floats, Integers, Square
from seabattle.sea.chance import pick
from seabattle.sea.chart import Chart, Shading
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, quote
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import View, checked_view
from seabattle.sea_battle.bots import playable
from seabattle.sea_battle.evaluation.search import OutOfReachError, Problem, Search
from seabattle.sea_battle.odds.exact import ExactMap, exact_map
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.odds.position import hits_to_make

Weights = Mapping[Layout | str, float] | Callable[[Layout], float] | Iterable[float]
Spans = tuple[tuple[Square, ...], ...]


def spans(layout: Layout) -> Spans:
    """The same for layouts that differ only by which ship of a length lies where."""
    return tuple(sorted(ship.squares for ship in layout))


def read_weights(given: Weights, view: View, layouts: Mapping[Spans, Layout]) -> dict[Spans, float]:
    """The weight of each of `layouts`. Some are above zero."""
    weights: list[object] = []
    if isinstance(given, Mapping):
        named = defaultdict[Spans, float](float)
        for layout, weight in given.items():
            named[spans(layout_under(view.rules, layout))] += _checked(weight)
        weights = [named[key] for key in layouts]
    elif callable(given):
        weights = [given(layout) for layout in layouts.values()]
    elif is_iterable(given):
        weights = list(islice(given, len(layouts) + 1))
    if len(weights) != len(layouts):
        raise SeaBattleError(
            "weights must be a dict from layout to weight, a function of a layout, or a number for each of "
            f"the {counted(len(layouts), 'layout')} in solve(view).layouts, not {quote(given)}."
        )
    checked = dict(zip(layouts, map(_checked, weights), strict=True))
    if not (heaviest := max(checked.values())):
        raise SeaBattleError("weights gives nothing to any layout that fits this position.")
    return {key: weight / heaviest for key, weight in checked.items()}


def _checked(weight: object) -> float:
    if isinstance(weight, Real | np.bool_) and 0 <= float(weight) < math.inf:
        return float(weight)
    raise SeaBattleError(f"A layout's weight must be a finite number of 0 or more, not {quote(weight)}.")


# Shots that differ by less than this differ only by rounding.
_ROUNDING = 1e-9
_MOST_POSITIONS_KEPT = 20_000
_SQUARES_OF_A_SMALL_BOARD = 25


class Budget(NamedTuple):
    size: int
    """The layouts that fit, times the squares on which they differ. It is known before any search."""
    work: int
    """Work is counted in squares looked at. A million take about a second."""


FULL_BUDGET, QUICK_BUDGET = Budget(7_000, 3_000_000), Budget(2_500, 800_000)
# A position can take more work than one before it, which had more symmetry.
_PLAYING_BUDGET = Budget(FULL_BUDGET.size, 10 * FULL_BUDGET.work)


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Heatmap):
    """What `solve` returns. It draws itself as a map of the shots saved, so the best is brightest."""

    view: View
    name: str
    shots: float
    """The fewest shots on average that sink what is left of the fleet."""
    lost: Floats
    """This rows × cols array has the extra shots on average if that square is next, or zero where fired."""
    best: tuple[Square, ...]
    """Every square that loses nothing."""
    layouts: tuple[Layout, ...]
    """All that fit the view, whatever they weigh. Ships of one length are not told apart."""
    _weights: Mapping[Spans, float]

    _label = "shots saved against the worst square"

    @property
    def values(self) -> Floats:
        """This rows × cols array has the fewest mean shots if that square is next, or zero where fired."""
        return np.where(self.view.targets, self.shots + self.lost, 0)

    @property
    def _saved(self) -> Floats:
        return np.where(self.view.targets, self.lost.max() - self.lost, 0)

    @cached_property
    def bot(self) -> "PerfectBot":
        """A bot that plays perfectly from here on, against the same weights."""
        return PerfectBot(self)

    def __repr__(self) -> str:
        return f"<Perfect play: {self.shots:.4g} shots on average, best at {', '.join(map(str, self.best))}>"

    def _chart(self) -> Chart:
        title = f"Shots saved. The best takes {self.shots:.4g}"
        return replace(super()._chart(), title=title, heat=Shading(self._saved, self._label, "plain"))


class PerfectBot:
    """This bot fires at a square that loses nothing. If the weights prove wrong, layouts count as equal."""

    __name__ = "perfect play"

    def __init__(self, start: Solution) -> None:
        self._weights = start._weights
        self._solved = {start.view.share(): start}

    def __call__(self, view: View, rng: np.random.Generator) -> Square:
        return pick(self.solution(view).best, rng)

    def heatmap(self, view: View) -> Floats:
        """The shots that each square saves against the worst."""
        return self.solution(view)._saved

    def solution(self, view: View) -> Solution:
        """The position solved under this bot's weights."""
        if (marks := playable(view).share()) not in self._solved:
            if len(self._solved) == _MOST_POSITIONS_KEPT:
                self._solved.clear()
            self._solved[marks] = _solved(view, self._weights, _PLAYING_BUDGET)
        return self._solved[marks]


@reported_as("solve")
def solve(view: View, *, weights: Weights | None = None) -> Solution:
    """The fewest shots on average that sink the fleet from here, exactly, and that figure for each next shot.

    Returns `.shots`, `.values` and `.lost` (rows × cols), the `.best` squares, the `.layouts` that fit, and a
    `.bot` that plays on perfectly. It draws itself as a map of the shots saved against the worst square.

    Layouts are equally likely unless there are `weights`: a dict from layout to weight, where one left out
    weighs nothing; a function of a layout; or a number for each of `.layouts`.

    It reaches small boards, and the endgames of large ones. Any other position is refused with the number of
    layouts left: at once if it is plainly too large, and otherwise after a few seconds' work. So is Salvo.

    >>> best = sb.solve(sb.View(sb.Rules(rows=4, cols=4, fleet=[3])))
    >>> best.shots, float(best.values[0, 0])
    (5.625, 6.0)
    """
    layouts = _layouts_within(checked_view(view), FULL_BUDGET)
    return _solved(view, {} if weights is None else read_weights(weights, view, layouts), FULL_BUDGET)


@lru_cache(maxsize=256)
def quick_solution(view: View) -> Solution | None:
    """Solve a position that is small enough to solve in passing, or return None. Salvo never is.

    A game on a small board has few moves, so each can be given all the work that `solve` would do.
    """
    try:
        return None if view.rules.salvo else _solved(view, {}, _quick_budget(view))
    except OutOfReachError:
        return None


def _quick_budget(view: View) -> Budget:
    return FULL_BUDGET if view.rules.rows * view.rules.cols <= _SQUARES_OF_A_SMALL_BOARD else QUICK_BUDGET


def is_perfect(odds: ExactMap, square: Square) -> bool:
    """Whether the square is known to be among `solve`'s best. Most soon lose to the likeliest."""
    view, budget = odds.view, _quick_budget(odds.view)
    if view.rules.salvo or _size(odds) > budget.size:
        return False
    problem, numbers = framed(view, dict.fromkeys(_layouts_within(view, budget), 1.0))
    search, fewest = Search(problem, budget.work), math.inf
    try:
        for rival in sorted(filter(odds.chances.__getitem__, view.unfired), key=lambda s: -odds.chances[s]):
            fewest = min(fewest, search.mean_misses(int(numbers[rival]), limit=fewest))
            if search.mean_misses(int(numbers[square]), limit=fewest + 2 * _ROUNDING) > fewest + _ROUNDING:
                return False
            search.budget = FULL_BUDGET.work  # Few shots are as good as the likeliest, so it is seldom spent.
    except OutOfReachError:
        return False
    return True


def _size(odds: ExactMap) -> float:
    in_doubt = int(((odds.chances > 0) & (odds.chances < 1)).sum())
    return math.inf if odds.layouts is None else odds.layouts * max(in_doubt, 1)


@lru_cache(maxsize=1024)
def _layouts_within(view: View, budget: Budget) -> Mapping[Spans, Layout]:
    """List the layouts in a fixed order. Solving under other weights meets the same positions again."""
    if not view.afloat:
        raise SeaBattleError("Every ship is sunk, so there is nothing left to solve.")
    if view.rules.salvo:
        raise SeaBattleError(
            "Perfect play is not worked out for Salvo, where the best shots depend on how many ships the "
            "shooter will have left."
        )
    odds = exact_map(view)
    if odds.layouts is None or _size(odds) > budget.size:
        raise OutOfReachError(odds.layouts)
    # Drawing until all have turned up takes a few rounds, where listing could meet any number of dead ends.
    found, rng = dict[Spans, Layout](), np.random.default_rng(0)
    while len(found) < odds.layouts:
        found |= {spans(layout): layout for layout in sample_layouts(view, 6 * odds.layouts, rng)}
    return dict(sorted(found.items()))


def _solved(view: View, weights: Mapping[Spans, float], budget: Budget) -> Solution:
    layouts = _layouts_within(view, budget)
    weighed = {key: weights[key] for key in layouts if weights.get(key)} or dict.fromkeys(layouts, 1.0)
    problem, numbers = framed(view, weighed)
    search, misses = Search(problem, budget.work), np.zeros(view.rules.shape)
    for number in np.unique(numbers[view.targets]).tolist():
        misses[numbers == number] = search.mean_misses(number)
    fewest = float(misses[view.targets].min())
    lost = np.where(view.targets & (misses > fewest + _ROUNDING), misses - fewest, 0)
    shots, best = hits_to_make(view) + fewest, tuple(square for square in view.unfired if not lost[square])
    return Solution(view, "Perfect play", shots, lost, best, tuple(layouts.values()), weights)


def framed(view: View, weights: Mapping[Spans, float]) -> tuple[Problem, Integers]:
    """The problem and, rows × cols, the number that it has for each square. Like squares share one."""
    rules, wrecks = view.rules, {wreck.squares for wreck in view.sunk}
    ships = {ship for layout in weights for ship in layout} - wrecks
    # On these squares a hit has told its ship, or would.
    naming_squares = [*view.struck, *view.unfired] if rules.names_hits else []

    def seen_in(numbers: Integers) -> tuple[list[tuple[float, tuple[int, ...]]], int, int]:
        def as_bits(squares: Iterable[Square]) -> int:
            return sum(1 << int(numbers[square]) for square in squares)

        bits = {ship: as_bits(ship) for ship in ships}
        fleets = [tuple(sorted(bits[ship] for ship in layout if ship in bits)) for layout in weights]
        return list(zip(weights.values(), fleets, strict=True)), as_bits(view.hits), as_bits(naming_squares)

    # A frame is the squares' numbers under a turn or flip that leaves the board in its place.
    board = np.arange(rules.rows * rules.cols).reshape(rules.shape)
    boards = [board, board.T] if rules.rows == rules.cols else [board]
    frames = [each[::down, ::across] for each, down, across in product(boards, (1, -1), (1, -1))]
    images = [seen_in(numbers) for numbers in frames]
    keys = [(sorted(weighed), hits, naming) for weighed, hits, naming in images]
    ordered, hits, naming = least = min(keys)
    alike = [place for place, key in enumerate(keys) if key == least]
    number_of = {layout: number for number, layout in enumerate(ordered)}
    numbered = np.array([[number_of[layout] for layout in images[place][0]] for place in alike])
    # Any frame that gives the least key would do as the first, and gives the same symmetries.
    symmetries = np.unique(numbered[:, numbered[0].argsort()], axis=0).tolist()
    ranked, fleets = zip(*ordered, strict=True)
    problem = Problem(rules, fleets, ranked if ranked[0] < ranked[-1] else None, symmetries, hits, naming)
    return problem, np.min([frames[place] for place in alike], axis=0)
