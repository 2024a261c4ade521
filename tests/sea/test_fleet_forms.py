"""Fleets as people give them."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import seabattle as sb
from tests.support.positions import MINE, prepared, view_of

RULES = sb.Rules(rows=5, cols=5, fleet=[3, 2])
FORMS = {
    "ends on a line": lambda fleet: "\n".join(f"{ship.squares[0]} {ship.squares[-1]}" for ship in fleet),
    "list of text": lambda fleet: list(map(str, fleet)),
    "pairs of names": lambda fleet: [(str(ship.squares[0]), str(ship.squares[-1])) for ship in fleet],
    "pairs of pairs": lambda fleet: np.array([(ship.squares[-1], ship.squares[0]) for ship in fleet]),
    "all squares": lambda fleet: [ship.squares for ship in fleet],
    "matrix": lambda fleet: fleet.grid,
    "booleans": lambda fleet: fleet.grid == 1,
    "nested lists": lambda fleet: fleet.grid.tolist(),
    "printed matrix": lambda fleet: str(fleet.grid * 1.0),
    "csv": lambda fleet: "\n".join(",".join(map(str, row)) for row in fleet.grid),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rules", [RULES, sb.SEA_BATTLE, sb.RUSSIAN, sb.Rules(rows=5, cols=2, fleet=[2, 1])])
def test_random_fleets_read_back_in_every_form(rules, form, rng):
    for _ in range(10):
        fleet = sb.Layout.random(rules, rng)
        again = sb.Layout.parse(FORMS[form](fleet), rules)
        assert {ship.squares for ship in again} == {ship.squares for ship in fleet}


def test_two_squares_on_a_line_are_ends_unless_the_fleet_is_two_boats():
    assert str(sb.Layout.parse("B2 B4\nD1 E1", RULES)) == "B2-B4 D1-E1"
    assert str(sb.Layout.parse("B2 B4", sb.Rules(fleet=[1, 1]))) == "B2 B4"


@pytest.mark.parametrize(
    "text",
    [
        "ship,start,end/Cruiser,A1,C1/Destroyer,E4,E5",
        "\ufeffMy fleet;;\r/;;\r/Ship;From;To\r/Destroyer;e5;e4\r/Cruiser;a1;c1\r/;;\r/",
        "name\tlength\tstart\tend/Big one\t3\tA1\tC1/Small one\t2\tE4\tE5",
        'id,ship,squares/0,Cruiser,"A1, B1, C1"/1,Destroyer,"E4, E5"',
        "start,end/A1,C1/E4,E5",
        "| Ship | Place |/|---|---|/| Cruiser | A1-C1 |/| Destroyer | E4-E5 |",
        "Cruiser: A1-C1/Destroyer: E4-E5",
    ],
)
def test_a_table_with_one_ship_a_row_is_read(text):
    assert str(sb.Layout.parse(text.replace("/", "\n"), RULES)) == "A1-C1 E4-E5"


@pytest.mark.parametrize("lines", [["A1;C1", "E4;E5"], ["A1 | B1 | C1", "E4 | E5"], ["A1 C1; E4 E5"]])
def test_a_semicolon_or_a_bar_parts_either_ships_or_their_squares(lines):
    for given in lines, "\n".join(lines):
        assert str(sb.Layout.parse(given, RULES)) == "A1-C1 E4-E5"


def test_ships_of_one_length_keep_the_names_in_their_rows():
    fleet = sb.Layout.parse("ship,start,end\nSubmarine,A1,C1\nCruiser,A3,C3", sb.Rules(fleet=[3, 3]))
    assert (fleet.ship_at("A1").name, fleet.ship_at("A3").name) == ("Submarine", "Cruiser")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ship,row,col,row2,col2/Cruiser,0,0,0,2/Destroyer,3,4,4,4", "bare numbers.*from 0 or from 1"),
        ("ship,x,y,length,way/Cruiser,1,1,3,H/Destroyer,5,4,2,V", "bare numbers"),
        ("0,0,0,2/3,4,4,4", "bare numbers"),
        ("ship,start,end/Cruiser,A1,C1", "leaves out the Destroyer"),
        ("ship,start,end/Cruiser,A1,C1/Destroyer,E4,E9", "'E9' is off the board"),
        ("ship,start,way/Cruiser,A1,H/Destroyer,E4,V", "by its two ends"),
    ],
)
def test_a_bad_table_names_its_fault(text, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.Layout.parse(text.replace("/", "\n"), RULES)


def test_two_squares_from_argwhere_are_those_two_squares():
    two = tuple(np.argwhere([[0, 1, 1], [0, 0, 0]]))
    assert view_of(hits=two) == view_of(hits="B1 C1")
    assert view_of(sunk=[two]) == view_of(sunk="B1-C1")


def test_a_wreck_can_be_a_pair_of_ends_too():
    assert view_of(sunk=[("A1", "C1")]) == view_of(sunk="A1-C1")


def test_touching_ships_in_a_matrix_need_numbers_only_when_ambiguous():
    rules = sb.Rules(rows=2, cols=5, fleet=[3, 2], touching=True)
    assert str(sb.Layout.parse("11100\n00110", rules)) == "A1-C1 C2-D2"
    with pytest.raises(sb.SeaBattleError, match="ambiguous"):
        sb.Layout.parse("11111\n00000", rules)
    assert str(sb.Layout.parse("11222\n00000", rules)) == "C1-E1 A1-B1"


def test_exposure_and_learn_take_text():
    layout, expert = sb.Layout.parse(MINE, sb.SEA_BATTLE), sb.bots.Expert()
    assert sb.exposure(MINE, games=2) == sb.exposure(layout, games=2)
    assert 5 <= sb.exposure("B2 B4\nD1 E1", rules=RULES, games=2) <= 25
    expert.learn(MINE)
    assert expert.fleets_seen(sb.SEA_BATTLE) == (layout,)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: sb.Layout.parse(np.zeros((5, 5)), RULES), "all water"),
        (lambda: sb.Layout.parse(np.ones((4, 5)), RULES), "4 rows.*The board is 5×5"),
        (lambda: sb.Layout.parse(np.eye(5) / 2, RULES), "0.5 on A1"),
        (lambda: sb.Layout.parse([("A1", "B2")], RULES), "A1-B2 is not straight"),
        (lambda: sb.Layout.parse(7, RULES), "A fleet must be"),
        (lambda: sb.Layout(RULES, ["A1-B1"]), r"Layout\.parse"),
        (lambda: sb.Layout.random("standard"), r"rules must be a game's rules, such as sb\.Rules\(\)"),
        (lambda: view_of(hits={"B7": "Destroyer"}), "names its ship only when it sinks it"),
        (lambda: view_of().plot(Figure()), "one matplotlib Axes.*not Figure"),
        (lambda: sb.count_map(view_of()).plot(Figure().subplots(2)), "one matplotlib Axes"),
        (lambda: sb.review(prepared()).plot(Figure()), "one matplotlib Axes"),
        (lambda: sb.review(prepared()).worst(2.0), "count must be a whole number"),
    ],
)
def test_a_slip_gets_a_clear_refusal(call, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        call()


TIGHT = sb.Rules(rows=6, cols=6, fleet=[5, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1], touching=True)


def test_a_tight_fleet_deals_with_the_seed_whose_throws_all_fail():
    assert sb.Layout.random(TIGHT, 82).grid.sum() == 30


def test_a_fleet_deals_with_every_seed_even_if_throwing_and_counting_both_fail():
    crowded = sb.Rules(rows=26, cols=26, fleet=[12] * 20)
    fleets = [str(sb.Layout.random(crowded, seed)) for seed in range(5)]
    assert len(set(fleets)) == 5 and fleets[1].startswith("U14-U25 Z2-Z13 S2-S13")
