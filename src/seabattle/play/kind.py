"""What differs between the games, as data and a few hooks. A variant is a value of the game's rules."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np

from seabattle.play.levels import Level
from seabattle.play.names import Foe
from seabattle.play.screens.wire import Sea
from seabattle.play.seat import Mover
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.duel import Duel
from seabattle.sea.layout import Layout
from seabattle.sea.review import Review
from seabattle.sea.squares import Square

G = TypeVar("G", bound=Duel[Any])


class WhyThere(NamedTuple):
    """The answer to "why did it fire there?"."""

    heatmap: Callable[[], Any]
    """For Python."""
    sea: Any
    """The sea that was fired at, as it stood, with the map and the shots on it."""
    text: str
    view: Any = None
    """What the shooter saw, if the other side knows it too."""


class GameKind(ABC, Generic[G]):
    """Who acts, and playing a move, are on `Duel`. The hooks that need a session are on `PlayableKind`."""

    id: ClassVar[str]
    """The game's one identifier: in a saved game, in the store and on the page."""
    title: ClassVar[str]
    game_type: ClassVar[type]
    standard_rules: ClassVar[BoardRules]
    record_type: ClassVar[type[msgspec.Struct]]
    """The keys of a saved game that are particular to this kind."""
    move_noun: ClassVar[str]
    computer: ClassVar[str]
    """What a sentence calls the computer."""
    paces: ClassVar[tuple[str, ...]]
    heatmaps: ClassVar[tuple[str, ...]]
    simultaneous: ClassVar[bool] = False
    """Both sides move at once. The computer answers without a pause, and its view holds its own fleet."""
    seconds_a_move: ClassVar[float | None] = None
    """The clock between two people, if there is one."""

    # Playing

    @abstractmethod
    def new_game(self, rules: Any, first: Layout, second: Layout, starter: int = 0) -> G: ...

    def starter(self, game: G) -> int:
        return 0

    def pays(self, rules: Any) -> bool:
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

    # Showing and explaining

    @abstractmethod
    def public_sea(self, game: G, owner: int) -> Sea:
        """This seat's sea, with only what both players know."""

    @abstractmethod
    def ending_reason(self, game: G, seat: int, foe: Foe) -> str:
        """How a game that was played out ended."""

    @abstractmethod
    def aims(self, game: G, seat: int) -> list[list[Square]]:
        """The squares that this seat fired at, for each of its moves that has landed."""

    @abstractmethod
    def explain(self, bot: Any, view: Any, title: str, rng: np.random.Generator) -> Any:
        """What `sb.explain` gives. `title` is the bot's name."""

    @abstractmethod
    def explain_move(self, game: G, seat: int, number: int, mover: Mover) -> WhyThere:
        """Why this seat made its move of this number, as far as the other may know."""

    @abstractmethod
    def review(self, game: G, seat: int) -> Review[Any]: ...
