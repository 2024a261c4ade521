"""Lays the map that a page shows under the ships and shots of its still picture."""

from dataclasses import replace
from typing import Any

import numpy as np

from seabattle.sea.pictures.chart import Chart, Shading, Unit
from seabattle.sea.squares import Square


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
