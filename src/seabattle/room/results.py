"""What a room has gathered: every result, the scores, the fleets, and the monthly table (A22)."""

from __future__ import annotations

import math
from datetime import date
from typing import TYPE_CHECKING

from seabattle.room import wire
from seabattle.room.asking import asking
from seabattle.room.hiding import fleet_score, fleets_of, unscored
from seabattle.room.records import Records
from seabattle.screens.dispatcher import dispatched
from seabattle.sea.errors import listed
from seabattle.sea.layout import Layout
from seabattle.store.games import champions, tables_of, this_month

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["student", "activity", "answer", "score", "number", "opponent", "points", "when"]
_COLUMNS += ["question", "true_answer", "removed"]


def results_table(records: Records, *, for_page: bool = False) -> pd.DataFrame:
    """A fleet that the background has not scored yet is scored now, which is slow.

    A page gets neither the true answer nor the scores of a question that is still open.
    """
    import pandas as pd

    for task, entry in unscored(records):
        records.give_score(entry, fleet_score(task.subject, entry.answer))
    for task in list(records.tasks):
        if task.kind == "ask" and not (task.answer or task.choices or task.worked_answer):
            asking(records, task)  # This works out the answer, which an older release did not store.
    rows = _rows(records, for_page)
    return pd.DataFrame(rows, columns=_COLUMNS).astype(
        {"score": float, "when": "datetime64[s]", "removed": bool}
    )


@dispatched
def _rows(records: Records, for_page: bool) -> list[tuple[object, ...]]:
    names = {each.number: each.public_name for each in records.students.values()}
    secret = {
        task.number for task in records.tasks if for_page and task.kind == "ask" and records.is_open(task)
    }
    return [
        (
            records.students[entry.student].name,
            task.kind,
            entry.answer,
            None if task.number in secret else entry.score,
            task.number,
            names.get(entry.opponent or 0, "the computer") if task.kind == "pair" else "",
            entry.points,
            entry.when,
            task.wording,
            "" if task.number in secret else task.answer or task.worked_answer,
            records.students[entry.student].removed,
        )
        for task in records.tasks
        for entry in records.entries(task, with_removed=True)
    ]


@dispatched
def quiz_scores(records: Records) -> list[tuple[str, float, int]]:
    """Each student's name, total and number of answers to questions that are over, the leader first."""
    scores: dict[int, list[float]] = {student.number: [] for student in records.admitted}
    for task in records.tasks:
        if task.kind == "ask" and not records.is_open(task):
            for entry in records.entries(task):
                scores[entry.student].append(entry.score or 0)
    rows = [(records.students[each].name, round(math.fsum(own), 6), len(own)) for each, own in scores.items()]
    return sorted(rows, key=lambda row: -row[1])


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
