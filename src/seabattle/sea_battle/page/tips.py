"""The tips, as a page is sent them."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from seabattle.play.screens.wire import Tip, TipMark
from seabattle.sea.board_rules import indices
from seabattle.sea.chance import margin
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.tips import TITLES, tips
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

_MARKS: dict[str, TipMark] = {"grid": "grid", "finish": "aim", "spacing": "water", "gap": "water"}
_STANDARD_TRIALS, _FEWEST_TRIALS = 100, 4


def battle_tips(view: View) -> list[Tip]:
    shown, proofs = [], proven_water(view)
    for tip in tips(view):
        shown.append(Tip(TITLES[tip.kind], tip.text, _MARKS[tip.kind], indices(tip.squares, view.rules)))
        for square in tip.squares if tip.proves_water else ():
            shown[-1].proofs.append(f"{proofs[square]}.")
            shown[-1].evidence.append(" ".join(map(str, indices(proofs[square].evidence, view.rules))))
    return shown


def hiding_tip(rules: Rules, layout: Layout, verdict: str | None) -> Tip:
    opening = count_map(View(rules)).counts
    exposed = max(layout, key=lambda ship: np.mean([opening[square] for square in ship.squares]))
    text = (
        f"{verdict or 'Hard is trying out this layout…'} Hard looks in open water first, and your "
        f"{exposed.name} lies most in the open. Edges and corners last longer, but spreading out "
        "adds nothing more. Any layout can be found quickly."
    )
    return Tip("Hiding", text, "danger", indices(exposed.squares, rules), sea="own")


def hiding_verdict(rules: Rules, layout: Layout) -> str:
    return (
        f"Hard needs {_lifetime(rules, [layout] * _trials(rules))} shots to sink this layout, "
        f"and {_usual_lifetime(rules)} for a random one."
    )


def _trials(rules: Rules) -> int:
    """Fewer where a game costs more, so that the tip stays prompt."""
    cost = (rules.rows * rules.cols / 100) ** 2 * max(len(rules.fleet) / 5, 1)
    return int(np.clip(_STANDARD_TRIALS / cost, _FEWEST_TRIALS, _STANDARD_TRIALS))


def _lifetime(rules: Rules, layouts: Iterable[Layout]) -> str:
    shots = hard_shots(View(rules), list(layouts), np.random.default_rng(0))
    return f"{np.mean(shots):.0f} ± {np.ceil(margin(shots)):.0f}"


@lru_cache(maxsize=16)
def _usual_lifetime(rules: Rules) -> str:
    return _lifetime(rules, (Layout.random(rules, seed) for seed in range(2 * _trials(rules))))
