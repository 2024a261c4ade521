"""Lays the map that a page shows under the ships and shots of its still picture."""

from dataclasses import replace
from typing import Any

from seabattle import armada
from seabattle.play.levels import Level
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.scale import Heat
from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.odds.information import information_map
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.view import View
from seabattle.widgets.kernel import watched


def shows_map(sea: dict[str, Any] | None) -> bool:
    """Whether to draw a map for this sea of a snapshot. A live board never waits for one that is pending."""
    heat = sea.get("heat") if sea else None
    return heat is not None and not (heat.get("pending") and watched())


def with_map(sea: Chart, name: str, view: Any, level: Level | None = None, *, own: bool = False) -> Chart:
    """`sea` over the map of this name, or bare if the position has none. `own` is as in `armada.forecast`."""
    try:
        if name == "bot" and level and level.has_heatmap and not own:
            drawn = _bots_map(level, view)
        elif isinstance(view, View):
            drawn = _sea_battle_map(name, view)
        else:
            drawn = _armada_map(name, view, own)
    except SeaBattleError:
        return sea
    assert drawn.heat
    return replace(sea, heat=replace(drawn.heat, label=f"{drawn.title}: {drawn.heat.label}"), best=drawn.best)


def _sea_battle_map(name: str, view: View) -> Chart:
    if name == "exact":
        return exact_map(view)._chart()
    if name == "information":
        return information_map(view)._chart()
    if name == "difference":
        odds = exact_map(view)
        gap = Heat(odds.chances - count_map(view).chances, "difference in probability")
        return Chart(*view.rules.shape, f"{odds.name.split()[0]} less Hard's", heat=gap)
    return count_map(view)._chart()


def _armada_map(name: str, view: armada.View, own: bool) -> Chart:
    coming, ship = armada.forecast(view, own=own), name.capitalize()
    if name in ("forecast", "bot"):
        return coming._chart()
    return replace(coming, name=ship, chances=coming.by_ship.get(ship, 0 * coming.chances), best=())._chart()


def _bots_map(level: Level, view: Any) -> Chart:
    if type(level.bot) is Expert:
        return level.bot.heatmap(view)._chart()
    return level.heatmap(view)._chart()
