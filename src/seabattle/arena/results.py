"""The result of a tournament: its scores with their 95% intervals, and its tables, pictures and games."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seabattle.arena.batches import Battle, BattleBatch, Fixture, RunBatch, Scoresheet, SoloRun
from seabattle.arena.referee import own_or_dealt
from seabattle.arena.students import Entries, skipped_in_words
from seabattle.sea.chance import Z_95, margin, t_quantile
from seabattle.sea.errors import SeaBattleError, counted, listed, quote, whole_number
from seabattle.sea.files import PathLike, write_csv
from seabattle.sea.placements import Floats
from seabattle.store.saved_games import AnyGame, from_json

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_IN_A_LEGEND = 10
_ON_RUNS = "Seeking is the shots it needs, so lower is better. Hiding is the shots that its rivals need."
_ON_BATTLES = (
    "Seeking is the enemy's ship squares left unhit, so lower is better. Hiding is its own left unhit."
)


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
    count = samples.size + 2 * added
    centre = (samples.sum() + added) / count
    variance = (np.square(samples).sum() + added) / count - centre**2
    half = t_quantile(round(count) - 1) * math.sqrt(variance / count)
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


class Standings(ABC):
    """Over the layouts that every bot has finished."""

    def __init__(self, sheet: Scoresheet, layouts: list[int]) -> None:
        self._sheet, self._layouts = sheet, layouts
        self._ship_squares = sum(sheet.rules.lengths)

    @abstractmethod
    def scores(self, name: str, rival: str) -> Floats:
        """By layout: the mean of the two games, one from each seat."""

    @abstractmethod
    def faults(self, name: str) -> list[str]:
        """A reason for each game forfeited."""

    @abstractmethod
    def seeking(self, name: str) -> Estimate:
        """Lower is better. Its own forfeit counts as the worst there is, or failing could flatter it."""

    @abstractmethod
    def hiding(self, name: str) -> Estimate:
        """Its rivals' `seeking` against it, so higher is better."""

    @abstractmethod
    def fire_alike(self, name: str, rival: str) -> bool:
        """Whether two bots that are still in made all the same moves, and finished some game."""

    @abstractmethod
    def game(self, first: str, second: str, layout: int) -> AnyGame: ...

    @abstractmethod
    def wins(self, name: str) -> tuple[list[int], int]:
        """How many moves each win took, and how many games it played."""

    def rivals(self, name: str) -> list[str]:
        """Those that it has games against."""
        return [rival for rival in self._sheet.names if rival != name and self._sheet.all_in(name, rival)]


class RunStandings(Standings):
    """Where neither side's shots affect the other's, two runs decide both games on a layout."""

    def __init__(self, sheet: Scoresheet, layouts: list[int]) -> None:
        super().__init__(sheet, layouts)
        self._squares = sheet.rules.rows * sheet.rules.cols
        self._turns = cache(self._turns_in)
        self._hid = cache(self._layouts_hidden)

    def scores(self, name: str, rival: str) -> Floats:
        """Fewer turns wins from either seat, and with equal turns whoever starts wins. A forfeit loses."""
        own, other = (
            np.where(self._hid(seeker), self._turns(self._fixture(seeker, hider)), np.inf)
            for seeker, hider in ((name, rival), (rival, name))
        )
        return np.where((own == other) & np.isfinite(own), 0.5, own < other)

    def faults(self, name: str) -> list[str]:
        """One for each layout, against however many rivals."""
        sheet = self._sheet
        if name in sheet.out:
            return [sheet.out[name][1]] * len(self._layouts)
        sources = [
            sheet.own_fleets(name),
            *(sheet.played[each] for each in dict.fromkeys(self._sought(name))),
        ]
        by_layout = (
            [fault for source in sources if source.get(number) and (fault := source[number].fault)]
            for number in self._layouts
        )
        return [faults[0] for faults in by_layout if faults]

    def seeking(self, name: str) -> Estimate:
        """In shots. A forfeit counts as every square of the board."""
        sought = self._sought(name)
        if not any(run and not run.fault for fixture in set(sought) for run in self._runs(fixture)):
            return UNKNOWN
        shots = {fixture: self._shots(fixture, on_a_fault=self._squares) for fixture in set(sought)}
        return _estimate([shots[fixture] for fixture in sought], self._ship_squares, self._squares)

    def hiding(self, name: str) -> Estimate:
        """An illegal fleet counts as sunk with no miss. A rival's forfeit is left out."""
        shots = [
            np.where(self._hid(name), self._shots(self._fixture(rival, name), np.nan), self._ship_squares)
            for rival in self.rivals(name)
        ]
        return _estimate(shots, self._ship_squares, self._squares)

    def fire_alike(self, name: str, rival: str) -> bool:
        """On the dealt fleets, which every bot sinks."""
        own, other = (self._sheet.played[Fixture(RunBatch, (each,))] for each in (name, rival))
        same = all(own[number].squares == other[number].squares for number in self._layouts)
        return same and any(not own[number].fault for number in self._layouts)

    def game(self, first: str, second: str, layout: int) -> AnyGame:
        sheet = self._sheet
        own = [sheet.own_fleets(name).get(layout) for name in (first, second)]
        one, other = (own_or_dealt(fleet, sheet.rules, sheet.root, layout) for fleet in own)
        game: AnyGame = sheet.kind.new_game(sheet.rules, one, other)
        runs = [sheet.played[self._fixture(*pair)][layout] for pair in ((first, second), (second, first))]
        if unhidden := [seat for seat, fleet in enumerate(own) if fleet and fleet.fault]:
            game.resign(unhidden[0])
        else:
            _replay(game, runs)
        return game

    def wins(self, name: str) -> tuple[list[int], int]:
        runs = [run for fixture in dict.fromkeys(self._sought(name)) for run in self._runs(fixture) if run]
        return [len(run.shots) for run in runs if not run.fault], len(runs)

    def _fixture(self, seeker: str, hider: str) -> Fixture:
        hides = self._sheet.own_fleets(hider) and self._sheet.all_in(hider)
        return Fixture(RunBatch, (seeker, hider) if hides else (seeker,))

    def _sought(self, name: str) -> list[Fixture]:
        """One for each rival, or the dealt fleets alone if it has none."""
        if name in self._sheet.out:
            return []
        return [self._fixture(name, rival) for rival in self.rivals(name)] or [Fixture(RunBatch, (name,))]

    def _runs(self, fixture: Fixture) -> list[SoloRun | None]:
        played = self._sheet.played[fixture]
        return [played[number] for number in self._layouts]

    def _shots(self, fixture: Fixture, on_a_fault: float) -> Floats:
        runs = self._runs(fixture)
        return np.array([np.nan if not run else on_a_fault if run.fault else len(run.shots) for run in runs])

    def _turns_in(self, fixture: Fixture) -> Floats:
        """With no fleet to sink, the seeker has won before it starts."""
        if not self._sheet.all_in(*fixture.names):
            return np.full(len(self._layouts), np.inf)
        return np.array([0 if not run else np.inf if run.fault else run.turns for run in self._runs(fixture)])

    def _layouts_hidden(self, name: str) -> Any:
        fleets = self._sheet.own_fleets(name)
        return np.array([not (number in fleets and fleets[number].fault) for number in self._layouts], bool)


class BattleStandings(Standings):
    def scores(self, name: str, rival: str) -> Floats:
        if not self._sheet.all_in(name, rival):
            return np.full(len(self._layouts), float(name not in self._sheet.out))
        side, battles = self._battles(name, rival)
        return _by_layout([0.5 if b.winner is None and not b.faults else b.winner == side for b in battles])

    def faults(self, name: str) -> list[str]:
        sheet = self._sheet
        if name in sheet.out:
            return [sheet.out[name][1]] * 2 * len(self._layouts) * (len(sheet.names) - 1)
        return [battle.faults[side] for side, battle in self._all_battles(name) if side in battle.faults]

    def seeking(self, name: str) -> Estimate:
        """In the enemy's ship squares left unhit."""
        return self._unhit(name, of_its_own=False)

    def hiding(self, name: str) -> Estimate:
        return self._unhit(name, of_its_own=True)

    def fire_alike(self, name: str, rival: str) -> bool:
        """Against each other: changing seats then changes nothing."""
        _, battles = self._battles(name, rival)
        same = all(one.record == other.record for one, other in zip(battles[::2], battles[1::2], strict=True))
        return same and any(not battle.faults for battle in battles)

    def game(self, first: str, second: str, layout: int) -> AnyGame:
        side, fixture = self._fixture(first, second)
        return from_json(self._sheet.played[fixture][layout][side].record)

    def wins(self, name: str) -> tuple[list[int], int]:
        battles = self._all_battles(name)
        return [battle.moves[side] for side, battle in battles if battle.winner == side], len(battles)

    def _unhit(self, name: str, *, of_its_own: bool) -> Estimate:
        def unhit(side: int, battle: Battle) -> float:
            if side in battle.faults:
                return 0 if of_its_own else self._ship_squares
            return np.nan if battle.faults else self._ship_squares - battle.hits[side ^ of_its_own]

        by_game = np.array([unhit(*each) for each in self._all_battles(name)])
        if not by_game.size:
            return UNKNOWN
        by_seat = by_game.reshape(-1, len(self._layouts), 2).transpose(0, 2, 1)
        return _estimate(list(by_seat.reshape(-1, len(self._layouts))), 0, self._ship_squares)

    def _fixture(self, name: str, rival: str) -> tuple[int, Fixture]:
        side = int(self._sheet.names.index(name) > self._sheet.names.index(rival))
        return side, Fixture(BattleBatch, (rival, name) if side else (name, rival))

    def _battles(self, name: str, rival: str) -> tuple[int, list[Battle]]:
        side, fixture = self._fixture(name, rival)
        return side, [battle for number in self._layouts for battle in self._sheet.played[fixture][number]]

    def _all_battles(self, name: str) -> list[tuple[int, Battle]]:
        by_rival = (self._battles(name, rival) for rival in self.rivals(name))
        return [(side, battle) for side, battles in by_rival for battle in battles]


def _by_layout(by_game: list[float]) -> Floats:
    return np.asarray(np.array(by_game, float).reshape(-1, 2).mean(axis=1))


def _estimate(samples: list[Floats], fewest: int, most: int) -> Estimate:
    """Each array is by layout, with NaN for no sample. Games on one layout are not independent."""
    if not samples:
        return UNKNOWN
    grid = np.array(samples, float)
    return mean_shots(np.nanmean(grid[:, ~np.isnan(grid).all(axis=0)], axis=0), fewest, most)


def _replay(game: Any, runs: list[SoloRun]) -> None:
    shots = [run.shots for run in runs]
    forfeiter = next((seat for seat, run in enumerate(runs) if run.fault), None)
    while not game.over:
        left = shots[game.turn]
        # A run that failed loses, so the other is never let finish first.
        if forfeiter is not None and len(left) <= (not runs[game.turn].fault):
            game.resign(forfeiter if left else game.turn)
        else:
            game.fire(divmod(left.pop(0), game.rules.cols))


class Tournament:
    """What `tournament` returns. It shows itself as a ranking, with the reason for each forfeit.

    table, head_to_head: the ranking, and each bot's score against each other, as pandas tables.
    games, complete: how many games were played, and whether that is all that were asked for.
    files, skipped: for a folder, the file of each entry, and the reason for each file that was not entered.
    seed: give it to `tournament` to play the same games again.
    notes: anything else to know, such as why it stopped short.
    game(), plot(), to_csv(): one of the games, a chart, and the table as a file.

    >>> result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=10)
    >>> list(result.table.index), result.games, result.complete, result.skipped
    (['hard', 'easy'], 10, True, {})
    >>> result.game("easy", "hard", 3).winner
    1
    """

    def __init__(
        self, sheet: Scoresheet, entries: Entries, notes: Sequence[str], seed: int, *, shows_seed: bool
    ) -> None:
        self.seed, self._shows_seed = seed, shows_seed
        self._sheet, self._layouts, kind = sheet, sheet.finished(), sheet.kind
        runs, battles = RunStandings(sheet, self._layouts), BattleStandings(sheet, self._layouts)
        self._scoring = battles if kind.needs_battles(sheet.rules) else runs
        self._measuring = runs if kind.has_runs else battles
        self.games = len(self._layouts) * kind.games_a_layout
        self.complete = len(self._layouts) == sheet.layouts
        self.files, self.skipped, self._without_a_bot = entries.files, entries.skipped, entries.without_a_bot
        self.notes = tuple(filter(None, [sheet.trouble, *notes]))
        self._alike = {
            name: [rival for rival in runs.rivals(name) if self._measuring.fire_alike(name, rival)]
            for name in sheet.names
        }
        rows = {name: self._row(name) for name in sheet.names}
        self._rows = dict(sorted(rows.items(), key=lambda item: (-item[1]["score"], item[1]["forfeits"])))

    def _row(self, name: str) -> dict[str, Any]:
        sheet, faults = self._sheet, self._scoring.faults(name)
        by_layout = np.mean(
            [self._scoring.scores(name, each) for each in sheet.names if each != name], axis=0
        )
        row = _columns("score", Estimate(0.0, 0.0, 0.0) if name in sheet.out else mean_score(by_layout))
        if sheet.kind.has_runs:
            row |= _columns("shots", self._measuring.seeking(name))
        if sheet.hiding:
            row |= _columns("seeking", self._measuring.seeking(name))
            row |= _columns("hiding", self._measuring.hiding(name))
        return row | {
            "forfeits": len(faults),
            "reason": f"{name} {faults[0]}" if faults else "",
            "calls": ", ".join(sheet.calls(name)),
            "same_shots_as": ", ".join(self._alike[name]),
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each bot, the best first, and then an empty row for each student with no bot.

        score: its share of wins. A draw is a half, and a forfeit is nothing, even if both bots forfeit.
        shots: in Sea Battle, its mean shots to sink a fleet. A forfeit counts as every square of the board.
            In Salvo it is measured with nobody firing back, as by `simulate`.
        seeking, hiding: with `hiding=True`, its mean shots at its rivals' fleets, and theirs at its own. In
            Armada, the ship squares left unhit. Either way, low seeking and high hiding are better.
        score_low, score_high and so on: their 95% confidence intervals.
        forfeits, reason: how many games it forfeited, and why it forfeited the first or is not entered.
        calls: which of seabattle's own maps and bots it called.
        same_shots_as: the other entries that fired exactly as it did.
        """
        import pandas as pd

        empty = {
            name: {"forfeits": 0, "reason": f"Not entered. {why}", "calls": "", "same_shots_as": ""}
            for name, why in self._without_a_bot.items()
        }
        rows = self._rows | empty
        return pd.DataFrame(rows.values(), list(rows)).rename_axis("bot")

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """The score of each row's bot against each column's."""
        import pandas as pd

        ranked = list(self._rows)
        scores = [
            [
                self._scoring.scores(name, rival).mean() if self.games and rival != name else np.nan
                for rival in ranked
            ]
            for name in ranked
        ]
        return pd.DataFrame(scores, ranked, ranked, float).rename_axis(index="bot", columns="against")

    def game(self, first: str, second: str, number: int = 0) -> AnyGame:
        """The game between two named bots on layout `number`, from 0, with `first` in seat 0.

        Give it to `sb.Replay` to watch it. A forfeit shows as a resignation. Raises `SeaBattleError` if there
        is no such bot or game.
        """
        game = self._game(first, second, number)
        game.names = first, second
        return game

    def _game(self, first: str, second: str, number: int) -> AnyGame:
        sheet = self._sheet
        for name in first, second:
            if name not in sheet.names:
                raise SeaBattleError(
                    f"No bot is called {quote(name)}. There are {listed(map(repr, sheet.names))}."
                )
            if name in sheet.out:
                raise SeaBattleError(f"There is no such game, because {name} {sheet.out[name][1]}")
        if first == second or not self.games:
            raise SeaBattleError("There is no such game. Name two different bots that have played.")
        layout = self._layouts[whole_number(number, "number", 0, len(self._layouts) - 1)]
        return self._scoring.game(first, second, layout)

    def plot(self, ax: Axes | None = None) -> Axes:
        """For each bot, how soon it wins: in shots at Sea Battle, and in rounds at Armada."""
        from seabattle.sea.pictures.plots import axes_for

        ax, sheet = axes_for(ax), self._sheet
        lines = {}
        for name in self._rows:
            lengths, played = self._scoring.wins(name)
            if lengths:
                shares = 100 * np.arange(len(lengths) + 1) / played
                [lines[name]] = ax.step([min(lengths), *sorted(lengths)], shares, where="post")
        ax.set(xlabel=f"{sheet.kind.move_noun}s to win", ylabel="% of games won by then")
        named = list(lines)[:_MOST_IN_A_LEGEND]
        ax.legend(
            [lines[name] for name in named],
            [name.replace("$", r"\$") for name in named],
            loc="upper left",
            bbox_to_anchor=(1, 1),
            fontsize="small",
        )
        return ax

    def to_csv(self, path: PathLike) -> None:
        """Write the table. Text that a spreadsheet would take for a formula gets a leading apostrophe.

        A different file that is there is kept as a copy, and is not replaced at all by an unfinished table.
        """
        write_csv(self.table.reset_index(), path, complete=self.complete)

    @property
    def _heading(self) -> str:
        sheet, each = self._sheet, self._sheet.kind.games_a_layout
        played = counted(self.games, "layout") if each == 1 else f"{counted(self.games, 'game')} a pair"
        stopped = "" if self.complete else f" Stopped short of {sheet.layouts * each:,}."
        seed = f" The seed was {self.seed}." if self._shows_seed else ""
        return f"{len(self._rows)} bots, {played}.{stopped}{seed}"

    @property
    def _cells(self) -> list[list[str]]:
        sheet = self._sheet
        shown = ["seeking", "hiding"] if sheet.hiding else ["shots"] if sheet.kind.has_runs else []
        measures = {"score": 3} | dict.fromkeys(shown, 1)
        others = ["forfeits", "calls"] if any(row["calls"] for row in self._rows.values()) else ["forfeits"]
        rows = [["bot", *(title for what in measures for title in (what, "95% interval")), *others]]
        for name, row in self._rows.items():
            figures = [text for what, digits in measures.items() for text in _figures(row, what, digits)]
            rows.append([name, *figures, *(str(row[what]) for what in others)])
        return rows + [[name, *["-"] * (len(rows[0]) - 1)] for name in self._without_a_bot]

    @property
    def _remarks(self) -> list[str]:
        legend = [_ON_RUNS if self._sheet.kind.has_runs else _ON_BATTLES] if self._sheet.hiding else []
        groups = dict.fromkeys(tuple(sorted([name, *alike])) for name, alike in self._alike.items() if alike)
        alike = [f"{listed(group)} fired exactly the same shots." for group in groups]
        reasons = [row["reason"] for row in self._rows.values() if row["reason"]]
        reasons += [f"{name} is not entered. {why}" for name, why in self._without_a_bot.items()]
        return [*legend, *self.notes, *alike, *reasons, *skipped_in_words(self.skipped)]

    def __repr__(self) -> str:
        """This needs no pandas, which a browser's Python may not have."""
        rows = self._cells
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, row, widths[1:])]) for name, *row in rows]
        return "\n".join([self._heading, *map(str.rstrip, lines), *self._remarks])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks)
        header, *rows = self._cells
        body = "".join(f"<tr>{_in_tags('th', row[:1])}{_in_tags('td', row[1:])}</tr>" for row in rows)
        table = f"<table><thead><tr>{_in_tags('th', header)}</tr></thead><tbody>{body}</tbody></table>"
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._heading)}</p>{table}{remarks}</div>'
        )


def _in_tags(tag: str, texts: Sequence[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _columns(what: str, estimate: Estimate) -> dict[str, Any]:
    return {what: estimate.mean, f"{what}_low": estimate.low, f"{what}_high": estimate.high}


def _figures(row: dict[str, Any], what: str, digits: int) -> tuple[str, str]:
    if np.isnan(row[what]):
        return "-", "-"
    mean, low, high = (f"{row[what + end]:.{digits}f}" for end in ("", "_low", "_high"))
    return mean, f"{low} to {high}"
