"""The checks for notebook 7, "Can you write a bot that plays like Hard?"."""

from functools import partial

import numpy as np

from seabattle.arena.simulation import Simulation
from seabattle.course import NotYet, attempt, exercise, expect_array, expect_bot, expect_squares, positions
from seabattle.course.answers import listed_squares, read_array
from seabattle.course.counting import ship_by_ship
from seabattle.sea.board import Square, all_squares
from seabattle.sea.errors import is_whole
from seabattle.sea_battle.odds.deductions import gap_water, spacing_water
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.rules import SEA_BATTLE
from seabattle.sea_battle.view import View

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
        proofs = spacing_water(view)
        harmless = [square for square in all_squares(*view.rules.shape) if view.fired_at(square)]
        reasons = {square: f"{proof}." for square, proof in proofs.items()}
        ignored = {*harmless, *gap_water(view, proofs)}
        expect_squares(
            _without_off_board(attempt(function, view), view, set(proofs), ignored),
            proofs,
            view,
            missing=reasons.__getitem__,
            extra="It is not beside a wreck or at a corner of a hit.",
            ignore=ignored,
        )
    return "It finds the water round every wreck and hit, and never gives up a square that could hold a ship."


@exercise
def searcher(bot: object) -> str:
    """A hunter that also skips proven water, and searches on a checkerboard."""

    def each_shot(view: View, square: Square) -> None:
        _finishes("Keep the finishing step from exercise 2, and put it first.", view, square)
        if proof := spacing_water(view).get(square):
            raise NotYet(f"Your bot fired at water: {proof}.", view, [square])

    result = expect_bot(bot, each_shot=each_shot)
    return _under(47, result, "With no hit to finish, does it keep to one colour of the checkerboard?")


@exercise
def counts(function: object) -> str:
    """`function(view)` gives a count for each square, and firing at the top one plays about as Hard does."""
    for view in positions():
        answer = attempt(function, view)
        if view.hits:
            _through_a_hit(view, _top_square(answer, view))
        elif not read_array(answer, view).any() and read_array(attempt(function, _WOUNDED), view).any():
            raise NotYet("You count nothing until a ship is hit. Step 2 is only for a wounded ship.", view)
        else:
            expect_array(answer, count_map(view).counts, view, why=partial(ship_by_ship, view))
    result = expect_bot(lambda view, rng: _top_square(attempt(function, view), view))
    return _under(42, result, "While a ship is wounded, does it count only the placements through a hit?")


def _finishes(advice: str, view: View, square: Square) -> None:
    if view.hits and view.hits.isdisjoint(view.rules.around(square)):
        words = f"The ship hit on {min(view.hits)} is still afloat, but your bot fired at {square}. {advice}"
        raise NotYet(words, view, [square])


def _through_a_hit(view: View, square: Square) -> None:
    if view.hits and not any(square.row == hit.row or square.column == hit.column for hit in view.hits):
        words = f"Your top count is on {square}, but no placement through a hit covers that square."
        raise NotYet(words, view, [square])


def _top_square(answer: object, view: View) -> Square:
    scores = np.where(view.targets, read_array(answer, view), -np.inf)
    return Square(*divmod(int(scores.argmax()), view.rules.cols))


def _under(goal: int, result: Simulation, advice: str) -> str:
    words = f"It needs {result.mean:.1f} shots, and the goal is under {goal}."
    if result.mean >= goal:
        raise NotYet(f"{words} {advice}")
    return words


def _without_off_board(answer: object, view: View, right: set[Square], ignored: set[Square]) -> list[object]:
    """A ring may run over the edge. That does a bot no harm, so the student need not trim it."""
    items = listed_squares(answer, view, lambda squares: squares ^ right <= ignored)
    return [item for item in items if not _is_off_board(item, view)]


def _is_off_board(item: object, view: View) -> bool:
    item = item.tolist() if isinstance(item, np.ndarray) else item
    if not isinstance(item, tuple | list) or len(item) != 2 or not all(map(is_whole, item)):
        return False
    return not view.rules.holds((item[0], item[1]))
