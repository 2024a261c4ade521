"""Ways onward from a board or a replay, with no code. Each opens over it, and Close leads back."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from seabattle.games import BATTLES, KINDS, kind_of_view
from seabattle.hosting.hosted_game import OWN_SEAT, HostedGame, host_game
from seabattle.hosting.hosted_hunt import HuntPage, before_help
from seabattle.hosting.past_hunts import day_of
from seabattle.play import events
from seabattle.play.names import DEFAULT_NAME
from seabattle.play.new_games import before_losing_guest
from seabattle.play.playable import PlayableKind
from seabattle.play.replay import ReplayScreen
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.screen import Screen, Way
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea_battle.hunt.kind import HUNT
from seabattle.sea_battle.page.drill import DrillScreen
from seabattle.store.preferences import recall

Trail = tuple[str, ...]
"""The games that a screen was opened over. Close is the way to those, so they are not offered again."""


def offer_ways_from_game(hosted: HostedGame[Any], behind: Trail = ()) -> None:
    session = hosted.session

    def after_computer(way: Way, who: Connection) -> None:
        """Its next shot would close what is about to open."""
        if session.preferences.pace == "normal" and session.match.phase == "battle":
            with hosted.computer.waiting():
                hosted.computer.finish_turn()
        way.go(who)

    def ways() -> dict[str, Way]:
        if not (session.bot or session.match.game.over):  # A friend's next move would close it.
            return {}
        found = _ways_from(session, (*behind, session.kind.id), partial(_before_halving, session))
        return {name: Way(partial(after_computer, way), way.question) for name, way in found.items()}

    _offer(session, ways, behind)


def offer_ways_from_hunt(page: HuntPage, behind: Trail = ()) -> None:
    def ways() -> dict[str, Way]:
        trail = (*behind, HUNT.id) if day_of(page.session.match) else behind
        return _ways_from(page.session, trail, partial(before_help, page.session))

    _offer(page.session, ways, behind)


def offer_ways_from_replay(replay: ReplayScreen[Any], behind: Trail = ()) -> None:
    def ways() -> dict[str, Way]:
        found, view = {}, replay.view(replay.seat)
        if replay.step == len(replay.game.moves) and replay.game.resigned is None:
            return {}
        if KINDS[replay.kind.id].analyser:
            found["analyse"] = Way(lambda who: _analyse(replay, who, view))
        if replay.seat == OWN_SEAT:
            found["play on"] = Way(partial(_play_on, replay, behind))
        return found

    replay.offer_ways(ways)


def _offer(session: Session[Any], ways: Callable[[], dict[str, Way]], behind: Trail) -> None:
    def hear(event: events.Event) -> None:
        if isinstance(event, events.SubscreenOpened) and isinstance(event.screen, ReplayScreen):
            offer_ways_from_replay(event.screen, (*behind, session.kind.id))

    session.offer_ways(ways)
    session.subscribe(hear)


def _ways_from(
    session: Session[Any], trail: Trail, before_analysing: Callable[[], Question | None]
) -> dict[str, Way]:
    found = {kind.id: Way(partial(_open_game, session, kind, trail)) for kind in BATTLES}
    found[HUNT.id] = Way(partial(_open_daily_hunt, session, trail))
    found["drill"] = Way(lambda who: session.open_subscreen(who, DrillScreen(session.scheduler)))
    if session.match.started and KINDS[session.kind.id].analyser:
        found["analyse"] = Way(partial(_analyse_in_battle, session), before_analysing)
    return {name: way for name, way in found.items() if name not in trail}


def _open_game(screen: Screen, kind: PlayableKind[Any], trail: Trail, who: Connection) -> None:
    rules = kind.remembered_rules(recall().choices)
    _open_hosted(screen, who, _host(screen, kind, rules, who.name, "medium", None), trail)


def _open_daily_hunt(screen: Screen, trail: Trail, who: Connection) -> None:
    _open_hunt(screen, who, HuntPage.daily(date.today(), screen.scheduler, who.name), (*trail, HUNT.id))


def _play_on(replay: ReplayScreen[Any], trail: Trail, who: Connection) -> None:
    """It is a prepared game, so it pays nothing and is not stored."""
    game, level = replay.kind.game_after(replay.game, replay.step), replay.levels[1 - OWN_SEAT]
    player = recall().choices.get("player", DEFAULT_NAME) if who.name in ("", DEFAULT_NAME) else who.name
    if replay.kind is HUNT:
        _open_hunt(replay, who, HuntPage.going_on(game, replay.scheduler, player), trail)
        return
    assert isinstance(replay.kind, PlayableKind)
    bot = "medium" if level is None else level.name if level.name in replay.kind.bots() else level.bot
    _open_hosted(replay, who, _host(replay, replay.kind, game.rules, player, bot, game), trail)


def _host(
    screen: Screen, kind: PlayableKind[Any], rules: Any, player: str, level: Any, game: Any
) -> HostedGame[Any]:
    return host_game(
        kind,
        rules,
        recall(),
        screen.scheduler,
        level=level,
        choices=[],
        fleet=None,
        game=game,
        player=player,
        seed=None,
    )


def _open_hosted(screen: Screen, who: Connection, hosted: HostedGame[Any], trail: Trail) -> None:
    offer_ways_from_game(hosted, trail)
    leaving = partial(before_losing_guest, hosted.session, "Close this game", "Yes, close it")
    screen.open_subscreen(who, hosted.session, hosted.page, leaving)
    hosted.session.run_and_publish()  # It may be the computer's turn.


def _open_hunt(screen: Screen, who: Connection, page: HuntPage, trail: Trail) -> None:
    offer_ways_from_hunt(page, trail)
    screen.open_subscreen(who, page.session, page, page.before_closing)


def _analyse(screen: Screen, who: Connection, view: object) -> None:
    if analyser := kind_of_view(view).analyser:
        screen.open_subscreen(who, analyser(view, screen.scheduler))


def _analyse_in_battle(session: Session[Any], who: Connection) -> None:
    with session.change():
        session.match.note_help(OWN_SEAT)
        _analyse(session, who, session.match.game.view(OWN_SEAT))


def _before_halving(session: Session[Any]) -> Question | None:
    match = session.match
    if match.game.over or match.scoring.voided or match.scoring.helped[OWN_SEAT]:
        return None
    return Question("The Analyser is help, so it halves the points for this game.", "Open it anyway")
