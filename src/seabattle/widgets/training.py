"""The widgets with which a player gets better and keeps score: Drill, Progress and Leaderboard."""

import math
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from itertools import takewhile
from statistics import fmean

from seabattle.notebook import progress
from seabattle.notebook.drill import MINE, NamedDrill, NotebookDrill, kept_answers
from seabattle.notebook.menu import Places
from seabattle.notebook.progress import RECENT, LeaderboardScreen, ProgressScreen, counted_games
from seabattle.play.wire import NextQuestion
from seabattle.screens.background import default_scheduler
from seabattle.screens.drawing import with_map
from seabattle.sea.board import Square, SquareLike
from seabattle.sea.chance import root_seed
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea.slow_imports import DataFrame, data_frame
from seabattle.sea_battle import SEA_BATTLE, Rules, View, checked_rules
from seabattle.sea_battle.coaching.drills import from_positions
from seabattle.sea_battle.page.drill import Answer, DrillScreen
from seabattle.store import games
from seabattle.store.database import PATIENTLY, reading
from seabattle.store.games import FinishedGame, Standing, monthly_tables
from seabattle.store.preferences import player_named
from seabattle.widgets.page import BoardPage, Page, this_run

_COLUMNS = ["number", "kind", "answer", "right", "guess", "truth", "error", "position"]


class Drill(BoardPage[DrillScreen, View]):
    """A widget that asks one question after another, marks each answer and says why.

    `kind` is "spacing" or "gap" (mark the proven water), "finish" or "best" (pick a shot), "chance" (guess a
    square's probability), or "mixed", which takes the first four in turn. The positions are endless, from
    games under `rules`. One `seed` gives everybody the same ones.

    The kind "mine" asks about the mistakes in `player`'s own games, turned or mirrored. A wrong answer brings
    one back sooner, and a right one later. Answers are kept under the player's name, for `sb.Progress`.

    A teacher's own `positions` are views or grids, up to 200. A pair of a position and a square asks for that
    square's probability, and "mixed" asks the others for a shot. A position that cannot happen, or does not
    suit the kind, is refused.

    A drill with a `name` keeps its answers in the notebook, for `sb.mark` to report, and goes on from them
    when its cell is run again. Its seed is 0 unless you give one.

    >>> view = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits=["B2"])
    >>> drill = sb.Drill(positions=[(view, "B1")], kind="chance")
    >>> drill.answer(0.25), drill.score
    (True, (1, 1))
    """

    def __init__(
        self,
        kind: str = "mixed",
        *,
        seed: int | None = None,
        rules: Rules | None = None,
        positions: Iterable[View | str | tuple[View | str, SquareLike]] | None = None,
        name: str | None = None,
        player: str | None = None,
    ) -> None:
        kind, player = one_of(kind, "kind", NotebookDrill.choices), player_named(player)
        board = SEA_BATTLE if rules is None else checked_rules(rules)
        if positions is None and name is None:
            own = NotebookDrill(default_scheduler(), player, kind, seed, board)
            super().__init__(own, Places("drill", own, player).owner)
            return
        if kind == MINE:
            raise SeaBattleError('The kind "mine" is about your own games, so it takes no positions or name.')
        # A class gets the same squares to guess, even with no seed.
        given = [] if positions is None else from_positions(positions, kind, rules, root_seed(seed or 0))
        if name is None:
            screen = DrillScreen(default_scheduler(), kind, seed, board, given)
        else:
            screen = NamedDrill(default_scheduler(), kind, seed or 0, board, given)
            screen.resume(name, seed or 0, in_a_cell=bool(this_run().cell))
        # The menu would lead a teacher's own questions to the Analyser, and could change their kind.
        super().__init__(screen)

    @property
    def kind(self) -> str:
        """The kind of the question on show."""
        return self._screen.posed.question.kind

    @property
    def square(self) -> Square | None:
        """The square whose probability is asked for, or None in the other kinds."""
        return self._screen.posed.question.square

    @property
    def score(self) -> tuple[int, int]:
        """How many were right, and how many were answered."""
        return self._screen.score

    @property
    def results(self) -> DataFrame:
        """A table of the first answer to each position.

        `guess`, `truth` and `error` are probabilities from 0 to 1, in "chance" questions. `position` is a
        line that `sb.Analyser` opens.
        """
        rows = [answer.row for answer in kept_answers(self._screen)]
        return data_frame(rows, columns=_COLUMNS).set_index("number").sort_index()

    def answer(self, *squares: SquareLike | float) -> bool:
        """Give the squares, or a probability such as 0.25 or "25%", and learn whether that is right.

        A second answer before `next()` is refused.
        """
        return bool(self._screen.act(Answer(list(squares))))

    def next(self) -> None:
        """Go on to the next question."""
        self._screen.act(NextQuestion())

    def _charts(self) -> list[Chart]:
        asked, sea = self._screen.posed.question, self.view._chart()
        framed = [asked.square] if asked.square else []
        sea = replace(sea, title=asked.prompt, marks={**sea.marks, "water": asked.given_water}, best=framed)
        return [with_map(sea, self._settled_state()["position"])]


class Leaderboard(Page[LeaderboardScreen]):
    """A widget with this month's points by player, and the champions of past months.

    >>> sb.Leaderboard().table  # Before any win.
    []
    """

    def __init__(self) -> None:
        screen = LeaderboardScreen(default_scheduler(), player_named(None))
        super().__init__(screen, Places("leaderboard", screen).owner)

    @property
    def table(self) -> list[Standing]:
        """This month's (name, points, wins), the best first."""
        return games.this_month(monthly_tables(PATIENTLY))

    @property
    def champions(self) -> dict[str, list[Standing]]:
        """By month, as in "2026-11". A tie has several."""
        return games.champions(monthly_tables(PATIENTLY))

    def _still(self) -> dict[str, str]:
        state = self._own_state()
        rows = [["Place", "Player", "Wins", "Points"], *state["table"]]
        cells = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
        table = f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"
        return {"text/html": f"<p>{escape(state['status'])}</p>{table}"}


class Progress(Page[ProgressScreen]):
    """A widget with a player's skill over time, the level that they play like, and what to practise next.

    `player` is a name, and yours by default. The properties wait for any grading that they need.

    >>> sb.Progress("Ada").level is None  # Before any game.
    True
    """

    def __init__(self, player: str | None = None) -> None:
        screen = ProgressScreen(default_scheduler(), player_named(player))
        super().__init__(screen, Places("progress", screen, screen.player).owner)

    @property
    def skill(self) -> float | None:
        """From 0 to 1: the mean of the latest 10 unaided standard games and hunts, or None before any."""
        recent = counted_games(self._graded(enough=RECENT))[-RECENT:]
        return fmean(game.skill for game in recent) if recent else None

    @property
    def level(self) -> str | None:
        """The level whose own skill is nearest to `skill`: "easy", "medium", "hard" or "expert"."""
        return None if (skill := self.skill) is None else progress.level_of(skill)

    @property
    def table(self) -> DataFrame:
        """A row for each finished game or hunt, the oldest first. A move from code counts as help."""
        rows = [
            (game.past.when, game.past.kind, each.shots, each.skill, each.luck, each.helped)
            for game in reversed(self._graded())
            if (each := game.summary)
        ]
        return data_frame(rows, columns=["when", "kind", "shots", "skill", "luck", "helped"])

    def _graded(self, enough: float = math.inf) -> list[FinishedGame]:
        """The latest games as they are stored now, graded until `enough` of them count."""
        with reading(PATIENTLY):
            pass  # Unlike a page, Python waits for a busy store, and is refused a damaged one.
        self._screen.act(progress.Refresh())

        def graded() -> list[FinishedGame]:
            return list(takewhile(lambda game: not game.waiting, self._screen.finished))

        self._screen.background.wait_until(lambda: len(counted_games(graded())) >= enough)
        return graded()

    def _still(self) -> dict[str, str]:
        if not this_run().watched:
            self._graded(enough=RECENT)
        state = self._own_state()
        return {"text/html": f"<p>{escape(state['status'])}</p><p>{escape(state['certainty'])}</p>"}
