"""Sea Battle's own commands and snapshots."""

from dataclasses import replace

from seabattle.play.wire import EditorState, GameSnapshot
from seabattle.screens.wire import Command, Pending, PlayerAction, Sea, Snapshot, Struct, Tip
from seabattle.sea.errors import one_of
from seabattle.sea_battle import Rules
from seabattle.sea_battle.kind import FLEETS, KIND_ID, Variant, variants_of


class FireShot(PlayerAction, tag="fire"):
    square: str


class ToggleAim(PlayerAction, tag="aim"):
    square: str


class FireSalvo(PlayerAction, tag="salvo"):
    pass


class Pencil(Command, tag="pencil"):
    """Mark these squares, or rub their marks out. It says what it wants, so it needs no tick."""

    guest_may = needs_seat = needs_name = True
    squares: list[str]
    value: bool


class SetFireAgain(Command, tag="fire_again"):
    needs_tick = True
    value: bool

    def applied_to(self, rules: Rules) -> Rules:
        return replace(rules, fire_again=self.value)


class SetFleet(Command, tag="variant"):
    needs_tick = True
    value: str

    def applied_to(self, rules: Rules) -> Rules:
        new = FLEETS[one_of(self.value, "The rules", FLEETS)]
        if new.layout_key == rules.layout_key:
            return rules
        return replace(rules, rows=new.rows, cols=new.cols, fleet=new.fleet, touching=new.touching)


class SwitchVariant(Command, tag="switch variant"):
    needs_tick = True
    variant: Variant
    value: bool

    def applied_to(self, rules: Rules) -> Rules:
        """Silent sinkings combine with neither of the others, so the latest choice wins."""
        chosen = set(variants_of(rules)) - {self.variant}
        if self.value:
            chosen = {self.variant} if "silent" in (self.variant, *chosen) else chosen | {self.variant}
        announce = "hits" if "named" in chosen else "nothing" if "silent" in chosen else "sinkings"
        return replace(rules, salvo="salvo" in chosen, announce=announce)


class SetTutor(Command, tag="tutor"):
    needs_seat = True
    value: bool


class Forget(Command, tag="forget"):
    pass


class CountSquare(Command, tag="count"):
    guest_may = True
    board: str
    square: str


class NamedHit(Struct):
    square: int
    ship: str
    tag: str
    """Short enough for the corner of a square."""


class SeaBattleSea(Sea, kw_only=True):
    marks: str
    """A digit for each square, as in `View.grid`."""
    latest: list[int]
    struck: list[NamedHit]


class WinChance(Struct):
    chance: float


class SeaBattleSnapshot(GameSnapshot, tag=KIND_ID, kw_only=True):
    own: SeaBattleSea
    enemy: SeaBattleSea
    fire_again: bool
    variant: str | None
    """The name of the board and fleet."""
    variants: list[Variant]
    salvo_size: int
    """How many aims this seat's salvo takes. 0 unless it is to fire one now."""
    win_chance: WinChance | Pending | None
    tutor: bool
    learnt: str
    """What Expert remembers. A guest is told nothing."""


# The Analyser's marks say what they want and need no tick, so quick taps on several squares all count.


class MarkSquare(Command, tag="mark"):
    square: str
    value: str
    """One of "miss", "hit", "unknown" or, where hits are named, a ship's name."""


class Sink(Command, tag="sink"):
    start: str
    end: str


class Paste(Command, tag="paste"):
    value: str


class ExplainSymbol(Command, tag="symbol"):
    symbol: str
    value: str


class CloseNotes(Command, tag="close notes"):
    pass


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
    position: SeaBattleSea
    what_if: SeaBattleSea
    heatmap: str
    editor: EditorState
    answer_shown: bool | None
    """None unless this Analyser can hide its answer."""
    variant: str | None
    variants: list[Variant]
    outcome: str | None = None
    outcomes: list[OutcomeChoice] = []
    heatmaps: list[str] = []
    tips: list[Tip] | Pending | None = None


class ShowAnswer(Command, tag="answer"):
    value: bool


class ShowFleets(Command, tag="fleets"):
    value: bool
    paused: bool = False
