"""The screens of what stored games add up to: the Leaderboard, and a player's Progress."""

from collections.abc import Sequence
from datetime import date, datetime
from statistics import fmean
from typing import NamedTuple

from seabattle.play.match import name_key
from seabattle.screens.background import LATER, Scheduler
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Command, Snapshot, Struct
from seabattle.sea.chance import margin
from seabattle.sea.errors import listed
from seabattle.store.database import StoreError
from seabattle.store.games import (
    FEWEST_SHOTS,
    DrillAnswer,
    FinishedGame,
    Tables,
    answers_of,
    champion_rows,
    finished_games,
    grading,
    monthly_tables,
    this_month,
)


class Refresh(Command, tag="refresh"):
    pass


class LeaderboardSnapshot(Snapshot, tag="leaderboard", kw_only=True):
    table: list[tuple[int, str, int, int]]
    """Place, player, wins and points."""
    champions: list[tuple[str, str, int]]
    """Month, players and points."""


class StoreScreen(Screen):
    """Shows what is in the store, and sends itself `Refresh` at every visit."""

    def __init__(self, scheduler: Scheduler, player: str) -> None:
        super().__init__(scheduler)
        self.revisit(player)

    def revisit(self, player: str) -> None:
        self.player = player
        self.act(Refresh())


class LeaderboardScreen(StoreScreen):
    def _read_store(self, *_: object) -> tuple[Tables, list[str]]:
        try:
            return monthly_tables(), []
        except StoreError as trouble:
            return {}, [str(trouble)]

    @on(Refresh, prepare=_read_store)
    def refresh(self, who: Connection, _: object, found: tuple[Tables, list[str]]) -> None:
        self._tables, self._notices = found

    def scene(self, who: Connection) -> LeaderboardSnapshot:
        table = this_month(self._tables)
        scores = [standing.points for standing in table]
        leaders = [standing.name for standing in table if standing.points == scores[0]]
        lead = "No points yet. Win a game to begin."
        if leaders:
            lead = f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}."
        return LeaderboardSnapshot(
            status=f"{date.today():%B %Y}: {lead}",
            notices=self._notices,
            table=[(scores.index(points) + 1, name, wins, points) for name, points, wins in table],
            champions=champion_rows(self._tables),
        )


LEVEL_SKILLS = {"easy": 0.423, "medium": 0.799, "hard": 0.963, "expert": 0.972}
"""Each level's mean skill in hunts. `make bench ARGS=progress` prints this line afresh."""
RECENT = 10
"""The figures are means over this many of the latest games that count."""
_MOST_DRAWN = 60
_WORTH_WORKING_ON = 0.5
_MISTAKES = {
    "spacing": ("Firing beside a ship", "Ships never touch, so skip the squares round a wreck."),
    "gap": ("Firing into a short gap", "Before you fire, check that a ship that is left would fit there."),
    "finish": ("Finishing ships slowly", "After a hit, fire next to it, on the side that has most room."),
    "best": ("Searching unlikely water", "Search where the ships that are left can lie in the most ways."),
}
"""A title and advice, by the kind of drill that practises it."""


_Found = tuple[list[FinishedGame], list[DrillAnswer], list[str]]
"""What the store holds, and any notice of trouble with it."""


class CountedGame(NamedTuple):
    when: datetime
    skill: float
    costs: dict[str, float]


class SkillPoint(Struct):
    day: str
    skill: float
    mean: float
    """The player's figure after this game."""


class MistakeKind(Struct):
    drill: str
    title: str
    advice: str
    cost: float
    """In shots a game, of late."""
    costs: list[float]
    """In each game that is drawn, the oldest first."""
    trend: str


class ProgressSnapshot(Snapshot, tag="progress", kw_only=True):
    player: str
    level: str | None
    certainty: str
    basis: str
    levels: dict[str, float]
    points: list[SkillPoint]
    mistakes: list[MistakeKind]
    """The dearest first."""
    work_on: str | None
    graded: tuple[int, int]
    """How many games have been graded, out of how many."""


def level_of(skill: float) -> str:
    return min(LEVEL_SKILLS, key=lambda level: abs(LEVEL_SKILLS[level] - skill))


class ProgressScreen(StoreScreen):
    def _read_store(self, *_: object) -> _Found:
        try:
            return finished_games(player_key=name_key(self.player)), answers_of(self.player), []
        except StoreError as trouble:
            return [], [], [str(trouble)]

    @on(Refresh, prepare=_read_store)
    def refresh(self, who: Connection, _: object, found: _Found) -> None:
        self.finished, self._answers, self._notices = found
        if waiting := [game for game in self.finished if game.waiting]:
            self.background.get("grading", grading, waiting, self.scheduler, queue=LATER)

    def scene(self, who: Connection) -> ProgressSnapshot:
        games = counted_games(self.finished)
        skills, first_drawn = [game.skill for game in games], max(len(games) - _MOST_DRAWN, 0)
        points = [
            SkillPoint(f"{game.when.day} {game.when:%b}", game.skill, fmean(skills[: at + 1][-RECENT:]))
            for at, game in enumerate(games[first_drawn:], start=first_drawn)
        ]
        mistakes = [self._mistake(kind, games[first_drawn:]) for kind in _MISTAKES] if games else []
        mistakes.sort(key=lambda mistake: -mistake.cost)
        level = level_of(points[-1].mean) if games else None
        work_on = mistakes[0] if games and mistakes[0].cost >= _WORTH_WORKING_ON else None
        graded = sum(not game.waiting for game in self.finished), len(self.finished)
        return ProgressSnapshot(
            status=_status(level, work_on, *graded),
            notices=self._notices,
            player=self.player,
            level=level,
            certainty=_certainty(skills[-RECENT:]) if games else "",
            basis=_basis(len(games), graded[0]),
            levels=LEVEL_SKILLS,
            points=points,
            mistakes=mistakes,
            work_on=work_on.drill if work_on else None,
            graded=graded,
        )

    def _mistake(self, kind: str, games: Sequence[CountedGame]) -> MistakeKind:
        costs, trend = [game.costs.get(kind, 0.0) for game in games], []
        if earlier := costs[-2 * RECENT : -RECENT]:
            trend.append(f"It used to cost {fmean(earlier):.1f}.")
        if answers := [answer.correct for answer in self._answers if answer.kind == kind][-RECENT:]:
            trend.append(f"In its drill you got {sum(answers)} of your last {len(answers)} right.")
        return MistakeKind(kind, *_MISTAKES[kind], fmean(costs[-RECENT:]), costs, " ".join(trend))


def counted_games(finished: Sequence[FinishedGame]) -> list[CountedGame]:
    """Those that the figures rest on, the oldest first."""
    return [
        CountedGame(game.past.when, game.summary.skill or 0, game.summary.costs)
        for game in reversed(finished)
        if game.summary and game.summary.counts
    ]


def _status(level: str | None, work_on: MistakeKind | None, graded: int, games: int) -> str:
    if graded < games:
        return f"Grading your games, the latest first: {graded} of {games}… Each is graded only once."
    if not level:
        return "Finish a hunt or a game of Sea Battle with Heatmap and Tips off to see your skill here."
    advice = "No kind of mistake costs you even half a shot a game."
    if work_on:
        advice = f"{work_on.title} costs you most: about {work_on.cost:.1f} shots a game."
    return f"You play like the computer's {level.title()} level. {advice}"


def _certainty(skills: Sequence[float]) -> str:
    """It goes by the levels that the mean's 95% interval reaches."""
    if len(skills) < 3:
        return f"{'One game is' if len(skills) == 1 else 'Two games are'} too few to be sure. Play about six."
    mean, doubt, levels = fmean(skills), margin(skills), list(LEVEL_SKILLS)
    low, high = max(mean - doubt, 0), min(mean + doubt, 1)
    reached = levels[levels.index(level_of(low)) : levels.index(level_of(high)) + 1]
    interval = f"Your true skill is very likely between {low:.0%} and {high:.0%}"
    if others := [level.title() for level in reached if level != level_of(mean)]:
        return f"That is not certain. {interval}, so you could also be like {listed(others, 'or')}."
    return f"That is fairly certain. {interval}, and no other level is as close."


def _basis(counting: int, graded: int) -> str:
    words = ["Skill is 100% if you always fire at the likeliest square, whether or not you hit."]
    if counting > 1:
        words.append(f"Each dot is a game, and the line is the mean of your latest {min(counting, RECENT)}.")
    words.append(
        "Only hunts and games of Sea Battle count, with the standard rules, no help "
        f"and {FEWEST_SHOTS} shots or more."
    )
    if graded > counting:
        words.append(f"That leaves out {graded - counting} of yours.")
    return " ".join(words)
