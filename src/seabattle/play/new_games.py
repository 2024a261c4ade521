"""Replacing a session's match: a new game, a rematch, other rules or another opponent.

Each deals first and takes the lock afterwards, so call these outside it.
"""

from typing import Any

from seabattle.play import events, wire
from seabattle.play.match import Match
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import Question
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.duel import SEATS


def add_new_game_commands(session: Session[Any]) -> None:
    leaving = Question("Leave this game unfinished?", "Yes, new game", "Keep playing")
    session.on(
        wire.NewGame,
        lambda *_: _new_game(session),
        lambda *_: leaving if session.match.phase == "battle" else None,
    )
    session.on(wire.Rematch, lambda who, _: _rematch(session, who.own_seat))
    session.on(
        wire.Uninvite,
        lambda *_: None if session.bot else _replace(session, session.match, session.dealer.deal_preferred()),
        lambda *_: before_losing_guest(session, "Play the computer", "Yes, play the computer"),
    )


def change_rules(session: Session[Any], rules: BoardRules) -> None:
    """In set-up: deal both fleets afresh under these rules (S14)."""
    old, preferences = session.match, session.preferences
    new = session.dealer.deal_again(old, rules, (None, None), old.kind.starter(old.game), rules_changed=True)
    with session.change():
        if old.phase == "setup" and _replace(session, old, new):
            if rules.layout_key != preferences.rules.layout_key:
                preferences.fleets = None, None
            preferences.rules = rules
            session.announce(events.RulesChosen(old.game.rules))


def seat_guest(session: Session[Any], guest: Connection, help_allowed: bool | None) -> None:
    """Give a guest their seat. An earlier guest loses it, and a game against the computer makes way."""
    old, chosen, seat = session.match, session.preferences, guest.own_seat
    new = None
    if old.seats[seat].level:
        seats, fleets = list(chosen.seats), list(chosen.fleets)
        seats[seat] = Seat()
        if not old.started:  # A fleet that is still being arranged stays as it is.
            fleets[1 - seat] = old.game.layouts[1 - seat]
        new = session.dealer.deal(chosen.rules, seats, fleets)
    with session.change():
        if new:
            new.allow_help(bool(help_allowed))
            session.open(new)
        elif help_allowed is not None:
            session.match.allow_help(help_allowed)
        if earlier := session.seated(seat):
            session.send_away(earlier)
        session.match.set_ready(seat, False)
        session.connect(guest)


def joined_guest(session: Session[Any]) -> Connection | None:
    """Whoever would lose their seat if the link closed."""
    return next((guest for guest in session.guests if guest.name or guest.present), None)


def before_losing_guest(session: Session[Any], act: str, yes: str) -> Question | None:
    """The question to ask if `act` would close a link that someone has opened."""
    guest = joined_guest(session)
    if guest is None:
        return None
    return Question(f"{act}? That closes the link that {guest.name or 'your friend'} is using.", yes)


def _new_game(session: Session[Any]) -> None:
    """With the same guests, if there are any, and otherwise as the owner prefers."""
    old, chosen = session.match, session.preferences
    if not session.guests:
        _replace(session, old, session.dealer.deal_preferred())
        return
    starter = 1 - old.kind.starter(old.game) if old.started else 0
    rules = old.game.rules  # The guests agreed to these, whatever the owner's own are.
    fleets = chosen.fleets if rules.layout_key == chosen.rules.layout_key else (None, None)
    _replace(session, old, session.dealer.deal_again(old, rules, fleets, starter))


def _rematch(session: Session[Any], seat: int) -> None:
    """It begins once everyone who is connected to a seat has asked for it."""
    with session.change():
        match = session.match
        if not match.game.over:
            return
        match.set_ready(seat, True)
        agreed = all(match.seats[each].ready or not session.seated(each) for each in SEATS)
    if agreed:
        _new_game(session)


def _replace(session: Session[Any], old: Match[Any], new: Match[Any]) -> bool:
    """Nothing happens if another command has replaced `old` while `new` was being dealt."""
    with session.change():
        if session.match is old:
            session.open(new)
        return session.match is new
