"""The batch of Hard's games, against Hard itself."""

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.evaluation.batch import NO_AIM, HardBatch, hard_shots
from seabattle.sea_battle.game import after_shot

SEAS = [
    {},
    {"touching": True},
    {"fleet": sb.RUSSIAN.fleet},
    {"rows": 3, "cols": 9, "fleet": [5, 2, 1]},
    {"rows": 17, "cols": 16, "fleet": [12, 12, 2], "touching": True},
]
VARIANTS = [
    {"announce": "hits"},
    {"announce": "nothing"},
    {"salvo": True},
    {"salvo": True, "announce": "hits"},
]
SMALL_SEAS = [
    {"rows": 6, "cols": 7, "fleet": [4, 3, 3, 1], "touching": touching} for touching in (False, True)
]


@pytest.mark.parametrize("options", SEAS + [sea | each for sea in SMALL_SEAS for each in VARIANTS], ids=str)
def test_it_picks_among_exactly_hards_best_squares(options):
    rng, rules = np.random.default_rng(0), sb.Rules(**options)
    layouts = [sb.Layout.random(rules, rng) for _ in range(6)]
    views, batch = [sb.View(rules)] * len(layouts), HardBatch(sb.View(rules), layouts)
    while any(view.afloat for view in views):
        best, aims = batch.best(), np.full(len(layouts), NO_AIM)
        for game, view in enumerate(views):
            if view.afloat:
                expected = [row * rules.cols + column for row, column in sb.count_map(view).best]
                assert np.flatnonzero(best[:, game]).tolist() == expected
                assert np.flatnonzero(HardBatch(view, [layouts[game]]).best()).tolist() == expected
                # Stray shots wound several ships at once, as a person's do.
                stray = game % 2 and rng.random() < 0.6
                aims[game] = rng.choice(np.flatnonzero(view.targets) if stray else expected)
                views[game] = after_shot(view, layouts[game], divmod(int(aims[game]), rules.cols))
        batch.aim(aims)
        if not any(view.aimed for view in views):
            batch.land()
    assert not batch.afloat.any()


def test_ties_are_broken_evenly():
    view = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits="B2")
    for fleet in "A2-B2", "B1-B2", "B2-B3", "B2-C2":
        shots = hard_shots(view, [sb.Layout.parse(fleet, view.rules)] * 2000, np.random.default_rng(0))
        assert np.abs(np.bincount(shots)[1:] - 500).max() < 70


@pytest.mark.parametrize("options", [{}, {"salvo": True}, {"announce": "nothing"}], ids=str)
def test_each_layout_takes_the_shots_that_hard_itself_takes(options):
    rules = sb.Rules(rows=2, cols=7, fleet=[3, 2], **options)
    layouts = [sb.Layout.parse(fleet, rules) for fleet in ("A1-C1 G1-G2", "C2-E2 A1-A2")]
    shots = hard_shots(sb.View(rules), layouts * 8000, np.random.default_rng(0))
    for own, layout in zip([shots[::2], shots[1::2]], layouts, strict=True):
        played = sb.simulate(sb.bots.hard, layouts=layout, games=300)
        assert abs(own.mean() - played.mean) <= 2 * played.margin
        assert set(own) >= set(played.shots)
