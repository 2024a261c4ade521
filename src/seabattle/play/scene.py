"""The part of a snapshot that every game has, and its words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from seabattle.play import wire
from seabattle.play.names import name_key
from seabattle.play.scoring import FRIEND, Scoring, Unpaid
from seabattle.play.why import Answer
from seabattle.sea.duel import PLAYER

if TYPE_CHECKING:
    from seabattle.play.session import Session

_UNPAID = {
    Unpaid.FROM_CODE: "it was played from code",
    Unpaid.SEEDED: "this game is dealt the same way every time",
    Unpaid.PREPARED: "this game was set up in advance",
    Unpaid.OTHER_RULES: "only the standard board and fleet pay",
    Unpaid.OWN_BOT: "only the built-in levels and friends pay",
    Unpaid.NO_MOVE: "no move was played",
    Unpaid.NOT_STORED: "the game could not be stored",
    Unpaid.PLAYED_ELSEWHERE: "the game went on in another notebook",
}
_ARRANGE = "Arrange your fleet, then press Start battle."


def game_scene(session: Session[Any], seat: int) -> wire.GameSnapshot:
    match, opponent = session.match, session.opponent
    state = wire.MatchState(
        seat=seat,
        name=opponent.name(seat),
        ready=match.ready[seat],
        touching=match.game.rules.touching,
        pace=session.preferences.pace,
        heatmap=session.choices.heatmap(seat),
        heatmaps=list(session.choices.heatmaps),
        friend=opponent.friend_state(seat),
        clock=_clock(session),
        ending=_ending(session, seat) if match.game.over else None,
        host=_host_state(session) if seat == PLAYER else None,
    )
    scene = session.kind.scene(session, seat, state)
    if match.phase == "setup":
        scene.status = _set_up_status(session, seat)
    scene.status = opponent.status(seat) or scene.status
    return scene


def _set_up_status(session: Session[Any], seat: int) -> str:
    match, foe = session.match, session.opponent.foe(seat)
    if match.ready[seat]:
        return f"Your fleet is placed. Waiting for {foe}…"
    if session.taken_over:
        return "Your game has moved to the board where it was resumed. Go on there, or start a new one here."
    if match.rules_changed and seat != PLAYER:
        return f"{foe.opening} changed a rule, so both fleets were dealt afresh. {_ARRANGE}"
    if match.clock:
        return f"{_ARRANGE} You will then have {match.clock.seconds:.0f} seconds to plan each round."
    return _ARRANGE


def _clock(session: Session[Any]) -> wire.ClockState | None:
    clock = session.match.clock
    if clock is None or session.match.game.over:
        return None
    return wire.ClockState(round(clock.left(session.scheduler.now()), 1), clock.running)


def _ending(session: Session[Any], seat: int) -> wire.Ending:
    game, foe = session.match.game, session.opponent.foe(seat)
    if game.resigned is None:
        reason = session.kind.ending_reason(game, seat, foe)
    else:
        reason = f"{'You' if game.resigned == seat else foe.opening} resigned."
    if game.winner is None:
        return wire.Ending("drawn", "Draw", reason)
    match = session.match
    if game.winner == seat and name_key(session.opponent.name(seat)) != name_key(match.names[seat]):
        return wire.Ending("won", "Victory", f"{match.names[seat]} won this game, before you joined.")
    if game.winner == seat:
        return wire.Ending("won", "Victory", reason, _points(match.scoring, seat), match.needs_name)
    return wire.Ending("lost", "Defeat", reason)


def _points(scoring: Scoring, winner: int) -> str:
    if scoring.unpaid:
        return f"No points: {_UNPAID[scoring.unpaid]}."
    beaten = "a friend" if scoring.weakest == FRIEND else scoring.weakest.title()
    halved = ", halved since the heatmap, tips or tutor were on" if scoring.helped[winner] else ""
    return f"{scoring.points(winner)} points for beating {beaten}{halved}."


def _host_state(session: Session[Any]) -> wire.HostState:
    match, answer = session.match, session.why.answer()
    why = "Working it out…" if answer else None
    if isinstance(answer, Answer):
        why = answer.text
    return wire.HostState(
        level=match.level,
        levels=list(session.choices.levels),
        paces=list(session.kind.paces),
        bot_failed=session.opponent.bot_failed,
        link=session.opponent.link.state if session.opponent.link else None,
        offer=session.offer if match.phase == "setup" else None,
        games=session.listed_games,
        under_fire=not match.against_friend and any(session.kind.computer_aims(match.game)),
        why=why,
    )
