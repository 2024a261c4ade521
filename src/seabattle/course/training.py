"""The checks for notebook 8, "Can a bot teach itself to play?". They need the extra `rl`."""

import numpy as np

from seabattle import Square, View
from seabattle.course import attempt, exercise, expect_bot, expect_number, positions
from seabattle.course.answers import read_array
from seabattle.course.bot_writing import under
from seabattle.envs import observe
from seabattle.sea.errors import listed


@exercise
def new_weight(answer: object) -> str:
    """A weight of 0.5 after one step at rate 0.1, with a detector at 2, when a shot given 0.8 missed."""
    mistakes = {
        0.66: "That makes the network surer of a hit, after a miss. Take the step away from the weight.",
        0.42: "Multiply by the detector's value too: the more it said, the more of the blame it takes.",
        0.16: "That is the size of the step. What is the weight after it?",
        0.54: "The shot missed, so the error is the probability less 0.",
    }
    otherwise = "The step is the rate times the detector's value times the error."
    expect_number(answer, 0.5 - 0.1 * 2 * 0.8, tolerance=0.001, mistakes=mistakes, otherwise=otherwise)
    return "The weight falls, so next time that pattern will promise less."


@exercise
def shortest_afloat(function: object) -> str:
    """`function(observation)` gives the length of the shortest ship that is not sunk."""
    for view in positions(60):
        afloat = listed(f"the {name} ({length})" for name, length in view.afloat)
        expect_number(
            attempt(function, observe(view), view=view),
            min(kind.length for kind in view.afloat),
            otherwise=f"Still afloat: {afloat}.",
            view=view,
        )
    return "That one number would tell the network which gaps are too short."


@exercise
def my_policy(policy: object) -> str:
    """`policy(observation)` gives 10 × 10 scores that finish a hit ship, and otherwise search on a grid."""

    def bot(view: View, rng: np.random.Generator) -> Square:
        scores = read_array(attempt(policy, observe(view), view=view), view)
        best = max(scores[square] for square in view.unfired)
        tied = [square for square in view.unfired if not scores[square] < best]
        return tied[rng.integers(len(tied))]

    advice = "A square beside a hit should come first, and then one on the checkerboard."
    return under(62, expect_bot(bot).mean, advice)
