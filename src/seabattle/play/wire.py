"""The commands and the state that a game of any kind has."""

from typing import Literal

from seabattle.play.screens.wire import Command, Pending, Snapshot, Struct, Tip


class SetName(Command, tag="name"):
    guest_may = True
    value: str


class SetLevel(Command, tag="level"):
    value: str


class SetPace(Command, tag="pace"):
    value: str


class Place(Command, tag="place"):
    needs_tick = guest_may = True
    ship: str
    row: int
    column: int
    across: bool


class Shuffle(Command, tag="shuffle"):
    needs_tick = guest_may = True


class Start(Command, tag="start"):
    needs_tick = guest_may = True


class Step(Command, tag="step"):
    """Let the computer make one move, or try again after its bot failed."""

    needs_tick = True


class Resign(Command, tag="resign"):
    needs_tick = guest_may = True


class NewGame(Command, tag="new"):
    needs_tick = True


class Rematch(Command, tag="rematch"):
    needs_tick = guest_may = True


class OpenReplay(Command, tag="replay"):
    needs_tick = guest_may = True


class AskWhy(Command, tag="why"):
    square: str | None = None


class ListGames(Command, tag="games"):
    slow = True


class OpenGame(Command, tag="open"):
    needs_tick = slow = True
    value: str


class Invite(Command, tag="invite"):
    """Make sure that there is a link of this kind. What is left out stays as it is."""

    slow = True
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


class FriendState(Struct):
    name: str
    present: bool
    note: str
    help_allowed: bool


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
    under_fire: bool
    why: str | None


class MatchState(Struct):
    seat: int
    name: str
    """Empty until a guest has given one."""
    ready: bool
    touching: bool
    pace: str
    heatmap: str | None
    heatmaps: list[str]
    friend: FriendState | None
    clock: ClockState | None
    ending: Ending | None
    host: HostState | None


class GameSnapshot(Snapshot, kw_only=True):
    match: MatchState
    tips: list[Tip] | Pending | None


class NextQuestion(Command, tag="next"):
    """In a drill or a retry, of either game."""

    needs_tick = slow = True
