"""One position, with two bots' maps and their difference."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from seabattle.play.inspector import InspectedBoard, InspectorScreen, InspectorSnapshot
from seabattle.play.levels import Level
from seabattle.play.wire import NextQuestion
from seabattle.screens import drawing
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, Timer, on
from seabattle.screens.wire import Heat, Pending
from seabattle.sea.board import Square
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.heatmap import Heatmap, top_squares
from seabattle.sea.layout import Layout
from seabattle.sea.placements import indices
from seabattle.sea_battle.explaining import Explanation, explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.kind import KIND_ID
from seabattle.sea_battle.odds.exact import ExactMap, exact_map
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.page.heat import exact_heat, explained_heat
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
        self._screen, self._timer = screen, Timer(screen)
        self.on, self.paused, self._seen = False, False, 1

    def turn(self, on: bool, *, paused: bool = False) -> None:
        if on != self.on:
            self._seen = 1
        self.on, self.paused = on, paused
        self._timer.cancel()

    def step(self) -> None:
        """Pause, and show the very next fleet."""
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
                f"{100 * abs(shares - odds.chances).max():.1f} percentage points of the first map "
                "on every square."
            )
            if self._seen < FLEETS and not (self.paused or self._timer.pending):
                self._timer.set(SECONDS_A_FLIP, self._flip)
        exact.tally, fleet.tally, average.tally = "", f"number {self._seen:,}", f"of {self._seen:,}"
        titles = getattr(odds, "name", "Exact odds"), "A possible fleet", "Running average"
        return status, list(map(InspectedBoard, titles, (exact, fleet, average)))

    def _flip(self) -> None:
        self._seen = min(max(self._seen + 1, int(self._seen * _GROWTH)), FLEETS)


def _sample(view: View) -> _Samples:
    layouts = sample_layouts(view, FLEETS, 0)
    return _Samples(layouts, np.cumsum([layout.grid for layout in layouts], axis=0))


class ShownPosition(NamedTuple):
    view: View
    caption: str = ""
    shots: tuple[Square | None, Square | None] = (None, None)
    """Where each bot really fired, if that is known."""


class ShotInspector(PositionEditor, InspectorScreen):
    """With no second level, the first is set beside the exact odds."""

    def __init__(
        self, levels: Sequence[Level], positions: Sequence[ShownPosition], scheduler: Scheduler
    ) -> None:
        super().__init__(positions[0].view, scheduler)
        self.levels, self.positions, self._fleets = levels, positions, FleetShow(self)

    def show_step(self) -> None:
        self.show(self.positions[self.step].view)

    @on(wire.ShowFleets)
    def show_fleets(self, _: Connection, command: wire.ShowFleets) -> None:
        self._fleets.turn(command.value, paused=command.paused)

    @on(NextQuestion)
    def next_fleet(self, *_: object) -> None:
        self._fleets.step()

    def charts(self) -> list[Chart]:
        maps: list[Heatmap] = [level.explained(explain, self.view) for level in self.levels]
        first, second = map(scaled, [*maps, exact_map(self.view)][:2])
        charts = first._chart(), second._chart(), dataclasses.replace((first - second)._chart(), best=())
        return [
            dataclasses.replace(each, title=title) for each, title in zip(charts, self._titles, strict=True)
        ]

    def become(self, view: View) -> None:
        super().become(view)
        self._fleets.restart()

    def scene(self, who: Connection) -> InspectorSnapshot:
        view, position = self.view, self.positions[self.step]
        if position.view != view:
            position = ShownPosition(view, "Your own position.")
        odds = self.background.get("odds", odds_or_refusal, view)
        status, faults, notes = position.caption or "Tap a board to mark shots.", [], list[str]()
        if isinstance(odds, SeaBattleError):
            status, faults = str(odds), indices(odds.squares, view.rules)
            boards = [InspectedBoard(title, sea(view, latest=False)) for title in self._titles]
        elif self._fleets.on:
            status, boards = self._fleets.scene(odds)
        else:
            boards, notes = self._compared(position, odds)
        return InspectorSnapshot(
            rows=view.rules.rows,
            cols=view.rules.cols,
            status=status,
            kind=KIND_ID,
            boards=boards,
            notes=notes,
            step=self.step,
            steps=len(self.positions),
            fleets=self._fleets.on,
            fleets_paused=self._fleets.paused,
            editor=self.editor_state(faults),
        )

    @property
    def _titles(self) -> list[str]:
        second = self.levels[1].title if len(self.levels) > 1 else "Exact odds"
        return [self.levels[0].title, second, "Difference"]

    def _compared(
        self, position: ShownPosition, odds: ExactMap | Pending | None
    ) -> tuple[list[InspectedBoard], list[str]]:
        view = position.view
        maps: list[Heatmap | Pending | None] = [
            self.background.get(f"bot {number}", level.explained, explain, view, queue=level.queue)
            for number, level in enumerate(self.levels)
        ]
        first, second = [*maps, odds][:2]
        heats: list[Heat | Pending | None] = [_scaled_heat(first), _scaled_heat(second), Pending()]
        if isinstance(first, Heatmap) and isinstance(second, Heatmap):
            note = f"+ where {self._titles[0]} rates a square higher, and − where {self._titles[1]} does."
            heats[2] = replace(
                drawing.heatmap(scaled(first) - scaled(second), note), name="Points", format="points", best=[]
            )
        elif first is None or second is None:
            heats[2] = None
        boards = []
        for title, heat, shot in zip(self._titles, heats, [*position.shots, None], strict=True):
            boards.append(InspectedBoard(title, sea(view, latest=False)))
            boards[-1].sea.heat, boards[-1].sea.tally = heat, ""
            boards[-1].sea.aims = indices([shot], view.rules) if shot else []
        known = odds if isinstance(odds, ExactMap) else None
        return boards, [_note(why, known) for why in maps if isinstance(why, Explanation)]


def positions_in(game: Game, seat: int) -> list[ShownPosition]:
    history, name = game.view(seat).history, game.names[seat]
    positions = [
        ShownPosition(
            game.view(seat).before(number),
            f"Before shot {number + 1}, which {name} fired at {shot.square}.",
        )
        for number, shot in enumerate(history)
    ]
    if game.winner != seat or game.resigned is not None:
        positions.append(ShownPosition(game.view(seat), "After the last shot."))
    return positions


def odds_or_refusal(view: View) -> ExactMap | SeaBattleError:
    try:
        return exact_map(view) if view.afloat else SeaBattleError("The whole fleet is sunk.")
    except SeaBattleError as refusal:
        return refusal


def scaled(heat: Heatmap) -> Heatmap:
    """Bots score in units of their own, so each map becomes a share of its top score."""
    values, targets = heat.values, heat.view.targets
    shifted = values - values[targets].min(initial=0)
    shares = Heatmap(heat.view, shifted / (shifted[targets].max(initial=0) or 1), heat.name)
    shares._unit, shares._label = "percent", "share of the top score"
    return shares


def _scaled_heat(heat: Heatmap | Pending | None) -> Heat | Pending | None:
    if not isinstance(heat, Heatmap):
        return heat
    drawn = drawing.heatmap(scaled(heat), "The best square is set to 100. Point at one for its own number.")
    drawn.name = ""  # The note says what it is, and a third of the page has no room for a name too.
    own = explained_heat(heat, "") if isinstance(heat, Explanation) else drawing.heatmap(heat, "")
    drawn.parts = [*drawing.plain({own.value_name: heat.values}), *own.parts]
    drawn.countable = own.countable
    return drawn


def _note(why: Explanation, odds: ExactMap | None) -> str:
    if odds is None:
        return why.text
    weights = why.values if why.by_chance else np.ones(odds.chances.shape)
    squares = why.best if why.by_chance else top_squares(why.values, why.view.targets)
    chance = np.average(
        [odds.chances[square] for square in squares], weights=[weights[square] for square in squares]
    )
    best = odds.chances.max()
    shot = "Its shot" if len(squares) == 1 else "On average its shot"
    rival = "" if f"{chance:.1%}" == f"{best:.1%}" else f" One at the likeliest square hits {best:.1%}."
    return f"{why.text} {shot} hits {chance:.1%} of the time.{rival}"
