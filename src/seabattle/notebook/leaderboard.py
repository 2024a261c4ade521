"""The Leaderboard's screen: the points of every player, this month and before."""

from datetime import date

from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.errors import listed
from seabattle.store.database import StoreError
from seabattle.store.games import Tables, champion_rows, monthly_tables, this_month


class Refresh(Command, tag="refresh"):
    pass


class LeaderboardSnapshot(Snapshot, tag="leaderboard", kw_only=True):
    table: list[tuple[int, str, int, int]]
    """Place, player, wins and points."""
    champions: list[tuple[str, str, int]]
    """Month, players and points."""


class StoreScreen(Screen):
    """Shows what is in the store, and sends itself `Refresh` at every visit."""

    def __init__(self, scheduler: Scheduler, player: str) -> None:
        super().__init__(scheduler)
        self.revisit(player)

    def revisit(self, player: str) -> None:
        self.player = player
        self.act(Refresh())


class LeaderboardScreen(StoreScreen):
    def _read_store(self, *_: object) -> tuple[Tables, list[str]]:
        try:
            return monthly_tables(), []
        except StoreError as trouble:
            return {}, [str(trouble)]

    @on(Refresh, prepare=_read_store)
    def refresh(self, who: Connection, _: object, found: tuple[Tables, list[str]]) -> None:
        self._tables, self._notices = found

    def scene(self, who: Connection) -> LeaderboardSnapshot:
        table = this_month(self._tables)
        scores = [standing.points for standing in table]
        leaders = [standing.name for standing in table if standing.points == scores[0]]
        lead = "No points yet. Win a game to begin."
        if leaders:
            lead = f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}."
        return LeaderboardSnapshot(
            rows=0,
            cols=0,
            status=f"{date.today():%B %Y}: {lead}",
            notices=self._notices,
            table=[(scores.index(points) + 1, name, wins, points) for name, points, wins in table],
            champions=champion_rows(self._tables),
        )
