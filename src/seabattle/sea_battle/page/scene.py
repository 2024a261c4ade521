"""What any screen shows of one sea: its marks, its heatmap and its tips, as a page is sent them."""

from abc import abstractmethod
from collections import Counter
from functools import lru_cache, partial

import numpy as np
from msgspec.structs import replace

from seabattle.play.kind import Level, bot_heat
from seabattle.screens import drawing
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Counted, Heat, Pending, Reply, Tip, TipMark
from seabattle.sea.board import Square, indices
from seabattle.sea.errors import SeaBattleError, counted, listed
from seabattle.sea.heatmap import gap, worth_framing
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.review import TITLES, tips
from seabattle.sea_battle.evaluation.solving import Solution, solve
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import Explanation
from seabattle.sea_battle.game import is_sunk
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.exact import ExactMap, exact_map, information_map
from seabattle.sea_battle.odds.placement_counts import ProbabilityMap, count_map, count_on, is_finishing
from seabattle.sea_battle.page.wire import CountSquare, NamedHit, SeaBattleSea
from seabattle.sea_battle.rules import ship_tags
from seabattle.sea_battle.view import View, latest_shots

_LONGEST_NUMBER, _MOST_NAMED = 10**18, 6
_MARKS: dict[str, TipMark] = {"grid": "grid", "finish": "aim", "spacing": "water", "gap": "water"}


def sea(view: View, fleet: Layout | None = None, *, latest: bool = True) -> SeaBattleSea:
    """The sea that `view` looks at, with the ships afloat only if `fleet` is given."""
    sunk = {ship.name for ship in fleet or view.sunk if is_sunk(ship, view)}
    tags = ship_tags(view.rules)
    hits = sum(shot.result != "miss" for shot in view.history)
    return SeaBattleSea(
        ships=drawing.ships(fleet or view.sunk, sunk),
        roster=drawing.roster(view.rules, sunk),
        tally=f"{counted(len(view.history), 'shot')} · {counted(hits, 'hit')}",
        marks="".join(map(str, view.cells)),
        latest=indices([shot.square for shot in latest_shots(view)], view.rules) if latest else [],
        struck=[
            NamedHit(indices([hit], view.rules)[0], name, tags[name]) for hit, name in view.struck.items()
        ],
    )


@lru_cache(maxsize=8)
def battle_tips(view: View) -> list[Tip]:
    shown, proofs = [], proven_water(view)
    for tip in tips(view):
        shown.append(Tip(TITLES[tip.kind], tip.text, _MARKS[tip.kind], indices(tip.squares, view.rules)))
        for square in tip.squares if tip.proves_water else ():
            shown[-1].proofs.append(f"{proofs[square]}.")
            shown[-1].evidence.append(" ".join(map(str, indices(proofs[square].evidence, view.rules))))
    return shown


class HeatmapScreen(Screen):
    """Any screen that can show a heatmap, and the placements behind one square of Hard's."""

    def heat(
        self, slot: str, name: str, view: View, level: Level | None = None, *, is_next: bool = False
    ) -> Heat | Pending | None:
        """The map of this name. "bot" is the level's own, or else Hard's, who may be the next to fire."""
        if name == "bot" and level and level.has_heatmap:
            return self.background.get(slot, _own_heat, level, view, queue=level.queue)
        if name in ("hard", "bot"):
            return hard_heat(view, f"Hard {'fires next' if is_next else 'would fire'} at an orange frame.")
        return self.background.get(slot, true_heat, name, view)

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
        twice = " A placement counts once for each hit under it." * (len(set(placements)) < len(placements))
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


def _odds_heat(odds: ProbabilityMap, note: str) -> Heat:
    return drawing.heat(odds.name, note, odds.chances, "probability", indices(odds.best, odds.view.rules))


def exact_heat(odds: ExactMap) -> Heat:
    return replace(
        _odds_heat(odds, evidence(odds)),
        parts=drawing.percentages({name: own / (odds.layouts or 1) for name, own in odds.by_ship.items()}),
        among=f" of {_layouts(odds.layouts)}" if odds.layouts else f" ± {100 * odds.error:.1f}",
    )


def evidence(odds: ExactMap) -> str:
    if odds.layouts:
        return f"{_layouts(odds.layouts)} still possible, taking every layout as equally likely."
    error = f"±{100 * odds.error:.1f} points"
    return f"Too many layouts to count, so sampled to {error}, taking all as equally likely."


def _layouts(count: int) -> str:
    return counted(count, "layout") if count < _LONGEST_NUMBER else f"about {float(count):.2e} layouts"


def _own_heat(level: Level, view: View) -> Heat:
    if type(level.bot) is not Expert:
        return bot_heat(level.heatmap(view), count_map(view))
    note = "Expert fires at an orange frame. In the search it favours small ships and the grid."
    return _odds_heat(level.bot.heatmap(view), note)


def true_heat(name: str, view: View) -> Heat:
    """A map that rests on the exact odds. Those stand in for "perfect" where that cannot be solved."""
    try:
        odds = exact_map(view)
    except SeaBattleError as refusal:
        return drawing.heat("No odds", str(refusal), np.zeros(view.rules.shape), "probability")
    if name == "information":
        note = "How much a shot would tell you, in bits. One bit halves the layouts that are still possible."
        return drawing.heatmap(information_map(view), note)
    if name == "difference":
        estimate, signs = count_map(view).chances, "+ where Hard is too low, and − where it is too high"
        title, note = f"{odds.name.split()[0]} less Hard's", f"The {odds.name.lower()} less Hard's estimate"
        return replace(
            drawing.heat(title, f"{note}: {signs}.", gap(odds.chances, estimate), "difference"),
            format="points",
            parts=drawing.percentages({odds.name: odds.chances, "Hard's estimate": estimate}),
        )
    if name == "perfect" and isinstance(solved := solution_or_reason(view), Solution):
        note = "The shots saved on average, against firing at the worst square. An orange frame saves most."
        framed = indices(worth_framing(solved.best), view.rules)
        return replace(
            drawing.heat("Shots saved", note, solved._saved, "shots saved", framed),
            format="plain",
            parts=drawing.plain({"shots on average": solved.values, "shots lost": solved.lost}),
        )
    return exact_heat(odds)


@lru_cache(maxsize=16)
def solution_or_reason(view: View) -> Solution | str:
    """Kept, because both the map and the status line ask."""
    try:
        return solve(view)
    except SeaBattleError as refusal:
        return str(refusal)
