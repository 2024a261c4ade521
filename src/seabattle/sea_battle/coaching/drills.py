"""A question about a position, and the marking of answers."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, counted, quote
from seabattle.sea.squares import Square
from seabattle.sea_battle.coaching.grading import GOOD, graded, perfect_squares, why_wasted
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.view import View

_PROMPTS = {
    "spacing": "Ships never touch. Mark every square that the wrecks and hits prove to be water.",
    "gap": "Mark every square whose gaps are too short for the ships left.",
    "finish": "A ship is wounded. Pick a square to finish it.",
    "best": "Pick the best square to search, or one nearly as good.",
    "chance": "What is the probability of a hit on {square}? Take every fleet that fits as equally likely.",
    "retry": "This was your shot {shot} of the game, and you could have done better. Pick a square.",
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
    """Chosen, and should not have been."""
    answers: tuple[Square, ...] = ()
    truth: float | None = None
    """The probability that was to be guessed."""


@dataclass(frozen=True)
class PosedQuestion:
    kind: str
    view: View
    square: Square | None = None
    """The one that a "chance" question asks about."""

    @property
    def prompt(self) -> str:
        prompts = _PROMPTS | _SILENT_PROMPTS if self.view.rules.hides_sinkings else _PROMPTS
        shot = len(self.view.history) + len(self.view.aimed) + 1
        return prompts[self.kind].format(square=self.square, shot=shot)

    @property
    def marks_many(self) -> bool:
        return self.kind in ("spacing", "gap")

    @property
    def given_water(self) -> tuple[Square, ...]:
        """Shown with a question on gaps, since spacing shortens them."""
        return tuple(deductions.spacing_water(self.view)) if self.kind == "gap" else ()

    def water(self) -> dict[Square, deductions.Proof]:
        """The answer to a question on spacing or gaps."""
        spacing = deductions.spacing_water(self.view)
        return spacing if self.kind == "spacing" else deductions.gap_water(self.view, spacing)

    def judge(self, chosen: Collection[Square]) -> Judgement:
        return self._judge_water(chosen) if self.marks_many else self._judge_shot(next(iter(chosen)))

    def judge_guess(self, guess: float) -> Judgement:
        assert self.square
        odds = exact_map(self.view)
        truth = float(odds.chances[self.square])
        if odds.counts is None:
            found = f"{self.square} has a ship in {truth:.1%} of a sample of the fleets that fit."
        else:
            found = (
                f"{self.square} has a ship in {odds.counts[self.square]:,} of the {odds.layouts:,} fleets "
                f"that fit, or {truth:.1%}."
            )
        allowed = _CLOSE_GUESS + odds.error
        right = round(abs(guess - truth), 3) <= allowed  # Rounded as it is shown.
        yours = f"You said {100 * guess:.3g}%, and within {100 * allowed:.2g} points is right."
        return Judgement(right, f"{found} {yours}", truth=truth)

    def _judge_water(self, chosen: Collection[Square]) -> Judgement:
        """Water that is proved some other way is no mistake."""
        water = self.water()
        wrong = tuple(
            square for square in sorted(chosen) if square not in water and not why_wasted(self.view, square)
        )
        missed = [square for square in water if square not in chosen]
        faults = []
        if wrong:
            faults.append(f"{wrong[0]} could hold a ship: {exact_map(self.view).chances[wrong[0]]:.1%}.")
        if missed:
            faults.append(f"You left out {counted(len(missed), 'square')}: {water[missed[0]]}.")
        return Judgement(not faults, " ".join(faults) or "That is all of it.", wrong, tuple(water))

    def _judge_shot(self, square: Square) -> Judgement:
        """It goes by the square's probability, but a second try is also right if the review would say so."""
        view, odds, shot = self.view, exact_map(self.view), graded(self.view, square)
        share = GOOD if self.kind == "retry" else _NEARLY_AS_GOOD
        enough = share * shot.best_chance
        perfect = perfect_squares(view) if self.kind == "retry" else ()
        answers = tuple(each for each in view.unfired if odds.chances[each] >= enough or each in perfect)
        bar = f"The best, {odds.best[0]}, has {shot.best_chance:.1%}, and {enough:.1%} or more is right."
        if square in odds.best:
            bar = "No square is likelier."
        elif square in perfect:
            bar = "No shot sinks the fleet sooner on average."
        why = None if square in answers else why_wasted(view, square)
        own = f"{why}." if why else f"The probability of a hit on {square} is {shot.chance:.1%}."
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
