"""The one owner of a match. Every change to it is made here, under the lock, and announced as an event."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic

from seabattle.play import events
from seabattle.play.choices import Choices
from seabattle.play.commands import add_commands
from seabattle.play.computer import Computer
from seabattle.play.dealer import Dealer
from seabattle.play.friend import Friend
from seabattle.play.kind import GameKind
from seabattle.play.levels import Level
from seabattle.play.match import By, G, Match, Mover
from seabattle.play.notices import ABOUT_ONE_MATCH, Notice
from seabattle.play.opponent import Opponent
from seabattle.play.preferences import Preferences
from seabattle.play.scene import game_scene
from seabattle.play.scoring import Unpaid
from seabattle.play.screens.locking import batch, locked
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Reply, Snapshot
from seabattle.play.why import Why
from seabattle.play.wire import ListedGame
from seabattle.sea.duel import OPPONENT, PLAYER
from seabattle.sea.errors import SeaBattleError, flag, one_of
from seabattle.sea.layout import Layout
from seabattle.sea.ships import Ship

_open_sessions: list[Session[Any]] = []


def open_sessions() -> list[Session[Any]]:
    """Every session in this kernel that has not been closed, the latest first."""
    return _open_sessions[::-1]


class Session(Screen, Generic[G]):
    """Call the methods that change it inside `change()` or, from Python, `call()`."""

    def __init__(
        self,
        kind: GameKind[G],
        preferences: Preferences,
        scheduler: Scheduler,
        seed: int | None,
        game: G | None,
    ) -> None:
        super().__init__(scheduler)
        self.kind, self.preferences, self.dealer = kind, preferences, Dealer(kind, preferences, seed)
        self.opponent: Opponent = Computer(self)
        self.match = self.dealer.deal(preferences.fleet) if game is None else self.dealer.prepare(game)
        self.choices, self.why = Choices(self), Why(self)
        self.offer: ListedGame | None = None
        self.listed_games: list[ListedGame] = []
        self.taken_over = False
        """The last match went to another session."""
        self._notices: dict[Notice, str] = {}
        self._subscribers: list[Callable[[events.Event], object]] = []
        self._waiting_threads: list[int] = []
        self._ended = self.match.game.over
        add_commands(self)
        kind.add_commands(self)

    @property
    def level(self) -> Level:
        return self.choices.levels[self.match.level]

    def open_for_play(self) -> None:
        """Call this once the arguments are accepted. Other sessions can then find this one."""
        self._void_unless_fair()
        _open_sessions.append(self)

    def subscribe(self, subscriber: Callable[[events.Event], object]) -> None:
        self._subscribers.append(subscriber)

    def emit(self, event: events.Event) -> None:
        self.match.update_scoring()
        for subscriber in self._subscribers:
            subscriber(event)

    def set_notice(self, about: Notice, text: str | None) -> None:
        if text is None:
            self._notices.pop(about, None)
        else:
            self._notices[about] = text

    def notify(self, about: Notice, text: str | None) -> None:
        """`set_notice`, from outside a change."""
        with locked():
            if self._notices.get(about) != text:
                self.run_and_publish(lambda: self.set_notice(about, text))

    # Calls from Python

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """In this block the computer thinks on the caller's thread, and at its end it has caught up."""
        with batch():
            self._waiting_threads.append(threading.get_ident())
            try:
                yield
                self.opponent.catch_up()
            finally:
                self._waiting_threads.remove(threading.get_ident())

    @contextmanager
    def call(self) -> Iterator[None]:
        with self.waiting(), self.change():
            yield

    @property
    def caller_waits(self) -> bool:
        return threading.get_ident() in self._waiting_threads

    # Set-up

    def shuffle(self, seat: int) -> None:
        self.require_placing(seat, "Ships can be shuffled")
        self.lay(seat, Layout.random(self.match.game.rules, self.dealer.fleet_streams[seat]))

    def place(self, seat: int, name: object, start: tuple[int, int], across: object) -> None:
        self.require_placing(seat, "Ships can be placed")
        game = self.match.game
        kinds = {kind.name.lower(): kind for kind in game.rules.fleet}
        exact = next((kind for kind in game.rules.fleet if kind.name == name), None)
        ship = Ship.lying(exact or kinds[one_of(name, "The ship", kinds)], start, flag(across, "across"))
        self.lay(seat, game.layouts[seat].replacing(ship))

    def lay(self, seat: int, layout: Layout) -> None:
        match, layouts = self.match, list(self.match.game.layouts)
        layouts[seat] = layout
        match.game = self.kind.new_game(
            match.game.rules, layouts[0], layouts[1], self.kind.starter(match.game)
        )
        match.arranged[seat], match.movers = True, [[], []]

    def require_placing(self, seat: int, what: str) -> None:
        if self.match.phase != "setup":
            raise SeaBattleError(f"{what} only during set-up. Press New game first.")
        if self.match.ready[seat]:
            raise SeaBattleError(f"Your fleet is placed. Waiting for {self.opponent.foe(seat)}.")

    def start(self, seat: int) -> None:
        """This seat accepts its layout. The battle begins when both have."""
        match = self.match
        if match.phase != "setup":
            return
        self.require_name(seat)
        match.ready[seat] = True
        if all(match.ready):
            match.started, match.ready = True, [False, False]
            self.tick += 1
            self._void_unless_fair()
            self.emit(events.Started())

    def require_name(self, seat: int) -> None:
        if not self.opponent.name(seat):
            raise SeaBattleError("Give your name first.")

    # Battle

    def play(self, seat: int, move: Any, mover: Mover) -> None:
        match = self.match
        match.require_battle()
        if mover.by is By.PAGE:
            self.require_name(seat)
        moves_before = len(match.game.moves)
        match.game.play(seat, move)
        match.movers[seat].append(mover)
        match.scoring.played_on_page |= mover.by is By.PAGE
        if mover.by is By.CODE:
            match.scoring.void(Unpaid.FROM_CODE)
        # Where both sides move at once, the first set of orders changes nothing that can be seen.
        if len(match.game.moves) > moves_before:
            match.plans, match.clock = [None, None], match.clock and self.dealer.clock()
            self.moved(match.game.view(PLAYER))
        self.emit(events.Moved(seat))
        self._announce_ending()

    def plan(self, seat: int, move: Any) -> None:
        self.require_name(seat)
        self.match.plans[seat], self.match.scoring.played_on_page = move, True
        self.emit(events.Changed())

    def resign(self, seat: int) -> None:
        self.match.require_battle()
        self.require_name(seat)
        self.match.game.resign(seat)
        self.moved(self.match.game.view(PLAYER))
        self._announce_ending()

    def after_change(self) -> None:
        self.opponent.advance()
        self.match.game.names = self.match.player_names

    @contextmanager
    def change(self) -> Iterator[None]:
        with super().change():
            # `widget.game` is in reach of Python, so it may have been played on past the session.
            if self.match.account_for_moves(By.CODE):
                self.emit(events.Changed())
            if self.match.game.over and not self._ended:
                self.match.scoring.void(Unpaid.FROM_CODE)
                self._announce_ending()
            yield

    def _announce_ending(self) -> None:
        if self.match.game.over:
            self._ended = True
            self.emit(events.Ended())

    def _void_unless_fair(self) -> None:
        match = self.match
        if match.phase != "battle":
            return
        if self.dealer.seeded:
            match.scoring.void(Unpaid.SEEDED)
        if match.game.rules.sea != self.kind.standard_rules.sea:
            match.scoring.void(Unpaid.OTHER_RULES)

    # Replacing the match

    def new_game(self) -> None:
        """Against the same friend, if there is a link to them, and otherwise against the computer."""
        if not self.opponent.link:
            self.play_computer()
            return
        starter = 1 - self.kind.starter(self.match.game) if self.match.started else PLAYER
        rules = self.match.game.rules  # The friend agreed to these, whatever this widget's own are.
        fleet = self.preferences.fleet if rules.sea == self.preferences.rules.sea else None
        self._replace(self.dealer.deal_again(self.match, fleet, starter, rules), self.opponent)

    def change_rules(self, rules: Any) -> None:
        """In set-up: deal both fleets afresh under these rules (S14)."""
        if rules.sea != self.preferences.rules.sea:
            self.preferences.fleet = None
        before, self.preferences.rules = self.match.game.rules, rules
        match = self.dealer.deal_again(self.match, None, self.kind.starter(self.match.game), rules)
        match.rules_changed = True
        self._replace(match, self.opponent)
        self.emit(events.RulesChosen(before))

    def uninvite(self) -> None:
        if self.match.against_friend:
            self.play_computer()

    def play_computer(self) -> None:
        self._replace(self.dealer.deal(self.preferences.fleet), Computer(self))

    def play_friend(self, help_allowed: bool | None) -> Friend:
        """The friend in the other seat. A game against the computer makes way for a new one."""
        friend = self.opponent
        if not isinstance(friend, Friend):
            friend = Friend(self)
            self._replace(self.dealer.deal_for_friend(self.match), friend)
            help_allowed = bool(help_allowed)
        if help_allowed is not None:
            self.choices.allow_help(help_allowed)
        friend.host_seen()
        return friend

    def open(self, match: Match[G]) -> None:
        """Go on with a stored match, or look at a finished one. A link stays open if a friend is to play."""
        if self.keeps_link_for(match):
            self._replace(match, self.opponent)
        else:
            self._replace(match, Friend(self) if match.against_friend else Computer(self))

    def keeps_link_for(self, match: Match[G]) -> bool:
        return bool(self.opponent.link) and match.against_friend and not match.game.over

    def take_over(self, owner: Session[G]) -> None:
        """Take another session's match, with its friend, link and clock. The friend notices nothing."""
        match, opponent, tick = owner.match, owner.opponent, owner.tick
        self.choices.levels.setdefault(match.level, owner.level)
        with owner.change():
            if opponent.link:
                owner.opponent = Computer(owner)
            owner.play_computer()
            owner.taken_over = True
            owner.emit(events.TakenOver())
        if not opponent.link:
            self.open(match)
            return
        opponent.session = self
        self._replace(match, opponent)
        self.tick = tick  # So that a click which the friend has just made still counts.

    def _replace(self, match: Match[G], opponent: Opponent) -> None:
        if opponent is not self.opponent:
            self.opponent.close()
        for notice in ABOUT_ONE_MATCH:
            self.set_notice(notice, None)
        if match.level not in self.choices.levels:
            if not match.against_friend and not match.game.over:
                gone = f"This game was against the bot {match.level!r}, which is not here. Choose a level."
                self.set_notice(Notice.BOT_MISSING, gone)
            match.level = self.preferences.level
        self.match, self.opponent, self.taken_over, self._ended = match, opponent, False, match.game.over
        opponent.sit_down()
        self.clear_error()
        self._void_unless_fair()
        self.moved(match.game.view(PLAYER))
        self.emit(events.Opened())

    # The page

    def handle(self, seat: int, message: Mapping[str, Any]) -> Reply:
        if seat == PLAYER:
            with locked():
                self.opponent.host_seen()
        return super().handle(seat, message)

    def admit(self, seat: int) -> None:
        if seat == OPPONENT and not self.opponent.link:
            raise SeaBattleError("This link has been closed. Ask your friend for a new one.")

    def stale_message(self) -> str | None:
        return self.opponent.stale_message()

    def scene(self, seat: int) -> Snapshot:
        return game_scene(self, seat)

    def snapshot(self, seat: int) -> Snapshot:
        """These fields stay while a replay is open."""
        shown, match = super().snapshot(seat), self.match
        shown.phase, shown.turn = match.phase, match.game.turn_seen_by(seat)
        shown.over, shown.winner = match.game.over, match.game.winner
        shown.heartbeat = match.against_friend
        shown.notices = list(self._notices.values()) if seat == PLAYER else []
        return shown

    def publish(self) -> None:
        super().publish()
        self.opponent.publish()

    def close(self) -> None:
        with locked():
            if self in _open_sessions:
                _open_sessions.remove(self)
            self.opponent.close()
            self._subscribers.clear()
            super().close()
