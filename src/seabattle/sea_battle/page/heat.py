"""Sea Battle's heatmaps as a page is sent them, and the placements behind one square of Hard's."""

from abc import abstractmethod
from collections import Counter
from functools import lru_cache, partial

import numpy as np
from msgspec.structs import replace

from seabattle.play.levels import Level, bot_heat
from seabattle.screens import drawing
from seabattle.screens.background import Background
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Counted, Heat, Pending, Reply
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, counted, listed
from seabattle.sea.heatmap import gap, worth_framing
from seabattle.sea.placements import indices
from seabattle.sea_battle.evaluation.solving import Solution, solve
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import Explanation, count_on
from seabattle.sea_battle.odds.exact import ExactMap, exact_map, information_map
from seabattle.sea_battle.odds.placement_counts import count_map, is_finishing
from seabattle.sea_battle.page.wire import CountSquare
from seabattle.sea_battle.view import View

_LONGEST_NUMBER = 10**18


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
    counts, which = count_map(view), ", away from the aims so far" if view.aimed else ""
    if is_finishing(view):
        which = " and on a hit, once for each hit under it" if len(view.hits) > 1 else " and on the hit"
    note = f"Each number counts the ways that a ship could lie there{which}. {note}"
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
    note = (
        f"The {odds.name.lower()} less Hard's estimate: + where Hard is too low, and − where it is too high."
    )
    return replace(
        drawing.heat(f"{odds.name.split()[0]} less Hard's", note, gap(odds.chances, estimate), "difference"),
        format="points",
        parts=drawing.percentages({odds.name: odds.chances, "Hard's estimate": estimate}),
    )


PERFECT = "perfect"


@lru_cache(maxsize=16)
def solution_or_reason(view: View) -> Solution | str:
    """Kept, because both the map and the status line ask."""
    try:
        return solve(view)
    except SeaBattleError as refusal:
        return str(refusal)


def perfect_heat(view: View) -> Heat:
    """The exact odds stand in where the position cannot be solved."""
    if isinstance(best := solution_or_reason(view), str):
        return true_heat("exact", view)
    note = "The shots saved on average, against firing at the worst square. An orange frame saves most."
    framed = indices(worth_framing(best.best), view.rules)
    return replace(
        drawing.heat("Shots saved", note, best._saved, "shots saved", framed),
        format="plain",
        parts=drawing.plain({"shots on average": best.values, "shots lost": best.lost}),
    )


_MOST_NAMED = 6


class CountingScreen(Screen):
    """Any screen that can show Hard's map."""

    @abstractmethod
    def counted_view(self, who: Connection, board: str) -> View | None:
        """The position whose count is on that board, if it has one."""

    @on(CountSquare, read_only=True)
    def count_square(self, who: Connection, command: CountSquare) -> Reply:
        view = self.read(partial(self.counted_view, who, command.board))
        if view is None or view.fired_at(square := view.rules.square(command.square)):
            return Reply()
        return Reply(counted=_counted(view, square))


def _counted(view: View, square: Square) -> Counted:
    placements, blockers = count_on(view, square)
    ways = Counter(ship.name for ship in placements)
    named = listed(blockers) if 0 < len(blockers) <= _MOST_NAMED else "the marked squares"
    if placements:
        twice = (
            " A placement counts once for each hit under it."
            if len(set(placements)) < len(placements)
            else ""
        )
        total = " + ".join(f"{name} {count}" for name, count in ways.items())
        text = f"{square}: {total} = {len(placements)}.{twice}"
    elif blockers and set(view.aimed).issuperset(blockers):
        text = f"{square} counts 0, to spread the salvo: it is too near the aim on {named}."
    elif blockers and view.hits.issuperset(blockers) and is_finishing(view):
        text = f"{square} counts 0. Only ships through a hit count now, and none through {named} fits here."
    elif blockers:
        text = f"{square} counts 0: every way for a ship to lie here is blocked, by {named}."
    else:
        text = f"{square} counts 0: no ship left fits through it."
    return Counted(text, drawing.ships(placements, ()), indices(blockers, view.rules))
