"""A position that is marked by hand, with its heatmaps, tips and what-ifs."""

from typing import NamedTuple

from seabattle.classic.odds.exact import exact_map, what_if
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.view import View
from seabattle.games.sea_battle import heat, wire
from seabattle.games.sea_battle.scene import sea
from seabattle.games.sea_battle.tips import battle_tips
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Screen
from seabattle.screens.wire import ChooseHeatmap, Pending, ShowTips
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices

MARKS = ("miss", "hit", "unknown")
_MOST_UNDOS = 1000
_MOST_SHOTS_NAMED = 6


class _Verdict(NamedTuple):
    status: str
    faults: tuple[Square, ...] = ()
    best: Square | None = None


class AnalyserScreen(Screen):
    def __init__(self, view: View, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.view = view
        self.heatmap, self.tips = "exact", True
        self.supposed: Square | None = None
        self._outcome: wire.Outcome = "hit"
        self._earlier: list[View] = []
        self.on(wire.MarkSquare, lambda _, command: self.mark(command.square, command.value))
        self.on(wire.Sink, lambda _, command: self.sink(f"{command.start}-{command.end}"))
        self.on(wire.Paste, lambda _, command: self.show(View.parse(command.value, self.view.rules)))
        self.on(wire.Clear, lambda *_: self.show(View(self.view.rules)))
        self.on(wire.Undo, lambda *_: self.undo())
        self.on(wire.Suppose, self._suppose)
        self.on(ChooseHeatmap, lambda _, command: self.set_heatmap(command.value))
        self.on(ShowTips, lambda _, command: self.set_tips(command.value))

    def set_heatmap(self, heatmap: object) -> None:
        self.heatmap = one_of(heatmap, "heatmap", heat.HEATMAPS)

    def set_tips(self, tips: object) -> None:
        self.tips = flag(tips, "tips")

    def show(self, view: View) -> None:
        if view != self.view:
            self._earlier = [*self._earlier[1 - _MOST_UNDOS :], self.view]
            self._become(view)

    def undo(self) -> None:
        if self._earlier:
            self._become(self._earlier.pop())

    def mark(self, square: object, mark: object) -> None:
        """A mark on a wreck raises the whole ship again."""
        view, at, kind = self.view, {self.view.rules.square(square)}, one_of(mark, "A mark", MARKS)
        self.show(
            View.from_marks(
                view.rules,
                misses=view.misses | at if kind == "miss" else view.misses - at,
                hits=view.hits | at if kind == "hit" else view.hits - at,
                sunk=[ship for ship in view.sunk if at.isdisjoint(ship.squares)],
            )
        )

    def sink(self, ship: str) -> None:
        view = self.view
        sunk: list[Ship | str] = [*view.sunk, ship]
        self.show(View.from_marks(view.rules, misses=view.misses, hits=view.hits, sunk=sunk))

    def _become(self, view: View) -> None:
        self.view = view
        if self.supposed and view.fired_at(self.supposed):
            self.supposed = None
        self.moved(view)

    def _suppose(self, seat: int, command: wire.Suppose) -> None:
        self._outcome = command.value or self._outcome
        if command.square:
            self.supposed = self.view.check(command.square)

    def scene(self, seat: int) -> wire.AnalyserSnapshot:
        view, position = self.view, sea(self.view, latest=False)
        position.heat = heat.heat(
            self.heatmap, view, self.background, "heat", "Hard would fire at an orange frame."
        )
        found = self.background.get("verdict", _verdict, view, self.heatmap == "hard")
        verdict = found if isinstance(found, _Verdict) else None
        return wire.AnalyserSnapshot(
            rows=view.rules.rows,
            cols=view.rules.cols,
            status=verdict.status if verdict else "Counting…",
            position=position,
            what_if=self._what_if(verdict),
            outcome=self._outcome,
            faults=indices(verdict.faults, view.rules) if verdict else [],
            heatmap=self.heatmap,
            heatmaps=list(heat.HEATMAPS),
            tips=battle_tips(view) if self.tips else None,
            can_undo=bool(self._earlier),
            grid=str(view),
        )

    def _what_if(self, verdict: _Verdict | None) -> wire.ClassicSea:
        """After a shot on the chosen square or, until one is chosen, on the best."""
        square = self.supposed or (verdict.best if verdict else None)
        outcomes = self.background.get("what if", _outcomes, self.view, square) if square else None
        if isinstance(outcomes, dict):
            return outcomes[self._outcome]
        unanswered = sea(self.view, latest=False)
        unanswered.tally, unanswered.heat = "", Pending() if square or not verdict else None
        return unanswered


def _verdict(view: View, by_hard: bool) -> _Verdict:
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return _Verdict(str(refusal), tuple(Square(*square) for square in refusal.squares))
    if not odds.best:
        return _Verdict("The whole fleet is sunk.")
    best = (count_map(view).best or odds.best) if by_hard else odds.best
    named = listed(best) if len(best) <= _MOST_SHOTS_NAMED else f"{best[0]} and {len(best) - 1} others"
    shots = f"Hard would fire at {named}." if by_hard else f"Likeliest: {named}, at {odds.chances.max():.1%}."
    return _Verdict(f"{shots} {heat.evidence(odds)}", best=best[0])


def _outcomes(view: View, square: Square) -> dict[str, wire.ClassicSea]:
    after = what_if(view, square)
    total = sum(odds.layouts or 0 for odds in after.values() if odds)
    exact = all(odds.exact for odds in after.values() if odds)
    seas = {}
    for outcome, odds in after.items():
        if odds is None:
            seas[outcome] = sea(view, latest=False)
            seas[outcome].tally = f"a {outcome} on {square} is impossible"
        else:
            chance = f": {(odds.layouts or 0) / total:.1%} likely" if exact else ""
            seas[outcome] = sea(odds.view)
            seas[outcome].heat, seas[outcome].tally = (
                heat.exact_heat(odds),
                f"a {outcome} on {square}{chance}",
            )
    return seas
