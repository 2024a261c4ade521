"""One position, with two bots' maps and their difference."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from seabattle.play.inspector import InspectedBoard, InspectorScreen, InspectorSnapshot
from seabattle.play.levels import Level
from seabattle.play.screens import drawing
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.wire import Heat, Pending
from seabattle.play.stepping import Steps
from seabattle.play.wire import NextQuestion
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.heatmap import Heatmap, top_squares
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.squares import Square
from seabattle.sea_battle.explaining import Explanation, explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.exact import ExactMap, exact_map
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.counting import show_counts
from seabattle.sea_battle.page.editor import PositionEditor
from seabattle.sea_battle.page.fleet_show import FleetShow
from seabattle.sea_battle.page.heat import explained_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import View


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
        self.levels, self._fleets = levels, FleetShow(self)
        self.steps = Steps(self, positions, lambda: self.show(self.steps.position.view))
        self.on(wire.ShowFleets, lambda _, command: self._fleets.turn(command.value, paused=command.paused))
        self.on(NextQuestion, lambda *_: self._fleets.step())
        show_counts(self, lambda *_: self.view)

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

    def close(self) -> None:
        self._fleets.turn(False)
        super().close()

    def scene(self, connection: Connection) -> InspectorSnapshot:
        view, position = self.view, self.steps.position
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
            kind=wire.KIND_ID,
            boards=boards,
            notes=notes,
            step=self.steps.at,
            steps=len(self.steps.positions),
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
