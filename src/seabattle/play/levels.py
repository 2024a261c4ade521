"""A level is a bot under the name that the page gives it. Every call to a bot goes through here."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from seabattle.screens import drawing, wire
from seabattle.screens.background import NOW, lock_of
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import BotError, SeaBattleError, quote
from seabattle.sea.heatmap import Heatmap, board_numbers
from seabattle.sea.layout import BaseView, Layout, layout_under
from seabattle.sea.placements import Floats

T = TypeVar("T")
_LONGEST_NAME = 14
_PLACES = re.compile(r"\b[A-H]\d\b|\d+")


@dataclass(frozen=True, eq=False)
class Level:
    name: str
    bot: Any
    built_in: bool = False
    memory: tuple[Layout, ...] = ()
    """The fleets that the bot had learnt from, if it is a copy of one that learns."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def has_heatmap(self) -> bool:
        return hasattr(self.bot, "heatmap")

    @property
    def hides(self) -> bool:
        return hasattr(self.bot, "hide")

    @property
    def learns(self) -> bool:
        return self.built_in and hasattr(self.bot, "learn")

    @property
    def queue(self) -> Hashable:
        """For background work: a user's bot that never returns must hold up nothing else."""
        return NOW if self.built_in else id(self.bot)

    def move(self, view: object, rng: np.random.Generator, *, secret: bool = False) -> Any:
        """The bot's answer, unchecked. If it sees a `secret` fleet, its errors must not place the ships."""
        with self._calling(secret):
            answer = self.bot(view, rng)
            return list(answer) if isinstance(answer, Iterator) else answer

    def hide(self, rules: BoardRules, rng: np.random.Generator) -> Layout:
        with self._calling():
            return layout_under(rules, self.bot.hide(rules, rng))

    def heatmap(self, view: BaseView) -> Heatmap:
        with self._calling():
            return Heatmap(view, bot_map(self.bot, view), f"{self.title}'s map")

    def explained(self, explain: Callable[[Any, Any, str, np.random.Generator], T], view: object) -> T:
        """`explain` is that of the game's kind."""
        with self._calling():
            return explain(self.bot, view, self.title, np.random.default_rng(0))

    @contextmanager
    def _calling(self, secret: bool = False) -> Iterator[None]:
        try:
            with nullcontext() if self.built_in else lock_of(self.bot):
                yield
        except (Exception, SystemExit) as error:
            if secret:
                told = f"The bot raised {type(error).__name__}: {_PLACES.sub('?', str(error))}"
                raise BotError(told).with_traceback(error.__traceback__) from None
            if isinstance(error, SeaBattleError | SystemExit) and not isinstance(error, BotError):
                raise BotError(f"The bot raised {error!r}.") from error
            raise


def name_of(bot: object) -> str:
    name = str(getattr(bot, "__name__", type(bot).__name__)).strip("<>").lower()
    return "bot" if name == "lambda" else name[:_LONGEST_NAME]


def levels_of(bots: Sequence[object]) -> list[Level]:
    """A user's bots as levels. Two of one name are numbered."""
    names = list(map(name_of, bots))
    return [
        Level(name if names.count(name) == 1 else f"{name} {number}", bot)
        for number, (name, bot) in enumerate(zip(names, bots, strict=True), start=1)
    ]


def play_answer(play: Callable[[Any], T], answer: object, *, secret: bool = False) -> T:
    """Make a bot's move, and blame the bot if it is illegal."""
    try:
        return play(answer)
    except SeaBattleError as refusal:
        fault = "gave illegal orders." if secret else f"returned {quote(answer)}. {refusal}"
        raise BotError(f"The bot {fault} sb.check_bot can show where it goes wrong.") from None


def bot_map(bot: Any, view: BaseView) -> Floats:
    """`bot.heatmap(view)` as a rows × cols array. It may return one, or a map of any kind."""
    given = bot.heatmap(view)
    try:
        return board_numbers(view, given, "A bot's heatmap")
    except SeaBattleError as refusal:
        raise BotError(str(refusal)) from None


def bot_heat(heat: Heatmap, beside: Any) -> wire.Heat:
    """A bot's own map. `beside` is the built-in map of the same position, which the readout gives too."""
    drawn = drawing.heatmap(heat, "The bot's own numbers.")
    drawn.parts = drawing.percentages({beside.name: beside.chances})
    return drawn
