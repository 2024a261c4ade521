"""A drill's questions about positions, and the marking of their answers.

The positions come from games played under any rules, or from a teacher.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real
from typing import NamedTuple

import numpy as np

from seabattle.sea.board import Ship, Square
from seabattle.sea.chance import pick, stream
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, quote
from seabattle.sea.layout import Layout
from seabattle.sea_battle import Rules, View, bots, checked_view
from seabattle.sea_battle.coaching.review import GOOD, why_wasted
from seabattle.sea_battle.evaluation.solving import quick_solution
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.odds.placement_counts import is_finishing

_PROMPTS = {
    "spacing": "Ships never touch. Mark every square that the wrecks and hits prove to be water.",
    "gap": "Mark every square whose gaps are too short for the ships left.",
    "finish": "A ship is wounded. Pick a square to finish it.",
    "best": "Pick the best square to search, or one nearly as good.",
    "chance": "What is the probability of a hit on {square}? Take every fleet that fits as equally likely.",
    "mine": "You once made a mistake in this position, shown turned or mirrored. Pick a good square.",
    "retry": "At shot {shot} of the game you fired at {fired}, in the dashed ring. Pick a better square.",
}
_SILENT_PROMPTS = {
    "spacing": "Ships never touch. Mark every square that the hits prove to be water.",
    "gap": "Mark every square whose gaps are too short for every ship of the fleet.",
    "finish": "Ships sink unannounced, and one that was hit may be afloat. Pick the likeliest square.",
}
_NEARLY_AS_GOOD = 0.9
_CLOSE_GUESS = 0.05


class Judgement(NamedTuple):
    right: bool
    text: str
    wrong: tuple[Square, ...] = ()
    """These squares were chosen, and should not have been."""
    answers: tuple[Square, ...] = ()
    truth: float | None = None
    """The probability that was to be guessed."""


@dataclass(frozen=True)
class PosedQuestion:
    kind: str
    view: View
    square: Square | None = None
    """The one that a "chance" question asks about."""
    fired: Square | None = None
    shot: int = 0
    """For a retry: where the player fired in the game, and that shot's number in the review."""

    @property
    def prompt(self) -> str:
        prompts = _PROMPTS | _SILENT_PROMPTS if self.view.rules.hides_sinkings else _PROMPTS
        return prompts[self.kind].format(square=self.square, shot=self.shot, fired=self.fired)

    @property
    def marks_many(self) -> bool:
        return self.kind in ("spacing", "gap")

    @property
    def given_water(self) -> tuple[Square, ...]:
        """This water is shown with a question on gaps, since spacing shortens them."""
        return tuple(deductions.spacing_water(self.view)) if self.kind == "gap" else ()

    def water(self) -> Mapping[Square, deductions.Proof]:
        """The answer to a question on spacing or gaps."""
        spacing, gaps = deductions.spacing_and_gaps(self.view)
        return spacing if self.kind == "spacing" else gaps

    def judge(self, chosen: Collection[Square]) -> Judgement:
        return self._judge_water(chosen) if self.marks_many else self._judge_shot(next(iter(chosen)))

    def judge_guess(self, guess: float) -> Judgement:
        assert self.square
        odds = exact_map(self.view)
        truth = float(odds.chances[self.square])
        among = f"{truth:.1%} of a sample of the fleets that fit"
        if odds.counts is not None:
            among = f"{odds.counts[self.square]:,} of the {odds.layouts:,} fleets that fit, or {truth:.1%}"
        allowed = _CLOSE_GUESS + odds.error
        right = round(abs(guess - truth), 3) <= allowed  # Rounded as it is shown.
        yours = f"You said {100 * guess:.3g}%, and within {100 * allowed:.2g} points is right."
        return Judgement(right, f"{self.square} has a ship in {among}. {yours}", truth=truth)

    def _judge_water(self, chosen: Collection[Square]) -> Judgement:
        """Water that is proved some other way is no mistake."""
        water = self.water()
        wrong = tuple(square for square in sorted(chosen) if not why_wasted(self.view, square))
        missed = [square for square in water if square not in chosen]
        faults = []
        if wrong:
            odds = exact_map(self.view)
            faults.append(f"{wrong[0]} could hold a ship: {odds._in_words(odds.chances[wrong[0]])}.")
        if missed:
            faults.append(f"You left out {counted(len(missed), 'square')}: {water[missed[0]]}.")
        return Judgement(not faults, " ".join(faults) or "That is all of it.", wrong, tuple(water))

    def _judge_shot(self, square: Square) -> Judgement:
        """It goes by the square's probability, but a second try is also right if the review would say so."""
        view, odds = self.view, exact_map(self.view)
        second_try = self.kind in ("retry", "mine")
        share = GOOD if second_try else _NEARLY_AS_GOOD
        enough = share * odds.chances.max()
        perfect = solution.best if second_try and (solution := quick_solution(view)) else ()
        answers = tuple(each for each in view.unfired if odds.chances[each] >= enough or each in perfect)
        own_chance, most = map(odds._in_words, (odds.chances[square], odds.chances.max()))
        bar = f"The best, {odds.best[0]}, has {most}, and {enough:.1%} or more is right."
        if square in odds.best:
            bar = "No square is likelier."
        elif square in perfect:
            bar = "No shot sinks the fleet sooner on average."
        why = None if square in answers else why_wasted(view, square)
        own = f"{why}." if why else f"The probability of a hit on {square} is {own_chance}."
        return Judgement(square in answers, f"{own} {bar}", () if square in answers else (square,), answers)


def read_probability(given: object) -> float:
    """A number from 0 to 1, or what is typed in a box for a percentage: "25", "12,5 %" or "1/4"."""
    if isinstance(given, Real) and not isinstance(given, bool) and 0 <= float(given) <= 1:
        return float(given)
    if not isinstance(given, str):
        raise SeaBattleError(
            f"A probability is from 0 to 1, as in 0.25, or text such as '25%', not {quote(given)}."
        )
    text, share = given.replace(" ", "").replace(",", "."), None
    if fraction := re.fullmatch(r"(\d{1,20})/([1-9]\d{0,20})", text):
        share = int(fraction[1]) / int(fraction[2])
    elif re.fullmatch(r"(\d{1,3}(\.\d*)?|\.\d+)%?", text):
        percent = float(text.removesuffix("%"))
        if 0 < percent < 1 and not text.endswith("%"):
            raise SeaBattleError(f"Is that {100 * percent:g}% or {percent:g}%? Type it with its % sign.")
        share = percent / 100
    if share is None or share > 1:
        raise SeaBattleError("Type a percentage from 0 to 100, such as 25, or a fraction, such as 1/4.")
    return share


# A seed's questions depend on the order of both.
MIXED = ("spacing", "gap", "finish", "best")
KINDS = (*MIXED, "chance")

MOST_POSITIONS = 200
_SHOTS_TO_SEARCH = 4000


def kinds_under(rules: Rules) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if not _why_never(kind, rules))


def generated(kind: str, rules: Rules, root: np.random.SeedSequence, number: int) -> PosedQuestion:
    """The question of that number under a seed, from a game by the Medium level."""
    if reason := _why_never(kind, rules):
        raise SeaBattleError(reason)
    rng, shots = stream(root, KINDS.index(kind), number), 0
    earliest = min(5, rules.rows * rules.cols // 20)
    while shots < _SHOTS_TO_SEARCH:
        history = bots.sink(bots.medium, rules, Layout.random(rules, rng), rng).history
        shots += len(history)
        views = [View(rules, history[:length]) for length in range(earliest, len(history), 2)]
        if fitting := [view for view in views if view.afloat and _worth_asking(PosedQuestion(kind, view))]:
            return _question(kind, pick(fitting, rng), rng)
    raise SeaBattleError(f"No position for a {kind} drill turns up under these rules. Choose another kind.")


def generated_mixed(rules: Rules, root: np.random.SeedSequence, number: int) -> PosedQuestion:
    """The kinds take turns. One that these rules do not offer gives way to "best"."""
    try:
        return generated(MIXED[number % len(MIXED)], rules, root, number)
    except SeaBattleError:
        return generated("best", rules, root, number)


def turned(view: View, rng: np.random.Generator) -> View:
    """A position on a square board, under one of the seven turns and mirrorings that move it."""
    way, last = rng.integers(1, 8), view.rules.rows - 1

    def moved(square: Square) -> Square:
        row = last - square.row if way & 1 else square.row
        column = last - square.column if way & 2 else square.column
        return Square(column, row) if way & 4 else Square(row, column)

    wrecks = {ship: Ship(ship.name, tuple(sorted(map(moved, ship.squares)))) for ship in view.sunk}
    shots = (replace(s, square=moved(s.square), ship=s.ship and wrecks[s.ship]) for s in view.history)
    return View(view.rules, tuple(shots))


def from_positions(
    positions: object, kind: str, rules: Rules | None, root: np.random.SeedSequence
) -> list[PosedQuestion]:
    """A question for each view, grid or (position, square) pair. A refusal gives the position's number."""
    given = [positions] if isinstance(positions, View | str) else positions
    if not is_iterable(given) or not (entries := list(islice(given, MOST_POSITIONS + 1))):
        raise SeaBattleError(
            f"positions must be a list of one or more views or grids, not {quote(positions)}."
        )
    if len(entries) > MOST_POSITIONS:
        raise SeaBattleError(f"A drill takes at most {MOST_POSITIONS} positions.")
    questions = []
    for number, entry in enumerate(entries, start=1):
        try:
            questions.append(_from_position(entry, kind, rules, stream(root, number)))
        except SeaBattleError as error:
            raise SeaBattleError(f"Position {number}: {error}") from None
    return questions


def _from_position(entry: object, kind: str, rules: Rules | None, rng: np.random.Generator) -> PosedQuestion:
    position, square = entry if isinstance(entry, tuple | list) and len(entry) == 2 else (entry, None)
    view = View.parse(position, rules) if isinstance(position, str) else checked_view(position)
    if not view.afloat:
        raise SeaBattleError("Every ship is sunk, so there is nothing to ask.")
    # An impossible position is refused now, and not when a student gets to it.
    if not exact_map(view).chances.any():
        raise SeaBattleError("Every square that could hold a ship is aimed at, so there is nothing to ask.")
    if square is not None:
        if kind not in ("chance", "mixed"):
            raise SeaBattleError(f"Only a chance question names a square, and this drill's kind is {kind}.")
        return PosedQuestion("chance", view, view.check(square))
    if kind == "mixed":
        kind = "finish" if _wounded(view) else "best"
    if kind == "finish" and not _wounded(view):
        raise SeaBattleError("No ship is wounded, so there is none to finish. Use kind='best'.")
    if reason := _why_never(kind, view.rules):
        raise SeaBattleError(reason)
    return _question(kind, view, rng)


def _question(kind: str, view: View, rng: np.random.Generator) -> PosedQuestion:
    if kind != "chance":
        return PosedQuestion(kind, view)
    # Most squares are unlikely, so aim at a random probability: no fixed guess then does well.
    chances = exact_map(view).chances
    aim = rng.uniform(0, chances.max())
    return PosedQuestion(kind, view, min(view.unfired, key=lambda square: abs(chances[square] - aim)))


def _why_never(kind: str, rules: Rules) -> str | None:
    if kind == "spacing" and rules.touching:
        return "Ships may touch under these rules, so spacing proves nothing. Choose another kind."
    if kind in ("gap", "finish") and max(rules.lengths) == 1:
        return f"A {kind} drill needs a ship longer than one square. Choose another kind."
    return None


def _wounded(view: View) -> bool:
    """With silent sinkings a hit stays on the board, and matters only while its ship may go on."""
    return is_finishing(view) if view.rules.hides_sinkings else bool(view.hits)


def _worth_asking(asked: PosedQuestion) -> bool:
    view = asked.view
    begun, late = bool(view.sunk) or len(view.rules.fleet) == 1, len(view.afloat) <= 2
    if view.rules.hides_sinkings:
        begun, late = True, 2 * len(view.hits) >= sum(view.rules.lengths) or len(view.rules.fleet) == 1
    match asked.kind:
        case "spacing":
            return 3 <= len(asked.water()) <= 14
        case "gap":
            return not _wounded(view) and 1 <= len(asked.water()) <= 6
        case "finish":
            return _wounded(view) and begun
        case "best":
            return not _wounded(view) and late
        case _:
            return _wounded(view) or late
