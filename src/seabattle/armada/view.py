"""What one seat of Armada knows: its own fleet, and the report of each round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product
from typing import Literal, NamedTuple

from seabattle.armada.rules import ROUNDS, RULES, Fleet, Move, Order, Orders, Vessel, checked_orders, covered
from seabattle.sea.board import Flags, Ship, ShipKind, Square, SquareSet
from seabattle.sea.chart import Chart, Hull
from seabattle.sea.errors import SeaBattleError, counted, instance_of
from seabattle.sea.layout import BaseView

Result = Literal["hit", "burning", "near", "miss"]
RESULT_NAMES = {"hit": "hit", "burning": "already burning", "near": "near miss", "miss": "miss"}
_SYMBOLS = {"hit": "x", "burning": "*", "near": "n", "miss": "o"}


class Shot(NamedTuple):
    square: Square
    result: Result


class Ping(NamedTuple):
    square: Square
    count: int  # type: ignore[assignment]


class Mark(NamedTuple):
    """The newest result on a square, and how many rounds older it is than the latest report (A14)."""

    result: Result
    age: int


@dataclass(frozen=True)
class Report:
    """One round from one seat. Of the enemy's orders it holds only the shots (A15)."""

    orders: Orders = ()
    shots: tuple[Shot, ...] = ()
    pings: tuple[Ping, ...] = ()
    sunk: tuple[Ship, ...] = ()
    incoming: tuple[Shot, ...] = ()
    lost: tuple[Ship, ...] = ()


@dataclass(frozen=True, repr=False)
class View(BaseView):
    """What one seat of Armada knows: its own `ships`, and the `reports` of the rounds so far.

    It never changes, and it is all that an admiral, a forecast or a tip is given. Get one from a game.

    >>> duel = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
    >>> duel.view(0).round, duel.view(0).reports
    (1, ())
    """

    ships: Fleet
    """The seat's own fleet as it lies now."""
    reports: tuple[Report, ...] = ()
    rules = RULES

    @property
    def round(self) -> int:
        """The round being planned, from 1. Once the game has been played out, its last round."""
        return len(self.reports) + (not self.over)

    @property
    def over(self) -> bool:
        """Whether a fleet is sunk, or the last round has been played."""
        return len(self.reports) == ROUNDS or not self.afloat or all(ship.sunk for ship in self.ships)

    @cached_property
    def sunk(self) -> tuple[Ship, ...]:
        """The enemy's wrecks."""
        return tuple(ship for report in self.reports for ship in report.sunk)

    @cached_property
    def afloat(self) -> tuple[ShipKind, ...]:
        """The enemy's ships that are left, as (name, length) pairs."""
        gone = {ship.name for ship in self.sunk}
        return tuple(kind for kind in RULES.fleet if kind.name not in gone)

    @cached_property
    def wreckage(self) -> frozenset[Square]:
        """The squares that can no longer be fired at."""
        return SquareSet(square for ship in self.sunk for square in ship.squares)

    @property
    def targets(self) -> Flags:
        """This rows × cols array says whether each square may be fired at."""
        return ~covered(self.wreckage).reshape(RULES.shape)

    @property
    def damage_dealt(self) -> int:
        """How many squares of the enemy's ships have been hit."""
        return sum(shot.result == "hit" for report in self.reports for shot in report.shots)

    @property
    def damage_taken(self) -> int:
        """How many squares of this seat's ships have been hit."""
        return sum(len(ship.damage) for ship in self.ships)

    @property
    def marks(self) -> dict[Square, Mark]:
        """The newest result on each square that was fired at, with its age in rounds."""
        return {
            square: Mark(result, len(self.reports) - number)
            for number, report in enumerate(self.reports, start=1)
            for square, result in report.shots
            if square not in self.wreckage
        }

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """The moves that are legal on their own. `check` judges ships that follow one another."""
        return self.ships.legal_moves()

    def check(self, orders: Iterable[Order | str]) -> Orders:
        """The orders in playing order, if they are legal together. Otherwise a refusal with the reason.

        An order may be text, as a saved game writes it. Commas part several orders in one text.

        >>> duel = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
        >>> duel.view(0).check(["fire C4", "sonar D4"])
        (Sonar('D4'), Fire('C4'))
        """
        return checked_orders(orders, self.ships, self.wreckage)

    def __repr__(self) -> str:
        return f"<Armada view in round {self.round}, {counted(len(self.afloat), 'enemy ship')} afloat>"

    def __str__(self) -> str:
        """The seat's own sea beside what it knows of the enemy's."""
        own = {s: "*" if s in ship.damage else ship.name[0] for ship in self.ships for s in ship.squares}
        enemy = {square: _SYMBOLS[mark.result] for square, mark in self.marks.items()}
        enemy |= dict.fromkeys(self.wreckage, "#")
        lines = ["  A B C D E F G H     A B C D E F G H"]
        for row in range(RULES.rows):
            squares = [Square(row, column) for column in range(RULES.cols)]
            left, right = (" ".join(sea.get(square, ".") for square in squares) for sea in (own, enemy))
            lines.append(f"{row + 1} {left}   {row + 1} {right}")
        return "\n".join(lines)

    def _fleet_chart(self, title: str = "") -> Chart:
        fires: dict[str, list[Square]] = {"hit": [], "wreck": []}
        for ship in self.ships:
            fires["wreck" if ship.sunk else "hit"] += ship.damage
        return Chart(*RULES.shape, title, [Hull(ship.squares, ship.sunk) for ship in self.ships], fires)

    def _chart(self) -> Chart:
        marks = self.marks
        by_kind = {kind: [at for at in marks if marks[at].result == kind] for kind in RESULT_NAMES}
        ages = {square: age for square, (result, age) in marks.items() if age and result != "miss"}
        wrecks = [Hull(ship.squares, sunk=True) for ship in self.sunk]
        return Chart(*RULES.shape, hulls=wrecks, marks={"wreck": self.wreckage, **by_kind}, ages=ages)


def checked_view(view: object) -> View:
    return instance_of(view, View, "Armada's view", "game.view(0) or widget.view")


def playable(view: View) -> View:
    if checked_view(view).over:
        raise SeaBattleError("The game is over. Give the admiral a view of an unfinished game.")
    return view


def latest(view: View) -> Report:
    """The report of the last round, which is empty before the first."""
    return view.reports[-1] if view.reports else Report()


def just_hit(view: View) -> list[Vessel]:
    """The seat's ships that took new damage in the last round."""
    struck = {square for square, result in latest(view).incoming if result == "hit"}
    return [ship for ship in view.ships if struck.intersection(ship.squares)]


def is_legal(view: View, orders: Sequence[Order]) -> bool:
    try:
        view.check(orders)
    except SeaBattleError:
        return False
    return True


def legal_part(view: View, orders: Sequence[Order]) -> Orders:
    """The orders less those that cannot be played. Of two that conflict, the earlier stays."""
    # Whole sets are tried, since a move may be legal only with the one that makes room for it.
    parts = (tuple(compress(orders, kept)) for kept in product((True, False), repeat=len(orders)))
    return next(part for part in parts if is_legal(view, part))
