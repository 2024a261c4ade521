"""The batches of games that a tournament or a simulation is cut into, however many workers there are."""

import math
from abc import abstractmethod
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import cloudpickle
import numpy as np

from seabattle.arena.bot_processes import HandIn, RemoteBot, checked_text
from seabattle.arena.referee import (
    BOT_STREAM,
    FLEET_STREAM,
    GLOBALS_STREAM,
    AnyBot,
    Forfeit,
    Referee,
    RefereedJob,
    numbered_fleet,
    seed_globals,
)
from seabattle.games import kind_of_rules
from seabattle.sea.board import BoardRules, Square, indices
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError, checked_bot
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea_battle import View, after_shot
from seabattle.store.saved_games import to_json

COULD_NOT_HIDE = "could not hide its fleet"
PackedBot = bytes | HandIn
"""Each job loads a fresh copy, so what a bot remembers cannot depend on which worker ran what."""


def pickled(bot: object, name: str) -> bytes:
    checked_bot(bot, name)
    try:
        return bytes(cloudpickle.dumps(bot))
    except Exception as error:
        raise SeaBattleError(
            f"{name} cannot be sent to another process ({error}). "
            f"It may not use a widget, an open file or a lock."
        ) from error


def load_bot(referee: Referee, turn: int, packed: PackedBot) -> AnyBot:
    """A hand-in's process lasts as long as the referee does. Starting it is not on the bot's clock."""
    if isinstance(packed, bytes):
        bot: AnyBot = referee.load(turn, cloudpickle.loads, packed)
        return bot
    return referee.load(turn, referee.enter_context(packed.started(referee.new_calls)))


class Fleet(NamedTuple):
    """What a bot's `hide` gave: a legal layout as text, or else the fault. With no text, a fleet is dealt."""

    text: str | None = None
    fault: str | None = None

    def layout(self, rules: BoardRules, root: np.random.SeedSequence, number: int) -> Layout:
        return Layout.parse(self.text, rules) if self.text else numbered_fleet(rules, root, number)


def ask_to_hide(referee: Referee, hide: AnyBot, rules: BoardRules, rng: np.random.Generator) -> Fleet:
    try:
        return Fleet(referee.ask(0, hide, rules, rng, partial(checked_text, rules)))
    except Forfeit as forfeit:
        return Fleet(fault=f"{COULD_NOT_HIDE}: it {forfeit.for_one_game()}")


class Attack(NamedTuple):
    """One bot's part in a whole game, or its *run* against a fleet that does not fire back."""

    record: Any
    """The game as JSON, or the run's squares as indices in reading order. A forfeit is a resignation."""
    fault: str | None
    turns: float
    """Of two rivals the one with fewer wins, and equals draw. A loss or a forfeit is infinite."""
    seeking: float
    """A run's shots, or the ship squares left unhit. It is infinite if the bot failed, or failing could
    flatter it, and NaN if only its rival did."""
    hiding: float
    """The same figure as it counts for the rival: 0 if the rival failed, and NaN if only this bot did."""
    moves_to_win: int | None = None


@dataclass(frozen=True)
class Batch(RefereedJob):
    """Its outcome has a pair for each player: its results by layout, and which of our maps it called."""

    size: ClassVar[int] = 50
    """In layouts."""
    players: ClassVar[int] = 1
    """How many bots are loaded, which is also how many games are played on each layout."""

    rules: Any
    root: np.random.SeedSequence
    layouts: range
    bots: Sequence[PackedBot]
    fleets: Mapping[tuple[int, int], Fleet]
    """The bots' own, by side and layout."""
    names: tuple[str, ...] = ()
    """Of the sides."""
    number: int = 0
    """Its place among the tournament's batches."""

    def run(self, referee: Referee) -> list[tuple[dict[int, object], set[str]]]:
        seed_globals(stream(self.root, self.layouts.start * self.players, GLOBALS_STREAM))
        bots = [load_bot(referee, side, packed) for side, packed in enumerate(self.bots)]
        return [(results, referee.calls[side]) for side, results in enumerate(self._play(referee, bots))]

    @abstractmethod
    def _play(self, referee: Referee, bots: list[AnyBot]) -> list[dict[int, Any]]: ...

    def fleets_on(self, layout: int) -> list[Fleet]:
        return [self.fleets.get((side, layout), Fleet()) for side in SEATS]


class HidingBatch(Batch):
    """A bot's own fleets, or nothing if it has no `hide`."""

    def _play(self, referee: Referee, bots: list[AnyBot]) -> list[dict[int, Fleet]]:
        if (hide := referee.load(0, getattr, bots[0], "hide", None)) is None:
            return [{}]
        rngs = {layout: stream(self.root, layout, FLEET_STREAM) for layout in self.layouts}
        return [{layout: ask_to_hide(referee, hide, self.rules, rng) for layout, rng in rngs.items()}]


class RunBatch(Batch):
    """The first side sinks the fleets of the second, or dealt ones if there is no second."""

    def _play(self, referee: Referee, bots: list[AnyBot]) -> list[dict[int, list[Attack]]]:
        return [{layout: [self._attack(referee, bots[0], layout)] for layout in self.layouts}]

    def _attack(self, referee: Referee, bot: AnyBot, layout: int) -> Attack:
        own, rivals = self.fleets_on(layout)
        if rivals.fault:  # With no fleet to sink, the bot has won before it starts.
            return Attack(None, own.fault, turns=math.inf if own.fault else 0, seeking=math.nan, hiding=0)
        target, rng = rivals.layout(self.rules, self.root, layout), stream(self.root, layout, BOT_STREAM)
        fired, fault = list[Square](), None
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
        squares, shots = array("H", indices(fired, self.rules)), len(fired)
        if fault is not None:
            return Attack(squares, own.fault or fault, turns=math.inf, seeking=math.inf, hiding=math.nan)
        turns = shots - sum(self.rules.lengths) + 1 if self.rules.fire_again else shots
        turns_counted = math.inf if own.fault else turns
        return Attack(squares, own.fault, turns_counted, seeking=shots, hiding=shots, moves_to_win=shots)


class BattleBatch(Batch):
    """Two whole games on each layout. Each side gets its attack from seat 0, and then that from seat 1."""

    size = 5
    players = 2

    def _play(self, referee: Referee, bots: list[AnyBot]) -> list[dict[int, list[Attack]]]:
        # Each seat of a hand-in has its own process, or it would know the fleets of the game before.
        others = [
            load_bot(referee, side, packed) if isinstance(packed, HandIn) else bots[side]
            for side, packed in enumerate(self.bots)
        ]
        first, second = {}, {}
        for layout in self.layouts:
            game, swapped = self._battle(referee, bots, layout, 0), self._battle(referee, others, layout, 1)
            first[layout], second[layout] = [game[0], swapped[1]], [swapped[0], game[1]]
        return [first, second]

    def _battle(self, referee: Referee, bots: list[AnyBot], layout: int, swapped: int) -> list[Attack]:
        """The attack from each seat. If both bots forfeit in the same round, neither wins."""
        kind, fleets = kind_of_rules(self.rules), self.fleets_on(layout)
        layouts = [fleets[seat ^ swapped].layout(self.rules, self.root, 2 * layout + seat) for seat in SEATS]
        game = kind.new_game(self.rules, layouts[0], layouts[1])
        rngs = [stream(self.root, layout, BOT_STREAM, seat) for seat in SEATS]
        faults = {side ^ swapped: fleet.fault for side, fleet in enumerate(fleets) if fleet.fault}
        while not game.over and not faults:
            for seat in game.waiting_for:
                side = seat ^ swapped
                try:
                    referee.ask(side, bots[side], game.view(seat), rngs[seat], partial(game.play, seat))
                except Forfeit as forfeit:
                    faults[seat] = forfeit.for_one_game()
        if faults:
            game.resign(next(iter(faults)))
        record, attacks = to_json(game), []
        for seat in SEATS:
            failed, rival_failed = seat in faults, 1 - seat in faults
            unhit = math.nan if faults else sum(self.rules.lengths) - kind.hits_made(game.view(seat))
            turns = math.inf if failed or game.winner == 1 - seat else 0
            moves = len(kind.aims(game, seat)) if game.winner == seat and not failed else None
            seeking, hiding = math.inf if failed else unhit, 0 if rival_failed else unhit
            attacks.append(Attack(record, faults.get(seat), turns, seeking, hiding, moves))
        return attacks
