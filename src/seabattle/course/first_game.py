"""The checks for notebook 1, "Can you sink their fleet before they sink yours?"."""

from seabattle import SEA_BATTLE, Square, View
from seabattle.course import exercise, expect_number, expect_squares


@exercise
def fewest_shots(answer: object) -> str:
    """The shots in a game with no miss."""
    mistakes = {
        5.0: "A ship sinks only when every one of its squares is hit.",
        14.0: "There are two ships of length 3.",
    }
    expect_number(answer, sum(SEA_BATTLE.lengths), mistakes=mistakes, otherwise="Add up the ships' lengths.")
    return "One shot for each of the fleet's 17 squares. The other 83 are water."


@exercise
def next_shots(answer: object) -> str:
    """The squares where a ship hit on E5 and F5 can go on."""
    view = View.from_marks(SEA_BATTLE, hits=["E5", "F5"])
    expect_squares(
        answer,
        [Square("D5"), Square("G5")],
        view,
        missing="The ship could go on at either end.",
        extra="Ships are straight, so the next square is at one end of the two hits.",
    )
    return "Two hits fix a line, and the ship goes on at one end or the other."
