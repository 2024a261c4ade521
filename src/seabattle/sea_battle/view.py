"""What one seat knows of the enemy's sea."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import Ship, ShipKind, Square, SquareLike, Squares, SquareSet, all_squares
from seabattle.sea.chart import Chart, Hull
from seabattle.sea.errors import SeaBattleError, as_tuple, counted, instance_of, whole_number
from seabattle.sea.layout import BaseView
from seabattle.sea_battle.rules import Rules, checked_rules, ship_tags

UNFIRED, MISS, HIT, SUNK, AIMED = range(5)
SYMBOLS = ".ox#?"


class ShotResult(StrEnum):
    """What a shot was told. Each equals its word, and prints as it."""

    MISS = "miss"
    HIT = "hit"
    SUNK = "sunk"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, slots=True, repr=False)
class Shot:
    """A shot and what it told. `ship` is the one it sank."""

    square: Square
    result: ShotResult
    ship: Ship | None = None
    seat: int = field(default=0, compare=False)
    struck: str | None = field(default=None, kw_only=True)
    """The name of the ship that was hit, where the rules tell it."""
    place_in_salvo: int = field(default=0, compare=False, kw_only=True)
    """How many shots of its salvo came before it."""

    def __post_init__(self) -> None:
        if self.ship:
            object.__setattr__(self, "struck", self.ship.name)

    def __repr__(self) -> str:
        named = f", struck={self.struck!r}" if self.struck and not self.ship else ""
        return (
            f"Shot(square={self.square}, result={self.result!r}, ship={self.ship!r}, seat={self.seat}{named})"
        )


@dataclass(frozen=True, repr=False)
class View(BaseView):
    """What one player knows of the enemy's sea: their shots and the results, in order, and nothing else.

    A game gives one as `game.view(seat)`. `View.from_marks` and `View.parse` make one by hand. Bots, heatmaps
    and tips all take a view. It cannot be changed.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, misses="E5", hits="B7", sunk="A1-B1")
    >>> view
    <View after 4 shots, 4 ships afloat>
    >>> "B7" in view.hits, len(view.unfired)
    (True, 96)
    """

    rules: Rules
    history: tuple[Shot, ...] = ()
    aimed: tuple[Square, ...] = ()
    """The squares chosen so far for this salvo. They have left `unfired`, and have no result yet."""
    cells: bytes = field(init=False, compare=False)
    """The mark on each square, in reading order."""
    sunk: tuple[Ship, ...] = field(init=False, compare=False)
    afloat: tuple[ShipKind, ...] = field(init=False, compare=False)
    """The (name, length) of each ship not yet sunk."""

    def __post_init__(self) -> None:
        cells = bytes(checked_rules(self.rules).rows * self.rules.cols)
        vars(self).update(cells=cells, sunk=(), afloat=self.rules.fleet)
        for shot in as_tuple(self.history, "history"):
            vars(self).update(self._marked(shot))
        for square in as_tuple(self.aimed, "aimed"):
            vars(self).update(cells=self._cells_with(AIMED, [self.rules.square(square)]))

    def after(self, shot: Shot) -> View:
        """The view one shot later. The shot is taken on trust.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> sb.View(view.rules).after(view.history[0])
        <View after 1 shot, 1 ship afloat>
        """
        later = object.__new__(View)
        vars(later).update(self._marked(shot), rules=self.rules, history=(*self.history, shot))
        if self.aimed:
            vars(later).update(aimed=tuple(square for square in self.aimed if square != shot.square))
        return later

    def aiming_at(self, square: SquareLike) -> View:
        """The view with one more square chosen for a salvo. One that cannot be fired at is refused.

        >>> view = sb.View(sb.Rules(rows=2, cols=2, fleet=[1], salvo=True)).aiming_at("B1")
        >>> view.aimed, view.unfired
        ((B1,), (A1, A2, B2))
        """
        aim, later = self.check(square), object.__new__(View)
        vars(later).update(
            {name: getattr(self, name) for name in ("rules", "history", "sunk", "afloat")},
            aimed=Squares((*self.aimed, aim)).lettered(self.rules.cyrillic),
            cells=self._cells_with(AIMED, [aim]),
        )
        return later

    def before(self, number: int) -> View:
        """The view from which shot `number` of the history was chosen. The first is number 0.

        In a salvo, the shots before it are only aims.

        >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2, 1], salvo=True), "A1-B1 C3", "A1-B1 C3")
        >>> shots = game.fire_salvo(["A1", "B2"])
        >>> game.view(0).before(1).aimed
        (A1,)
        """
        number = whole_number(number, "number", 0, len(self.history) - 1)
        landed = number - self.history[number].place_in_salvo
        return View(self.rules, self.history[:landed], tuple(s.square for s in self.history[landed:number]))

    def _cells_with(self, mark: int, squares: Iterable[Square]) -> bytes:
        cells = bytearray(self.cells)
        for row, column in squares:
            cells[row * self.rules.cols + column] = mark
        return bytes(cells)

    def _marked(self, shot: Shot) -> dict[str, object]:
        instance_of(shot, Shot, "A shot", "game.moves[0]")
        if ship := shot.ship:
            cells = self._cells_with(SUNK, ship.squares)
            afloat = tuple(kind for kind in self.afloat if kind.name != ship.name)
            return {"cells": cells, "sunk": (*self.sunk, ship), "afloat": afloat}
        cells = self._cells_with(MISS if shot.result == ShotResult.MISS else HIT, [shot.square])
        all_hit = self.rules.hides_sinkings and cells.count(HIT) == sum(self.rules.lengths)
        return {"cells": cells, "sunk": self.sunk, "afloat": () if all_hit else self.afloat}

    def fired_at(self, square: SquareLike) -> bool:
        """Whether the square has a miss, a hit, a wreck or an aim. Text that is off the board is refused.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.fired_at("A1"), view.fired_at("C2")
        (True, False)
        """
        row, column = square if type(square) is Square else self.rules.square(square)
        return self.cells[row * self.rules.cols + column] != UNFIRED

    def check(self, square: object) -> Square:
        """The square, if it may be fired at. One that is off the board or already fired at is refused.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.check("c2")
        C2
        """
        aim = self.rules.square(square)
        if self.fired_at(aim):
            taken = "is in this salvo already" if aim in self.aimed else "has already been fired at"
            raise SeaBattleError(f"{aim} {taken}. Choose another square.", [aim])
        return aim

    @classmethod
    def from_marks(
        cls,
        rules: Rules,
        *,
        misses: Iterable[SquareLike] = (),
        hits: Iterable[SquareLike] | Mapping[Any, str | None] = (),
        sunk: Iterable[str | Ship | Iterable[SquareLike]] = (),
    ) -> View:
        """A position from its marks. Its history is the misses, the wrecks, then the hits.

        `misses` and `hits` are squares, and `sunk` is ships by their ends. Where hits are named, `hits` may
        be like `{"B7": "Cruiser"}`. A square that is both water and ship is refused, and so is a wreck that
        the rules do not allow.

        >>> sb.View.from_marks(sb.SEA_BATTLE, misses=["E5", "F6"], hits="B7", sunk=["A1-B1"]).sunk
        (<Destroyer A1-B1>,)
        """
        from seabattle.sea_battle.written_positions import marked_view

        return marked_view(rules, misses, hits, sunk)

    @classmethod
    def parse(cls, text: str, rules: Rules | None = None, *, legend: Mapping[str, str] | None = None) -> View:
        """The position in a grid, or in a line from `share`, which brings its own rules.

        In a grid, `.` or an empty cell is unknown, `o` a miss, `x` a hit, and `#` or a number a wreck.
        `legend` adds symbols, and `rules` defaults to the standard ones. A row or symbol that cannot be read
        is refused by name. So is a grid with both dots and empty cells, until `legend` says what a dot means.

        >>> view = sb.View.parse("~..\\n.x.", sb.Rules(rows=2, cols=3, fleet=[2]), legend={"~": "miss"})
        >>> sorted(view.misses), sorted(view.hits)
        ([A1], [B2])
        """
        from seabattle.sea_battle.written_positions import parse_view

        return parse_view(text, rules, legend)

    def share(self) -> str:
        """One line with the marks and the rules, which `View.parse` and the Analyser read.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.share()
        'seabattle:2x3;2;apart;again;o2/1x1;;'
        """
        from seabattle.sea_battle.written_positions import write_line

        return write_line(self)

    @property
    def grid(self) -> NDArray[np.uint8]:
        """A read-only rows × cols array: 0 unfired, 1 miss, 2 hit on a ship afloat, 3 wreck, 4 aimed at.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.grid.tolist()
        [[1, 0, 0], [0, 2, 0]]
        """
        return np.frombuffer(self.cells, dtype=np.uint8).reshape(self.rules.shape)

    @property
    def targets(self) -> NDArray[np.bool_]:
        """This rows × cols array says whether each square may be fired at.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.targets.tolist()
        [[False, True, True], [True, False, True]]
        """
        return np.equal(self.grid, UNFIRED)

    @cached_property
    def misses(self) -> frozenset[Square]:
        """The squares where a shot found water.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> "A1" in view.misses
        True
        """
        return SquareSet(self._squares(MISS)).lettered(self.rules.cyrillic)

    @cached_property
    def hits(self) -> frozenset[Square]:
        """The hits on ships that are still afloat.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> sorted(view.hits)
        [B2]
        """
        return SquareSet(self._squares(HIT)).lettered(self.rules.cyrillic)

    @property
    def struck(self) -> Mapping[Square, str]:
        """For each of `hits`, the name of its ship. It is empty unless the rules name hits.

        >>> dict(sb.View.from_marks(sb.Rules(announce="hits"), hits={"B7": "Cruiser"}).struck)
        {B7: 'Cruiser'}
        """
        if not self.rules.names_hits:
            return {}
        return {shot.square: shot.struck for shot in self.history if shot.struck and shot.square in self.hits}

    @cached_property
    def unfired(self) -> tuple[Square, ...]:
        """The squares not yet fired at, in reading order, so that a seeded pick from them repeats.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.unfired
        (B1, C1, A2, C2)
        """
        return Squares(self._squares(UNFIRED)).lettered(self.rules.cyrillic)

    def _squares(self, mark: int) -> list[Square]:
        squares = all_squares(*self.rules.shape)
        return [square for square, found in zip(squares, self.cells, strict=True) if found == mark]

    def __str__(self) -> str:
        symbols = np.array(list(SYMBOLS), dtype=object)[self.grid]
        for ship in self.sunk if self.rules.touching else ():
            for square in ship.squares:
                symbols[square] = str(self.rules.fleet.index(ship.kind) + 1)
        width = max(map(len, symbols.flat))
        rows = [("", ascii_uppercase[: self.rules.cols]), *enumerate(symbols, start=1)]
        return "\n".join(f"{label:>2} " + " ".join(cell.rjust(width) for cell in row) for label, row in rows)

    def __repr__(self) -> str:
        return (
            f"<View after {counted(len(self.history), 'shot')}, {counted(len(self.afloat), 'ship')} afloat>"
        )

    def _chart(self) -> Chart:
        return Chart(
            *self.rules.shape,
            hulls=[Hull(ship.squares, sunk=True) for ship in self.sunk],
            marks={"miss": self.misses, "hit": self.hits, "wreck": self._squares(SUNK), "aim": self.aimed},
            ages={square: ship_tags(self.rules)[name] for square, name in self.struck.items()},
        )


def checked_view(view: object) -> View:
    return instance_of(view, View, "For Sea Battle, view", "sb.Game's view(0) or sb.SeaBattle's view")


def latest_shots(view: View) -> tuple[Shot, ...]:
    """The last shot, with the rest of its salvo."""
    return view.history[-1 - view.history[-1].place_in_salvo :] if view.history else ()
