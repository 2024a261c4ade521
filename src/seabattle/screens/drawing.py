"""Ships and heatmaps in the form that a page draws."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.screens import wire
from seabattle.sea.placements import Floats
from seabattle.sea.ships import Ship
from seabattle.sea.waters import Waters


def ships(shown: Iterable[Ship], sunk: Collection[str]) -> list[wire.Ship]:
    return [
        wire.Ship(ship.name, ship.length, ship.name in sunk, *ship.squares[0], ship.across) for ship in shown
    ]


def roster(waters: Waters, sunk: Collection[str]) -> list[wire.RosterShip]:
    return [wire.RosterShip(name, length, name in sunk) for name, length in waters.fleet]


def heat(name: str, note: str, chances: Floats, chance_name: str, best: Iterable[int] = ()) -> wire.Heat:
    """A map of probabilities, rows × cols. A tiny one keeps its digits, so that it is not zero."""
    rounded = np.where(abs(chances) < 1e-4, chances, chances.round(4)).ravel().tolist()
    return wire.Heat(
        name=name,
        note=note,
        values=rounded,
        scale=("0", f"{max(rounded):.0%}"),
        chances=rounded,
        chance_name=chance_name,
        best=list(best),
    )


def parts(arrays: Mapping[str, NDArray[Any]]) -> list[wire.HeatPart]:
    """Further numbers for each square, for the readout."""
    return [wire.HeatPart(name, " ".join(map(str, own.ravel().tolist()))) for name, own in arrays.items()]


def percentages(chances: Mapping[str, Floats]) -> list[wire.HeatPart]:
    return parts({name: (100 * own).round(1) for name, own in chances.items()})
