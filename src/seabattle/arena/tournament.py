"""`tournament`, and its result: a ranking, with its tables, pictures and games."""

import os
import secrets
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from functools import cached_property
from html import escape
from itertools import permutations
from typing import Any, Literal, NamedTuple

import numpy as np

from seabattle.arena.bot_processes import HandIn
from seabattle.arena.entries import Entries
from seabattle.arena.referee import checked_limits, numbered_fleet
from seabattle.arena.scripts import SUFFIXES
from seabattle.arena.standings import RunStandings, Scoresheet, Standings
from seabattle.arena.students import skipped_in_words, students_in
from seabattle.arena.workers import runner_for
from seabattle.games import kind_of_rules
from seabattle.sea.board import BoardRules
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, counted, flag, listed, quote, whole_number
from seabattle.sea.files import PathLike, checked_path, write_csv
from seabattle.sea.slow_imports import Axes, DataFrame, data_frame
from seabattle.sea_battle import SEA_BATTLE
from seabattle.store.saved_games import AnyGame

MOST_GAMES = 100_000
_BITS_IN_A_FRESH_SEED = 63  # Too many to search through.
_MOST_IN_A_LEGEND = 10
_ON_RUNS = "Seeking is the shots it needs, so lower is better. Hiding is the shots that its rivals need."
_ON_BATTLES = (
    "Seeking is the enemy's ship squares left unhit, so lower is better. Hiding is its own left unhit."
)


class FolderAndBots(NamedTuple):
    folder: PathLike
    bots: Mapping[str, object]


def tournament(
    bots: Mapping[str, object] | PathLike | FolderAndBots,
    *,
    rules: BoardRules = SEA_BATTLE,
    games: int = 1000,
    seed: int | Literal["auto"] | None = "auto",
    workers: int | None = None,
    time_limit: float = 1.0,
    setup_limit: float = 20.0,
    executor: Executor | None = None,
    hiding: bool = False,
    trust: bool = False,
) -> "Tournament":
    """Rank bots by playing each against every other, on the same fleets.

    Returns a `Tournament`, which shows itself as a table. An interrupt ends it early, with the games that
    every bot has finished. A bot that fails or is too slow forfeits, and the table says why.

    bots: a dict of 2 to 200 names and bots, or a folder or zip of hand-ins: `.py` files and notebooks that
        define `bot(view, rng)`, loose or in a subfolder for each student. `.skipped` lists the rest.
    rules: a `Rules`, or `armada.RULES`. In Salvo and Armada each pair plays its own games, which is slower.
    games: in Sea Battle the number of layouts, and in Armada the games for each pair.
    seed: one seed gives one result, however many workers there are. None draws a fresh seed, which the result
        shows and keeps. By default hand-ins get a fresh seed, which nobody can rehearse. Functions get 0.
    workers: how many processes to use. By default, one for each core. A browser has only its own.
    time_limit: the seconds for a move.
    setup_limit: the seconds for loading a bot, and the extra seconds for its first move.
    executor: in place of `workers`, any `concurrent.futures` executor, such as Dask's.
    hiding: a bot with `.hide(rules, rng)`, or a hand-in with a function `hide`, plays from its own fleets.
        The table then gives seeking and hiding apart.
    trust: run hand-ins with all your rights. Otherwise each is confined to a copy of its student's files.

    Functions are your own code, and are never confined. Raises `SeaBattleError` for a wrong argument, a
    folder with fewer than two bots, a fleet that cannot be dealt, or hand-ins that cannot be confined.

    >>> result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=20)
    >>> result
    2 bots, 20 layouts.
    bot   score    95% interval  shots  95% interval  forfeits      calls
    hard  0.950  0.739 to 1.000   42.2  37.9 to 48.0         0  bots.hard
    easy  0.050  0.000 to 0.261   64.7  56.1 to 72.6         0  bots.easy
    """
    kind_of_rules(rules)
    automatic = isinstance(seed, str) and seed == "auto"
    chosen = None if automatic or seed is None else whole_number(seed, "seed", 0)
    games, trust = whole_number(games, "games", 1, MOST_GAMES), flag(trust, "trust")
    limits, hiding = checked_limits(time_limit, setup_limit), flag(hiding, "hiding")
    numbered_fleet(rules, root_seed(chosen or 0), 0)  # An impossible fleet is refused before any bot runs.
    if isinstance(bots, str | os.PathLike):
        bots = FolderAndBots(bots, {})
    if not isinstance(bots, Mapping | FolderAndBots):
        raise SeaBattleError(f"bots must be a dict of names and bots, or a folder, not {quote(bots)}.")
    with ExitStack() as unzipped, runner_for(workers, executor) as runner:
        entries = Entries(runner, limits, trust)
        if isinstance(bots, FolderAndBots):
            hand_ins = unzipped.enter_context(students_in(bots.folder, suffixes=SUFFIXES))
            entries.add_class(hand_ins, checked_path(bots.folder).resolve())
            bots = bots.bots
        packed = entries.packed_with(bots)
        has_hand_ins = any(isinstance(bot, HandIn) for bot in packed.values())
        if chosen is None:
            chosen = 0 if automatic and not has_hand_ins else secrets.randbits(_BITS_IN_A_FRESH_SEED)
        sheet = Scoresheet(packed, rules, limits, chosen, games, hiding)
        with suppress(KeyboardInterrupt):
            sheet.play(runner)
    notes = tuple(filter(None, [sheet.trouble, *runner.notes]))
    return Tournament(sheet, entries, notes, shows_seed=has_hand_ins or seed is None)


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

    def __init__(self, sheet: Scoresheet, entries: Entries, notes: tuple[str, ...], shows_seed: bool) -> None:
        self.seed, self.notes, self._shows_seed = sheet.seed, notes, shows_seed
        self._sheet, self._layouts = sheet, sheet.finished()
        runs, battles = RunStandings(sheet, self._layouts), Standings(sheet, self._layouts)
        self._scoring = battles if sheet.kind.needs_battles(sheet.rules) else runs
        self._measuring = runs if sheet.kind.has_runs else battles
        self.games = len(self._layouts) * sheet.kind.games_a_layout
        self.complete = len(self._layouts) == len(sheet.layouts)
        self.files, self.skipped, self._without_a_bot = entries.files, entries.skipped, entries.without_a_bot
        self._alike = {name: self._measuring.firing_like(name) for name in sheet.bots}
        rows = {name: self._row(name) for name in sheet.bots}
        self._rows = dict(sorted(rows.items(), key=lambda item: (-item[1]["score"], item[1]["forfeits"])))

    def _row(self, name: str) -> dict[str, Any]:
        sheet, faults = self._sheet, self._scoring.faults(name)
        estimates = {"score": self._scoring.score(name)}
        if sheet.kind.has_runs:
            estimates["shots"] = self._measuring.seeking(name)
        if sheet.hiding:
            estimates |= {"seeking": self._measuring.seeking(name), "hiding": self._measuring.hiding(name)}
        row: dict[str, object] = {}
        for what, (mean, low, high) in estimates.items():
            row |= {what: mean, f"{what}_low": low, f"{what}_high": high}
        return row | {
            "forfeits": len(faults),
            "reason": f"{name} {faults[0]}" if faults else "",
            "calls": ", ".join(sheet.calls(name)),
            "same_shots_as": ", ".join(self._alike[name]),
        }

    @cached_property
    def table(self) -> DataFrame:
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
        empty = {
            name: {"forfeits": 0, "reason": f"Not entered. {why}", "calls": "", "same_shots_as": ""}
            for name, why in self._without_a_bot.items()
        }
        rows = self._rows | empty
        return data_frame(rows.values(), index=list(rows)).rename_axis("bot")

    @cached_property
    def head_to_head(self) -> DataFrame:
        """The score of each row's bot against each column's."""
        ranked, scores = list(self._rows), np.full((len(self._rows), len(self._rows)), np.nan)
        for row, column in permutations(range(len(ranked)), 2) if self.games else ():
            scores[row, column] = self._scoring.scores(ranked[row], ranked[column]).mean()
        return data_frame(scores, index=ranked, columns=ranked).rename_axis(index="bot", columns="against")

    def game(self, first: str, second: str, number: int = 0) -> AnyGame:
        """The game between two named bots on layout `number`, from 0, with `first` in seat 0.

        Give it to `sb.Replay` to watch it. A forfeit shows as a resignation. Raises `SeaBattleError` if there
        is no such bot or game.
        """
        sheet = self._sheet
        for name in first, second:
            if name not in sheet.bots:
                raise SeaBattleError(
                    f"No bot is called {quote(name)}. There are {listed(map(repr, sheet.bots))}."
                )
            if name in sheet.out:
                raise SeaBattleError(f"There is no such game, because {name} {sheet.out[name]}")
        if first == second or not self.games:
            raise SeaBattleError("There is no such game. Name two different bots that have played.")
        layout = self._layouts[whole_number(number, "number", 0, len(self._layouts) - 1)]
        game = self._scoring.game(first, second, layout)
        game.names = first, second
        return game

    def plot(self, ax: Axes | None = None) -> Axes:
        """For each bot, how soon it wins: in shots at Sea Battle, and in rounds at Armada."""
        from seabattle.sea.pictures.plots import axes_for

        ax, lines = axes_for(ax), {}
        for name in self._rows:
            lengths, played = self._scoring.wins(name)
            if lengths:
                shares = 100 * np.arange(len(lengths) + 1) / played
                label = name.replace("$", r"\$")
                [lines[label]] = ax.step([min(lengths), *sorted(lengths)], shares, where="post")
        ax.set(xlabel=f"{self._sheet.kind.move_noun}s to win", ylabel="% of games won by then")
        handles, labels = list(lines.values())[:_MOST_IN_A_LEGEND], list(lines)[:_MOST_IN_A_LEGEND]
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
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
        stopped = "" if self.complete else f" Stopped short of {len(sheet.layouts) * each:,}."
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
            figures = []
            for what, digits in measures.items():
                mean, low, high = (f"{row[what + end]:.{digits}f}" for end in ("", "_low", "_high"))
                figures += ["-", "-"] if np.isnan(row[what]) else [mean, f"{low} to {high}"]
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
