"""The offer to resume a game, the list of past games, and opening one of them."""

from typing import Any

from seabattle.play import events, wire
from seabattle.play.match import Match
from seabattle.play.names import name_key
from seabattle.play.notices import Notice
from seabattle.play.screens.locking import locked
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session, open_sessions
from seabattle.sea.duel import OPPONENT, PLAYER
from seabattle.sea.errors import SeaBattleError
from seabattle.store import games
from seabattle.store.access import StoreAccess
from seabattle.store.games import PastGame
from seabattle.store.home import StoreError

MOST_LISTED = 20


class Resuming:
    def __init__(self, session: Session[Any], store: StoreAccess) -> None:
        self._session, self._store = session, store
        session.subscribe(self._hear)
        session.on(wire.ListGames, lambda *_: store.do((self, "list"), self._list))
        session.on(wire.OpenGame, lambda _, command: self.open(command.value), self._before_opening)
        store.do((self, "offer"), self._find_offer)

    def open(self, key: str) -> None:
        """As it now stands, so that an old entry cannot wind a game back. Call this outside the lock.

        `key` is a match's id or, for whatever a friend is playing now, the key of their link.
        """
        session = self._session
        match = self._find(key)
        with session.change():
            owner = _owner(key)
            if owner is None:
                session.open(match)
            elif owner is not session:
                session.take_over(owner)
            session.offer = None

    def _find(self, key: str) -> Match[Any]:
        with locked():
            owner = _owner(key)
            if owner and owner.kind is self._session.kind:
                return owner.match
        if busy := self._store.flush():
            raise StoreError(f"{busy} Try again in a moment.")
        found = games.find(id=key).games
        if not found:
            self._store.do((self, "offer"), self._find_offer)
            raise SeaBattleError("That game is no longer there to open.")
        if found[0].kind != self._session.kind.title:
            raise SeaBattleError(f"That is a game of {found[0].kind}. Open it on that game's board.")
        return found[0]._match()

    def _before_opening(self, seat: int, command: wire.OpenGame) -> Question | None:
        cost = None if command.value == self._session.match.id else self._cost_of_opening(command.value)
        return Question(f"Open that game? {cost}", "Yes, open it") if cost else None

    def _cost_of_opening(self, key: str) -> str | None:
        session = self._session
        battle, guest = session.match.phase == "battle", session.opponent.guest_name
        if session.opponent.link:
            match, owner = self._find(key), _owner(key)
            if not session.keeps_link_for(match) or (owner and owner.opponent.link):
                return f"That closes the link that you made for {guest or 'your friend'}."
            if guest and battle:
                return f"That leaves this game with {guest} unfinished."
            if guest and name_key(guest) != name_key(match.names[OPPONENT]):
                return f"{guest} would take {match.names[OPPONENT]}'s place in it."
        return (
            "This one is not being kept, so it would be lost." if battle and not session.match.kept else None
        )

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Started):
            self._session.offer = None
        elif event in (events.Renamed(PLAYER), events.TakenOver()):
            self._store.do((self, "offer"), self._find_offer)

    def _find_offer(self) -> None:
        """A friend who has joined comes first, and a link that nobody has opened comes last."""
        offers = [
            *self._open_links(joined=True),
            self._latest_if_unfinished(),
            *self._open_links(joined=False),
        ]
        offer = next(filter(None, offers), None)
        if offer != self._session.offer:
            self._session.run_and_publish(lambda: setattr(self._session, "offer", offer))

    def _open_links(self, *, joined: bool) -> list[wire.ListedGame]:
        """This player's links on other boards. They outlast running the cell again."""
        session, listed = self._session, []
        with locked():
            for other in open_sessions():
                host, friend = other.match.names[PLAYER], other.opponent
                mine = other.kind is session.kind and name_key(host) == name_key(session.preferences.name)
                if (
                    mine
                    and other is not session
                    and friend.link
                    and joined == (friend.guest_name is not None)
                ):
                    text = f"{host} against {friend.foe(PLAYER)}, whose link is still open"
                    listed.append(wire.ListedGame(friend.key, text, over=False))
        return listed

    def _latest_if_unfinished(self) -> wire.ListedGame | None:
        session = self._session
        if not session.match.kept:
            return None
        found = games.find(kind=session.kind.id, player_key=name_key(session.preferences.name), limit=1)
        session.notify(Notice.DAMAGED_GAME, found.warning)
        unfinished = [past for past in found.games if past.result == "unfinished"]
        return _listed(unfinished[0]) if unfinished else None

    def _list(self) -> None:
        found = games.find(kind=self._session.kind.id, limit=MOST_LISTED)
        links = [*self._open_links(joined=True), *self._open_links(joined=False)]
        listed = [*links, *map(_listed, found.games)]
        self._session.notify(Notice.DAMAGED_GAME, found.warning)
        self._session.run_and_publish(lambda: setattr(self._session, "listed_games", listed))


def _owner(key: str) -> Session[Any] | None:
    """A finished match has no owner, unless its friend is still there for a rematch."""
    for session in open_sessions():
        match, link = session.match, session.opponent.link
        if link and key == session.opponent.key:
            return session
        if key == match.id and not match.forked and (link or not match.game.over):
            return session
    return None


def _listed(past: PastGame) -> wire.ListedGame:
    return wire.ListedGame(past.id, str(past), past.result != "unfinished")
