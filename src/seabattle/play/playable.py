"""A game kind with the screens that show it. Each game has one, listed in `games.KINDS`."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from seabattle.play.inspector import InspectorScreen
from seabattle.play.kind import G, GameKind
from seabattle.play.levels import Level
from seabattle.play.replay import ReplayScreen
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.session import Session
from seabattle.play.wire import GameSnapshot, MatchState
from seabattle.sea.board_rules import BoardRules


class PlayableKind(GameKind[G]):
    replay_screen: type[ReplayScreen[G]]
    analyser: Callable[[Any, Scheduler], Screen] | None = None
    """Makes the screen that analyses a view, if this game has one."""

    def remembered_rules(self, choices: Mapping[str, Any]) -> BoardRules:
        """The standard rules, with whatever of them the player has chosen before."""
        return self.standard_rules

    @abstractmethod
    def add_commands(self, session: Session[G]) -> None: ...

    @abstractmethod
    def scene(self, session: Session[G], who: Connection, state: MatchState) -> GameSnapshot: ...

    @abstractmethod
    def inspect_view(self, levels: Sequence[Level], view: Any, scheduler: Scheduler) -> InspectorScreen: ...

    @abstractmethod
    def inspect_game(
        self, levels: Sequence[Level], game: G, seat: int, scheduler: Scheduler
    ) -> InspectorScreen:
        """It steps through the positions in which this seat moved."""
