"""What a tournament has played so far, and the scores that follow from it."""

from itertools import combinations
from typing import Any

import numpy as np

from seabattle.sea.placements import Floats
from seabattle.sea.waters import Waters
from seabattle.sea_battle.rules import Rules


class Scoresheet:
    def __init__(
        self, names: tuple[str, ...], rules: Waters, root: np.random.SeedSequence, games: int
    ) -> None:
        self.names, self.rules, self.root = names, rules, root
        self.solo = isinstance(rules, Rules)
        self.games = games if self.solo else games + games % 2
        self.groups = list(combinations(names, 1 if self.solo else 2))
        self.played: dict[tuple[str, ...], dict[int, Any]] = {group: {} for group in self.groups}
        """For each bot, its runs; or for each pair, its battles."""
        self.out: dict[str, tuple[int, str]] = {}
        self.trouble: str | None = None
        """Why it could not finish, where no bot is to blame."""
        self._turns: Floats | None = None

    def eject(self, name: str, game: int, reason: str) -> None:
        """The earliest cause stands, whichever worker was first to report."""
        self.out[name] = min(self.out.get(name, (game, reason)), (game, reason))

    def finished(self) -> list[int]:
        """The games that all the bots still in have played."""
        live = [self.played[group] for group in self.groups if self.out.keys().isdisjoint(group)]
        return [game for game in range(self.games) if all(game in played for played in live)]

    def scores(self, name: str, games: list[int]) -> Floats:
        """By opponent and layout: the mean of the two games, one from each seat. NaN against itself."""
        scores = self._solo_scores(name, games) if self.solo else self._battle_scores(name, games)
        scores[self.names.index(name)] = np.nan
        return scores

    def faults(self, name: str, games: list[int]) -> list[str]:
        """A reason for each game forfeited."""
        groups = [group for group in self.groups if name in group]
        if name in self.out:
            return [self.out[name][1]] * len(games) * len(groups)
        if self.solo:
            return [fault for game in games if (fault := self.played[name,][game].fault)]
        return [
            fault
            for group in groups
            if self.out.keys().isdisjoint(group)
            for game in games
            if (fault := self.played[group][game].faults.get(group.index(name)))
        ]

    def shots(self, name: str, games: list[int]) -> list[int]:
        """In each game that it did not forfeit."""
        runs = [] if name in self.out or not self.solo else [self.played[name,][game] for game in games]
        return [len(run.squares) // 2 for run in runs if not run.fault]

    def _solo_scores(self, name: str, games: list[int]) -> Floats:
        """Fewer turns wins from either seat, and with equal turns whoever starts wins. A forfeit loses."""
        if self._turns is None:
            self._turns = np.array([self._turns_of(each, games) for each in self.names]).reshape(
                len(self.names), -1
            )
        own = self._turns[self.names.index(name)]
        return np.where((own == self._turns) & np.isfinite(own), 0.5, own < self._turns)

    def _turns_of(self, name: str, games: list[int]) -> list[float]:
        runs = self.played[name,]
        return [np.inf if name in self.out or runs[game].fault else runs[game].turns for game in games]

    def _battle_scores(self, name: str, games: list[int]) -> Floats:
        scores = np.full((len(self.names), len(games)), 0.5)
        for group in [group for group in self.groups if name in group]:
            side = group.index(name)
            rival = group[1 - side]
            if name in self.out or rival in self.out:
                scores[self.names.index(rival)] = name not in self.out
            else:
                battles = [self.played[group][game] for game in games]
                scores[self.names.index(rival)] = [
                    0.5 if battle.winner is None and not battle.faults else battle.winner == side
                    for battle in battles
                ]
        return np.asarray(scores.reshape(len(self.names), -1, 2).mean(axis=2))
