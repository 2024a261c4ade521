import math
from collections import Counter

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea import dealing
from seabattle.sea.board import placements
from seabattle.sea.layout_graph import layout_graph
from tests.support.oracles import all_layouts
from tests.support.positions import LARGEST, MINE

SMALL = [
    sb.Rules(rows=4, cols=4, fleet=[3, 2]),
    sb.Rules(rows=3, cols=5, fleet=[2, 2, 1]),
    sb.Rules(rows=3, cols=3, fleet=[3, 2, 2], touching=True),
]


def test_s1_the_standard_fleet():
    layout = sb.Layout.parse(MINE, sb.Rules())
    assert sb.Rules().shape == (10, 10)
    assert [(ship.name, len(ship.squares)) for ship in layout] == [
        ("Aircraft carrier", 5),
        ("Battleship", 4),
        ("Cruiser", 3),
        ("Submarine", 3),
        ("Destroyer", 2),
    ]
    assert str(layout) == MINE


@pytest.mark.parametrize("destroyer", ["F1-G1", "F2-G2"])
def test_s2_ships_touch_neither_by_a_side_nor_at_a_corner(destroyer):
    text = MINE.replace("A9-B9", destroyer)
    with pytest.raises(sb.SeaBattleError, match="Destroyer would touch the Aircraft carrier at E1"):
        sb.Layout.parse(text, sb.SEA_BATTLE)
    assert str(sb.Layout.parse(text, sb.HASBRO)) == text


def thrown(rules, count, rng):
    return [sb.Layout.random(rules, rng) for _ in range(count)]


def drawn_from_the_graph(rules, count, rng):
    """As a tight fleet is dealt. These small fleets would never get so far."""
    graph, table = layout_graph(rules, rules.lengths, 10**6), placements(rules)
    kinds = {kind.length: kind for kind in rules.fleet}
    draws = [graph.draw(np.ones(len(table)), rng) for _ in range(count)]
    return [[table.ship(kinds[table.length[each]], each) for each in drawn] for drawn in draws]


@pytest.mark.parametrize("rules", SMALL)
@pytest.mark.parametrize("dealt", [thrown, drawn_from_the_graph])
def test_s3_random_layouts_are_uniform_over_all_legal_ones(rules, dealt, rng):
    legal = all_layouts(rules)
    deals = dealt(rules, 15 * len(legal), rng)
    seen = Counter(frozenset(frozenset(ship.squares) for ship in layout) for layout in deals)
    assert set(seen) == legal
    chi_square = sum((count - 15) ** 2 / 15 for count in seen.values())
    assert chi_square < len(legal) + 4 * (2 * len(legal)) ** 0.5


@pytest.mark.parametrize("rules", SMALL)
def test_the_layout_graph_counts_what_brute_force_finds(rules):
    assert layout_graph(rules, rules.lengths, 10**6).layouts == len(all_layouts(rules))


@pytest.mark.parametrize(
    "rules",
    [
        sb.Rules(rows=7, cols=7),
        sb.Rules(rows=7, cols=7, fleet=sb.RUSSIAN.fleet),
        sb.Rules(fleet=[5] * 20, touching=True),
        sb.Rules(rows=26, cols=26, fleet=range(1, 21)),
        LARGEST,
    ],
)
def test_tight_and_large_fleets_are_dealt_and_repeat_by_seed(rules):
    assert sb.Layout.random(rules, 1) == sb.Layout.random(rules, 1) != sb.Layout.random(rules, 2)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (sb.Rules(rows=6, cols=6), "does not fit on 6×6"),
        (sb.Rules(rows=2, cols=2, fleet=[2, 2, 1], touching=True), "does not fit on 2×2"),
        (sb.Rules(rows=26, cols=26, fleet=[14] * 20), "too tight to deal|does not fit on 26×26"),
    ],
)
def test_fleets_that_cannot_be_dealt_are_refused(rules, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.Layout.random(rules, 0)


@pytest.mark.parametrize(
    "typed",
    [
        "a1-e1, a3-d3; a5-c5 | a7-c7\r\n\r\na9-b9\n",
        "A9-B9 A5-C5 E1-A1 A7-C7 A3-D3",
        " A1 - E1  A3–D3 A5:C5 A7..C7 A9 to B9",
        "1A-1E 3A-3D A05-C05 A-7-C-7 A 9 - B 9",
    ],
)
def test_layouts_as_people_type_them(typed):
    assert str(sb.Layout.parse(typed, sb.SEA_BATTLE)) == MINE


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (MINE[:-6], r"leaves out the Destroyer \(2\)"),
        (MINE + " J9-J10", "no more ships of that length"),
        ("A1-F1", "6 squares long"),
        ("A1-B2", "not straight"),
        ("A1-K1", "'K1' is off the board"),
        ("\u04101-E1", "Cyrillic"),
        ("A1-E1 then", "'then' is not a ship"),
        (MINE.replace("A9-B9", "A1-A2"), "overlap the Aircraft carrier at A1"),
        ("A1 " * 1000, "too long"),
    ],
)
def test_bad_layouts_say_why(typed, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.Layout.parse(typed, sb.SEA_BATTLE)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"rows": 1}, "rows must be a whole number from 2 to 26, not 1"),
        ({"cols": 27}, "cols must"),
        ({"fleet": []}, "at least one ship"),
        ({"fleet": range(1, 10**9), "rows": 26}, "at most 20 ships"),
        ({"fleet": [11]}, "length must be a whole number from 1 to 10"),
        ({"fleet": "543"}, "fleet must be lengths"),
        ({"fleet": [(3, "Cruiser")]}, "A named ship is a pair"),
        ({"touching": "no"}, "touching must be True or False"),
    ],
)
def test_bad_rules_say_why(options, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.Rules(**options)


def test_every_ship_has_a_name_of_its_own():
    rules = sb.Rules(fleet=[("Boat", 1), ("Boat #1", 2), ("Boat", 1)])
    assert [name for name, _ in rules.fleet] == ["Boat #2", "Boat #1", "Boat #3"]
    assert sb.Rules(fleet=rules.fleet) == rules


@pytest.mark.parametrize("rules", SMALL)
def test_the_share_of_legal_throws_is_what_brute_force_finds(rules):
    orders = math.prod(map(math.factorial, Counter(rules.lengths).values()))
    throws = math.prod(len(placements(rules).of_length[length]) for length in rules.lengths)
    assert dealing.legal_share(rules) == pytest.approx(len(all_layouts(rules)) * orders / throws, rel=0.05)


@pytest.mark.parametrize(
    ("side", "fleet", "start"),
    [(7, sb.RUSSIAN.fleet, "G3-G6 C7-E7 C1-C3"), (16, [2] * 20, "A7-B7 D15-E15 E11-E12")],
    ids=["from the graph", "from the last throws"],
)
def test_a_seed_keeps_its_tight_fleet(side, fleet, start):
    assert str(sb.Layout.random(sb.Rules(rows=side, cols=side, fleet=fleet), 0)).startswith(start)
