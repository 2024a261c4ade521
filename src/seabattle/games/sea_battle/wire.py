"""Sea Battle's own commands and snapshots."""

from seabattle.play.inspector import EditorState
from seabattle.play.wire import GameSnapshot
from seabattle.screens.wire import Command, Pending, Sea, Snapshot, Struct, Tip


class Fire(Command, tag="fire"):
    needs_tick = guest_may = True
    square: str


class SetFireAgain(Command, tag="fire_again"):
    needs_tick = True
    value: bool


class SetVariant(Command, tag="variant"):
    needs_tick = True
    value: str


class SetTutor(Command, tag="tutor"):
    value: bool


class Forget(Command, tag="forget"):
    pass


class CountSquare(Command, tag="count"):
    guest_may = slow = True
    board: str
    square: str


class ClassicSea(Sea, kw_only=True):
    marks: str
    """A digit for each square, as in `View.grid`."""
    latest: list[int]


class SeaBattleSnapshot(GameSnapshot, tag="sea battle", kw_only=True):
    own: ClassicSea
    enemy: ClassicSea
    fire_again: bool
    variant: str | None
    tutor: bool
    learnt: str
    """What Expert remembers. A guest is told nothing."""


# The Analyser's marks say what they want and need no tick, so quick taps on several squares all count.


class MarkSquare(Command, tag="mark"):
    square: str
    value: str


class Sink(Command, tag="sink"):
    start: str
    end: str


class Paste(Command, tag="paste"):
    value: str


class Clear(Command, tag="clear"):
    pass


class Undo(Command, tag="undo"):
    pass


class Suppose(Command, tag="suppose"):
    square: str | None = None
    value: str | None = None


class OutcomeChoice(Struct):
    key: str
    label: str


class AnalyserSnapshot(Snapshot, tag="analyser", kw_only=True):
    position: ClassicSea
    what_if: ClassicSea
    outcome: str | None
    outcomes: list[OutcomeChoice]
    heatmap: str
    heatmaps: list[str]
    tips: list[Tip] | Pending | None
    editor: EditorState


class ShowFleets(Command, tag="fleets"):
    value: bool


class ChooseDrill(Command, tag="kind"):
    slow = True
    value: str


class ChooseSquare(Command, tag="choose"):
    needs_tick = slow = True
    square: str


class Check(Command, tag="check"):
    needs_tick = slow = True


class NextQuestion(Command, tag="next"):
    needs_tick = slow = True


class DrillVerdict(Struct):
    right: bool
    wrong: list[int]
    answers: list[int]


class DrillSnapshot(Snapshot, tag="drill", kw_only=True):
    heading: str
    kind: str
    kinds: list[str]
    many: bool
    position: ClassicSea
    given: list[int]
    chosen: list[int]
    verdict: DrillVerdict | None
