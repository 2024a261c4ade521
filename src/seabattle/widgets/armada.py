"""The Armada widget."""

from collections.abc import Callable, Iterable
from typing import Any

from seabattle.armada.game import Game
from seabattle.armada.orders import Order
from seabattle.armada.view import Report, View
from seabattle.sea.errors import instance_of
from seabattle.sea.layout import Layout
from seabattle.table.armada.table import ArmadaTable
from seabattle.table.armada.why import ArmadaWhy
from seabattle.table.seat import PLAYER
from seabattle.table.sitting import FROM_CODE
from seabattle.widgets.game_page import GamePage


class Armada(GamePage[ArmadaTable]):
    """Armada against an admiral.

    `fleet` is your own layout, and `game` a game to go on with from seat 0; it is copied. A `seed` makes
    the game repeatable.
    """

    _why_kind = ArmadaWhy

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
        table = ArmadaTable(fleet=fleet, game=game, seed=seed)
        super().__init__(table, level=level, heatmap=heatmap, tips=tips, pace=pace, player=player)

    @property
    def game(self) -> Game:
        return self._host.game

    @property
    def view(self) -> View:
        return self.game.view(PLAYER)

    @property
    def plan(self) -> tuple[Order, ...]:
        """The orders picked on the board and not yet resolved."""
        return self._host.plans[PLAYER]

    def send_orders(self, orders: Iterable[Order] | None = None) -> Report | None:
        """Send these orders, or the plan on the board. Returns the round's report once there is one."""
        with self._host.call():
            before, sitting = len(self.game.moves), self._host.sitting
            self._host.send(PLAYER, self.plan if orders is None else orders)
            sitting.void(FROM_CODE)
            return self.view.reports[-1] if len(self.game.moves) > before else None
