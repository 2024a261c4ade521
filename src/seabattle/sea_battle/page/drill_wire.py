"""The Drill's commands and its snapshot."""

from seabattle.play.screens.wire import Command, Snapshot, Struct
from seabattle.sea_battle.page.wire import ClassicSea


class ChooseDrill(Command, tag="kind"):
    slow = True
    value: str


class ChooseSquare(Command, tag="choose"):
    needs_tick = slow = guest_may = True
    square: str


class CheckAnswer(Command, tag="check"):
    needs_tick = slow = True


class Guess(Command, tag="guess"):
    needs_tick = slow = True
    value: str


class DrillVerdict(Struct):
    right: bool
    wrong: list[int]
    answers: list[int]


class DrillSnapshot(Snapshot, tag="drill", kw_only=True):
    heading: str
    kind: str
    kinds: list[str]
    many: bool
    asked: int | None
    """The square whose probability is to be guessed."""
    position: ClassicSea
    given: list[int]
    chosen: list[int]
    verdict: DrillVerdict | None
    progress: str
