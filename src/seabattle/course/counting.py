"""The checks for notebook 2, "How does Hard choose its shot?"."""

from functools import partial

from seabattle import SEA_BATTLE, Rules, Square, View, count_map
from seabattle.course import attempt, exercise, expect_array, expect_number, positions
from seabattle.sea.errors import listed


@exercise
def ways_through_c3(answer: object) -> str:
    """The placements of a ship of 3 through the centre of a 5×5 sea, with misses on C2 and E3."""
    view = View.from_marks(Rules(rows=5, cols=5, fleet=[3]), misses=["C2", "E3"])
    mistakes = {
        6.0: "That is the count before any shot. Leave out the placements that cover a miss.",
        5.0: "The miss on C2 rules out some of the placements that go down.",
        4.0: "Check both misses: each rules out at least one placement.",
        2.0: "Have you tried both directions, and C3 at the very end of the ship?",
    }
    expect_number(answer, count_map(view).counts[2, 2], mistakes=mistakes, view=view)
    return "A3 to C3, B3 to D3, and C3 to C5."


@exercise
def total_ways(function: object) -> str:
    """`function(size, length)` gives the placements of one ship on an empty square sea."""
    for size, length in (10, 3), (4, 3), (4, 4), (10, 5), (10, 2), (26, 4):
        starts = size - length + 1
        call = f"For size {size} and length {length}"
        mistakes: dict[float, str] = {
            2 * size * (starts - 1): f"{call}, you are one starting square short in each row and column.",
            size * starts: f"{call}, you have just half of them. A ship can lie down as well as across.",
        }
        expect_number(
            attempt(function, size, length),
            2 * size * starts,
            mistakes=mistakes,
            what=f"{call}, your answer",
            otherwise=f"Compare it with len(placements({size}, {length})).",
        )
    return "On the full board the Aircraft carrier has 120 placements, and the Destroyer 180."


@exercise
def my_counts(function: object) -> str:
    """`function(view)` gives Hard's count on each square, where every shot so far has missed."""
    views = [View.from_marks(SEA_BATTLE, misses=played.misses) for played in positions(15)]
    for view in [View(SEA_BATTLE), View.from_marks(SEA_BATTLE, misses=["E5"]), *views]:
        expect_array(attempt(function, view), count_map(view).counts, view, why=partial(ship_by_ship, view))
    return "Your map is the same as Hard's, on every square of every position that was tried."


def ship_by_ship(view: View, square: Square) -> str:
    """What Hard's count on a square is made of."""
    shares = [f"{counts[square]} for the {name}" for name, counts in count_map(view).by_ship.items()]
    return f"The placements that still fit there are {listed(shares)}."
