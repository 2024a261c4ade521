"""The numbers behind one of the computer's shots in Sea Battle."""

from seabattle.classic.bots import levels
from seabattle.classic.bots.expert import Expert
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.view import View
from seabattle.sea.squares import Square
from seabattle.table.classic.heat import hard_heat, own_map_heat
from seabattle.table.classic.table import ClassicTable
from seabattle.table.own_bot import bot_map
from seabattle.table.seat import OPPONENT
from seabattle.table.why import Answer, Why

_WITHOUT_NUMBERS: dict[object, str] = {
    levels.easy: "Easy counts nothing: it tries beside a hit, or anywhere.",
    levels.medium: "Medium counts nothing: it finishes hits and searches on a grid.",
}


class ClassicWhy(Why[ClassicTable]):
    def _aims(self) -> dict[int, list[Square]]:
        return {
            move: [shot.square] for move, shot in enumerate(self.table.game.moves) if shot.seat == OPPONENT
        }

    def _answer(self, move: int) -> Answer:
        game, bot = self.table.game, self.table.shooters.get(move)
        view = View(game.rules, tuple(shot for shot in game.moves[:move] if shot.seat == OPPONENT))
        square = game.moves[move].square
        if isinstance(bot, Expert):
            odds = bot.heatmap(view)
            text = (
                f"Expert gave {square} {odds.chances[square]:.1%}, and its likeliest square "
                f"{odds.chances.max():.1%}."
            )
            return Answer(odds, own_map_heat(bot, view), text)
        if hasattr(bot, "heatmap"):
            values = bot_map(bot, view)
            return Answer(
                values,
                own_map_heat(bot, view),
                f"The bot's own map had {values[square]:.3g} on {square}.",
                array="",
            )
        counts = count_map(view)
        found = f"{counts.counts[square]} on {square}, and the top count was {counts.counts.max()}."
        habit = next((words for level, words in _WITHOUT_NUMBERS.items() if level is bot), "")
        text = (
            f"Hard counted {found}"
            if bot is levels.hard
            else f"{habit} Hard would have counted {found}".lstrip()
        )
        return Answer(counts, hard_heat(view, f"Before the shot at {square}."), text, ".counts")
