"""The batch of Hard's games, against Hard itself."""

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.evaluation.batch import HardBatch, hard_shots
from seabattle.sea_battle.game import after_shot

RULES = [
    sb.SEA_BATTLE,
    sb.HASBRO,
    sb.RUSSIAN,
    sb.Rules(rows=3, cols=9, fleet=[5, 2, 1]),
    sb.Rules(rows=17, cols=16, fleet=[12, 12, 2], touching=True),
]


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.sea)
def test_it_picks_among_exactly_hards_best_squares(rules):
    rng = np.random.default_rng(0)
    layouts = [sb.Layout.random(rules, rng) for _ in range(6)]
    views, batch = [sb.View(rules)] * len(layouts), HardBatch(sb.View(rules), layouts)
    while all(view.afloat for view in views):
        best, aims = batch.best(), batch.aim(rng)
        for game, view in enumerate(views):
            expected = [row * rules.cols + column for row, column in sb.count_map(view).best]
            assert np.flatnonzero(best[:, game]).tolist() == expected
            assert aims[game] in expected
            assert np.flatnonzero(HardBatch(view, [layouts[game]]).best()).tolist() == expected
            # Stray shots wound several ships at once, as a person's do.
            if game % 2 and rng.random() < 0.6:
                aims[game] = rng.choice(np.flatnonzero(view.targets))
            views[game] = after_shot(view, layouts[game], divmod(int(aims[game]), rules.cols))
        batch.fire(aims)


def test_ties_are_broken_evenly():
    batch = HardBatch(sb.View(sb.SEA_BATTLE), [sb.Layout.random(sb.SEA_BATTLE, 0)] * 2000)
    squares, times = np.unique(batch.aim(np.random.default_rng(0)), return_counts=True)
    assert squares.tolist() == [44, 45, 54, 55]
    assert np.abs(times - 500).max() < 70


def test_each_layout_gets_its_own_number_of_shots():
    rules = sb.Rules(rows=2, cols=7, fleet=[3])
    view = sb.View.from_marks(rules, hits="B1", misses="D1")
    near, far = sb.Layout.parse("A1-C1", rules), sb.Layout.parse("E2-G2", rules)
    assert hard_shots(view, [near] * 3, np.random.default_rng(0)).tolist() == [2, 2, 2]
    shots = hard_shots(sb.View(rules), [near, far] * 8000, np.random.default_rng(0))
    for own, layout in (shots[::2], near), (shots[1::2], far):
        played = sb.simulate(sb.bots.hard, layouts=layout, games=300)
        assert abs(own.mean() - played.mean) < 2 * played.margin
        assert set(own) == set(played.shots)
