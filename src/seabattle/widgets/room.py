"""The Room widget."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from seabattle.link.served import Address
from seabattle.room import tasks
from seabattle.room.classroom import NextActivity
from seabattle.room.desk import Desk
from seabattle.room.opening import open_room
from seabattle.room.results import latest_fleets, results_table
from seabattle.screens.scheduler import default_scheduler
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import View
from seabattle.widgets.analyser import read_position
from seabattle.widgets.page import Page

if TYPE_CHECKING:
    import pandas as pd


class Room(Page[Desk]):
    """A class room. Put this widget, the desk, on a projector, and students join from a phone by one link.

    The same `name` opens the same room, at the same link, with its students and results. `rules` are those of
    its hunts, fleets and games. The link works only on this computer, unless `network` opens it to the local
    network, or `public_url` leads to `port` through a tunnel or proxy. With no `network`, a room that is
    already open stays as its desk has set it. A room that another kernel has open is refused,
    and so is any room on a site made by `seabattle site`.

    >>> room = sb.Room("Maths 1")
    >>> room.ask(sb.View.from_marks(sb.SEA_BATTLE, hits="B7"), square="B8")
    >>> room.reveal()
    >>> room.students, len(room.results)
    ([], 0)
    >>> room.delete()
    """

    def __init__(
        self,
        name: str = "Room",
        *,
        rules: Rules = SEA_BATTLE,
        network: bool | None = None,
        port: int | None = None,
        public_url: str | None = None,
    ) -> None:
        address = Address(False if network is None else network, port, public_url)
        self._room = open_room(
            name, checked_rules(rules), address, default_scheduler(), network_as_on_desk=network is None
        )
        super().__init__(Desk(self._room))

    @property
    def link(self) -> str:
        """The one address that every student opens."""
        return self._room.served.state.url

    @property
    def students(self) -> list[str]:
        """The names that have joined, in that order, less any that were removed."""
        return [] if self._room.deleted else [student.name for student in self._room.records.admitted]

    @property
    def view(self) -> View | None:
        """The position that is being asked about, if one is."""
        return getattr(self._room.classroom.activity, "view", None)

    def ask(self, view: View | str, square: SquareLike | None = None) -> None:
        """Ask for the likeliest shot in this position or, with a `square`, for that square's probability.

        `view` may be a grid or a shared line. A position that cannot happen is refused.
        """
        self._begin(tasks.ask(self._room.classroom, read_position(view, self._room.rules), square))

    def reveal(self) -> None:
        """End the question, the hunt or the hiding, and show its results."""
        self._screen.change(self._room.classroom.reveal)

    def hunt(self, layout: Layout | str | None = None) -> None:
        """Let everyone hunt this fleet, such as one of `.fleets`, or a random one."""
        self._begin(tasks.hunt(self._room.classroom, self._room.rules, layout))

    def hide(self) -> None:
        """Let everyone arrange a fleet."""
        self._begin(tasks.hide(self._room.classroom, self._room.rules))

    def pair(self, rules: BoardRules | None = None) -> None:
        """Begin a round of games between students of like score. `armada.RULES` plays Armada."""
        self._begin(tasks.pair(self._room.classroom, self._room.rules if rules is None else rules))

    def _begin(self, prepared: NextActivity) -> None:
        self._room.classroom.begin(prepared)

    @property
    def results(self) -> pd.DataFrame:
        """A row for each answer, hunt, fleet or game: `student`, `activity`, `answer`, `score` and more.

        It holds fleets, and answers that are not yet revealed, so keep it off the projector until they are.
        """
        return results_table(self._room.records)

    @property
    def fleets(self) -> dict[str, Layout]:
        """Each student's fleet, from the latest `hide()`."""
        records = self._room.records
        return {records.students[number].name: fleet for number, fleet in latest_fleets(records).items()}

    def close(self) -> None:
        """Stop serving, and keep everything."""
        if hasattr(self, "_room") and not self._screen.closed:
            self._room.close()
        super().close()

    def delete(self) -> None:
        """Stop serving, and erase the room with all that it holds about its students."""
        self._room.delete()

    def __repr__(self) -> str:
        return f"<Room {self._room.records.name}: {counted(len(self.students), 'student')}>"

    def _is_private(self) -> bool:
        """Every screen of the desk has the link or students' names."""
        return True

    def _still(self) -> dict[str, Any]:
        return {
            "text/html": f"<p>The desk of {escape(self._room.records.name)}. Run the cell to open it.</p>"
        }
