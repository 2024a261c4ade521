"""The Inspector's screen and what its page is sent, for either game."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from seabattle.play.levels import Level
from seabattle.play.replay import SteppingScreen
from seabattle.screens.wire import Sea, Snapshot, Struct
from seabattle.sea.chart import Chart


class InspectorScreen(SteppingScreen):
    levels: Sequence[Level]
    view: Any

    @abstractmethod
    def charts(self) -> list[Chart]:
        """The bots' maps, for a still picture. This is slow."""

    def shown_view(self) -> Any:
        return self.view

    def main_sea(self, shown: "InspectorSnapshot") -> Sea:
        return shown.boards[0].sea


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
