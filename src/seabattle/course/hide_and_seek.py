"""The checks for the lesson on hide and seek. Each truth comes from the solver."""

from itertools import product

from seabattle import Rules, View, exact_map, solve
from seabattle.course import NotYet, attempt, exercise, expect_number
from seabattle.course.answers import read_number, read_shot

SMALL = Rules(rows=4, cols=4, fleet=[3])
PUZZLE = View.from_marks(SMALL, misses=["B1", "B2"])


@exercise
def perfect_shot(answer: object) -> str:
    """A square of `PUZZLE` that loses nothing."""
    square = read_shot(answer, PUZZLE)
    best, odds = solve(PUZZLE), exact_map(PUZZLE)
    if square not in best.best:
        hint = " No square is likelier, but see what a miss would leave." * (square in odds.best)
        raise NotYet(f"{square} loses {best.lost[square]:.2f} shots on average.{hint}", PUZZLE, [square])
    likeliest = f"{odds.best[0]} has {odds.chances.max():.0%}"
    return f"{square} is perfect with a {odds.chances[square]:.0%} probability of a hit, though {likeliest}."


@exercise
def across_lover(function: object) -> str:
    """`function(layout)` weighs a ship that lies across three times as much as one that lies down."""
    layouts = solve(View(SMALL)).layouts
    plain = next(layout for layout in layouts if not layout[0].across)
    unit = read_number(attempt(function, plain), f"Your weight for {plain}")
    if not unit > 0:
        raise NotYet(f"This friend does sometimes hide on {plain}, so its weight must be above zero.")
    for layout in layouts:
        across = layout[0].across
        way, times = ("across", "three times") if across else ("down", "just")
        other_ways_weight = unit if across else 3 * unit
        mistakes = {
            unit / 3: "That is the wrong way round: a ship that lies across should weigh more.",
            other_ways_weight: f"{layout} lies {way}, so it should weigh {times} as much as {plain}.",
        }
        expect_number(
            attempt(function, layout),
            3 * unit if across else unit,
            tolerance=unit / 100,
            mistakes=mistakes,
            what=f"With {unit:g} for {plain}, your weight for {layout}",
        )
    best = solve(View(SMALL), weights=lambda layout: 3 if layout[0].across else 1)
    return f"A seeker who knows this friend needs {best.shots:.2f} shots."


@exercise
def mean_shots(function: object) -> str:
    """`function(share, on_rim, inside)` is a plan's mean against a hider who uses the rim that often."""
    for share, (on_rim, inside) in product([0.9, 0.25, 0, 1], [(5, 6.625), (7, 4.5)]):
        mistakes = {
            (1 - share) * on_rim + share * inside: "Swap them: the share is that of the rim.",
            (on_rim + inside) / 2: "That takes the two as equally likely. Weigh each by its probability.",
            share * on_rim: "Add the games in which the ship is inside.",
        }
        expect_number(
            attempt(function, share, on_rim, inside),
            share * on_rim + (1 - share) * inside,
            mistakes=mistakes,
            what=f"mean_shots({share}, {on_rim}, {inside})",
        )
    return "Each plan is a straight line, from its shots inside to its shots on the rim."


@exercise
def safest_share(answer: object) -> str:
    """The share on the rim at which the two best plans, (6, 5.25) and (5, 6.625), take the same shots."""
    truth = 11 / 19
    mistakes = {
        0.5: "That is hiding evenly. The rim is a little safer than that.",
        1 - truth: "That is the share inside. Give the share on the rim.",
        108 / 19: "That is the number of shots. Give the share on the rim that earns them.",
        100 * truth: "Give a share from 0 to 1, not a percentage.",
    }
    expect_number(
        answer, truth, tolerance=0.004, mistakes=mistakes, otherwise="Where do the two lines cross?"
    )
    best = solve(View(SMALL), weights=lambda layout: 1 - truth if layout.grid[1:3, 1:3].any() else truth)
    return f"With 11 ships in 19 on the rim, even a seeker who knows it needs {best.shots:.3f} shots."
