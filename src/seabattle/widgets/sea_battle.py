"""The Sea Battle widget."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seabattle.hosting.hosted_game import OWN_SEAT, host_game
from seabattle.play.screens.wire import ChooseHeatmap, ShowTips
from seabattle.play.seat import By, Mover
from seabattle.play.wire import Play, SetPace
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.layout import Layout
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle import kind
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page.wire import Forget, SetFireAgain, SetTutor
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import Shot, View
from seabattle.store.preferences import recall
from seabattle.widgets.game_page import GamePage
from seabattle.widgets.head_start import page_scheduler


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
        hosted = host_game(
            kind.SEA_BATTLE,
            _settled_rules(rules, fire_again, fleet, game),
            recalled,
            page_scheduler(),
            level=level,
            choices=[ChooseHeatmap(heatmap), ShowTips(tips), SetTutor(tutor), SetPace(pace)],
            fleet=fleet,
            game=game,
            player=player,
            seed=seed,
        )
        super().__init__(hosted)
        if self.pace != "step":
            with hosted.computer.waiting():
                hosted.computer.finish_turn()

    @property
    def view(self) -> View:
        """What the player knows of Enemy waters."""
        return self.game.view(OWN_SEAT)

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
        self._hosted.do(SetFireAgain(fire_again))

    @property
    def tutor(self) -> bool:
        """Whether a click on a square that cannot hold a ship is questioned first."""
        return self._screen.match.seats[OWN_SEAT].help.tutor

    @tutor.setter
    def tutor(self, tutor: bool) -> None:
        self._hosted.do(SetTutor(tutor))

    def fire(self, square: SquareLike) -> Shot | None:
        """Fire at Enemy waters, and let the computer finish its turn.

        In Salvo each call adds an aim and returns None, until the last lands them all.
        """
        with self._hosted.own_turn(), self._screen.change():
            self._screen.act(OWN_SEAT, Play(square, Mover(By.CODE)))
            return None if self.view.aimed else self.view.history[-1]

    @property
    def expert(self) -> Expert:
        """This player's Expert. Its `lessons()` are what it has learnt."""
        expert: Expert = self._screen.levels["expert"].bot
        return expert

    def forget(self) -> None:
        """Erase all that Expert has learnt about this player."""
        self._hosted.do(Forget())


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
