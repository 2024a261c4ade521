"""Flips through fleets that could be out there, beside their running average and the exact map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.play.inspector import InspectedBoard
from seabattle.play.screens import drawing
from seabattle.play.screens.locking import Timer
from seabattle.play.screens.wire import Pending
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle.odds.exact import ExactMap
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.page.heat import exact_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import View

FLEETS = 2000
SECONDS_A_FLIP = 0.45
# The first few come one by one, and then ever more go by between one picture and the next.
_GROWTH = 1.25


class _Samples(NamedTuple):
    layouts: list[Layout]
    totals: NDArray[np.int64]
    """fleets × rows × cols: how many of the fleets so far have a ship on each square."""


class FleetShow:
    def __init__(self, screen: PositionEditor) -> None:
        self._screen, self._timer = screen, Timer(screen.scheduler)
        self.on, self.paused, self._seen = False, False, 1

    def turn(self, on: bool, *, paused: bool = False) -> None:
        if on != self.on:
            self._seen = 1
        self.on, self.paused = on, paused
        self._timer.cancel()

    def step(self) -> None:
        """Pause, and show the very next fleet."""
        with self._screen.change():
            self.turn(self.on, paused=True)
            self._seen = min(self._seen + 1, FLEETS)

    def restart(self) -> None:
        self._seen = 1
        self._timer.cancel()

    def scene(self, odds: ExactMap | Pending | None) -> tuple[str, list[InspectedBoard]]:
        view = self._screen.view
        exact, fleet, average = (sea(view, latest=False) for _ in range(3))
        samples, status = self._screen.background.get("fleets", _sample, view), "Dealing fleets that fit…"
        if isinstance(samples, _Samples) and isinstance(odds, ExactMap):
            shares = samples.totals[self._seen - 1] / self._seen * view.targets
            fleet, exact.heat = sea(view, samples.layouts[self._seen - 1], latest=False), exact_heat(odds)
            average.heat = drawing.heat(
                "Average", "The share of those fleets with a ship here.", shares, "share"
            )
            average.heat.top = float(odds.chances.max())
            status = (
                f"After {counted(self._seen, 'fleet')}, each as likely as the next, the average is within "
                f"{100 * abs(shares - odds.chances).max():.1f} percentage points of the exact map "
                "on every square."
            )
            if self._seen < FLEETS and not (self.paused or self._timer.pending):
                self._timer.set(SECONDS_A_FLIP, lambda: self._screen.run_and_publish(self._flip))
        exact.tally, fleet.tally, average.tally = "", f"number {self._seen:,}", f"of {self._seen:,}"
        titles = "Exact odds", "A possible fleet", "Running average"
        return status, list(map(InspectedBoard, titles, (exact, fleet, average)))

    def _flip(self) -> None:
        self._seen = min(max(self._seen + 1, int(self._seen * _GROWTH)), FLEETS)


def _sample(view: View) -> _Samples:
    layouts = sample_layouts(view, FLEETS, 0)
    return _Samples(layouts, np.cumsum([layout.grid for layout in layouts], axis=0))
