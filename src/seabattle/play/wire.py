"""The commands and the state that a game of any kind has."""

from typing import Any, Literal

from seabattle.screens.wire import Command, LinkState, Pending, PlayerAction, Sea, Snapshot, Struct, Tip


class SetName(Command, tag="name"):
    guest_may = needs_seat = True
    value: str


class SetLevel(Command, tag="level"):
    value: Any
    """The name of a level or, from Python, a bot."""


class SetPace(Command, tag="pace"):
    value: str


class Place(PlayerAction, tag="place"):
    needs_name = False
    ship: str
    row: int
    column: int
    across: bool


class Shuffle(PlayerAction, tag="shuffle"):
    needs_name = False


class Start(PlayerAction, tag="start"):
    pass


class Play(Command, tag="play"):
    kernel_only = needs_seat = True
    move: Any


class Step(Command, tag="step"):
    """Let the computer make one move, or try again after its bot failed."""

    needs_tick = True


class Resign(PlayerAction, tag="resign"):
    pass


class NewGame(Command, tag="new"):
    needs_tick = True


class Rematch(PlayerAction, tag="rematch"):
    pass


class OpenReplay(Command, tag="replay"):
    needs_tick = guest_may = True


class AskWhy(Command, tag="why"):
    needs_seat = True
    square: str | None = None


class ListGames(Command, tag="games"):
    pass


class OpenGame(Command, tag="open"):
    needs_tick = True
    value: str


class MoveWins(Command, tag="move wins"):
    """Whether the wins that were earned under the default name go to the new one."""

    value: bool


class Invite(Command, tag="invite"):
    """Make sure that there is a link of this kind. What is left out stays as it is."""

    network: bool | None = None
    host: str | None = None
    renew: bool = False


class Uninvite(Command, tag="uninvite"):
    pass


class AllowHelp(Command, tag="aids"):
    value: bool


class Ending(Struct):
    result: Literal["won", "lost", "drawn"]
    title: str
    reason: str
    points: str = ""
    needs_name: bool = False
    """The points have gone to the default name."""


class ListedGame(Struct):
    id: str
    text: str
    over: bool


class FriendState(Struct):
    name: str
    present: bool
    joined: bool
    """They have given their name on the link that is open now."""
    note: str


class ClockState(Struct):
    seconds: float
    running: bool


class HostState(Struct):
    """What only the notebook's own page is sent."""

    level: str
    levels: list[str]
    paces: list[str]
    bot_failed: bool
    link: LinkState | None
    offer: ListedGame | None
    games: list[ListedGame]
    earlier_wins: str | None
    under_fire: bool
    unkept: str
    """Why the game is not being stored, if it is not."""
    why: str | None


class MatchState(Struct):
    seat: int
    name: str
    """Empty until a guest has given one."""
    ready: bool
    touching: bool
    heatmap: str | None
    heatmaps: list[str]
    tips: bool
    """The setting, which outlasts the tips themselves."""
    help_allowed: bool
    pencilled: list[int]
    pace: str = "normal"
    rematch: bool = False
    """Whether the players can begin another game themselves."""
    friend: FriendState | None = None
    clock: ClockState | None = None
    ending: Ending | None = None
    host: HostState | None = None


class GameSnapshot(Snapshot, kw_only=True):
    match: MatchState
    tips: list[Tip] | Pending | None


class WatchSnapshot(Snapshot, tag="watch", kw_only=True):
    """For someone with no seat. Each list has an entry for each seat."""

    kind: str
    names: list[str]
    seas: list[Sea]


class NextQuestion(Command, tag="next"):
    """In a drill or a retry, of either game."""

    needs_tick = guest_may = True


class SymbolQuestion(Struct):
    """Asks what a symbol of a pasted grid means."""

    symbol: str
    words: str
    meanings: list[str]
    meaning: str | None


class EditorState(Struct):
    faults: list[int]
    can_undo: bool
    grid: str
    marks: str
    line: str
    """The position with its rules, for Copy position."""
    notes: list[str]
    """On how the latest pasted text was read."""
    questions: list[SymbolQuestion]
    tools: list[str]
    """The marks that a tap can make."""
    ships: list[str]
    """The names that a hit can be given."""


class InspectedBoard(Struct):
    title: str
    sea: Sea


class InspectorSnapshot(Snapshot, tag="inspector", kw_only=True):
    kind: str
    boards: list[InspectedBoard]
    notes: list[str]
    step: int
    steps: int
    fleets: bool = False
    fleets_paused: bool = False
    editor: EditorState | None = None
    """Only a Sea Battle position can be marked by hand."""
