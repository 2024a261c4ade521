"""The pieces that a tournament is cut into. They are the same however many workers there are."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from seabattle import armada
from seabattle.arena.entrants import Loader
from seabattle.arena.limits import Limits
from seabattle.arena.referee import Ejection, Forfeit, Referee, seed_globals
from seabattle.arena.simulation import BOT_STREAM, numbered_fleet
from seabattle.arena.status import Status
from seabattle.sea.chance import stream
from seabattle.sea.duel import SEATS
from seabattle.sea.waters import Waters, indices
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View
from seabattle.store.saved_games import to_json

_GLOBALS_STREAM = BOT_STREAM + 1


class AnyJob(Protocol):
    """Work for a referee: a batch of games, or a bot's check."""

    @property
    def limits(self) -> Limits: ...

    def __call__(self, status: Status | None) -> Any: ...


class Run(NamedTuple):
    """One bot against one Sea Battle fleet."""

    squares: bytes
    """As 16-bit indices in reading order."""
    turns: int
    fault: str | None


class Battle(NamedTuple):
    """One game of Armada. A forfeit is recorded as a resignation."""

    record: str
    winner: int | None
    rounds: int
    faults: dict[int, str]
    """The reason of each bot that forfeited. If both did, in the same round, neither is the winner."""


@dataclass(frozen=True)
class Job:
    """Some games of one Sea Battle bot, or of a pair of admirals."""

    names: tuple[str, ...]
    loaders: tuple[Loader, ...]
    games: range
    rules: Waters
    root: np.random.SeedSequence
    limits: Limits

    def __call__(self, status: Status | None) -> list[Run] | list[Battle] | Ejection:
        with Referee(self.limits, status) as referee:
            try:
                seed_globals(stream(self.root, self.games.start, _GLOBALS_STREAM))
                bots = [referee.load(entrant, loader) for entrant, loader in enumerate(self.loaders)]
                if isinstance(self.rules, Rules):
                    return [self._run(referee, bots[0], self.rules, number) for number in self.games]
                return [self._battle(referee, bots, number) for number in self.games]
            except Forfeit as forfeit:
                return Ejection(referee.turn, str(forfeit))

    def _run(self, referee: Referee, bot: Any, rules: Rules, number: int) -> Run:
        target, rng = numbered_fleet(rules, self.root, number), stream(self.root, number, BOT_STREAM)
        view, fault = View(rules), None
        try:
            while view.afloat:
                view = referee.ask(0, bot, view, rng, partial(after_shot, view, target))
        except Forfeit as forfeit:
            if forfeit.fatal:
                raise
            fault = str(forfeit)
        squares = np.array(indices((shot.square for shot in view.history), rules), np.uint16)
        return Run(squares.tobytes(), len(view.misses) + 1 if rules.fire_again else len(squares), fault)

    def _battle(self, referee: Referee, bots: list[Any], number: int) -> Battle:
        """Games come in twos on the same fleets: the first bot has seat 0, and then seat 1."""
        pair, swapped = divmod(number, 2)
        game = armada.Game(
            armada.RULES, *(numbered_fleet(armada.RULES, self.root, 2 * pair + seat) for seat in SEATS)
        )
        rngs = [stream(self.root, pair, BOT_STREAM, seat) for seat in SEATS]
        faults: dict[int, str] = {}
        while not game.over and not faults:
            for seat in game.waiting_for:
                entrant = seat ^ swapped
                try:
                    referee.ask(entrant, bots[entrant], game.view(seat), rngs[seat], partial(game.send, seat))
                except Forfeit as forfeit:
                    if forfeit.fatal:
                        raise
                    faults[entrant] = str(forfeit)
        if faults:
            game.resign(next(iter(faults)) ^ swapped)
        winner = None if game.winner is None or len(faults) == 2 else game.winner ^ swapped
        return Battle(to_json(game), winner, len(game.moves), faults)
