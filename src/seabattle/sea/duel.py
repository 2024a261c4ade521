"""What the truth of either game has: two seats, two fleets and an ending."""

import copy
from abc import ABC, abstractmethod
from typing import Any, Generic, Self, TypeVar

from seabattle.sea.errors import SeaBattleError, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.pictures import png
from seabattle.sea.pictures.chart import Chart

V = TypeVar("V")
SEATS = PLAYER, OPPONENT = (0, 1)


class Duel(ABC, Generic[V]):
    """The one interface to a game of any kind: who acts, and playing a move."""

    rules: Any
    moves: tuple[Any, ...]

    def __init__(self, layouts: tuple[Layout, Layout], views: tuple[V, V]) -> None:
        self.layouts = layouts
        self.over = False
        self.winner: int | None = None
        self.resigned: int | None = None
        self.names = "First player", "Second player"
        """What pictures and replays call the two seats."""
        self._views = list(views)

    @property
    @abstractmethod
    def waiting_for(self) -> tuple[int, ...]:
        """The seats that may move now. There are none once the game is over."""

    @abstractmethod
    def play(self, seat: int, move: Any) -> object:
        """Make this seat's move: a square in Sea Battle, and a round's orders in Armada."""

    def turn_seen_by(self, seat: int) -> int:
        """The seat that the game is waiting for: this one, if it is waiting for both."""
        other = 1 - checked_seat(seat)
        return other if self.waiting_for == (other,) else seat

    @abstractmethod
    def moves_made(self, seat: int) -> int:
        """How many shots, or rounds of orders, this seat has played."""

    def view(self, seat: int) -> V:
        """What `seat` knows."""
        return self._views[checked_seat(seat)]

    def resign(self, seat: int) -> None:
        """End the game with a win for the other seat. A finished game is refused."""
        self._require_unfinished()
        self.resigned = checked_seat(seat)
        self.over, self.winner = True, 1 - self.resigned

    def copy(self) -> Self:
        """A game that can be played on without changing this one."""
        twin = copy.copy(self)
        twin._views = list(self._views)
        return twin

    def _require_unfinished(self) -> None:
        if self.over:
            raise SeaBattleError("The game is over. Start a new game to play on.")

    @abstractmethod
    def _sea_chart(self, owner: int, title: str, *, show_fleet: bool = False) -> Chart: ...

    def _repr_png_(self) -> bytes:
        return png([self._sea_chart(seat, f"{self.names[seat]}'s fleet") for seat in SEATS])


def checked_seat(seat: object) -> int:
    return whole_number(seat, "seat", 0, 1)
