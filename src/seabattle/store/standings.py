"""The monthly table of points, and its screen."""

from datetime import date, datetime
from typing import NamedTuple

from seabattle.play.names import name_key
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Screen
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.errors import listed
from seabattle.store.database import BRIEFLY, transaction
from seabattle.store.home import StoreError


class Standing(NamedTuple):
    name: str
    points: int
    wins: int


Tables = dict[str, list[Standing]]
"""By month, as in "2026-12", the latest first."""


def monthly_tables(wait: float = BRIEFLY) -> Tables:
    """A win whose row is damaged is left out."""
    months: dict[str, dict[str, Standing]] = {}
    with transaction(wait=wait) as store:
        wins = store.execute(
            "SELECT updated, winner, points FROM games WHERE points > 0 ORDER BY updated DESC"
        )
        for updated, name, points in wins:
            try:
                month, key, paid = f"{datetime.fromisoformat(updated):%Y-%m}", name_key(name), int(points)
            except (ValueError, TypeError, AttributeError):
                continue
            table = months.setdefault(month, {})
            so_far = table.get(key, Standing(name, 0, 0))
            table[key] = Standing(so_far.name, so_far.points + paid, so_far.wins + 1)
    return {
        month: sorted(table.values(), key=lambda standing: (-standing.points, name_key(standing.name)))
        for month, table in months.items()
    }


def this_month(tables: Tables) -> list[Standing]:
    return tables.get(f"{date.today():%Y-%m}", [])


def champions(tables: Tables) -> Tables:
    """For each past month, all who tied at the top."""
    return {
        month: [standing for standing in table if standing.points == table[0].points]
        for month, table in tables.items()
        if month < f"{date.today():%Y-%m}"
    }


class Refresh(Command, tag="refresh"):
    slow = True


class LeaderboardSnapshot(Snapshot, tag="leaderboard", kw_only=True):
    table: list[tuple[int, str, int, int]]
    """Place, player, wins and points."""
    champions: list[tuple[str, str, int]]
    """Month, players and points."""


class LeaderboardScreen(Screen):
    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.on(Refresh, lambda *_: self.refresh())
        self.refresh()

    def refresh(self) -> None:
        try:
            tables, notices = monthly_tables(), []
        except StoreError as trouble:
            tables, notices = {}, [str(trouble)]
        with self.change():
            self._tables, self._notices = tables, notices

    def scene(self, seat: int) -> LeaderboardSnapshot:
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
            champions=[
                (
                    f"{date.fromisoformat(f'{month}-01'):%B %Y}",
                    listed(each.name for each in tied),
                    tied[0].points,
                )
                for month, tied in champions(self._tables).items()
            ],
        )
