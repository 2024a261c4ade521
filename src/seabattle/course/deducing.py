"""The checks for notebook 3, "How many shots does each tip save?"."""

from itertools import takewhile
from math import ceil

from seabattle import SEA_BATTLE, Rules, Square, View
from seabattle.course import NotYet, attempt, exercise, expect_number, expect_squares, positions
from seabattle.course.answers import read_squares
from seabattle.sea_battle.odds.deductions import proven_water

PUZZLE = View.from_marks(Rules(rows=5, cols=6, fleet=[3, 3, 2]), sunk=["A1-B1"], misses=["B4", "A5", "C5"])


@exercise
def water(answer: object) -> str:
    """The unfired squares of `PUZZLE` that spacing and gaps prove to be water."""
    proofs = proven_water(PUZZLE)
    expect_squares(
        answer,
        proofs,
        PUZZLE,
        missing=lambda square: f"{proofs[square]}.",
        extra="It does not touch the wreck, and a ship of 3 fits through it.",
        ignore=list(filter(PUZZLE.fired_at, View(PUZZLE.rules).unfired)),
    )
    return f"That is {len(proofs)} squares cleared without a shot."


@exercise
def room_across(function: object) -> str:
    """`function(view, row, column)` gives the length of the run without a miss, across, through a square."""
    views = [View.from_marks(SEA_BATTLE, misses=played.misses) for played in positions(10)]
    for view in [View.from_marks(SEA_BATTLE, misses=["B1", "F1"]), *views]:
        for square in view.unfired:
            run = _run_across(view, square)
            answer = attempt(function, view, square.row, square.column)
            try:
                expect_number(answer, len(run), what=f"For {square}, your answer")
            except NotYet as fault:
                raise NotYet(f"{fault} Its gap is framed in the picture.", view, run) from None
    return "Do the same going down, and you can find every gap that is too short."


def _run_across(view: View, square: Square) -> list[Square]:
    row = [Square(square.row, column) for column in range(view.rules.cols)]
    outwards = row[square.column :: -1], row[square.column + 1 :]
    return [each for side in outwards for each in takewhile(lambda near: near not in view.misses, side)]


@exercise
def search_grid(function: object) -> str:
    """`function(length)` gives about one square in `length`, such that every ship that long covers one."""
    empty = View(SEA_BATTLE)
    for length in 2, 3, 4, 5:
        chosen = read_squares(attempt(function, length), empty)
        if not chosen:
            raise NotYet(f"For length {length}, your grid has no squares in it so far.")
        fired = View.from_marks(SEA_BATTLE, misses=chosen)
        if ship := _hiding_place(fired, length):
            raise NotYet(
                f"A ship of {length} on {ship[0]} to {ship[-1]} slips through your grid.", fired, ship
            )
        most = ceil(100 / length) + 1  # Where the diagonals start changes their total a little.
        if len(chosen) > most:
            raise NotYet(
                f"For length {length} you fire at {len(chosen)} squares, and {most} are enough.", fired
            )
    return "No ship slips through, for any length from 2 to 5."


def _hiding_place(view: View, length: int) -> list[Square] | None:
    """A line of unfired squares that is `length` long, if there is one."""
    unfired = set(view.unfired)
    for row, column in view.unfired:
        for down, right in (0, 1), (1, 0):
            line = [Square(row + down * step, column + right * step) for step in range(length)]
            if unfired.issuperset(line):
                return line
    return None
