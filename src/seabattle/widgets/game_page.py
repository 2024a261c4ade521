"""What the widgets of both games offer in Python. What a click does, these do."""

from collections.abc import Callable
from typing import Any, TypeVar

from seabattle.link.address import Address
from seabattle.link.invitation import Invitation
from seabattle.pictures.chart import Chart
from seabattle.sea.errors import instance_of
from seabattle.sea.squares import SquareLike
from seabattle.store import preferences
from seabattle.store.games import PastGame
from seabattle.store.home import reported_on
from seabattle.store.keeper import Keeper
from seabattle.table.seat import OPPONENT, PLAYER, checked_name
from seabattle.table.table import Table
from seabattle.table.why import Why
from seabattle.widgets.page import Page

T = TypeVar("T", bound=Table[Any, Any])


class GamePage(Page[T]):
    _why_kind: type[Why[Any]]

    def __init__(
        self,
        table: T,
        *,
        level: str | Callable[..., Any],
        heatmap: bool | str,
        tips: bool,
        pace: str,
        player: str | None,
    ) -> None:
        table.set_level(level)
        table.set_heatmap(PLAYER, heatmap)
        table.set_tips(PLAYER, tips)
        table.set_pace(pace)
        if player is None and not table.seeded:
            with reported_on(table):
                player = preferences.recall().get("player")
        table.seats[PLAYER].name = checked_name("Player" if player is None else player)
        self._invitation, self._keeper = Invitation(table), Keeper(table)
        self._why = self._why_kind(table)
        super().__init__(table)

    @property
    def level(self) -> str:
        """The computer's level. A change applies from its very next move."""
        return self._host.level

    @level.setter
    def level(self, level: str | Callable[..., Any]) -> None:
        with self._host.call():
            self._host.set_level(level)

    @property
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False."""
        return self._host.seats[PLAYER].heatmap or False

    @heatmap.setter
    def heatmap(self, heatmap: bool | str) -> None:
        with self._host.call():
            self._host.set_heatmap(PLAYER, heatmap)

    @property
    def tips(self) -> bool:
        return self._host.seats[PLAYER].tips

    @tips.setter
    def tips(self, tips: bool) -> None:
        with self._host.call():
            self._host.set_tips(PLAYER, tips)

    @property
    def pace(self) -> str:
        """How the computer answers a click: "normal", "instant" or "step"."""
        return self._host.pace

    @pace.setter
    def pace(self, pace: str) -> None:
        with self._host.call():
            self._host.set_pace(pace)

    @property
    def player(self) -> str:
        return self._host.seats[PLAYER].name

    def place(self, ship: str, square: SquareLike, *, across: bool = True) -> None:
        """During set-up, put the named ship's top or left end on `square`."""
        with self._host.call():
            self._host.place(PLAYER, ship, self._host.rules.square(square), across)

    def shuffle(self) -> None:
        with self._host.call():
            self._host.shuffle(PLAYER)

    def start(self) -> None:
        """Accept the layout and begin. In a battle already begun this does nothing."""
        with self._host.call():
            self._host.start(PLAYER)

    def resign(self) -> None:
        with self._host.call():
            self._host.resign(PLAYER)

    def new_game(self) -> None:
        with self._host.call():
            self._host.new_game()

    def why(self, square: SquareLike | None = None) -> Any:
        """The heatmap behind the computer's latest shot, or its latest at `square`."""
        with self._host.lock:
            return self._why.heatmap(square)

    def open_game(self, past: PastGame) -> None:
        """Go on with one of `sb.past_games()`, or look at it if it is finished."""
        with self._host.call():
            self._keeper.open(instance_of(past, PastGame, "The game", "sb.past_games()[0]").id)

    def invite(
        self,
        *,
        network: bool = False,
        port: int | None = None,
        public_url: str | None = None,
        aids: bool | None = None,
    ) -> str:
        """A link that gives a friend the other seat. It replaces any earlier link.

        It works only on this computer, unless `network` opens it to the local network, or `public_url` leads
        to `port` through a tunnel or proxy. `aids` allows heatmaps and tips for both players.
        """
        with self._host.call():
            return self._invitation.invite(Address(network, port, public_url), aids)

    def uninvite(self) -> None:
        """Close the link, and start a new game against the computer."""
        with self._host.call():
            self._host.part()

    def close(self) -> None:
        if hasattr(self, "_host"):
            with self._host.lock:
                self._invitation.close()
        super().close()

    def _charts(self) -> list[Chart]:
        own = self._host.game._sea_chart(PLAYER, "Your fleet", show_fleet=True)
        return [own, self._host.game._sea_chart(OPPONENT, "Enemy waters")]
