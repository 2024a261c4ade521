import itertools
from functools import cache

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.sea.chance import margin, root_seed
from seabattle.sea_battle.bots import sink
from seabattle.sea_battle.coaching import review
from seabattle.sea_battle.coaching.drills import MIXED, PosedQuestion, generated
from seabattle.sea_battle.coaching.review import graded, review_of
from seabattle.sea_battle.odds import exact
from tests.support.pages import shown
from tests.support.positions import THEIRS_TOO, positions, prepared, view_of

SMALL = sb.Rules(rows=7, cols=7, fleet=[4, 3, 2])
GRADES = ["best", "good", "inaccurate", "wasted"]
CLOSE = np.array([-0.01, 0.02])


def reviewed(view, square):
    """The review of a shot in a hunt that has come to this view."""
    hunt = sb.Hunt(rules=view.rules, layout=sb.sample_layouts(view, 1, 0)[0])
    for each in [*(shot.square for shot in view.history), square]:
        hunt.fire(each)
    return sb.review(hunt.game).shots[-1]


def reviews(bot, count):
    rng = np.random.default_rng(0)
    return [review_of(sink(bot, SMALL, sb.Layout.random(SMALL, rng), rng)) for _ in range(count)]


@pytest.mark.parametrize(
    ("marks", "square", "grade", "tip"),
    [
        ({}, "E1", "best", None),
        ({}, "E5", "good", None),
        ({}, "A1", "inaccurate", None),
        ({}, "J1", "inaccurate", "grid"),
        ({"hits": "E5"}, "A1", "inaccurate", "finish"),
        ({"hits": "E5"}, "F6", "wasted", "spacing"),
        ({"misses": "A2 B1"}, "A1", "wasted", "gap"),
    ],
)
def test_grades(marks, square, grade, tip):
    shot = reviewed(view_of(**marks), square)
    assert (shot.grade, shot.tip and shot.tip.kind) == (grade, tip)
    assert (shot.better is None) == (grade == "best")


def test_with_a_ship_wounded_no_shot_is_told_to_search_on_a_grid():
    view = view_of(SMALL, hits="D4", misses="B1 A2 C2 F1 G2 A6")
    [grid] = [tip for tip in sb.tips(view) if tip.kind == "grid"]
    assert set(sb.exact_map(view).best) <= set(grid.squares)  # So that tip would lead to a better square.
    assert reviewed(view, "C3").tip.kind == "spacing"
    assert reviewed(view, "B7").tip is None


def test_grades_depend_on_the_view_alone():
    shots = "I10", "J10", "I9", "A1", "B2", "A1"
    assert sb.review(prepared(*shots)) == sb.review(prepared(*shots, theirs=THEIRS_TOO))


def test_hards_luck_is_zero_and_skill_orders_the_levels(monkeypatch):
    monkeypatch.setattr(review, "is_perfect", lambda *_: False)  # It would take most of the time.
    easy, medium, hard = reviews(sb.bots.easy, 20), reviews(sb.bots.medium, 40), reviews(sb.bots.hard, 150)
    luck = [review.luck for review in hard]
    assert abs(np.mean(luck)) < margin(luck) < 0.4
    skills = [np.mean([review.skill for review in each]) for each in (easy, medium, hard)]
    assert skills[0] + 0.05 < skills[1] < skills[2] - 0.05


@pytest.mark.parametrize("kind", MIXED)
def test_a_drill_accepts_its_answers_and_explains_a_wrong_one(kind):
    for number in range(6):
        asked = generated(kind, sb.SEA_BATTLE, root_seed(0), number)
        chances = sb.exact_map(asked.view).chances
        answers = asked.judge(asked.view.unfired[:1]).answers
        if asked.marks_many:
            water = [square for square in asked.view.unfired if chances[square] == 0]
            assert set(answers) <= set(water) and asked.judge(answers).right and asked.judge(water).right
            assert "left out 1 square" in asked.judge(answers[1:]).text
            wrong = max(asked.view.unfired, key=chances.__getitem__)
            assert asked.judge([*answers, wrong]).wrong == (wrong,)
        else:
            assert all(asked.judge([square]).right for square in sb.exact_map(asked.view).best)
            assert not asked.judge([min(asked.view.unfired, key=chances.__getitem__)]).right


def symmetries(side):
    last = side - 1
    for turned, down, across in itertools.product([False, True], repeat=3):
        yield lambda s, t=turned, d=down, a=across: sb.Square(
            *(last - s[0] if d else s[0], last - s[1] if a else s[1])[:: -1 if t else 1]
        )


@pytest.mark.parametrize("rules", [SMALL, sb.Rules(rows=5, cols=5, fleet=[3, 2, 1], touching=True)])
def test_grades_are_symmetric_and_a_likelier_square_never_does_worse(rules, monkeypatch):
    monkeypatch.setattr(review, "exact_map", cache(sb.exact_map))
    monkeypatch.setattr(review, "tips", cache(sb.tips))
    # For all squares, solving is quicker.
    monkeypatch.setattr(
        review, "is_perfect", lambda odds, at: at in getattr(review.quick_solution(odds.view), "best", ())
    )
    # Each twin is solved afresh, so the positions share out the seven symmetries that move a square.
    moves = itertools.cycle(list(symmetries(rules.rows))[1:])
    for view, _ in itertools.islice(positions(rules, 3), 0, None, 7):
        shots = sorted((graded(view, square) for square in view.unfired), key=lambda shot: -shot.chance)
        ranks = [GRADES.index(shot.grade) for shot in shots]
        verdicts = [PosedQuestion("best", view).judge([shot.square]).right for shot in shots[::3]]
        assert ranks == sorted(ranks) and verdicts == sorted(verdicts, reverse=True)
        assert all(
            shot.better in shot.tip.squares for shot in shots if shot.tip and not shot.tip.proves_water
        )
        for move in itertools.islice(moves, 3):
            wrecks = [list(map(move, ship.squares)) for ship in view.sunk]
            twin = view_of(rules, misses=map(move, view.misses), hits=map(move, view.hits), sunk=wrecks)
            assert [graded(twin, move(shot.square)).grade for shot in shots[::5]] == [
                s.grade for s in shots[::5]
            ]


@pytest.mark.parametrize("announce", ["sinkings", "hits", "nothing"])
def test_the_tutor_warns_of_just_the_squares_that_no_layout_uses(announce):
    rules, past_the_tips = sb.Rules(rows=7, cols=7, announce=announce), 0
    for view, _ in itertools.islice(positions(rules, 0), 0, None, 3):
        chances = sb.exact_map(view).chances
        reasons = {square: review.why_wasted(view, square) or "" for square in view.unfired}
        assert all(bool(reason) == (chances[square] == 0) for square, reason in reasons.items())
        past_the_tips += sum(reason.startswith("No layout") for reason in reasons.values())
    assert past_the_tips


def test_water_on_a_crowded_board_is_proved_although_a_search_for_one_layout_gives_up():
    view = view_of(sb.Rules(rows=7, cols=7, fleet=sb.RUSSIAN.fleet), hits="C2 E4", misses="B3", sunk="A5")
    chances = sb.exact_map(view).chances
    water = [square for square in view.unfired if chances[square] == 0]
    assert view.check("B2") in water
    assert [square for square in view.unfired if review.why_wasted(view, square)] == water
    assert PosedQuestion("spacing", view).judge(water).right


def test_a_game_with_no_shots_has_no_skill():
    review = sb.review(prepared())
    assert review.skill is None and repr(review).startswith("No shots to grade")
    assert review.table.empty and "grade" in review.table


def test_the_table_has_a_row_for_each_move_in_both_games():
    review = sb.review(prepared("I10", "J10", "I9", "A2"))
    table = review.table
    assert table.index.tolist() == [1, 2, 3] and table["square"].tolist() == ["I10", "J10", "I9"]
    assert table["hit"].tolist() == [True, True, False] and table.loc[3, "grade"] == "wasted"
    assert table["luck"].sum() == pytest.approx(review.luck) and table["lost"].isna().all()

    duel = armada.Game(armada.RULES, *[sb.Layout.parse("A1-D1 A2-C2 A3-B3 A4-B4", armada.RULES)] * 2)
    for seat in 0, 1:
        duel.play(seat, [armada.Fire("A1"), armada.Fire("H8")])
    row = sb.review(duel).table.loc[1]
    assert "A1" in row["orders"] and row["hits"] == 1 and row["luck"] == 1 - row["expected_hits"]


def test_sampled_grades_agree_with_the_counted_odds_and_say_about(monkeypatch):
    view = view_of(misses="E5")
    truth = sb.exact_map(view).chances
    assert "about" not in str(graded(view, sb.Square(0, 0)))
    monkeypatch.setattr(exact, "count_layouts", lambda _: None)
    monkeypatch.setattr(review, "exact_map", cache(sb.exact_map))
    for square in view.unfired[:50:2]:
        share, shot = truth[square] / truth.max(), graded(view, square)
        grades = {"best" if at >= 0.97 else "good" if at >= 0.8 else "inaccurate" for at in share + CLOSE}
        assert shot.grade in grades and "was about" in str(shot)
    assert graded(view, sb.exact_map(view).best[0]).grade == "best"
    assert "at about" in shown(sb.Analyser(view))["status"]
