"""What a room has gathered: every result, the fleets, and the monthly table (A22)."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from seabattle.room import wire
from seabattle.room.hiding import fleet_score, fleets_of, unscored
from seabattle.room.records import Records
from seabattle.screens.dispatcher import dispatched
from seabattle.sea.errors import listed
from seabattle.sea.layout import Layout
from seabattle.store.games import champions, tables_of, this_month

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["student", "activity", "answer", "score", "number", "opponent", "points", "when"]


def results_table(records: Records) -> pd.DataFrame:
    """A fleet that the background has not scored yet is scored now, which is slow."""
    import pandas as pd

    for task, entry in unscored(records):
        records.give_score(entry, fleet_score(task.subject, entry.answer))
    return pd.DataFrame(_rows(records), columns=_COLUMNS).astype({"score": float, "when": "datetime64[s]"})


@dispatched
def _rows(records: Records) -> list[tuple[object, ...]]:
    names = {each.number: each.public_name for each in records.students.values()}
    return [
        (
            names[entry.student],
            task.kind,
            entry.answer,
            entry.score,
            task.number,
            names.get(entry.opponent or 0, "the computer") if task.kind == "pair" else "",
            entry.points,
            entry.when,
        )
        for task in records.tasks
        for entry in records.entries(task)
    ]


def latest_fleets(records: Records) -> dict[int, Layout]:
    """By student, from the latest time that the class hid."""
    hides = [task for task in records.tasks if task.kind == "hide"]
    return fleets_of(records, hides[-1]) if hides else {}


def months(records: Records) -> list[wire.DeskTable]:
    """This month's points, and the champion of each month before."""
    tables = tables_of(
        (entry.when, records.students[entry.student].name, entry.points)
        for task in records.tasks[::-1]
        if task.kind == "pair"
        for entry in records.entries(task)
        if entry.points
    )
    table = [wire.DeskRow([name, str(wins), str(points)]) for name, points, wins in this_month(tables)]
    past = [
        wire.DeskRow(
            [
                f"{date.fromisoformat(f'{month}-01'):%B %Y}",
                listed(each.name for each in tied),
                str(tied[0].points),
            ]
        )
        for month, tied in champions(tables).items()
    ]
    return [
        wire.DeskTable(f"{date.today():%B %Y}", ["Student", "Wins", "Points"], table),
        wire.DeskTable("Past champions", ["Month", "Champion", "Points"], past),
    ]
