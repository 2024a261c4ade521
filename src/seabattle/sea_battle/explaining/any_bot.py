"""Explains a built-in level by its own numbers, and any other bot by what can be seen of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from seabattle.sea.errors import BotError, SeaBattleError, counted, quote
from seabattle.sea.heatmap import board_numbers, top_squares
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import levels
from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.evaluation.solving import PerfectBot
from seabattle.sea_battle.explaining import by_count, by_rule
from seabattle.sea_battle.explaining.explanation import Explanation
from seabattle.sea_battle.view import View

TRIES = 400
# A bot that never draws from `rng`, and gives one answer this many times, is taken to have only one.
_TRIES_IF_STEADY = 8
# In standard deviations. More than the usual 2, since one of the squares is the top of many.
_NOISE = 3
_BUILT_IN: list[tuple[object, Callable[[View], Explanation]]] = [
    (levels.random, by_rule.explain_random),
    (levels.easy, by_rule.explain_easy),
    (levels.medium, by_rule.explain_medium),
    (levels.hard, by_count.explain_hard),
]


def explain(bot: Any, view: View, title: str, rng: np.random.Generator) -> Explanation:
    levels.playable(view)
    for built_in, explain_it in _BUILT_IN:
        if bot is built_in:
            return explain_it(view)
    if type(bot) is Expert:
        return by_count.explain_expert(bot, view)
    if type(bot) is PerfectBot:
        return _by_solving(bot, view)
    return _by_heatmap(bot, view, title) if hasattr(bot, "heatmap") else _by_trying(bot, view, title, rng)


def _by_solving(bot: PerfectBot, view: View) -> Explanation:
    solution = bot.solution(view)

    def why_lower(square: Square, rival: Square) -> str:
        return (
            f"needs {solution.values[rival]:.4g} shots on average to {square}'s {solution.values[square]:.4g}"
        )

    rule = "Perfect play looks ahead to the end of the game, for the fewest shots on average."
    terms = {"shots on average": solution.values, "shots lost": solution.lost}
    label = "shots saved against the worst square"
    return Explanation(
        view, "Perfect play", bot.heatmap(view), solution.best, terms, rule, why_lower, "plain", label
    )


def _by_heatmap(bot: Any, view: View, title: str) -> Explanation:
    scores = board_numbers(view, bot.heatmap(view), "A bot's heatmap")

    def why_lower(square: Square, rival: Square) -> str:
        ignored = ", so the bot did not follow its own map" if scores[rival] > scores[square] else ""
        return f"had {scores[rival]:.3g} to {square}'s {scores[square]:.3g}{ignored}"

    rule, best = f"These are {title}'s own numbers.", top_squares(scores, view.targets)
    return Explanation(
        view,
        f"{title}'s map",
        scores,
        best,
        {"heatmap": scores},
        rule,
        why_lower,
        "plain",
        "value",
        _observed=True,
    )


def _by_trying(bot: Any, view: View, title: str, rng: np.random.Generator) -> Explanation:
    picks, untouched = np.zeros(view.rules.shape, dtype=np.int64), rng.bit_generator.state
    for tries in range(1, TRIES + 1):
        answer = bot(view, rng)
        try:
            picks[view.check(answer)] += 1
        except SeaBattleError as refusal:
            raise BotError(f"The bot returned {quote(answer)}. {refusal}") from None
        if tries == _TRIES_IF_STEADY == picks.max() and rng.bit_generator.state == untouched:
            break

    def why_lower(square: Square, rival: Square) -> str:
        # Between equal favourites, the gap's variance is the sum of their picks.
        noise = (picks[square] - picks[rival]) ** 2 < _NOISE**2 * (picks[square] + picks[rival])
        doubt = ", which could be chance" if noise else ""
        return f"was picked {counted(int(picks[rival]), 'time')} to {square}'s {picks[square]}{doubt}"

    rule = f"{title} has no heatmap, so this is how often it picked each square in {tries} tries."
    best = tuple(square for square in view.unfired if picks[square])
    return Explanation(
        view,
        f"{title}'s choices",
        picks / tries,
        best,
        {"times picked": picks},
        rule,
        why_lower,
        _observed=True,
    )
