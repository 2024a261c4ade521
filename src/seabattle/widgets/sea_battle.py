"""The Sea Battle widget."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seabattle.classic.bots.expert import Expert
from seabattle.classic.game import Game
from seabattle.classic.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.classic.view import Shot, View
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.layout import Layout
from seabattle.sea.squares import SquareLike
from seabattle.store import preferences
from seabattle.store.memory import Memory
from seabattle.table.classic.table import ClassicTable
from seabattle.table.classic.why import ClassicWhy
from seabattle.table.seat import PLAYER
from seabattle.table.sitting import FROM_CODE
from seabattle.widgets.game_page import GamePage


class SeaBattle(GamePage[ClassicTable]):
    """Sea Battle against the computer.

    `fleet` is your own layout, and `game` a game to go on with from seat 0; it is copied, so one
    prepared game can start many widgets. A `seed` makes the game repeatable.
    """

    _why_kind = ClassicWhy

    def __init__(
        self,
        *,
        level: str | Callable[..., Any] = "medium",
        fire_again: bool | None = None,
        heatmap: bool | str = False,
        tips: bool = False,
        tutor: bool = False,
        pace: str = "normal",
        rules: Rules | None = None,
        fleet: Layout | str | None = None,
        game: Game | None = None,
        player: str | None = None,
        seed: int | None = None,
    ) -> None:
        if fire_again is None and rules is None and game is None and seed is None:
            fire_again = preferences.recalled("fire_again", bool)
        table = ClassicTable(
            _settled_rules(rules, fire_again, fleet, game), fleet=fleet, game=game, seed=seed
        )
        table.set_tutor(PLAYER, tutor)
        super().__init__(table, level=level, heatmap=heatmap, tips=tips, pace=pace, player=player)
        with table.call():
            Memory(table)
            if table.pace != "step":
                table.finish_computer_turn()

    @property
    def game(self) -> Game:
        return self._host.game

    @property
    def view(self) -> View:
        """What the player knows of Enemy waters."""
        return self.game.view(PLAYER)

    @property
    def rules(self) -> Rules:
        return self._host.rules

    @property
    def fire_again(self) -> bool:
        """Changing this, during set-up only, deals both fleets afresh and is remembered."""
        return self.rules.fire_again

    @fire_again.setter
    def fire_again(self, fire_again: bool) -> None:
        with self._host.call():
            self._host.set_fire_again(fire_again)

    @property
    def tutor(self) -> bool:
        """Whether a click on a square that cannot hold a ship is questioned first."""
        return self._host.seats[PLAYER].tutor

    @tutor.setter
    def tutor(self, tutor: bool) -> None:
        with self._host.call():
            self._host.set_tutor(PLAYER, tutor)

    def fire(self, square: SquareLike) -> Shot:
        """Fire at Enemy waters, and let the computer finish its turn."""
        with self._host.call():
            self._host.finish_computer_turn()
            shot = self._host.fire(PLAYER, square)
            self._host.sitting.void(FROM_CODE)
            self._host.finish_computer_turn()
            return shot

    @property
    def expert(self) -> Expert:
        """This player's Expert. Its `lessons()` are what it has learnt."""
        return self._host.expert

    def forget(self) -> None:
        """Erase all that Expert has learnt about this player."""
        with self._host.call():
            self._host.forget()


def _settled_rules(rules: Rules | None, fire_again: bool | None, fleet: object, game: Game | None) -> Rules:
    """A keyword beats `rules`, which default to those of the game or the fleet."""
    if game is not None:
        instance_of(game, Game, "game", "sb.Game(rules, mine, theirs)")
    if rules is None:
        source = game or fleet
        rules = (
            source.rules
            if isinstance(source, Game | Layout) and isinstance(source.rules, Rules)
            else SEA_BATTLE
        )
    checked_rules(rules)
    settled = rules if fire_again is None else replace(rules, fire_again=fire_again)
    if game is not None and settled != game.rules:
        raise SeaBattleError("A prepared game keeps its own rules. Leave out rules and fire_again.")
    return settled
