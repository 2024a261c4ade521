"""The result of a tournament: its tables, pictures and games."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from seabattle.arena.intervals import Estimate, mean_score
from seabattle.arena.scores import Scoresheet
from seabattle.arena.standings import BattleStandings, RunStandings
from seabattle.arena.students import Entries, skipped_in_words
from seabattle.sea.errors import SeaBattleError, counted, listed, quote, whole_number
from seabattle.sea.files import PathLike, write_csv
from seabattle.store.saved_games import AnyGame

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_IN_A_LEGEND = 10
_ON_RUNS = "Seeking is the shots it needs, so lower is better. Hiding is the shots that its rivals need."
_ON_BATTLES = (
    "Seeking is the enemy's ship squares left unhit, so lower is better. Hiding is its own left unhit."
)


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
        self._sheet, self._layouts, specifics = sheet, sheet.finished(), sheet.specifics
        runs, battles = RunStandings(sheet, self._layouts), BattleStandings(sheet, self._layouts)
        self._scoring = battles if specifics.needs_battles(sheet.rules) else runs
        self._measuring = runs if specifics.has_runs else battles
        self.games = len(self._layouts) * specifics.games_a_layout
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
        if sheet.specifics.has_runs:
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
        ax.set(xlabel=f"{sheet.specifics.move_noun}s to win", ylabel="% of games won by then")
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
        sheet, each = self._sheet, self._sheet.specifics.games_a_layout
        played = counted(self.games, "layout") if each == 1 else f"{counted(self.games, 'game')} a pair"
        stopped = "" if self.complete else f" Stopped short of {sheet.layouts * each:,}."
        seed = f" The seed was {self.seed}." if self._shows_seed else ""
        return f"{len(self._rows)} bots, {played}.{stopped}{seed}"

    @property
    def _cells(self) -> list[list[str]]:
        sheet = self._sheet
        shown = ["seeking", "hiding"] if sheet.hiding else ["shots"] if sheet.specifics.has_runs else []
        measures = {"score": 3} | dict.fromkeys(shown, 1)
        others = ["forfeits", "calls"] if any(row["calls"] for row in self._rows.values()) else ["forfeits"]
        rows = [["bot", *(title for what in measures for title in (what, "95% interval")), *others]]
        for name, row in self._rows.items():
            figures = [text for what, digits in measures.items() for text in _figures(row, what, digits)]
            rows.append([name, *figures, *(str(row[what]) for what in others)])
        return rows + [[name, *["-"] * (len(rows[0]) - 1)] for name in self._without_a_bot]

    @property
    def _remarks(self) -> list[str]:
        legend = [_ON_RUNS if self._sheet.specifics.has_runs else _ON_BATTLES] if self._sheet.hiding else []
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
