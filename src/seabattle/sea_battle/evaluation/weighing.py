"""The layouts that fit a view, listed, and the weights that a user gives them."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from seabattle.sea.errors import SeaBattleError, counted, is_iterable, quote
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.squares import Square
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.view import View

Weights = Mapping[Any, float] | Callable[[Layout], float] | Iterable[float]
Spans = tuple[tuple[Square, ...], ...]


def spans(layout: Layout) -> Spans:
    """The same for layouts that differ only by which ship of a length lies where."""
    return tuple(sorted(ship.squares for ship in layout))


def every_layout(view: View, count: int) -> tuple[Layout, ...]:
    """The `count` layouts that fit, in a fixed order.

    Drawing until all have turned up takes a few times `count` draws, where listing could meet any number of
    dead ends.
    """
    found, rng = dict[Spans, Layout](), np.random.default_rng(0)
    while len(found) < count:
        found |= {spans(layout): layout for layout in sample_layouts(view, 6 * count, rng)}
    return tuple(found[key] for key in sorted(found))


def read_weights(given: Weights, view: View, layouts: Sequence[Layout]) -> dict[Spans, float]:
    """The weight of each of `layouts`. Some are above zero."""
    weights: list[Any] = []
    if isinstance(given, Mapping):
        named = defaultdict[Spans, float](float)
        for layout, weight in given.items():
            named[spans(layout_under(view.rules, layout))] += _checked(weight)
        weights = [named[spans(layout)] for layout in layouts]
    elif callable(given):
        weights = [given(layout) for layout in layouts]
    elif is_iterable(given):
        weights = list(islice(given, len(layouts) + 1))
    if len(weights) != len(layouts):
        raise SeaBattleError(
            "weights must be a dict from layout to weight, a function of a layout, or a number for each of "
            f"the {counted(len(layouts), 'layout')} in solve(view).layouts, not {quote(given)}."
        )
    if not (heaviest := max(map(_checked, weights))):
        raise SeaBattleError("weights gives nothing to any layout that fits this position.")
    return {spans(layout): float(weight) / heaviest for layout, weight in zip(layouts, weights, strict=True)}


def _checked(weight: Any) -> float:
    if isinstance(weight, Real | np.bool_) and 0 <= float(weight) < math.inf:
        return float(weight)
    raise SeaBattleError(f"A layout's weight must be a finite number of 0 or more, not {quote(weight)}.")
