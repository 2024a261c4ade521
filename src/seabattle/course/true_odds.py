"""The checks for notebook 5, "What are the true odds, and where should you hide?"."""

from seabattle import SEA_BATTLE, Rules, View, exact_map, exposure, sample_layouts
from seabattle.course import NotYet, attempt, exercise, expect_number
from seabattle.course.answers import reading
from seabattle.sea.board import Ship
from seabattle.sea.layout import layout_under

_MOST_ON_THE_RIM, _SHOTS_TO_LAST = 2, 44


@exercise
def after_a_miss(answer: object) -> str:
    """The probability of a hit on C3 after a miss on A1, with ships of 3 and 2 on a 3×3 sea."""
    view = View.from_marks(Rules(rows=3, cols=3, fleet=[3, 2]), misses=["A1"])
    mistakes = {
        6 / 8: "That is the probability before the shot. The miss rules out most of the fleets.",
        2 / 8: "Divide by the number of fleets that are still possible, not by all 8.",
        100.0: "Give a probability from 0 to 1, not a percentage.",
    }
    otherwise = "Cross out the fleets with a ship on A1. What share of the rest cover C3?"
    truth = exact_map(view).chances[2, 2]
    expect_number(answer, truth, tolerance=0.005, mistakes=mistakes, otherwise=otherwise, view=view)
    return "Two fleets leave A1 empty, and both cover C3. One miss has made a hit certain."


@exercise
def estimate(function: object) -> str:
    """`function(fleets, square)` gives the share of the fleets that have a ship on the square."""
    view = View(SEA_BATTLE)
    for count, name in (10, "E1"), (40, "B7"), (200, "E5"), (200, "J10"):
        fleets, square = sample_layouts(view, count, count), SEA_BATTLE.square(name)
        covering = sum(fleet.ship_at(square) is not None for fleet in fleets)
        mistakes = {
            float(covering): "That is how many fleets cover the square. Divide it by the number of fleets.",
            100 * covering / count: "Give a probability from 0 to 1, not a percentage.",
        }
        expect_number(
            attempt(function, fleets, square),
            covering / count,
            mistakes=mistakes,
            what=f"For {name}, your answer",
            otherwise=f"Of those {count} fleets, {covering} have a ship there.",
        )
    return "With more fleets, that share settles on the exact probability."


@exercise
def hideout(answer: object) -> str:
    """A layout, or its text, that lasts long against Hard with few ships along the rim."""
    with reading(answer, 'Your answer should be a layout, such as "B2-F2 H2-H5 B4-D4 B7-B9 E7-F7"'):
        if isinstance(answer, list | tuple | set) and all(isinstance(ship, str) for ship in answer):
            answer = " ".join(answer)
        layout = layout_under(SEA_BATTLE, answer)
    on_the_rim = [ship for ship in layout if _along_the_rim(ship)]
    if len(on_the_rim) > _MOST_ON_THE_RIM:
        raise NotYet(
            f"{len(on_the_rim)} ships lie along the rim, and the limit is {_MOST_ON_THE_RIM}.", layout
        )
    shots = exposure(layout)
    if shots < _SHOTS_TO_LAST:
        goal = f"Hard sinks this in {shots:.1f} shots on average, and the goal is {_SHOTS_TO_LAST} or more."
        raise NotYet(f"{goal} Which ship is the hardest to find? Give it the best place.", layout)
    return f"Hard needs {shots:.1f} shots on average."


def _along_the_rim(ship: Ship) -> bool:
    rows, cols = SEA_BATTLE.shape
    return all(row in (0, rows - 1) or column in (0, cols - 1) for row, column in ship.squares)
