"""The Armada widget."""

from collections.abc import Callable, Iterable
from typing import Any

from seabattle.armada.game import Game
from seabattle.armada.kind import ARMADA
from seabattle.armada.page.commands import require_planning
from seabattle.armada.page.plan import plan_of
from seabattle.armada.rules import RULES, Order
from seabattle.armada.view import Report, View
from seabattle.hosting.hosted_game import OWN_SEAT, host_game
from seabattle.play.screens.wire import ChooseHeatmap, ShowTips
from seabattle.play.seat import By, Mover
from seabattle.play.wire import Play, SetPace
from seabattle.sea.errors import instance_of
from seabattle.sea.layout import Layout
from seabattle.store.preferences import recall
from seabattle.widgets.game_page import GamePage
from seabattle.widgets.head_start import page_scheduler


class Armada(GamePage[Game]):
    """A game of Armada to play in a notebook: ships move, and both sides give orders at once.

    `level` is "easy", "medium", "hard", "expert" or a bot of your own. `heatmap` and `tips` turn on help,
    which halves the points for a win. `heatmap` may name one ship to forecast. `pace` is "normal" or
    "instant".

    `fleet` is your own layout, or its text. `game` is a game to go on with from seat 0; it is copied.
    `player` is your name. A `seed` makes the game repeatable. An unknown level or map, or an illegal fleet,
    is refused.

    >>> w = sb.Armada(level="easy", seed=1)
    >>> w.start()
    >>> len(w.send_orders([armada.Fire("C4"), armada.Fire("F6")]).shots)
    2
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
        hosted = host_game(
            ARMADA,
            RULES,
            recall(seed),
            page_scheduler(),
            level=level,
            choices=[ChooseHeatmap(heatmap), ShowTips(tips), SetPace(pace)],
            fleet=fleet,
            game=game,
            player=player,
            seed=seed,
        )
        super().__init__(hosted)
        hosted.computer.finish_turn()  # A prepared game may come with the player's orders already sent.

    @property
    def view(self) -> View:
        """What the player knows: their own fleet, and each round's report."""
        return self.game.view(OWN_SEAT)

    @property
    def plan(self) -> tuple[Order, ...]:
        """The orders picked on the board and not yet resolved."""
        return plan_of(self._screen.match, OWN_SEAT)

    def send_orders(self, orders: Iterable[Order] | None = None) -> Report | None:
        """Send these orders, or the plan on the board. Returns the round's report once there is one."""
        session, computer = self._screen, self._hosted.computer
        with computer.waiting():
            require_planning(session.match, OWN_SEAT)
            game, before = self.game, len(self.game.moves)
            checked = self.view.check(self.plan if orders is None else orders)
            computer.move_first()  # So that if the admiral fails, the player's orders are still open.
            with session.change():
                session.act(OWN_SEAT, Play(checked, Mover(By.CODE)))
                return game.view(OWN_SEAT).reports[-1] if len(game.moves) > before else None
