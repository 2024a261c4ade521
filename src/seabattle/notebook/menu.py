"""The menu of a board or a replay. Each item opens another screen over it, and Close leads back."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from seabattle.armada.kind import ARMADA
from seabattle.notebook.game import OTHER_SEAT, OWN_SEAT, NotebookArmada, NotebookGame, NotebookSeaBattle
from seabattle.notebook.hunt import NotebookHunt, day_of
from seabattle.play.kind import GameKind
from seabattle.play.players import DEFAULT_NAME
from seabattle.play.replay import ReplayScreen
from seabattle.play.session import Session
from seabattle.play.wire import SetBot
from seabattle.screens.connection import Connection
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Event, MenuItem, Screen, SubscreenOpened
from seabattle.screens.wire import Question
from seabattle.sea_battle.hunt import HUNT, practice_hunt
from seabattle.sea_battle.kind import SEA_BATTLE
from seabattle.sea_battle.page.analyser import AnalyserScreen
from seabattle.sea_battle.page.drill import DrillScreen
from seabattle.sea_battle.view import View
from seabattle.store.preferences import recall

GAMES: dict[GameKind[Any], type[NotebookGame[Any]]] = {SEA_BATTLE: NotebookSeaBattle, ARMADA: NotebookArmada}
Menu = dict[str, MenuItem]
Beneath = tuple[str, ...]
"""The games that a screen was opened over. Close leads to those, so they are not offered again."""


def add_game_menu(game: NotebookGame[Any], beneath: Beneath = ()) -> None:
    def menu() -> Menu:
        if not (game.bot or game.match.game.over):  # A friend's next move would close it.
            return {}
        return _items(game, (*beneath, game.kind.id), partial(_before_halving, game))

    _add(game, menu, beneath)


def add_hunt_menu(hunt: NotebookHunt, beneath: Beneath = ()) -> None:
    def menu() -> Menu:
        return _items(hunt, (*beneath, HUNT.id) if day_of(hunt.match) else beneath, hunt.before_help)

    _add(hunt, menu, beneath)


def add_replay_menu(replay: ReplayScreen[Any], beneath: Beneath = ()) -> None:
    def menu() -> Menu:
        items, view = {}, replay.view(replay.seat)
        if replay.step == len(replay.game.moves) and replay.game.resigned is None:
            return {}
        if isinstance(view, View):
            items["analyse"] = MenuItem(lambda _: AnalyserScreen(view, replay.scheduler))
        if replay.seat == OWN_SEAT:
            items["play on"] = MenuItem(partial(_play_on, replay, beneath))
        return items

    replay.menu = menu


def _add(session: Session[Any], menu: Callable[[], Menu], beneath: Beneath) -> None:
    def hear(event: Event) -> None:
        if isinstance(event, SubscreenOpened) and isinstance(event.screen, ReplayScreen):
            add_replay_menu(event.screen, (*beneath, session.kind.id))

    session.menu = menu
    session.subscribe(hear)


def _items(session: Session[Any], beneath: Beneath, before_analysing: Callable[[], Question | None]) -> Menu:
    scheduler, match = session.scheduler, session.match
    items = {kind.id: MenuItem(partial(_new_game, scheduler, kind, beneath)) for kind in GAMES}
    items[HUNT.id] = MenuItem(partial(_daily_hunt, scheduler, beneath))
    items["drill"] = MenuItem(lambda _: DrillScreen(scheduler))
    if match.started and isinstance(view := match.game.view(OWN_SEAT), View):
        note_help = partial(match.note_help, OWN_SEAT)
        items["analyse"] = MenuItem(lambda _: AnalyserScreen(view, scheduler), before_analysing, note_help)
    return {name: item for name, item in items.items() if name not in beneath}


def _new_game(scheduler: Scheduler, kind: GameKind[Any], beneath: Beneath, who: Connection) -> Screen:
    game = GAMES[kind](kind.remembered_rules(recall().choices), scheduler, player=who.name)
    add_game_menu(game, beneath)
    return game


def _daily_hunt(scheduler: Scheduler, beneath: Beneath, who: Connection) -> Screen:
    hunt = NotebookHunt.daily(date.today(), scheduler, who.name)
    add_hunt_menu(hunt, (*beneath, HUNT.id))
    return hunt


def _play_on(replay: ReplayScreen[Any], beneath: Beneath, who: Connection) -> Screen:
    """It is a prepared game, so it pays nothing and is not stored."""
    position, level = replay.kind.game_after(replay.game, replay.step), replay.levels[OTHER_SEAT]
    player = recall().choices.get("player", DEFAULT_NAME) if who.name in ("", DEFAULT_NAME) else who.name
    if replay.kind is HUNT:
        hunt = NotebookHunt(practice_hunt(position, player), replay.scheduler)
        add_hunt_menu(hunt, beneath)
        return hunt
    bot = "medium" if level is None else level.name if level.name in replay.kind.bots() else level.bot
    game = GAMES[replay.kind](
        position.rules, replay.scheduler, choices=[SetBot(bot)], game=position, player=player
    )
    add_game_menu(game, beneath)
    return game


def _before_halving(session: Session[Any]) -> Question | None:
    match = session.match
    if match.game.over or match.scoring.voided or match.scoring.helped[OWN_SEAT]:
        return None
    return Question("The Analyser is help, so it halves the points for this game.", "Open it anyway")
