"""What the widgets of both games offer in Python. What a click does, these do."""

from collections.abc import Callable
from typing import Any

from seabattle.link.address import Address
from seabattle.link.invitation import Invitation
from seabattle.play.kind import GameKind
from seabattle.play.match import G
from seabattle.play.names import DEFAULT_NAME, checked_name
from seabattle.play.notices import Notice
from seabattle.play.preferences import Preferences
from seabattle.play.screens.locking import locked
from seabattle.play.session import Session
from seabattle.sea.duel import OPPONENT, PLAYER
from seabattle.sea.errors import SeaBattleError, instance_of
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.squares import SquareLike
from seabattle.sea.waters import Waters
from seabattle.store.access import StoreAccess
from seabattle.store.autosave import Autosave
from seabattle.store.games import PastGame
from seabattle.store.leaderboard import offer_leaderboard
from seabattle.store.preferences import Recalled, remember_choices_of
from seabattle.store.resuming import Resuming
from seabattle.widgets.head_start import page_scheduler
from seabattle.widgets.maps import shows_map, with_map
from seabattle.widgets.page import Page


class GamePage(Page[Session[G]]):
    def __init__(
        self,
        kind: GameKind[G],
        rules: Waters,
        recalled: Recalled,
        *,
        level: str | Callable[..., Any],
        heatmap: bool | str,
        tips: bool,
        tutor: bool = False,
        pace: str,
        fleet: Layout | str | None,
        game: G | None,
        player: str | None,
        seed: int | None,
    ) -> None:
        if fleet is not None and game is not None:
            raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
        preferences = Preferences(
            rules,
            fleet=None if fleet is None else layout_under(rules, fleet),
            name=recalled.choices.get("player", DEFAULT_NAME) if player is None else checked_name(player),
        )
        session = Session(kind, preferences, page_scheduler(), seed, game)
        session.choices.set_level(level)
        session.choices.set_heatmap(PLAYER, heatmap)
        session.choices.set_tips(PLAYER, tips)
        session.choices.set_tutor(PLAYER, tutor)
        session.choices.set_pace(pace)
        session.set_notice(Notice.PREFERENCES, recalled.trouble)
        session.open_for_play()
        self._store = StoreAccess(session)
        Autosave(session, self._store)
        remember_choices_of(session)
        offer_leaderboard(session)
        self._invitation = Invitation(session)
        super().__init__(session)
        self._resuming = Resuming(session, self._store)

    @property
    def game(self) -> G:
        """The game as it stands. It holds both fleets."""
        return self._screen.match.game

    @property
    def level(self) -> str:
        """The computer's level. A change applies from its very next move."""
        return self._screen.match.level

    @level.setter
    def level(self, level: str | Callable[..., Any]) -> None:
        with self._screen.call():
            self._screen.choices.set_level(level)

    @property
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False."""
        return self._screen.choices.heatmap(PLAYER) or False

    @heatmap.setter
    def heatmap(self, heatmap: bool | str) -> None:
        with self._screen.call():
            self._screen.choices.set_heatmap(PLAYER, heatmap)

    @property
    def tips(self) -> bool:
        """Whether the tips are on show."""
        return self._screen.match.help[PLAYER].tips

    @tips.setter
    def tips(self, tips: bool) -> None:
        with self._screen.call():
            self._screen.choices.set_tips(PLAYER, tips)

    @property
    def pace(self) -> str:
        """How the computer answers a click: "normal", "instant" or "step"."""
        return self._screen.preferences.pace

    @pace.setter
    def pace(self, pace: str) -> None:
        with self._screen.call():
            self._screen.choices.set_pace(pace)

    @property
    def player(self) -> str:
        """Your name."""
        return self._screen.match.names[PLAYER]

    def place(self, ship: str, square: SquareLike, *, across: bool = True) -> None:
        """During set-up, put the named ship's top or left end on `square`."""
        with self._screen.call():
            self._screen.place(PLAYER, ship, self.game.rules.square(square), across)

    def shuffle(self) -> None:
        """During set-up, deal your fleet afresh."""
        with self._screen.call():
            self._screen.shuffle(PLAYER)

    def start(self) -> None:
        """Accept the layout and begin. In a battle already begun this does nothing."""
        with self._screen.call():
            self._screen.start(PLAYER)

    def resign(self) -> None:
        """Give up the battle, which the opponent then wins."""
        with self._screen.call():
            self._screen.resign(PLAYER)

    def new_game(self) -> None:
        """Leave this game, with no question asked, and set up another."""
        with self._screen.call():
            self._screen.new_game()

    def why(self, square: SquareLike | None = None) -> Any:
        """The heatmap behind the computer's latest shot, or its latest at `square`."""
        return self._screen.why.heatmap(square)

    def open_game(self, past: PastGame) -> None:
        """Go on with one of `sb.past_games()`, or look at it if it is finished."""
        with self._screen.waiting():
            self._resuming.open(instance_of(past, PastGame, "The game", "sb.past_games()[0]").id)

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
        return self._invitation.invite(Address(network, port, public_url), aids)

    def uninvite(self) -> None:
        """Close the link, and start a new game against the computer."""
        with self._screen.call():
            self._screen.uninvite()

    def _charts(self) -> list[Chart]:
        session = self._screen
        with locked():
            game, state, name = self.game.copy(), self.state, session.choices.heatmap(PLAYER)
            player, foe = self.player, session.opponent.name(OPPONENT) or "your friend"
            level = session.kind.as_it_stands(session.level, game.rules)
        own = game._sea_chart(PLAYER, f"Your fleet: {player}", show_fleet=True)
        enemy = game._sea_chart(OPPONENT, f"Enemy waters: {foe}")
        if name and shows_map(state.get("own")):
            # Where a view holds its own fleet, the opponent's is secret, so the map comes from the player's.
            secret = session.kind.simultaneous
            own = with_map(own, name, game.view(PLAYER if secret else OPPONENT), level, own=secret)
        if name and shows_map(state.get("enemy")):
            enemy = with_map(enemy, name, game.view(PLAYER), level)
        return [own, enemy]
