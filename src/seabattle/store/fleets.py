"""The fleets that each player has revealed, for Expert to learn from."""

from seabattle.play.names import name_key
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea_battle.bots.expert import FLEETS_REMEMBERED
from seabattle.sea_battle.rules import Rules
from seabattle.store.database import transaction
from seabattle.store.home import StoreError


def remember(player: str, layout: Layout) -> None:
    with transaction(writing=True) as store:
        store.execute(
            "INSERT INTO fleets (player, sea, layout) VALUES (?, ?, ?)",
            (name_key(player), layout.rules.sea, str(layout)),
        )


def pass_on_latest(player: str, new_name: str) -> None:
    with transaction(writing=True) as store:
        store.execute(
            "UPDATE fleets SET player = ? WHERE id = (SELECT max(id) FROM fleets WHERE player = ?)",
            (name_key(new_name), name_key(player)),
        )


def recall(player: str, rules: Rules) -> list[Layout]:
    """The oldest first."""
    with transaction() as store:
        rows = store.execute(
            "SELECT layout FROM fleets WHERE player = ? AND sea = ? ORDER BY id DESC LIMIT ?",
            (name_key(player), rules.sea, FLEETS_REMEMBERED),
        ).fetchall()
    try:
        return [Layout.parse(row["layout"], rules) for row in reversed(rows)]
    except SeaBattleError as damage:
        raise StoreError(f"A stored fleet is damaged: {damage}") from damage


def forget(player: str) -> None:
    with transaction(writing=True) as store:
        store.execute("DELETE FROM fleets WHERE player = ?", (name_key(player),))
