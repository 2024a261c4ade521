"""How many shots a Sea Battle bot needs to sink a fleet, and how two bots compare on the same fleets."""

import math
import pickle
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from seabattle.arena.referee import BOT_STREAM, SEARCH_STREAM, Ejection, Limits, numbered_fleet
from seabattle.play.kind import Level, play_answer
from seabattle.sea.board import Integers, Square, indices
from seabattle.sea.chance import ShotCounts, margin, root_seed, stream
from seabattle.sea.errors import SeaBattleError, checked_bot, counted, is_iterable, quote, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.slow_imports import Axes
from seabattle.sea_battle import SEA_BATTLE, Rules, View, after_shot, checked_rules
from seabattle.sea_battle.bots import Bot, sink
from seabattle.sea_battle.odds.exact import exact_map

DEFAULT_GAMES = 1000
MOST_GAMES = 1_000_000
MOST_DISAGREEMENTS = 20
# On the standard board. Each costs an exact map, so a larger board gets fewer.
POSITIONS_SEARCHED = 400


class Simulation(ShotCounts):
    """What `simulate` returns: the `shots` for each fleet, their `mean`, and its `margin` of error.

    In a notebook it shows itself as a histogram, which `plot` draws too.

    >>> result = sb.simulate(sb.bots.hard, games=20)
    >>> result.shots.shape, bool(result.mean == result.shots.mean())
    ((20,), True)
    """

    def plot(self, ax: Axes | None = None, *, label: str | None = None) -> Axes:
        """A histogram of the shots, on `ax` or on a new pyplot figure."""
        from seabattle.sea.pictures.plots import axes_for

        ax = axes_for(ax)
        bins = np.arange(self.shots.min(), self.shots.max() + 2) - 0.5
        ax.hist(self.shots, bins=bins.tolist(), alpha=0.75, label=label)
        ax.set(xlabel="shots to sink the fleet", ylabel="games")
        return ax

    def __repr__(self) -> str:
        margin = f" ± {self.margin:.1f}" if len(self.shots) > 1 else ""
        return f"<{self.mean:.1f}{margin} shots over {counted(len(self.shots), 'game')}>"

    def _repr_png_(self) -> bytes:
        from seabattle.sea.pictures.plots import plain_png

        return plain_png(lambda ax: self.plot(ax).set_title(repr(self).strip("<>")))


def simulate(
    bot: Bot,
    *,
    games: int | None = None,
    rules: Rules | None = None,
    layouts: Layout | Iterable[Layout | str] | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Simulation:
    """Let `bot`, a function of `(view, rng)`, sink one fleet after another, and count its shots.

    Returns a `Simulation`, with `.shots`, `.mean`, `.margin` and `.plot()`.

    games: how many fleets, up to a million. By default one for each of `layouts`, or else 1,000.
    rules: a `Rules`. By default those of the layouts, or else the standard ones.
    layouts: the fleets to sink, which repeat in order. By default they are dealt at random.
    seed: with one seed, every bot meets the same fleets. None gives new ones each time.
    workers, executor: as in `tournament`, with the same result for any number. Each 50 games then get a
        fresh copy of the bot, and what it prints is discarded. By default it runs in this process.

    There is no time limit, so try a new bot with `check_bot` first. Its errors reach you, and an illegal shot
    raises `SeaBattleError`.

    >>> sb.simulate(sb.bots.hard, games=20)
    <42.2 ± 3.1 shots over 20 games>
    >>> def in_reading_order(view, rng):
    ...     return view.unfired[0]
    >>> tiny = sb.Rules(rows=3, cols=3, fleet=[2])
    >>> sb.simulate(in_reading_order, rules=tiny, layouts=["A1-B1", "C2-C3"]).shots.tolist()
    [2, 9]
    """
    checked_bot(bot, "bot")
    count = None if games is None else whole_number(games, "games", 1, MOST_GAMES)
    rules, fleets = rules_and_fleets(rules, layouts, count or MOST_GAMES)
    count = count or len(fleets) or DEFAULT_GAMES
    games_played = shots_fired([bot], rules, root_seed(seed), count, fleets, workers, executor)
    return Simulation(np.array([len(shots) for shots in games_played]))


def shots_fired(
    bots: Sequence[Bot],
    rules: Rules,
    root: np.random.SeedSequence,
    games: int,
    fleets: Sequence[Layout],
    workers: int | None,
    executor: Executor | None,
) -> Iterator[list[int]]:
    """The squares of each game as indices, by bot and then by game. With no `fleets`, they are dealt."""

    def sunk_here(bot: Bot, game: int) -> list[int]:
        view = sink(bot, rules, _fleet_of(game, fleets, rules, root), stream(root, game, BOT_STREAM))
        return indices((shot.square for shot in view.history), rules)

    if workers is None and executor is None:
        yield from (sunk_here(bot, game) for bot in bots for game in range(games))
        return
    from seabattle.arena.batches import Fleet, RunBatch, pickled  # `import seabattle` does without these.
    from seabattle.arena.workers import runner_for

    def batches(packed: bytes) -> Iterator[RunBatch]:
        for first in range(0, games, RunBatch.size):
            layouts = range(games)[first : first + RunBatch.size]
            given = {(1, at): Fleet(str(fleets[at % len(fleets)])) for at in layouts if fleets}
            yield RunBatch(Limits(math.inf, math.inf), rules, root, layouts, [packed], given)

    with runner_for(workers, executor) as runner:
        for packed in [pickled(bot, "The bot") for bot in bots]:
            for _, outcome in runner.outcomes(batches(packed), in_order=True):
                if isinstance(outcome, Ejection):
                    raise SeaBattleError(f"The bot {outcome.reason}")
                [(runs, _)] = outcome
                for game, [run] in runs.items():
                    if run.fault:
                        sunk_here(pickle.loads(packed), game)  # So that its error arrives with its traceback.
                        raise SeaBattleError(f"The bot {run.fault}")
                    yield run.record.tolist()


def _fleet_of(game: int, fleets: Sequence[Layout], rules: Rules, root: np.random.SeedSequence) -> Layout:
    return fleets[game % len(fleets)] if fleets else numbered_fleet(rules, root, game)


def rules_and_fleets(rules: Rules | None, layouts: object, most: int) -> tuple[Rules, list[Layout]]:
    """With no `rules`, they are those of the first layout, or else the standard ones."""
    if isinstance(layouts, Layout | str):
        layouts = [layouts]
    given = list(islice(layouts, most)) if is_iterable(layouts) else []
    if layouts is not None and not given:
        raise SeaBattleError(f"layouts must be a Layout or a list of one or more, not {quote(layouts)}.")
    if rules is None:
        rules = checked_rules(given[0].rules) if given and isinstance(given[0], Layout) else SEA_BATTLE
    return checked_rules(rules), [layout_under(rules, layout) for layout in given]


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
    _fleets: Sequence[Layout]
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
        view, fleet = View(self._rules), _fleet_of(game, self._fleets, self._rules, self._root)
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
