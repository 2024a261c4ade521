"""Shapes that every page is sent. A square travels as its index in reading order."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.duel import Duel
from seabattle.sea.placements import Floats
from seabattle.sea.ships import Ship
from seabattle.sea.waters import Waters
from seabattle.table.host import Json
from seabattle.table.seat import Foe


def ships(shown: Iterable[Ship], sunk: Collection[str]) -> list[Json]:
    return [
        {
            "name": ship.name,
            "length": ship.length,
            "row": ship.squares[0].row,
            "column": ship.squares[0].column,
            "across": ship.across,
            "sunk": ship.name in sunk,
        }
        for ship in shown
    ]


def roster(waters: Waters, sunk: Collection[str]) -> list[Json]:
    return [{"name": name, "length": length, "sunk": name in sunk} for name, length in waters.fleet]


def tip(title: str, text: str, mark: str, squares: list[int], sea: str = "enemy") -> Json:
    """`mark` is how the squares are drawn: aim, grid, water or danger."""
    return {"title": title, "text": text, "mark": mark, "squares": squares, "sea": sea}


def ending(game: Duel[Any], seat: int, foe: Foe, reason: str | None) -> Json:
    """With no `reason`, the game ended by resignation."""
    resigner = "You" if game.resigned == seat else foe.opening
    title = "Draw" if game.winner is None else "Victory" if game.winner == seat else "Defeat"
    return {"title": title, "reason": reason or f"{resigner} resigned."}


def heat(name: str, note: str, chances: Floats, chance_name: str, best: Iterable[int] = ()) -> Json:
    """A map of chances. `values` sets the colours, and a zero there is drawn as open water."""
    rounded = np.where(abs(chances) < 1e-4, chances, chances.round(4)).ravel().tolist()
    return {
        "name": name,
        "note": note,
        "values": rounded,
        "scale": ["0", f"{max(rounded):.0%}"],
        "chances": rounded,
        "chanceName": chance_name,
        "among": "",
        "parts": [],
        "unit": "%",
        "best": list(best),
        "diverging": False,
    }


def parts(arrays: Mapping[str, NDArray[Any]]) -> list[Json]:
    """Further numbers for each square, for the readout."""
    return [
        {"name": name, "values": " ".join(map(str, own.ravel().tolist()))} for name, own in arrays.items()
    ]


def percentages(chances: Mapping[str, Floats]) -> list[Json]:
    return parts({name: (100 * own).round(1) for name, own in chances.items()})


def pending_heat() -> Json:
    """The page keeps the map that it has until the next one is ready."""
    return {"pending": True}
