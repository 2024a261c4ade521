"""Fleets as other people and programs draw them."""

import io
import random

import numpy as np
import pandas as pd
import pytest

import seabattle as sb
from tests.support.grid_styles import FOOTERS, FORMS, STYLES, SYMBOLS, TITLES, labelled, with_a_slip

APART = sb.Rules(rows=4, cols=4, fleet=[3, 2])
TOUCHING = sb.Rules(rows=4, cols=4, fleet=[3, 2], touching=True)
IN_A_ROW = sb.Rules(rows=2, cols=6, fleet=[4, 2, 2, 2], touching=True)


def read(text, rules=APART, **options):
    return str(sb.Layout.parse(text.replace("/", "\n"), rules, **options))


def spans(ships):
    return {ship.squares for ship in ships}


@pytest.mark.parametrize(
    ("text", "legend"),
    [
        ("XXX./..../XX../....", None),
        ("RRR./..../GG../....", None),
        ("111./..../22../....", None),
        ("Game/XXX./..../XX../..../Done", None),
        ("\ufeff  A B C D\r/1 a a a .\r/2 . . . .\r/3 b b . .\r/4 . . . .\r/", None),
        ("CA,CA,CA,/,,,/DD,DD,,/,,,", None),
        ("  1 2 3 4/1 CA CA CA ./2 . . . ./3 DD DD . ./4 . . . .", None),
        ("RRRW/WWWW/GGWW/WWWW", {"W": "water"}),
        ("SSS~/~~~~/SS~~/~~~~", {"~": "water", "S": "ship"}),
        ("<=>~/~~~~/<>~~/~~~~", {"~": "water", **dict.fromkeys("<=>", "ship")}),
        ("#x#o/..../##../.o..", {"o": "miss", "x": "hit", "#": "sunk"}),
        ("0 0 0 -1/-1 -1 -1 -1/1 1 -1 -1/-1 -1 -1 -1", {-1: "water", 0: "ship", 1: "ship"}),
        ("0 0 0 -1/-1 -1 -1 -1/1 1 -1 -1/-1 -1 -1 -1", {-1: "water"}),
        ("1.0 1.0 1.0 0.0/0.0 0.0 0.0 0.0/1.0 1.0 0.0 0.0/0.0 0.0 0.0 0.0", None),
    ],
)
def test_a_drawn_fleet_is_read(text, legend):
    assert read(text, legend=legend) == "A1-C1 A3-B3"


def test_letters_down_the_side_turn_the_grid_although_they_are_ships_too():
    assert read(",1,2,3,4/A,A,,,/B,A,,,/C,A,B,,/D,,B,,", TOUCHING) == "A1-C1 C2-D2"


@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ","}, {"fmt": "%.0E"}, {"fmt": "%d", "header": "Mine"}]
)
def test_a_fleet_saved_by_numpy_is_read(options, tmp_path):
    fleet = sb.Layout.parse("A1-C1 A3-B3", APART)
    np.savetxt(tmp_path / "fleet.txt", fleet.grid, **options)
    assert sb.Layout.parse((tmp_path / "fleet.txt").read_text(), APART) == fleet


def test_rows_may_come_in_a_list_or_an_array():
    rows = ["XXX.", "....", "XX..", "...."]
    cells = np.array([list(row) for row in rows])
    for given in rows, cells, cells.tolist(), str(cells.tolist()):
        assert str(sb.Layout.parse(given, APART)) == "A1-C1 A3-B3"
    assert str(sb.Layout.parse(np.where(cells == "X", 1, -1), APART, legend={-1: "water"})) == "A1-C1 A3-B3"


def test_different_symbols_tell_touching_ships_apart():
    assert read("RRR./GG../..../....", TOUCHING) == "A1-C1 A2-B2"
    assert read("RGGG/R.../..../....", TOUCHING) == "B1-D1 A1-A2"
    assert read("AABBBB/CCDD..", IN_A_ROW) == "C1-F1 A1-B1 A2-B2 C2-D2"
    with pytest.raises(sb.SeaBattleError, match="ambiguous"):
        read("XXXXXX/XXXX..", IN_A_ROW)


def test_different_symbols_tell_touching_wrecks_apart():
    def wrecks(text):
        return sorted(map(str, sb.View.parse(text, IN_A_ROW, legend=dict.fromkeys("RG<>", "sunk")).sunk))

    assert wrecks("RRGGGG\n......") == ["A1-B1", "C1-F1"]
    assert wrecks("RRRRGG\n......") == ["A1-D1", "E1-F1"]
    assert wrecks("<>....\n....<>") == ["A1-B1", "E2-F2"]


@pytest.mark.parametrize(
    ("text", "legend", "cause"),
    [
        ("SSS~/~~~~/SS~~/~~~~", None, "16 ship squares, marked 's' and '~'.*pass a legend"),
        ("SSS~/~~~~/SS~~/~~~?", {"~": "water", "S": "ship"}, r"D4 has the symbol '\?'"),
        ("XXX./..../..../....", None, "3 ship squares.*short or missing"),
        ("XXX./..../XX..", None, "row 4 is missing"),
        ("XXX./..../XX./....", None, "Row 3 has 3 squares"),
        ("RRR./GG../..../....", None, "would touch"),
        ("RRG./..../GG../....", None, "1 square long|no more ships"),
        ("XXX./..../XX../....", {"X": "boat"}, "must be 'water' or 'ship'"),
        ("XXX./..../XX../....", "X", "legend must give"),
        ("A1-C1/A3-B3 oops", None, "'oops' is not a ship"),
    ],
)
def test_a_bad_drawing_names_its_fault(text, legend, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        read(text, legend=legend)


@pytest.mark.parametrize(
    "rules",
    [sb.HASBRO, TOUCHING, sb.Rules(rows=7, cols=5, fleet=[3, 2, 2, 1])],
    ids=lambda rules: rules.layout_key,
)
def test_random_fleets_read_back_in_every_style_that_a_view_does(rules):
    chance = random.Random(0)
    fleets = [sb.Layout.random(rules, seed) for seed in range(40)]
    for style in chance.sample(STYLES, 250):
        fleet, water = chance.choice(fleets), SYMBOLS[style.symbols][0]
        marks = chance.choice(["ABCDE", "RGBPY", "12345", "#@%&$", *([] if rules.touching else ["XXXX"])])
        table = [[water] * rules.cols for _ in range(rules.rows)]
        for mark, ship in zip(marks, fleet, strict=False):
            for row, column in ship.squares:
                table[row][column] = mark
        footer = [] if style.symbols == "words" else chance.choice(FOOTERS)
        text = "\n".join([*chance.choice(TITLES), *FORMS[style.form](labelled(table, style.labels)), *footer])
        legend = None if water in ("", ".", "0") else {water: "water"}
        assert spans(sb.Layout.parse(text, rules, legend=legend)) == spans(fleet), text


def test_a_drawing_with_a_slip_is_the_same_fleet_or_a_clear_refusal():
    chance, refused = random.Random(0), 0
    table = labelled(["xxx.", "....", "xx..", "...."], "both")
    for _ in range(400):
        clean = "\n".join(FORMS[chance.choice(["spaces", "commas", "pipes"])](table))
        text = with_a_slip(clean, '.0x#12ab ,;|\t\n"[]-', chance)
        try:
            assert read(text) == "A1-C1 A3-B3", text
        except sb.SeaBattleError as refusal:
            assert str(refusal).endswith("."), text
            refused += 1
    assert 50 < refused < 350


@pytest.mark.parametrize("ship", ["X", "1"])
def test_a_table_with_empty_cells_reads_as_its_text_does(ship):
    text = "X,X,X,\n,,,\nX,X,,\n,,,\n".replace("X", ship)
    table = pd.read_csv(io.StringIO(text), header=None)
    assert str(sb.Layout.parse(table, APART)) == read(text) == read("XXX·/····/XX··/····") == "A1-C1 A3-B3"
