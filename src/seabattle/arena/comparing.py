"""Two Sea Battle bots on the same fleets: which needs fewer shots, and where they disagree."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seabattle.arena.intervals import student_margin
from seabattle.arena.simulation import BOT_STREAM, numbered_fleet
from seabattle.play.levels import Level, play_answer
from seabattle.sea.chance import stream
from seabattle.sea.errors import counted
from seabattle.sea.placements import Integers
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots.solo import sink
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import Shot, View

MOST_DISAGREEMENTS = 20
# On the standard board. Each costs an exact map, so a larger board gets fewer.
POSITIONS_SEARCHED = 400
_SEARCH_STREAM = BOT_STREAM + 2


class Disagreement(NamedTuple):
    view: View
    first: Square
    second: Square
    loss: float
    """The probability of a hit that the worse of the two shots gave up."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    _levels: tuple[Level, Level]
    _rules: Rules
    _root: np.random.SeedSequence
    _histories: list[list[tuple[Shot, ...]]]
    """By bot, then game."""

    @property
    def shots(self) -> Integers:
        """2 × games: what each bot needed on each fleet."""
        return np.array([list(map(len, games)) for games in self._histories])

    @property
    def difference(self) -> float:
        """The first bot's mean shots less the second's, so below zero if the first is better."""
        return float(np.mean(self.shots[0] - self.shots[1]))

    @property
    def margin(self) -> float:
        """Half the width of the difference's 95% interval, paired by fleet."""
        return student_margin(self.shots[0] - self.shots[1])

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """The largest first, from a sample of the positions that either bot reached. A game gives one."""
        rng, found = stream(self._root, 0, _SEARCH_STREAM), dict[object, Disagreement]()
        cells = self._rules.rows * self._rules.cols
        for _ in range(int(np.clip(POSITIONS_SEARCHED * (100 / cells) ** 2, 20, POSITIONS_SEARCHED))):
            bot, game = int(rng.integers(2)), int(rng.integers(len(self._histories[0])))
            history = self._histories[bot][game]
            each = self._both_shots(View(self._rules, history[: rng.integers(len(history))]), rng)
            if each.loss > (found[bot, game].loss if (bot, game) in found else 0):
                found[bot, game] = each
        distinct = {each.view: each for each in found.values()}
        return sorted(distinct.values(), key=lambda each: -each.loss)[:MOST_DISAGREEMENTS]

    def _both_shots(self, view: View, rng: np.random.Generator) -> Disagreement:
        # The same random numbers for both, so that a bot never disagrees with itself.
        seed = rng.integers(2**63)
        first, second = (
            play_answer(view.check, level.move(view, np.random.default_rng(seed))) for level in self._levels
        )
        if first == second:
            return Disagreement(view, first, second, 0.0)
        chances = exact_map(view).chances
        return Disagreement(view, first, second, float(abs(chances[first] - chances[second])))

    def __repr__(self) -> str:
        first, second = (level.title for level in self._levels)
        more = "more" if self.difference > 0 else "fewer"
        verdict = "" if abs(self.difference) > self.margin else " That could be chance."
        return (
            f"{first} needs {abs(self.difference):.1f} ± {self.margin:.1f} {more} shots than {second}, "
            f"over {counted(self.shots.shape[1], 'fleet')}.{verdict}"
        )


def play_both(
    levels: tuple[Level, Level], rules: Rules, root: np.random.SeedSequence, games: int
) -> list[list[tuple[Shot, ...]]]:
    """The games that `simulate` would play with this seed."""
    fleets = [numbered_fleet(rules, root, number) for number in range(games)]
    return [
        [
            sink(level.bot, rules, fleet, stream(root, number, BOT_STREAM)).history
            for number, fleet in enumerate(fleets)
        ]
        for level in levels
    ]
