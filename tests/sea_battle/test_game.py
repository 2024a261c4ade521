import pickle

import pytest

import seabattle as sb
from tests.support.positions import THEIRS_TOO, VARIANTS, names, positions, prepared, view_of


def test_s4_an_unfinished_game_shows_only_shots_and_wrecks():
    one, other = prepared("I10", "J10", "A1"), prepared("I10", "J10", "A1", theirs=THEIRS_TOO)
    assert pickle.dumps(one.view(0)) == pickle.dumps(other.view(0))
    assert (repr(one), one._repr_png_()) == (repr(other), other._repr_png_())
    one.resign(0)
    other.resign(0)
    assert one._repr_png_() != other._repr_png_()


def test_s8_seat_0_starts_and_a_repeat_costs_nothing():
    game = prepared("J1")
    with pytest.raises(sb.SeaBattleError, match="J1 has already been fired at"):
        game.fire("j1")
    assert (game.turn, len(game.moves)) == (0, 1)
    assert game.fire("I2").result == "miss"  # Known to be water, and still a legal shot.


def test_s9_a_hit_does_not_name_its_ship():
    shot = prepared().fire("J1")
    assert (shot.result, shot.ship) == ("hit", None)


def test_s10_the_last_square_sinks_and_names_a_ship():
    game = prepared("J1", "I10")
    shot = game.fire("J10")
    view = game.view(0)
    assert (shot.result, shot.ship.name) == ("sunk", "Destroyer")
    assert (view.sunk, names(view.hits), len(view.afloat), len(view.unfired)) == ((shot.ship,), "J1", 4, 97)


def test_s12_sinking_the_fleet_wins_at_once():
    game = prepared()
    for ship in game.layouts[1]:
        for square in ship.squares:
            assert not game.over
            game.fire(square)
    assert (game.over, game.winner) == (True, 0)
    with pytest.raises(sb.SeaBattleError, match="game is over"):
        game.fire("A1")


def test_s13_a_hit_fires_again_only_when_the_rule_is_on():
    assert [prepared(*shots).turn for shots in (["I10"], ["I10", "J10"], ["A1"])] == [0, 0, 1]
    assert prepared("I10", rules=sb.Rules(fire_again=False)).turn == 1


def test_a_copy_and_an_old_view_do_not_change():
    game = prepared("J1")
    copy, view = game.copy(), game.view(0)
    game.fire("J2")
    assert copy.view(0) == view == prepared("J1").view(0) != game.view(0)
    assert len({view, copy.view(0)}) == len(copy.moves) == 1
    with pytest.raises(ValueError, match="read-only"):
        view.grid[0, 0] = 1


def test_a_layout_for_other_rules_is_refused():
    small = sb.Layout.random(sb.Rules(rows=8, cols=8), 0)
    with pytest.raises(sb.SeaBattleError, match="for a 8×8 board"):
        sb.Game(sb.SEA_BATTLE, small, small)


@pytest.mark.parametrize("rules", VARIANTS)
def test_marks_and_history_each_rebuild_a_position(rules):
    for view, _ in positions(rules, 1):
        marked = view_of(rules, misses=view.misses, hits=view.hits, sunk=view.sunk)
        for again in marked, sb.View(rules, view.history):
            assert (again.grid == view.grid).all()
            assert again.afloat == view.afloat


@pytest.mark.parametrize(
    ("marks", "said"),
    [
        ({"misses": ["B7"], "hits": ["b7"]}, "B7 is marked both"),
        ({"sunk": ["A1-B1", "A3-B3"]}, "no more ships of that length"),
        ({"sunk": ["A1-B1", "C2-E2"]}, "would touch"),
        ({"sunk": [["A1", "B1", "D1"]]}, "not an unbroken line"),
        ({"hits": 7}, "hits must be squares"),
    ],
)
def test_contradictory_marks_are_refused(marks, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        view_of(**marks)
