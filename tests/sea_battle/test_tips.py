import pytest

import seabattle as sb
from tests.support.oracles import lines
from tests.support.positions import VARIANTS, names, positions, prepared, view_of


def by_kind(rules=sb.SEA_BATTLE, **marks):
    return {tip.kind: tip for tip in sb.tips(view_of(rules, **marks))}


@pytest.mark.parametrize(("sunk", "length", "most"), [([], 2, 50), (["A1-B1"], 3, 33)])
def test_t1_the_grid_crosses_every_place_for_the_smallest_ship(sunk, length, most):
    tips = by_kind(sunk=sunk)
    closed = {(r, c) for r in range(2) for c in range(3)} if sunk else set()
    assert len(tips["grid"].squares) <= most
    assert all(line & set(tips["grid"].squares) for line in lines(10, 10, length) if not line & closed)


def test_t1_no_grid_for_a_ship_of_one():
    assert by_kind(sb.RUSSIAN) == {}


def test_t2_neighbours_then_the_line_and_it_leads():
    assert names(by_kind(hits=["A1"])["finish"].squares) == "B1 A2"
    first = sb.tips(view_of(hits=["E5", "E6"], sunk=["A1-B1"]))[0]
    assert (first.kind, first.text) == ("finish", "The hits from E5 to E6 fix a line. Try E4 or E7.")


def test_t2_where_ships_touch_a_blocked_line_is_two_ships():
    assert "suggest a line" in by_kind(sb.HASBRO, hits=["E5", "F5"])["finish"].text
    tip = by_kind(sb.HASBRO, hits=["E5", "F5"], misses=["D5", "G5"])["finish"]
    assert names(tip.squares) == "E4 F4 E6 F6"


def test_t3_rings_and_corners_only_where_ships_never_touch():
    assert names(by_kind(sunk=["A1-B1"], hits=["E5"])["spacing"].squares) == "C1 A2 B2 C2 D4 F4 D6 F6"
    assert "spacing" not in by_kind(sb.HASBRO, sunk=["A1-B1"], hits=["E5"])


def test_t4_a_gap_too_short_for_every_ship():
    walls = ["B4", "E4", "C3", "D3", "C5", "D5"]
    tip = by_kind(sunk=["I9-J9"], misses=walls)["gap"]
    assert names(tip.squares) == "C4 D4"
    assert "has room for 2 across and 1 down; the smallest ship left is 3" in tip.text
    assert "gap" not in by_kind(misses=walls)


def test_t4_a_live_hit_is_part_of_a_gap():
    assert "gap" not in by_kind(sunk=["I9-J9"], hits=["B1"], misses=["D1"])


def test_t5_the_rim_lasts_longer_than_the_centre():
    rim = sb.Layout.parse("A1-E1 J1-J4 H10-J10 A8-A10 A4-A5", sb.SEA_BATTLE)
    centre = sb.Layout.parse("C3-G3 C5-F5 C7-E7 H5-H7 F9-G9", sb.SEA_BATTLE)
    assert sb.exposure(rim, games=60) > 43 > 36 > sb.exposure(centre, games=60)


@pytest.mark.parametrize("rules", VARIANTS)
@pytest.mark.parametrize("seed", range(4))
def test_no_tip_calls_a_ship_water_or_recommends_water(rules, seed):
    for view, fleet in positions(rules, seed):
        tips = sb.tips(view)
        water = {square for tip in tips if tip.kind in ("spacing", "gap") for square in tip.squares}
        targets = {square for tip in tips if tip.kind in ("grid", "finish") for square in tip.squares}
        assert not any(fleet.ship_at(square) for square in water)
        assert not water & targets
        assert water | targets <= set(view.unfired)
        assert not view.hits or tips[0].kind == "finish"


def test_t2_speaks_of_one_ship_at_a_time():
    game = prepared("J3", "J4", "F8", "G8")
    assert sb.tips(game.view(0))[0].text == "The hits from F8 to G8 fix a line. Try E8 or H8."


def test_t5_the_hiding_tip_names_the_ship_in_the_open_and_gives_spreading_no_credit():
    w = sb.SeaBattle(tips=True, fleet="A1-E1 J1-J4 A8-A10 H10-J10 E5-F5")
    text = w.state["tips"][0]["text"]
    assert "your Destroyer lies most in the open" in text
    assert "Edges and corners last longer, but spreading out adds nothing more" in text


@pytest.mark.parametrize(
    ("fleet", "hits", "may_be_sunk"),
    [([4, 2], "E5", False), ([4, 1], "E5", True), ([4, 2], "E5 E6", True), ([4, 2], "E5 E6 E7", False)],
)
def test_a_silent_sinking_is_mentioned_only_where_the_hits_could_be_a_whole_ship(fleet, hits, may_be_sunk):
    tip = by_kind(sb.Rules(fleet=fleet, announce="nothing"), hits=hits)["finish"]
    assert ("may" in tip.text) == may_be_sunk
