"""The checks for notebook 7, "Can you write a bot that plays like Hard?"."""

from functools import partial

import numpy as np

from seabattle import SEA_BATTLE, Square, View, count_map
from seabattle.course import NotYet, attempt, exercise, expect_array, expect_bot, expect_squares, positions
from seabattle.course.answers import listed_squares, read_array, reading
from seabattle.course.counting import ship_by_ship
from seabattle.sea_battle.odds.deductions import spacing_and_gaps, spacing_water

_FEWEST_CHOICES = 20
_WOUNDED = View.from_marks(SEA_BATTLE, hits="E5")


@exercise
def wanderer(bot: object) -> str:
    """A bot that fires at any unfired square, at random."""
    chosen: dict[int, set[Square]] = {0: set(), 1: set(), 10: set()}  # By the shots fired before.

    def note(view: View, square: Square) -> None:
        chosen.get(len(view.history), set()).add(square)

    result = expect_bot(bot, each_shot=note)
    if min(map(len, chosen.values())) < _FEWEST_CHOICES:
        raise NotYet("Its shots are legal, but much the same in every game. Let rng choose each square.")
    return f"It needs {result.mean:.1f} shots to sink a fleet. Now to bring that down."


@exercise
def hunter(bot: object) -> str:
    """A bot that fires beside a hit whenever it has one."""
    result = expect_bot(bot, each_shot=partial(_finishes, "Fire beside the hit until that ship sinks."))
    return f"It needs {result.mean:.1f} shots, where random fire needs about 95."


@exercise
def water(function: object) -> str:
    """`function(view)` gives the squares round the wrecks and at the corners of the hits."""
    for view in positions():
        _expect_water(attempt(function, view), view)
    return "It finds the water round every wreck and hit, and never gives up a square that could hold a ship."


@exercise
def searcher(bot: object) -> str:
    """A hunter that also skips proven water, and searches on a checkerboard."""

    def each_shot(view: View, square: Square) -> None:
        _finishes("Keep the finishing step from exercise 2, and put it first.", view, square)
        if proof := spacing_water(view).get(square):
            raise NotYet(f"Your bot fired at water: {proof}.", view, [square])

    result = expect_bot(bot, each_shot=each_shot)
    return under(47, result.mean, "With no hit to finish, does it keep to one colour of the checkerboard?")


@exercise
def counts(function: object) -> str:
    """`function(view)` gives a count for each square, and firing at the top one plays about as Hard does."""
    for view in positions():
        answer = attempt(function, view)
        if view.hits:
            top = _top_square(answer, view)
            if not any(top.row == hit.row or top.column == hit.column for hit in view.hits):
                words = f"Your top count is on {top}, but no placement through a hit covers that square."
                raise NotYet(words, view, [top])
        elif not read_array(answer, view).any() and read_array(attempt(function, _WOUNDED), view).any():
            raise NotYet("You count nothing until a ship is hit. Step 2 is only for a wounded ship.", view)
        else:
            expect_array(answer, count_map(view).counts, view, why=partial(ship_by_ship, view))
    result = expect_bot(lambda view, rng: _top_square(attempt(function, view), view))
    return under(42, result.mean, "While a ship is wounded, does it count only the placements through a hit?")


def _finishes(advice: str, view: View, square: Square) -> None:
    if view.hits and view.hits.isdisjoint(view.rules.around(square)):
        words = f"The ship hit on {min(view.hits)} is still afloat, but your bot fired at {square}. {advice}"
        raise NotYet(words, view, [square])


def _top_square(answer: object, view: View) -> Square:
    scores = np.where(view.targets, read_array(answer, view), -np.inf)
    return Square(*divmod(int(scores.argmax()), view.rules.cols))


def under(goal: int, shots: float, advice: str) -> str:
    words = f"It needs {shots:.1f} shots, and the goal is under {goal}."
    if shots >= goal:
        raise NotYet(f"{words} {advice}")
    return words


def _expect_water(answer: object, view: View) -> None:
    proofs, gaps = spacing_and_gaps(view)
    ignored = {*filter(view.fired_at, View(view.rules).unfired), *gaps}
    items = listed_squares(answer, view, lambda squares: squares ^ set(proofs) <= ignored)
    # A ring may run over the edge. That does a bot no harm, so the student need not trim it.
    with reading(answer, "Your answer should be a list or a set of squares"):
        items = [each for each in items if np.size(each) != 2 or view.rules.holds(each)]
    extra = "It is not beside a wreck or at a corner of a hit."
    expect_squares(items, proofs, view, missing=lambda at: f"{proofs[at]}.", extra=extra, ignore=ignored)
