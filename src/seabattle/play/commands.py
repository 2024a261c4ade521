"""What a player's commands do to a match of any kind, and the questions that come first."""

from dataclasses import replace
from typing import Any

from seabattle.play import wire
from seabattle.play.levels import Level, name_of
from seabattle.play.names import checked_name, name_key
from seabattle.play.notices import Notice
from seabattle.play.scoring import POINTS
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import ChooseHeatmap, Question, ShowTips
from seabattle.play.seat import By, Mover
from seabattle.play.session import Session
from seabattle.play.why import asked_about
from seabattle.sea.board_rules import LONGEST_SIDE
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, checked_bot, flag, one_of, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.ships import Ship


def add_commands(session: Session[Any]) -> None:
    def place(who: Connection, command: wire.Place) -> None:
        match = session.match
        match.require_placing(who.own_seat)
        match.lay(who.own_seat, with_ship_placed(match.game.layouts[who.own_seat], command))

    def shuffle(who: Connection, _: object) -> None:
        match = session.match
        match.require_placing(who.own_seat)
        layout = session.dealer.fleet(match.game.rules, who.own_seat)
        with session.change():
            match.lay(who.own_seat, layout)

    def ask_why(who: Connection, command: wire.AskWhy) -> None:
        asked = asked_about(session.match, who.own_seat, command.square, session.foe(who.own_seat))
        session.why.toggle(asked, about_square=command.square is not None)

    def set_heatmap(who: Connection, command: ChooseHeatmap) -> None:
        if isinstance(command.value, str):
            name = one_of(command.value, "heatmap, unless True or False,", session.heatmaps)
            set_help(session, who, heatmap=True, map_name=name)
        else:
            set_help(session, who, heatmap=flag(command.value, "heatmap"))

    def set_pace(_: object, command: wire.SetPace) -> None:
        session.preferences.pace = one_of(command.value, "pace", session.kind.paces)

    def allow_help(_: object, command: wire.AllowHelp) -> None:
        if not session.bot:
            session.match.allow_help(command.value)

    resigning = Question("Resign this game?", "Yes, resign", "Keep playing")
    session.on(wire.Place, place)
    session.on(wire.Shuffle, shuffle)
    session.on(wire.Lay, lambda who, command: session.match.lay(who.own_seat, command.layout))
    session.on(wire.Start, lambda who, _: session.match.start(who.own_seat, on_page=who.page))
    session.on(wire.Withdraw, lambda who, _: session.match.set_ready(who.own_seat, False))
    session.on(wire.Play, lambda who, command: session.match.play(who.own_seat, command.move, command.mover))
    session.on(
        wire.Resign,
        lambda who, _: session.match.resign(who.own_seat),
        lambda *_: resigning if session.match.phase == "battle" else None,
    )
    session.on(wire.AskWhy, ask_why)
    session.on(wire.SetName, lambda who, command: _set_name(session, who, command.value))
    session.on(wire.SetLevel, lambda _, command: _set_level(session, command.value))
    session.on(wire.SetPace, set_pace)
    session.on(ChooseHeatmap, set_heatmap)
    session.on(ShowTips, lambda who, command: set_help(session, who, tips=flag(command.value, "tips")))
    session.on(wire.AllowHelp, allow_help)


def with_ship_placed(layout: Layout, command: wire.Place) -> Layout:
    # A dragged ship can hang over any edge, and should then be told so like any other.
    row = whole_number(command.row, "row", -LONGEST_SIDE, 2 * LONGEST_SIDE)
    column = whole_number(command.column, "column", -LONGEST_SIDE, 2 * LONGEST_SIDE)
    kinds = {kind.name.lower(): kind for kind in layout.rules.fleet}
    exact = next((kind for kind in layout.rules.fleet if kind.name == command.ship), None)
    kind = exact or kinds[one_of(command.ship, "The ship", kinds)]
    return layout.replacing(Ship.lying(kind, (row, column), flag(command.across, "across")))


def mover_of(who: Connection) -> Mover:
    return Mover(By.PAGE if who.page else By.CODE)


def set_help(session: Session[Any], who: Connection, **changes: Any) -> None:
    seat, preferences = who.own_seat, session.preferences
    session.match.set_help(seat, replace(session.match.seats[seat].help, **changes))
    if who.is_owner:
        preferences.choose(seat, help=replace(preferences.seats[seat].help, **changes))


def level_name(session: Session[Any], level: Any) -> Any:
    """What `SetLevel` takes for a level's name or a bot. A user's bot takes the place of their last one."""
    if not callable(level):
        return level
    for known in session.levels.values():
        if known.bot is level:
            return known.name
    name = name_of(checked_bot(level, "level"))
    if name in POINTS:
        name = f"my {name}"
    session.levels = {each: known for each, known in session.levels.items() if known.built_in}
    session.levels[name] = Level(name, level)
    return name


def _set_level(session: Session[Any], name: str) -> None:
    level = one_of(name, "level, unless it is a bot,", session.levels)
    for seat in SEATS:
        if session.match.seats[seat].level:
            session.match.seat_bot(seat, level)
        if session.preferences.seats[seat].level:
            session.preferences.choose(seat, level=level)
    session.notify(Notice.BOT_MISSING, None)


def _set_name(session: Session[Any], who: Connection, given: str) -> None:
    match, seat, name = session.match, who.own_seat, checked_name(given)
    first_win = who.is_owner and match.needs_name(seat)
    if match.phase != "setup" and who.name and not first_win:
        raise SeaBattleError("A name can change only during set-up.")
    other = match.seats[1 - seat].name
    if name_key(name) == name_key(other):
        raise SeaBattleError(f"The other player is called {other}. Choose another name.")
    who.name = name
    if who.is_owner:
        session.preferences.choose(seat, name=name)
    if first_win or not match.game.over:  # Someone who joins after the end did not play that game.
        match.rename(seat, name)
