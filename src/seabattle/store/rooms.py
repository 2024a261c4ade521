"""The table of rooms. A room is a set of named JSON parts, so a change rewrites one small row."""

import sqlite3

from seabattle.store.database import PATIENTLY, compact, transaction
from seabattle.store.writer import flush, reading


def read_parts(room: str) -> dict[str, str]:
    with reading(PATIENTLY) as store:
        rows = store.execute("SELECT part, data FROM room_parts WHERE room = ? ORDER BY rowid", [room])
        return {row["part"]: row["data"] for row in rows}


def write_part(store: sqlite3.Connection, room: str, part: str, data: str) -> None:
    store.execute(
        "INSERT INTO room_parts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
        (room, part, data),
    )


def delete(room: str) -> None:
    """The file is then rebuilt, since SQLite would leave the students' names in its unused pages."""
    if failure := flush():
        raise failure
    with transaction(writing=True, wait=PATIENTLY) as store:
        store.execute("DELETE FROM room_parts WHERE room = ?", [room])
    compact()
