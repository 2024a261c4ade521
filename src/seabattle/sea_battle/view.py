"""What one seat knows of the enemy's sea."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import SeaBattleError, counted, instance_of, quote
from seabattle.sea.notation import name_spans, read_ship, read_spans
from seabattle.sea.pictures.chart import Chart, Hull
from seabattle.sea.pictures.pictured import Pictured
from seabattle.sea.ships import Ship, ShipKind
from seabattle.sea.square_groups import Squares, SquareSet
from seabattle.sea.squares import Square, SquareLike, all_squares
from seabattle.sea_battle.grids.marks import Marks, read_grid
from seabattle.sea_battle.grids.shared import in_words, read_line, write_line
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules

UNFIRED, MISS, HIT, SUNK = range(4)
SYMBOLS = ".ox#"


@dataclass(frozen=True, slots=True)
class Shot:
    """A shot and what it told. `ship` is the one it sank: a mere hit names none (S9)."""

    square: Square
    result: Literal["miss", "hit", "sunk"]
    ship: Ship | None = None
    seat: int = field(default=0, compare=False)


@dataclass(frozen=True, repr=False)
class View(Pictured):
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
    cells: bytes = field(init=False, compare=False)
    """The mark on each square, in reading order."""
    sunk: tuple[Ship, ...] = field(init=False, compare=False)
    afloat: tuple[ShipKind, ...] = field(init=False, compare=False)
    """The (name, length) of each ship not yet sunk."""

    def __post_init__(self) -> None:
        cells = bytes(checked_rules(self.rules).rows * self.rules.cols)
        vars(self).update(cells=cells, sunk=(), afloat=self.rules.fleet)
        for shot in self.history:
            vars(self).update(self._marked(shot))

    def after(self, shot: Shot) -> View:
        """The view one shot later. The shot is taken on trust.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> sb.View(view.rules).after(view.history[0])
        <View after 1 shot, 1 ship afloat>
        """
        later = object.__new__(View)
        vars(later).update(self._marked(shot), rules=self.rules, history=(*self.history, shot))
        return later

    def _marked(self, shot: Shot) -> dict[str, object]:
        cells, sunk, afloat = bytearray(self.cells), self.sunk, self.afloat
        mark = MISS if shot.result == "miss" else SUNK if shot.ship else HIT
        for row, column in shot.ship.squares if shot.ship else [shot.square]:
            cells[row * self.rules.cols + column] = mark
        if shot.ship:
            sunk, afloat = (*sunk, shot.ship), tuple(kind for kind in afloat if kind.name != shot.ship.name)
        return {"cells": bytes(cells), "sunk": sunk, "afloat": afloat}

    def fired_at(self, square: SquareLike) -> bool:
        """Whether the square has a miss, a hit or a wreck. Text that is off the board is refused.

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
            raise SeaBattleError(f"{aim} has already been fired at. Choose another square.", [aim])
        return aim

    @classmethod
    def from_marks(
        cls,
        rules: Rules,
        *,
        misses: Iterable[SquareLike] = (),
        hits: Iterable[SquareLike] = (),
        sunk: Iterable[str | Ship | Iterable[SquareLike]] = (),
    ) -> View:
        """A position from its marks. Its history is the misses, the wrecks, then the hits.

        `misses` and `hits` are squares, and `sunk` is ships by their ends. A square that is both water and
        ship is refused, and so is a wreck that the rules do not allow.

        >>> sb.View.from_marks(sb.SEA_BATTLE, misses=["E5", "F6"], hits="B7", sunk=["A1-B1"]).sunk
        (<Destroyer A1-B1>,)
        """
        checked_rules(rules)
        wrecks = _read_wrecks(sunk, rules)
        wrecked = {square for ship in wrecks for square in ship.squares}
        missed, struck = _read_squares(misses, rules, "misses"), _read_squares(hits, rules, "hits")
        if both := sorted(missed & (struck | wrecked)):
            raise SeaBattleError(f"{both[0]} is marked both as a miss and as a ship. Keep one of them.", both)
        history = [Shot(square, "miss") for square in sorted(missed)]
        for ship in wrecks:
            history += [Shot(square, "hit") for square in ship.squares[:-1]]
            history.append(Shot(ship.squares[-1], "sunk", ship))
        history += [Shot(square, "hit") for square in sorted(struck - wrecked)]
        return cls(rules, tuple(history))

    @classmethod
    def parse(cls, text: str, rules: Rules | None = None, *, legend: Mapping[str, str] | None = None) -> View:
        """The position in a grid, or in a line from `share`, which brings its own rules.

        In a grid, `.` or an empty cell is unknown, `o` a miss, `x` a hit, and `#` or a number a wreck.
        `legend` adds symbols, and `rules` defaults to the standard ones. A row or symbol that cannot be read
        is refused by name. A grid with both dots and empty cells gives a warning, since a dot may be a miss.

        >>> view = sb.View.parse("~..\\n.x.", sb.Rules(rows=2, cols=3, fleet=[2]), legend={"~": "miss"})
        >>> sorted(view.misses), sorted(view.hits)
        ([A1], [B2])
        """
        return read_view_text(text, rules, legend)

    def share(self) -> str:
        """One line with the marks and the rules, which `View.parse` and the Analyser read.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.share()
        'seabattle:2x3;2;apart;again;o2/1x1;;'
        """
        return write_line(self.rules, "".join(SYMBOLS[mark] for mark in self.cells), self.sunk)

    @property
    def grid(self) -> NDArray[np.uint8]:
        """A read-only rows × cols array: 0 unfired, 1 miss, 2 hit on a ship afloat, 3 wreck.

        >>> view = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses="A1", hits="B2")
        >>> view.grid.tolist()
        [[1, 0, 0], [0, 2, 0]]
        """
        return np.frombuffer(self.cells, dtype=np.uint8).reshape(self.rules.shape)

    @property
    def targets(self) -> NDArray[np.bool_]:
        """rows × cols: whether each square may be fired at.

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
            marks={"miss": self.misses, "hit": self.hits, "wreck": self._squares(SUNK)},
        )


def checked_view(view: object) -> View:
    return instance_of(view, View, "For Sea Battle, view", "sb.Game's view(0) or sb.SeaBattle's view")


def marked_view(marks: Marks) -> View:
    return View.from_marks(marks.rules, misses=marks.misses, hits=marks.hits, sunk=marks.sunk)


def read_view_text(text: str, rules: Rules | None, legend: object) -> View:
    """For a public function to call directly: the warning points at that function's caller."""
    board = SEA_BATTLE if rules is None else checked_rules(rules)
    if shared := read_line(text):
        if rules is not None and shared.rules.sea != board.sea:
            raise SeaBattleError(
                f"That position is for {in_words(shared.rules)}, and these rules are {in_words(board)}. "
                "Leave out rules."
            )
        return marked_view(shared)
    reading = read_grid(text, board, legend)
    view = marked_view(reading.marks())
    if reading.doubtful_dots:
        warnings.warn(
            "This grid has both dots and empty cells, and the dots were read as unknown squares. Say which "
            "they are with legend={'.': 'miss'} or legend={'.': 'unknown'}.",
            stacklevel=3,
        )
    return view


def _read_squares(marks: object, rules: Rules, what: str) -> set[Square]:
    if isinstance(marks, Mapping):
        raise SeaBattleError(
            f"{what} must be squares such as ['B7', 'C4'], not the mapping {quote(marks)}. "
            "A shot names its ship only when it sinks it: give such ships in sunk."
        )
    if isinstance(marks, str):
        marks = re.findall(r"[^\s,;]+", marks)
    if not isinstance(marks, Iterable):
        raise SeaBattleError(f"{what} must be squares such as ['B7', 'C4'], not {quote(marks)}.")
    return set(map(rules.square, marks))


def _read_wrecks(sunk: object, rules: Rules) -> list[Ship]:
    if isinstance(sunk, Mapping) or not isinstance(sunk, Iterable):
        raise SeaBattleError(f"sunk must be ships such as ['A1-B1'], not {quote(sunk)}.")
    spans, names = [], {}
    for given in [sunk] if isinstance(sunk, str) else sunk:
        spans += read_spans(given, rules) if isinstance(given, str) else [read_ship(given, rules)]
        if isinstance(given, Ship) and given.kind in rules.fleet:
            names[given.squares] = given.name
    wrecks = name_spans(spans, rules)
    if len(set(names.values())) == len(spans):
        wrecks = [Ship(names[span], span) for span in spans]
    for index, ship in enumerate(wrecks):
        rules.check_placement(ship, wrecks[:index])
    return wrecks
