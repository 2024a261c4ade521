"""The result of a tournament: its tables, pictures and games."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from seabattle.arena import text_table
from seabattle.arena.hand_ins import HandIns
from seabattle.arena.intervals import UNKNOWN, Estimate, mean_score, mean_shots
from seabattle.arena.scores import Scoresheet
from seabattle.arena.simulation import numbered_fleet
from seabattle.sea.errors import SeaBattleError, counted, listed, quote, whole_number
from seabattle.sea.files import PathLike, checked_path
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import Rules
from seabattle.store.saved_games import AnyGame, from_json

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_IN_A_LEGEND = 10


class Tournament:
    """What `tournament` returns. It shows itself as a ranking, with the reason for each forfeit.

    table, head_to_head: the ranking, and each bot's score against each other, as pandas tables.
    games, complete: how many games were played, and whether that is all that were asked for.
    files, skipped: for a folder, the file of each entry, and the reason for each file that was not entered.
    notes: anything else to know, such as why it stopped short.
    game(), plot(), to_csv(): one of the games, a chart, and the table as a file.

    >>> result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=10)
    >>> list(result.table.index), result.games, result.complete, result.skipped
    (['hard', 'easy'], 10, True, {})
    >>> result.game("easy", "hard", 3).winner
    1
    """

    def __init__(self, sheet: Scoresheet, entries: HandIns, notes: Sequence[str]) -> None:
        self._sheet, self._games = sheet, sheet.finished()
        self.games = len(self._games)
        self.complete = self.games == sheet.games
        self._entries, self.files, self.skipped = entries, entries.files, entries.skipped
        self.notes = tuple(filter(None, [sheet.trouble, *notes]))
        rows = {name: self._row(name) for name in sheet.names}
        self._rows = dict(sorted(rows.items(), key=lambda item: (-item[1]["score"], item[1]["forfeits"])))

    def _row(self, name: str) -> dict[str, Any]:
        sheet, games = self._sheet, self._games
        by_layout = np.delete(sheet.scores(name, games), sheet.names.index(name), 0).mean(axis=0)
        row = _columns("score", Estimate(0.0, 0.0, 0.0) if name in sheet.out else mean_score(by_layout))
        faults = sheet.faults(name, games)
        if sheet.solo:
            shots, squares = sheet.shots(name, games), sheet.rules.rows * sheet.rules.cols
            # Leaving forfeits out would flatter a bot that fails in its long games.
            charged = shots + [squares] * len(faults)
            row |= _columns(
                "shots", mean_shots(charged, sum(sheet.rules.lengths), squares) if shots else UNKNOWN
            )
        return row | {"forfeits": len(faults), "reason": f"{name} {faults[0]}" if faults else ""}

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each bot, the best first.

        score: its share of wins. A draw is a half, and a forfeit is nothing, even if both bots forfeit.
        shots: in Sea Battle, its mean shots to sink a fleet. A forfeit counts as every square of the board.
        score_low, score_high, shots_low, shots_high: their 95% confidence intervals.
        forfeits, reason: how many games it forfeited, and why it forfeited the first.
        """
        import pandas as pd

        return pd.DataFrame.from_dict(self._rows, orient="index").rename_axis("bot")

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """The score of each row's bot against each column's."""
        import pandas as pd

        sheet, ranked = self._sheet, list(self._rows)
        scores = (
            [sheet.scores(name, self._games).mean(axis=1) for name in sheet.names] if self.games else None
        )
        grid = pd.DataFrame(scores, index=list(sheet.names), columns=list(sheet.names), dtype=float)
        return grid.loc[ranked, ranked].rename_axis(index="bot", columns="against")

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
        if isinstance(sheet.rules, Rules):
            return self._from_runs(
                sheet.rules, (first, second), self._games[whole_number(number, "number", 0, self.games - 1)]
            )
        even = self._games[2 * whole_number(number, "number", 0, self.games // 2 - 1)]
        swapped = (first, second) not in sheet.played
        return from_json(sheet.played[(second, first) if swapped else (first, second)][even + swapped].record)

    def _from_runs(self, rules: Rules, names: tuple[str, str], number: int) -> Game:
        layout = numbered_fleet(rules, self._sheet.root, number)
        runs = [self._sheet.played[name,][number] for name in names]
        shots = [np.frombuffer(run.squares, np.uint16).tolist() for run in runs]
        forfeiter = next((seat for seat, run in enumerate(runs) if run.fault), None)
        game = Game(rules, layout, layout)
        while not game.over:
            left = shots[game.turn]
            # A run that failed loses, so the other is never let finish first.
            if forfeiter is not None and len(left) <= (not runs[game.turn].fault):
                game.resign(forfeiter if left else game.turn)
            else:
                game.fire(divmod(left.pop(0), rules.cols))
        return game

    def plot(self, ax: Axes | None = None) -> Axes:
        """For each bot, how soon it wins: in shots at Sea Battle, and in rounds at Armada."""
        from seabattle.sea.pictures.figures import axes_for

        ax, sheet = axes_for(ax), self._sheet
        lines = {}
        for name in self._rows:
            lengths, played = self._wins(name)
            if lengths:
                shares = 100 * np.arange(len(lengths) + 1) / played
                [lines[name]] = ax.step([min(lengths), *sorted(lengths)], shares, where="post")
        ax.set(xlabel="shots to win" if sheet.solo else "rounds to win", ylabel="% of games won by then")
        named = list(lines)[:_MOST_IN_A_LEGEND]
        ax.legend(
            [lines[name] for name in named],
            [name.replace("$", r"\$") for name in named],
            loc="upper left",
            bbox_to_anchor=(1, 1),
            fontsize="small",
        )
        return ax

    def _wins(self, name: str) -> tuple[list[int], int]:
        sheet = self._sheet
        if sheet.solo:
            return sheet.shots(name, self._games), self.games
        groups = [group for group in sheet.groups if name in group and sheet.out.keys().isdisjoint(group)]
        battles = [(sheet.played[group][game], group.index(name)) for group in groups for game in self._games]
        return [battle.rounds for battle, side in battles if battle.winner == side], len(battles)

    def to_csv(self, path: PathLike) -> None:
        """Write the table. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
        try:
            self.table.reset_index().map(_as_text).to_csv(
                checked_path(path), index=False, encoding="utf-8-sig", errors="backslashreplace"
            )
        except OSError as error:
            raise SeaBattleError(f"{quote(str(path))} cannot be written: {error}.") from error

    @property
    def _heading(self) -> str:
        played = (
            counted(self.games, "layout") if self._sheet.solo else f"{counted(self.games, 'game')} a pair"
        )
        stopped = "" if self.complete else f" Stopped short of {self._sheet.games:,}."
        return f"{len(self._rows)} bots, {played}.{stopped}"

    @property
    def _cells(self) -> list[list[str]]:
        measures = {"score": 3, "shots": 1} if self._sheet.solo else {"score": 3}
        header = ["bot", *(title for what in measures for title in (what, "95% interval")), "forfeits"]
        rows = [header]
        for name, row in self._rows.items():
            figures = [text for what, digits in measures.items() for text in _figures(row, what, digits)]
            rows.append([name, *figures, str(row["forfeits"])])
        return rows

    @property
    def _remarks(self) -> list[str]:
        reasons = [row["reason"] for row in self._rows.values() if row["reason"]]
        return [*self.notes, *reasons, *self._entries.skipped_in_words()]

    def __repr__(self) -> str:
        return "\n".join([self._heading, text_table.as_text(self._cells), *self._remarks])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks)
        table = text_table.as_html(self._cells)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._heading)}</p>{table}{remarks}</div>'
        )


def _columns(what: str, estimate: Estimate) -> dict[str, Any]:
    return {what: estimate.mean, f"{what}_low": estimate.low, f"{what}_high": estimate.high}


def _figures(row: dict[str, Any], what: str, digits: int) -> tuple[str, str]:
    if np.isnan(row[what]):
        return "-", "-"
    mean, low, high = (f"{row[what + end]:.{digits}f}" for end in ("", "_low", "_high"))
    return mean, f"{low} to {high}"


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(tuple("\t\r"))
    )
    return f"'{cell}" if risky else cell
