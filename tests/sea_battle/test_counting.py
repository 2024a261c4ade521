import numpy as np
import pytest

import seabattle as sb
from tests.support.oracles import plain_count
from tests.support.positions import VARIANTS, names, positions, view_of


def test_the_opening_map():
    heat = sb.count_map(view_of())
    assert [heat.counts[0, 0], heat.counts[0, 4], heat.counts[4, 4]] == [10, 22, 34]
    assert names(heat.best) == "E5 F5 E6 F6"


@pytest.mark.parametrize("rules", VARIANTS)
@pytest.mark.parametrize("seed", range(2))
def test_s19_the_map_equals_a_plain_loop_count(rules, seed, rng):
    for view, _ in positions(rules, seed):
        heat = sb.count_map(view)
        by_ship, totals = plain_count(view)
        counts = sum(by_ship.values())
        assert {n: c.tolist() for n, c in heat.by_ship.items()} == {n: c.tolist() for n, c in by_ship.items()}
        assert heat.counts.tolist() == counts.tolist()
        assert set(heat.best) == set(map(tuple, np.argwhere(counts == counts.max())))
        assert sb.bots.hard(view, rng) in heat.best
        if view.hits:
            chances = counts / sum(totals.values())
        else:
            chances = 1 - np.prod([1 - by_ship[name] / totals[name] for name in totals], axis=0)
        assert heat.chances == pytest.approx(chances)


def test_a_finished_or_impossible_position_has_an_empty_map():
    rules = sb.Rules(rows=3, cols=3, fleet=[2])
    for view in view_of(rules, sunk=["A1-B1"]), view_of(rules, hits=["A1", "B2"]):
        heat = sb.count_map(view)
        assert not heat.counts.any()
        assert not heat.chances.any()
