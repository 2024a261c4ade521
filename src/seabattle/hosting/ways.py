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
from seabattle.play.computer import Computer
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


def offer_ways(session: Session[Any], computer: Computer | None = None, behind: tuple[str, ...] = ()) -> None:
    """`behind` are the games that this one was opened over. Close is the way to those."""

    def ways() -> dict[str, Way]:
        match = session.match
        if not (match.level or match.game.over):  # A friend is waiting, and their move would close it.
            return {}
        here = () if match.kind is HUNT and not day_of(match) else (match.kind.id,)
        trail = (*behind, *here)
        found = {kind.id: way(partial(_open_game, session, kind, trail)) for kind in BATTLES}
        found[HUNT.id] = way(partial(_open_daily_hunt, session, trail))
        found["drill"] = way(lambda who: session.open_subscreen(who, DrillScreen(session.scheduler)))
        if match.started and KINDS[match.kind.id].analyser:
            found["analyse"] = way(partial(_analyse_in_battle, session), partial(_before_analysing, session))
        return {name: each for name, each in found.items() if name not in trail}

    def way(go: Callable[[Connection], None], question: Callable[[], Question | None] = lambda: None) -> Way:
        def after_computer(who: Connection) -> None:
            """Its next shot would close what is about to open."""
            if computer and session.preferences.pace == "normal" and session.match.phase == "battle":
                with computer.waiting():
                    computer.finish_turn()
            go(who)

        return Way(after_computer, question)

    def hear(event: events.Event) -> None:
        if isinstance(event, events.SubscreenOpened) and isinstance(event.screen, ReplayScreen):
            offer_ways_from_replay(event.screen, (*behind, session.kind.id))

    session.offer_ways(ways)
    session.subscribe(hear)


def offer_ways_from_replay(replay: ReplayScreen[Any], behind: tuple[str, ...] = ()) -> None:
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


def _open_game(screen: Screen, kind: PlayableKind[Any], trail: tuple[str, ...], who: Connection) -> None:
    rules = kind.remembered_rules(recall().choices)
    _open_hosted(screen, who, _host(screen, kind, rules, who.name, "medium", None), trail)


def _open_daily_hunt(screen: Screen, trail: tuple[str, ...], who: Connection) -> None:
    page = HuntPage.daily(date.today(), screen.scheduler, who.name)
    offer_ways(page.session, behind=(*trail, HUNT.id))
    screen.open_subscreen(who, page.session, page)


def _play_on(replay: ReplayScreen[Any], trail: tuple[str, ...], who: Connection) -> None:
    """It is a prepared game, so it pays nothing and is not stored."""
    game, level = replay.kind.game_after(replay.game, replay.step), replay.levels[1 - OWN_SEAT]
    player = recall().choices.get("player", DEFAULT_NAME) if who.name in ("", DEFAULT_NAME) else who.name
    if replay.kind is HUNT:
        page = HuntPage.going_on(game, replay.scheduler, player)
        offer_ways(page.session, behind=trail)
        replay.open_subscreen(who, page.session, page)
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


def _open_hosted(screen: Screen, who: Connection, hosted: HostedGame[Any], trail: tuple[str, ...]) -> None:
    offer_ways(hosted.session, hosted.computer, trail)
    leaving = partial(before_losing_guest, hosted.session, "Close this game", "Yes, close it")
    screen.open_subscreen(who, hosted.session, hosted.page, leaving)
    hosted.session.run_and_publish()  # It may be the computer's turn.


def _analyse(screen: Screen, who: Connection, view: object) -> None:
    if analyser := kind_of_view(view).analyser:
        screen.open_subscreen(who, analyser(view, screen.scheduler))


def _analyse_in_battle(session: Session[Any], who: Connection) -> None:
    with session.change():
        session.match.note_help(OWN_SEAT)
        _analyse(session, who, session.match.game.view(OWN_SEAT))


def _before_analysing(session: Session[Any]) -> Question | None:
    match = session.match
    if match.kind is HUNT:
        return before_help(session)
    if match.game.over or match.scoring.voided or match.scoring.helped[OWN_SEAT]:
        return None
    return Question("The Analyser is help, so it halves the points for this game.", "Open it anyway")
