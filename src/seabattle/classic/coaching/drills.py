"""Positions to practise T1 to T4 on, and the marking of answers."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seabattle.classic.bots import levels
from seabattle.classic.bots.solo import sink
from seabattle.classic.coaching.grading import GOOD, graded, why_wasted
from seabattle.classic.odds import deductions
from seabattle.classic.odds.exact import exact_map
from seabattle.classic.rules import SEA_BATTLE
from seabattle.classic.view import View
from seabattle.sea.chance import pick
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square

PROMPTS = {
    "spacing": "Ships never touch. Mark every square that the wrecks and hits prove to be water.",
    "gap": "Mark every square whose gaps are too short for the ships left.",
    "finish": "A ship is wounded. Pick a square to finish it.",
    "best": "Pick the best square to search, or one nearly as good.",
    "retry": "You could have done better here. Pick a square.",
}
KINDS = ("spacing", "gap", "finish", "best")
_NEARLY_AS_GOOD = 0.9


class Verdict(NamedTuple):
    right: bool
    text: str
    wrong: tuple[Square, ...]
    """Chosen, and should not have been."""
    answers: tuple[Square, ...]


@dataclass(frozen=True)
class Question:
    kind: str
    view: View

    @property
    def marks_many(self) -> bool:
        return self.kind in ("spacing", "gap")

    @property
    def given_water(self) -> tuple[Square, ...]:
        """Shown with a question on gaps, since spacing shortens them."""
        return tuple(deductions.spacing_water(self.view)) if self.kind == "gap" else ()

    def judge(self, chosen: Collection[Square]) -> Verdict:
        return self._judge_water(chosen) if self.marks_many else self._judge_shot(next(iter(chosen)))

    def _water(self) -> dict[Square, deductions.Proof]:
        spacing = deductions.spacing_water(self.view)
        return spacing if self.kind == "spacing" else deductions.gap_water(self.view, spacing)

    def _judge_water(self, chosen: Collection[Square]) -> Verdict:
        """Water that is proved some other way is no mistake."""
        water = self._water()
        wrong = tuple(
            square for square in sorted(chosen) if square not in water and not why_wasted(self.view, square)
        )
        missed = [square for square in water if square not in chosen]
        faults = [
            *(
                f"{square} could hold a ship: {exact_map(self.view).chances[square]:.1%}."
                for square in wrong[:1]
            ),
            *(f"You left out {counted(len(missed), 'square')}: {water[square]}." for square in missed[:1]),
        ]
        return Verdict(not faults, " ".join(faults) or "That is all of it.", wrong, tuple(water))

    def _judge_shot(self, square: Square) -> Verdict:
        """It goes by the square's probability alone, so a likelier square never gets a worse verdict."""
        view, odds, shot = self.view, exact_map(self.view), graded(self.view, square)
        share = GOOD if self.kind == "retry" else _NEARLY_AS_GOOD
        enough = share * shot.best_chance
        answers = tuple(each for each in view.unfired if odds.chances[each] >= enough)
        bar = f"The best, {odds.best[0]}, has {shot.best_chance:.1%}, and {enough:.1%} or more is right."
        why = None if square in answers else why_wasted(view, square)
        own = f"{why}." if why else f"{square} has a {shot.chance:.1%} probability of a hit."
        return Verdict(square in answers, f"{own} {bar}", () if square in answers else (square,), answers)


def question(kind: str, rng: np.random.Generator) -> Question:
    """A fitting position from a game by the Medium level."""
    while True:
        history = sink(levels.medium, SEA_BATTLE, Layout.random(SEA_BATTLE, rng), rng).history
        asked = [Question(kind, View(SEA_BATTLE, history[:length])) for length in range(5, len(history), 2)]
        if fitting := list(filter(_worth_asking, asked)):
            return pick(fitting, rng)


def _worth_asking(asked: Question) -> bool:
    view = asked.view
    if asked.kind == "spacing":
        return 3 <= len(asked._water()) <= 14
    if asked.kind == "gap":
        return not view.hits and 1 <= len(asked._water()) <= 6
    return (
        bool(view.hits and view.sunk) if asked.kind == "finish" else not view.hits and len(view.afloat) <= 2
    )
