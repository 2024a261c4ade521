"""The offer to resume a game, the list of past games, and opening one of them."""

from functools import partial
from typing import Any, NamedTuple

from seabattle.notebook.saving import read_soon
from seabattle.play import wire
from seabattle.play.battle import BattleSession
from seabattle.play.kind import GameKind
from seabattle.play.match import Ended, Match, Renamed, Started
from seabattle.play.players import name_key
from seabattle.play.session import Notice, Opened
from seabattle.screens.screen import Closed, Event
from seabattle.screens.wire import Question, Waiting
from seabattle.sea.errors import SeaBattleError
from seabattle.store import games
from seabattle.store.database import StoreBusy, StoreError, flush
from seabattle.store.games import PastGame

MOST_LISTED = 20
_MOVED = "Your game has moved to the board where it was resumed. Go on there, or start a new one here."

_boards: dict[str, "Resuming"] = {}
"""One for each notebook's game in this kernel, the oldest first, under a key that stands for its link."""


class FoundGame(NamedTuple):
    key: str
    match: Match[Any]
    holder: "Resuming | None"
    """The board that has the match now, if one does."""
    spare: Match[Any] | None
    """What that board is left with."""


class Resuming:
    """For the owner, who plays in `seat`."""

    def __init__(self, session: BattleSession[Any], seat: int) -> None:
        self._session, self._seat, self._key = session, seat, f"link {session.match.id}"
        _boards[self._key] = self
        session.subscribe(self._hear)
        self.renew_offer()

    def renew_offer(self) -> None:
        read_soon(self._session, self._find_offer)

    def find(self, key: str) -> FoundGame:
        """The game as it now stands, so that an old entry cannot wind it back. This is slow."""
        match, holder = self._match(key), self._holder(key)
        spare = holder._session.dealer.deal_preferred() if holder and holder is not self else None
        return FoundGame(key, match, holder, spare)

    def open(self, found: FoundGame) -> None:
        if found.holder is None:
            self._session.open(found.match)
        elif found.spare and self._holder(found.key) is found.holder:
            self._take_over(found.holder, found.spare)
        self._session.kept_games.offer = None
        self._go_on_as_resumed()

    def _go_on_as_resumed(self) -> None:
        """The next game has the level and the help of the resumed one, if that is the player's own."""
        match, chosen = self._session.match, self._session.preferences
        own = name_key(match.seats[self._seat].name) == name_key(self._player)
        if own and match.level and not match.game.over:
            chosen.choose(1 - self._seat, level=match.level)
            chosen.choose(self._seat, help=match.seats[self._seat].help)

    def _take_over(self, holder: "Resuming", spare: Match[Any]) -> None:
        """Take another board's match, with its guests, who notice nothing."""
        session, other = self._session, holder._session
        match, guests, tick = other.match, other.guests, other.tick
        if other.bot:
            session.computer.levels.setdefault(other.bot.name, other.bot)
        other.change(partial(holder._give_up_match, spare))
        for own in session.guests if guests else ():
            session.send_away(own)
        session.open(match)
        for guest in guests:
            session.connect(guest)
            session.tick = tick  # So that a click which the guest has just made still counts.

    def _give_up_match(self, spare: Match[Any]) -> None:
        for guest in self._session.guests:
            self._session.disconnect(guest)
        self._session.open(spare)
        self._session.kept_games.warning = _MOVED
        self.renew_offer()

    def _holder(self, key: str) -> "Resuming | None":
        """The board with this match or link. A finished match has none, unless a rematch may follow."""
        for link_key, board in _boards.copy().items():
            match, guests = board._session.match, board._session.guests
            if guests and key == link_key:
                return board
            if key == match.id and not match.forked and (guests or not match.game.over):
                return board
        return None

    def _match(self, key: str) -> Match[Any]:
        holder = self._holder(key)
        if holder and holder._session.kind is self._session.kind:
            return holder._session.match
        if isinstance(busy := flush(), StoreBusy):
            raise StoreError(f"{busy} Try again in a moment.")
        found = games.find(id=key).games
        if not found:
            self.renew_offer()
            raise SeaBattleError("That game is no longer there to open.")
        if found[0].kind != self._session.kind.title:
            raise SeaBattleError(f"That is a game of {found[0].kind}. Open it on that game's board.")
        return found[0]._match()

    def cost_of_opening(self, key: str) -> str | None:
        session = self._session
        battle = session.match.phase == "battle"
        for guest in session.guests:
            match, holder = self._match(key), self._holder(key)
            earlier = match.seats[guest.own_seat].name
            if not session.has_room_for_guests(match) or (holder and holder._session.guests):
                return f"That closes the link that you made for {guest.name or 'your friend'}."
            if guest.name and battle:
                return f"That leaves this game with {guest.name} unfinished."
            if guest.name and name_key(guest.name) != name_key(earlier):
                return f"{guest.name} would take {earlier}'s place in it."
        if battle and not session.match.is_saved:
            return "This one is not being kept, so it would be lost."
        return None

    def _hear(self, event: Event) -> None:
        kept = self._session.kept_games
        if isinstance(event, Closed):
            del _boards[self._key]
        elif isinstance(event, Opened):
            kept.warning = None
        elif isinstance(event, Started):
            kept.offer = None
        elif event == Renamed(self._seat):
            self.renew_offer()
        if self._session.guests and isinstance(event, Closed | Opened | Renamed | Started | Ended):
            for board in _boards.values():  # They may be offering this game.
                if board is not self and board._session.kind is self._session.kind:
                    board.renew_offer()

    @property
    def _player(self) -> str:
        return self._session.preferences.seats[self._seat].name

    def _find_offer(self) -> None:
        """A friend who has joined comes first, and a link that nobody has opened comes last."""
        session, kept = self._session, self._session.kept_games
        joined = self._open_links(joined=True)
        offers = [*joined, self._latest_if_unfinished(), *self._open_links(joined=False)]
        offer = next(filter(None, offers), None)
        still_on = self._game_with_friend()
        warning = _MOVED if kept.warning == _MOVED else still_on and f"{still_on} Press Resume."

        def show() -> None:
            kept.offer, kept.warning = offer, warning

        if (offer, warning) != (kept.offer, kept.warning):
            session.run_and_publish(show)

    def _game_with_friend(self) -> str | None:
        """Words on a game that a friend is still playing at another board, if there is one."""
        for board in self._hosts():
            other = board._session
            if other.joined_guest and not other.match.game.over:
                clock = ", and its clock is running" if other.match.clock and other.match.started else ""
                return f"Your game with {other.foe(self._seat)} is still on{clock}."
        return None

    def before_second_link(self) -> Question | None:
        """The question to ask before inviting someone, while a friend is still playing on another board."""
        if self._session.guests or not (still_on := self._game_with_friend()):
            return None
        return Question(f"{still_on} Resume goes back to it. Start a second game?", "Yes, a second game")

    def waiting(self) -> Waiting | None:
        """What to say of this board while the owner is at another place."""
        session, match, kept = self._session, self._session.match, self._session.kept_games
        foe, own_turn = session.foe(self._seat), self._seat in match.waiting_for
        if match.phase == "battle":
            turn = f"It is your turn against {foe}" if own_turn else f"You are waiting for {foe}"
            clock = ", and the clock is running" if match.clock and match.clock.running else ""
            return Waiting(f"{turn}{clock}.", urgent=own_turn and not session.bot)
        if session.guests:
            ready = match.seats[1 - self._seat].ready
            if match.game.over:
                return Waiting(f"{foe.opening} wants a rematch." if ready else "The game is over.", ready)
            return Waiting(f"{foe.opening} is {'ready to start' if ready else 'not ready yet'}.", ready)
        if match.game.over or not kept.offer or kept.offer.over:
            return None
        still_on = self._game_with_friend()
        return Waiting(still_on or "You have a game to resume.", urgent=bool(still_on))

    def _hosts(self) -> list["Resuming"]:
        return [board for board in _hosting(self._session.kind, self._player) if board is not self]

    def _open_links(self, *, joined: bool) -> list[wire.ListedGame]:
        listed = []
        for board in self._hosts():
            other, over = board._session, board._session.match.game.over
            if joined == bool(other.joined_guest):
                text = f"{self._player} against {other.foe(self._seat)}, whose link is still open"
                listed.append(wire.ListedGame(board._key, text, over))
        return listed

    def _latest_if_unfinished(self) -> wire.ListedGame | None:
        session = self._session
        if not session.match.is_saved:
            return None
        found = games.find(kind=session.kind.id, player_key=name_key(self._player), limit=1)
        session.notify(Notice.DAMAGED_GAME, found.warning)
        unfinished = [past for past in found.games if past.result == "unfinished"]
        return _listed(unfinished[0]) if unfinished else None

    def list_games(self) -> None:
        session = self._session
        found = games.find(kind=session.kind.id, limit=MOST_LISTED)
        listed = [*self._open_links(joined=True), *self._open_links(joined=False), *map(_listed, found.games)]
        session.notify(Notice.DAMAGED_GAME, found.warning)
        session.run_and_publish(lambda: setattr(session.kept_games, "listed", listed))


def _hosting(kind: GameKind[Any], player: str) -> list[Resuming]:
    """The boards at which this player has a link open, the latest first. They outlast their cell's run."""
    return [
        board
        for board in reversed(_boards.copy().values())
        if board._session.kind is kind and board._session.guests
        if name_key(board._session.match.seats[board._seat].name) == name_key(player)
    ]


def pass_on_open_games(player: str, new_name: str) -> None:
    """The stored games have been given another name, so those that are open at a board follow."""
    for board in _boards.values():
        match, seat = board._session.match, board._seat
        if match.is_saved and match.phase == "battle" and match.seats[seat].name == player:
            board._session.change(partial(match.rename, seat, new_name))


def has_game_to_resume(kind: GameKind[Any], player: str, *, stored: bool) -> bool:
    """At another board or, with `stored`, in the store too."""
    latest = games.find(kind=kind.id, player_key=name_key(player), limit=1).games if stored else []
    return bool(_hosting(kind, player)) or any(past.result == "unfinished" for past in latest)


def _listed(past: PastGame) -> wire.ListedGame:
    return wire.ListedGame(past.id, str(past), past.result != "unfinished")
