"""Keeps a Sea Battle table's choices and Expert's learning between kernels."""

from seabattle.store import fleets, preferences
from seabattle.store.home import reported_on
from seabattle.table.classic.table import ClassicTable
from seabattle.table.table import PLAYER


class Memory:
    """A seeded table neither learns nor recalls, so that it repeats."""

    def __init__(self, table: ClassicTable) -> None:
        self._table = table
        self._learnt_from = table.game if table.game.over else None
        table.on_fire_again, table.on_forget = self._remember_choice, self._forget
        if not table.seeded:
            table.listeners.append(self._after_move)
            with reported_on(table):
                for layout in fleets.recall(table.seats[PLAYER].name, table.rules):
                    table.expert.learn(layout)

    def _remember_choice(self, fire_again: bool) -> None:
        with reported_on(self._table):
            preferences.remember(fire_again=fire_again)

    def _forget(self) -> None:
        with reported_on(self._table):
            fleets.forget(self._table.seats[PLAYER].name)

    def _after_move(self, _: object) -> None:
        table = self._table
        if table.game.over and table.game is not self._learnt_from and not table.prepared:
            self._learnt_from = table.game
            table.expert.learn(table.game.layouts[PLAYER])
            with reported_on(table):
                fleets.remember(table.seats[PLAYER].name, table.game.layouts[PLAYER])
            table.publish()
