"""What the widgets of both games offer in Python. What a click does, these do."""

from collections.abc import Callable
from typing import Any

from seabattle.hosting.hosted_game import OTHER_SEAT, OWN_SEAT, HostedGame
from seabattle.hosting.ways import offer_ways_from_game
from seabattle.link.served import Address
from seabattle.play import wire
from seabattle.play.commands import level_name
from seabattle.play.kind import G
from seabattle.play.screens.locking import locked
from seabattle.play.screens.wire import ChooseHeatmap, ShowTips
from seabattle.play.session import Session
from seabattle.play.why import asked_about
from seabattle.sea.errors import instance_of
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.squares import SquareLike
from seabattle.store.games import PastGame
from seabattle.widgets.maps import with_map
from seabattle.widgets.page import Page


class GamePage(Page[Session[G]]):
    def __init__(self, hosted: HostedGame[G]) -> None:
        self._hosted = hosted
        offer_ways_from_game(hosted)
        super().__init__(hosted.session, hosted.page)

    @property
    def game(self) -> G:
        """The game as it stands. It holds both fleets."""
        return self._screen.match.game

    @property
    def level(self) -> str:
        """The computer's level. A change applies from its very next move."""
        return self._screen.match.level or self._screen.preferences.level

    @level.setter
    def level(self, level: str | Callable[..., Any]) -> None:
        self._hosted.do(wire.SetLevel(level_name(self._screen, level)))

    @property
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False."""
        return self._screen.heatmap(OWN_SEAT) or False

    @heatmap.setter
    def heatmap(self, heatmap: bool | str) -> None:
        self._hosted.do(ChooseHeatmap(heatmap))

    @property
    def tips(self) -> bool:
        """Whether the tips are on show."""
        return self._screen.match.seats[OWN_SEAT].help.tips

    @tips.setter
    def tips(self, tips: bool) -> None:
        self._hosted.do(ShowTips(tips))

    @property
    def pace(self) -> str:
        """How the computer answers a click: "normal", "instant" or "step"."""
        return self._screen.preferences.pace

    @pace.setter
    def pace(self, pace: str) -> None:
        self._hosted.do(wire.SetPace(pace))

    @property
    def player(self) -> str:
        """Your name."""
        return self._screen.match.seats[OWN_SEAT].name

    def place(self, ship: str, square: SquareLike, *, across: bool = True) -> None:
        """During set-up, put the named ship's top or left end on `square`."""
        at = self.game.rules.square(square)
        self._hosted.do(wire.Place(instance_of(ship, str, "ship", "'Cruiser'"), at.row, at.column, across))

    def shuffle(self) -> None:
        """During set-up, deal your fleet afresh."""
        self._hosted.do(wire.Shuffle())

    def start(self) -> None:
        """Accept the layout and begin. In a battle already begun this does nothing."""
        self._hosted.do(wire.Start())

    def resign(self) -> None:
        """Give up the battle, which the opponent then wins."""
        self._hosted.do(wire.Resign())

    def new_game(self) -> None:
        """Leave this game, with no question asked, and set up another."""
        self._hosted.do(wire.NewGame())

    def why(self, square: SquareLike | None = None) -> Any:
        """The heatmap behind the computer's latest shot, or its latest at `square`."""
        with locked():
            asked = asked_about(self._screen.match, OWN_SEAT, square, self._screen.foe(OWN_SEAT))
        return asked.answer().heatmap()

    def open_game(self, past: PastGame) -> None:
        """Go on with one of `sb.past_games()`, or look at it if it is finished."""
        self._hosted.do(wire.OpenGame(instance_of(past, PastGame, "The game", "sb.past_games()[0]").id))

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
        It is refused on a site made by `seabattle site`, where Python runs in the browser.
        """
        url = self._hosted.invitation.invite(Address(network, port, public_url), aids)
        self._hosted.page.note_heard()
        return url

    def uninvite(self) -> None:
        """Close the link, and start a new game against the computer."""
        self._hosted.do(wire.Uninvite())

    def _charts(self) -> list[Chart]:
        state, session = self._settled_state(), self._screen
        with locked():
            game, bot = self.game.copy(), session.bot
            foe = bot.title if bot else session.foe(OWN_SEAT)
        own = game._sea_chart(OWN_SEAT, f"Your fleet: {self.player}", show_fleet=True)
        enemy = game._sea_chart(OTHER_SEAT, f"Enemy waters: {foe}")
        if state["back"]:  # Another screen is open over the game.
            return [own, enemy]
        explained = state["match"]["host"]["why"]  # That map is of an earlier position.
        return [own if explained else with_map(own, state["own"]), with_map(enemy, state["enemy"])]
