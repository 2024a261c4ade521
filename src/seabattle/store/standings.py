"""The monthly table, as a page is shown it."""

from datetime import date

from seabattle.sea.errors import listed
from seabattle.store.games import Standing, monthly_tables
from seabattle.store.home import reported_on
from seabattle.table.host import Host, Json


def this_month(tables: dict[str, list[Standing]]) -> list[Standing]:
    return tables.get(f"{date.today():%Y-%m}", [])


def champions(tables: dict[str, list[Standing]]) -> dict[str, list[Standing]]:
    """For each past month, all who tied at the top."""
    return {
        month: [standing for standing in table if standing.points == table[0].points]
        for month, table in tables.items()
        if month < f"{date.today():%Y-%m}"
    }


class Standings(Host):
    def _scene(self, seat: int) -> Json:
        tables, self.notice = {}, None
        with reported_on(self):
            tables = monthly_tables()
        table = this_month(tables)
        scores = [standing.points for standing in table]
        leaders = [standing.name for standing in table if standing.points == scores[0]]
        lead = (
            f"{listed(leaders)} lead{'s' * (len(leaders) == 1)}."
            if table
            else "No points yet. Win a game to begin."
        )
        return {
            "game": "leaderboard",
            "rows": 0,
            "cols": 0,
            "status": f"{date.today():%B %Y}: {lead}",
            "table": [[scores.index(points) + 1, name, wins, points] for name, points, wins in table],
            "champions": [
                [
                    f"{date.fromisoformat(f'{month}-01'):%B %Y}",
                    listed(each.name for each in tied),
                    tied[0].points,
                ]
                for month, tied in champions(tables).items()
            ],
        }
