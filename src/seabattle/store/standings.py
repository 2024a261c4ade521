"""The monthly table of points."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from seabattle.play.names import name_key
from seabattle.store.database import BRIEFLY
from seabattle.store.writer import reading


class Standing(NamedTuple):
    name: str
    points: int
    wins: int


Tables = dict[str, list[Standing]]
"""By month, as in "2026-12", the latest first."""


def monthly_tables(wait: float = BRIEFLY) -> Tables:
    with reading(wait) as store:
        return tables_of(
            store.execute("SELECT updated, winner, points FROM games WHERE points > 0 ORDER BY updated DESC")
        )


def tables_of(wins: Iterable[tuple[str, str, int]]) -> Tables:
    """From the time, the winner and the points of each win, the latest first. A damaged one is left out."""
    months: dict[str, dict[str, Standing]] = {}
    for when, name, points in wins:
        try:
            month, key, paid = f"{datetime.fromisoformat(when):%Y-%m}", name_key(name), int(points)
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
