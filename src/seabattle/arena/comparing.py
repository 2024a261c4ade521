"""Two Sea Battle bots on the same fleets: which needs fewer shots, and where they disagree."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seabattle.arena.fleets import SEARCH_STREAM, numbered_fleet
from seabattle.arena.simulation import shots_fired
from seabattle.play.levels import Level, play_answer
from seabattle.sea.board_rules import Integers
from seabattle.sea.chance import margin, stream
from seabattle.sea.errors import counted
from seabattle.sea.squares import Square
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

MOST_DISAGREEMENTS = 20
# On the standard board. Each costs an exact map, so a larger board gets fewer.
POSITIONS_SEARCHED = 400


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
    _squares: list[list[list[int]]]
    """By bot, then game: where it fired, as indices."""

    @property
    def shots(self) -> Integers:
        """2 × games: what each bot needed on each fleet."""
        return np.array([list(map(len, games)) for games in self._squares])

    @property
    def difference(self) -> float:
        """The first bot's mean shots less the second's, so below zero if the first is better."""
        return float(np.mean(self.shots[0] - self.shots[1]))

    @property
    def margin(self) -> float:
        """Half the width of the difference's 95% interval, paired by fleet."""
        return margin(self.shots[0] - self.shots[1])

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """The largest first, from a sample of the positions that either bot reached. A game gives one."""
        rng, found = stream(self._root, 0, SEARCH_STREAM), dict[object, Disagreement]()
        cells = self._rules.rows * self._rules.cols
        for _ in range(int(np.clip(POSITIONS_SEARCHED * (100 / cells) ** 2, 20, POSITIONS_SEARCHED))):
            bot, game = int(rng.integers(2)), int(rng.integers(len(self._squares[0])))
            squares = self._squares[bot][game]
            each = self._both_shots(self._view_after(game, squares[: rng.integers(len(squares))]), rng)
            if each.first != each.second and ((bot, game) not in found or each.loss > found[bot, game].loss):
                found[bot, game] = each
        distinct = {each.view: each for each in found.values()}
        return sorted(distinct.values(), key=lambda each: -each.loss)[:MOST_DISAGREEMENTS]

    def _view_after(self, game: int, squares: list[int]) -> View:
        view, fleet = View(self._rules), numbered_fleet(self._rules, self._root, game)
        for index in squares:
            view = after_shot(view, fleet, divmod(index, self._rules.cols))
        return view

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
        fleets = counted(self.shots.shape[1], "fleet")
        if self.difference == self.margin == 0:
            return f"{first} and {second} needed the same number of shots on each of {fleets}."
        more = "more" if self.difference > 0 else "fewer"
        verdict = "" if abs(self.difference) > self.margin else " That could be chance."
        return (
            f"{first} needs {abs(self.difference):.1f} ± {self.margin:.1f} {more} shots than {second}, "
            f"over {fleets}.{verdict}"
        )


def play_both(
    levels: tuple[Level, Level],
    rules: Rules,
    root: np.random.SeedSequence,
    games: int,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[list[list[int]]]:
    """The games that `simulate` would play with this seed."""
    played = list(shots_fired([level.bot for level in levels], rules, root, games, (), workers, executor))
    return [played[:games], played[games:]]
