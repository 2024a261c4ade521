from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.sea.layout_graph import layout_graph
from seabattle.sea_battle.odds import exact, layout_counts
from tests.support.oracles import all_layouts
from tests.support.positions import LARGEST, positions, view_of

SMALL = [
    sb.Rules(rows=5, cols=5, fleet=[3, 2, 2]),
    sb.Rules(rows=3, cols=7, fleet=[4, 2, 1, 1]),
    sb.Rules(rows=4, cols=4, fleet=[3, 2, 2, 1], touching=True),
    sb.Rules(rows=5, cols=3, fleet=[3, 3, 2], touching=True),
]


@cache
def brute_force(view, also=()):
    wrecks = {frozenset(ship.squares) for ship in view.sunk}
    counts, total = np.zeros(view.rules.shape, dtype=int), 0
    for ships in all_layouts(view.rules):
        taken = frozenset().union(*ships)
        fits = wrecks <= ships and view.hits.union(also) <= taken and not view.misses & taken
        if fits and not any(ship <= view.hits for ship in ships):
            total += 1
            for square in taken.intersection(view.unfired).difference(also):
                counts[square] += 1
    return total, counts


@pytest.mark.parametrize(
    ("rules", "layouts"),
    [
        (sb.SEA_BATTLE, 1_925_751_392),  # Published by Canon-Regularis/mayflower, as is the next.
        (sb.HASBRO, 15_046_987_768),
        (sb.RUSSIAN, 1_855_545_978_831_780),
        (sb.Rules(rows=8, cols=8, fleet=armada.RULES.fleet, touching=True), 26_067_936),
    ],
)
def test_the_known_counts(rules, layouts):
    heat = sb.exact_map(sb.View(rules))
    assert (heat.layouts, heat.exact, heat.error) == (layouts, True, 0)
    assert int(heat.counts.sum()) == layouts * sum(rules.lengths)


def test_the_empty_board_peaks_on_the_rim():
    heat = sb.exact_map(view_of())
    assert heat.counts[[0, 0, 4], [0, 4, 4]].tolist() == [229_713_268, 395_191_893, 331_435_930]
    assert all({0, 9} & set(square) for square in heat.best)
    assert (sum(heat.by_ship.values()) == heat.counts).all()


@pytest.mark.parametrize("way", ["board graph", "own graph", "big integers"])
@pytest.mark.parametrize("rules", SMALL, ids=lambda rules: f"{rules.shape}")
def test_it_equals_brute_force(rules, way, monkeypatch):
    if way == "own graph":
        monkeypatch.setattr(layout_counts, "FLOAT_EXPONENTS", 0)  # No weights can cover the hits.
    if way == "big integers":
        monkeypatch.setattr(layout_counts, "EXACT_FLOATS", 0)
    for view, _ in [each for seed in range(3) for each in positions(rules, seed)][::2]:
        heat, (total, counts) = sb.exact_map(view), brute_force(view)
        assert (heat.layouts, heat.counts.tolist()) == (total, counts.tolist())


@pytest.mark.parametrize("rules", SMALL[::2], ids=["apart", "touching"])
def test_what_if_equals_brute_force(rules):
    for view, _ in list(positions(rules, 0))[::3]:
        square = view.unfired[len(view.unfired) // 2]
        after, (total, counts) = sb.Analyser(view).what_if(square), brute_force(view, also=(square,))
        assert (after["hit"].counts.tolist() == counts.tolist()) if total else after["hit"] is None
        assert sum(heat.layouts for heat in after.values() if heat) == sb.exact_map(view).layouts


def test_counts_past_64_bits_are_exact():
    from math import comb

    rules = sb.Rules(rows=26, cols=26, fleet=[1] * 20, touching=True)
    heat = sb.exact_map(view_of(rules, misses=["A1"]))
    assert (heat.layouts, heat.counts[5, 5]) == (comb(675, 20), comb(674, 19))


@pytest.mark.parametrize(
    "rules", [*SMALL, sb.Rules(rows=8, cols=8, fleet=[4, 3, 3, 2, 2, 1])], ids=lambda r: f"{r.shape}"
)
def test_sampled_maps_agree_with_exact_ones_within_their_error(rules, monkeypatch):
    views = [view for view, _ in positions(rules, 1)][::7]
    counted = [sb.exact_map(view) for view in views]
    monkeypatch.setattr(exact, "count_layouts", lambda _: None)
    for view, truth in zip(views, counted, strict=True):
        heat = sb.exact_map(view)
        assert (heat.exact, heat.counts, heat.layouts) == (False, None, None)
        assert abs(heat.chances - truth.chances).max() <= heat.error + 1e-12 < 0.1


def test_the_largest_game_is_sampled(rng):
    view, fleet = next(
        (v, f) for v, f in positions(LARGEST, 0, [sb.bots.random] * 2) if len(v.history) == 150
    )
    heat = sb.exact_map(view)
    assert not heat.exact and heat.error < 0.2
    assert heat.chances.sum() == pytest.approx(sum(length for _, length in view.afloat) - len(view.hits))
    assert all(heat.chances[s] > 0 for ship in fleet for s in ship.squares if s in view.unfired)
    assert layout_graph(LARGEST, LARGEST.lengths, layout_counts.BOARD_BUDGET) is None


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ({"hits": "B2 C3"}, "B2 and C3 would be ships touching"),
        ({"hits": "A1", "misses": "A2 B1"}, "no ship afloat can cover A1"),
        ({"hits": "A1 B1 C1 D1 E1"}, "mark it as sunk"),
        ({"hits": "C1", "sunk": "A1-B1"}, "no ship afloat can cover C1"),
        (
            {"misses": [(r, c) for r in range(10) for c in range(10) if (r + c) % 5 == 0]},
            "no room left for the Aircraft",
        ),
        ({"hits": "A1 C3 E5 G7 I9 A9"}, "cannot all lie"),
    ],
)
def test_an_impossible_position_names_its_cause(marks, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.exact_map(view_of(**marks))


def test_a_sunk_fleet_has_one_layout_and_no_chances():
    heat = sb.exact_map(view_of(sunk="A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"))
    assert (heat.layouts, heat.chances.any(), heat.best) == (1, False, ())


@pytest.mark.parametrize("touching", [False, True])
def test_a_sinking_builds_no_graph_at_first_and_the_counts_are_the_same(touching, monkeypatch):
    rules = sb.Rules(rows=7, cols=6, fleet=[4, 3, 3, 2], touching=touching)  # No other test has its graphs.
    views, built = [view for view, _ in positions(rules, 0, [sb.bots.medium, sb.bots.random])], []
    monkeypatch.setattr(
        layout_counts, "layout_graph", lambda *given: built.append(given[1]) or layout_graph(*given)
    )
    monkeypatch.setattr(layout_counts, "MOST_BORROWINGS", len(views))
    borrowed = [sb.exact_map(view).counts.tolist() for view in views]
    assert [lengths for lengths in built if len(lengths) > 2] == [rules.lengths]
    monkeypatch.setattr(layout_counts, "MOST_BORROWINGS", 0)
    assert [sb.exact_map(view).counts.tolist() for view in views] == borrowed
    assert any(len(lengths) == 3 for lengths in built)


def test_threads_that_ask_together_share_one_graph_and_leave_no_lock_behind(monkeypatch):
    view, built = sb.View(sb.Rules(rows=8, cols=7, fleet=[4, 3, 3, 2])), []  # No other test has its graph.
    monkeypatch.setattr(
        layout_counts, "layout_graph", lambda *given: built.append(given[1]) or layout_graph(*given)
    )
    with ThreadPoolExecutor(4) as threads:
        assert len({heat.layouts for heat in threads.map(sb.exact_map, [view] * 4)}) == 1
    assert built == [view.rules.lengths]
    assert (view.rules.layout_key, view.rules.lengths) not in layout_counts._building
