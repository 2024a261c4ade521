"""Plans, and sending them."""

from collections.abc import Iterable

from seabattle.armada import bots
from seabattle.armada.game import Game
from seabattle.armada.orders import Order
from seabattle.armada.rules import RULES, Rules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.table.armada.plan import Plan, read_order, with_order, without_order
from seabattle.table.armada.scene import scene
from seabattle.table.host import Json
from seabattle.table.table import OPPONENT, PLAYER, Table


class ArmadaTable(Table[Rules, Game]):
    kind = "armada"
    heatmaps = ("forecast",)
    paces = ("normal", "instant")
    computer = "the admiral"

    def __init__(self, *, fleet: Layout | str | None, game: Game | None, seed: int | None) -> None:
        self.levels = {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard}
        self.plans: list[Plan] = [(), ()]
        super().__init__(RULES, fleet=fleet, game=game, seed=seed)
        self.moves |= {
            "order": lambda seat, command: self._toggle(seat, read_order(command)),
            "unorder": lambda seat, command: self._take_back(seat, read_order(command)),
            "send": lambda seat, _: self.send(seat, self.plans[seat]),
        }

    def send(self, seat: int, orders: Iterable[Order]) -> None:
        self._require_planning(seat)
        checked = self.game.view(seat).check(orders)
        # The admiral goes first, so that if it fails the player's orders are still open.
        if not self.game.has_sent(OPPONENT):
            self._send_for_admiral()
        self.game.send(seat, checked)
        self.plans = [(), ()]
        self.moved(self.game.view(PLAYER))

    def follow_up(self) -> None:
        """A prepared game may come with the player's orders already sent."""
        if self.phase == "battle" and self.game.has_sent(PLAYER):
            self._send_for_admiral()
            self.moved(self.game.view(PLAYER))

    def _send_for_admiral(self) -> None:
        self.game.send(OPPONENT, self.bot(self.game.view(OPPONENT), self.bot_stream))

    def _toggle(self, seat: int, order: Order) -> None:
        self._require_planning(seat)
        edit = without_order if order in self.plans[seat] else with_order
        self.plans[seat] = edit(self.game.view(seat), self.plans[seat], order)

    def _take_back(self, seat: int, order: Order) -> None:
        if order in self.plans[seat]:
            self._toggle(seat, order)

    def _require_planning(self, seat: int) -> None:
        self.require_battle()
        if self.game.has_sent(seat):
            raise SeaBattleError("Your orders for this round are sent, and they are final.")

    def _game_between(self, first: Layout, second: Layout) -> Game:
        self.plans = [(), ()]
        return Game(self.rules, first, second)

    def _battle_scene(self, seat: int) -> Json:
        return scene(self, seat, self.plans[seat])
