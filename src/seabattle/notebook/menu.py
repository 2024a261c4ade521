"""A widget has one player and several places, such as Sea Battle and the drill. Its menu leads between them.

Each place is a screen that is made on the first visit, and goes on running while another is on show.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from seabattle.armada.rules import RULES
from seabattle.notebook.drill import NotebookDrill
from seabattle.notebook.game import GAMES, NotebookArmada, NotebookGame, NotebookSeaBattle, PlayerNamed
from seabattle.notebook.hunt import NotebookHunt, TodaysHunt, first_try, reminder_of
from seabattle.notebook.progress import LeaderboardScreen, ProgressScreen
from seabattle.notebook.saving import OTHER_SEAT, OWN_SEAT, has_game_to_resume
from seabattle.play.match import DEFAULT_NAME
from seabattle.play.replay import ReplayScreen
from seabattle.play.session import Session
from seabattle.play.wire import SetLevel
from seabattle.screens.background import Scheduler
from seabattle.screens.screen import Closed, Connection, Event, Role, Screen, on
from seabattle.screens.wire import GoToPlace, Menu, MenuItem, Question, Reply, Snapshot, Waiting
from seabattle.sea.errors import SeaBattleError
from seabattle.sea_battle import Rules, View
from seabattle.sea_battle.kind import HUNT, practice_hunt
from seabattle.sea_battle.page.analyser import AnalyserScreen
from seabattle.sea_battle.page.drill import ChooseDrill
from seabattle.store.database import StoreError
from seabattle.store.preferences import recall


class Place(NamedTuple):
    title: str
    about: str
    make: Callable[[Scheduler, str], Screen] | None = None
    """From the scheduler and the player's name. A place without it is listed only where it exists."""


def _sea_battle(scheduler: Scheduler, player: str) -> Screen:
    rules = Rules(fire_again=recall().choices.get("fire_again", True))
    return NotebookSeaBattle(rules, scheduler, player)


PLACES = {
    "replay": Place("Replay", "The finished game that this cell shows."),
    "own hunt": Place("Hunt", "The hunt that this cell began."),
    "sea battle": Place("Sea Battle", "Hide your fleet, and sink theirs first.", _sea_battle),
    "armada": Place(
        "Armada", "Ships move, and both sides give orders at once.", partial(NotebookArmada, RULES)
    ),
    "hunt": Place("Today's hunt", "Sink today's fleet in as few shots as you can.", TodaysHunt.daily),
    "drill": Place("Drill", "Practise finding the best shot.", NotebookDrill),
    "analyser": Place("Analyser", "Mark any position, and see its odds.", AnalyserScreen.empty),
    "progress": Place("Progress", "How well you play, and what to practise next.", ProgressScreen),
    "leaderboard": Place("Leaderboard", "This month's points, and past champions.", LeaderboardScreen),
    "practice": Place("Practice game", "The game that you played on from a review."),
}
"""In the menu's order."""
_SHORTCUTS = {"analyse": "analyser", "play on": "practice"}
"""Each takes the position on show to a place."""


class Places(Screen):
    """Shows its `owner` one place at a time, beginning with `home`. Closing `home` closes them all."""

    def __init__(self, name: str, home: Screen, player: str | None = None) -> None:
        super().__init__(home.scheduler)
        self._player: str = player or recall().choices.get("player", DEFAULT_NAME)
        self._home, self._here = home, name
        self._screens: dict[str, Screen] = {}
        self._stored: dict[str, Waiting | None] = {}
        """What is waiting in the store, for places that have not been made yet."""
        self.owner = Connection(Role.OWNER, OWN_SEAT, self._player)
        self.connect(self.owner)
        self._add(name, home)

    def _add(self, name: str, screen: Screen) -> None:
        if not screen.connections:
            screen.connect(Connection(Role.OWNER, OWN_SEAT, self._player))
        earlier, self._screens[name] = self._screens.get(name), screen
        self._visitor(name).on_publish = self._publish
        screen.subscribe(self._hear)
        if earlier:
            earlier.close()

    def _visitor(self, name: str) -> Connection:
        """The owner's connection to a place is always its first."""
        return self._screens[name].connections[0]

    def _publish(self) -> None:
        if not self.closed:
            self.owner.on_publish()

    def _hear(self, event: Event) -> None:
        if isinstance(event, Closed) and self._home.closed:
            self.close()
            for screen in self._screens.values():
                screen.close()
        elif isinstance(event, PlayerNamed):
            self._player = event.name
            for game in self._games:
                game.change(partial(game.take_name, event.name))
            for screen in self._screens.values():
                self.afterwards(partial(screen.revisit, event.name))
            self.scheduler.submit(self._look_for_games)

    @property
    def _games(self) -> list[NotebookGame[Any]]:
        return [screen for screen in self._screens.values() if isinstance(screen, NotebookGame)]

    # Commands go to the place on show, and snapshots come from it

    def receive(self, who: Connection, message: Mapping[str, object]) -> Reply:
        command = message.get("do")
        if command == "menu" or (command == "dismiss" and self._error):
            return super().receive(who, message)
        if command == "hello":
            self.scheduler.submit(self._look_for_games)
        return self.read(self._note_heard).send(message)

    def _note_heard(self) -> Connection:
        """To a friend, the owner is there whichever place is on show. Returns the way to that place."""
        for game in self._games:
            game.owner.note_heard()
        return self._visitor(self._here)

    def _look_for_games(self) -> None:
        """A game that was left on an earlier board gets its place now, so that the place can say so."""
        if not isinstance(self._home, Session):
            return
        stored = self._home.match.is_saved
        for kind in GAMES:
            with suppress(StoreError):  # A place says what is wrong with the store when it is visited.
                if kind.id not in self._screens and has_game_to_resume(kind, self._player, stored=stored):
                    self._make(kind.id)
        with suppress(StoreError):
            hunt = reminder_of(first_try(date.today(), self._player)) if stored else None
            if hunt != self._stored.get("hunt"):
                self.run_and_publish(partial(self._stored.update, hunt=hunt))

    def snapshot(self, who: Connection) -> Snapshot:
        return self.scene(who)

    def scene(self, who: Connection) -> Snapshot:
        shown = self._visitor(self._here).snapshot()
        items = [
            MenuItem(name, place.title, place.about, screen.waiting() if screen else self._stored.get(name))
            for name, place in PLACES.items()
            if (screen := self._screens.get(name)) or place.make
        ]
        shown.menu, shown.error = Menu(self._here, items, self._shortcuts()), self._error or shown.error
        shown.heartbeat |= any(not game.bot for game in self._games)
        return shown

    # Going to another place

    @property
    def _on_show(self) -> Screen | None:
        return self._visitor(self._here).on_show

    def _position(self) -> object:
        """The player's view in the game or the replay on show, if there is one."""
        screen = self._on_show
        if isinstance(screen, Session) and screen.match.started:
            return screen.match.game.view(OWN_SEAT)
        if isinstance(screen, ReplayScreen):
            played_out = screen.step == len(screen.game.moves) and screen.game.resigned is None
            return None if played_out else screen.view(screen.seat)
        return None

    def _shortcuts(self) -> list[str]:
        screen, position = self._on_show, self._position()
        own_replay = isinstance(screen, ReplayScreen) and screen.seat == OWN_SEAT
        return ["analyse"] * isinstance(position, View) + ["play on"] * (own_replay and position is not None)

    def _helped_by(self, command: GoToPlace) -> list[Session[Any]]:
        """The Analyser is help in any game that is being played, since its position can be marked by hand."""
        if _SHORTCUTS.get(command.value, command.value) != "analyser":
            return []
        analysed = self._on_show if command.value == "analyse" else None
        helped = [
            screen
            for screen in self._screens.values()
            if isinstance(screen, Session) and screen.match.phase == "battle"
            if isinstance(view := screen.match.game.view(OWN_SEAT), View)
            if view.history or screen is analysed
        ]
        for game in helped:
            if not game.match.help_allowed:
                raise SeaBattleError(f"The Analyser is help, which is off in your game with {game.foe(0)}.")
        return helped

    def _before_going(self, _: Connection, command: GoToPlace) -> Question | None:
        costs = [
            "makes your hunt practice" if game.kind is HUNT else "halves the points for your battle"
            for game in self.read(partial(self._helped_by, command))
            if not (game.match.scoring.voided or game.match.scoring.helped[OWN_SEAT])
        ]
        cost = " and ".join(dict.fromkeys(costs))
        return Question(f"The Analyser is help, so it {cost}.", "Open it anyway") if cost else None

    def _make(self, name: str) -> None:
        if name not in PLACES or not (make := PLACES[name].make):
            raise SeaBattleError("That cannot be opened from here just now.")
        screen = make(self.scheduler, self._player)
        self.run_and_publish(lambda: None if name in self._screens else self._add(name, screen))
        if self._screens.get(name) is not screen:  # Another thread was quicker, or the widget has closed.
            screen.close()

    def _get_ready(self, _: Connection, command: GoToPlace) -> str:
        """Do all that is slow in going to a place, and return its name."""
        name, source = command.value, self.read(lambda: self._on_show)
        if name in self.read(self._shortcuts):
            name = _SHORTCUTS[name]
        if (command.value, name) == ("play on", "practice") and isinstance(source, ReplayScreen):
            self.change(partial(self._add, name, self._play_on(source)))
        elif name in self._screens:
            self._screens[name].revisit(self._player)
        else:
            self._make(name)
        if command.drill and name == "drill":
            self._screens[name].act(ChooseDrill(command.drill))
        return name

    def _play_on(self, replay: ReplayScreen[Any]) -> Screen:
        """It is against the replay's bot, if it had one. As a prepared game, it is unpaid and not stored."""
        position = replay.kind.game_after(replay.game, replay.step)
        if replay.kind is HUNT:
            return NotebookHunt(practice_hunt(position, self._player), self.scheduler)
        level, make = replay.levels[OTHER_SEAT], GAMES[replay.kind]
        bot = "medium" if level is None else level.name if level.name in replay.kind.bots() else level.bot
        return make(position.rules, self.scheduler, self._player, choices=[SetLevel(bot)], game=position)

    @on(GoToPlace, ask=_before_going, prepare=_get_ready)
    def go_to_place(self, _: Connection, command: GoToPlace, name: str) -> None:
        screen, position = self._screens[name], self._position()
        for game in self._helped_by(command):
            game.change(partial(game.match.note_help, OWN_SEAT))
        if command.value == "analyse" and isinstance(screen, AnalyserScreen) and isinstance(position, View):
            screen.change(partial(screen.show, position))  # Undo brings back the earlier marks.
        self._here = name
        self.afterwards(screen.run_and_publish)  # In a new game, it may be the computer's turn.
