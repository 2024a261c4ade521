"""Tips T1 to T4 for one position, in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from seabattle.sea.board import Square, Squares
from seabattle.sea.chart import Chart, PlottableBoard
from seabattle.sea.errors import counted, listed
from seabattle.sea.placements import placements
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.position import position_of, some_layout_uses
from seabattle.sea_battle.view import View, checked_view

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
