"""The offer to resume a game, the list of past games, and opening one of them."""

from typing import Any

from seabattle.play import events, wire
from seabattle.play.match import Match
from seabattle.play.names import name_key
from seabattle.play.notices import Notice
from seabattle.play.session import Session, open_sessions
from seabattle.screens.locking import locked
from seabattle.screens.wire import Question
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

    def open(self, id: str) -> None:
        """As it now stands, so that an old entry cannot wind a game back. Call this outside the lock."""
        session = self._session
        match = self._find(id)
        with session.change():
            owner = _owner(id)
            if owner is None:
                session.open(match)
            elif owner is not session:
                session.take_over(owner)

    def _find(self, id: str) -> Match[Any]:
        with locked():
            owner = _owner(id)
            if owner and owner.kind is self._session.kind:
                return owner.match
        if busy := self._store.flush():
            raise StoreError(f"{busy} Try again in a moment.")
        found = games.find(id=id).games
        if not found:
            raise SeaBattleError("That game is no longer in the store.")
        if found[0].kind != self._session.kind.title:
            raise SeaBattleError(f"That is a game of {found[0].kind}. Open it in that game's widget.")
        return found[0]._match()

    def _before_opening(self, seat: int, command: wire.OpenGame) -> Question | None:
        session = self._session
        if not session.opponent.link or command.value == session.match.id:
            return None
        match, owner, guest = self._find(command.value), _owner(command.value), session.opponent.guest_name
        if not session.keeps_link_for(match) or (owner and owner.opponent.link):
            cost = f"That closes the link that you made for {guest or 'your friend'}."
        elif guest and session.match.phase == "battle":
            cost = f"That leaves this game with {guest} unfinished."
        elif guest and name_key(guest) != name_key(match.names[OPPONENT]):
            cost = f"{guest} would take {match.names[OPPONENT]}'s place in it."
        else:
            return None
        return Question(f"Open that game? {cost}", "Yes, open it")

    def _hear(self, event: events.Event) -> None:
        session = self._session
        opened = isinstance(event, events.Opened) and session.match.phase != "setup"
        if isinstance(event, events.Started) or opened:
            session.offer = None
        elif event in (events.Renamed(PLAYER), events.TakenOver()):
            self._store.do((self, "offer"), self._find_offer)

    def _find_offer(self) -> None:
        offer = self._game_with_a_link() or self._latest_if_unfinished()
        if offer != self._session.offer:
            self._session.run_and_publish(lambda: setattr(self._session, "offer", offer))

    def _game_with_a_link(self) -> wire.ListedGame | None:
        """A friend is still there when the cell is run again, though the game may not be stored yet."""
        session = self._session
        with locked():
            for other in open_sessions():
                match = other.match
                mine = name_key(match.names[PLAYER]) == name_key(session.preferences.name)
                if other is not session and other.kind is session.kind and mine and other.opponent.link:
                    foe = other.opponent.foe(PLAYER)
                    text = f"{match.names[PLAYER]} against {foe}, whose link is still open"
                    return wire.ListedGame(match.id, text, over=False)
        return None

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
        listed = list(map(_listed, found.games))
        self._session.notify(Notice.DAMAGED_GAME, found.warning)
        self._session.run_and_publish(lambda: setattr(self._session, "listed_games", listed))


def _owner(id: str) -> Session[Any] | None:
    """A finished match, or a copy that is not kept, has no owner unless its friend is still there."""
    for session in open_sessions():
        match = session.match
        if match.id == id and (session.opponent.link or (match.kept and not match.game.over)):
            return session
    return None


def _listed(past: PastGame) -> wire.ListedGame:
    return wire.ListedGame(past.id, str(past), past.result != "unfinished")
