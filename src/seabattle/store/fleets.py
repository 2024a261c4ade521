"""The fleets that each player has revealed, for Expert to learn from."""

import sqlite3

from seabattle.play.names import name_key
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea_battle.expert import FLEETS_REMEMBERED
from seabattle.store.home import StoreError
from seabattle.store.writer import reading


def remember(player: str, layout: Layout, store: sqlite3.Connection) -> None:
    store.execute(
        "INSERT INTO fleets (player, sea, layout) VALUES (?, ?, ?)",
        (name_key(player), layout.rules.layout_key, str(layout)),
    )


def pass_on(player: str, new_name: str, store: sqlite3.Connection, *, latest_only: bool = False) -> None:
    store.execute(
        "UPDATE fleets SET player = :new WHERE player = :old "
        "AND (NOT :latest_only OR id = (SELECT max(id) FROM fleets WHERE player = :old))",
        {"new": name_key(new_name), "old": name_key(player), "latest_only": latest_only},
    )


def forget(player: str, store: sqlite3.Connection) -> None:
    store.execute("DELETE FROM fleets WHERE player = ?", (name_key(player),))


def recall(player: str, rules: BoardRules) -> list[Layout]:
    """The oldest first."""
    with reading() as store:
        rows = store.execute(
            "SELECT layout FROM fleets WHERE player = ? AND sea = ? ORDER BY id DESC LIMIT ?",
            (name_key(player), rules.layout_key, FLEETS_REMEMBERED),
        ).fetchall()
    try:
        return [Layout.parse(row["layout"], rules) for row in reversed(rows)]
    except SeaBattleError as damage:
        raise StoreError(f"A stored fleet is damaged: {damage}") from damage
