"""The result of a tournament: its tables, pictures and games."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from seabattle.arena.scores import Scoresheet
from seabattle.arena.simulation import numbered_fleet
from seabattle.classic.game import Game
from seabattle.classic.rules import Rules
from seabattle.records.files import PathLike, checked_path
from seabattle.records.games import AnyGame, from_json
from seabattle.sea.chance import margin
from seabattle.sea.errors import SeaBattleError, counted, listed, quote, whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_IN_A_LEGEND = 10


class Tournament:
    """`table` ranks the bots by score: their share of wins, with draws as halves. Intervals are 95%."""

    def __init__(self, sheet: Scoresheet) -> None:
        self._sheet, self._games = sheet, sheet.finished()
        self.games = len(self._games)
        self.complete = self.games == sheet.games
        rows, against = {}, {}
        for name in sheet.names:
            scores = sheet.scores(name, self._games)
            against[name] = [_mean(each) for each in scores]
            faults = sheet.faults(name, self._games)
            rows[name] = _with_interval(
                "score", np.delete(scores, sheet.names.index(name), 0).mean(axis=0), 1
            )
            if sheet.solo:
                rows[name] |= _with_interval("shots", sheet.shots(name, self._games), np.inf)
            rows[name] |= {"forfeits": len(faults), "reason": f"{name} {faults[0]}" if faults else ""}
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("bot")
        self.table = table.sort_values("score", ascending=False, kind="stable")
        grid = pd.DataFrame.from_dict(against, orient="index", columns=list(sheet.names))
        self.head_to_head = grid.loc[self.table.index, self.table.index].rename_axis(
            index="bot", columns="against"
        )
        """The score of each row's bot against each column's."""

    def game(self, first: str, second: str, number: int = 0) -> AnyGame:
        """The game on layout `number` with `first` in seat 0. A forfeit shows as a resignation."""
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
        from seabattle.pictures.figures import new_axes

        ax, sheet = ax or new_axes(), self._sheet
        lines = {}
        for name in self.table.index:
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
                checked_path(path), index=False, encoding="utf-8-sig"
            )
        except OSError as error:
            raise SeaBattleError(f"{quote(str(path))} cannot be written: {error}.") from error

    @property
    def _heading(self) -> str:
        played = (
            counted(self.games, "layout") if self._sheet.solo else f"{counted(self.games, 'game')} a pair"
        )
        stopped = "" if self.complete else f" Stopped short of {self._sheet.games:,}."
        return f"{len(self.table)} bots, {played}.{stopped} {self._sheet.trouble or ''}".strip()

    def __repr__(self) -> str:
        table = self.table.drop(columns="reason").round(3).to_string()
        return "\n".join([self._heading, table, *filter(None, self.table["reason"])])

    def _repr_html_(self) -> str:
        reasons = "".join(f"<p>{escape(reason)}</p>" for reason in self.table["reason"] if reason)
        table = self.table.drop(columns="reason").round(3).to_html()
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._heading)}</p>{table}{reasons}</div>'
        )


def _mean(samples: ArrayLike) -> float:
    return float(np.mean(np.asarray(samples))) if np.size(samples) else np.nan


def _with_interval(what: str, samples: ArrayLike, most: float) -> dict[str, object]:
    mean = _mean(samples)
    low, high = np.clip([mean - margin(samples), mean + margin(samples)], 0, most)
    return {what: mean, f"{what}_low": low, f"{what}_high": high}


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(tuple("\t\r"))
    )
    return f"'{cell}" if risky else cell
