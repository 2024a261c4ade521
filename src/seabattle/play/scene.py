"""The part of a player's snapshot that both battles have, and its words."""

from collections.abc import Callable
from typing import Any

from seabattle.play import wire
from seabattle.play.battle import BattleSession, WhyThere
from seabattle.play.kind import G
from seabattle.play.match import FRIEND, Foe, Match, Unpaid, name_key
from seabattle.screens.screen import Connection

_UNPAID = {
    Unpaid.FROM_CODE: "it was played from code",
    Unpaid.SEEDED: "this game is dealt the same way every time",
    Unpaid.PREPARED: "this game was set up in advance",
    Unpaid.OTHER_RULES: "only the standard rules pay",
    Unpaid.OWN_BOT: "only the built-in levels and friends pay",
    Unpaid.NO_MOVE: "no move was played",
    Unpaid.NOT_STORED: "the game could not be stored",
    Unpaid.PLAYED_ELSEWHERE: "the game went on in another notebook",
}
_ARRANGE = "Arrange your fleet, then press Start battle."
_STOOD_IN = "The computer finished this game while you were away, so it earns you no points."
_HALVED = ", halved since you used the heatmap, tips, tutor, Analyser or an overlay"
_BOT_TROUBLE = {
    "slow": "is still thinking. You can wait, choose another level, or start a new game.",
    "failed": "could not move. Press Try again, or choose another level.",
}


def battle_state(
    session: BattleSession[G], who: Connection, reason: Callable[[G, int, Foe], str]
) -> wire.MatchState:
    """`reason(game, seat, foe)` says how a game that was played out ended."""
    state, seat = session.match_state(who), who.own_seat
    state.pace, state.rematch = session.computer.pace, not session.in_a_room
    state.friend, state.clock = _friend_state(session, 1 - seat), _clock(session)
    state.ending = _ending(session, who, reason) if session.match.game.over else None
    state.host = _host_state(session, seat) if who.is_owner else None
    return state


def urgent_status(session: BattleSession[Any], who: Connection) -> str | None:
    """Words that matter more than the news of the game, if there are any."""
    match, foe = session.match, session.foe(who.own_seat)
    if not who.name:
        return f"{foe.opening} has invited you to a game. Give your name to join."
    if session.bot and session.computer.trouble and who.is_owner:
        return f"{session.bot.title} {_BOT_TROUBLE[session.computer.trouble]}"
    if match.phase == "setup":
        return _set_up_status(session, who)
    if match.phase == "over" and match.seats[who.own_seat].stood_in:
        return _STOOD_IN
    if match.phase == "over" or session.bot:
        return None
    other = session.seated(1 - who.own_seat)
    if other is None and who.is_owner:
        return f"To go on with {foe}, press Invite a friend and send the new link."
    if who.seat in match.waiting_for:
        return None
    if other and not other.name:
        return f"Waiting for {foe} to open the new link…"
    if not other or not (other.present or other.is_owner):
        return f"Waiting for {foe}, who is not connected. The same link leads back to the game."
    return None


def _set_up_status(session: BattleSession[Any], who: Connection) -> str:
    match, foe = session.match, session.foe(who.own_seat)
    if match.seats[who.own_seat].ready:
        return f"Your fleet is placed. Waiting for {foe}…"
    if who.is_owner and session.kept_games.warning:
        return session.kept_games.warning
    if session.bot and not who.is_owner:
        return f"You are playing the computer. {_ARRANGE}"
    if match.rules_changed and not who.is_owner:
        return f"{foe.opening} changed a rule, so both fleets were dealt afresh. {_ARRANGE}"
    if match.clock:
        return f"{_ARRANGE} You will then have {match.clock.seconds:.0f} seconds to plan each round."
    return _ARRANGE


def _friend_state(session: BattleSession[Any], seat: int) -> wire.FriendState | None:
    match, friend = session.match, session.seated(seat)
    if match.seats[seat].level:
        name = match.seats[seat].name
        return wire.FriendState(name, False, True, "away, so the computer is playing") if name else None
    present = bool(friend and friend.present)
    notes = ["connected" if present else "not connected"]
    if match.seats[seat].ready:
        notes.append("fleet placed" if match.phase == "setup" else "wants a rematch")
    if match.phase == "battle" and match.kind.simultaneous and seat not in match.waiting_for:
        notes.append("orders sent")
    joined = friend.name if friend else ""
    return wire.FriendState(joined or match.seats[seat].name, present, bool(joined), ", ".join(notes))


def _clock(session: BattleSession[Any]) -> wire.ClockState | None:
    clock = session.match.clock
    if clock is None or session.match.game.over:
        return None
    return wire.ClockState(round(clock.left(session.scheduler.now()), 1), clock.running)


def _ending(
    session: BattleSession[G], who: Connection, played_out: Callable[[G, int, Foe], str]
) -> wire.Ending:
    match, seat = session.match, who.own_seat
    game, foe, winner = match.game, session.foe(seat), match.seats[seat].name
    if match.seats[seat].stood_in:
        return wire.Ending("drawn", "Game over", _STOOD_IN)
    if game.resigned is None:
        reason = played_out(game, seat, foe)
    else:
        reason = f"{'You' if game.resigned == seat else foe.opening} resigned."
    if game.winner is None:
        return wire.Ending("drawn", "Draw", reason)
    if game.winner != seat:
        return wire.Ending("lost", "Defeat", reason)
    if name_key(who.name) != name_key(winner):
        return wire.Ending("won", "Victory", f"{winner} won this game, before you joined.")
    return wire.Ending("won", "Victory", reason, _points(match, seat), match.needs_name(seat))


def _points(match: Match[Any], winner: int) -> str:
    scoring = match.scoring
    if scoring.unpaid:
        return f"No points: {_UNPAID[scoring.unpaid]}."
    if match.write_failed:
        return f"No points yet: {_UNPAID[Unpaid.NOT_STORED]}. It is being tried again."
    beaten = "a friend" if scoring.weakest == FRIEND else scoring.weakest.title()
    halved = _HALVED if scoring.helped[winner] else ""
    return f"{scoring.points(winner)} points for beating {beaten}{halved}."


def _host_state(session: BattleSession[Any], seat: int) -> wire.HostState:
    match, kept, answer = session.match, session.kept_games, session.why_on_show(seat)
    why = "Working it out…" if answer else None
    if isinstance(answer, WhyThere):
        why = answer.text
    return wire.HostState(
        level=match.level or session.preferences.level,
        levels=list(session.computer.levels),
        paces=list(match.kind.paces),
        bot_failed=session.computer.trouble == "failed",
        link=next((guest.link for guest in session.guests), None),
        offer=kept.offer if match.phase == "setup" else None,
        games=kept.listed,
        earlier_wins=kept.earlier_wins,
        under_fire=bool(match.level) and any(match.kind.aims(match.game, 1 - seat)),
        unkept=_unkept(match),
        why=why,
    )


def _unkept(match: Match[Any]) -> str:
    if match.forked or not match.started:
        return ""
    if not match.is_saved:
        why = "was set up in advance" if match.prepared else "is dealt the same way every time"
        return f"This game is not kept, because it {why}."
    return "" if match.used_on_page else "This game is not kept, because it has been played only from code."
