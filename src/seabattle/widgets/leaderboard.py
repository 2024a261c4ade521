"""The Leaderboard widget."""

from html import escape
from typing import Any

from seabattle.notebook.leaderboard import LeaderboardScreen
from seabattle.notebook.menu import Places
from seabattle.play.players import DEFAULT_NAME
from seabattle.screens.scheduler import default_scheduler
from seabattle.store import games
from seabattle.store.database import PATIENTLY
from seabattle.store.games import Standing, monthly_tables
from seabattle.store.preferences import recall
from seabattle.widgets.page import Page


class Leaderboard(Page[LeaderboardScreen]):
    """A widget with this month's points by player, the champions of past months, and your own skill.

    >>> sb.Leaderboard().table  # Before any win.
    []
    """

    def __init__(self) -> None:
        screen = LeaderboardScreen(default_scheduler(), recall().choices.get("player", DEFAULT_NAME))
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
