"""Plays every bot against every other, and works out their scores with 95% intervals."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from seabattle.arena.batches import Attack, Batch, BattleBatch, Fleet, HidingBatch, PackedBot, RunBatch
from seabattle.arena.referee import Ejection, Limits
from seabattle.arena.workers import Runner
from seabattle.games import kind_of_rules
from seabattle.sea.board import BoardRules, Floats
from seabattle.sea.chance import Z_95, margin, root_seed, t_quantile
from seabattle.sea.errors import SeaBattleError
from seabattle.store.saved_games import AnyGame, from_json

_SECONDS_BEFORE_A_BAR = 2


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # No thread, which a browser could not start.


class Fixture(NamedTuple):
    """What is played on every layout, a batch at a time. Its results are those of the first of `names`."""

    batch: type[Batch]
    names: tuple[str, ...]


@dataclass
class Scoresheet:
    """All that has been played."""

    bots: Mapping[str, PackedBot]
    rules: BoardRules
    limits: Limits
    seed: int
    games: int
    hiding: bool

    def __post_init__(self) -> None:
        self.kind, self.root = kind_of_rules(self.rules), root_seed(self.seed)
        self.layouts = range(math.ceil(self.games / self.kind.games_a_layout))
        self.played: dict[Fixture, dict[int, Any]] = defaultdict(dict)
        self._calls: dict[Fixture, set[str]] = defaultdict(set)
        self.out: dict[str, str] = {}
        """Why each bot was ejected."""
        self._out_since: dict[str, float] = dict.fromkeys(self.bots, math.inf)
        """The number of the batch in which it was."""
        self._numbers = count()
        self.trouble: str | None = None
        """Why it could not finish, where no bot is to blame."""

    def play(self, runner: Runner) -> None:
        try:
            if self.hiding:
                self._play([Fixture(HidingBatch, (name,)) for name in self.bots], runner)
            if not self.trouble:
                self._play(self._game_fixtures(), runner)
        except BrokenExecutor as error:
            self.trouble = f"The executor broke: {error}"
        except SeaBattleError as error:
            self.trouble = f"No bot is to blame. {error}"

    def _game_fixtures(self) -> list[Fixture]:
        """Once the fleets are hidden. One run on a dealt fleet serves against all bots that do not hide."""
        fixtures = []
        if self.kind.has_runs:
            hiders = [name for name in self.bots if self.own_fleets(name)]
            for name in self.bots:
                fixtures.append(Fixture(RunBatch, (name,)))
                fixtures += [Fixture(RunBatch, (name, hider)) for hider in hiders if hider != name]
        if self.kind.needs_battles(self.rules):
            fixtures += [Fixture(BattleBatch, pair) for pair in combinations(self.bots, 2)]
        return fixtures

    def _play(self, fixtures: list[Fixture], runner: Runner) -> None:
        def games_left() -> int:
            live = [fixture for fixture in fixtures if self.all_in(*fixture.names)]
            return sum(each.batch.players * (len(self.layouts) - len(self.played[each])) for each in live)

        def wanted(batch: Batch) -> bool:
            """Each later batch of an ejected bot would wait for the time limit all over again."""
            return all(batch.number < self._out_since[name] for name in batch.names)

        with _Bar(total=games_left(), unit="game", delay=_SECONDS_BEFORE_A_BAR, leave=False) as bar:
            for batch, outcome in runner.outcomes(self._batches(fixtures), wanted=wanted, keep_going=True):
                if isinstance(outcome, Exception):  # Bots run in other processes, so none can have caused it.
                    self.trouble = f"A batch of games of {' and '.join(batch.names)} was lost: {outcome!r}"
                elif not isinstance(outcome, Ejection):
                    self._note(batch, outcome)
                    bar.update(len(batch.layouts) * batch.players if self.all_in(*batch.names) else 0)
                elif batch.number < self._out_since[name := batch.names[outcome.turn]]:
                    # The earliest cause stands, whichever worker was first to report.
                    self.out[name], self._out_since[name] = outcome.reason, batch.number
                    bar.total = bar.n + games_left()

    def _batches(self, fixtures: list[Fixture]) -> Iterator[Batch]:
        """All the bots advance together, so that an interrupt leaves them level."""
        step = math.gcd(*(fixture.batch.size for fixture in fixtures))
        for first, (batch, names) in product(self.layouts[::step], fixtures):
            if first % batch.size == 0:
                layouts = self.layouts[first : first + batch.size]
                bots = [self.bots[name] for name in names[: batch.players]]
                own = enumerate(map(self.own_fleets, names))
                fleets = {(side, at): hidden[at] for side, hidden in own for at in layouts if at in hidden}
                number = next(self._numbers)
                yield batch(self.limits, self.rules, self.root, layouts, bots, fleets, names, number)

    def _note(self, batch: Batch, outcome: list[tuple[dict[int, object], set[str]]]) -> None:
        for side, (results, calls) in enumerate(outcome):
            fixture = Fixture(type(batch), batch.names[::-1] if side else batch.names)
            self.played[fixture] |= results
            self._calls[fixture] |= calls

    def own_fleets(self, name: str) -> dict[int, Fleet]:
        return self.played[Fixture(HidingBatch, (name,))]

    def all_in(self, *names: str) -> bool:
        """Nothing counts that involves a bot that is out, since how much of it was played is chance."""
        return self.out.keys().isdisjoint(names)

    def finished(self) -> list[int]:
        """The layouts that all the bots still in have played."""
        live = [self.played[fixture] for fixture in self._game_fixtures() if self.all_in(*fixture.names)]
        return [layout for layout in self.layouts if all(layout in played for played in live)]

    def calls(self, name: str) -> list[str]:
        own = [calls for (_, names), calls in self._calls.items() if names[0] == name and self.all_in(*names)]
        return sorted(set[str]().union(*own))


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def mean_score(scores: ArrayLike) -> Estimate:
    """Of samples from 0 to 1. It is Agresti and Coull's interval, with their own variance and Student's t.

    About two wins and two losses are added first, so five wins in five do not look like a certainty.
    """
    samples = np.asarray(scores, dtype=float)
    if not samples.size:
        return UNKNOWN
    added = Z_95**2 / 2
    size = samples.size + 2 * added
    centre = (samples.sum() + added) / size
    variance = (np.square(samples).sum() + added) / size - centre**2
    half = t_quantile(round(size) - 1) * math.sqrt(variance / size)
    mean = float(samples.mean())
    return Estimate(mean, float(np.clip(centre - half, 0, mean)), float(np.clip(centre + half, mean, 1)))


def mean_shots(shots: ArrayLike, fewest: int, most: int) -> Estimate:
    """Of samples from `fewest` to `most`. It is Student's interval, widened for what a few games can miss.

    A game far from the rest, such as a forfeit, may not have turned up yet. So each end moves out by as much
    as one more game at that extreme would move the mean.
    """
    samples = np.asarray(shots, dtype=float)
    if not samples.size:
        return UNKNOWN
    mean, half = float(samples.mean()), margin(samples)
    below, above = (mean - fewest) / (samples.size + 1), (most - mean) / (samples.size + 1)
    return Estimate(mean, max(mean - half - below, fewest), min(mean + half + above, most))


class Standings:
    """What the whole games show, on the layouts that every bot has finished."""

    def __init__(self, sheet: Scoresheet, layouts: list[int]) -> None:
        self._sheet, self._layouts = sheet, layouts
        self._bounds = 0, sum(sheet.rules.lengths)
        self._still_in = [name for name in sheet.bots if name not in sheet.out]
        # A fixture is looked up for every pair of bots.
        self._figures, self._records = cache(self._figures_in), cache(self._records_in)

    def score(self, name: str) -> Estimate:
        """Its share of wins against all the others."""
        if name in self._sheet.out:
            return Estimate(0.0, 0.0, 0.0)
        return mean_score(np.mean([self.scores(name, each) for each in self._sheet.bots if each != name], 0))

    def scores(self, name: str, rival: str) -> Floats:
        """By layout: the mean of the two games, one from each seat."""
        if not self._sheet.all_in(name, rival):
            return np.full(len(self._layouts), float(name not in self._sheet.out))
        own = self._figures(self._fixture(name, rival), "turns")
        other = self._figures(self._fixture(rival, name), "turns")[::-1]  # It had the other seat.
        return np.asarray(np.where((own == other) & np.isfinite(own), 0.5, own < other).mean(axis=0))

    def faults(self, name: str) -> list[str]:
        """A reason for each game forfeited."""
        if name in self._sheet.out:
            return [self._sheet.out[name]] * 2 * len(self._layouts) * (len(self._sheet.bots) - 1)
        return [attack.fault for attack in self._attacks(*self._sought(name)) if attack.fault]

    def seeking(self, name: str) -> Estimate:
        return self._estimate([self._figures(fixture, "seeking") for fixture in self._sought(name)])

    def hiding(self, name: str) -> Estimate:
        fixtures = [self._fixture(rival, name) for rival in self._rivals(name)]
        return self._estimate([self._figures(fixture, "hiding") for fixture in fixtures])

    def wins(self, name: str) -> tuple[list[int], int]:
        """How many moves each win took, and how many games it played."""
        played = [attack for attack in self._attacks(*self._sought(name)) if attack.record is not None]
        return [attack.moves_to_win for attack in played if attack.moves_to_win is not None], len(played)

    def firing_like(self, name: str) -> list[str]:
        """The rivals that made all the same moves as it did, in games that were not all forfeited."""
        alike = []
        for rival in self._rivals(name):
            own, other = self._comparable(name, rival), self._comparable(rival, name)
            same = self._records(own) == self._records(other)
            if same and np.isfinite(self._figures(own, "seeking")).any():
                alike.append(rival)
        return alike

    def game(self, first: str, second: str, layout: int) -> AnyGame:
        return from_json(self._sheet.played[self._fixture(first, second)][layout][0].record)

    def _rivals(self, name: str) -> list[str]:
        """Those that it has games against."""
        return [] if name in self._sheet.out else [rival for rival in self._still_in if rival != name]

    def _fixture(self, seeker: str, hider: str) -> Fixture:
        return Fixture(BattleBatch, (seeker, hider))

    def _comparable(self, name: str, rival: str) -> Fixture:
        """Where the two met the same fleets from the same seats."""
        return self._fixture(name, rival)

    def _sought(self, name: str) -> list[Fixture]:
        return [self._fixture(name, rival) for rival in self._rivals(name)]

    def _attacks(self, *fixtures: Fixture) -> Iterator[Attack]:
        """By fixture, layout and seat. A fixture that serves against several rivals counts once."""
        for fixture in dict.fromkeys(fixtures):
            played = self._sheet.played[fixture]
            for layout in self._layouts:
                yield from played[layout]

    def _records_in(self, fixture: Fixture) -> list[object]:
        return [attack.record for attack in self._attacks(fixture)]

    def _figures_in(self, fixture: Fixture, field: str) -> Floats:
        """One field of its attacks, by seat and layout."""
        figures = np.array([getattr(attack, field) for attack in self._attacks(fixture)], float)
        return figures.reshape(-1, fixture.batch.players).T

    def _estimate(self, figures: list[Floats]) -> Estimate:
        """Each layout gives one sample, since the games on a layout are not independent."""
        if not figures:
            return UNKNOWN
        grid = np.concatenate(figures).clip(*self._bounds)
        return mean_shots(np.nanmean(grid[:, ~np.isnan(grid).all(axis=0)], axis=0), *self._bounds)


class RunStandings(Standings):
    """Where neither side's shots affect the other's, two runs decide both games on a layout.

    Fewer turns wins from either seat, and with equal turns whoever starts wins.
    """

    def __init__(self, sheet: Scoresheet, layouts: list[int]) -> None:
        super().__init__(sheet, layouts)
        self._bounds = sum(sheet.rules.lengths), sheet.rules.rows * sheet.rules.cols
        self._hiders = {name for name in self._still_in if sheet.own_fleets(name)}

    def scores(self, name: str, rival: str) -> Floats:
        """A run that is forfeited loses even to a rival that is out."""
        if name not in self._sheet.out and rival in self._sheet.out:
            return np.where(np.isfinite(self._figures(self._fixture(name, rival), "turns")[0]), 1.0, 0.0)
        return super().scores(name, rival)

    def faults(self, name: str) -> list[str]:
        """One for each layout, against however many rivals."""
        if name in self._sheet.out:
            return [self._sheet.out[name]] * len(self._layouts)
        by_layout = zip(*map(self._attacks, dict.fromkeys(self._sought(name))), strict=True)
        faults = ([run.fault for run in runs if run.fault] for runs in by_layout)
        return [reasons[0] for reasons in faults if reasons]

    def seeking(self, name: str) -> Estimate:
        """It is unknown for a bot that never sank a fleet."""
        return super().seeking(name) if self.wins(name)[0] else UNKNOWN

    def game(self, first: str, second: str, layout: int) -> AnyGame:
        sheet = self._sheet
        fleets = [sheet.own_fleets(name).get(layout, Fleet()) for name in (first, second)]
        one, other = (fleet.layout(sheet.rules, sheet.root, layout) for fleet in fleets)
        game: AnyGame = sheet.kind.new_game(sheet.rules, one, other)
        if unhidden := [seat for seat, fleet in enumerate(fleets) if fleet.fault]:
            game.resign(unhidden[0])
            return game
        runs = [sheet.played[self._fixture(*pair)][layout][0] for pair in ((first, second), (second, first))]
        shots = [list(run.record) for run in runs]
        forfeiter = next((seat for seat, run in enumerate(runs) if run.fault), None)
        while not game.over:
            [seat] = game.waiting_for
            # A run that failed loses, so the other is never let finish first.
            if forfeiter is not None and len(shots[seat]) <= (not runs[seat].fault):
                game.resign(forfeiter if shots[seat] else seat)
            else:
                game.play(seat, divmod(shots[seat].pop(0), sheet.rules.cols))
        return game

    def _fixture(self, seeker: str, hider: str) -> Fixture:
        return Fixture(RunBatch, (seeker, hider) if hider in self._hiders else (seeker,))

    def _comparable(self, name: str, rival: str) -> Fixture:
        """Every bot sinks the dealt fleets."""
        return Fixture(RunBatch, (name,))

    def _sought(self, name: str) -> list[Fixture]:
        """A bot with no rival left is measured on the dealt fleets."""
        return [] if name in self._sheet.out else super()._sought(name) or [Fixture(RunBatch, (name,))]
