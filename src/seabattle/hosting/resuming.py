"""The offer to resume a game, the list of past games, and opening one of them."""

from typing import Any

from seabattle.hosting.reading import read_soon
from seabattle.play import events, wire
from seabattle.play.match import Match
from seabattle.play.names import name_key
from seabattle.play.new_games import joined_guest
from seabattle.play.notices import Notice
from seabattle.play.screens.locking import locked
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError
from seabattle.store import games
from seabattle.store.database import StoreBusy, StoreError, flush
from seabattle.store.games import PastGame

MOST_LISTED = 20
_MOVED = "Your game has moved to the board where it was resumed. Go on there, or start a new one here."

_open_sessions: dict[str, Session[Any]] = {}
"""Every notebook's session in this kernel, the oldest first, under a key that stands for its link."""


class Resuming:
    """For the owner, who plays in `seat`."""

    def __init__(self, session: Session[Any], seat: int) -> None:
        self._session, self._seat, self._key = session, seat, f"link {session.match.id}"
        _open_sessions[self._key] = session
        session.subscribe(self._hear)
        session.on(wire.ListGames, lambda *_: read_soon(session, self._list))
        session.on(wire.OpenGame, lambda _, command: self._open(command.value), self._before_opening)
        read_soon(session, self._find_offer)

    def _open(self, key: str) -> None:
        """As it now stands, so that an old entry cannot wind a game back."""
        session, match = self._session, self._find(key)
        holder = _holder(key)
        spare = holder.dealer.deal_preferred() if holder and holder is not session else None
        with session.change():
            if holder is None:
                session.open(match)
            elif spare and _holder(key) is holder:
                _take_over(session, holder, spare)
            session.kept_games.offer = None

    def _find(self, key: str) -> Match[Any]:
        holder = _holder(key)
        if holder and holder.kind is self._session.kind:
            return holder.match
        if isinstance(busy := flush(), StoreBusy):
            raise StoreError(f"{busy} Try again in a moment.")
        found = games.find(id=key).games
        if not found:
            read_soon(self._session, self._find_offer)
            raise SeaBattleError("That game is no longer there to open.")
        if found[0].kind != self._session.kind.title:
            raise SeaBattleError(f"That is a game of {found[0].kind}. Open it on that game's board.")
        return found[0]._match()

    def _before_opening(self, _: object, command: wire.OpenGame) -> Question | None:
        cost = None if command.value == self._session.match.id else self._cost_of_opening(command.value)
        return Question(f"Open that game? {cost}", "Yes, open it") if cost else None

    def _cost_of_opening(self, key: str) -> str | None:
        session = self._session
        battle = session.match.phase == "battle"
        for guest in session.guests:
            match, holder = self._find(key), _holder(key)
            earlier = match.seats[guest.own_seat].name
            if not session.has_room_for_guests(match) or (holder and holder.guests):
                return f"That closes the link that you made for {guest.name or 'your friend'}."
            if guest.name and battle:
                return f"That leaves this game with {guest.name} unfinished."
            if guest.name and name_key(guest.name) != name_key(earlier):
                return f"{guest.name} would take {earlier}'s place in it."
        if battle and not session.match.kept:
            return "This one is not being kept, so it would be lost."
        return None

    def _hear(self, event: events.Event) -> None:
        kept = self._session.kept_games
        if isinstance(event, events.Closed):
            del _open_sessions[self._key]
        elif isinstance(event, events.Opened):
            kept.warning = None
        elif isinstance(event, events.Started):
            kept.offer = None
        elif isinstance(event, events.TakenOver):
            kept.warning = _MOVED
            read_soon(self._session, self._find_offer)
        elif event == events.Renamed(self._seat):
            read_soon(self._session, self._find_offer)

    @property
    def _player_key(self) -> str:
        return name_key(self._session.preferences.seats[self._seat].name)

    def _find_offer(self) -> None:
        """A friend who has joined comes first, and a link that nobody has opened comes last."""
        joined = self._open_links(joined=True)
        offers = [*joined, self._latest_if_unfinished(), *self._open_links(joined=False)]
        offer, kept = next(filter(None, offers), None), self._session.kept_games

        def show() -> None:
            kept.offer = offer
            if joined and not kept.warning and (other := _holder(joined[0].id)):
                clock = ", and its clock is running" if other.match.clock and other.match.started else ""
                kept.warning = f"Your game with {other.foe(self._seat)} is still on{clock}. Press Resume."

        if offer != kept.offer:
            self._session.run_and_publish(show)

    def before_second_link(self) -> Question | None:
        """The question to ask before inviting someone, while a friend is still playing on another board."""
        joined = self._open_links(joined=True)
        if self._session.guests or not joined or not (other := _holder(joined[0].id)):
            return None
        still_on = f"Your game with {other.foe(self._seat)} is still on: Resume goes back to it."
        return Question(f"{still_on} Start a second game?", "Yes, a second game")

    def _open_links(self, *, joined: bool) -> list[wire.ListedGame]:
        """This player's links on other boards, the latest first. They outlast running the cell again."""
        listed = []
        with locked():
            for key, other in reversed(_open_sessions.items()):
                host = other.match.seats[self._seat].name
                mine = other.kind is self._session.kind and name_key(host) == self._player_key
                linked = other is not self._session and other.guests
                if mine and linked and joined == bool(joined_guest(other)):
                    text = f"{host} against {other.foe(self._seat)}, whose link is still open"
                    listed.append(wire.ListedGame(key, text, over=False))
        return listed

    def _latest_if_unfinished(self) -> wire.ListedGame | None:
        session = self._session
        if not session.match.kept:
            return None
        found = games.find(kind=session.kind.id, player_key=self._player_key, limit=1)
        session.notify(Notice.DAMAGED_GAME, found.warning)
        unfinished = [past for past in found.games if past.result == "unfinished"]
        return _listed(unfinished[0]) if unfinished else None

    def _list(self) -> None:
        session = self._session
        found = games.find(kind=session.kind.id, limit=MOST_LISTED)
        listed = [*self._open_links(joined=True), *self._open_links(joined=False), *map(_listed, found.games)]
        session.notify(Notice.DAMAGED_GAME, found.warning)
        session.run_and_publish(lambda: setattr(session.kept_games, "listed", listed))


def _holder(key: str) -> Session[Any] | None:
    """The session with this match or link. A finished match has none, unless a rematch may follow."""
    with locked():
        for link_key, session in _open_sessions.items():
            match = session.match
            if session.guests and key == link_key:
                return session
            if key == match.id and not match.forked and (session.guests or not match.game.over):
                return session
    return None


def _take_over(session: Session[Any], holder: Session[Any], spare: Match[Any]) -> None:
    """Take another session's match, with its guests, who notice nothing. It is left with `spare`."""
    match, guests, tick = holder.match, holder.guests, holder.tick
    if holder.bot:
        session.levels.setdefault(holder.bot.name, holder.bot)
    with holder.change():
        for guest in guests:
            holder.disconnect(guest)
        holder.open(spare)
        holder.announce(events.TakenOver())
    for own in session.guests if guests else ():
        session.send_away(own)
    session.open(match)
    for guest in guests:
        session.connect(guest)
        session.tick = tick  # So that a click which the guest has just made still counts.


def _listed(past: PastGame) -> wire.ListedGame:
    return wire.ListedGame(past.id, str(past), past.result != "unfinished")
