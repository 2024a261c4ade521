"""What the Inspector's page is sent, for either game."""

from seabattle.screens.wire import Sea, Snapshot, Struct


class EditorState(Struct):
    faults: list[int]
    can_undo: bool
    grid: str
    marks: str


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
