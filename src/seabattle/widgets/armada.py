"""The Armada widget."""

from collections.abc import Callable, Iterable
from typing import Any

from seabattle.armada.game import Game
from seabattle.armada.orders import Order
from seabattle.armada.rules import RULES
from seabattle.armada.view import Report, View
from seabattle.games.armada.commands import require_planning
from seabattle.games.armada.kind import ARMADA
from seabattle.games.armada.plan import plan_of
from seabattle.play.match import By, Mover
from seabattle.sea.duel import PLAYER
from seabattle.sea.errors import instance_of
from seabattle.sea.layout import Layout
from seabattle.store.preferences import recall
from seabattle.widgets.game_page import GamePage


class Armada(GamePage[Game]):
    """Armada against an admiral.

    `fleet` is your own layout, and `game` a game to go on with from seat 0; it is copied. A `seed` makes
    the game repeatable.
    """

    def __init__(
        self,
        *,
        level: str | Callable[..., Any] = "medium",
        heatmap: bool | str = False,
        tips: bool = False,
        pace: str = "normal",
        fleet: Layout | str | None = None,
        game: Game | None = None,
        player: str | None = None,
        seed: int | None = None,
    ) -> None:
        if game is not None:
            instance_of(game, Game, "game", "armada.Game(armada.RULES, mine, theirs)")
        super().__init__(
            ARMADA,
            RULES,
            recall(seed),
            level=level,
            heatmap=heatmap,
            tips=tips,
            pace=pace,
            fleet=fleet,
            game=game,
            player=player,
            seed=seed,
        )
        with self._screen.waiting():  # A prepared game may come with the player's orders already sent.
            self._screen.opponent.finish_turn()

    @property
    def view(self) -> View:
        return self.game.view(PLAYER)

    @property
    def plan(self) -> tuple[Order, ...]:
        """The orders picked on the board and not yet resolved."""
        return plan_of(self._screen.match, PLAYER)

    def send_orders(self, orders: Iterable[Order] | None = None) -> Report | None:
        """Send these orders, or the plan on the board. Returns the round's report once there is one."""
        session = self._screen
        with session.waiting():
            require_planning(session.match, PLAYER)
            game, before = self.game, len(self.game.moves)
            checked = self.view.check(self.plan if orders is None else orders)
            session.opponent.move_first()  # So that if the admiral fails, the player's orders are still open.
            with session.change():
                session.play(PLAYER, checked, Mover(By.CODE))
                return game.view(PLAYER).reports[-1] if len(game.moves) > before else None
