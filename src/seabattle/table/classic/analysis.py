"""A position that is marked by hand, with its heatmaps, tips and what-ifs."""

from seabattle.classic.odds.exact import exact_map, what_if
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.view import View
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices
from seabattle.table import wire
from seabattle.table.classic import heat, overlays
from seabattle.table.classic.scene import sea
from seabattle.table.host import Command, Host, Json

MARKS = ("miss", "hit", "unknown")
_MOST_UNDOS = 1000
_MOST_SHOTS_NAMED = 6


class Analysis(Host):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.heatmap, self.tips = "exact", True
        self.supposed: Square | None = None
        self._outcome = "hit"
        self._earlier: list[View] = []
        # Marks say what they want, so quick taps on several squares all count.
        self.settings |= {
            "mark": lambda _, command: self.mark(command.get("square"), command.get("value")),
            "sink": lambda _, command: self.sink(f"{command.get('from')}-{command.get('to')}"),
            "paste": lambda _, command: self.show(View.parse(command.get("value", ""), self.view.rules)),
            "clear": lambda _, __: self.show(View(self.view.rules)),
            "undo": lambda _, __: self.undo(),
            "suppose": self._suppose,
            "heatmap": lambda _, command: self.set_heatmap(command.get("value")),
            "tips": lambda _, command: self.set_tips(command.get("value")),
        }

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

    def _suppose(self, seat: int, command: Command) -> None:
        self._outcome = one_of(command.get("value", self._outcome), "An outcome", ("hit", "miss"))
        if "square" in command:
            self.supposed = self.view.check(command["square"])

    def _scene(self, seat: int) -> Json:
        view, note = self.view, "Hard would fire at a ringed square."
        shown = self.guarded(lambda: heat.heat(self.heatmap, view, self.slow, "heat", note))
        verdict = self.guarded(lambda: self.slow.get("verdict", _verdict, view, self.heatmap == "hard"))
        supposed = self.supposed or (verdict or {}).get("best")
        outcomes = supposed and self.guarded(lambda: self.slow.get("what if", _outcomes, view, supposed))
        unanswered = sea(view) | {
            "heat": wire.pending_heat() if supposed or not verdict else None,
            "tally": "",
        }
        return {
            "game": "analyser",
            "rows": view.rules.rows,
            "cols": view.rules.cols,
            "status": verdict["status"] if verdict else "Counting…",
            "faults": verdict["faults"] if verdict else [],
            "heatmap": self.heatmap,
            "heatmaps": list(heat.HEATMAPS),
            "tips": (self.guarded(lambda: overlays.battle_tips(view)) or []) if self.tips else None,
            "position": sea(view) | {"heat": shown, "latest": []},
            "outcome": self._outcome,
            "supposed": indices([supposed], view.rules)[0] if supposed else None,
            "whatIf": outcomes[self._outcome] if outcomes else unanswered | {"latest": []},
            "canUndo": bool(self._earlier),
            "grid": str(view),
        }


def _verdict(view: View, by_hard: bool) -> Json:
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return {"status": str(refusal), "faults": indices(refusal.squares, view.rules), "best": None}
    if not odds.best:
        return {"status": "The whole fleet is sunk.", "faults": [], "best": None}
    best = (count_map(view).best or odds.best) if by_hard else odds.best
    named = listed(best) if len(best) <= _MOST_SHOTS_NAMED else f"{best[0]} and {len(best) - 1} others"
    shots = f"Hard would fire at {named}." if by_hard else f"Likeliest: {named}, at {odds.chances.max():.1%}."
    return {"status": f"{shots} {heat.evidence(odds)}", "faults": [], "best": best[0]}


def _outcomes(view: View, square: Square) -> dict[str, Json]:
    after = what_if(view, square)
    total = sum(odds.layouts or 0 for odds in after.values() if odds)
    exact = all(odds.exact for odds in after.values() if odds)
    seas = {}
    for outcome, odds in after.items():
        if odds is None:
            seas[outcome] = sea(view) | {"tally": f"a {outcome} on {square} is impossible", "latest": []}
        else:
            chance = f": {(odds.layouts or 0) / total:.1%} likely" if exact else ""
            seas[outcome] = sea(odds.view) | {
                "heat": heat.exact_heat(odds),
                "tally": f"a {outcome} on {square}{chance}",
            }
    return seas
