"""A whole fleet on its sea."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from seabattle.pictures.chart import Chart, Hull, Pictured
from seabattle.sea.chance import generator
from seabattle.sea.dealing import deal
from seabattle.sea.errors import SeaBattleError, instance_of, listed, quote
from seabattle.sea.notation import name_spans, read_spans
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea.waters import Waters


@dataclass(frozen=True, repr=False)
class Layout(Pictured):
    """A legal arrangement of a fleet. It iterates its ships in the fleet's order."""

    rules: Waters = field(compare=False)
    ships: tuple[Ship, ...]

    def __post_init__(self) -> None:
        if tuple(ship.kind for ship in self.ships) != self.rules.fleet:
            raise SeaBattleError(f"{quote(self.ships)} is not this fleet. Build a layout with Layout.parse.")
        for index, ship in enumerate(self.ships):
            self.rules.check_placement(ship, self.ships[:index])

    @classmethod
    def parse(cls, text: str, rules: Waters) -> Layout:
        """Read ships written by their ends, such as `"A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"`."""
        instance_of(text, str, "A layout's text", "'A1-E1 A3-D3'")
        instance_of(rules, Waters, "rules", "sb.Rules()")
        ships = {ship.kind: ship for ship in name_spans(read_spans(text, rules), rules)}
        if missing := [f"the {kind.name} ({kind.length})" for kind in rules.fleet if kind not in ships]:
            raise SeaBattleError(f"{quote(text)} leaves out {listed(missing)}. Give every ship by its ends.")
        return cls(rules, tuple(ships[kind] for kind in rules.fleet))

    @classmethod
    def random(cls, rules: Waters, rng: np.random.Generator | int | None = None) -> Layout:
        """Any legal layout, each as likely as the next. `rng` may be a seed."""
        instance_of(rules, Waters, "rules", "sb.Rules()")
        return cls(rules, tuple(deal(rules, generator(rng))))

    @property
    def grid(self) -> NDArray[np.int64]:
        """rows × cols: 1 where a ship lies, and 0 on water."""
        grid = np.zeros(self.rules.shape, dtype=np.int64)
        grid[tuple(zip(*self._ship_by_square, strict=True))] = 1
        return grid

    def ship_at(self, square: Square) -> Ship | None:
        return self._ship_by_square.get(square)

    def replacing(self, ship: Ship) -> Layout:
        """This layout with the ship of that name lying elsewhere."""
        self.rules.check_placement(ship, [other for other in self if other.name != ship.name])
        return Layout(self.rules, tuple(ship if other.name == ship.name else other for other in self))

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


def layout_under(rules: Waters, layout: object) -> Layout:
    """A layout, or its text, checked against these rules and named by them."""
    if isinstance(layout, str):
        return Layout.parse(layout, rules)
    given = instance_of(layout, Layout, "A fleet", "sb.Layout.random(rules)")
    if given.rules == rules:
        return given
    if given.rules.shape != rules.shape:
        raise SeaBattleError(
            f"That layout is for a {given.rules.rows}×{given.rules.cols} board, and these rules have "
            f"{rules.rows}×{rules.cols}. Make it with the same rules."
        )
    return Layout.parse(str(given), rules)
