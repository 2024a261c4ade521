"""A game in a notebook: all that the owner can do beyond playing it. A widget only shows it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from seabattle import armada
from seabattle.armada.page.session import ArmadaSession
from seabattle.link.served import Address, Friend
from seabattle.notebook.saving import (
    OTHER_SEAT,
    OWN_SEAT,
    SavedBattle,
    failure_notice,
    open_boards,
    read_soon,
)
from seabattle.play import wire
from seabattle.play.battle import BattleSession, Preferences, Replacement, WhyThere
from seabattle.play.kind import G, GameKind
from seabattle.play.match import (
    DEFAULT_NAME,
    Ended,
    Match,
    Renamed,
    Seat,
    checked_name,
    name_key,
    prepared_match,
)
from seabattle.play.session import Notice, Opened
from seabattle.screens.background import Scheduler
from seabattle.screens.screen import Connection, Event, Role, Timer, on
from seabattle.screens.wire import Command, Question
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError, counted, flag, listed
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea_battle import Game
from seabattle.sea_battle.kind import HUNT
from seabattle.sea_battle.page.session import SeaBattleSession
from seabattle.store import games
from seabattle.store.database import StoreError, Write, flush, transaction, write_soon
from seabattle.store.preferences import recall, remember

SECONDS_UNTIL_GONE = 15.0
"""Against a person, a page says that it is there every 5 seconds."""


@dataclass(frozen=True)
class PlayerNamed(Event):
    """The owner has given a name, which all of a widget's places then take."""

    name: str


class OwnerConnection(Connection):
    """A closed tab tells the kernel nothing, so the owner is there only while they are heard from."""

    def __init__(self, session: BattleSession[Any]) -> None:
        super().__init__(Role.OWNER, OWN_SEAT)
        self._session, self._absence = session, Timer(session)

    def note_heard(self) -> None:
        if self._session.bot or self._session.closed:
            self._absence.cancel()
            return
        self._absence.set(SECONDS_UNTIL_GONE, partial(setattr, self, "present", False))
        if not self.present:
            self._session.run_and_publish(partial(setattr, self, "present", True))


class NotebookGame(SavedBattle[G]):
    """A game against the computer, in set-up unless `game` is given. `choices` are applied first."""

    def __init__(
        self,
        rules: BoardRules,
        scheduler: Scheduler,
        player: str | None = None,
        *,
        choices: Sequence[Command] = (),
        fleet: Layout | str | None = None,
        game: G | None = None,
        seed: int | None = None,
    ) -> None:
        if fleet is not None and game is not None:
            raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
        recalled = recall(seed)
        name = recalled.choices.get("player", DEFAULT_NAME) if player is None else checked_name(player)
        own_fleet = None if fleet is None else layout_under(rules, fleet)
        preferences = Preferences(rules, [Seat(name), Seat(level="medium")], (own_fleet, None))
        match = None if game is None else prepared_match(self.kind, game, preferences.seats)
        super().__init__(preferences, scheduler, seed=seed, match=match)
        self._earlier_wins: str | None = None
        """The offer to move what is stored under the default name."""
        self.owner, self._last_address = OwnerConnection(self), Address()
        try:
            with self.computer.held():
                self.change(partial(self.set_up, choices, recalled.trouble))
        except BaseException:
            self.close()
            raise

    def set_up(self, choices: Sequence[Command], trouble: str | None) -> None:
        for choice in choices:
            self.act(choice)
        self.notify(Notice.PREFERENCES, trouble)
        self.start_saving()
        self.connect(self.owner)

    def open(self, match: Match[G]) -> None:
        super().open(match)
        self.owner.note_heard()

    def match_state(self, who: Connection) -> wire.MatchState:
        state = super().match_state(who)
        state.host = self._host_state() if who.is_owner else None
        return state

    def _host_state(self) -> wire.HostState:
        match, friend, answer = self.match, self._friend, self.why_on_show(OWN_SEAT)
        why = "Working it out…" if answer else None
        return wire.HostState(
            level=match.level or self.preferences.level,
            levels=list(self.computer.levels),
            paces=list(self.kind.paces),
            bot_failed=self.computer.trouble == "failed",
            link=friend.served.state if friend else None,
            offer=self.offer if match.phase == "setup" else None,
            games=list(self.listed),
            earlier_wins=self._earlier_wins,
            under_fire=bool(match.level) and any(self.kind.aims(match.game, OTHER_SEAT)),
            unkept=_unkept(match),
            why=answer.text if isinstance(answer, WhyThere) else why,
        )

    # For Python

    def do(self, command: Command) -> None:
        """The owner's command. The computer has caught up when this returns."""
        with self.computer.waiting():
            self.act(command)

    @contextmanager
    def own_turn(self) -> Iterator[None]:
        """The computer makes every move that is due, before this block and after it."""
        with self.computer.waiting():
            self.computer.finish_turn()
            yield
            self.computer.finish_turn()

    # The player's name, and what is kept under it

    def set_name(self, who: Connection, command: wire.SetName) -> None:
        was_unnamed = name_key(self.player) == name_key(DEFAULT_NAME)
        super().set_name(who, command)
        if who.is_owner:
            self.announce(PlayerNamed(self.player))
        if who.is_owner and not self.seeded:
            self.afterwards(partial(self.remember, player=self.player))
            if was_unnamed and name_key(self.player) != name_key(DEFAULT_NAME):
                read_soon(self, self._offer_earlier_wins)

    def take_name(self, name: str) -> None:
        """The name was given at another place. It goes on a game that is unfinished, or won with no name."""
        match, earlier = self.match, self.player
        self.preferences.choose(OWN_SEAT, name=name)
        if name == earlier or name_key(name) == name_key(match.seats[OTHER_SEAT].name):
            return
        if match.seats[OWN_SEAT].name == earlier and (match.needs_name(OWN_SEAT) or not match.game.over):
            self.owner.name = name
            match.rename(OWN_SEAT, name)

    def remember(self, **choices: object) -> None:
        """Keep these choices for the next kernel."""
        try:
            remember(**choices)
            self.notify(Notice.PREFERENCES, recall().trouble)
        except StoreError as error:
            self.notify(Notice.PREFERENCES, f"{error} Play goes on without it.")

    def _offer_earlier_wins(self) -> None:
        unnamed = games.find(player_key=name_key(DEFAULT_NAME)).games
        battles = [past for past in unnamed if past.kind != HUNT.title]
        counts = {
            "earlier win": sum(past.result == "won" and past.points > 0 for past in battles),
            "lost game": sum(past.result == "lost" for past in battles),
            "unfinished game": sum(past.result == "unfinished" for past in battles),
            "hunt": len(unnamed) - len(battles),
        }
        if found := [counted(count, noun) for noun, count in counts.items() if count]:
            offer = f"This computer has {listed(found)} under “{DEFAULT_NAME}”. Move to {self.player}?"
            self.run_and_publish(partial(setattr, self, "_earlier_wins", offer))

    def _move_stored_wins(self, _: Connection, command: wire.MoveWins) -> None:
        if command.value and self._earlier_wins:
            flush()
            with transaction(writing=True) as store:
                games.pass_on(DEFAULT_NAME, self.player, store)

    @on(wire.MoveWins, prepare=_move_stored_wins)
    def move_wins(self, who: Connection, command: wire.MoveWins, stored: None) -> None:
        if command.value and self._earlier_wins:
            for board in open_boards.values():  # The games that are open follow the stored ones.
                match = board.match
                if match.is_saved and match.phase == "battle" and match.seats[OWN_SEAT].name == DEFAULT_NAME:
                    board.change(partial(match.rename, OWN_SEAT, self.player))
        self._earlier_wins = None
        self.announce(PlayerNamed(self.player))  # So that each place looks for its games again.

    # A friend's link

    @property
    def _friend(self) -> Friend | None:
        seated = self.seated(OTHER_SEAT)
        return seated if isinstance(seated, Friend) else None

    def invite(self, address: Address, help_allowed: bool | None) -> str:
        """Make a new link, which is slow. A friend's game in progress goes on under the new link."""
        allowed = None if help_allowed is None else flag(help_allowed, "aids")
        if (old := self._friend) and old.served.holds_port_of(address):
            self.change(partial(self.send_away, old))
        friend = Friend(address, OTHER_SEAT)
        try:
            self.change(partial(self._seat_friend, friend, self._deal_for_two(), allowed))
        except BaseException:
            if friend is not self._friend:
                friend.hang_up()
            raise
        self._last_address = address
        return friend.served.state.url

    def _deal_for_two(self) -> Match[G] | None:
        """A game against the computer makes way. A fleet that is still being arranged stays as it is."""
        old, chosen = self.match, self.preferences
        if not old.seats[OTHER_SEAT].level:
            return None
        own_fleet = chosen.fleets[OWN_SEAT] if old.started else old.game.layouts[OWN_SEAT]
        return self.deal(chosen.rules, [chosen.seats[OWN_SEAT], Seat()], (own_fleet, None))

    def _seat_friend(self, friend: Friend, new: Match[G] | None, help_allowed: bool | None) -> None:
        if new:
            new.allow_help(bool(help_allowed))
            self.open(new)
        elif help_allowed is not None:
            self.match.allow_help(help_allowed)
        if earlier := self.seated(OTHER_SEAT):
            self.send_away(earlier)
        self.match.set_ready(OTHER_SEAT, False)
        self.connect(friend)
        self.owner.note_heard()

    def _address_wanted(self, command: wire.Invite) -> Address:
        address = self._friend.served.address if self._friend else self._last_address
        network = address.network if command.network is None else command.network
        return replace(address, network=network, host=command.host or address.host)

    def _replaces_link(self, command: wire.Invite) -> bool:
        friend = self._friend
        return (
            not friend
            or command.renew
            or self._address_wanted(command).network != friend.served.address.network
        )

    def _before_inviting(self, _: Connection, command: wire.Invite) -> Question | None:
        if not self._replaces_link(command):
            return None
        if not self.guests and (still_on := self.game_with_friend()):
            return Question(f"{still_on} Resume goes back to it. Start a second game?", "Yes, a second game")
        return self._before_losing_guest("Make a new link", "Yes, make it")

    def _make_link(self, _: Connection, command: wire.Invite) -> None:
        if self._replaces_link(command):
            self.invite(self._address_wanted(command), None)
        elif friend := self._friend:
            # The server listens on every adapter, so picking one changes only what the link says.
            friend.served.describe(self._address_wanted(command))

    @on(wire.Invite, ask=_before_inviting, prepare=_make_link)
    def show_link(self, *_: object) -> None:
        """The link has changed, so the page is drawn again."""

    def _before_uninviting(self, *_: object) -> Question | None:
        return self._before_losing_guest("Play the computer", "Yes, play the computer")

    def _deal_against_computer(self, *_: object) -> Replacement[G] | None:
        return None if self.bot else Replacement(self.match, self.deal_preferred())

    @on(wire.Uninvite, ask=_before_uninviting, prepare=_deal_against_computer)
    def uninvite(self, who: Connection, command: wire.Uninvite, dealt: Replacement[G] | None) -> None:
        if dealt:
            self.new_game(who, command, dealt)

    def _before_losing_guest(self, act: str, yes: str) -> Question | None:
        """The question to ask if `act` would close a link that someone has opened."""
        if not (guest := self.joined_guest):
            return None
        return Question(f"{act}? That closes the link that {guest.name or 'your friend'} is using.", yes)


def _unkept(match: Match[Any]) -> str:
    if match.forked or not match.started:
        return ""
    if not match.is_saved:
        why = "was set up in advance" if match.prepared else "is dealt the same way every time"
        return f"This game is not kept, because it {why}."
    return "" if match.used_on_page else "This game is not kept, because it has been played only from code."


class NotebookArmada(NotebookGame[armada.Game], ArmadaSession):
    """Armada adds nothing of its own to a notebook's game."""


class NotebookSeaBattle(NotebookGame[Game], SeaBattleSession):
    """It keeps what Expert knows about each player. To repeat itself, a seeded game does not."""

    def set_up(self, choices: Sequence[Command], trouble: str | None) -> None:
        super().set_up(choices, trouble)
        self._recalled_for: tuple[str, str] | None = None
        if not self.seeded:
            self.subscribe(self._keep_experts_memory)
            self._keep_experts_memory(Opened())

    def change_rules(self, who: Connection, command: object, dealt: Replacement[Game] | None) -> None:
        before = self.match.game.rules.fire_again
        super().change_rules(who, command, dealt)
        if (fire_again := self.match.game.rules.fire_again) != before:
            self.afterwards(partial(self.remember, fire_again=fire_again))

    def forget(self, *_: object) -> None:
        super().forget()
        self._write(partial(games.forget_fleets, self.match.seats[OWN_SEAT].name))

    def move_wins(self, who: Connection, command: wire.MoveWins, stored: None) -> None:
        super().move_wins(who, command, stored)
        self._recalled_for = None

    def _keep_experts_memory(self, event: Event) -> None:
        match = self.match
        player, rules, fleet = match.seats[OWN_SEAT].name, match.game.rules, match.game.layouts[OWN_SEAT]
        if event == Renamed(OWN_SEAT) and match.game.over:  # A first win has asked for a name.
            self._write(partial(games.pass_on_latest_fleet, DEFAULT_NAME, player))
        if isinstance(event, Ended) and not match.prepared:
            self.expert.learn(fleet)
            self._write(partial(games.remember_fleet, player, fleet))
        elif (name_key(player), rules.layout_key) != self._recalled_for and not self.closed:
            self._recalled_for = name_key(player), rules.layout_key
            self.expert.forget()
            read_soon(self, partial(self._recall_fleets, player, rules))

    def _write(self, write: Write) -> None:
        write_soon(
            self.scheduler, object(), write, lambda why: self.notify(Notice.STORE, failure_notice(why))
        )

    def _recall_fleets(self, player: str, rules: BoardRules) -> None:
        recalled = games.recall_fleets(player, rules)

        def learn() -> None:
            self.expert.forget()
            for layout in recalled:
                self.expert.learn(layout)

        if recalled:
            self.run_and_publish(learn)


GAMES: dict[GameKind[Any], type[NotebookGame[Any]]] = {
    game.kind: game for game in (NotebookSeaBattle, NotebookArmada)
}
