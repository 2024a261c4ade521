"""Builds all that a notebook's game needs. A widget only shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic

from seabattle.hosting.earlier_wins import offer_earlier_wins
from seabattle.hosting.expert_memory import ExpertMemory
from seabattle.hosting.invitation import Invitation
from seabattle.hosting.leaderboard import offer_leaderboard
from seabattle.hosting.notebook_page import NotebookPage
from seabattle.hosting.resuming import Resuming
from seabattle.play import wire
from seabattle.play.building import new_session
from seabattle.play.commands import level_name
from seabattle.play.computer import Computer
from seabattle.play.dealer import Preferences
from seabattle.play.kind import G
from seabattle.play.names import DEFAULT_NAME, checked_name
from seabattle.play.new_games import add_new_game_commands
from seabattle.play.notices import Notice
from seabattle.play.playable import PlayableKind
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.wire import Command
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout, layout_under
from seabattle.store.autosave import Autosave
from seabattle.store.preferences import Recalled, remember_choices_of

OWN_SEAT, OTHER_SEAT = 0, 1
"""Where a notebook's user and their opponent sit, as `widget.game` promises."""


@dataclass(frozen=True)
class HostedGame(Generic[G]):
    session: Session[G]
    page: NotebookPage
    computer: Computer
    invitation: Invitation

    def do(self, command: Command) -> None:
        """The owner's command from Python. The computer has caught up when this returns."""
        with self.computer.waiting():
            self.session.act(OWN_SEAT, command)

    @contextmanager
    def own_turn(self) -> Iterator[None]:
        """The computer makes every move that is due, before this block and after it."""
        with self.computer.waiting():
            self.computer.finish_turn()
            yield
            self.computer.finish_turn()


def host_game(
    kind: PlayableKind[G],
    rules: BoardRules,
    recalled: Recalled,
    scheduler: Scheduler,
    *,
    level: str | Callable[..., Any],
    choices: list[Command],
    fleet: Layout | str | None,
    game: G | None,
    player: str | None,
    seed: int | None,
) -> HostedGame[G]:
    """A game against the computer, in set-up unless `game` is given. `choices` are applied first."""
    if fleet is not None and game is not None:
        raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
    name = recalled.choices.get("player", DEFAULT_NAME) if player is None else checked_name(player)
    fleets = None if fleet is None else layout_under(rules, fleet), None
    preferences = Preferences(rules, [Seat(name), Seat(level="medium")], fleets)
    session, computer = new_session(kind, preferences, scheduler, seed=seed, game=game)
    try:
        with computer.held(), session.change():
            for choice in wire.SetLevel(level_name(session, level)), *choices:
                session.act(OWN_SEAT, choice)
            session.notify(Notice.PREFERENCES, recalled.trouble)
            add_new_game_commands(session)
            Autosave(session)
            remember_choices_of(session, OWN_SEAT)
            offer_leaderboard(session)
            offer_earlier_wins(session, OWN_SEAT)
            for learner in filter(lambda each: each.learns, session.levels.values()):
                ExpertMemory(session, OWN_SEAT, learner)
            invitation = Invitation(session, OTHER_SEAT, Resuming(session, OWN_SEAT).before_second_link)
            return HostedGame(session, NotebookPage(session, OWN_SEAT), computer, invitation)
    except BaseException:
        session.close()
        raise
