"""The Leaderboard's screen: the points of every player, and the progress of one."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from seabattle.play.players import name_key
from seabattle.screens.background import LATER
from seabattle.screens.connection import Connection
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Screen, on
from seabattle.screens.wire import Command, Snapshot, Struct
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle.coaching.review import GradedShot, review_of
from seabattle.sea_battle.kind import SEA_BATTLE
from seabattle.sea_battle.view import View
from seabattle.store import games
from seabattle.store.database import StoreError
from seabattle.store.games import Tables, champions, monthly_tables, this_month

MOST_GAMES = 10
_FEWEST_SHOTS = 10
_MISTAKES = {
    "spacing": "firing beside a wreck, or at the corner of a hit, where no ship can be",
    "gap": "firing into a gap that is too short for any ship left",
    "finish": "leaving a wounded ship, or trying the wrong square beside it",
    "best": "searching an unlikely square when a much likelier one was open",
}
"""By the kind of drill that practises it."""


class GradedGame(NamedTuple):
    skill: float
    mistakes: Counter[str]


class Progress(Struct):
    skills: list[int]
    """In percent, the oldest game first."""
    summary: str
    mistake: str = ""
    drill: str | None = None


def latest_views(player: str) -> list[View]:
    """What the player had seen by the end of each recent game on the standard board, the oldest first."""
    views = []
    for past in games.find(kind=SEA_BATTLE.id, player_key=name_key(player), limit=3 * MOST_GAMES).games:
        try:
            view = past.game.view(0)
        except StoreError:
            continue
        standard = SEA_BATTLE.awards_points(view.rules)
        if standard and past.result != "unfinished" and len(view.history) >= _FEWEST_SHOTS:
            views.append(view)
    return views[:MOST_GAMES][::-1]


@lru_cache(maxsize=4 * MOST_GAMES)
def grade(view: View) -> GradedGame:
    review = review_of(view)
    poor = review.worst(len(view.history))
    return GradedGame(review.skill or 0, Counter(map(_kind_of_mistake, poor)))


def _kind_of_mistake(shot: GradedShot) -> str:
    if shot.tip and shot.tip.proves_water:
        return shot.tip.kind
    return "finish" if shot.view.hits else "best"


def progress(graded: Sequence[GradedGame], total: int) -> Progress:
    if not total:
        return Progress(
            [],
            "Your skill will show here once you finish a game of Sea Battle on the standard board "
            f"in which you fired {_FEWEST_SHOTS} shots or more.",
        )
    skills = [round(100 * game.skill) for game in graded]
    if len(graded) < total:
        return Progress(skills, f"Grading your games: {len(graded)} of {total}…")
    games = "game" if total == 1 else f"{total} games"
    summary = (
        f"Your skill is {sum(skills) / total:.0f}% over your latest {games} of Sea Battle. "
        "100% would mean that you always fired at the likeliest square."
    )
    mistakes = sum((game.mistakes for game in graded), Counter[str]())
    if not mistakes:
        return Progress(skills, summary, "You made no clear mistake.")
    [(kind, times)] = mistakes.most_common(1)
    return Progress(
        skills, summary, f"Your commonest mistake, made {counted(times, 'time')}, is {_MISTAKES[kind]}.", kind
    )


class Refresh(Command, tag="refresh"):
    pass


class LeaderboardSnapshot(Snapshot, tag="leaderboard", kw_only=True):
    table: list[tuple[int, str, int, int]]
    """Place, player, wins and points."""
    champions: list[tuple[str, str, int]]
    """Month, players and points."""
    player: str
    progress: Progress


class LeaderboardScreen(Screen):
    def __init__(self, scheduler: Scheduler, player: str) -> None:
        super().__init__(scheduler)
        self.revisit(player)

    def revisit(self, player: str) -> None:
        self._player = player
        self.act(Refresh())

    def _read_store(self, *_: object) -> tuple[Tables, list[View], list[str]]:
        try:
            return monthly_tables(), latest_views(self._player), []
        except StoreError as trouble:
            return {}, [], [str(trouble)]

    @on(Refresh, prepare=_read_store)
    def refresh(self, who: Connection, _: object, found: tuple[Tables, list[View], list[str]]) -> None:
        self._tables, self._views, self._notices = found

    def scene(self, who: Connection) -> LeaderboardSnapshot:
        table = this_month(self._tables)
        scores = [standing.points for standing in table]
        leaders = [standing.name for standing in table if standing.points == scores[0]]
        lead = "No points yet. Win a game to begin."
        if leaders:
            lead = f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}."
        found = [
            self.background.get(f"game {number}", grade, view, queue=LATER)
            for number, view in enumerate(self._views)
        ]
        return LeaderboardSnapshot(
            rows=0,
            cols=0,
            status=f"{date.today():%B %Y}: {lead}",
            notices=self._notices,
            table=[(scores.index(points) + 1, name, wins, points) for name, points, wins in table],
            champions=[
                (
                    f"{date.fromisoformat(f'{month}-01'):%B %Y}",
                    listed(each.name for each in tied),
                    tied[0].points,
                )
                for month, tied in champions(self._tables).items()
            ],
            player=self._player,
            progress=progress([game for game in found if isinstance(game, GradedGame)], len(found)),
        )
