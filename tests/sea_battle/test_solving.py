"""Perfect play, against published values and a search with no bounds."""

from collections import defaultdict
from functools import cache
from itertools import permutations

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.coaching.drills import PosedQuestion
from seabattle.sea_battle.coaching.review import graded
from seabattle.sea_battle.evaluation import search, solving
from seabattle.sea_battle.evaluation.solving import framed, is_perfect, spans
from tests.support.oracles import all_layouts
from tests.support.positions import positions, view_of
from tests.support.small_positions import as_sets, small_positions

CRUISER = sb.Rules(rows=4, cols=4, fleet=[3])


def plain_values(view, weights):
    """For each unfired square, the fewest shots on average, by trying every shot in every position."""

    def after(square, layouts, hits):
        answers = defaultdict(list)
        for ships in layouts:
            ship = next((ship for ship in ships if square in ship), None)
            sunk = ship and ship <= hits | {square} and view.rules.announce != "nothing"
            name = ship and (ships.index(ship) + 1 if view.rules.announce == "hits" else "hit")
            answers[name, ship if sunk else None].append(ships)
        return sum(weights[ships] for ships in layouts) + sum(
            fewest(frozenset(own), hits | {square} if hit else hits) for (hit, _), own in answers.items()
        )

    @cache
    def fewest(layouts, hits):
        squares = {square for ships in layouts for ship in ships for square in ship} - hits
        return min((after(square, layouts, hits) for square in squares), default=0)

    found = frozenset(view.hits).union(*(ship.squares for ship in view.sunk))
    return [after(square, frozenset(weights), found) / sum(weights.values()) for square in view.unfired]


@pytest.mark.parametrize(
    ("rows", "cols", "fleet", "shots"),
    [
        # The first four are from GitHub's Canon-Regularis/mayflower, and the rest from a plain solver.
        (3, 3, [2], 54 / 12),
        (4, 3, [2], 87 / 17),
        (4, 4, [3], 90 / 16),
        (5, 4, [3], 137 / 22),
        (5, 5, [3], 207 / 30),
        (4, 4, [3, 2], 848 / 104),
        (4, 4, [2, 2], 786 / 98),
    ],
)
def test_known_values(rows, cols, fleet, shots):
    assert sb.solve(sb.View(sb.Rules(rows=rows, cols=cols, fleet=fleet))).shots == pytest.approx(shots)


@pytest.mark.parametrize("seed", range(9))
def test_every_next_shot_has_its_true_value(seed):
    rng = np.random.default_rng(seed)
    small = [(view, fits) for view, fits in small_positions(seed) if len(view.unfired) <= 10]
    assert small
    for view, fits in small[:3]:
        for weights in dict.fromkeys(fits, 1), dict(zip(fits, rng.random(len(fits)) ** 3, strict=True)):
            best = sb.solve(view, weights=lambda layout, weights=weights: weights[as_sets(layout)])
            assert set(map(as_sets, best.layouts)) == set(fits)
            assert best.values[view.targets].tolist() == pytest.approx(plain_values(view, weights))


@pytest.mark.parametrize("touching", [False, True])
@pytest.mark.parametrize("announce", ["hits", "nothing"])
def test_each_variant_has_its_true_values(announce, touching):
    rules = sb.Rules(rows=2, cols=4 if touching else 6, fleet=[2, 2, 1], touching=touching, announce=announce)
    named = {order for ships in all_layouts(rules) for order in permutations(ships)}
    weights = {ships: 1 for ships in named if tuple(map(len, ships)) == rules.lengths}
    view = sb.View(rules)
    assert sb.solve(view).values.ravel().tolist() == pytest.approx(plain_values(view, weights))


def test_salvo_is_refused_and_its_order_is_not_graded():
    rules, grades = sb.Rules(rows=4, cols=4, fleet=[3, 2], salvo=True), []
    with pytest.raises(sb.SeaBattleError, match="not worked out for Salvo"):
        sb.solve(sb.View(rules))
    for salvo in permutations(["A1", "B2"]):
        game = sb.Game(rules, "A1-C1 A3-B3", "A1-C1 A3-B3")
        game.fire_salvo(salvo)
        grades.append(
            {str(shot.square): (shot.grade, shot.chance, shot.lost) for shot in sb.review(game).shots}
        )
    assert grades[0] == grades[1] and grades[0]["B2"][1:] == (
        sb.exact_map(sb.View(rules)).chances[1, 1],
        None,
    )


@pytest.mark.parametrize("seed", range(6))
def test_sweeping_separate_pockets_changes_no_value(seed, monkeypatch):
    rng, rules = np.random.default_rng(seed), sb.Rules(rows=7, cols=5, fleet=[2 + seed % 2])
    walls = [(row, column) for row in (2, 4) for column in range(5)]
    view = view_of(
        rules, misses=walls + [(rng.integers(7), rng.integers(5)) for _ in range(5 - 3 * (seed % 2))]
    )
    weights = rng.integers(1, 1 + 3 ** (seed // 2), size=sb.exact_map(view).layouts)
    swept = sb.solve(view, weights=weights).values
    monkeypatch.setattr(search, "LARGEST_POCKET", 0)
    assert sb.solve(view, weights=weights).values == pytest.approx(swept)


def test_mirror_images_are_the_same_problem():
    views = [view_of(CRUISER, misses=misses) for misses in ("B1 C3", "A2 C3", "C4 B2")]
    problems = [framed(view, dict.fromkeys(map(spans, sb.solve(view).layouts), 1))[0] for view in views]
    assert problems[0] == problems[1] == problems[2]


def test_the_bot_takes_the_shots_promised_and_is_explained():
    best = sb.solve(sb.View(CRUISER))
    # Steady in its ties, it is one perfect plan, so its mean over the layouts is exact.
    steady = sb.simulate(lambda view, _: best.bot(view, np.random.default_rng(0)), layouts=best.layouts)
    assert steady.mean == best.shots and len(best.layouts) == len(all_layouts(CRUISER))
    why = sb.explain(best.bot, best.view)
    assert why.best == best.best and "5.625" in why.text
    last = view_of(CRUISER, hits="A1 B1", misses=best.view.unfired[3:])
    assert str(best.bot(last, np.random.default_rng(0))) == "C1" and not best.bot.heatmap(last).any()
    assert best._repr_png_().startswith(b"\x89PNG")


def test_a_habit_is_exploited_and_a_fleet_outside_it_is_still_sunk():
    best = sb.solve(sb.View(CRUISER), weights={"A1-C1": 3, sb.Layout.parse("A4-C4", CRUISER): 1})
    assert best.shots == 3.25 and list(map(str, best.best)) == ["A1", "B1", "C1"]
    assert sb.simulate(best.bot, rules=CRUISER, layouts=["A1-C1", "A4-C4"]).shots.tolist() == [3, 4]
    assert sb.simulate(best.bot, rules=CRUISER, layouts=["D2-D4"]).mean > 4


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, 2], "each of the 16 layouts"),
        (3, "a dict from layout"),
        ({"A1-C1": -1}, "0 or more"),
        (lambda layout: float("nan"), "finite"),
        ({"A1-C1": 0}, "nothing to any layout"),
        ({"A1-B1": 1}, "A1-B1"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.solve(sb.View(CRUISER), weights=weights)


def test_a_large_position_is_refused_with_its_layouts(monkeypatch):
    with pytest.raises(sb.SeaBattleError, match="1,925,751,392 layouts left"):
        sb.solve(sb.View(sb.SEA_BATTLE))
    monkeypatch.setattr(solving, "FULL_BUDGET", solving.Budget(7000, 500))
    with pytest.raises(sb.SeaBattleError, match="16 layouts left"):
        sb.solve(sb.View(CRUISER))


def test_a_review_never_marks_down_perfect_play():
    game = sb.Game(sb.Rules(rows=4, cols=4, fleet=[3], fire_again=False), "D2-D4", "B4-D4")
    for square in "B2", "A1", "A3", "B1", "A1", "C1":
        game.fire(square)
    review = sb.review(game)
    grid, stray = review.shots[1:]
    assert (grid.grade, grid.lost, grid.chance) == ("best", 0, 0.25) and grid.best_chance > 0.3
    assert PosedQuestion("retry", grid.view).judge([grid.square]).right
    assert stray.lost > 0 and f"{stray.square} cost {stray.lost:.2f} shots" in str(stray)
    assert review.running_skill[2] == 0 and review.table["lost"].tolist() == [0, 0, stray.lost]


@pytest.mark.parametrize("announce", ["sinkings", "hits", "nothing"])
def test_the_short_cut_finds_perfect_just_the_squares_that_solving_does(announce):
    rules, unlikely_but_perfect = sb.Rules(rows=6, cols=6, fleet=[3, 2], announce=announce), 0
    for seed in range(6):
        for view, _ in positions(rules, seed, [sb.bots.easy] * 2):
            if (odds := sb.exact_map(view)).layouts <= 14:
                best, possible = sb.solve(view).best, [each for each in view.unfired if odds.chances[each]]
                assert tuple(square for square in possible if is_perfect(odds, square)) == best
                unlikely_but_perfect += len(set(best) - set(odds.best))
    assert unlikely_but_perfect


def lone_destroyer(rows, cols, misses, seed):
    rules, rng = sb.Rules(rows=rows, cols=cols, fleet=[2]), np.random.default_rng(seed)
    return view_of(rules, misses=[divmod(int(at), cols) for at in rng.permutation(rows * cols)[:misses]])


def sweep_values(view):
    """For a lone ship of 2, by trying every order of the shots. A hit's neighbours are tried in turn."""

    def after(square, pairs):
        found = sum(square in pair for pair in pairs)
        left = frozenset(pair for pair in pairs if square not in pair)
        return sum(range(found)) + len(left) + fewest(left)

    @cache
    def fewest(pairs):
        return min((after(square, pairs) for square in set().union(*pairs)), default=0)

    near = [(one, other) for one in view.unfired for other in view.rules.around(one) if other in view.unfired]
    pairs = frozenset(map(frozenset, near))
    return [2 + after(square, pairs) / len(pairs) for square in view.unfired]


@pytest.mark.parametrize("seed", range(12))
def test_a_lone_destroyer_has_the_values_that_brute_force_finds(seed):
    view = lone_destroyer(*[(4, 4, 2), (3, 6, 4), (4, 5, 5)][seed % 3], seed)
    assert sb.solve(view).values[view.targets].tolist() == pytest.approx(sweep_values(view))


def test_a_destroyer_with_over_30_layouts_is_solved_and_each_perfect_shot_is_graded_best():
    for seed in 1, 6:
        view = lone_destroyer(7, 7, 16, seed)
        best = sb.solve(view)
        assert len(best.layouts) >= 36 and {graded(view, square).grade for square in best.best} == {"best"}


def test_the_picture_of_perfect_play_is_brightest_at_the_best_and_darkest_on_water():
    best = sb.solve(view_of(CRUISER, misses="A2 B1"))
    shades = np.ma.filled(best.plot().images[0].get_array(), 0)
    assert shades[0, 0] == 0 and {tuple(at) for at in np.argwhere(shades == shades.max())} == set(best.best)


def test_a_perfect_shot_in_a_real_endgame_of_39_layouts_is_best_though_not_the_likeliest():
    marks = "10/3o3o2/1o3o2o1/2o3o2o/4o2o2/3o1o2x1/4o4o/3o6/2o7/10;4=B7-D7,1=D9-H9,5=E1-F1;"
    view = sb.View.parse(f"seabattle:10x10;5,4,3,3,2;apart;again;{marks}")
    shot = graded(view, view.check("A2"))
    assert shot.square in sb.solve(view).best and shot.chance < 0.97 * shot.best_chance
    assert shot.grade == "best" and "no shot sinks the fleet sooner" in str(shot)
