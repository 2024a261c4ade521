"""Sea Battle's heatmaps, as a page is sent them."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from seabattle.play.levels import Level, bot_heat
from seabattle.play.screens import drawing
from seabattle.play.screens.background import Background
from seabattle.play.screens.wire import Heat, Pending
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.heatmap import gap
from seabattle.sea.layout import Layout
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import Explanation
from seabattle.sea_battle.odds.exact import ExactMap, exact_map, information_map
from seabattle.sea_battle.odds.placement_counts import count_map, is_finishing
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

HEATMAPS = ("hard", "exact", "difference", "information")
_LONGEST_NUMBER = 10**18


@lru_cache(maxsize=16)
def expert_level(name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level:
    """An Expert that knows just these fleets. One memory gives one level, so its maps are reused."""
    expert = Expert()
    for fleet in memory:
        expert.learn(fleet)
    return Level(name, expert, built_in=True, memory=memory)


def heat(
    name: str, view: View, background: Background, slot: str, hard_note: str, level: Level | None = None
) -> Heat | Pending | None:
    """The map of this name. "bot" is the level's own, or Hard's if it has none."""
    if name == "bot" and level and level.has_heatmap:
        return background.get(slot, own_map_heat, level, view, queue=level.queue)
    if name in ("hard", "bot"):
        return hard_heat(view, hard_note)
    return background.get(slot, true_heat, name, view)


@lru_cache(maxsize=4)
def hard_heat(view: View, note: str) -> Heat:
    counts = count_map(view)
    note = f"Each number counts the ways that a ship could lie there. {note}"
    if view.aimed and not is_finishing(view):
        note = "Each number counts the ways that a ship could lie there, away from the aims so far."
    return replace(
        drawing.heat("Hard's count", note, counts.counts, "count", indices(counts.best, view.rules)),
        parts=drawing.plain(counts.by_ship) + drawing.percentages({"estimate": counts.chances}),
        countable=True,
    )


def explained_heat(why: Explanation, note: str) -> Heat:
    drawn = drawing.heatmap(why, note)
    drawn.countable = drawn.format == "count"
    if len(why.terms) > 1:
        drawn.parts = drawing.plain(why.terms) if drawn.countable else drawing.percentages(why.terms)
    return drawn


def exact_heat(odds: ExactMap) -> Heat:
    return replace(
        drawing.heat(
            odds.name, evidence(odds), odds.chances, "probability", indices(odds.best, odds.view.rules)
        ),
        parts=drawing.percentages({name: own / (odds.layouts or 1) for name, own in odds.by_ship.items()}),
        among=f" of {layouts(odds.layouts)}" if odds.layouts else f" ± {100 * odds.error:.1f}",
    )


def evidence(odds: ExactMap) -> str:
    if odds.layouts:
        return f"{layouts(odds.layouts)} still possible, taking every layout as equally likely."
    return (
        f"Too many layouts to count, so sampled to ±{100 * odds.error:.1f} points, taking all as "
        f"equally likely."
    )


def layouts(count: int) -> str:
    return counted(count, "layout") if count < _LONGEST_NUMBER else f"about {float(count):.2e} layouts"


def own_map_heat(level: Level, view: View) -> Heat:
    if type(level.bot) is not Expert:
        return bot_heat(level.heatmap(view), count_map(view))
    odds = level.bot.heatmap(view)
    note = "Expert fires at an orange frame. In the search it favours small ships and the grid."
    return drawing.heat(odds.name, note, odds.chances, "probability", indices(odds.best, view.rules))


def true_heat(name: str, view: View) -> Heat:
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return drawing.heat("No odds", str(refusal), np.zeros(view.rules.shape), "probability")
    if name == "exact":
        return exact_heat(odds)
    if name == "information":
        note = "How much a shot would tell you, in bits. One bit halves the layouts that are still possible."
        return drawing.heatmap(information_map(view), note)
    estimate = count_map(view).chances
    note = "The true probability less Hard's estimate: + where Hard is too low, and − where it is too high."
    return replace(
        drawing.heat(f"{odds.name.split()[0]} less Hard's", note, gap(odds.chances, estimate), "difference"),
        format="points",
        parts=drawing.percentages({odds.name: odds.chances, "Hard's estimate": estimate}),
    )
