from collections import Counter
from math import log2

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.odds import exact
from seabattle.sea_battle.odds.exact import shot_outcomes
from tests.support.positions import view_of
from tests.support.small_positions import outcome, small_positions


@pytest.mark.parametrize("seed", range(12))
def test_bits_equal_brute_force(seed):
    for view, layouts in small_positions(seed):
        bits, heat = np.zeros(view.rules.shape), sb.information_map(view)
        for square in view.unfired:
            ways = Counter(outcome(view, ships, square) for ships in layouts).values()
            bits[square] = sum(each / len(layouts) * log2(len(layouts) / each) for each in ways)
        assert heat.exact and heat.bits == pytest.approx(bits)
        if bits.any():
            assert heat.best == tuple(s for s in view.unfired if bits[s] > bits.max() - 1e-10)


@pytest.mark.parametrize("seed", range(12))
def test_outcomes_equal_brute_force(seed):
    for view, layouts in small_positions(seed):
        for square in view.unfired[::2]:
            ways, found = Counter(outcome(view, ships, square) for ships in layouts), {}
            for result, ship, chance, odds in shot_outcomes(view, square):
                found[result, ship and frozenset(ship.squares)] = odds.layouts
                assert chance == pytest.approx(odds.layouts / len(layouts))
                assert odds.view.history[:-1] == view.history and odds.view.history[-1].ship == ship
            assert found == ways


def test_sampled_bits_and_outcomes_are_near_the_exact_ones(monkeypatch):
    view, square = view_of(sb.Rules(rows=6, cols=6, fleet=[3, 2, 2]), hits="C3"), sb.Square(2, 3)
    bits, chances = sb.information_map(view).bits, [each.chance for each in shot_outcomes(view, square)]
    monkeypatch.setattr(exact, "count_layouts", lambda _: None)
    heat = sb.information_map(view)
    assert not heat.exact and heat.bits == pytest.approx(bits, abs=0.03)
    assert [each.chance for each in shot_outcomes(view, square)] == pytest.approx(chances, abs=0.01)


def test_counts_past_64_bits_give_bits_and_outcomes():
    view, hit = sb.View(sb.Rules(rows=26, cols=26, fleet=[1] * 12, touching=True)), 12 / 676
    assert sb.information_map(view).bits == pytest.approx(-hit * log2(hit) - (1 - hit) * log2(1 - hit))
    assert [each.chance for each in shot_outcomes(view, sb.Square(0, 0))] == pytest.approx([1 - hit, hit])


def test_with_nothing_to_learn_the_sure_hits_are_best():
    heat = sb.information_map(view_of(sb.Rules(rows=3, cols=3, fleet=[2]), hits="A1", misses="A2"))
    assert (heat.bits.any(), heat.best) == (False, (sb.Square(0, 1),))
    assert sb.information_map(view_of(sb.Rules(rows=3, cols=3, fleet=[2]), sunk="A1-B1")).best == ()


def test_the_map_draws_itself():
    assert sb.information_map(view_of(hits="E5"))._repr_png_().startswith(b"\x89PNG")


def test_refusals_name_the_cause():
    with pytest.raises(sb.SeaBattleError, match="B2 and C3"):
        sb.information_map(view_of(hits="B2 C3"))
    with pytest.raises(sb.SeaBattleError, match="already been fired at"):
        shot_outcomes(view_of(hits="A1"), sb.Square(0, 0))
