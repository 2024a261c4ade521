"""The numbers behind one of the computer's shots in Sea Battle, on the board as it stood then."""

from typing import Any

from seabattle.play.kind import WhyThere
from seabattle.play.levels import Level
from seabattle.play.seat import Mover
from seabattle.play.why import unknown_mover
from seabattle.sea.board_rules import indices
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.page.heat import explained_heat, hard_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import View


def explain_move(game: Game, seat: int, number: int, mover: Mover) -> WhyThere:
    history, level = game.view(seat).history, mover.level
    view, square = game.view(seat).before(number), history[number].square
    then, note = sea(view, game.layouts[1 - seat], latest=False), f"The board before the shot at {square}."
    then.aims = indices([square], game.rules)
    if level is None:
        counts = count_map(view).counts
        then.heat = hard_heat(view, note)
        by_hard = f"Hard would have counted {counts[square]} on {square}, and at most {counts.max()}."
        text = f"{unknown_mover(mover)} {by_hard}"
    else:
        why = level.explained(explain, view)
        then.heat, text = explained_heat(why, note), why.about(square)
        then.noted = indices([rival], game.rules) if (rival := why.runner_up(square)) else []
    return WhyThere(lambda: _for_python(view, level), then, f"Why {square}? {text}", view)


def _for_python(view: View, level: Level | None) -> Any:
    """What `w.why()` gives."""
    if level and type(level.bot) is Expert:
        return level.bot.heatmap(view)
    return level.heatmap(view).values if level and level.has_heatmap else count_map(view)
