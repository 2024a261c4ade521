"""Sea Battle's heatmaps, as a page is sent them."""

from functools import lru_cache

import numpy as np

from seabattle.classic.bots.expert import Expert
from seabattle.classic.odds.exact import exact_map
from seabattle.classic.odds.heatmap import ExactMap
from seabattle.classic.odds.placement_counts import count_map
from seabattle.classic.view import View
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.waters import indices
from seabattle.table import wire
from seabattle.table.host import Json
from seabattle.table.own_bot import bot_heat
from seabattle.table.slow import SlowResults

HEATMAPS = ("hard", "exact", "difference")
_LONGEST_NUMBER = 10**18


def heat(kind: str, view: View, slow: SlowResults, slot: str, hard_note: str, bot: object = None) -> Json:
    if kind == "bot" and hasattr(bot, "heatmap"):
        return slow.get(slot, own_map_heat, bot, view) or wire.pending_heat()
    if kind in ("hard", "bot"):
        return hard_heat(view, hard_note)
    return slow.get(slot, _true_heat, kind, view) or wire.pending_heat()


@lru_cache(maxsize=4)
def hard_heat(view: View, note: str) -> Json:
    counts = count_map(view)
    return wire.heat(counts.name, note, counts.chances, "estimate", indices(counts.best, view.rules)) | {
        "values": counts.counts.ravel().tolist(),
        "scale": ["0", f"{counts.counts.max()} placements"],
        "parts": wire.parts(counts.by_ship),
        "unit": "",
    }


def exact_heat(odds: ExactMap) -> Json:
    best = indices(odds.best, odds.view.rules)
    return wire.heat(odds.name, evidence(odds), odds.chances, "chance", best) | {
        "parts": wire.percentages({name: own / (odds.layouts or 1) for name, own in odds.by_ship.items()}),
        "among": f" of {layouts(odds.layouts)}" if odds.layouts else f" ± {100 * odds.error:.1f}",
    }


def evidence(odds: ExactMap) -> str:
    if odds.layouts:
        return f"{layouts(odds.layouts)} still possible, taking every layout as equally likely."
    return (
        f"Too many layouts to count, so sampled to ±{100 * odds.error:.1f} points, taking all as "
        f"equally likely."
    )


def layouts(count: int) -> str:
    return counted(count, "layout") if count < _LONGEST_NUMBER else f"about {float(count):.2e} layouts"


def own_map_heat(bot: object, view: View) -> Json:
    if not isinstance(bot, Expert):
        return bot_heat(bot, view, count_map(view))
    odds = bot.heatmap(view)
    note = "Expert fires at a ringed square. In the search it favours small ships and the grid."
    return wire.heat(odds.name, note, odds.chances, "chance", indices(odds.best, view.rules))


def _true_heat(kind: str, view: View) -> Json:
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return wire.heat("No odds", str(refusal), np.zeros(view.rules.shape), "chance")
    if kind == "exact":
        return exact_heat(odds)
    estimate = count_map(view).chances
    gap = odds.chances - estimate
    widest = f"{100 * abs(gap).max():.0f}"
    note = f"Red where Hard's estimate is too low, and blue where it is too high. {evidence(odds)}"
    return wire.heat(f"{odds.name.split()[0]} less Hard's", note, gap, "difference") | {
        "scale": [f"−{widest}", f"+{widest} points"],
        "diverging": True,
        "parts": wire.percentages({odds.name: odds.chances, "Hard's estimate": estimate}),
    }
