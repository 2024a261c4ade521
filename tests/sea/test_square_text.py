"""Text works wherever a square does."""
# ruff: noqa: RUF001 (the Cyrillic letters are meant)

import pickle

import pytest

import seabattle as sb
from seabattle import armada
from tests.support.admirals import start
from tests.support.positions import MINE, names, view_of

VIEW = view_of(hits="B2", misses="C2", sunk="J9-J10")
RULES = VIEW.rules
GROUPS = {
    "hits": VIEW.hits,
    "misses": VIEW.misses,
    "unfired": VIEW.unfired,
    "around": RULES.around("B7"),
    "ring": RULES.ring(VIEW.sunk[0]),
    "ship": VIEW.sunk[0].squares,
    "tip": sb.tips(VIEW)[0].squares,
    "count map": sb.count_map(VIEW).best,
    "own map": sb.Heatmap(VIEW, VIEW.targets * 1.0).best,
    "armada ship": start().view(0).ships[0].squares,
}


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_a_group_of_squares_holds_their_names_and_no_others(group):
    for each in group, pickle.loads(pickle.dumps(group)):
        found = [square for square in sb.View(RULES).unfired if str(square).lower() in each]
        assert found == sorted(group) != []
    with pytest.raises(sb.SeaBattleError, match="'BB' is not a square"):
        assert "BB" not in group


def test_the_best_squares_of_the_slower_maps_hold_their_names():
    view = view_of(sb.Rules(rows=4, cols=4, fleet=[3]), hits="B2")
    for heat in sb.exact_map(view), sb.information_map(view), armada.forecast(start().view(0)):
        assert str(heat.best[0]) in heat.best


def test_set_and_sequence_operations_take_text():
    hits = view_of(hits="B2 B3").hits
    assert names(hits & {"B2", "C9"}) == names(hits.intersection(["B2"])) == names(hits - {"B3"}) == "B2"
    assert names(hits | {"A1"}) == "A1 B2 B3"
    assert hits >= {"B2"} and hits <= {"B2", "B3", "B4"} and not hits.isdisjoint(["B3"])
    assert (VIEW.unfired.index("B1"), VIEW.unfired.count("B1"), VIEW.unfired.count("B2")) == (1, 1, 0)


def test_methods_take_text():
    assert sb.Square("B3") == sb.Square("B", 3) == sb.Square((2, 1)) == (2, 1)
    assert names(RULES.around("B7")) == "B6 A7 C7 B8"
    assert (RULES.holds("J10"), RULES.holds("K1")) == (True, False)
    assert (VIEW.fired_at("C2"), VIEW.fired_at("C3")) == (True, False)
    assert sb.Layout.parse(MINE, RULES).ship_at("B9").name == "Destroyer"


def test_changing_a_list_of_neighbours_changes_no_other():
    RULES.around("A1").remove("B1")
    assert names(RULES.around("A1")) == "B1 A2"


def test_russian_letters_name_columns_only_under_the_russian_rules():
    assert [sb.RUSSIAN.square(f"{letter}7").column for letter in "абвгдежзик"] == list(range(10))
    view = view_of(sb.RUSSIAN, hits="б7", misses="И9")
    assert (names(view.hits), names(view.misses)) == ("B7", "I9")
    assert "б7" in view.hits and "б8" in sb.count_map(view).best
    with pytest.raises(sb.SeaBattleError, match="the columns are А Б В Г Д Е Ж З И К"):
        sb.RUSSIAN.square("й1")
    with pytest.raises(sb.SeaBattleError, match="Cyrillic"):
        sb.SEA_BATTLE.square("\u04127")
    with pytest.raises(sb.SeaBattleError, match="Cyrillic"):
        assert "\u04122" not in VIEW.hits
