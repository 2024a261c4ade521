"""The Replay widget, and watching two bots."""

from functools import partial
from typing import Any

from seabattle import armada
from seabattle.classic.game import Game
from seabattle.classic.rules import SEA_BATTLE, Rules
from seabattle.pictures.chart import Chart
from seabattle.records.games import AnyGame, checked_game, either_rules
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, checked_bot, quote
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters
from seabattle.store.games import PastGame
from seabattle.table.armada.replay import ArmadaPlayback
from seabattle.table.classic.replay import ClassicPlayback
from seabattle.table.own_bot import name_of, played_by
from seabattle.table.replay import Playback
from seabattle.widgets.page import Page


class Replay(Page[Playback[Any]]):
    """Step through a finished game, or one of `sb.past_games()`. `bots` lend their names and heatmaps."""

    def __init__(
        self, game: AnyGame | PastGame, *, seat: int = 0, bots: tuple[object, object] = (None, None)
    ) -> None:
        if not (isinstance(bots, tuple | list) and len(bots) == len(SEATS)):
            raise SeaBattleError(f"bots must be a pair, with a bot or None for each seat, not {quote(bots)}.")
        names = [name_of(bot).capitalize() if bot else f"Seat {at}" for at, bot in enumerate(bots)]
        if isinstance(game, PastGame):
            names, game = [game.player, game.opponent], game.game
        played = checked_game(game)
        super().__init__(
            ClassicPlayback(played, seat, names, bots)
            if isinstance(played, Game)
            else ArmadaPlayback(played, seat, names, bots)
        )

    @property
    def game(self) -> AnyGame:
        game: AnyGame = self._host.game
        return game

    @property
    def step(self) -> int:
        """How many shots or rounds have been played. The board shows the next."""
        return self._host.step

    @step.setter
    def step(self, step: int) -> None:
        with self._host.call():
            self._host.go(step)

    @property
    def seat(self) -> int:
        return self._host.seat

    @seat.setter
    def seat(self, seat: int) -> None:
        with self._host.call():
            self._host.take_seat(seat)

    @property
    def view(self) -> Any:
        """What `seat` knew at this step."""
        return self.views[self.seat]

    @property
    def views(self) -> tuple[Any, Any]:
        return self._host.view(0), self._host.view(1)

    def _charts(self) -> list[Chart]:
        return [self.game._sea_chart(seat, f"Seat {seat}'s sea") for seat in (self.seat, 1 - self.seat)]


def watch(first: Any, second: Any, *, rules: Waters = SEA_BATTLE, seed: int | None = None) -> Replay:
    """Play one game between two bots, and open it at its first move."""
    bots, root = (checked_bot(first), checked_bot(second)), root_seed(seed)
    either_rules(rules)
    one, other = (getattr(bots[seat], "hide", Layout.random)(rules, stream(root, seat, 0)) for seat in SEATS)
    rngs = [stream(root, seat, 1) for seat in SEATS]
    game = Game(rules, one, other) if isinstance(rules, Rules) else armada.Game(armada.RULES, one, other)
    while not game.over:
        seat = game.turn if isinstance(game, Game) else int(game.has_sent(0))
        play = game.fire if isinstance(game, Game) else partial(game.send, seat)
        played_by(bots[seat], game.view(seat), rngs[seat], play)
    replay = Replay(game, bots=bots)
    replay.step = 0
    return replay
