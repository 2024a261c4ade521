import subprocess
import sys

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.course import (
    NotYet,
    attempt,
    exercise,
    expect_array,
    expect_bot,
    expect_number,
    expect_squares,
    positions,
)

VIEW = sb.View.from_marks(sb.Rules(rows=2, cols=3, fleet=[2]), misses=["A1"])
B1, C2 = sb.Square(0, 1), sb.Square(1, 2)


def judge(expect, *arguments, **options):
    @exercise
    def check():
        expect(*arguments, **options)
        return "Well done."

    return check()


def test_it_imports_without_the_packages_that_a_browser_may_lack():
    code = "import sys, seabattle.course.bot_writing, seabattle.course.luck; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "seabattle.course" in loaded.split()
    assert {"matplotlib", "pandas", "gymnasium"}.isdisjoint(loaded.split())


@pytest.mark.parametrize("blank", [..., None])
def test_a_blank_answer_never_reaches_the_check(blank):
    verdict = exercise(lambda answer: 1 / 0)(blank)
    assert not verdict
    assert repr(verdict).startswith("Not yet. Put your answer in place of the three dots")


@pytest.mark.parametrize(("returned", "passed"), [(None, True), (True, True), (np.False_, False), ("", True)])
def test_a_check_need_not_return_words(returned, passed):
    verdict = exercise(lambda answer: returned)(17)
    assert verdict.passed is passed and "<p" in verdict._repr_html_()


def test_two_squares_can_come_from_np_where():
    expect_squares(np.where([[0, 1, 0], [0, 0, 1]]), [B1, C2], VIEW)
    expect_squares(np.where([[0, 1, 1], [0, 0, 0]]), ["B1", "C1"], VIEW)


def test_two_squares_from_np_argwhere_are_not_taken_for_rows_and_columns():
    answer = tuple(np.argwhere([[0, 1, 1], [0, 0, 0]]))
    expect_squares(answer, ["B1", "C1"], VIEW)
    with pytest.raises(NotYet, match="neither reading is right"):
        expect_squares(answer, ["B1", "A2"], VIEW)


@pytest.mark.parametrize("text", [{"truth": "B1 C2"}, {"truth": [B1], "ignore": "C2"}])
def test_a_checks_own_squares_given_as_one_text_are_refused_and_not_taken_for_none(text):
    with pytest.raises(sb.SeaBattleError, match=list(text)[-1]):
        expect_squares("B1 C2", view=VIEW, **text)


def test_a_fault_in_the_check_itself_is_not_blamed_on_the_student():
    with pytest.raises(ZeroDivisionError):
        exercise(lambda answer: 1 / 0)(3)


def test_a_verdict_escapes_its_words_and_draws_its_position():
    def refuse():
        raise NotYet("<script>", VIEW, [B1])

    verdict = judge(refuse)
    assert "&lt;script&gt;" in verdict._repr_html_()
    assert "data:image/png" in verdict._repr_html_()
    assert repr(verdict) == f"Not yet. <script>\n{VIEW}"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (0.251, "Well done."),
        (np.float32(0.25), "Well done."),
        (25, "No percentages."),
        (0.3, "Your answer is 0.3, which is too high. Count."),
        (-(10**400), "which is too low"),
        (float("nan"), "should be a number, not nan"),
        ("1/4", "should be a number, not '1/4'"),
        (np.array([0.25, 0.25]), "should be a number"),
    ],
)
def test_a_number(answer, reason):
    options = {"tolerance": 0.005, "mistakes": {25: "No percentages."}, "otherwise": "Count."}
    verdict = judge(expect_number, answer, 0.25, **options)
    assert reason in verdict.reason
    assert verdict.passed == (reason == "Well done.")


@pytest.mark.parametrize(
    ("answer", "reason", "framed"),
    [
        ("c2, B1", "Well done.", ()),
        ({(0, 1), C2, "A1"}, "Well done.", ()),
        (["B1"], "C2 is missing from your answer. Look at C2.", (C2,)),
        (["B1", "C2", "B2"], "B2 should not be in your answer. Too many.", ((1, 1),)),
        ([], "no squares in it so far", ()),
        (["Z9"], "off the board", ()),
        (B1, "a list or a set of squares", ()),
        (7, "a list or a set of squares", ()),
    ],
)
def test_squares(answer, reason, framed):
    options = {"missing": "Look at {}.".format, "extra": "Too many.", "ignore": VIEW.misses}
    verdict = judge(expect_squares, answer, [B1, C2], VIEW, **options)
    assert reason in verdict.reason
    assert (verdict.passed, verdict.squares) == (reason == "Well done.", framed)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ([[99, 2, 2], [1, 3, 2]], "Well done."),
        ([[0, 2, 2], [2, 3, 5]], "You have 5 on C2, where it should be 2."),
        ([[0, np.nan, 2], [1, 3, 2]], "You have nan on B1"),
        (np.zeros((2, 3)), "is 0 so far"),
        (np.ones((3, 2)), "2 rows of 3 numbers, but its shape is (3, 2)"),
        ([[1, 2, 3], [1]], "2 rows of 3 numbers, not"),
        ({"A1": 2}, "2 rows of 3 numbers, not"),
    ],
)
def test_an_array(answer, reason):
    verdict = judge(expect_array, answer, sb.count_map(VIEW).counts, VIEW)
    assert reason in verdict.reason
    assert verdict.passed == (reason == "Well done.")


def test_squares_and_arrays_can_be_asked_about_armada():
    view = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1))).view(0)
    assert judge(expect_squares, "B1", [B1], view)
    assert "data:image/png" in judge(expect_array, np.ones((8, 8)), np.zeros((8, 8)), view)._repr_html_()


def test_a_students_error_comes_with_their_own_line_and_the_position():
    def first_hit(view):
        return view.check("A1")

    verdict = judge(attempt, first_hit, VIEW)
    assert verdict.reason.startswith("first_hit(view) stopped with SeaBattleError: A1 has already been")
    assert verdict.reason.endswith('The line was: return view.check("A1")')
    assert verdict.view == VIEW


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda view: ..., "in place of the three dots"),
        (lambda view: None, "returned nothing"),
        (lambda: 1, "TypeError"),
        (12, "with no brackets"),
    ],
)
def test_an_unfinished_function(function, reason):
    assert reason in judge(attempt, function, VIEW).reason


def test_an_endless_loop_can_be_interrupted():
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        judge(attempt, interrupted)


def test_positions_repeat_start_simple_and_cover_hits_and_wrecks():
    views = positions()
    assert views == positions()
    assert len(views[0].history) < 10 < 50 < len(views[-1].history)
    assert all(view.afloat for view in views)
    assert {(bool(view.hits), bool(view.sunk)) for view in views} == {(a, b) for a in (0, 1) for b in (0, 1)}


def test_a_bot_is_scored_as_simulate_scores_it():
    assert expect_bot(sb.bots.hard, games=5).mean == sb.simulate(sb.bots.hard, games=5).mean


def test_a_bots_illegal_shot_comes_with_the_position():
    verdict = judge(expect_bot, lambda view, rng: "A1")
    assert "returned 'A1'. A1 has already been fired at" in verdict.reason
    assert len(verdict.view.history) == 1


def test_a_bot_that_only_copes_with_its_own_games_is_caught():
    verdict = judge(expect_bot, lambda view, rng: divmod(len(view.history), 10), games=2)
    assert "has already been fired at" in verdict.reason
