"""The store's tables, as the steps that lead from each version to the next."""

import json
import sqlite3

from seabattle.play.match import name_key

_STEPS = (
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, updated TEXT NOT NULL, kind TEXT NOT NULL,
        player TEXT NOT NULL, opponent TEXT NOT NULL, moves INTEGER NOT NULL, result TEXT,
        winner TEXT, points INTEGER NOT NULL, sitting TEXT NOT NULL, record TEXT NOT NULL);
    CREATE INDEX games_by_time ON games (updated);
    CREATE TABLE fleets (
        id INTEGER PRIMARY KEY, player TEXT NOT NULL, sea TEXT NOT NULL, layout TEXT NOT NULL)""",
    # Version 2: `match` holds the whole match, `kind` is the game's id, and `player_key` ignores case.
    """
    ALTER TABLE games RENAME COLUMN sitting TO "match";
    ALTER TABLE games ADD COLUMN player_key TEXT NOT NULL DEFAULT '';
    UPDATE games SET kind = lower(kind), player_key = name_key(player), "match" = match_of("match")""",
    # Version 3: `match` has an entry for each seat, names take in Turkish letters, and rooms are kept.
    """
    UPDATE games SET player_key = name_key(player), "match" = by_seat("match");
    UPDATE fleets SET player = name_key(player);
    CREATE TABLE room_parts (
        room TEXT NOT NULL, part TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (room, part))""",
    # Version 4: a game has a place for the summary of its review, and answers in drills are kept.
    """
    ALTER TABLE games ADD COLUMN summary TEXT;
    CREATE TABLE answers (
        id INTEGER PRIMARY KEY, player_key TEXT NOT NULL, answered TEXT NOT NULL, kind TEXT NOT NULL,
        correct INTEGER NOT NULL, game TEXT, shot INTEGER)""",
)
VERSION = len(_STEPS)
_UNPAID_IN_VERSION_1 = {
    "it was played from code": "from_code",
    "the game was seeded": "seeded",
    "the game was prepared": "prepared",
    "only the standard board and fleet pay": "other_rules",
    "the game could not be stored": "not_stored",
    "the game went on in another widget": "played_elsewhere",
}


def upgrade(store: sqlite3.Connection, version: int) -> sqlite3.Connection:
    """In the caller's transaction, so a failure leaves the old version whole."""
    store.create_function("name_key", 1, lambda name: name_key(str(name)))
    store.create_function("match_of", 1, _match_of_sitting)
    store.create_function("by_seat", 1, _match_by_seat)
    for number, step in enumerate(_STEPS[version:], start=version + 1):
        for statement in step.split(";"):  # `executescript` would commit.
            store.execute(statement)
        store.execute(f"PRAGMA user_version = {number}")
    return store


def _match_of_sitting(text: str) -> str:
    """Version 1 did not record who made each move, so the movers are left out, which reads as unknown."""
    try:
        sitting = json.loads(text)
        against_friend = "friend" in sitting["faced"]
        scoring = {
            "faced": sitting["faced"],
            "helped": sitting["assisted"],
            "played_on_page": sitting["clicked"],
            "voided": sitting["unpaid"] and _UNPAID_IN_VERSION_1[sitting["unpaid"]],
        }
        level = "medium" if against_friend else sitting["faced"][-1]
    except (ValueError, LookupError, TypeError):
        return text  # A damaged row stays as it is, and is reported when it is opened.
    sides = {"level": level, "against_friend": against_friend}
    return json.dumps(sides | {"help_allowed": not against_friend, "scoring": scoring})


def _match_by_seat(text: str) -> str:
    """Up to version 2 the computer, if it played, had the second seat."""
    try:
        match = json.loads(text)
        level, against_friend = match.pop("level"), match.pop("against_friend")
        seats: list[dict[str, object]] = [{}, {} if against_friend else {"level": level}]
        for old, new in ("help", "help"), ("movers", "movers"), ("plans", "plan"):
            for seat, value in zip(seats, match.pop(old, ()), strict=False):
                seat[new] = value
    except (ValueError, LookupError, TypeError, AttributeError):
        return text
    return json.dumps(match | {"seats": seats})
