"""The Room widget."""

from collections.abc import Iterable, Mapping
from functools import partial
from html import escape
from typing import Any

from seabattle.link.served import Address
from seabattle.room.asking import asking, checked_question
from seabattle.room.desk import Desk, open_room
from seabattle.room.playing import hiding_task, hunt_task, latest_fleets, round_task
from seabattle.room.records import Task
from seabattle.screens.background import default_scheduler
from seabattle.sea.board import BoardRules, SquareLike
from seabattle.sea.errors import SeaBattleError, as_tuple, counted, listed
from seabattle.sea.layout import Layout
from seabattle.sea.slow_imports import DataFrame, data_frame
from seabattle.sea_battle import SEA_BATTLE, Rules, View, checked_rules
from seabattle.widgets.page import Page, this_run
from seabattle.widgets.study import read_position

_PARTS_OF_A_QUESTION = ("view", "square", "text", "choices", "answer")
_NOT_BEGUN = "The class goes on with what it is doing. To move on, first press Reveal or End round."
_NOT_REVEALED = (
    "The class goes on with what it is doing, since this call seems meant for an earlier activity. "
    "To end this one, press Reveal or End round, or run room.reveal() in a new cell."
)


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

    def ask(
        self,
        view: View | str | None = None,
        square: SquareLike | None = None,
        *,
        text: str | None = None,
        choices: Iterable[str | float] | None = None,
        answer: str | float | None = None,
    ) -> None:
        """Ask for the likeliest shot in this position or, with a `square`, for that square's probability.

        `view` may be a grid or a shared line. A position that cannot happen is refused.

        For a question of your own, with or without a `view`, give its `text` and its `answer`. That is one of
        the `choices` or, if there are none, a number. `choices` with no `answer` make a poll.
        """
        self._begin(self._question(view, square=square, text=text, choices=choices, answer=answer))

    def prepare(self, questions: Iterable[Mapping[str, Any]]) -> None:
        """Give the desk a **Next question** button for these, each a dict of the arguments of `ask`.

        They are stored with the room, and preparing them again keeps your place. If one is faulty, it is
        named and nothing changes.
        """
        checked = []
        for number, parts in enumerate(as_tuple(questions, "questions"), 1):
            try:
                if not (isinstance(parts, Mapping) and set(parts) <= set(_PARTS_OF_A_QUESTION)):
                    keys = listed(_PARTS_OF_A_QUESTION)
                    raise SeaBattleError(f"It must be a dict, with no keys but {keys}.")
                checked.append(asking(self._room.records, self._question(**parts)).task)
            except SeaBattleError as error:
                raise SeaBattleError(f"Question {number} is refused. {error}") from None
        self._room.classroom.prepare(checked)

    def _question(self, view: object = None, **parts: object) -> Task:
        return checked_question(None if view is None else read_position(view, self._room.rules), **parts)

    def reveal(self) -> None:
        """End the question, the hunt, the hiding or the round, and show its results.

        A cell that is run again after the class has moved on to another activity only prints a note.
        """
        if not self._screen.change(partial(self._room.classroom.reveal_from_cell, *_cell_and_run())):
            print(_NOT_REVEALED)

    def hunt(self, layout: Layout | str | None = None) -> None:
        """Let everyone hunt this fleet, such as one of `.fleets`, or a random one."""
        self._begin(hunt_task(self._room.records, self._room.rules, layout), any_fleet=layout is None)

    def hide(self) -> None:
        """Let everyone arrange a fleet."""
        self._begin(hiding_task(self._room.rules))

    def pair(self, rules: BoardRules | None = None) -> None:
        """Begin a round of games between students of like score. `armada.RULES` plays Armada."""
        self._begin(round_task(self._room.rules if rules is None else rules), any_fleet=True)

    def _begin(self, task: Task, *, any_fleet: bool = False) -> None:
        if not self._room.classroom.begin_from_cell(task, *_cell_and_run(), any_fleet=any_fleet):
            print(_NOT_BEGUN)

    def _take_over_from(self, earlier: Page[Desk]) -> None:
        super()._take_over_from(earlier)
        if earlier._screen.room is not self._room:
            earlier._screen.room.classroom.say_replaced_by(self._room.records.name)

    @property
    def results(self) -> DataFrame:
        """A row for each answer, hunt, fleet or game: `student`, `activity`, `answer`, `score` and more.

        It holds fleets, and answers that are not yet revealed, so keep it off the projector until they are.
        """
        return self._screen.results()

    @property
    def scores(self) -> DataFrame:
        """A row for each `student`, the leader first, with their `score` and how many they `answered`.

        A question is worth up to 1, and counts once it is over.
        """
        rows = [(student.name, *figures) for student, *figures in self._screen.read(self._screen.scores)]
        return data_frame(rows, columns=["student", "score", "answered"])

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

    def _still(self) -> dict[str, str]:
        name = escape(self._room.records.name)
        return {"text/html": f"<p>The desk of {name}. Run the cell to open it.</p>"}


def _cell_and_run() -> tuple[str, str]:
    """Where a host sends no id, two cells with the same code cannot be told apart."""
    run = this_run()
    return run.cell if run.has_id else "", run.request
