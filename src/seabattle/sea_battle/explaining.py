"""Explains why a bot fires where it does: the numbers that it decides by, and the words for them.

Random, Easy and Medium follow rules and pick by chance, so a square's score is its probability. Hard and
Expert score every square, and fire at the top. Any other bot is explained by what can be seen of it.
"""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from seabattle.sea.board import Floats, Integers, Square, SquareLike, placements
from seabattle.sea.chart import Unit
from seabattle.sea.errors import BotError, SeaBattleError, counted, listed, quote
from seabattle.sea.heatmap import Heatmap, board_numbers, top_squares
from seabattle.sea_battle import View, bots, expert
from seabattle.sea_battle.evaluation.solving import PerfectBot
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.placement_counts import count_map, is_finishing

_MOST_NAMED = 4
_CHANCE_OF_FIRING = "probability of firing there"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Heatmap):
    """What `sb.explain` gives in Sea Battle. Every array is rows × cols, and zero where a shot has fallen.

    `best` is every square that the bot may fire at.
    """

    view: View
    name: str
    scores: Floats | Integers
    """What the bot aims by."""
    terms: Mapping[str, Floats | Integers]
    """The named arrays behind the scores."""
    rule: str
    """How it decides in this position."""
    _why_lower: Callable[[Square, Square], str]
    """Why the second square lost to the first."""
    _unit: Unit = "percent"
    _label: str = _CHANCE_OF_FIRING
    _observed: bool = False
    """Whether it rests on what can be seen of a user's bot, which may yet fire anywhere."""

    def __post_init__(self) -> None:
        possible = [square for square in self.view.unfired if self.scores[square]]
        vars(self)["best"] = possible if self.by_chance else self._top
        super().__post_init__()

    @property
    def values(self) -> Floats:
        return self.scores.astype(np.float64)

    @property
    def by_chance(self) -> bool:
        """Whether the scores are its probabilities of firing at each square."""
        return self._label == _CHANCE_OF_FIRING

    @property
    def text(self) -> str:
        """The rule, the squares that it may fire at, and why the runner-up lost."""
        many = len(self.best) > _MOST_NAMED
        where = f"one of {len(self.best)} squares" if many else listed(self.best, "or")
        aim = "It fires at" if self.by_chance or not self._observed else "Its map is highest at"
        return f"{self.rule} {aim} {where}. {self._against_runner_up(self._top[0])}".strip()

    def runner_up(self, square: SquareLike) -> Square | None:
        """The best of the squares that score less than this one or, if it is not at the top, the top one."""
        square, others = self.view.check(square), self.view.targets.copy()
        if square in self._top:
            others[tuple(np.transpose(self._top))] = False
        rivals = top_squares(self.values, others)
        # Of many squares that score nothing, the nearest is the one that a reader would ask about.
        return min(rivals, key=lambda at: 0 if self.scores[at] else math.dist(at, square), default=None)

    def about(self, square: SquareLike) -> str:
        """Why the bot fires at this square and not at the runner-up, or why it does not fire there."""
        square = self.view.check(square)
        if square not in self.best and not self._observed:
            return f"{self.rule} {self._passed_over(self._top[0], square)}"
        tied = (self.view.targets & np.isclose(self.values, self.values[square], rtol=1e-9, atol=0)).sum()
        was_tied = tied > 1 and square in self.best
        luck = f" {square} was picked at random from {tied} equal squares." if was_tied else ""
        return f"{self.rule}{luck} {self._against_runner_up(square)}".strip()

    @cached_property
    def _top(self) -> tuple[Square, ...]:
        return top_squares(self.values, self.view.targets)

    def _against_runner_up(self, square: Square) -> str:
        if not (rival := self.runner_up(square)):
            return ""
        if self.by_chance and self.values[rival] == 0:
            return self._passed_over(square, rival)
        rank = "Its favourite" if self.values[rival] > self.values[square] else "The runner-up"
        return f"{rank}, {rival}, {self._why_lower(square, rival)}."

    def _passed_over(self, square: Square, rival: Square) -> str:
        return f"It passes over {rival}, which {self._why_lower(square, rival)}."

    def __repr__(self) -> str:
        return self.text


def explain_random(view: View) -> Explanation:
    anywhere = _evenly(view, view.unfired)
    rule = "Random fires at any square that it has not tried."
    return Explanation(view, "Random's choices", anywhere, {"anywhere": anywhere}, rule, lambda *_: "")


def explain_easy(view: View) -> Explanation:
    beside = bots.beside_hits(view)
    follows = bots.EASY_FOLLOW_UP if beside else 0
    terms = {
        "beside a hit": follows * _evenly(view, beside),
        "anywhere": (1 - follows) * _evenly(view, view.unfired),
    }
    rule = "With no wounded ship to follow, Easy fires at any square that it has not tried."
    if beside:
        rule = (
            f"With a ship wounded, Easy fires beside a hit ({listed(beside, 'or')}) {follows:.0%} of the "
            "time, and otherwise anywhere."
        )

    def why_lower(square: Square, rival: Square) -> str:
        if rival in beside:
            return "is beside a hit, but this time Easy fired anywhere"
        return "is not beside a hit"

    return Explanation(view, "Easy's choices", np.sum([*terms.values()], axis=0), terms, rule, why_lower)


def explain_medium(view: View) -> Explanation:
    finishing, options = bots.medium_options(view)
    scores = np.mean([_evenly(view, squares) for squares in options], axis=0)
    water = deductions.spacing_water(view)
    if finishing:
        term, otherwise = "finish the ship", "is not the next square along a wounded ship"
        rule = "Medium finishes what it has hit: the neighbours first, then along the line."
    else:
        step, smallest = deductions.smallest_afloat(view), deductions.the_smallest(view)
        term, otherwise = "search on a grid", "is off the set of diagonals with the fewest squares left"
        rule = f"Medium searches diagonals {step} apart, which {smallest} cannot lie between."

    def why_lower(square: Square, rival: Square) -> str:
        if scores[rival]:
            return "was a candidate too, and the pick was random"
        return "is water, since ships never touch" if rival in water else otherwise

    return Explanation(view, "Medium's choices", scores, {term: scores}, rule, why_lower)


def _evenly(view: View, squares: Sequence[Square]) -> Floats:
    shares = np.zeros(view.rules.shape)
    for square in squares:
        shares[square] = 1 / len(squares)
    return shares


_TIE, _UNSEEN_WHEN_ROUNDED = 1 - 1e-9, 0.001
_WORTH_TELLING = 0.25  # No habit is this likely without evidence.
_OVERTAKEN_BY = {
    "learnt habits": "the habits that you may have favour {square}",
    "spread": "{square} is likelier to find a ship that the rest of the salvo would not",
    "short ships": "{square} is likelier to find a short ship, which is the hardest to find later",
    "grid": "{square} lies on the search grid, which leaves less sea to cover",
    "look-ahead": "starting at {square} finds the last ship in fewer shots on average",
}


def explain_hard(view: View) -> Explanation:
    heat, finishing = count_map(view), is_finishing(view)
    through = " through a hit" if finishing else ""

    def why_lower(square: Square, rival: Square) -> str:
        name = max(heat.by_ship, key=lambda ship: heat.by_ship[ship][square] - heat.by_ship[ship][rival])
        own = heat.by_ship[name]
        return (
            f"counted {heat.counts[rival]} to {square}'s {heat.counts[square]}: "
            f"the {name} adds {own[rival]} there, and {own[square]} on {square}"
        )

    rule = f"Hard counts the ways that each ship could lie{through} on each square, and fires at the most."
    if finishing and len(view.hits) > 1:
        rule += " A way counts once for each hit under it."
    if view.struck:
        rule += " A ship must cover the hits that named it, and no others."
    if view.hits and not finishing:
        rule = f"No ship through a hit can reach a square that is left to try, so it searches. {rule}"
    if view.aimed and not finishing:
        near = "cover" if view.rules.touching else "cover or touch"
        rule += f" To spread its salvo it leaves out, if it can, the ways that {near} an earlier aim."
    return Explanation(view, "Hard's count", heat.counts, heat.by_ship, rule, why_lower, "count", "count")


def explain_expert(bot: expert.Expert, view: View) -> Explanation:
    """Each term is the score after one more step, so the last is the final score."""
    _, weights = expert.read_hider(view, bot.fleets_seen(view.rules))
    plain, learnt = expert.exact_chances(view), expert.exact_chances(view, weights)
    if plain is None or learnt is None:
        hard, reason = explain_hard(view), "The layouts cannot be counted here, so Expert aims as Hard does."
        return replace(hard, rule=f"{reason} {hard.rule}")
    steps = expert.aim_steps(view, plain)[0], *expert.aim_steps(view, learnt)
    terms = dict(zip(["odds", *expert.STEPS], np.reshape(steps, (-1, *view.rules.shape)), strict=True))
    if not view.aimed:
        del terms["spread"]

    def why_lower(square: Square, rival: Square) -> str:
        odds = terms["odds"]
        chances = f"{odds[rival]:.1%} to {square}'s {odds[square]:.1%}"
        # The steps after which the rival was behind for good, the last first.
        behind = [*takewhile(lambda step: terms[step][rival] < terms[step][square] * _TIE, reversed(terms))]
        if behind and behind[-1] != "odds":
            return f"had {chances}, but {_OVERTAKEN_BY[behind[-1]].format(square=square)}"
        barely = odds[square] - odds[rival] < _UNSEEN_WHEN_ROUNDED
        return f"was {'very slightly ' if barely else ''}less likely to hit: {chances}"

    rule = "Expert scores a square by its probability of a hit, raised where a shot would shorten the search."
    if view.hits:
        wounded = "Once it has a hit" if view.rules.hides_sinkings else "With a ship wounded"
        rule = f"{wounded}, Expert fires at the likeliest square, given what it has learnt."
    scores = terms["look-ahead"]
    best = top_squares(scores, view.targets)
    if all(terms["learnt habits"][square] > terms["odds"][square] + _UNSEEN_WHEN_ROUNDED for square in best):
        rule = _habit_followed(bot, view, best, learnt) + rule
    return Explanation(view, "Expert's score", scores, terms, rule, why_lower, "percent", "score")


def _habit_followed(bot: expert.Expert, view: View, best: Sequence[Square], chances: Floats) -> str:
    """Name the likeliest habit that a ship on these squares would probably follow, and its evidence."""
    hiders, prior = expert.remembered(view.rules, bot.fleets_seen(view.rules))
    through = [chances * placements(view.rules).over(square) for square in best]
    for name, belief in bot.belief(view).items():
        if name == expert.NO_HABIT or belief < _WORTH_TELLING:
            continue
        if all(each @ (hiders.habits[name].places > 0) > each.sum() / 2 for each in through):
            (wrecks, usual), before = hiders.tally(name, view.sunk), hiders.by_habit(prior)[name]
            if wrecks > usual and belief > before:
                return f"{wrecks} of your sunk ships lay {name}, so Expert is looking for another that does. "
            evidence = "Your earlier fleets" if before > _WORTH_TELLING else "The shots so far"
            return f"{evidence} suggest that your ships lie {name}, so Expert is trying such a place. "
    return ""


TRIES = 400
# A bot that never draws from `rng`, and gives one answer this many times, is taken to have only one.
_TRIES_IF_STEADY = 8
# In standard deviations. More than the usual 2, since one of the squares is the top of many.
_NOISE = 3
_LEVELS: dict[object, Callable[[View], Explanation]] = {
    bots.random: explain_random,
    bots.easy: explain_easy,
    bots.medium: explain_medium,
    bots.hard: explain_hard,
}


def explain(bot: bots.Bot, view: View, title: str, rng: np.random.Generator) -> Explanation:
    bots.playable(view)
    if inspect.isfunction(bot) and bot in _LEVELS:  # A user's object may not be hashable.
        return _LEVELS[bot](view)
    if type(bot) is expert.Expert:
        return explain_expert(bot, view)
    if type(bot) is PerfectBot:
        return _by_solving(bot, view)
    if hasattr(bot, "heatmap"):
        return _by_heatmap(bot.heatmap(view), view, title)
    return _by_trying(bot, view, title, rng)


def _by_solving(bot: PerfectBot, view: View) -> Explanation:
    best = bot.solution(view)

    def why_lower(square: Square, rival: Square) -> str:
        return f"needs {best.values[rival]:.4g} shots on average to {square}'s {best.values[square]:.4g}"

    rule = "Perfect play looks ahead to the end of the game, for the fewest shots on average."
    terms = {"shots on average": best.values, "shots lost": best.lost}
    return Explanation(view, best.name, best._saved, terms, rule, why_lower, "plain", best._label)


def _by_heatmap(given: object, view: View, title: str) -> Explanation:
    scores = board_numbers(view, given, "A bot's heatmap")

    def why_lower(square: Square, rival: Square) -> str:
        ignored = ", so the bot did not follow its own map" if scores[rival] > scores[square] else ""
        return f"had {scores[rival]:.3g} to {square}'s {scores[square]:.3g}{ignored}"

    name, rule = f"{title}'s map", f"These are {title}'s own numbers."
    return Explanation(view, name, scores, {"heatmap": scores}, rule, why_lower, "plain", "value", True)


def _by_trying(bot: bots.Bot, view: View, title: str, rng: np.random.Generator) -> Explanation:
    picks, untouched = np.zeros(view.rules.shape, dtype=np.int64), rng.bit_generator.state
    for tries in range(1, TRIES + 1):
        answer = bot(view, rng)
        try:
            picks[view.check(answer)] += 1
        except SeaBattleError as refusal:
            raise BotError(f"The bot returned {quote(answer)}. {refusal}") from None
        if tries == _TRIES_IF_STEADY == picks.max() and rng.bit_generator.state == untouched:
            break

    def why_lower(square: Square, rival: Square) -> str:
        # Between equal favourites, the gap's variance is the sum of their picks.
        noise = (picks[square] - picks[rival]) ** 2 < _NOISE**2 * (picks[square] + picks[rival])
        doubt = ", which could be chance" if noise else ""
        return f"was picked {counted(int(picks[rival]), 'time')} to {square}'s {picks[square]}{doubt}"

    rule = f"{title} has no heatmap, so this is how often it picked each square in {tries} tries."
    terms = {"times picked": picks}
    return Explanation(view, f"{title}'s choices", picks / tries, terms, rule, why_lower, _observed=True)
