import itertools

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar
from seabattle.armada.rules import write_order
from tests.support.admirals import FLEET, erratic, play, played, rounds, start

DIRECTIONS = "up", "down", "left", "right"


def results(game, seat=0):
    return {str(square): result for square, result in game.view(seat).reports[-1].shots}


def ship(game, name, seat=1):
    return next(ship for ship in game.view(seat).ships if ship.name == name)


def test_a1_four_ships_that_may_touch_but_not_overlap():
    assert armada.RULES.shape == (8, 8)
    assert [(s.name, s.length) for s in sb.Layout.parse("A1-D1 A2-C2 A3-B3 A4-B4", armada.RULES)] == [
        ("Battleship", 4),
        ("Cruiser", 3),
        ("Destroyer", 2),
        ("Submarine", 2),
    ]
    with pytest.raises(sb.SeaBattleError, match="overlap"):
        sb.Layout.parse("A1-D1 A1-A3 C3-D3 C4-D4", armada.RULES)


def test_a2_a16_an_enemy_ship_is_hidden_until_it_sinks_and_then_named_where_it_lies():
    game = play(start(), [Fire("A6")])
    assert game.view(0).sunk == ()
    play(game, [Fire("B5")], [Move("Destroyer", "up")])
    assert [repr(wreck) for wreck in game.view(0).reports[-1].sunk] == ["<Destroyer A5-B5>"]


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ([Fire("A1"), Fire("A2"), Sonar("D4")], "cost 4 points"),
        ([Sonar("A1"), Sonar("D4")], "cost 4 points"),
        ([Fire("a1"), Fire((0, 0))], "A1 is fired at twice"),
        ([Move("Cruiser", "up"), Move("cruiser", "Right")], "at most once"),
        ([Move("Battleship", "up")], "leave the board"),
        (["A1"], "not an order"),
        ("", "not an order"),
        (None, "Orders are a list"),
        (Fire("A1"), "Orders are a list"),
    ],
)
def test_a3_a4_a5_a7_illegal_orders_are_refused_whole_and_can_be_corrected(orders, reason):
    game = start()
    with pytest.raises(sb.SeaBattleError, match=reason):
        game.send(0, orders)
    assert results(play(game, [Fire("H1")])) == {"H1": "miss"}


def test_a3_points_are_not_saved_up():
    with pytest.raises(sb.SeaBattleError, match="cost 4"):
        play(start(), []).send(0, [Sonar("A1"), Sonar("B2")])


def test_a5_ships_slide_sideways_follow_one_another_and_swap():
    game = start(theirs="A1-D1 A2-C2 G7-H7 G8-H8")
    with pytest.raises(sb.SeaBattleError, match="overlap"):
        game.send(1, [Move("Battleship", "down")])
    assert Move("Battleship", "down") not in game.view(1).legal_moves
    play(game, [], [Move("Battleship", "down"), Move("Cruiser", "down")])
    play(game, [], [Move("Destroyer", "down"), Move("Submarine", "up")])
    assert " ".join(map(str, game.view(1).ships)) == "A2-D2 A3-C3 G8-H8 G7-H7"


def test_a5_the_quick_test_of_moves_agrees_with_the_check_of_orders(rng):
    game = play(start(theirs="A1-D1 A2-C2 A3-B3 C3-D3"), [], [Move("Submarine", "down")])
    game = play(game, [Fire("A3"), Fire("B3"), Fire("D5")], [Move("Submarine", "down")])
    moves, answers = [Move(kind.name, way) for kind in armada.RULES.fleet for way in DIRECTIONS], set()
    for view in (views[1] for views in game.views_by_round()):
        for chosen in [*itertools.product(moves, repeat=2), *rng.choice(moves, (300, 3)).tolist()]:
            try:
                legal = bool(view.check(chosen))
            except sb.SeaBattleError:
                legal = False
            assert view.ships.can_move(chosen) == legal
            answers.add((len(chosen), legal))
    assert len(answers) == 4


def test_a6_sonar_is_cut_at_the_edge_and_counts_burning_squares():
    game = play(start(), [Fire("A1"), Sonar("B2")])
    play(game, [Sonar("A1")])
    assert [report.pings[0].count for report in game.view(0).reports] == [6, 2]


def test_a7_sent_orders_are_final_and_unseen():
    game = start()
    before = game.view(0), repr(game), game.moves
    game.send(1, [Move("Cruiser", "down")])
    assert (game.view(0), repr(game), game.moves) == before
    with pytest.raises(sb.SeaBattleError, match="final"):
        game.send(1, [])


def test_a8_moves_come_before_sonar_and_sonar_before_shots():
    game = play(start(), [Fire("G8")])
    play(game, [Sonar("G6"), Fire("H7")], [Move("Submarine", "up")])
    report = game.view(0).reports[-1]
    assert (report.pings[0].count, len(report.sunk)) == (2, 1)


def test_a10_a11_damage_moves_with_the_ship_and_the_mark_stays():
    game = play(start(), [Fire("B3")])
    play(game, [Fire("C3")], [Move("Cruiser", "right")])
    assert results(game) == {"C3": "burning"}
    assert [str(square) for square in ship(game, "Cruiser").damage] == ["C3"]
    assert game.view(0).marks[2, 1] == ("hit", 1)


def test_a12_a13_diagonals_are_no_near_miss():
    assert results(play(start(), [Fire("E1"), Fire("E2"), Fire("D2")])) == {
        "E1": "near",
        "E2": "miss",
        "D2": "near",
    }


def test_a4_a14_the_newest_result_on_a_square_replaces_the_older():
    game = play(start(), [Fire("E1"), Fire("D2")])
    play(game, [Fire("E1")], [Move("Battleship", "right")])
    assert game.view(0).marks == {(0, 4): ("hit", 0), (1, 3): ("near", 1)}


def test_a15_a_side_sees_enemy_shots_but_not_sonar_or_moves():
    pinged = play(start(), [], [Fire("H1"), Sonar("B2")]).view(0)
    moved = play(start(), [], [Fire("H1"), Move("Cruiser", "down")]).view(0)
    assert pinged == moved and hash(pinged) == hash(moved)
    assert pinged.reports[0].incoming == (((0, 7), "miss"),)


def test_a17_a_wreck_stays_blocks_and_is_neither_heard_nor_a_target():
    game = play(start(theirs="A1-D1 A3-C3 G7-H7 G8-H8"), [Fire("G8"), Fire("H8"), Fire("F8")])
    assert results(game)["F8"] == "near"
    for seat, order, reason in [
        (1, Move("Submarine", "left"), "stays put"),
        (1, Move("Destroyer", "down"), "overlap the Submarine"),
        (0, Fire("G8"), "wreck"),
    ]:
        with pytest.raises(sb.SeaBattleError, match=reason):
            game.send(seat, [order])
    play(game, [Fire("F8"), Sonar("H8")])
    assert (results(game), game.view(0).reports[-1].pings[0].count) == ({"F8": "miss"}, 2)


def test_a18_a_damaged_ship_moves_every_other_round_even_if_hit_after_the_move():
    game = play(start(), [], [Move("Cruiser", "right")])
    play(game, [Fire("C3")], [Move("Cruiser", "right")])
    with pytest.raises(sb.SeaBattleError, match="moved last round"):
        game.send(1, [Move("Cruiser", "right")])
    play(play(game, []), [], [Move("Cruiser", "right")])
    assert str(ship(game, "Cruiser")) == "D3-F3"


@pytest.mark.parametrize(("answered", "winner"), [(11, None), (10, 0)])
def test_a8_a19_a_sinking_fleet_still_fires_and_both_sunk_is_a_draw(answered, winner):
    game = start()
    shots = [Fire(square) for each in sb.Layout.parse(FLEET, armada.RULES) for square in each.squares]
    for first in range(0, 11, 3):
        play(game, shots[first : first + 3], shots[:answered][first : first + 3])
    assert (game.over, game.winner) == (True, winner)
    with pytest.raises(sb.SeaBattleError, match="over"):
        game.send(0, [])


@pytest.mark.parametrize(("mine", "theirs", "winner"), [("A1", "H1", 0), ("H1", "A1", 1), ("A1", "B1", None)])
def test_a20_after_round_30_less_damage_wins(mine, theirs, winner):
    game = start()
    for _ in range(29):
        play(game, [])
    assert (game.over, game.view(0).round) == (False, 30)
    play(game, [Fire(mine)], [Fire(theirs)])
    assert (game.over, game.winner) == (True, winner)


@pytest.mark.parametrize("seed", range(12))
def test_swapping_seats_or_reordering_orders_changes_nothing(seed):
    game, rng = played(erratic, armada.bots.medium, seed), np.random.default_rng(seed)
    mirror = armada.Game(armada.RULES, *game.layouts[::-1])
    for orders in game.moves:
        for seat in rng.permutation(2):
            sent = orders[1 - seat]
            mirror.send(seat, [sent[index] for index in rng.permutation(len(sent))])
    assert (mirror.view(1), mirror.view(0)) == (game.view(0), game.view(1))
    assert mirror.winner == (None if game.winner is None else 1 - game.winner)


@pytest.mark.parametrize("seed", range(12))
def test_damage_never_shrinks_and_stays_on_its_part(seed):
    burning = set()
    for game in rounds(erratic, erratic, seed):
        now = {(s.name, s.squares.index(square)) for s in game.view(1).ships for square in s.damage}
        assert now >= burning and len(now) == game.view(0).damage_dealt
        burning = now


def test_a_copy_plays_on_by_itself():
    game = start()
    game.send(0, [Fire("A1")])
    game.copy().send(1, [])
    assert (game.moves, game.has_sent(0), game.has_sent(1)) == ((), True, False)


def test_an_unfinished_game_draws_no_ship_afloat():
    assert start()._repr_png_() == start(theirs="A8-D8 A3-C3 G1-H1 G5-H5")._repr_png_()


def test_every_order_reads_back_from_how_it_is_saved_printed_and_typed():
    squares = [(row, column) for row in range(8) for column in range(8)]
    orders = [kind(square) for kind in (armada.Fire, armada.Sonar) for square in squares]
    orders += [armada.Move(kind.name, way) for kind in armada.RULES.fleet for way in DIRECTIONS]
    view = start(theirs="B2-E2 B4-D4 B6-C6 F6-G6").view(1)  # Each ship is free to move every way.
    for order in orders:
        written = write_order(order)
        assert {view.check(text) for text in (written, str(order), f" {written.upper()}\n")} == {(order,)}
    assert [write_order(orders[at]) for at in (26, 64, -1)] == ["fire C4", "sonar A1", "move Submarine right"]


@pytest.mark.parametrize(
    "orders",
    [
        ["fire C4", "sonar D4"],
        [armada.Fire("C4"), "Sonar on d 4"],
        "fire C4, sonar D4",
        "fire C4\nsonar D4\n",
    ],
)
def test_orders_may_be_sent_as_text(orders):
    game = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
    game.send(0, orders)
    game.send(1, [])
    assert game.moves[0][0] == (armada.Sonar("D4"), armada.Fire("C4"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("C4", "not an order"),
        ("fire", "not an order"),
        ("fire Z9", "(?i)Z9"),
        ("move Cruiser north", "direction"),
    ],
)
def test_text_that_is_no_order_is_refused_with_the_cause(text, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        start().view(0).check([text])
