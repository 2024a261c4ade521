"""A Sea Battle game to step through, with its review, and the Inspector of two bots' maps of one position."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from seabattle.play.kind import GameKind, Level
from seabattle.play.replay import InspectorScreen, Mistake, ReplayScreen, SwingNote, WinChart
from seabattle.play.wire import InspectedBoard, InspectorSnapshot, NextQuestion
from seabattle.screens import drawing
from seabattle.screens.background import LATER, Scheduler
from seabattle.screens.screen import Connection, Timer, on
from seabattle.screens.wire import Heat, Pending, Sea
from seabattle.sea.board import Integers, Square, indices
from seabattle.sea.errors import SeaBattleError, counted, listed
from seabattle.sea.heatmap import Heatmap, top_squares
from seabattle.sea.layout import Layout
from seabattle.sea_battle import Game, View
from seabattle.sea_battle.coaching.drills import PosedQuestion
from seabattle.sea_battle.coaching.review import GradedShot, ShotReview, graded, reviewing, view_for_grading
from seabattle.sea_battle.evaluation.winning import Swing, Winning
from seabattle.sea_battle.explaining import Explanation, explain
from seabattle.sea_battle.kind import KIND_ID, SEA_BATTLE
from seabattle.sea_battle.odds.exact import ExactMap, exact_map
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.analyser import PositionEditor
from seabattle.sea_battle.page.drill import DrillScreen
from seabattle.sea_battle.page.scene import HeatmapScreen, exact_heat, explained_heat, sea
from seabattle.sea_battle.view import ShotResult


class SeaBattleReplay(ReplayScreen[Game], HeatmapScreen):
    kind: GameKind[Game] = SEA_BATTLE
    positions: Sequence[tuple[View, View]]
    first_map = "exact"
    meanings = (
        "Luck is how many more hits you got than your shots' probabilities promised. "
        "Skill is 100% if you always fired at the likeliest square."
    )

    def counted_view(self, who: Connection, board: str) -> View:
        return self.positions[self.step][self.seat if board == "enemy" else 1 - self.seat]

    def views_by_step(self) -> list[tuple[View, View]]:
        again = self.kind.game_after(self.game, 0)
        views = [(again.view(0), again.view(1))]
        for shot in self.game.moves:
            again.play(shot.seat, shot.square)
            views.append((again.view(0), again.view(1)))
        return views

    def aims(self, step: int, seat: int) -> list[Square]:
        return [shot.square for shot in self.game.moves[step : step + 1] if shot.seat == seat]

    def describe_step(self) -> str:
        shot = self.game.moves[self.step]
        result = f"{'sank' if shot.ship else 'hit'} the {shot.struck}" if shot.struck else shot.result
        fired = f"aimed shot {shot.place_in_salvo + 1} of a salvo" if self.game.rules.salvo else "fired"
        _, verdict = self._grade() or (None, "")
        return f"{self.names[shot.seat]} {fired} at {shot.square}: {result}. {verdict}"

    def sea(self, shooter: int) -> Sea:
        view, shown = self.view(shooter), self.both or shooter != self.seat
        drawn = sea(view, self.game.layouts[1 - shooter] if shown else None, latest=False)
        drawn.aims = indices(self.aims(self.step, shooter), view.rules)
        if drawn.aims and (grade := self._grade()) and (better := grade[0].better):
            drawn.noted = indices([better], view.rules)
        if view.afloat and self.heatmap:
            level = self.level_behind(shooter, self._chosen(shooter))
            drawn.heat = self.heat(f"heat {shooter}", self.heatmap, view, level)
        return drawn

    def graded(self) -> ShotReview | Pending | None:
        return self.background.get(f"review {self.seat}", reviewing, self.game.view(self.seat), queue=LATER)

    def win_chart(self) -> WinChart | Pending | None:
        if not (winning := Winning.of(self.game, self.seat)):
            return None
        return self.background.get(f"winning {self.seat}", _chart, winning, tuple(self.names), queue=LATER)

    def mistake(self, move: GradedShot) -> Mistake:
        number = self._number(move)
        return Mistake(number - 1, f"Shot {number}: {move.square} {move.grade}")

    def _number(self, move: GradedShot) -> int:
        """Shots are numbered from 1 through the whole game, both sides' together."""
        return 1 + [(shot.seat, shot.square) for shot in self.game.moves].index((self.seat, move.square))

    def own_moves(self) -> list[int]:
        return [number for number, shot in enumerate(self.game.moves, 1) if shot.seat == self.seat]

    def _chosen(self, seat: int) -> int:
        """The seat's shots before this step, landed or only aimed."""
        return len(self.view(seat).history) + len(self.view(seat).aimed)

    def retry_screen(self, worst: list[GradedShot]) -> DrillScreen:
        asked = [
            PosedQuestion("retry", each.view, fired=each.square, shot=self._number(each)) for each in worst
        ]
        return DrillScreen(self.scheduler, given=asked)

    def _grade(self) -> tuple[GradedShot, str] | None:
        """Of this step's shot alone, so that it need not wait for the whole review."""
        shot = self.game.moves[self.step]
        view = view_for_grading(self.game.view(shot.seat), self._chosen(shot.seat))
        grade = self.background.get("grade", _graded_in_words, view, shot.square)
        return grade if isinstance(grade, tuple) else None


def _graded_in_words(view: View, square: Square) -> tuple[GradedShot, str]:
    """The words may need the solver, which is too slow for the lock."""
    shot = graded(view, square)
    return shot, str(shot)


def _chart(winning: Winning, names: Sequence[str]) -> Iterator[WinChart | Pending]:
    """The chart comes before its totals, which take up to as long again."""
    for number in range(len(winning.steps)):
        winning.chance_at(number)
        yield Pending()
    notes = [SwingNote(each.step, each.end, _title(each), _story(each, names)) for each in winning.swings]
    chances = winning.chances.round(3).tolist()
    start = f"{names[winning.moves[0].seat]} fired first." if winning.moves else ""
    for turn in range(len(chances) - 1):
        yield WinChart(winning.steps, chances, notes, start)
        winning.choice_at(turn)
    name = names[winning.seat]
    began = f"{name}'s probability of winning began at {_in_percent(chances[0])}."
    yield WinChart(winning.steps, chances, notes, f"{start} {began} {winning.totals_text(name)}")


def _in_percent(chance: float) -> str:
    """It is an estimate, so a game that is still going on is never shown as certain."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _title(swing: Swing) -> str:
    cause = "luck" if swing.cause == "luck" else "a choice"
    when = f"Shots {swing.step + 1} to {swing.end}" if len(swing.shots) > 1 else f"Shot {swing.end}"
    after = f"{swing.after:.0%}" if swing.ends_game else _in_percent(swing.after)
    return f"{when}: {_in_percent(swing.before)} to {after}, {cause}"


def _story(swing: Swing, names: Sequence[str]) -> str:
    first, hits = swing.shots[0], sum(shot.result != ShotResult.MISS for shot in swing.shots)
    if swing.wasted:
        return f"{names[first.seat]} wasted {counted(len(swing.shots), 'shot')} where no ship could be."
    if len(swing.shots) > 1:
        deed = f"made {counted(hits, 'hit')} with a salvo at {listed(shot.square for shot in swing.shots)}"
    else:
        result = f"sank the {first.ship.name}" if first.ship else "hit" if hits else "missed"
        deed = f"{result} at {first.square}"
    aiming = (
        f" Aiming there had already made it {_in_percent(swing.chosen)}." if swing.cause == "choice" else ""
    )
    return f"{names[first.seat]} {deed}.{aiming}"


FLEETS = 2000
SECONDS_A_FLIP = 0.45
# The first few come one by one, and then ever more go by between one picture and the next.
_GROWTH = 1.25
_ALL_SUNK = SeaBattleError("The whole fleet is sunk.")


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
        self.levels, self.positions = levels, positions
        self._titles = levels[0].title, levels[1].title if len(levels) > 1 else "Exact odds", "Difference"
        self._fleets_on = self._paused = False
        self._fleets_seen, self._timer = 1, Timer(self)

    def show_step(self) -> None:
        self.show(self.positions[self.step].view)

    def become(self, view: View) -> None:
        super().become(view)
        self._go_to_fleet(1)

    def scene(self, who: Connection) -> InspectorSnapshot:
        view, position = self.view, self.positions[self.step]
        if position.view != view:
            position = ShownPosition(view, "Your own position.")
        odds = self.background.get("odds", _odds_or_refusal, view) if view.afloat else _ALL_SUNK
        status, notes = position.caption or "Tap a board to mark shots.", list[str]()
        if isinstance(odds, SeaBattleError):
            status, boards = str(odds), list(map(self._board, self._titles))
        elif self._fleets_on:
            status, boards = self._possible_fleets(odds)
        else:
            boards, notes = self._compared(position, odds)
        return InspectorSnapshot(
            status=status,
            kind=KIND_ID,
            boards=boards,
            notes=notes,
            step=self.step,
            steps=len(self.positions),
            fleets=self._fleets_on,
            fleets_paused=self._paused,
            editor=self.editor_state(odds.squares if isinstance(odds, SeaBattleError) else ()),
        )

    def _board(
        self, title: str, heat: Heat | Pending | None = None, shot: Square | None = None
    ) -> InspectedBoard:
        aims = indices([shot] if shot else [], self.view.rules)
        return InspectedBoard(title, replace(sea(self.view, latest=False), heat=heat, tally="", aims=aims))

    def _compared(
        self, position: ShownPosition, odds: ExactMap | Pending | None
    ) -> tuple[list[InspectedBoard], list[str]]:
        maps: list[Heatmap | Pending | None] = [
            self.background.get(f"bot {number}", level.explained, explain, self.view, queue=level.queue)
            for number, level in enumerate(self.levels)
        ]
        first, second = [*maps, odds][:2]
        difference: Heat | Pending | None = None if first is None or second is None else Pending()
        if isinstance(first, Heatmap) and isinstance(second, Heatmap):
            note = f"+ where {self._titles[0]} rates a square higher, and − where {self._titles[1]} does."
            drawn = drawing.heatmap(_scaled(first) - _scaled(second), note)
            difference = replace(drawn, name="Points", format="points", best=[])
        heats = _scaled_heat(first), _scaled_heat(second), difference
        boards = list(map(self._board, self._titles, heats, [*position.shots, None]))
        return boards, [_note(why, odds) for why in maps if isinstance(why, Explanation)]

    # Possible fleets go by, and their average comes ever closer to the exact odds

    @on(wire.ShowFleets)
    def show_fleets(self, _: Connection, command: wire.ShowFleets) -> None:
        self._go_to_fleet(self._fleets_seen if command.value == self._fleets_on else 1)
        self._fleets_on, self._paused = command.value, command.paused

    @on(NextQuestion)
    def next_fleet(self, *_: object) -> None:
        self._paused = True
        self._go_to_fleet(self._fleets_seen + 1)

    def _go_to_fleet(self, number: int) -> None:
        self._fleets_seen = min(number, FLEETS)
        self._timer.cancel()

    def _possible_fleets(self, odds: ExactMap | Pending | None) -> tuple[str, list[InspectedBoard]]:
        view, seen, status = self.view, self._fleets_seen, "Dealing fleets that fit…"
        titles = getattr(odds, "name", "Exact odds"), "A possible fleet", "Running average"
        exact, fleet, average = map(self._board, titles)
        samples = self.background.get("fleets", _sample, view)
        if isinstance(samples, tuple) and isinstance(odds, ExactMap):
            layouts, totals = samples
            shares = totals[seen - 1] / seen * view.targets
            fleet.sea, exact.sea.heat = sea(view, layouts[seen - 1], latest=False), exact_heat(odds)
            heat = drawing.heat("Average", "The share of those fleets with a ship here.", shares, "share")
            average.sea.heat = replace(heat, top=float(odds.chances.max()))
            status = (
                f"After {counted(seen, 'fleet')}, each as likely as the next, the average is within "
                f"{100 * abs(shares - odds.chances).max():.1f} percentage points of the first map "
                "on every square."
            )
            if seen < FLEETS and not (self._paused or self._timer.pending):
                self._timer.set(SECONDS_A_FLIP, lambda: self._go_to_fleet(max(seen + 1, int(seen * _GROWTH))))
        fleet.sea.tally, average.sea.tally = f"number {seen:,}", f"of {seen:,}"
        return status, [exact, fleet, average]


def _sample(view: View) -> tuple[list[Layout], Integers]:
    """Fleets that fit and, after each, how many so far have had a ship on each square."""
    layouts = sample_layouts(view, FLEETS, 0)
    return layouts, np.cumsum([layout.grid for layout in layouts], axis=0)


def positions_in(game: Game, seat: int) -> list[ShownPosition]:
    final, name, positions = game.view(seat), game.names[seat], []
    for number, shot in enumerate(final.history):
        caption = f"Before shot {number + 1}, which {name} fired at {shot.square}."
        positions.append(ShownPosition(final.before(number), caption))
    if game.winner != seat or game.resigned is not None:
        positions.append(ShownPosition(final, "After the last shot."))
    return positions


def _odds_or_refusal(view: View) -> ExactMap | SeaBattleError:
    try:
        return exact_map(view)
    except SeaBattleError as refusal:
        return refusal


def _scaled(heat: Heatmap) -> Heatmap:
    """Bots score in units of their own, so each map becomes a share of its top score."""
    values, targets = heat.values, heat.view.targets
    shifted = values - values[targets].min(initial=0)
    shares = Heatmap(heat.view, shifted / (shifted[targets].max(initial=0) or 1), heat.name)
    shares._unit, shares._label = "percent", "share of the top score"
    return shares


def _scaled_heat(heat: Heatmap | Pending | None) -> Heat | Pending | None:
    if not isinstance(heat, Heatmap):
        return heat
    drawn = drawing.heatmap(_scaled(heat), "The best square is set to 100. Point at one for its own number.")
    drawn.name = ""  # The note says what it is, and a third of the page has no room for a name too.
    own = explained_heat(heat, "") if isinstance(heat, Explanation) else drawing.heatmap(heat, "")
    drawn.parts = [*drawing.plain({own.value_name: heat.values}), *own.parts]
    drawn.countable = own.countable
    return drawn


def _note(why: Explanation, odds: ExactMap | Pending | None) -> str:
    if not isinstance(odds, ExactMap):
        return why.text
    weights = why.values if why.by_chance else np.ones(odds.chances.shape)
    squares = why.best if why.by_chance else top_squares(why.values, why.view.targets)
    chance = np.average([odds.chances[at] for at in squares], weights=[weights[at] for at in squares])
    best = odds.chances.max()
    shot = "Its shot" if len(squares) == 1 else "On average its shot"
    rival = "" if f"{chance:.1%}" == f"{best:.1%}" else f" One at the likeliest square hits {best:.1%}."
    return f"{why.text} {shot} hits {chance:.1%} of the time.{rival}"
