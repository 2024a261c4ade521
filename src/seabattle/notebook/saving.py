"""Stores a notebook's games as they are played, and offers them again. A page never waits for the store."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic, NamedTuple

from seabattle.play import wire
from seabattle.play.battle import BattleSession
from seabattle.play.kind import G, GameKind
from seabattle.play.match import Adjusted, Ended, Match, Renamed, SeatEvent, Started, name_key
from seabattle.play.session import Notice, Opened, Session
from seabattle.screens.background import LATER, Action, Scheduler
from seabattle.screens.screen import Closed, Connection, Event, on
from seabattle.screens.wire import Question, Waiting
from seabattle.sea.errors import SeaBattleError
from seabattle.store import games
from seabattle.store.database import SECONDS_BETWEEN_TRIES, StoreBusy, StoreError, flush, write_soon
from seabattle.store.games import finished_games, grading

_SECONDS_BEFORE_GRADING = 3.0
"""The end screen's own work goes first."""
_PLAYED_ELSEWHERE = (
    "This copy is not being kept, because the game went on in another notebook. "
    "Open it under Games to go on from there."
)


class Autosave:
    def __init__(self, session: Session[Any], *, played_elsewhere: str = _PLAYED_ELSEWHERE) -> None:
        self._session, self._played_elsewhere = session, played_elsewhere
        session.subscribe(self._hear)

    def _hear(self, event: Event) -> None:
        match, scheduler = self._session.match, self._session.scheduler
        # A choice made on the end screen is for the next game.
        changes_stored = isinstance(
            event, Ended | Renamed if match.game.over else Started | SeatEvent | Adjusted
        )
        if isinstance(event, Closed):
            self._session.afterwards(flush)
        elif match.is_saved and match.started and match.used_on_page and changes_stored:
            write_soon(scheduler, match.id, partial(self._write, match), partial(self._report, match))
            if isinstance(event, Ended):
                self._session.background.get(
                    "summary", _grade_stored, match.id, scheduler, queue=LATER, delay=_SECONDS_BEFORE_GRADING
                )

    def _write(self, match: Match[Any], store: sqlite3.Connection) -> Action:
        session = self._session
        row = session.read(partial(games.row_of, match, session.scheduler.now()))
        return partial(session.read, partial(self._written, match, games.keep(store, row)))

    def _written(self, match: Match[Any], kept: bool) -> None:
        if kept:
            match.note_stored()
            return
        match.note_played_elsewhere()
        if self._session.match is match:
            self._session.notify(Notice.PLAYED_ELSEWHERE, self._played_elsewhere)

    def _report(self, match: Match[Any], failure: StoreError | None) -> None:
        if failure and not match.write_failed:
            self._session.run_and_publish(match.note_write_failed)
        self._session.notify(Notice.STORE, failure_notice(failure))


def _grade_stored(game_id: str, scheduler: Scheduler) -> Iterator[None]:
    """Progress then finds the game graded. If the store is in trouble, it grades the game itself."""
    with suppress(StoreError):
        yield from grading(finished_games(id=game_id), scheduler)


def read_soon(session: Session[Any], read: Action) -> None:
    """Call `read` once this step is over, and again later if another program has locked the store."""

    def attempt() -> None:
        try:
            if not session.closed:
                read()
        except StoreBusy:
            session.scheduler.call_later(SECONDS_BETWEEN_TRIES, attempt)
        except StoreError as failure:
            session.notify(Notice.STORE, failure_notice(failure))

    session.afterwards(attempt)


def failure_notice(failure: StoreError | None) -> str | None:
    if isinstance(failure, StoreBusy):
        return f"{failure} Your game will be stored as soon as it is free."
    return f"{failure} Play goes on without it." if failure else None


OWN_SEAT, OTHER_SEAT = 0, 1
"""Where a notebook's user and their opponent sit, as `widget.game` promises."""
MOST_LISTED = 20
_MOVED = "Your game has moved to the board where it was resumed. Go on there, or start a new one here."

open_boards: dict[str, SavedBattle[Any]] = {}
"""Each notebook's game in this kernel, the oldest first, under a key that stands for its link."""


class FoundGame(NamedTuple, Generic[G]):
    match: Match[G]
    holder: SavedBattle[G] | None
    """The board that has the match now, if one does."""
    spare: Match[G] | None
    """What that board is left with."""


class SavedBattle(BattleSession[G]):
    """A battle that is stored as it goes. Its owner can resume another, from the store or another board."""

    offer: wire.ListedGame | None = None
    """The game that Resume opens."""
    listed: Sequence[wire.ListedGame] = ()
    _warning: str | None = None

    def start_saving(self) -> None:
        self._link_key = f"link {self.match.id}"
        open_boards[self._link_key] = self
        Autosave(self)
        self.subscribe(self._keep_offers_fresh)
        self.renew_offer()

    @property
    def player(self) -> str:
        return self.preferences.seats[OWN_SEAT].name

    def set_up_status(self, who: Connection) -> str:
        warned = who.is_owner and not self.match.seats[OWN_SEAT].ready
        return self._warning if warned and self._warning else super().set_up_status(who)

    # The offer, and the list

    def renew_offer(self) -> None:
        read_soon(self, self._find_offer)

    def revisit(self, player: str) -> None:
        self.renew_offer()

    def _keep_offers_fresh(self, event: Event) -> None:
        if isinstance(event, Closed):
            del open_boards[self._link_key]
        elif isinstance(event, Opened):
            self._warning = None
        elif isinstance(event, Started):
            self.offer = None
        elif event == Renamed(OWN_SEAT):
            self.renew_offer()
        if self.guests and isinstance(event, Closed | Opened | Renamed | Started | Ended):
            for board in open_boards.values():  # They may be offering this game.
                if board is not self and board.kind is self.kind:
                    board.renew_offer()

    def _find_offer(self) -> None:
        """A friend who has joined comes first, and a link that nobody has opened comes last."""
        still_on = self.game_with_friend()
        latest = self._stored_games(player_key=name_key(self.player), limit=1) if self.match.is_saved else []
        unfinished = [each for each in latest if not each.over]
        offers = [*self._open_links(joined=True), *unfinished, *self._open_links(joined=False)]
        offer = offers[0] if offers else None
        warning = _MOVED if self._warning == _MOVED else still_on and f"{still_on} Press Resume."

        def show() -> None:
            self.offer, self._warning = offer, warning

        if (offer, warning) != (self.offer, self._warning):
            self.run_and_publish(show)

    @on(wire.ListGames)
    def list_games(self, *_: object) -> None:
        def look() -> None:
            links = self._open_links(joined=True) + self._open_links(joined=False)
            listed = links + self._stored_games(limit=MOST_LISTED)
            self.run_and_publish(partial(setattr, self, "listed", listed))

        read_soon(self, look)

    def _stored_games(self, **wanted: Any) -> list[wire.ListedGame]:
        found = games.find(kind=self.kind.id, **wanted)
        self.notify(Notice.DAMAGED_GAME, found.warning)
        return [wire.ListedGame(past.id, str(past), past.result != "unfinished") for past in found.games]

    def _open_links(self, *, joined: bool) -> list[wire.ListedGame]:
        listed = []
        for board in _hosting(self.kind, self.player):
            if board is not self and joined == bool(board.joined_guest):
                text = f"{self.player} against {board.foe(OWN_SEAT)}, whose link is still open"
                listed.append(wire.ListedGame(board._link_key, text, board.match.game.over))
        return listed

    def game_with_friend(self) -> str | None:
        """Words on a game that a friend is still playing at another board, if there is one."""
        for board in _hosting(self.kind, self.player):
            if board is not self and board.joined_guest and not board.match.game.over:
                clock = ", and its clock is running" if board.match.clock and board.match.started else ""
                return f"Your game with {board.foe(OWN_SEAT)} is still on{clock}."
        return None

    def waiting(self) -> Waiting | None:
        match, offer = self.match, self.offer
        foe, own_turn = self.foe(OWN_SEAT), OWN_SEAT in match.waiting_for
        if match.phase == "battle":
            turn = f"It is your turn against {foe}" if own_turn else f"You are waiting for {foe}"
            clock = ", and the clock is running" if match.clock and match.clock.running else ""
            return Waiting(f"{turn}{clock}.", urgent=own_turn and not self.bot)
        if self.guests:
            ready = match.seats[OTHER_SEAT].ready
            if match.game.over:
                return Waiting(f"{foe.opening} wants a rematch." if ready else "The game is over.", ready)
            return Waiting(f"{foe.opening} is {'ready to start' if ready else 'not ready yet'}.", ready)
        if match.game.over or not offer or offer.over:
            return None
        still_on = self.game_with_friend()
        return Waiting(still_on or "You have a game to resume.", urgent=bool(still_on))

    # Opening one

    def _before_opening(self, _: Connection, command: wire.OpenGame) -> Question | None:
        cost = None if command.value == self.match.id else self._cost_of_opening(command.value)
        return Question(f"Open that game? {cost}", "Yes, open it") if cost else None

    def _cost_of_opening(self, key: str) -> str | None:
        battle = self.match.phase == "battle"
        for guest in self.guests:
            match, holder = self._match_of(key), _holder_of(key)
            earlier = match.seats[guest.own_seat].name
            if not self.has_room_for_guests(match) or (holder and holder.guests):
                return f"That closes the link that you made for {guest.name or 'your friend'}."
            if guest.name and battle:
                return f"That leaves this game with {guest.name} unfinished."
            if guest.name and name_key(guest.name) != name_key(earlier):
                return f"{guest.name} would take {earlier}'s place in it."
        if battle and not self.match.is_saved:
            return "This one is not being kept, so it would be lost."
        return None

    def _match_of(self, key: str) -> Match[G]:
        """The game as it now stands, so that an old entry of the list cannot wind it back."""
        holder = _holder_of(key)
        if holder and holder.kind is self.kind:
            return holder.match
        if isinstance(busy := flush(), StoreBusy):
            raise StoreError(f"{busy} Try again in a moment.")
        found = games.find(id=key).games
        if not found:
            self.renew_offer()
            raise SeaBattleError("That game is no longer there to open.")
        if found[0].kind != self.kind.title:
            raise SeaBattleError(f"That is a game of {found[0].kind}. Open it on that game's board.")
        return found[0]._match()

    def _find_game(self, _: Connection, command: wire.OpenGame) -> FoundGame[G]:
        match, holder = self._match_of(command.value), _holder_of(command.value)
        spare = holder.deal_preferred() if holder and holder is not self else None
        return FoundGame(match, holder, spare)

    @on(wire.OpenGame, ask=_before_opening, prepare=_find_game)
    def open_game(self, _: Connection, command: wire.OpenGame, found: FoundGame[G]) -> None:
        """The next game has the level and the help of this one, if it is the player's own and unfinished."""
        stored, holder, spare = found
        if holder is None:
            self.open(stored)
        elif _holder_of(command.value) is found.holder and spare:
            self._take_over(holder, spare)
        self.offer = None
        match, own = self.match, self.match.seats[OWN_SEAT]
        if name_key(own.name) == name_key(self.player) and match.level and not match.game.over:
            self.preferences.choose(OTHER_SEAT, level=match.level)
            self.preferences.choose(OWN_SEAT, help=own.help)

    def _take_over(self, holder: SavedBattle[G], spare: Match[G]) -> None:
        """Take another board's match, with its guests, who notice nothing."""
        match, guests, tick = holder.match, holder.guests, holder.tick
        if holder.bot:
            self.computer.levels.setdefault(holder.bot.name, holder.bot)
        holder.change(partial(holder._give_up_match, spare))
        for own in self.guests if guests else ():
            self.send_away(own)
        self.open(match)
        for guest in guests:
            self.connect(guest)
            self.tick = tick  # So that a click which the guest has just made still counts.

    def _give_up_match(self, spare: Match[G]) -> None:
        for guest in self.guests:
            self.disconnect(guest)
        self.open(spare)
        self._warning = _MOVED
        self.renew_offer()


def _holder_of(key: str) -> SavedBattle[Any] | None:
    """The board with this match or link. A finished match has none, unless a rematch may follow."""
    for link_key, board in open_boards.copy().items():
        if board.guests and key == link_key:
            return board
        if key == board.match.id and not board.match.forked and (board.guests or not board.match.game.over):
            return board
    return None


def _hosting(kind: GameKind[Any], player: str) -> list[SavedBattle[Any]]:
    """The boards at which this player has a link open, the latest first. They outlast their cell's run."""
    return [
        board
        for board in reversed(open_boards.copy().values())
        if board.kind is kind and board.guests
        if name_key(board.match.seats[OWN_SEAT].name) == name_key(player)
    ]


def has_game_to_resume(kind: GameKind[Any], player: str, *, stored: bool) -> bool:
    """At another board or, with `stored`, in the store too."""
    latest = games.find(kind=kind.id, player_key=name_key(player), limit=1).games if stored else []
    return bool(_hosting(kind, player)) or any(past.result == "unfinished" for past in latest)
