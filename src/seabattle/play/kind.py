"""What a session, a record or a replay needs to know about one of the games."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic

import numpy as np

from seabattle.play.levels import Level
from seabattle.play.match import G, Mover
from seabattle.play.names import Foe
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.wire import GameSnapshot, MatchState
from seabattle.sea.layout import Layout
from seabattle.sea.review import Review
from seabattle.sea.squares import Square
from seabattle.sea.waters import Waters

if TYPE_CHECKING:
    from seabattle.play.replay import ReplayScreen
    from seabattle.play.session import Session
    from seabattle.play.why import Answer


class GameKind(ABC, Generic[G]):
    """Each game has one of these, listed in `games.KINDS`. Who acts, and playing a move, are on `Duel`."""

    id: ClassVar[str]
    """The game's one identifier: in a saved game, in the store and on the page."""
    title: ClassVar[str]
    game_type: ClassVar[type]
    standard_rules: ClassVar[Waters]
    move_noun: ClassVar[str]
    computer: ClassVar[str]
    """What a sentence calls the computer."""
    paces: ClassVar[tuple[str, ...]]
    heatmaps: ClassVar[tuple[str, ...]]
    simultaneous: ClassVar[bool] = False
    """Both sides move at once. The computer answers without a pause, and its view holds its own fleet."""
    seconds_a_move: ClassVar[float | None] = None
    """The clock against a friend, if there is one."""

    @abstractmethod
    def new_game(self, rules: Any, first: Layout, second: Layout, starter: int = 0) -> G: ...

    def starter(self, game: G) -> int:
        return 0

    @abstractmethod
    def bots(self) -> dict[str, Callable[..., Any]]:
        """The built-in levels by name, the weakest first. One that learns is a new one."""

    def levels(self) -> dict[str, Level]:
        return {name: Level(name, bot, built_in=True) for name, bot in self.bots().items()}

    def as_it_stands(self, level: Level, rules: Any) -> Level:
        """The level, or a copy that keeps its present memory if it is one that learns."""
        return level

    def restored_level(self, name: str, rules: Any, memory: tuple[Layout, ...]) -> Level | None:
        """A built-in level as it stood when it made a stored move."""
        return self.levels().get(name)

    @abstractmethod
    def write_move(self, move: Any) -> object:
        """One seat's move as JSON."""

    @abstractmethod
    def read_move(self, written: object) -> Any: ...

    @abstractmethod
    def write_record(self, game: G) -> dict[str, object]:
        """The keys of a saved game that are particular to this kind."""

    @abstractmethod
    def read_record(self, record: dict[str, Any], layouts: list[Any]) -> G: ...

    @abstractmethod
    def add_commands(self, session: Session[G]) -> None: ...

    @abstractmethod
    def scene(self, session: Session[G], seat: int, state: MatchState) -> GameSnapshot: ...

    @abstractmethod
    def ending_reason(self, game: G, seat: int, foe: Foe) -> str:
        """How a game that was played out ended."""

    @abstractmethod
    def computer_aims(self, game: G) -> list[list[Square]]:
        """The squares that seat 1 fired at, for each of its moves."""

    @abstractmethod
    def explain(self, bot: Any, view: Any, title: str, rng: np.random.Generator) -> Any:
        """What `sb.explain` gives. `title` is the bot's name."""

    @abstractmethod
    def review(self, game: G, seat: int) -> Review[Any]: ...

    @abstractmethod
    def explain_move(self, game: G, number: int, mover: Mover) -> Answer:
        """Why seat 1 made its move of this number, as far as seat 0 may know."""

    @abstractmethod
    def replay(
        self, game: G, seat: int, names: Sequence[str], levels: Sequence[Level | None], scheduler: Scheduler
    ) -> ReplayScreen[G]: ...
