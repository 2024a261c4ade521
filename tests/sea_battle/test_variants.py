"""V1 to V3. The odds are checked against every named layout that would have given the same answers."""

import math
import pickle
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.coaching.drills import KINDS, generated
from seabattle.sea_battle.odds.exact import shot_outcomes
from seabattle.sea_battle.odds.placement_counts import count_on
from tests.support.oracles import halo, lines

VARIANTS = {
    "standard": {},
    "salvo": {"salvo": True},
    "named": {"announce": "hits"},
    "named salvo": {"salvo": True, "announce": "hits"},
    "silent": {"announce": "nothing"},
}
SMALL = [
    sb.Rules(rows=4, cols=5, fleet=[3, 2, 2]),
    sb.Rules(rows=3, cols=4, fleet=[2, 3, 2], touching=True),
    sb.Rules(rows=4, cols=4, fleet=[2, 1, 1]),
]
EVERY = [
    pytest.param(replace(rules, **options), id=f"{name}, {rules.layout_key}")
    for name, options in VARIANTS.items()
    for rules in SMALL
]
FLEET = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"


def game_of(**options):
    return sb.Game(sb.Rules(**options), FLEET, FLEET)


@cache
def named_layouts(rows, cols, lengths, touching):
    """Each is a tuple of sets of squares, in the fleet's order."""
    return [
        ships
        for ships in product(*(lines(rows, cols, length) for length in lengths))
        if not any((a if touching else halo(a)) & b for at, a in enumerate(ships) for b in ships[:at])
    ]


def answer(rules, ships, fired, square):
    """(result, the name told, the wreck), straight from S9, S10, V2 and V3."""
    for (name, _), ship in zip(rules.fleet, ships, strict=True):
        if square in ship:
            if rules.announce != "nothing" and ship - fired == {square}:
                return "sunk", name, ship
            return "hit", name if rules.announce == "hits" else None, None
    return "miss", None, None


@cache
def cases(rules):
    """Positions from random games, each with the named layouts that would have given its answers."""
    found = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        game = sb.Game(rules, sb.Layout.random(rules, rng), sb.Layout.random(rules, rng))
        fitting, fired = named_layouts(*rules.shape, rules.lengths, rules.touching), set()
        while not game.over:
            view = game.view(game.turn)
            if game.turn == 0:
                for shot in view.history[len(fired) :]:
                    told = shot.result, shot.struck, shot.ship and frozenset(shot.ship.squares)
                    fitting = [ships for ships in fitting if answer(rules, ships, fired, shot.square) == told]
                    fired.add(shot.square)
                found.append((view, fitting))
            game.play(game.turn, sb.bots.random(view, rng))
    return found[::2]


def test_v1_a_salvo_is_one_shot_for_each_ship_afloat_and_a_hit_earns_nothing():
    game = game_of(salvo=True)
    shots = game.fire_salvo("A9 J10 B9 J9 A1")
    assert [shot.result for shot in shots] == ["hit", "miss", "sunk", "miss", "hit"]
    assert (game.turn, game.salvo_size, game.moves) == (1, 4, shots)
    game.fire_salvo(["J1", "J2", "J3", "J4"])
    assert (game.turn, game.salvo_size) == (0, 5)


def test_v1_the_last_salvo_is_the_squares_left_and_all_of_it_lands():
    game = sb.Game(sb.Rules(rows=2, cols=3, fleet=[1] * 4, touching=True, salvo=True), *["A1 B1 C1 A2"] * 2)
    game.fire_salvo("A1 B1 B2 A2")
    game.fire("C2")
    assert game.salvo_size == 2
    assert [shot.result for shot in game.fire_salvo("C1 C2")] == ["sunk", "miss"]
    assert (game.winner, game.salvo_size) == (0, 0)


@pytest.mark.parametrize(
    ("squares", "said"),
    [
        ("A1", "takes 5 squares, not 1"),
        ("A1 A2 A3 A4 A5 A6", "takes 5 squares, not 6"),
        ("A1 A2 A3 A4 a1", "A1 is in this salvo already"),
        ("A1 A2 A3 A4 K1", "off the board"),
        (7, "must be squares"),
    ],
)
def test_v1_a_bad_salvo_is_refused_whole(squares, said):
    game = game_of(salvo=True)
    with pytest.raises(sb.SeaBattleError, match=said):
        game.fire_salvo(squares)
    assert (game.view(0), game.moves_made(0)) == (sb.View(game.rules), 0)


def test_v1_an_aim_leaves_unfired_and_tells_nothing():
    views = []
    for theirs in FLEET, "F1-J1 G3-J3 H5-J5 H7-J7 I9-J9":
        game = sb.Game(sb.Rules(salvo=True), FLEET, theirs)
        assert [game.play(0, square) for square in ("A9", "B9")] == [None, None]
        assert (game.waiting_for, game.moves, game.moves_made(0)) == ((0,), (), 2)
        views.append(game.view(0))
    assert pickle.dumps(views[0]) == pickle.dumps(views[1])
    assert (len(views[0].unfired), views[0].hits, views[0].misses) == (98, set(), set())
    assert len(game.fire_salvo("A1 A2 A3")) == 5
    assert game.view(0).before(2) == views[1]


def test_v2_every_hit_names_its_ship():
    game = game_of(announce="hits")
    assert [game.fire(at).struck for at in ("A5", "A7", "J1")] == ["Cruiser", "Submarine", None]
    game = game_of()
    assert [game.fire(at).struck for at in ("A9", "B9")] == [None, "Destroyer"]


def test_v3_nothing_is_told_of_a_sinking_until_the_fleet_is_gone():
    game = game_of(announce="nothing")
    for square in [square for ship in game.layouts[1] for square in ship.squares]:
        assert (game.over, game.view(0).afloat, game.view(0).sunk) == (False, game.rules.fleet, ())
        shot = game.fire(square)
        assert (shot.result, shot.ship, shot.struck) == ("hit", None, None)
    assert (game.winner, game.view(0).afloat, sb.exact_map(game.view(0)).best) == (0, (), ())


def test_v3_and_v1_do_not_combine():
    with pytest.raises(sb.SeaBattleError, match="number of shots would tell"):
        sb.Rules(salvo=True, announce="nothing")


def test_standard_rules_and_shots_print_no_variant_that_is_off():
    shot = game_of().fire("A1")
    assert repr(shot) == "Shot(square=A1, result='hit', ship=None, seat=0)"
    assert f"{shot.result} {[shot.result]}" == "hit ['hit']"
    assert repr(sb.SEA_BATTLE).endswith("touching=False, fire_again=True)")
    assert repr(sb.Rules(salvo=True)).endswith("fire_again=True, salvo=True)")


@pytest.mark.parametrize("rules", EVERY)
def test_the_odds_and_information_match_brute_force(rules):
    for view, fitting in cases(rules):
        odds, bits = sb.exact_map(view), sb.information_map(view).bits
        assert odds.layouts == len(set(map(frozenset, fitting)))
        fired, lengths = {shot.square for shot in view.history}, dict(rules.fleet)
        for square in view.unfired:
            for at, (name, _) in enumerate(rules.fleet):
                share = sum(square in ships[at] for ships in fitting) / len(fitting)
                assert (odds.by_ship[name][square] / odds.layouts if name in odds.by_ship else 0) == (
                    pytest.approx(share)
                )
            # The name of a ship that was not yet hit tells only its length.
            told = Counter(
                (result, name if name in view.struck.values() else lengths.get(name), wreck)
                for result, name, wreck in (answer(rules, ships, fired, square) for ships in fitting)
            )
            chances = sorted(ways / len(fitting) for ways in told.values())
            assert odds.chances[square] == pytest.approx(1 - told["miss", None, None] / len(fitting))
            assert bits[square] == pytest.approx(-sum(p * math.log2(p) for p in chances), abs=1e-9)
        assert sorted(each.chance for each in shot_outcomes(view, square)) == pytest.approx(chances)
        assert not odds.chances[~view.targets].any()


@pytest.mark.parametrize("rules", EVERY)
def test_samples_are_the_named_layouts_that_fit_evenly(rules):
    for view, fitting in [case for case in cases(rules) if len(case[1]) <= 30][:4]:
        layouts = sb.sample_layouts(view, 60 * len(fitting), 0)
        drawn = Counter(tuple(frozenset(ship.squares) for ship in layout) for layout in layouts)
        assert drawn.keys() == set(fitting)
        assert 25 < min(drawn.values()) <= max(drawn.values()) < 100


@pytest.mark.parametrize("rules", EVERY)
def test_tips_are_true_of_every_layout_that_fits(rules):
    for view, fitting in cases(rules):
        possible = {square for ships in fitting for ship in ships for square in ship}
        wounded = {square for ships in fitting for ship in ships if ship & view.hits for square in ship}
        tips = {tip.kind: set(tip.squares) for tip in sb.tips(view)}
        assert not possible & (tips.get("spacing", set()) | tips.get("gap", set()))
        assert tips.get("finish", set()) <= wounded & set(view.unfired)
        assert view.aimed or ("finish" in tips) == bool(wounded & set(view.unfired))


def plain_counts(view):
    """S19 under V1 to V3, a placement at a time."""
    rules, wrecks = view.rules, {square for ship in view.sunk for square in ship.squares}
    fits = [
        line
        for name, length in view.afloat
        for line in lines(*rules.shape, length)
        if line & set(view.unfired) and not line & (view.misses | wrecks)
        if rules.touching or not (halo(line) - line) & (wrecks | view.hits)
        if all((hit in line) == (named == name) for hit, named in view.struck.items())
    ]
    counted = (
        [line for line in fits for _ in line & view.hits]
        or [line for line in fits if not (line if rules.touching else halo(line)) & set(view.aimed)]
        or [line for line in fits if not line & set(view.aimed)]
        or fits
    )
    return Counter(square for line in counted for square in line)


@pytest.mark.parametrize("rules", EVERY)
def test_hards_map_matches_a_plain_count_and_every_level_plays_and_explains(rules):
    rng = np.random.default_rng(0)
    for view, _ in cases(rules):
        counts, plain = sb.count_map(view).counts, plain_counts(view)
        for square in view.unfired:
            assert counts[square] == plain[square] == len(count_on(view, square)[0])
        for bot in sb.bots.easy, sb.bots.medium, sb.bots.hard, sb.bots.Expert():
            why = sb.explain(bot, view)
            assert bot(view, rng) in why.best
            assert set(why.best) <= set(view.unfired)
            assert why.about(view.unfired[0]).startswith(why.rule)


@pytest.mark.parametrize("rules", EVERY)
def test_a_shared_line_carries_the_variant_the_names_and_the_aims(rules):
    for view, _ in cases(rules):
        again = sb.View.parse(view.share())
        assert (again.rules, again.cells, again.struck) == (rules, view.cells, view.struck)
        assert again.afloat == view.afloat


def test_t2_leaves_out_a_neighbour_where_the_ship_cannot_go_on():
    view = sb.View.from_marks(sb.SEA_BATTLE, hits="B1", misses="C1", sunk="I10-J10")
    assert sb.tips(view)[0].text == "The ship hit on B1 goes on through one of its neighbours. Try B2."


def test_t2_named_hits_fix_a_line_across_a_gap():
    rules = sb.Rules(touching=True, announce="hits")
    view = sb.View.from_marks(rules, hits={"E6": "Destroyer", "E5": "cruiser", "G5": "Cruiser"})
    assert "The Cruiser was hit on E5 and G5, which fixes its line. Try F5." in sb.tips(view)[0].text
    assert sb.bots.medium(view, np.random.default_rng(0)) == sb.Square("F5")


def test_a_marked_wreck_is_not_the_ship_that_was_hit_elsewhere():
    view = sb.View.from_marks(sb.Rules(announce="hits"), hits={"E5": "Cruiser"}, sunk="A1-C1")
    assert view.sunk[0].name == "Submarine"


@pytest.mark.parametrize(
    ("announce", "marks", "said"),
    [
        ("nothing", {"sunk": "A1-B1"}, "no ship is known to be sunk"),
        ("sinkings", {"hits": {"A1": "Cruiser"}}, "announce='hits'"),
        ("hits", {"hits": {"A1": "Canoe"}}, "'Canoe' is not a ship of this fleet"),
        ("hits", {"hits": {"A1": "Cruiser"}, "sunk": "A1-B1"}, "does not agree"),
        ("hits", {"hits": {"A1": "Cruiser", "E5": "Cruiser"}}, "the Cruiser cannot be afloat"),
    ],
)
def test_marks_that_a_variant_cannot_give_are_refused(announce, marks, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.exact_map(sb.View.from_marks(sb.Rules(announce=announce), **marks))


@pytest.mark.parametrize("variant", list(VARIANTS)[1:])
def test_hard_needs_fewer_shots_than_medium_and_medium_than_easy(variant):
    rules = sb.Rules(**VARIANTS[variant])
    bots = sb.bots.hard, sb.bots.medium, sb.bots.easy
    hard, medium, easy = (sb.simulate(bot, rules=rules, games=30, seed=0).mean for bot in bots)
    assert hard < medium < easy


@pytest.mark.parametrize("variant", list(VARIANTS)[1:])
def test_every_kind_of_drill_has_questions(variant):
    rules = sb.Rules(rows=7, cols=7, fleet=[4, 3, 3], **VARIANTS[variant])
    for kind in KINDS:
        asked = generated(kind, rules, np.random.SeedSequence(0), 0)
        assert asked.view.rules == rules
        assert sb.exact_map(asked.view).best
        assert (kind == "finish") <= (sb.tips(asked.view)[0].kind == "finish")


def test_v1_a_shot_that_a_salvo_has_to_spare_is_not_graded_as_wasted():
    game = sb.Game(sb.Rules(rows=2, cols=4, fleet=[3, 1, 1], touching=True, salvo=True), *["A1-C1 D1 D2"] * 2)
    for salvo in "D1 D2 A1", "A2", "B1 C1 A2":
        game.fire_salvo(salvo)
    spare = sb.review(game).shots[-1]
    assert (spare.grade, spare.best_chance) == ("best", 0)
    assert str(spare).startswith("A2 was a spare shot")


@pytest.mark.parametrize("map_of", [sb.count_map, sb.exact_map, sb.information_map])
def test_a_map_still_has_a_best_square_when_the_salvo_has_nothing_left_to_hit(map_of):
    rules = sb.Rules(rows=3, cols=3, fleet=[2], salvo=True)
    view = sb.View.from_marks(rules, hits="A1", misses="A2").aiming_at("B1")
    assert map_of(view).best and set(map_of(view).best) <= set(view.unfired)


@pytest.mark.parametrize("mapped", [sb.count_map, sb.exact_map])
def test_a_bot_that_takes_a_maps_argmax_never_forfeits_in_mid_salvo(mapped):
    rules, blank = sb.Rules(rows=6, cols=6, fleet=[3, 2, 2], salvo=True), []

    def greedy(view, rng):
        chances = mapped(view).chances
        blank.append(not chances.any())
        return np.unravel_index(chances.argmax(), chances.shape)

    assert len(sb.simulate(greedy, rules=rules, games=20, workers=1).shots) == 20
    assert all(sb.watch(greedy, greedy, rules=rules, seed=seed).game.over for seed in range(9)) and any(blank)
    assert sb.check_bot(greedy, rules=rules).passed
