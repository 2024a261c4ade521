"""What is stored of a player's progress: the summary of each game's review, and their answers in drills."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Literal, NamedTuple

import msgspec

from seabattle.armada import coaching
from seabattle.play.match import By, Match, Unpaid, name_key
from seabattle.screens.scheduler import Scheduler
from seabattle.sea.review import Review
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.kind import SEA_BATTLE
from seabattle.sea_battle.view import View
from seabattle.store import games
from seabattle.store.database import BRIEFLY, StoreError, reading, write_soon

FEWEST_SHOTS = 10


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
    past: games.PastGame
    summary: Summary | None = None
    waiting: bool = True
    """It has yet to be graded. A damaged game stops waiting, and gets no summary."""


def finished_games(**columns: str) -> list[FinishedGame]:
    """The games and hunts whose columns have these values, the latest first. None is replayed."""
    found = games.find(limit=None, wait=BRIEFLY, **columns).games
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
