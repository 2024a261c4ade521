"""Keeps a Sea Battle table's choices and Expert's learning between kernels."""

from seabattle.store import fleets, preferences
from seabattle.store.home import reported_on
from seabattle.table.classic.table import ClassicTable
from seabattle.table.seat import PLAYER


class Memory:
    """A seeded table neither learns nor recalls, so that it repeats."""

    def __init__(self, table: ClassicTable) -> None:
        self._table = table
        self._playing: object = None
        self._recalled_for: object = None
        table.on_fire_again, table.on_forget = self._remember_choice, self._forget
        if not table.seeded:
            table.pages.append(self._follow_table)

    def _remember_choice(self, fire_again: bool) -> None:
        with reported_on(self._table):
            preferences.remember(fire_again=fire_again)

    def _forget(self) -> None:
        with reported_on(self._table):
            fleets.forget(self._table.seats[PLAYER].name)

    def _follow_table(self) -> None:
        table, player = self._table, self._table.seats[PLAYER].name
        # Only a game that ends here teaches: not a finished one that is opened again.
        ended = table.game.over and table.game is self._playing and not table.prepared
        self._playing = None if table.game.over else table.game
        if ended:
            table.expert.learn(table.game.layouts[PLAYER])
            with reported_on(table):
                fleets.remember(player, table.game.layouts[PLAYER])
        elif (player, table.rules.sea) != self._recalled_for:
            self._recalled_for = player, table.rules.sea
            table.expert.forget()
            with reported_on(table):
                for layout in fleets.recall(player, table.rules):
                    table.expert.learn(layout)
        else:
            return
        table.publish()
