from io import StringIO

import pandas as pd
import pytest

import seabattle as sb
from tests.support.pages import click, shown

TINY = sb.Rules(rows=3, cols=3, fleet=[2])
CENTRE_HIT = sb.View.from_marks(TINY, hits=["B2"])


def right_answer(drill):
    odds = sb.exact_map(drill.view)
    if drill.kind == "chance":
        return [odds.chances[drill.square]]
    if drill.kind in ("spacing", "gap"):
        return [square for square in drill.view.unfired if odds.chances[square] == 0]
    return odds.best[:1]


@pytest.mark.parametrize(
    "rules",
    [sb.HASBRO, TINY, sb.Rules(rows=2, cols=2, fleet=[1]), sb.Rules(rows=5, cols=8, fleet=[3, 2, 1])],
    ids=["hasbro", "3x3", "2x2", "5x8"],
)
@pytest.mark.parametrize("kind", ["mixed", "chance"])
def test_any_rules_give_questions_that_the_exact_odds_answer(rules, kind):
    drill = sb.Drill(rules=rules, kind=kind, seed=1)
    for _ in range(4):
        assert drill.view.rules == rules
        assert drill.answer(*right_answer(drill))
        drill.next()
    assert drill.score == (4, 4)


def test_a_kind_that_the_rules_rule_out_is_not_offered():
    assert "spacing" not in sb.Drill(rules=sb.HASBRO).state["kinds"]
    with pytest.raises(sb.SeaBattleError, match="may touch"):
        sb.Drill(rules=sb.HASBRO, kind="spacing")
    with pytest.raises(sb.SeaBattleError, match="No position for a spacing drill"):
        sb.Drill(rules=sb.Rules(rows=2, cols=2, fleet=[2]), kind="spacing")


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("25", True),
        (" 25 %", True),
        ("1/4", True),
        ("29,9", True),
        ("30", True),
        ("30.1", False),
        ("0.25%", False),
    ],
)
def test_a_guess_is_read_as_people_type_it_and_marked_against_the_count(typed, right):
    drill = sb.Drill(positions=[(CENTRE_HIT, "b1")], kind="chance")
    assert shown(drill)["position"]["heat"] is None
    click(drill, "check", values=[typed])
    assert drill.score == (right, 1)
    assert "B1 has a ship in 1 of the 4 fleets that fit, or 25.0%" in drill.state["status"]


@pytest.mark.parametrize(
    ("guess", "cause"),
    [
        ("0.25", "25% or 0.25%"),
        ("", "from 0 to 100"),
        ("101", "from 0 to 100"),
        ("1/0", "fraction"),
        (25, "from 0 to 1,"),
    ],
)
def test_a_guess_that_cannot_be_read_costs_nothing(guess, cause):
    drill = sb.Drill(positions=CENTRE_HIT, kind="chance")
    with pytest.raises(sb.SeaBattleError, match=cause):
        drill.answer(guess)
    assert drill.score == (0, 0)


def test_the_results_hold_first_answers_and_positions_that_open_again():
    drill = sb.Drill(positions=[(CENTRE_HIT, "B1"), ". . .\n. x .\n. o .", sb.View(TINY)], rules=TINY)
    assert drill.results.empty
    drill.answer(0.5)
    drill.next()
    drill.next()
    drill.answer("B2")
    drill.next()
    assert drill.answer(0.25) and "first answer" in drill.state["progress"]
    drill.next()
    drill.answer("A1")
    table = pd.read_csv(StringIO(drill.results.to_csv()), index_col="number")
    assert table.kind.to_dict() == {1: "chance", 2: "finish", 3: "best"}
    assert table.right.tolist() == [False, False, True]
    assert table.loc[1, ["guess", "truth", "error"]].tolist() == [0.5, 0.25, 0.25]
    assert sb.View.parse(table.position[1]) == CENTRE_HIT


def test_a_class_is_asked_about_the_same_square_with_no_seed():
    view = sb.View.from_marks(sb.SEA_BATTLE, hits=["C3"])
    assert len({sb.Drill(positions=[view], kind="chance").square for _ in range(5)}) == 1


@pytest.mark.parametrize(
    ("second", "kind", "cause"),
    [
        (sb.View.from_marks(TINY, hits=["A1"], misses=["A2", "B1"]), "best", "A1"),
        (sb.View.from_marks(TINY, sunk=["A1-B1"]), "best", "Every ship is sunk"),
        (sb.View(TINY), "finish", "No ship is wounded"),
        ((CENTRE_HIT, "B2"), "chance", "B2"),
        ((CENTRE_HIT, "B1"), "best", "Only a chance question"),
        (7, "best", "not 7"),
    ],
)
def test_a_position_that_cannot_be_asked_is_refused_by_its_number(second, kind, cause):
    with pytest.raises(sb.SeaBattleError, match=f"Position 2: .*{cause}"):
        sb.Drill(positions=[CENTRE_HIT, second], kind=kind)


def test_pressing_a_kind_keeps_the_score_and_repeats_no_question():
    drill = sb.Drill(seed=5)
    first = drill.view
    drill.answer(*right_answer(drill))
    click(drill, "kind", value="gap")
    assert drill.view == sb.Drill(seed=5, kind="gap").view
    click(drill, "kind", value="spacing")
    assert drill.view != first
    assert (drill.score, drill.state["position"]["tally"]) == ((1, 1), "1 of 1 right")


def test_squares_are_tapped_on_and_off_and_then_checked_once():
    drill = sb.Drill(kind="spacing", positions=sb.View.from_marks(TINY, hits="A1"))
    for square in "C3", "B2", "C3":
        click(drill, "choose", square=square)
    assert (drill.state["chosen"], drill.score) == ([4], (0, 0))
    click(drill, "check")
    assert (drill.score, drill.results.answer.tolist()) == ((1, 1), ["B2"])
    assert "This one is answered" in click(drill, "choose", square="C3")["refused"]
