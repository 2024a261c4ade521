"""What every page sends and is sent. `js/src/wire.ts` is generated from these structs and their subclasses.

In a snapshot a square is its index in reading order. In a command it is its name, such as "B7".
"""

from typing import ClassVar, Literal, TypeVar

import msgspec

Phase = Literal["setup", "battle", "over"]
Side = Literal["own", "enemy"]


class Struct(msgspec.Struct, rename="camel", kw_only=True):
    pass


S = TypeVar("S", bound=Struct)


class Command(Struct, tag_field="do"):
    guest_may: ClassVar[bool] = False
    needs_seat: ClassVar[bool] = False
    needs_name: ClassVar[bool] = False
    """A guest must have given their name."""
    kernel_only: ClassVar[bool] = False
    """It is for Python. No page may give it."""
    needs_tick: ClassVar[bool] = False
    """A move is made on one picture, so a stale or doubled click does nothing. A setting is always safe."""


class PlayerAction(Command):
    """What either player does in a game, on the position that they see."""

    guest_may = needs_seat = needs_name = needs_tick = True


class Envelope(Struct):
    """What the page adds to every command."""

    do: str
    id: str | int = ""
    tick: int | None = None
    seat: int | None = None
    sure: bool = False
    """The player has answered yes to this command's question."""


class Question(Struct):
    text: str
    yes: str
    no: str = "Cancel"
    about_move: bool = False
    """It lapses when the position changes."""


class RosterShip(Struct):
    name: str
    length: int
    sunk: bool


class PlacedShip(RosterShip):
    row: int
    column: int
    across: bool


class Counted(Struct):
    """What one square's count is made of."""

    text: str
    placements: list[PlacedShip]
    blockers: list[int]


class Reply(Struct, omit_defaults=True):
    id: str = ""
    stale: bool = False
    refused: str | None = None
    squares: list[tuple[int, int]] = []
    """The (row, column) of each square that a refusal is about."""
    ask: Question | None = None
    """The command was held back. Send it again with `sure` to go ahead."""
    counted: Counted | None = None
    file: str | None = None
    """Text to download. It is in no snapshot, so no saved notebook holds it."""


class Hello(Command, tag="hello"):
    guest_may = True


class Dismiss(Command, tag="dismiss"):
    pass


class Back(Command, tag="back"):
    guest_may = True


class GoToPlace(Command, tag="menu"):
    value: str
    """The name of a place or of a shortcut."""
    drill: str | None = None
    """The kind of drill to go on with."""


class ChooseHeatmap(Command, tag="heatmap"):
    guest_may = True
    value: bool | str


class ShowTips(Command, tag="tips"):
    guest_may = True
    value: bool


class NetworkAddress(Struct):
    host: str
    adapter: str


class LinkState(Struct):
    url: str
    reach: str
    network: bool
    host: str | None
    """The address on the local network that the link names."""
    choices: list[NetworkAddress]


class ShownError(Struct):
    summary: str
    traceback: str


class Waiting(Struct):
    """What a place holds for a player who is elsewhere."""

    text: str
    urgent: bool = False
    """A friend is waiting, or a clock is running."""


class MenuItem(Struct):
    name: str
    title: str
    about: str
    waiting: Waiting | None


class Menu(Struct):
    here: str
    places: list[MenuItem]
    shortcuts: list[str]
    """The ways to take the position on show to another place."""


class Snapshot(Struct, tag_field="game", kw_only=True):
    """A screen gives `status` and its own fields. `Screen.snapshot` fills in the rest."""

    rows: int = 0
    cols: int = 0
    """The size of the board, if there is one. A `BoardScreen` fills it in."""
    status: str
    tick: int = 0
    error: ShownError | None = None
    notices: list[str] = []
    back: bool = False
    """This screen was opened from another."""
    menu: Menu | None = None
    """Only the owner's widget has one."""
    heartbeat: bool = False
    """The page must keep saying that it is there."""
    selectable: bool = False
    """The page says which square was last clicked, or reached by keyboard."""
    phase: Phase | None = None
    turn: int | None = None
    over: bool | None = None
    winner: int | None = None


class Pending(Struct):
    """Still being worked out. The page keeps what it has until then."""

    pending: Literal[True] = True


class HeatPart(Struct):
    name: str
    values: str
    unit: str = ""


class Heat(Struct, kw_only=True):
    """A number for each square. Lists of numbers are joined by spaces, since text travels much faster."""

    name: str
    note: str
    values: str
    format: Literal["count", "percent", "points", "plain"]
    """Percentages and percentage points are sent as shares of 1."""
    value_name: str
    """What the readout calls a square's number."""
    best: list[int]
    parts: list[HeatPart] = []
    """Further numbers for the readout."""
    among: str = ""
    """What a probability is a share of."""
    top: float | None = None
    """The value at the bright end of the scale, if not the map's largest."""
    countable: bool = False
    """The kernel can show the placements behind each square."""


class Sea(Struct, kw_only=True):
    ships: list[PlacedShip]
    roster: list[RosterShip]
    tally: str
    heat: Heat | Pending | None = None
    aims: list[int] = []
    """The squares about to be fired at, in a replay or an explanation."""
    noted: list[int] = []
    """Squares that the words speak of, such as a better one."""
    labels: list[tuple[int, str]] | Pending = []
    """The squares on which an overlay has text, each with that text."""
    selected: int | None = None
    """The square that Python has selected."""


TipMark = Literal["aim", "grid", "water", "danger"]


class Tip(Struct):
    title: str
    text: str
    mark: TipMark
    squares: list[int]
    sea: Side = "enemy"
    proofs: list[str] = []
    """For proven water: why each of `squares` is."""
    evidence: list[str] = []
    """The squares behind each proof, joined by spaces."""
