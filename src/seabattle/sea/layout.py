"""The truth that a game keeps hidden: a whole fleet on its sea, and the duel that shows each seat a view."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import BoardRules, Flags, Ship, Square, SquareLike, checked_board_rules, checked_ship
from seabattle.sea.chance import generator
from seabattle.sea.chart import Chart, Hull, PlottableBoard, png
from seabattle.sea.dealing import deal
from seabattle.sea.errors import SeaBattleError, quote, whole_number

FleetForm = str | Iterable[object]


@dataclass(frozen=True, repr=False)
class Layout(PlottableBoard):
    """A legal arrangement of a fleet. Make one with `Layout.parse` or `Layout.random`.

    It iterates its ships in the fleet's order, each with `.name`, `.length` and `.squares`.

    >>> layout = sb.Layout.parse("A3-B3 A1-C1", sb.Rules(rows=3, cols=3, fleet=[3, 2]))
    >>> list(layout)
    [<Cruiser A1-C1>, <Destroyer A3-B3>]
    """

    rules: BoardRules = field(compare=False)
    ships: tuple[Ship, ...]

    def __post_init__(self) -> None:
        fleet, ships = checked_board_rules(self.rules).fleet, self.ships
        if not isinstance(ships, Sequence) or fleet != tuple(getattr(ship, "kind", None) for ship in ships):
            raise SeaBattleError(
                f"{quote(ships)} is not this fleet's ships. Build a layout with Layout.parse(fleet, rules)."
            )
        for index, ship in enumerate(ships):
            self.rules.check_placement(ship, ships[:index])

    @classmethod
    def parse(cls, text: FleetForm, rules: BoardRules, *, legend: Mapping[Any, str] | None = None) -> Layout:
        """The layout with these ships, in any order. Ships of one length are named in the fleet's order.

        `text` is ships by their ends (`"A1-E1 A3-D3"`, or `"Carrier,A1,E1"` on each line), a list of pairs
        of ends, a matrix, or any grid that `View.parse` reads. There a dot or 0 is water, and another symbol
        is a ship, unless `legend` says "water" or "ship" for it. Different symbols tell touching ships apart.
        A fleet that `rules` do not allow is refused, and so is a grid that could be read two ways.

        >>> rules = sb.Rules(rows=3, cols=3, fleet=[3, 2])
        >>> sb.Layout.parse("A1-C1 A3-B3", rules)
        <Layout A1-C1 A3-B3>
        >>> sb.Layout.parse([[1, 0, 1], [1, 0, 1], [1, 0, 0]], rules)
        <Layout A1-A3 C1-C2>
        >>> sb.Layout.parse("SS~\\n~~~\\nSSS", rules, legend={"~": "water", "S": "ship"})
        <Layout A3-C3 A1-B1>
        """
        from seabattle.sea.notation import read_layout

        return read_layout(text, checked_board_rules(rules), legend)

    @classmethod
    def random(cls, rules: BoardRules, rng: np.random.Generator | int | None = None) -> Layout:
        """Any legal layout, each as likely as the next. `rng` may be a seed.

        A fleet that does not fit is refused. A very tight fleet with too many layouts to count is dealt
        less evenly.

        >>> sb.Layout.random(sb.SEA_BATTLE, 1)
        <Layout B1-B5 H2-H5 D5-D7 C9-E9 J1-J2>
        """
        return cls(rules, tuple(deal(checked_board_rules(rules), generator(rng))))

    @property
    def grid(self) -> NDArray[np.int64]:
        """rows × cols: 1 where a ship lies, and 0 on water.

        >>> layout = sb.Layout.parse("A1-B1", sb.Rules(rows=2, cols=3, fleet=[2]))
        >>> layout.grid.tolist()
        [[1, 1, 0], [0, 0, 0]]
        """
        grid = np.zeros(self.rules.shape, dtype=np.int64)
        grid[tuple(zip(*self._ship_by_square, strict=True))] = 1
        return grid

    def ship_at(self, square: SquareLike) -> Ship | None:
        """The ship on that square, or None for water. Text that is off the board is refused.

        >>> layout = sb.Layout.parse("A1-B1", sb.Rules(rows=2, cols=3, fleet=[2]))
        >>> layout.ship_at("B1"), layout.ship_at("C2")
        (<Destroyer A1-B1>, None)
        """
        if type(square) is not Square:
            square = Square(square) if isinstance(square, tuple) else self.rules.square(square)
        return self._ship_by_square.get(square)

    def replacing(self, ship: Ship) -> Layout:
        """This layout with the ship of that name lying elsewhere. An illegal place is refused.

        >>> layout = sb.Layout.parse("A1-B1", sb.Rules(rows=2, cols=3, fleet=[2]))
        >>> layout.replacing(sb.Layout.parse("C1-C2", layout.rules)[0])
        <Layout C1-C2>
        """
        name = checked_ship(ship).name
        self.rules.check_placement(ship, [other for other in self if other.name != name])
        return Layout(self.rules, tuple(ship if other.name == name else other for other in self))

    @cached_property
    def _ship_by_square(self) -> dict[Square, Ship]:
        return {square: ship for ship in self for square in ship.squares}

    def __iter__(self) -> Iterator[Ship]:
        return iter(self.ships)

    def __len__(self) -> int:
        return len(self.ships)

    def __getitem__(self, index: int) -> Ship:
        return self.ships[index]

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<Layout {self}>"

    def _chart(self) -> Chart:
        return Chart(*self.rules.shape, hulls=[Hull(ship.squares) for ship in self])


def layout_under(rules: BoardRules, given: Any) -> Layout:
    """A layout, or anything that `Layout.parse` reads, checked against these rules and named by them."""
    if not isinstance(given, Layout):
        return Layout.parse(given, rules)
    if given.rules == rules:
        return given
    if given.rules.shape != rules.shape:
        raise SeaBattleError(
            f"That layout is for a {given.rules.rows}×{given.rules.cols} board, and these rules have "
            f"{rules.rows}×{rules.cols}. Make it with the same rules."
        )
    return Layout.parse(str(given), rules)


class BaseView(PlottableBoard):
    """What one seat knows, in either game. Maps and overlays need no more of a view than this."""

    rules: BoardRules

    @property
    def targets(self) -> Flags:
        """This rows × cols array says whether each square may be fired at."""
        raise NotImplementedError


V = TypeVar("V", bound=BaseView)
SEATS = PLAYER, OPPONENT = (0, 1)


class Duel(ABC, Generic[V]):
    """The one interface to a game of any kind: who acts, and playing a move."""

    rules: BoardRules
    moves: tuple[Any, ...]
    starter = 0
    """The seat that moves first, where the sides take turns."""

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
