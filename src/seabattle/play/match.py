"""All that belongs to one game. It is stored whole, restored whole and replaced whole."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Generic, TypeVar
from uuid import uuid4

from seabattle.play.clock import Clock
from seabattle.play.levels import Level
from seabattle.play.names import DEFAULT_NAME
from seabattle.play.preferences import Help
from seabattle.play.scoring import FRIEND, Scoring, Unpaid
from seabattle.play.screens.wire import Phase
from seabattle.sea.duel import OPPONENT, PLAYER, SEATS, Duel
from seabattle.sea.errors import SeaBattleError, listed

G = TypeVar("G", bound=Duel[Any])


class By(StrEnum):
    PAGE = auto()
    CODE = auto()
    CLOCK = auto()
    BOT = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Mover:
    """Who made one move."""

    by: By
    level_name: str = ""
    level: Level | None = None
    """The bot as it then was. A user's own does not outlast its kernel."""


@dataclass(eq=False)
class Match(Generic[G]):
    """Each list has an entry for each seat."""

    game: G
    names: list[str]
    """The second is empty against the computer, and until a friend has joined."""
    level: str
    help: list[Help]
    against_friend: bool = False
    help_allowed: bool = True
    started: bool = False
    movers: list[list[Mover]] = field(default_factory=lambda: [[], []])
    plans: list[Any] = field(default_factory=lambda: [None, None])
    """The move that is being planned on the page. Once sent, it is in the game."""
    clock: Clock | None = None
    scoring: Scoring = field(default_factory=Scoring)
    id: str = field(default_factory=lambda: uuid4().hex)
    revision: int = 0
    """How many times it has been stored."""
    kept: bool = True
    """Seeded and prepared games are not stored."""
    prepared: bool = False

    # These matter only before or after the battle, so they are never stored.
    ready: list[bool] = field(default_factory=lambda: [False, False])
    """Has pressed Start battle or, once the game is over, Rematch."""
    arranged: list[bool] = field(default_factory=lambda: [False, False])
    rules_changed: bool = False
    """It was dealt in place of another, because the host changed a rule."""

    @property
    def phase(self) -> Phase:
        if self.game.over:
            return "over"
        return "battle" if self.started else "setup"

    @property
    def points(self) -> int:
        """What the winner is paid. The computer earns nothing."""
        winner = self.game.winner
        if winner is None or (winner == OPPONENT and not self.against_friend):
            return 0
        return self.scoring.points(winner)

    @property
    def player_names(self) -> tuple[str, str]:
        """The computer goes by the levels that made its moves."""
        if self.against_friend:
            return self.names[PLAYER], self.names[OPPONENT]
        levels = [mover.level_name for mover in self.movers[OPPONENT] if mover.by is By.BOT]
        known = dict.fromkeys(levels or self.scoring.faced or ["computer"])
        return self.names[PLAYER], listed(name.capitalize() for name in known)

    @property
    def forked(self) -> bool:
        """Whether the stored game has gone on elsewhere, which leaves this copy behind."""
        return self.revision > 0 and not self.kept

    @property
    def needs_name(self) -> bool:
        """Whether the player has just earned points without having given a name."""
        return self.game.winner == PLAYER and self.points > 0 and self.names[PLAYER] == DEFAULT_NAME

    def require_battle(self) -> None:
        if self.phase == "setup":
            raise SeaBattleError("The battle has not started. Press Start battle first.")
        if self.phase == "over":
            raise SeaBattleError("The game is over. Press New game to play again.")

    def update_scoring(self) -> None:
        """Record the level and help in use, which decide the points."""
        if self.phase == "battle":
            self.scoring.face(FRIEND if self.against_friend else self.level)
            for seat in SEATS:
                self.scoring.helped[seat] |= self.help[seat].any

    def account_for_moves(self, by: By) -> bool:
        """Give a mover to each move that has none. Returns whether there was any."""
        missing = [self.game.moves_made(seat) - len(self.movers[seat]) for seat in SEATS]
        for seat in SEATS:
            self.movers[seat] += [Mover(by)] * missing[seat]
        if any(missing) and by is By.CODE:
            self.scoring.void(Unpaid.FROM_CODE)
        return any(missing)
