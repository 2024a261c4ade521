"""What the widgets of both games offer in Python. What a click does, these do."""

from typing import Any, TypeVar

from seabattle.pictures.chart import Chart
from seabattle.table.table import OPPONENT, PLAYER, Table
from seabattle.widgets.page import Page

T = TypeVar("T", bound=Table[Any, Any])


class GamePage(Page[T]):
    def __init__(
        self, table: T, *, level: str, heatmap: bool | str, tips: bool, pace: str, player: str
    ) -> None:
        table.set_level(level)
        table.set_heatmap(PLAYER, heatmap)
        table.set_tips(PLAYER, tips)
        table.set_pace(pace)
        table.set_name(PLAYER, player)
        super().__init__(table)

    @property
    def level(self) -> str:
        """The computer's level. A change applies from its very next move."""
        return self._host.level

    @level.setter
    def level(self, level: str) -> None:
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
            self._host.follow_up()

    @property
    def player(self) -> str:
        return self._host.seats[PLAYER].name

    def place(self, ship: str, square: Any, *, across: bool = True) -> None:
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

    def _charts(self) -> list[Chart]:
        own = self._host.game._sea_chart(PLAYER, "Your fleet", show_fleet=True)
        return [own, self._host.game._sea_chart(OPPONENT, "Enemy waters")]
