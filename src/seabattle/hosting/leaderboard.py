"""The Leaderboard's screen: the points of every player, and the progress of one."""

from datetime import date
from typing import Any

from seabattle.hosting.progress import GradedGame, Progress, grade, latest_views, progress
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command, Snapshot
from seabattle.play.session import Session
from seabattle.sea.errors import listed
from seabattle.sea_battle.page.drill import DrillScreen
from seabattle.sea_battle.view import View
from seabattle.store.database import StoreError
from seabattle.store.games import Tables, champions, monthly_tables, this_month


class OpenLeaderboard(Command, tag="leaderboard"):
    slow = True


class Refresh(Command, tag="refresh"):
    slow = True


class Practise(Command, tag="practise"):
    slow = True
    value: str


class LeaderboardSnapshot(Snapshot, tag="leaderboard", kw_only=True):
    table: list[tuple[int, str, int, int]]
    """Place, player, wins and points."""
    champions: list[tuple[str, str, int]]
    """Month, players and points."""
    player: str
    progress: Progress


class LeaderboardScreen(Screen):
    def __init__(self, scheduler: Scheduler, player: str) -> None:
        super().__init__(scheduler)
        self._player = player
        self.on(Refresh, lambda *_: self.refresh())
        self.on(
            Practise, lambda who, command: self.open_subscreen(who, DrillScreen(scheduler, command.value))
        )
        self.refresh()

    def refresh(self) -> None:
        tables: Tables = {}
        views: list[View] = []
        try:
            tables, views, notices = monthly_tables(), latest_views(self._player), []
        except StoreError as trouble:
            notices = [str(trouble)]
        with self.change():
            self._tables, self._views, self._notices = tables, views, notices

    def scene(self, connection: Connection) -> LeaderboardSnapshot:
        table = this_month(self._tables)
        scores = [standing.points for standing in table]
        leaders = [standing.name for standing in table if standing.points == scores[0]]
        lead = "No points yet. Win a game to begin."
        if leaders:
            lead = f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}."
        found = [
            self.background.get(f"game {number}", grade, view) for number, view in enumerate(self._views)
        ]
        return LeaderboardSnapshot(
            rows=0,
            cols=0,
            status=f"{date.today():%B %Y}: {lead}",
            notices=self._notices,
            table=[(scores.index(points) + 1, name, wins, points) for name, points, wins in table],
            champions=[
                (
                    f"{date.fromisoformat(f'{month}-01'):%B %Y}",
                    listed(each.name for each in tied),
                    tied[0].points,
                )
                for month, tied in champions(self._tables).items()
            ],
            player=self._player,
            progress=progress([game for game in found if isinstance(game, GradedGame)], len(found)),
        )


def offer_leaderboard(session: Session[Any]) -> None:
    def open_leaderboard(who: Connection, _: object) -> None:
        session.open_subscreen(who, LeaderboardScreen(session.scheduler, who.name))

    session.on(OpenLeaderboard, open_leaderboard)
