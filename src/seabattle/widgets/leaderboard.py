"""The Leaderboard and Progress widgets, which show what the stored games add up to."""

from __future__ import annotations

import math
from html import escape
from itertools import takewhile
from statistics import fmean
from typing import TYPE_CHECKING, Any

from seabattle.notebook.leaderboard import LeaderboardScreen, Refresh
from seabattle.notebook.menu import Places
from seabattle.notebook.progress import RECENT, ProgressScreen, counted_games, level_of
from seabattle.screens.scheduler import default_scheduler
from seabattle.store import games
from seabattle.store.database import PATIENTLY, reading
from seabattle.store.games import Standing, monthly_tables
from seabattle.store.preferences import player_named
from seabattle.store.progress import FinishedGame
from seabattle.widgets.kernel import this_run
from seabattle.widgets.page import Page

if TYPE_CHECKING:
    import pandas as pd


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

    def _still(self) -> dict[str, Any]:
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
        return None if (skill := self.skill) is None else level_of(skill)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each finished game or hunt, the oldest first. A move from code counts as help."""
        import pandas as pd

        rows = [
            (game.past.when, game.past.kind, each.shots, each.skill, each.luck, each.helped)
            for game in reversed(self._graded())
            if (each := game.summary)
        ]
        return pd.DataFrame(rows, columns=["when", "kind", "shots", "skill", "luck", "helped"])

    def _graded(self, enough: float = math.inf) -> list[FinishedGame]:
        """The latest games as they are stored now, graded until `enough` of them count."""
        with reading(PATIENTLY):
            pass  # Unlike a page, Python waits for a busy store, and is refused a damaged one.
        self._screen.act(Refresh())

        def graded() -> list[FinishedGame]:
            return list(takewhile(lambda game: not game.waiting, self._screen.finished))

        self._screen.background.wait_until(lambda: len(counted_games(graded())) >= enough)
        return graded()

    def _still(self) -> dict[str, Any]:
        if not this_run().watched:
            self._graded(enough=RECENT)
        state = self._own_state()
        return {"text/html": f"<p>{escape(state['status'])}</p><p>{escape(state['certainty'])}</p>"}
