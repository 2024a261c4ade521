"""The numbers behind one of the computer's shots in Sea Battle."""

from seabattle.classic.bots import levels
from seabattle.classic.bots.expert import Expert
from seabattle.classic.game import Game
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.view import View
from seabattle.games.sea_battle.heat import hard_heat, own_map_heat
from seabattle.play.levels import bot_heat
from seabattle.play.match import Mover
from seabattle.play.why import Answer, unknown_mover
from seabattle.sea.duel import OPPONENT

_WITHOUT_NUMBERS: dict[object, str] = {
    levels.easy: "Easy counts nothing: it tries beside a hit, or anywhere.",
    levels.medium: "Medium counts nothing: it finishes hits and searches on a grid.",
}


def explain_move(game: Game, number: int, mover: Mover) -> Answer:
    history, level = game.view(OPPONENT).history, mover.level
    view, square = View(game.rules, history[:number]), history[number].square
    counts = count_map(view)
    if level and type(level.bot) is Expert:
        odds = level.bot.heatmap(view)
        text = (
            f"Expert gave {square} {odds.chances[square]:.1%}, and its likeliest square "
            f"{odds.chances.max():.1%}."
        )
        return Answer(odds, own_map_heat(level, view), text)
    if level and level.has_heatmap:
        values = level.heatmap(view)
        text = f"The bot's own map had {values[square]:.3g} on {square}."
        return Answer(values, bot_heat(level, values, counts), text)
    found = f"{counts.counts[square]} on {square}, and the top count was {counts.counts.max()}."
    if level is None:
        text = f"{unknown_mover(mover)} Hard would have counted {found}"
    elif level.bot is levels.hard:
        text = f"Hard counted {found}"
    else:
        habit = next((words for bot, words in _WITHOUT_NUMBERS.items() if bot is level.bot), "")
        text = f"{habit} Hard would have counted {found}".lstrip()
    return Answer(counts, hard_heat(view, f"Before the shot at {square}."), text)
