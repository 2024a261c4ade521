"""The pieces that a tournament is cut into. They are the same however many workers there are."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from seabattle.arena.bot_processes import HandIn, RemoteBot
from seabattle.arena.fleets import (
    BOT_STREAM,
    FLEET_STREAM,
    GLOBALS_STREAM,
    OwnFleet,
    checked_text,
    own_or_dealt,
)
from seabattle.arena.limits import Limits
from seabattle.arena.referee import Ejection, Forfeit, Loader, Referee, described, seed_globals
from seabattle.arena.specifics import specifics_of
from seabattle.arena.status import Status
from seabattle.sea.board_rules import indices
from seabattle.sea.chance import stream
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.squares import Square
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.view import View
from seabattle.store.saved_games import to_json

COULD_NOT_HIDE = "could not hide its fleet"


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
        specifics, own = specifics_of(self.rules), [fleets.get(number) for fleets in self.own_fleets]
        fleets = [
            own_or_dealt(own[seat ^ swapped], self.rules, self.root, 2 * number + seat) for seat in SEATS
        ]
        game: Any = specifics.new_game(self.rules, *fleets)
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
        views = game.view(swapped), game.view(1 - swapped)
        moves, hits = (tuple(map(count, views)) for count in (specifics.moves_made, specifics.hits_made))
        return Battle(to_json(game), winner, moves, hits, faults)


def ask_to_hide(referee: Referee, hide: Any, rules: Any, rng: np.random.Generator) -> OwnFleet:
    try:
        return OwnFleet(referee.ask(0, hide, rules, rng, partial(checked_text, rules)))
    except Forfeit as forfeit:
        return OwnFleet(None, f"{COULD_NOT_HIDE}: it {forfeit.for_one_game()}")
