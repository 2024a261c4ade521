"""Past games and points."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import NamedTuple

from seabattle.records.games import AnyGame, from_json, to_json
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.store.database import transaction
from seabattle.store.home import StoreError
from seabattle.table.seat import PLAYER
from seabattle.table.sitting import Sitting

TITLES = {"classic": "Sea Battle", "armada": "Armada"}


@dataclass(frozen=True, repr=False)
class PastGame:
    id: str
    when: datetime
    kind: str
    """"Sea Battle" or "Armada"."""
    player: str
    opponent: str
    moves: int
    result: str
    """For `player`: "won", "lost", "drawn" or "unfinished"."""
    points: int
    """Paid to the winner."""
    _sitting: str = field(compare=False)
    _record: str = field(compare=False)

    @property
    def game(self) -> AnyGame:
        try:
            return from_json(self._record)
        except SeaBattleError as fault:
            raise StoreError(f"The game of {self.when:%d %b %Y} cannot be opened. {fault}") from None

    @property
    def sitting(self) -> Sitting:
        return Sitting(**json.loads(self._sitting))

    def __str__(self) -> str:
        length = counted(self.moves, "round" if self.kind == TITLES["armada"] else "shot")
        return f"{self.when:%d %b %H:%M}, {self.player} against {self.opponent}: {self.result} after {length}"

    def __repr__(self) -> str:
        return f"<{self.kind}, {self}>"


class Standing(NamedTuple):
    name: str
    points: int
    wins: int


def past_games(*, limit: int | None = None) -> list[PastGame]:
    """The games played in widgets on this machine, the latest first."""
    return find("1", (), -1 if limit is None else whole_number(limit, "limit", 0, 10**9))


def find(condition: str, values: Iterable[object], limit: int) -> list[PastGame]:
    with transaction() as store:
        query = f"SELECT * FROM games WHERE {condition} ORDER BY updated DESC LIMIT ?"
        return [_past_game(row) for row in store.execute(query, (*values, limit))]


def keep(game: AnyGame, sitting: Sitting, kind: str, names: tuple[str, str]) -> bool:
    """Store the game as it stands. False if it has been played on elsewhere, and then nothing is written."""
    result = {PLAYER: "won", None: "drawn" if game.over else None}.get(game.winner, "lost")
    row = {
        "id": sitting.id,
        "revision": sitting.revision + 1,
        "updated": datetime.now().isoformat(timespec="microseconds"),
        "kind": TITLES[kind],
        "player": names[0],
        "opponent": names[1],
        "moves": len(game.moves),
        "result": result,
        "winner": None if game.winner is None else names[game.winner],
        "points": sitting.points(game.winner)
        if game.winner == PLAYER or (game.winner and "friend" in sitting.faced)
        else 0,
        "sitting": json.dumps(asdict(sitting) | {"revision": sitting.revision + 1}),
        "record": to_json(game),
    }
    with transaction(writing=True) as store:
        stored = store.execute("SELECT revision, result FROM games WHERE id = ?", (sitting.id,)).fetchone()
        if stored and (stored["revision"] != sitting.revision or stored["result"]):
            return False
        store.execute(
            f"REPLACE INTO games ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
        )
    sitting.revision += 1
    return True


def monthly_tables() -> dict[str, list[Standing]]:
    """By month, as in "2026-12", the latest first. Names that differ only in case are one player."""
    months: dict[str, dict[str, Standing]] = {}
    with transaction() as store:
        wins = store.execute(
            "SELECT updated, winner, points FROM games WHERE points > 0 ORDER BY updated DESC"
        )
        for updated, name, points in wins:
            table = months.setdefault(updated[: len("2026-12")], {})
            so_far = table.get(name.casefold(), Standing(name, 0, 0))
            table[name.casefold()] = Standing(so_far.name, so_far.points + points, so_far.wins + 1)
    return {
        month: sorted(table.values(), key=lambda standing: (-standing.points, standing.name.casefold()))
        for month, table in months.items()
    }


def _past_game(row: sqlite3.Row) -> PastGame:
    return PastGame(
        row["id"],
        datetime.fromisoformat(row["updated"]),
        row["kind"],
        row["player"],
        row["opponent"],
        row["moves"],
        row["result"] or "unfinished",
        row["points"],
        row["sitting"],
        row["record"],
    )
