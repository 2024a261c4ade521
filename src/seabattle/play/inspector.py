"""What the Inspector's page is sent, for either game."""

from seabattle.play.screens.wire import Sea, Snapshot, Struct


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
    editor: EditorState | None = None
    """Only a Sea Battle position can be marked by hand."""
