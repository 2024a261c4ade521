"""The checks for notebook 6, "Was it luck, or skill?"."""

from seabattle import SEA_BATTLE, Rules, View
from seabattle.course import NotYet, attempt, exercise, expect_number, positions
from seabattle.course.answers import read_shot
from seabattle.sea_battle.coaching.review import graded, review_of

PUZZLE = View.from_marks(SEA_BATTLE, hits=["C5"], misses=["C3", "A5", "C7"], sunk=["H1-I1", "J7-J9"])


@exercise
def luck(answer: object) -> str:
    """The luck of four shots with probabilities 0.2, 0.2, 0.5 and 0.9, of which the middle two hit."""
    mistakes = {
        1.8: "That is the number of hits to expect. Compare it with the number that you made.",
        -0.2: "Take the expected hits away from the real ones, so that good luck is above zero.",
        1.3: "The misses count too: add up the probabilities of all four shots.",
    }
    expect_number(
        answer, 0.2, tolerance=0.001, mistakes=mistakes, otherwise="Luck is hits less expected hits."
    )
    return "You could expect 1.8 hits, and you made 2."


@exercise
def skill(function: object) -> str:
    """`function(shots)` gives a review's skill from its graded shots."""
    for view in positions(10, rules=Rules(rows=6, cols=6, fleet=[3, 2]))[-4:]:
        review = review_of(view)
        shots = list(review.shots)
        had, offered = sum(shot.chance for shot in shots), sum(shot.best_chance for shot in shots)
        mean_share = sum(shot.chance / shot.best_chance for shot in shots) / len(shots)
        mistakes = {
            mean_share: "Add up first, and divide once. Then a shot with more at stake counts for more.",
            100 * had / offered: "Give a share from 0 to 1, not a percentage.",
            offered / had: "That is upside down: the best on offer goes underneath.",
        }
        expect_number(
            attempt(function, shots),
            had / offered,
            mistakes=mistakes,
            what=f"For a game of {len(shots)} shots, your answer",
            otherwise=f"Their probabilities add up to {had:.2f}, and the best on offer to {offered:.2f}.",
        )
    return "That is just how the review works it out."


@exercise
def best_shot(answer: object) -> str:
    """A square of `PUZZLE` that the review would grade as best."""
    shot = graded(PUZZLE, read_shot(answer, PUZZLE))
    had = f"{shot.square} has a probability of {shot.chance:.0%} of a hit"
    if shot.grade != "best":
        advice = "Which way from the hit is there most room for a ship?"
        raise NotYet(f"{had}, and another square has {shot.best_chance:.0%}. {advice}", PUZZLE, [shot.square])
    return f"{had}, and no square has more."
