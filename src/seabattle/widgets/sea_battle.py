"""The Sea Battle widget."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seabattle.play.match import By, Mover
from seabattle.sea.duel import PLAYER
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.layout import Layout
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle import kind
from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import commands
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import Shot, View
from seabattle.store.expert_memory import ExpertMemory
from seabattle.store.preferences import recall
from seabattle.widgets.game_page import GamePage


class SeaBattle(GamePage[Game]):
    """A game of Sea Battle to play in a notebook, against the computer or a friend.

    `level` is "easy", "medium", "hard", "expert" or a bot of your own. `heatmap` and `tips` turn on help,
    which halves the points for a win. `heatmap` may name a map: "hard", "exact", "difference", "information"
    or "bot". `tutor` asks before a wasted shot. `pace` is "normal", "instant" or "step". `fire_again` says
    whether a hit earns another shot, and overrides `rules`.

    `fleet` is your own layout, or its text. `game` is a game to go on with from seat 0; it is copied.
    `player` is your name. A `seed` makes the game repeatable. An unknown level or map, or an illegal fleet,
    is refused.

    >>> w = sb.SeaBattle(level="hard", heatmap=True, seed=1)
    >>> w.start()
    >>> w.fire("B7").square
    B7
    """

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
        recalled = recall(seed)
        if fire_again is None and rules is None and game is None:
            fire_again = recalled.choices.get("fire_again")
        super().__init__(
            kind.SEA_BATTLE,
            _settled_rules(rules, fire_again, fleet, game),
            recalled,
            level=level,
            heatmap=heatmap,
            tips=tips,
            tutor=tutor,
            pace=pace,
            fleet=fleet,
            game=game,
            player=player,
            seed=seed,
        )
        ExpertMemory(self._screen, self._store)
        if self.pace != "step":
            with self._screen.waiting():
                self._screen.opponent.finish_turn()

    @property
    def view(self) -> View:
        """What the player knows of Enemy waters."""
        return self.game.view(PLAYER)

    @property
    def rules(self) -> Rules:
        """The rules of the game on show."""
        return self.game.rules

    @property
    def fire_again(self) -> bool:
        """Changing this, during set-up only, deals both fleets afresh and is remembered."""
        return self.rules.fire_again

    @fire_again.setter
    def fire_again(self, fire_again: bool) -> None:
        with self._screen.call():
            commands.set_fire_again(self._screen, fire_again)

    @property
    def tutor(self) -> bool:
        """Whether a click on a square that cannot hold a ship is questioned first."""
        return self._screen.match.help[PLAYER].tutor

    @tutor.setter
    def tutor(self, tutor: bool) -> None:
        with self._screen.call():
            self._screen.choices.set_tutor(PLAYER, tutor)

    def fire(self, square: SquareLike) -> Shot:
        """Fire at Enemy waters, and let the computer finish its turn."""
        session = self._screen
        with session.waiting():
            session.opponent.finish_turn()
            with session.change():
                session.play(PLAYER, square, Mover(By.CODE))
                shot = self.view.history[-1]
            session.opponent.finish_turn()
            return shot

    @property
    def expert(self) -> Expert:
        """This player's Expert. Its `lessons()` are what it has learnt."""
        expert: Expert = self._screen.choices.levels["expert"].bot
        return expert

    def forget(self) -> None:
        """Erase all that Expert has learnt about this player."""
        with self._screen.call():
            commands.forget(self._screen)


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
