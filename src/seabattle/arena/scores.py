"""What a tournament has to play, and what it has played so far."""

from collections import defaultdict
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from seabattle.arena.batches import Batch, BattleBatch, HidingBatch, Played, RunBatch
from seabattle.arena.fleets import OwnFleet
from seabattle.arena.specifics import specifics_of
from seabattle.sea.board_rules import BoardRules


class Fixture(NamedTuple):
    """What is played on every layout, a batch at a time."""

    batch: type[Batch]
    names: tuple[str, ...]


class Scoresheet:
    def __init__(
        self,
        names: tuple[str, ...],
        rules: BoardRules,
        root: np.random.SeedSequence,
        games: int,
        *,
        hiding: bool,
    ) -> None:
        self.names, self.rules, self.root, self.hiding = names, rules, root, hiding
        self.specifics = specifics_of(rules)
        self.layouts = -(-games // self.specifics.games_a_layout)
        self.played: dict[Fixture, dict[int, Any]] = defaultdict(dict)
        self.out: dict[str, tuple[int, str]] = {}
        self.trouble: str | None = None
        """Why it could not finish, where no bot is to blame."""
        self._calls: dict[str, dict[Fixture, set[str]]] = {name: defaultdict(set) for name in names}

    def hiding_fixtures(self) -> list[Fixture]:
        return [Fixture(HidingBatch, (name,)) for name in self.names if self.hiding]

    def game_fixtures(self) -> list[Fixture]:
        """Once the fleets are hidden. One run on a dealt fleet serves against all bots that do not hide."""
        fixtures = []
        if self.specifics.has_runs:
            hiders = [name for name in self.names if self.own_fleets(name)]
            for name in self.names:
                fixtures.append(Fixture(RunBatch, (name,)))
                fixtures += [Fixture(RunBatch, (name, hider)) for hider in hiders if hider != name]
        if self.specifics.needs_battles(self.rules):
            fixtures += [Fixture(BattleBatch, pair) for pair in combinations(self.names, 2)]
        return fixtures

    def own_fleets(self, name: str) -> dict[int, OwnFleet]:
        return self.played[Fixture(HidingBatch, (name,))]

    def note(self, batch: Batch, played: Played) -> None:
        fixture = Fixture(type(batch), batch.names)
        self.played[fixture] |= played.by_layout
        for name, calls in zip(batch.names, played.calls, strict=False):
            self._calls[name][fixture] |= calls

    def eject(self, name: str, layout: int, reason: str) -> None:
        """The earliest cause stands, whichever worker was first to report."""
        self.out[name] = min(self.out.get(name, (layout, reason)), (layout, reason))

    def all_in(self, *names: str) -> bool:
        """Nothing counts that involves a bot that is out, since how much of it was played is chance."""
        return self.out.keys().isdisjoint(names)

    def finished(self) -> list[int]:
        """The layouts that all the bots still in have played."""
        live = [self.played[fixture] for fixture in self.game_fixtures() if self.all_in(*fixture.names)]
        return [number for number in range(self.layouts) if all(number in played for played in live)]

    def calls(self, name: str) -> list[str]:
        counted = [calls for fixture, calls in self._calls[name].items() if self.all_in(*fixture.names)]
        return sorted(set[str]().union(*counted))
