"""The solver's map, as the Analyser is sent it."""

from functools import lru_cache

from msgspec.structs import replace

from seabattle.play.screens import drawing
from seabattle.play.screens.wire import Heat
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.heatmap import worth_framing
from seabattle.sea_battle.evaluation.solving import Solution, solve
from seabattle.sea_battle.page.heat import true_heat
from seabattle.sea_battle.view import View

PERFECT = "perfect"


@lru_cache(maxsize=16)
def solution_or_reason(view: View) -> Solution | str:
    """Kept, because both the map and the status line ask."""
    try:
        return solve(view)
    except SeaBattleError as refusal:
        return str(refusal)


def perfect_heat(view: View) -> Heat:
    """The exact odds stand in where the position cannot be solved."""
    if isinstance(best := solution_or_reason(view), str):
        return true_heat("exact", view)
    note = "The shots that firing there next would add, on average. An orange frame adds none."
    framed = indices(worth_framing(best.best), view.rules)
    return replace(
        drawing.heat("Shots lost", note, best.lost, "shots lost", framed),
        format="plain",
        parts=drawing.plain({"shots on average": best.values}),
    )
