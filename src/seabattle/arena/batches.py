"""The batches that a tournament or a simulation is cut into, and the scoresheet of those played.

The batches are the same however many workers there are.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import cloudpickle
import numpy as np

from seabattle.arena.bot_processes import HandIn, RemoteBot
from seabattle.arena.referee import (
    BOT_STREAM,
    FLEET_STREAM,
    GLOBALS_STREAM,
    Ejection,
    Forfeit,
    Limits,
    Loader,
    OwnFleet,
    Referee,
    Status,
    checked_text,
    described,
    own_or_dealt,
    seed_globals,
)
from seabattle.arena.workers import outcomes_in_order, runner_for
from seabattle.games import kind_of_rules
from seabattle.sea.board import BoardRules, Square
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError, checked_bot
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea.placements import indices
from seabattle.sea_battle.bots import Bot, sink
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View
from seabattle.store.saved_games import to_json

COULD_NOT_HIDE = "could not hide its fleet"
_NO_LIMITS = Limits(math.inf, math.inf)


class SoloRun(NamedTuple):
    """One bot against one Sea Battle fleet."""

    squares: bytes
    """As 16-bit indices in reading order."""
    turns: int
    fault: str | None

    @property
    def shots(self) -> list[int]:
        return memoryview(self.squares).cast("H").tolist()


class Battle(NamedTuple):
    """One whole game. A forfeit is recorded as a resignation. Bots go by their place in the batch's names."""

    record: str
    winner: int | None
    moves: tuple[int, ...]
    hits: tuple[int, ...]
    faults: dict[int, str]
    """The reason of each bot that forfeited. If both did, in the same round, neither is the winner."""


class Played(NamedTuple):
    by_layout: dict[int, Any]
    calls: list[set[str]]
    """For each bot that was loaded, which of our maps and bots it called."""


@dataclass(frozen=True)
class Batch(ABC):
    """Each batch loads its bots afresh."""

    size: ClassVar[int]
    """In layouts."""
    players: ClassVar[int] = 1
    """How many of `names` are loaded."""

    names: tuple[str, ...]
    loaders: tuple[Loader, ...]
    layouts: range
    rules: Any
    root: np.random.SeedSequence
    limits: Limits
    own_fleets: tuple[Mapping[int, OwnFleet], ...]
    """For each of `names`, by layout. Where there is none, a fleet is dealt."""

    def __call__(self, status: Status | None) -> Played | Ejection:
        with Referee(self.limits, status) as referee:
            try:
                seed_globals(stream(self.root, self.layouts.start * self.players, GLOBALS_STREAM))
                bots = [referee.load_bot(entrant, loader) for entrant, loader in enumerate(self.loaders)]
                by_layout = self._play(referee, bots)
            except Forfeit as forfeit:
                return Ejection(referee.turn, str(forfeit))
            except SeaBattleError:
                raise
            except Exception as error:
                return Ejection(referee.turn, f"left its process unfit to play on: {described(error)}")
        return Played(by_layout, [referee.calls[entrant] for entrant in range(len(bots))])

    @abstractmethod
    def _play(self, referee: Referee, bots: list[Any]) -> dict[int, Any]: ...


class HidingBatch(Batch):
    """A bot's own fleets, or nothing if it has no `hide`."""

    size = 50

    def _play(self, referee: Referee, bots: list[Any]) -> dict[int, OwnFleet]:
        if (hide := referee.load(0, partial(getattr, bots[0], "hide", None))) is None:
            return {}
        return {
            number: ask_to_hide(referee, hide, self.rules, stream(self.root, number, FLEET_STREAM))
            for number in self.layouts
        }


class RunBatch(Batch):
    """The first of `names` sinks the fleets of the second, or dealt ones if there is no second."""

    size = 50

    def _play(self, referee: Referee, bots: list[Any]) -> dict[int, SoloRun | None]:
        return {number: self._run(referee, bots[0], number) for number in self.layouts}

    def _run(self, referee: Referee, bot: Any, number: int) -> SoloRun | None:
        """None if the hider gave no fleet to sink."""
        own = self.own_fleets[1].get(number) if len(self.names) > 1 else None
        if own and own.fault:
            return None
        target = own_or_dealt(own, self.rules, self.root, number)
        fired, fault, rng = list[Square](), None, stream(self.root, number, BOT_STREAM)
        try:
            if isinstance(bot, RemoteBot) and not self.rules.salvo:
                bot.sink(referee, self.rules, target, rng, fired)
            else:
                view = View(self.rules)
                while view.afloat:
                    view = referee.ask(0, bot, view, rng, partial(after_shot, view, target))
                    fired += [shot.square for shot in view.history[len(fired) :]]
        except Forfeit as forfeit:
            fault = forfeit.for_one_game()
        misses = len(set(fired).difference(*(ship.squares for ship in target)))
        squares = np.array(indices(fired, self.rules), np.uint16)
        return SoloRun(squares.tobytes(), misses + 1 if self.rules.fire_again else len(fired), fault)


class BattleBatch(Batch):
    """Two games on each layout: the first of `names` has seat 0, and then seat 1."""

    size = 5
    players = 2

    def _play(self, referee: Referee, bots: list[Any]) -> dict[int, list[Battle]]:
        # Each seat of a hand-in has its own process, or it would know the fleets of the game before.
        others = [
            referee.load_bot(entrant, loader) if isinstance(loader, HandIn) else bots[entrant]
            for entrant, loader in enumerate(self.loaders)
        ]
        return {
            number: [
                self._battle(referee, each, number, swapped) for swapped, each in enumerate((bots, others))
            ]
            for number in self.layouts
        }

    def _battle(self, referee: Referee, bots: list[Any], number: int, swapped: int) -> Battle:
        kind, own = kind_of_rules(self.rules), [fleets.get(number) for fleets in self.own_fleets]
        first, second = [
            own_or_dealt(own[seat ^ swapped], self.rules, self.root, 2 * number + seat) for seat in SEATS
        ]
        game = kind.new_game(self.rules, first, second)
        rngs = [stream(self.root, number, BOT_STREAM, seat) for seat in SEATS]
        faults = {entrant: fleet.fault for entrant, fleet in enumerate(own) if fleet and fleet.fault}
        while not game.over and not faults:
            for seat in game.waiting_for:
                entrant = seat ^ swapped
                try:
                    referee.ask(entrant, bots[entrant], game.view(seat), rngs[seat], partial(game.play, seat))
                except Forfeit as forfeit:
                    faults[entrant] = forfeit.for_one_game()
        if faults:
            game.resign(next(iter(faults)) ^ swapped)
        winner = None if game.winner is None or len(faults) == 2 else game.winner ^ swapped
        seats = swapped, 1 - swapped
        moves = tuple(len(kind.aims(game, seat)) for seat in seats)
        hits = tuple(kind.hits_made(game.view(seat)) for seat in seats)
        return Battle(to_json(game), winner, moves, hits, faults)


def ask_to_hide(referee: Referee, hide: Any, rules: Any, rng: np.random.Generator) -> OwnFleet:
    try:
        return OwnFleet(referee.ask(0, hide, rules, rng, partial(checked_text, rules)))
    except Forfeit as forfeit:
        return OwnFleet(None, f"{COULD_NOT_HIDE}: it {forfeit.for_one_game()}")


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
        self.kind = kind_of_rules(rules)
        self.layouts = -(-games // self.kind.games_a_layout)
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
        if self.kind.has_runs:
            hiders = [name for name in self.names if self.own_fleets(name)]
            for name in self.names:
                fixtures.append(Fixture(RunBatch, (name,)))
                fixtures += [Fixture(RunBatch, (name, hider)) for hider in hiders if hider != name]
        if self.kind.needs_battles(self.rules):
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


@dataclass(frozen=True)
class Pickled:
    """Each job unpacks a fresh copy, so what a bot remembers cannot depend on which worker ran what."""

    data: bytes

    def started(self, calls: set[str]) -> AbstractContextManager[Callable[[], Any]]:
        return nullcontext(partial(cloudpickle.loads, self.data))


def pickled(bot: object, name: str) -> Pickled:
    checked_bot(bot, name)
    try:
        return Pickled(cloudpickle.dumps(bot))
    except Exception as error:
        raise SeaBattleError(
            f"{name} cannot be sent to another process ({error}). "
            f"It may not use a widget, an open file or a lock."
        ) from error


def shots_from_workers(
    bots: Sequence[Bot],
    rules: Rules,
    root: np.random.SeedSequence,
    games: int,
    fleets: Sequence[Layout],
    workers: int | None,
    executor: Executor | None,
) -> Iterator[list[int]]:
    """What `simulation.shots_fired` gives, from batches like a tournament's."""
    loaders = [pickled(bot, "The bot") for bot in bots]

    def batches() -> Iterator[RunBatch]:
        for loader in loaders:
            for first in range(0, games, RunBatch.size):
                layouts = range(first, min(first + RunBatch.size, games))
                given = {number: OwnFleet(str(fleets[number % len(fleets)])) for number in layouts if fleets}
                yield RunBatch(("bot", "fleets"), (loader,), layouts, rules, root, _NO_LIMITS, ({}, given))

    with runner_for(workers, executor) as runner:
        for batch, outcome in outcomes_in_order(runner, batches()):
            if isinstance(outcome, Ejection):
                raise SeaBattleError(f"The bot {outcome.reason}")
            for number, run in outcome.by_layout.items():
                if run.fault:
                    # Played again here, so that the bot's own error arrives with its traceback.
                    fleet = own_or_dealt(batch.own_fleets[1].get(number), rules, root, number)
                    with batch.loaders[0].started(set()) as load:
                        sink(load(), rules, fleet, stream(root, number, BOT_STREAM))
                    raise SeaBattleError(f"The bot {run.fault}")
                yield run.shots
