"""The stored games, the fleets that Expert learns from them, their points, and a player's progress."""

import sqlite3
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import Any, Literal, NamedTuple

import msgspec

from seabattle.armada import coaching
from seabattle.games import KINDS
from seabattle.play.match import By, Match, Scoring, Unpaid, checked_name, name_key
from seabattle.screens.background import Scheduler
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError, counted, listed, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.review import Review
from seabattle.sea_battle import Rules, View
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.expert import FLEETS_REMEMBERED
from seabattle.sea_battle.kind import HUNT, SEA_BATTLE
from seabattle.store.database import BRIEFLY, FILE_NAME, PATIENTLY, StoreError, reading, write_soon
from seabattle.store.saved_games import AnyGame, from_json, outline, read_match, to_json, write_match

Row = dict[str, Any]
_RESULTS = {0: "won", 1: "lost", None: "drawn"}
"""For the row's `player`, by the winning seat."""
FEWEST_SHOTS = 10


@dataclass(frozen=True, repr=False)
class PastGame:
    """One of `sb.past_games()`. Give it to `w.open_game` or `sb.Replay`, or read its `.game`."""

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
    _row: Row = field(compare=False)

    @property
    def game(self) -> AnyGame:
        with self._opening():
            game = from_json(self._row["record"])
        game.names = self.player, self.opponent
        return game

    def _match(self) -> Match[Any]:
        game = self.game
        row, names = self._row, (self.player, self.opponent)
        columns = {"id": self.id, "revision": row["revision"], "started": True, "used_on_page": True}
        with self._opening():
            return read_match(row["match"], KINDS[row["kind"]], game, names, **columns)

    def _outline(self) -> tuple[Scoring, Rules]:
        """A hunt's scoring and its rules, which are read without replaying its moves."""
        with self._opening():
            return outline(self._row["match"], self._row["record"])

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except SeaBattleError as fault:
            raise StoreError(f"The game of {self.when:%d %b %Y} cannot be opened. {fault}") from None

    def __str__(self) -> str:
        heading = f"{self.when:%d %b %H:%M}, {self.player} against {self.opponent}: {self.result}"
        try:
            game = self.game
        except StoreError:
            return heading
        # As on the end screen: the winner's moves if the game was played out, and otherwise the player's.
        beaten = self.result == "lost" and game.resigned is None
        moves = min(game.moves_made(int(beaten)), len(game.moves))
        kind = KINDS[self._row["kind"]]
        how = " by resignation after" if game.resigned is not None else " after"
        if beaten and not kind.simultaneous:
            how = ", sunk in"
        board = "" if kind.awards_points(game.rules) else ", under other rules"
        return f"{heading}{how} {counted(moves, kind.move_noun)}{board}"

    def __repr__(self) -> str:
        return f"<{self.kind}, {self}>"


class Found(NamedTuple):
    games: list[PastGame]
    warning: str | None
    """About any rows on the way that could not be read."""


def past_games(*, limit: int | None = None) -> list[PastGame]:
    """The games played in widgets on this machine, the latest first, and at most `limit` of them.

    A damaged game is left out, with a warning. A store that cannot be read at all is refused.

    >>> [past.result for past in sb.past_games(limit=5)]
    []
    """
    most = None if limit is None else whole_number(limit, "limit", 0, 10**9)
    found = find(limit=most, wait=PATIENTLY, without=HUNT.id)
    if found.warning:
        warnings.warn(found.warning, stacklevel=2)
    return found.games


def find(*, limit: int | None = None, wait: float = BRIEFLY, without: str = "", **columns: str) -> Found:
    """The games whose columns have these values, the latest first. `without` is a kind to leave out."""
    condition = " AND ".join(["kind != ?", *(f"{name} = ?" for name in columns)])
    query = f"SELECT * FROM games WHERE {condition} ORDER BY updated DESC"
    games, damaged = list[PastGame](), 0
    with reading(wait) as store:
        for row in store.execute(query, [without, *columns.values()]):
            if len(games) == limit:
                break
            try:
                games.append(_past_game(dict(row)))
            except (ValueError, TypeError, KeyError):
                damaged += 1
    warning = f"{FILE_NAME} has {counted(damaged, 'damaged game')}, left out here and not changed."
    return Found(games, warning if damaged else None)


def _past_game(row: Row) -> PastGame:
    return PastGame(
        row["id"],
        datetime.fromisoformat(row["updated"]),
        KINDS[row["kind"]].title,
        checked_name(row["player"]),
        str(row["opponent"]),
        int(row["moves"]),
        row["result"] or "unfinished",
        int(row["points"]),
        row,
    )


def row_of(match: Match[Any], now: float) -> Row:
    """The first seat is the row's `player`. Call this within a step."""
    game = match.game
    # A finished game goes by the level that its points are for.
    level = (match.scoring.weakest if game.over else match.level or "").capitalize()
    player, opponent = names = [level if seat.level else seat.name for seat in match.seats]
    return {
        "id": match.id,
        "revision": match.revision + 1,
        "updated": datetime.now().isoformat(timespec="microseconds"),
        "kind": match.kind.id,
        "player": player,
        "player_key": name_key(player),
        "opponent": opponent,
        "moves": len(game.moves),
        "result": _RESULTS[game.winner] if game.over else None,
        "winner": None if game.winner is None else names[game.winner],
        "points": match.points,
        "match": write_match(match, now),
        "record": to_json(game),
    }


def keep(store: sqlite3.Connection, row: Row) -> bool:
    """Store a row. False if the game has been played on elsewhere, and then nothing is written."""
    old = store.execute("SELECT * FROM games WHERE id = ?", [row["id"]]).fetchone()
    if old and old["revision"] != row["revision"] - 1:
        return False
    if old and old["result"]:  # Its points stay in the month in which it ended.
        row = row | {"updated": old["updated"], "summary": old["summary"]}
    columns, values = ", ".join(f'"{name}"' for name in row), ", ".join(f":{name}" for name in row)
    store.execute(f"REPLACE INTO games ({columns}) VALUES ({values})", row)
    return True


def pass_on(player: str, new_name: str, store: sqlite3.Connection) -> None:
    """Give another name to all of this player's games, fleets and drills."""
    names = {"old": name_key(player), "key": name_key(new_name), "name": new_name}
    store.execute("UPDATE answers SET player_key = :key WHERE player_key = :old", names)
    store.execute("UPDATE fleets SET player = :key WHERE player = :old", names)
    store.execute("UPDATE games SET winner = :name WHERE player_key = :old AND result = 'won'", names)
    store.execute("UPDATE games SET player = :name, player_key = :key WHERE player_key = :old", names)


def remember_fleet(player: str, layout: Layout, store: sqlite3.Connection) -> None:
    row = name_key(player), layout.rules.layout_key, str(layout)
    store.execute("INSERT INTO fleets (player, sea, layout) VALUES (?, ?, ?)", row)


def pass_on_latest_fleet(player: str, new_name: str, store: sqlite3.Connection) -> None:
    update = "UPDATE fleets SET player = ? WHERE id = (SELECT max(id) FROM fleets WHERE player = ?)"
    store.execute(update, (name_key(new_name), name_key(player)))


def forget_fleets(player: str, store: sqlite3.Connection) -> None:
    store.execute("DELETE FROM fleets WHERE player = ?", (name_key(player),))


def recall_fleets(player: str, rules: BoardRules) -> list[Layout]:
    """The fleets that this player has revealed, the oldest first."""
    query = "SELECT layout FROM fleets WHERE player = ? AND sea = ? ORDER BY id DESC LIMIT ?"
    with reading() as store:
        rows = store.execute(query, (name_key(player), rules.layout_key, FLEETS_REMEMBERED)).fetchall()
    try:
        return [Layout.parse(row["layout"], rules) for row in reversed(rows)]
    except SeaBattleError as damage:
        raise StoreError(f"A stored fleet is damaged: {damage}") from damage


class Standing(NamedTuple):
    name: str
    points: int
    wins: int


Tables = dict[str, list[Standing]]
"""By month, as in "2026-12", the latest first."""


def monthly_tables(wait: float = BRIEFLY) -> Tables:
    query = "SELECT updated, winner, points FROM games WHERE points > 0 ORDER BY updated DESC"
    with reading(wait) as store:
        return tables_of(store.execute(query))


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


def champion_rows(tables: Tables) -> list[tuple[str, str, int]]:
    """For a page: each past month in words, its champions and their points."""
    return [
        (f"{date.fromisoformat(f'{month}-01'):%B %Y}", listed(each.name for each in tied), tied[0].points)
        for month, tied in champions(tables).items()
    ]


def champions(tables: Tables) -> Tables:
    """For each past month, all who tied at the top."""
    return {
        month: [standing for standing in table if standing.points == table[0].points]
        for month, table in tables.items()
        if month < f"{date.today():%Y-%m}"
    }


class Summary(msgspec.Struct):
    """The review of the first seat's moves, in a few numbers."""

    version: Literal[1]
    """Raise it when grading changes, and every game is graded again."""
    shots: int
    skill: float | None
    luck: float
    helped: bool
    """Help was on, or a move came from code."""
    counts: bool = False
    """Its skill can be set beside the levels': it was unaided, long enough and under the standard rules."""
    costs: dict[str, float] = {}
    """The shots lost to each kind of mistake."""
    worst: list[int] = []
    """The numbers, from 0, of the shots to ask about again."""


@dataclass(eq=False)
class FinishedGame:
    past: PastGame
    summary: Summary | None = None
    waiting: bool = True
    """It has yet to be graded. A damaged game stops waiting, and gets no summary."""


def finished_games(**columns: str) -> list[FinishedGame]:
    """The games and hunts whose columns have these values, the latest first. None is replayed."""
    found = find(limit=None, wait=BRIEFLY, **columns).games
    finished = [FinishedGame(past) for past in found if past.result != "unfinished"]
    for game in finished:
        with suppress(msgspec.DecodeError, TypeError):
            game.summary, game.waiting = msgspec.json.decode(game.past._row["summary"], type=Summary), False
    return finished


def grading(finished: Iterable[FinishedGame], scheduler: Scheduler) -> Iterator[None]:
    """Give each waiting game its summary, and store that. It yields after each move, as a long job should."""
    for game in filter(lambda game: game.waiting, finished):
        with suppress(StoreError):
            match = game.past._match()
            view = match.game.view(0)
            for so_far in reviewing(view) if isinstance(view, View) else coaching.reviewing(match.game, 0):
                review = so_far
                yield
            game.summary = _summary(match, review)
            # Nobody is told of a failure, since a summary that is missing is worked out again.
            write_soon(scheduler, (Summary, game.past.id), partial(_keep_summary, game), lambda _: None)
        game.waiting = False


def _summary(match: Match[Any], review: Review[Any]) -> Summary:
    from_code = match.scoring.voided is Unpaid.FROM_CODE or By.CODE in (m.by for m in match.seats[0].movers)
    shots = sum(map(len, match.kind.aims(match.game, 0)))
    summary = Summary(1, shots, review.skill, review.luck, match.scoring.helped[0] or from_code)
    if isinstance(review, ShotReview) and SEA_BATTLE.awards_points(match.game.rules) and not from_code:
        summary.counts = shots >= FEWEST_SHOTS and not summary.helped
        summary.costs, summary.worst = review._costs(), [len(shot.view.history) for shot in review.worst()]
    return summary


def _keep_summary(game: FinishedGame, store: sqlite3.Connection) -> None:
    text = msgspec.json.encode(game.summary).decode()
    store.execute("UPDATE games SET summary = ? WHERE id = ?", (text, game.past.id))


class DrillAnswer(NamedTuple):
    kind: str
    correct: bool
    game: str | None = None
    shot: int | None = None
    """With the game's id, this says which of the player's own mistakes was asked about."""


def keep_answer(player: str, answer: DrillAnswer, store: sqlite3.Connection) -> None:
    store.execute(
        "INSERT INTO answers (player_key, answered, kind, correct, game, shot) VALUES (?, ?, ?, ?, ?, ?)",
        (name_key(player), datetime.now().isoformat(timespec="seconds"), *answer),
    )


def answers_of(player: str) -> list[DrillAnswer]:
    """The oldest first."""
    with reading() as store:
        query = "SELECT kind, correct = 1, game, shot FROM answers WHERE player_key = ? ORDER BY id"
        return [DrillAnswer(*row) for row in store.execute(query, [name_key(player)])]
