"""Where a set of fleets lies, beside where fleets placed at random would."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from seabattle.sea.board import Floats
from seabattle.sea.chance import margin
from seabattle.sea.chart import Chart, Shading, plot, png
from seabattle.sea.errors import SeaBattleError, counted, flag, is_iterable, listed, quote
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.slow_imports import Axes
from seabattle.sea_battle import View
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.rules import Rules, given_layout

MOST_FLEETS = 100_000
_MOST_REASONS, _MOST_NAMES = 30, 1000


@dataclass(frozen=True, eq=False, repr=False)
class Occupancy:
    """What `sb.occupancy` returns. It shows itself as its two maps and their difference."""

    fleets: int
    shares: Floats
    """This rows × cols array has the share of the fleets that have a ship on each square."""
    expected: Floats
    """The same if every layout were equally likely."""
    rim: float
    """The share of ship squares that lie in an outside row or column."""
    rim_margin: float
    """Half the width of its 95% interval."""
    expected_rim: float
    skipped: dict[object, str]
    """With `skip_bad`, the reason for each fleet that was left out, by its name or number."""

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw `shares` on `ax`, or on a new pyplot figure, and return the axes."""
        return plot(self._charts()[0], ax)

    def __repr__(self) -> str:
        low, high = max(self.rim - self.rim_margin, 0), min(self.rim + self.rim_margin, 1)
        spread = f" (95% interval: {low:.0%} to {high:.0%})" if self.fleets > 1 else ""
        return (
            f"In {counted(self.fleets, 'fleet')}, {self.rim:.0%} of ship squares lie on the rim{spread}. "
            f"Fleets placed at random have {self.expected_rim:.0%} there."
            + (f" Left out, as illegal: {_names(list(self.skipped))}." if self.skipped else "")
        )

    def _charts(self) -> list[Chart]:
        rows, cols = self.shares.shape
        top, label = float(max(self.shares.max(), self.expected.max())), "fleets with a ship here"
        maps = {
            f"Your {counted(self.fleets, 'fleet')}": Shading(self.shares, label, vmax=top),
            "Fleets placed at random": Shading(self.expected, label, vmax=top),
            "The difference": Shading(self.shares - self.expected, "more, or fewer, than at random"),
        }
        return [Chart(rows, cols, title, heat=heat) for title, heat in maps.items()]

    def _repr_png_(self) -> bytes:
        return png(self._charts(), repr(self))


def occupancy(layouts: Iterable[object], *, rules: Rules | None = None, skip_bad: bool = False) -> Occupancy:
    """Where these fleets lie, beside where chance would put them.

    `layouts` is a list of up to 100,000 layouts or their text, or a dict or a table's column of them by
    student. Empty entries are left out. `rules` defaults to the first layout's, or the standard ones.
    Illegal fleets are refused all at once, by name or number. With `skip_bad` they are left out, and
    `.skipped` has the reasons.

    Returns `.fleets`, the arrays `.shares` and `.expected`, and the shares of ship squares on the outside
    rows and columns: `.rim`, with `.rim_margin`, and `.expected_rim`.

    >>> found = sb.occupancy({"Ann": "A1-B1", "Bo": "A1-A2"}, rules=sb.Rules(rows=3, cols=3, fleet=[2]))
    >>> found.fleets, float(found.shares[0, 0]), found.rim
    (2, 1.0, 1.0)
    """
    skip_bad = flag(skip_bad, "skip_bad")
    fleets, faults = _read_fleets(layouts, rules)
    if faults and not (skip_bad and fleets):
        lines = [f"Fleet {quote(name)}: {reason}" for name, reason in faults[:_MOST_REASONS]]
        if rest := faults[_MOST_REASONS:]:
            lines.append(f"Also illegal: {_names([name for name, _ in rest])}.")
        if fleets:
            lines.append(f"To go on with the other {counted(len(fleets), 'fleet')}, add skip_bad=True.")
        raise SeaBattleError("\n".join(lines))
    if not fleets:
        raise SeaBattleError(
            "There are no fleets to count. Give one or more, such as 'A1-E1 A3-D3 A5-C5 A7-C7 A9-B9'."
        )
    board = fleets[0].rules  # Armada's will do too.
    empty = View(Rules(rows=board.rows, cols=board.cols, fleet=board.fleet, touching=board.touching))
    expected = exact_map(empty).chances
    grids = np.array([fleet.grid for fleet in fleets])  # fleets × rows × cols
    shares, on_rim = grids.mean(axis=0), 1 - grids[:, 1:-1, 1:-1].sum(axis=(1, 2)) / sum(board.lengths)
    rim, expected_rim = float(on_rim.mean()), float(1 - expected[1:-1, 1:-1].sum() / expected.sum())
    return Occupancy(len(fleets), shares, expected, rim, margin(on_rim), expected_rim, dict(faults))


def _read_fleets(layouts: object, rules: Rules | None) -> tuple[list[Layout], list[tuple[object, str]]]:
    if isinstance(layouts, Layout):
        layouts = [layouts]
    elif isinstance(layouts, str):
        layouts = layouts.splitlines()
    if hasattr(layouts, "columns"):
        raise SeaBattleError("Give the table's one column of fleets, as in table['fleet'].")
    if not is_iterable(layouts):
        raise SeaBattleError(f"layouts must be a list of layouts or their text, not {quote(layouts)}.")
    named = layouts.items() if hasattr(layouts, "items") else enumerate(layouts, start=1)
    entries = list(islice(named, MOST_FLEETS + 1))
    if len(entries) > MOST_FLEETS:
        raise SeaBattleError(f"occupancy takes at most {MOST_FLEETS:,} fleets.")
    fleets, faults = list[Layout](), list[tuple[object, str]]()
    for name, entry in entries:
        # pandas reads an empty cell as NaN, NA or NaT, by the type of its column.
        if entry is None or str(entry).strip() in ("", "nan", "<NA>", "NaT"):
            continue
        try:
            fleets.append(layout_under(fleets[0].rules, entry) if fleets else given_layout(entry, rules))
        except SeaBattleError as error:
            faults.append((name, str(error)))
    return fleets, faults


def _names(names: list[object]) -> str:
    more = [f"{len(names) - _MOST_NAMES:,} more"] if len(names) > _MOST_NAMES else []
    return listed([*map(quote, names[:_MOST_NAMES]), *more])
