"""A bot that the user wrote: its name, its moves and its heatmap."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from seabattle.sea.errors import BotError, SeaBattleError, quote
from seabattle.sea.placements import Floats
from seabattle.table import wire
from seabattle.table.host import Json

T = TypeVar("T")
_LONGEST_NAME = 14
_PLACES = re.compile(r"\b[A-H]\d\b|\d+")


def name_of(bot: object) -> str:
    name = str(getattr(bot, "__name__", type(bot).__name__)).strip("<>").lower()
    return "bot" if name == "lambda" else name[:_LONGEST_NAME]


def played_by(
    bot: Callable[..., Any],
    view: object,
    rng: np.random.Generator,
    play: Callable[[Any], T],
    *,
    secret: bool = False,
) -> T:
    """Ask for a move and make it. The errors of a bot that sees a `secret` fleet must not place its ships."""
    try:
        answer = bot(view, rng)
    except (Exception, SystemExit) as error:
        if secret:
            told = f"The bot raised {type(error).__name__}: {_PLACES.sub('?', str(error))}"
            raise BotError(told).with_traceback(error.__traceback__) from None
        if isinstance(error, SeaBattleError | SystemExit):
            raise BotError(f"The bot raised {error!r}.") from error
        raise
    try:
        return play(answer)
    except SeaBattleError as refusal:
        fault = "gave illegal orders." if secret else f"returned {quote(answer)}. {refusal}"
        raise BotError(f"The bot {fault} sb.check_bot can show where it goes wrong.") from None


def bot_map(bot: Any, view: Any) -> Floats:
    """`bot.heatmap(view)` as an array. It may return one, or anything with `.chances`."""
    given = bot.heatmap(view)
    try:
        values = np.asarray(getattr(given, "chances", given), dtype=np.float64)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != view.rules.shape or not np.isfinite(values).all():
        rows, cols = view.rules.shape
        raise BotError(f"A bot's heatmap must be {rows}×{cols} finite numbers, not {quote(given)}.")
    return values


def bot_heat(bot: Any, view: Any, beside: Any) -> Json:
    """`beside` is the built-in map of the same position, which the readout gives too."""
    values = bot_map(bot, view)
    heat = wire.heat(f"{name_of(bot).capitalize()}'s map", "The bot's own numbers.", values, "value")
    top, signed = f"{abs(values).max():.3g}", bool(values.min() < 0)
    return heat | {
        "scale": [f"−{top}" if signed else "0", top],
        "diverging": signed,
        "plain": True,
        "parts": wire.percentages({beside.name: beside.chances}),
        "best": np.flatnonzero(values == values.max()).tolist() if np.ptp(values) else [],
    }
