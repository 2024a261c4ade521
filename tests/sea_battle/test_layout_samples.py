from collections import Counter

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.odds import layout_counts, layout_samples
from tests.support.positions import LARGEST, positions, view_of
from tests.support.small_positions import as_sets, fits, small_positions


@pytest.fixture(params=["throwing", "board graph", "own graph"])
def way(request, monkeypatch):
    if request.param == "throwing":
        monkeypatch.setattr(layout_samples, "draw_layouts", lambda *_: None)
    else:
        monkeypatch.setattr(layout_samples, "BEFORE_COUNTING", (0, 0))
    if request.param == "own graph":
        monkeypatch.setattr(layout_counts, "FLOAT_EXPONENTS", 0)  # No weights can cover the hits.


@pytest.mark.parametrize("seed", range(10))
def test_samples_are_uniform_over_what_brute_force_finds(seed, way):
    for view, layouts in small_positions(seed):
        drawn = Counter(map(as_sets, sb.sample_layouts(view, 4000, seed)))
        assert drawn.total() == 4000 and set(drawn) <= set(layouts)
        expected, freedom = 4000 / len(layouts), len(layouts) - 1
        chi_squared = sum((drawn[ships] - expected) ** 2 / expected for ships in layouts)
        assert chi_squared <= freedom + 5 * (2 * freedom) ** 0.5 + 5


def test_wrecks_keep_their_names_and_the_other_names_are_dealt_fairly(way):
    rules = sb.Rules(rows=5, cols=5, fleet=[("a", 2), ("b", 3), ("c", 2), ("d", 2)])
    wreck = sb.Layout.parse("A1-B1 A3-C3 A5-B5 E1-E2", rules)[2]
    layouts = sb.sample_layouts(view_of(rules, sunk=[wreck], hits="E1"), 2000, 0)
    assert all(layout[2] == wreck and layout == sb.Layout(rules, layout.ships) for layout in layouts)
    names = Counter(layout.ship_at(sb.Square(0, 4)).name for layout in layouts)
    assert abs(names["a"] - names["d"]) < 4 * (names["a"] + names["d"]) ** 0.5


def test_samples_average_to_the_exact_map(way):
    view = view_of(hits="C3 G7 G8", misses="E5 C4", sunk="A10-C10")
    layouts = sb.sample_layouts(view, 10_000, 0)
    seen = Counter(square for layout in layouts for ship in layout for square in ship.squares)
    chances = sb.exact_map(view).chances
    assert max(abs(seen[square] / 10_000 - chances[square]) for square in view.unfired) < 0.02


def test_a_board_too_large_to_count_is_sampled():
    view = next(v for v, _ in positions(LARGEST, 0, [sb.bots.random] * 2) if len(v.history) == 150)
    layouts = sb.sample_layouts(view, 3, 0)
    assert len(layouts) == 3
    assert all(fits(view, as_sets(sb.Layout(LARGEST, layout.ships))) for layout in layouts)


def test_a_position_over_both_budgets_is_refused(monkeypatch):
    monkeypatch.setattr(layout_samples, "LAST_RESORT", (5000, 10))
    with pytest.raises(sb.SeaBattleError, match=r"too large to count.*5,000 throws"):
        sb.sample_layouts(sb.View(sb.Rules(rows=20, cols=20, fleet=[6] * 20)), 10, 0)


def test_a_seed_repeats():
    view = view_of(hits="E5")
    assert sb.sample_layouts(view, 5, 1) == sb.sample_layouts(view, 5, np.random.default_rng(1))
    assert sb.sample_layouts(view, 5, 1) != sb.sample_layouts(view, 5, 2)
    assert sb.sample_layouts(view, 0) == []


def test_a_sunk_fleet_is_its_only_layout():
    fleet = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"
    assert list(map(str, sb.sample_layouts(view_of(sunk=fleet), 2, 0))) == [fleet] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((view_of(hits="B2 C3"), 1), "B2 and C3 would be ships touching"),
        ((view_of(hits="A1 C3 E5 G7 I9 A9"), 0), "cannot all lie"),
        ((sb.View(sb.Rules(rows=6, cols=6)), 1), "cannot all lie"),
        ((view_of(), -1), "count must be"),
        ((view_of(), 1, "seed"), "rng"),
        ((sb.SEA_BATTLE, 1), "must be a View"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.sample_layouts(*arguments)
