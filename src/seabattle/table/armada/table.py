"""Plans, and sending them."""

from collections.abc import Iterable
from functools import partial

from seabattle.armada import bots
from seabattle.armada.game import Game
from seabattle.armada.orders import Order
from seabattle.armada.rules import RULES, Rules
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.table.armada.clock import Clock
from seabattle.table.armada.plan import Plan, read_order, with_order, without_order
from seabattle.table.armada.replay import ArmadaPlayback
from seabattle.table.armada.scene import scene
from seabattle.table.host import Command, Json
from seabattle.table.own_bot import played_by
from seabattle.table.seat import OPPONENT, PLAYER
from seabattle.table.table import Table


class ArmadaTable(Table[Rules, Game]):
    kind = "armada"
    built_in_maps = ("forecast",)
    playback = ArmadaPlayback
    paces = ("normal", "instant")
    computer = "the admiral"
    standard = RULES

    def __init__(self, *, fleet: Layout | str | None, game: Game | None, seed: int | None) -> None:
        self.levels = {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard}
        self.plans: list[Plan] = [(), ()]
        super().__init__(RULES, fleet=fleet, game=game, seed=seed)
        self.clock = Clock(self.alarm(), self._time_up)
        self.moves |= {
            "order": lambda seat, command: self._toggle(seat, read_order(command)),
            "unorder": lambda seat, command: self._take_back(seat, read_order(command)),
            "send": self._send_command,
        }

    def send(self, seat: int, orders: Iterable[Order]) -> None:
        self._require_planning(seat)
        checked = self.game.view(seat).check(orders)
        # The admiral goes first, so that if it fails the player's orders are still open.
        if not (self.company or self.game.has_sent(OPPONENT)):
            self._send_for_admiral()
        self.game.send(seat, checked)
        self.plans[seat] = checked
        if not self.game.has_sent(seat):
            self.played()

    def turn(self, seat: int) -> int:
        return 1 - seat if self.game.has_sent(seat) else seat

    def moved(self, view: object) -> None:
        self.plans = [(), ()]
        self.clock.reset()
        super().moved(view)

    def follow_up(self) -> None:
        battle = self.phase == "battle"
        self.clock.run(battle and self.company is not None and self.company.anyone_playing)
        # A prepared game may come with the player's orders already sent.
        if battle and not self.company and self.game.has_sent(PLAYER):
            self._send_for_admiral()
            self.played()

    def late_word(self) -> str | None:
        return "That round had already ended, so the order was dropped." if self.company else None

    def _send_command(self, seat: int, command: Command) -> None:
        self.send(seat, self.plans[seat])
        self.sitting.clicked = True

    def _time_up(self) -> None:
        for seat in [seat for seat in SEATS if not self.game.has_sent(seat)]:
            self.sitting.clicked |= bool(self.plans[seat])
            self.send(seat, self.plans[seat])
        self.follow_up()

    def _send_for_admiral(self) -> None:
        self.shooters[len(self.game.moves)] = self.bot
        played_by(
            self.bot,
            self.game.view(OPPONENT),
            self.bot_stream,
            partial(self.game.send, OPPONENT),
            secret=True,
        )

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
        return Game(self.rules, first, second)

    def _battle_scene(self, seat: int) -> Json:
        clock = {"seconds": round(self.clock.seconds_left, 1), "running": self.clock.running}
        return scene(self, seat, self.plans[seat]) | {
            "clock": clock if self.company and self.phase == "battle" else None,
            "theySent": bool(self.company) and self.game.has_sent(1 - seat),
        }
