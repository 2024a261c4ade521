"""The scores and figures that follow from a scoresheet: from its runs, or from its whole games."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from seabattle.arena.batches import Battle, BattleBatch, RunBatch, SoloRun
from seabattle.arena.fleets import own_or_dealt
from seabattle.arena.intervals import UNKNOWN, Estimate, mean_shots
from seabattle.arena.scores import Fixture, Scoresheet
from seabattle.sea.board_rules import Floats
from seabattle.store.saved_games import AnyGame, from_json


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
        game: Any = sheet.specifics.new_game(
            sheet.rules, *(own_or_dealt(fleet, sheet.rules, sheet.root, layout) for fleet in own)
        )
        runs = [sheet.played[self._fixture(*pair)][layout] for pair in ((first, second), (second, first))]
        if unhidden := [seat for seat, fleet in enumerate(own) if fleet and fleet.fault]:
            game.resign(unhidden[0])
        else:
            _replay(game, runs)
        return game  # type: ignore[no-any-return]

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
