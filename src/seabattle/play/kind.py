"""What differs between the games, as data and a few hooks. A variant is a value of the game's rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
import numpy as np

from seabattle.play.levels import Level
from seabattle.sea.board import BoardRules, Square
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Duel, Layout
from seabattle.sea.review import Review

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
