"""What differs between the games, and their levels: the bots, under the names that the page gives them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
import numpy as np

from seabattle.screens import drawing, wire
from seabattle.screens.background import NOW, lock_of
from seabattle.sea.board import BoardRules, Floats, Square
from seabattle.sea.errors import BotError, SeaBattleError, quote
from seabattle.sea.heatmap import Heatmap, board_numbers
from seabattle.sea.layout import BaseView, Duel, Layout, layout_under
from seabattle.sea.review import Review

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


G = TypeVar("G", bound=Duel[Any])
M = TypeVar("M")


class GameKind(ABC, Generic[G]):
    """The one interface to a kind of game, for the code that plays, saves and studies any of them."""

    id: ClassVar[str]
    """The game's one identifier: in a saved game, in the store and on the page."""
    title: ClassVar[str]
    game_type: ClassVar[type]
    standard_rules: ClassVar[BoardRules]
    record_type: ClassVar[type[msgspec.Struct]]
    """The keys of a saved game that are particular to this kind."""
    move_noun: ClassVar[str]
    paces: ClassVar[tuple[str, ...]]
    heatmaps: ClassVar[tuple[str, ...]]
    simultaneous: ClassVar[bool] = False
    """Both sides move at once. The computer answers without a pause, and its view holds its own fleet."""
    seconds_a_move: ClassVar[float | None] = None
    """The clock between two people, if there is one."""
    has_runs: ClassVar[bool] = False
    """Whether a bot can sink a fleet with nobody firing back."""
    games_a_layout: ClassVar[int] = 2
    """How many of a tournament's `games` each layout counts as."""

    # Playing

    @abstractmethod
    def new_game(self, rules: Any, first: Layout, second: Layout, starter: int = 0) -> G: ...

    def awards_points(self, rules: Any) -> bool:
        """Whether a win under these rules earns points."""
        return bool(rules.layout_key == self.standard_rules.layout_key)

    @abstractmethod
    def bots(self) -> dict[str, Callable[..., Any]]:
        """The built-in levels by name, the weakest first. One that learns is a new one."""

    def levels(self) -> dict[str, Level]:
        return {name: Level(name, bot, built_in=True) for name, bot in self.bots().items()}

    def with_present_memory(self, level: Level, rules: Any) -> Level:
        """The level or, if it is one that learns, a copy that will learn no more."""
        return level

    def restored_level(self, name: str, rules: Any, memory: tuple[Layout, ...]) -> Level | None:
        """A built-in level as it stood when it made a stored move."""
        return self.levels().get(name)

    # Keeping

    @abstractmethod
    def write_record(self, game: G) -> msgspec.Struct: ...

    @abstractmethod
    def read_record(self, record: Any, first: Any, second: Any) -> G:
        """Play the record's moves between these fleets."""

    def game_after(self, game: G, moves: int) -> G:
        """The game as it stood after so many of its moves."""
        record: Any = self.write_record(game)
        return self.read_record(msgspec.structs.replace(record, moves=record.moves[:moves]), *game.layouts)

    @abstractmethod
    def write_plan(self, plan: Any) -> list[str]: ...

    @abstractmethod
    def read_plan(self, written: list[str], view: Any) -> Any:
        """A plan that is illegal in this view is refused."""

    # Trying out bots

    def needs_battles(self, rules: Any) -> bool:
        """Whether, under these rules, one side's shots change what the other may do."""
        return True

    @abstractmethod
    def hits_made(self, view: Any) -> int: ...

    @abstractmethod
    def awkward_positions(self, rules: Any) -> Iterator[tuple[str, Any]]:
        """Views that catch bots out, each with what is awkward about it."""

    # Explaining

    @abstractmethod
    def aims(self, game: G, seat: int) -> list[list[Square]]:
        """The squares that this seat fired at, for each of its moves that has landed."""

    @abstractmethod
    def explain(self, bot: Any, view: Any, title: str, rng: np.random.Generator) -> Any:
        """What `sb.explain` gives. `title` is the bot's name."""

    @abstractmethod
    def review(self, game: G, seat: int) -> Review[Any]: ...


def play_each_move(moves: Iterable[M], play: Callable[[M], object], noun: str) -> None:
    for number, move in enumerate(moves, start=1):
        try:
            play(move)
        except SeaBattleError as refusal:
            raise SeaBattleError(f"{noun.capitalize()} {number} is illegal. {refusal}") from None
