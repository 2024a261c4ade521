from math import prod

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.odds import exact
from tests.support.positions import view_of
from tests.support.small_positions import small_positions


def brute_force(view, layouts, prior):
    """The layouts that have weight, and the weighted probability on each square."""
    weights, on = [], np.zeros(view.rules.shape)
    for ships in layouts:
        taken = frozenset().union(*ships)
        weights.append(prod(prior[square] for square in taken))
        for square in taken.intersection(view.unfired):
            on[square] += weights[-1]
    return np.count_nonzero(weights), on / (sum(weights) or 1)


@pytest.mark.parametrize("spread", [1, 12])
@pytest.mark.parametrize("seed", range(12))
def test_a_prior_equals_brute_force(seed, spread):
    rng = np.random.default_rng(seed)
    for view, layouts in small_positions(seed):
        prior = rng.lognormal(0, spread, view.rules.shape) * (rng.random(view.rules.shape) > 0.1)
        total, chances = brute_force(view, layouts, prior)
        if not total:
            with pytest.raises(sb.SeaBattleError, match="No layout fits this prior"):
                sb.exact_map(view, prior=prior)
            continue
        heat = sb.exact_map(view, prior=prior)
        assert (heat.exact, heat.layouts, heat.counts) == (True, total, None)
        assert heat.chances == pytest.approx(chances) == sum(heat.by_ship.values())
        assert ((heat.chances == 0) == (chances == 0)).all()


@pytest.mark.parametrize("weight", [1, 1e-200, 1e200])
def test_a_flat_prior_changes_nothing(weight):
    view = view_of(hits="E5", sunk="A1-E1")
    plain, heat = sb.exact_map(view), sb.exact_map(view, prior=np.full((10, 10), weight))
    assert heat.chances == pytest.approx(plain.chances) and heat.best == plain.best


def test_layouts_that_miss_a_hit_never_outweigh_light_ones_that_fit():
    view = view_of(sb.Rules(rows=7, cols=7, fleet=[5, 5, 2]), hits="A1 B1 C1 D1 A3 B3 C3 D3")
    prior = np.ones((7, 7))
    prior[0, 4] = prior[2, 4] = 1e-100
    assert sb.exact_map(view, prior=prior).chances == pytest.approx(sb.exact_map(view).chances)


@pytest.mark.parametrize("seed", range(4))
def test_a_sampled_prior_is_within_its_error(seed, monkeypatch):
    view, layouts = small_positions(seed)[1]
    prior = np.random.default_rng(seed).lognormal(0, 1, view.rules.shape)
    monkeypatch.setattr(exact, "count_layouts", lambda _: None)
    heat = sb.exact_map(view, prior=prior)
    assert not heat.exact
    assert abs(heat.chances - brute_force(view, layouts, prior)[1]).max() <= heat.error + 1e-12 < 0.1


def ones_but(value, *where):
    prior = np.ones((10, 10))
    for squares in where:
        prior[squares] = value
    return prior


@pytest.mark.parametrize(
    ("marks", "prior", "cause"),
    [
        ({}, np.ones((10, 9)), r"10×10 array.*shape \(10, 9\)"),
        ({}, "rim", "10×10 array"),
        ({}, ones_but(1, (0, 0)) * 1j, "10×10 array"),
        ({}, ones_but(-1, (1, 1)), "it is -1 on B2"),
        ({}, ones_but(np.nan, (1, 1)), "it is nan on B2"),
        ({"sunk": "A1-B1"}, ones_but(0, (0, 0)), "zero on A1, where a ship was hit"),
        ({"hits": "A1"}, ones_but(0, (0, 1), (1, 0)), "could cover A1"),
        ({}, np.zeros((10, 10)), "no room for the Aircraft"),
        ({}, ones_but(0, np.s_[1:]), "cannot all lie clear of its zeros"),
        ({}, ones_but(1e-200, np.s_[1:]), "too far apart"),
        ({"hits": "B2 C3"}, np.ones((10, 10)), "No layout fits these marks"),
    ],
)
def test_an_impossible_prior_names_its_cause(marks, prior, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.exact_map(view_of(**marks), prior=prior)
