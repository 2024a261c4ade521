"""The commands and snapshots of a room's desk, and of a student's own screen."""

from typing import Literal

from seabattle.screens.wire import Command, LinkState, PlayerAction, Snapshot, Struct
from seabattle.sea_battle.page.wire import SeaBattleSea

# A student's screen, outside a game


class GiveAnswer(PlayerAction, tag="give answer"):
    """A square, a choice, or a number as it was typed."""

    value: str


class LobbySnapshot(Snapshot, tag="lobby", kw_only=True):
    room: str
    name: str
    may_join: bool


AnswerKind = Literal["square", "percent", "number", "choice"]


class QuestionSnapshot(Snapshot, tag="question", kw_only=True):
    room: str
    name: str
    position: SeaBattleSea | None
    asked: int | None
    """The square that the question is about."""
    expects: AnswerKind
    choices: list[str]
    given: str | None
    open: bool


class HidingSnapshot(Snapshot, tag="hiding", kw_only=True):
    room: str
    name: str
    own: SeaBattleSea
    open: bool
    done: bool


# The desk

ActivityChoice = Literal["next", "best", "chance", "hunt", "hide", "pair", "armada"]


class BeginActivity(Command, tag="begin"):
    needs_tick = True
    value: ActivityChoice
    student: int | None = None
    """Whose fleet to hunt."""


class Reveal(Command, tag="reveal"):
    needs_tick = True


class ShowGame(Command, tag="show game"):
    needs_tick = True
    student: int


class ManageStudent(Command, tag="student"):
    value: Literal["rename", "remove", "readmit"]
    student: int
    name: str = ""


class ReadmitAbsent(Command, tag="readmit absent"):
    pass


class LockRoom(Command, tag="lock"):
    value: bool


class DownloadResults(Command, tag="download"):
    pass


class DeleteRoom(Command, tag="delete room"):
    pass


class ListedStudent(Struct):
    number: int
    name: str
    state: Literal["here", "away", "readmitted", "removed"]


class DeskRow(Struct):
    cells: list[str]
    share: float | None = None
    """The length of its bar, from 0 to 1."""
    action: Literal["replay", "hunt"] | None = None
    student: int = 0


class DeskTable(Struct):
    title: str
    columns: list[str]
    rows: list[DeskRow]


class DeskBoard(Struct):
    title: str
    sea: SeaBattleSea


class Histogram(Struct):
    counts: list[int]
    """Of the guesses, in equal steps from 0 to 100%."""
    truth: float


class SmallGame(Struct):
    student: int
    names: list[str]
    seas: list[str]
    """A letter for each square: o for a miss, x for a hit, # for a wreck, and otherwise a dot."""
    note: str


class Exhibit(Struct, kw_only=True):
    """What the projector shows of one activity."""

    status: str
    revealable: bool = False
    endable: bool = False
    """A round of pairs has nothing to reveal, so its button says End round."""
    question: str = ""
    """In the teacher's own words."""
    choices: list[DeskRow] = []
    count: str = ""
    """How many have answered, to be shown large."""
    boards: list[DeskBoard] = []
    histogram: Histogram | None = None
    progress: list[DeskRow] = []
    games: list[SmallGame] = []
    table: DeskTable | None = None


class DeskSnapshot(Snapshot, tag="desk", kw_only=True):
    room: str
    link: LinkState
    code: list[str]
    """The link as a QR code: a line of 0s and 1s for each row."""
    local_only: bool
    locked: bool
    help_allowed: bool
    students: list[ListedStudent]
    exhibit: Exhibit | None
    questions_left: int
    scores: DeskTable
    months: list[DeskTable]
