"""Random, Easy and Medium follow rules and pick by chance, so a square's score is its probability."""

from collections.abc import Sequence

import numpy as np

from seabattle.sea.errors import listed
from seabattle.sea.placements import Floats
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots.levels import EASY_FOLLOW_UP, beside_hits, medium_options
from seabattle.sea_battle.explaining.explanation import Explanation
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.view import View


def explain_random(view: View) -> Explanation:
    anywhere = _evenly(view, view.unfired)
    rule = "Random fires at any square that it has not tried."
    return Explanation(
        view, "Random's choices", anywhere, view.unfired, {"anywhere": anywhere}, rule, lambda *_: ""
    )


def explain_easy(view: View) -> Explanation:
    beside = beside_hits(view)
    follows = EASY_FOLLOW_UP if beside else 0
    terms = {
        "beside a hit": follows * _evenly(view, beside),
        "anywhere": (1 - follows) * _evenly(view, view.unfired),
    }
    rule = "With no wounded ship to follow, Easy fires at any square that it has not tried."
    if beside:
        rule = (
            f"With a ship wounded, Easy fires beside a hit ({listed(beside, 'or')}) {follows:.0%} of the "
            "time, and otherwise anywhere."
        )

    def why_lower(square: Square, rival: Square) -> str:
        return (
            "is beside a hit, but this time Easy fired anywhere" if rival in beside else "is not beside a hit"
        )

    scores = terms["beside a hit"] + terms["anywhere"]
    return Explanation(view, "Easy's choices", scores, view.unfired, terms, rule, why_lower)


def explain_medium(view: View) -> Explanation:
    finishing, options = medium_options(view)
    scores = np.mean([_evenly(view, squares) for squares in options], axis=0)
    best = tuple(sorted({square for squares in options for square in squares}))
    water = deductions.spacing_water(view)
    if finishing:
        term, rule = (
            "finish the ship",
            "Medium finishes what it has hit: the neighbours first, then along the line.",
        )
        otherwise = "is not the next square along a wounded ship"
    else:
        step, smallest = deductions.smallest_afloat(view), deductions.the_smallest(view)
        term = "search on a grid"
        rule = f"Medium searches diagonals {step} apart, which {smallest} cannot lie between."
        otherwise = "is off the set of diagonals with the fewest squares left"

    def why_lower(square: Square, rival: Square) -> str:
        if rival in best:
            return "was a candidate too, and the pick was random"
        return "is water, since ships never touch" if rival in water else otherwise

    return Explanation(view, "Medium's choices", scores, best, {term: scores}, rule, why_lower)


def _evenly(view: View, squares: Sequence[Square]) -> Floats:
    shares = np.zeros(view.rules.shape)
    for square in squares:
        shares[square] = 1 / len(squares)
    return shares
