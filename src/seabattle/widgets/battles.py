"""The widgets that are played: Sea Battle, Armada and the hunt. What a click does, their methods do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Any, Generic, Self, TypeVar

from seabattle import armada
from seabattle.armada.page.session import plan_of
from seabattle.armada.rules import Order
from seabattle.armada.view import Report
from seabattle.link.served import Address
from seabattle.notebook.game import NotebookArmada, NotebookGame, NotebookSeaBattle
from seabattle.notebook.hunt import NotebookHunt, PastHunt, past_hunts
from seabattle.notebook.menu import Places
from seabattle.notebook.saving import OTHER_SEAT, OWN_SEAT
from seabattle.play import wire
from seabattle.play.kind import G
from seabattle.play.session import Session
from seabattle.play.wire import Play, SetLevel, SetPace
from seabattle.screens.background import default_scheduler
from seabattle.screens.drawing import sea_chart, with_map
from seabattle.screens.wire import ChooseHeatmap, Command, ShowTips
from seabattle.sea.board import BoardRules, Floats, SquareLike
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import Chart, PlottableMap
from seabattle.sea.errors import SeaBattleError, instance_of, quote
from seabattle.sea.layout import Layout
from seabattle.sea_battle import SEA_BATTLE, Game, Rules, Shot, View, checked_rules
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.kind import HIDER, HuntGame, new_hunt, par_of, practice_hunt
from seabattle.sea_battle.page.wire import Forget, SetFireAgain, SetTutor
from seabattle.store.games import PastGame
from seabattle.store.preferences import player_named, recall
from seabattle.widgets.page import BoardPage, V, trait

P = TypeVar("P", bound=Session[Any])
S = TypeVar("S", bound=NotebookGame[Any])


class PlayPage(BoardPage[P, V], Generic[P, G, V]):
    """A game or a hunt. Turning on help halves the points for a win, and makes a hunt practice."""

    @property
    def game(self) -> G:
        """The game as it stands, with any hidden fleet. A hunt is a game in which only seat 0 fires."""
        game: G = self._screen.match.game
        return game

    @trait(ChooseHeatmap)
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False. It counts as help."""
        return self._screen.heatmap(OWN_SEAT) or False

    @trait(ShowTips)
    def tips(self) -> bool:
        """Whether the tips are on show. They count as help."""
        return self._screen.match.seats[OWN_SEAT].help.tips


class GamePage(PlayPage[S, G, V]):
    _session_type: type[S]

    def __init__(
        self,
        rules: BoardRules,
        choices: Sequence[Command],
        fleet: Layout | str | None,
        game: G | None,
        player: str | None,
        seed: int | None,
    ) -> None:
        session = self._session_type(
            rules, default_scheduler(), choices=choices, fleet=fleet, game=game, player=player, seed=seed
        )
        # A seeded game does not recall the player's name, but the other places do.
        super().__init__(session, Places(session.kind.id, session, player and session.player).owner)

    @trait(SetLevel)
    def level(self) -> str:
        """The computer's level. A change applies from its very next move."""
        return self._screen.match.level or self._screen.preferences.level

    @trait(SetPace)
    def pace(self) -> str:
        """How the computer answers a click: "normal", "instant" or "step"."""
        return self._screen.computer.pace

    @property
    def player(self) -> str:
        """Your name."""
        return self._screen.match.seats[OWN_SEAT].name

    def place(self, ship: str, square: SquareLike, *, across: bool = True) -> None:
        """During set-up, put the named ship's top or left end on `square`."""
        at = self.game.rules.square(square)
        self._screen.do(wire.Place(instance_of(ship, str, "ship", "'Cruiser'"), at.row, at.column, across))

    def shuffle(self) -> None:
        """During set-up, deal your fleet afresh."""
        self._screen.do(wire.Shuffle())

    def start(self) -> None:
        """Accept the layout and begin. In a battle already begun this does nothing."""
        self._screen.do(wire.Start())

    def resign(self) -> None:
        """Give up the battle, which the opponent then wins."""
        self._screen.do(wire.Resign())

    def new_game(self) -> None:
        """Leave this game, with no question asked, and set up another."""
        self._screen.do(wire.NewGame())

    def why(self, square: SquareLike | None = None) -> PlottableMap | Floats:
        """The heatmap behind the computer's latest shot, or its latest at `square`."""
        return self._screen.read(partial(self._screen.why, OWN_SEAT, square)).answer().heatmap()

    def open_game(self, past: PastGame) -> None:
        """Go on with one of `sb.past_games()`, or look at it if it is finished."""
        self._screen.do(wire.OpenGame(instance_of(past, PastGame, "The game", "sb.past_games()[0]").id))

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
        return self._screen.invite(Address(network, port, public_url), aids)

    def uninvite(self) -> None:
        """Close the link, and start a new game against the computer."""
        self._screen.do(wire.Uninvite())

    def _do(self, command: Command) -> None:
        self._screen.do(command)

    def _charts(self) -> list[Chart]:
        state, session = self._settled_state(), self._screen
        game, bot = session.read(lambda: (self.game.copy(), session.bot))
        foe = bot.title if bot else session.foe(OWN_SEAT)
        own = game._sea_chart(OWN_SEAT, f"Your fleet: {self.player}", show_fleet=True)
        enemy = game._sea_chart(OTHER_SEAT, f"Enemy waters: {foe}")
        explained = state["match"]["host"]["why"]  # That map is of an earlier position.
        return [own if explained else with_map(own, state["own"]), with_map(enemy, state["enemy"])]


class SeaBattle(GamePage[NotebookSeaBattle, Game, View]):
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

    _session_type = NotebookSeaBattle

    def __init__(
        self,
        *,
        level: str | Callable[..., object] = "medium",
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
        if fire_again is None and rules is None and game is None:
            fire_again = recall(seed).choices.get("fire_again")
        choices = SetLevel(level), ChooseHeatmap(heatmap), ShowTips(tips), SetTutor(tutor), SetPace(pace)
        super().__init__(settled_rules(rules, fire_again, fleet, game), choices, fleet, game, player, seed)
        if self.pace != "step":
            with self._screen.computer.waiting():
                self._screen.computer.finish_turn()

    @property
    def rules(self) -> Rules:
        """The rules of the game on show."""
        return self.game.rules

    @trait(SetFireAgain)
    def fire_again(self) -> bool:
        """Changing this, during set-up only, deals both fleets afresh and is remembered."""
        return self.rules.fire_again

    @trait(SetTutor)
    def tutor(self) -> bool:
        """Whether a click on a square that cannot hold a ship is questioned first."""
        return self._screen.match.seats[OWN_SEAT].help.tutor

    def fire(self, square: SquareLike) -> Shot | None:
        """Fire at Enemy waters, and let the computer finish its turn.

        In Salvo each call adds an aim and returns None, until the last lands them all.
        """
        with self._screen.own_turn():
            view: View = self._screen.act(Play(square))
            return None if view.aimed else view.history[-1]

    @property
    def expert(self) -> Expert:
        """This player's Expert. Its `lessons()` are what it has learnt."""
        return self._screen.expert

    def forget(self) -> None:
        """Erase all that Expert has learnt about this player."""
        self._screen.do(Forget())


def settled_rules(rules: Rules | None, fire_again: bool | None, fleet: object, game: Game | None) -> Rules:
    """A keyword beats `rules`, which default to those of the game or the fleet."""
    if game is not None:
        instance_of(game, Game, "game", "sb.Game(rules, mine, theirs)")
    if rules is None:
        own = getattr(fleet if game is None else game, "rules", None)
        rules = own if isinstance(own, Rules) else SEA_BATTLE
    checked_rules(rules)
    settled = rules if fire_again is None else replace(rules, fire_again=fire_again)
    if game is not None and settled != game.rules:
        raise SeaBattleError("A prepared game keeps its own rules. Leave out rules and fire_again.")
    return settled


class Armada(GamePage[NotebookArmada, armada.Game, armada.View]):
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

    _session_type = NotebookArmada

    def __init__(
        self,
        *,
        level: str | Callable[..., object] = "medium",
        heatmap: bool | str = False,
        tips: bool = False,
        pace: str = "normal",
        fleet: Layout | str | None = None,
        game: armada.Game | None = None,
        player: str | None = None,
        seed: int | None = None,
    ) -> None:
        if game is not None:
            instance_of(game, armada.Game, "game", "armada.Game(armada.RULES, mine, theirs)")
        choices = SetLevel(level), ChooseHeatmap(heatmap), ShowTips(tips), SetPace(pace)
        super().__init__(armada.RULES, choices, fleet, game, player, seed)
        self._screen.computer.finish_turn()  # A prepared game may come with the player's orders already sent.

    @property
    def plan(self) -> tuple[Order, ...]:
        """The orders picked on the board and not yet resolved."""
        return plan_of(self._screen.match, OWN_SEAT)

    def send_orders(self, orders: Iterable[Order] | None = None) -> Report | None:
        """Send these orders, or the plan on the board. Returns the round's report once there is one."""
        session, computer = self._screen, self._screen.computer
        with computer.waiting():
            session.require_planning(OWN_SEAT)
            rounds = len(self.view.reports)
            checked = self.view.check(self.plan if orders is None else orders)
            computer.move_first()  # So that if the admiral fails, the player's orders are still open.
            after: armada.View = session.act(Play(checked))
            return after.reports[-1] if len(after.reports) > rounds else None


class Hunt(PlayPage[NotebookHunt, Game, View]):
    """Sink one fleet in as few shots as you can, with nobody firing back.

    `layout` is the hidden fleet, or its text. Without one the fleet is random, and a `seed` repeats it. A
    hunt with either is practice, and is not stored. `player` is your name. Salvo is refused.

    >>> hunt = sb.Hunt(rules=sb.Rules(rows=3, cols=3, fleet=[2]), layout="A1-B1")
    >>> [hunt.fire(square).result for square in ("C3", "A1", "B1")], hunt.shots
    (['miss', 'hit', 'sunk'], 3)
    """

    def __init__(
        self,
        *,
        rules: Rules | None = None,
        layout: Layout | str | None = None,
        seed: int | None = None,
        player: str | None = None,
        _day: date | None = None,
    ) -> None:
        rules, name = settled_rules(rules, None, layout, None), player_named(player, seed)
        if _day:
            hunt = NotebookHunt.daily(default_scheduler(), name, _day)
        elif layout is None:
            game = HuntGame(rules, Layout.random(rules, stream(root_seed(seed))))
            hunt = NotebookHunt(new_hunt(game, name, is_saved=seed is None), default_scheduler(), seed)
        else:
            hunt = NotebookHunt(practice_hunt(HuntGame(rules, layout), name), default_scheduler(), seed)
        place = "hunt" if _day == date.today() else "own hunt"
        super().__init__(hunt, Places(place, hunt, player_named(player)).owner)

    @classmethod
    def daily(cls, day: date | str | None = None, *, player: str | None = None) -> Self:
        """The hunt of a date, today's by default. Its fleet is the same for everyone, in every release.

        A player has one try at it: calling this again goes on with that try, or shows how it ended. On
        any date but its own it is practice.

        >>> sb.Hunt.daily("2027-01-01").fire("B7").square
        B7
        """
        return cls(player=player, _day=_checked_day(day))

    @staticmethod
    def past(*, player: str | None = None) -> list[PastHunt]:
        """The stored hunts in which this player sank the fleet, the latest first.

        Each has `.shots`, `.par`, `.when`, `.day`, `.practice`, and a `.game` for `sb.review` or `sb.Replay`.

        >>> [hunt.shots - hunt.par for hunt in sb.Hunt.past()]
        []
        """
        return past_hunts(player_named(player))

    @property
    def shots(self) -> int:
        """How many have been fired."""
        return len(self.game.moves)

    @property
    def par(self) -> float:
        """Hard's mean number of shots on this fleet."""
        return par_of(self.game.rules, self.game.layouts[HIDER])

    def fire(self, square: SquareLike) -> Shot:
        """Fire at a square, and return the shot. A shot from code makes the hunt practice."""
        view: View = self._screen.act(Play(square))
        return view.history[-1]

    def _charts(self) -> list[Chart]:
        return [sea_chart(self.view, self._settled_state()["enemy"], "Enemy waters")]


def _checked_day(day: object) -> date:
    if day is None:
        return date.today()
    if isinstance(day, date):
        return day.date() if isinstance(day, datetime) else day
    try:
        return date.fromisoformat(day.strip() if isinstance(day, str) else "")
    except ValueError:
        raise SeaBattleError(f"day must be a date, or text such as '2027-01-31', not {quote(day)}.") from None
