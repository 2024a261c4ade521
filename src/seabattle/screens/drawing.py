"""Ships and heatmaps in the form that a page draws, and such a map under a still picture."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle.screens import wire
from seabattle.sea.board import BoardRules, Ship, Square
from seabattle.sea.chart import Chart, Shading, Unit
from seabattle.sea.heatmap import Heatmap, worth_framing
from seabattle.sea.placements import Floats, indices


def ships(shown: Iterable[Ship], sunk: Collection[str]) -> list[wire.PlacedShip]:
    return [
        wire.PlacedShip(ship.name, ship.length, ship.name in sunk, *ship.squares[0], ship.across)
        for ship in shown
    ]


def roster(waters: BoardRules, sunk: Collection[str]) -> list[wire.RosterShip]:
    return [wire.RosterShip(name, length, name in sunk) for name, length in waters.fleet]


def heat(name: str, note: str, values: NDArray[Any], value_name: str, best: Iterable[int] = ()) -> wire.Heat:
    """`values` is rows × cols: counts if they are integers, and otherwise probabilities."""
    whole = np.issubdtype(values.dtype, np.integer)
    return wire.Heat(
        name=name,
        note=note,
        values=joined(values, "{}" if whole else "{:.4g}"),
        format="count" if whole else "percent",
        value_name=value_name,
        best=list(best),
    )


def heatmap(shown: Heatmap, note: str) -> wire.Heat:
    drawn = heat(
        shown.name, note, shown.values, shown._label, indices(worth_framing(shown.best), shown.view.rules)
    )
    drawn.format = shown._unit
    return drawn


def plain(arrays: Mapping[str, NDArray[Any]]) -> list[wire.HeatPart]:
    return [wire.HeatPart(name, joined(own, "{:.4g}")) for name, own in arrays.items()]


def percentages(chances: Mapping[str, Floats]) -> list[wire.HeatPart]:
    return [wire.HeatPart(name, joined(100 * own, "{:.1f}"), "%") for name, own in chances.items()]


def joined(numbers: ArrayLike, form: str = "{}") -> str:
    return " ".join(map(form.format, np.ravel(numbers).tolist()))


def is_pending(state: object) -> bool:
    """Whether any sea of a snapshot is still waiting for its map."""
    if isinstance(state, dict):
        return bool((state.get("heat") or {}).get("pending")) or any(map(is_pending, state.values()))
    return isinstance(state, list) and any(map(is_pending, state))


def has_map(sea: dict[str, Any]) -> bool:
    return "values" in (sea["heat"] or {})


def with_map(chart: Chart, sea: dict[str, Any]) -> Chart:
    """`chart` over the map of this sea of a snapshot, or bare if that has none."""
    if not has_map(sea):
        return chart
    sent = sea["heat"]
    values = np.array(sent["values"].split(), dtype=float).reshape(chart.rows, chart.cols)
    unit: Unit = "percent" if sent["format"] == "points" else sent["format"]
    best = tuple(Square(*divmod(index, chart.cols)) for index in sent["best"])
    return replace(chart, heat=Shading(values, f"{sent['name']}: {sent['valueName']}", unit), best=best)
