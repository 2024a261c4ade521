"""Checks for notebook 4, on Armada."""

from collections.abc import Iterator

import numpy as np

from seabattle import Layout, armada
from seabattle.course import NotYet, attempt, exercise, expect_number
from seabattle.course.answers import reading
from seabattle.sea.errors import counted


@exercise
def still_there(answer: object) -> str:
    """The probability that a Destroyer on D4 and E4, which stays 6 times in 10, covers D4 next round."""
    expect_number(
        answer,
        0.7,
        tolerance=0.005,
        mistakes={
            0.6: "That counts only staying. Can the ship move, and still cover D4?",
            0.1: "That counts only one slide. The ship also covers D4 if it stays.",
            0.8: "Only one of the two slides along the row leaves a part of the ship on D4.",
            0.85: "The four slides share the 0.4 that is left after staying.",
            70: "Give the probability as a number from 0 to 1.",
        },
        otherwise="List the five things that the ship can do, and add up those that leave it on D4.",
    )
    return "It stays (0.6) or slides left (0.1). A slide along its length hides little of a ship."


@exercise
def pairs_needed(answer: object) -> str:
    """How many pairs of games give a margin of 1.5 points, if 100 pairs give 6."""
    expect_number(
        answer,
        1600,
        tolerance=0.5,
        mistakes={
            400: "Four times the pairs only halve the margin, since it shrinks with their square root.",
            200: "That takes the square root the wrong way round: square the 4.",
            3200: "That is the number of games. Give the number of pairs.",
        },
        otherwise="The margin is in proportion to 1 over the square root of the number of pairs.",
    )
    return "A quarter of the margin takes 16 times the games."


@exercise
def by_forecast(bot: object) -> str:
    """A function of `(view, rng)` that fires at the three squares with the highest forecast."""
    views = list(_positions())
    for view in views:
        answer = attempt(bot, view, np.random.default_rng(0))
        with reading(answer, "Your bot should return a list of orders", view):
            orders = view.check(answer)
        aims = [order.square for order in orders if isinstance(order, armada.Fire)]
        if len(aims) < 3:
            raise NotYet(f"Your bot fires {counted(len(aims), 'shot')}, and it has points for three.", view)
        forecast = armada.forecast(view)
        chances, others = forecast.chances, view.targets
        for aim in aims:
            others[aim] = False
        worst = min(aims, key=lambda aim: chances[aim])
        passed_over = view.rules.square(np.argwhere(others)[chances[others].argmax()])
        if chances[passed_over] > chances[worst] + 1e-9:
            raise NotYet(
                f"Your bot fires at {worst}, where the forecast is {chances[worst]:.1%}, "
                f"and not at {passed_over}, where it is {chances[passed_over]:.1%}.",
                view,
                [worst, passed_over],
            )
    return f"It fires at the best three squares in {len(views)} positions."


def _positions() -> Iterator[armada.View]:
    """The first rounds of one game between two Medium admirals."""
    rng = np.random.default_rng(0)
    game = armada.Game(armada.RULES, Layout.random(armada.RULES, rng), Layout.random(armada.RULES, rng))
    while not game.over and game.round <= 8:
        yield game.view(0)
        for seat in range(2):
            game.send(seat, armada.bots.medium(game.view(seat), rng))
