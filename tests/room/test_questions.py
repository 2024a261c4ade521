"""A teacher's own questions, a prepared quiz, and what the desk says of the answers."""

import csv
import io
import json
from datetime import date, timedelta
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seabattle as sb
from seabattle.room.asking import is_right, tidy_number
from tests.support.pages import click
from tests.support.phone import Phone, student_id

TINY = sb.View(sb.Rules(rows=3, cols=3, fleet=[2]))
QUIZ = [
    {"text": "Which?", "choices": ["=1+1", "<b>Two</b>", 3], "answer": "=1+1"},
    {"text": "How many ways?", "answer": np.int64(12), "view": TINY},
    {"view": TINY},
]


def answer(phones, *values):
    for phone, value in zip(phones, values, strict=False):
        assert "refused" not in phone.act("give answer", value=value)


def cells(rows):
    return [row["cells"] for row in rows]


def ask_next(room):
    assert click(room, "begin", value="next", sure=True) == {"id": "test"}
    return room.state["exhibit"]["question"]


def test_a_quiz_is_scored_as_it_goes_and_survives_a_restart(room, phones, desk):
    room.prepare(QUIZ)
    assert ask_next(room) == "Which?"
    assert "not one of the choices" in phones[0].act("give answer", value="4")["refused"]
    answer(phones, "3", "=1+1", "=1+1")
    assert room.scores.score.tolist() == [0, 0, 0]
    room.reveal()
    assert cells(desk()["exhibit"]["choices"]) == [["=1+1", "✓ 2"], ["<b>Two</b>", "0"], ["3", "1"]]
    assert phones[0].current()["status"] == "You said 3, which is wrong. The answer is =1+1."
    ask_next(room)
    answer(phones, "14", "12,0")
    room.close()

    room = sb.Room("Maths")
    assert (room.state["questionsLeft"], room.view) == (1, TINY)
    room.prepare(QUIZ)
    phones = [phone.reloaded() for phone in phones]
    answer(phones[2:], "11")
    room.reveal()
    assert [row[0] for row in cells(desk(room)["exhibit"]["table"]["rows"])] == ["Bo", "Cy", "Ada"]
    ask_next(room)
    answer(phones, "A1")
    room.reveal()
    assert room.scores.values.tolist() == [["Bo", 2, 2], ["Cy", 1, 2], ["Ada", 0.5, 3]]
    assert cells(desk(room)["scores"]["rows"])[2] == ["Ada", "0.5", "3"]
    assert "has been asked" in click(room, "begin", value="next")["refused"]
    table = csv.DictReader(io.StringIO(click(room, "download")["file"]))
    assert [(row["question"], row["true_answer"]) for row in table if row["student"] == "Ada"] == [
        ("Which?", "'=1+1"),
        ("How many ways?", "12"),
        ("Which shot is likeliest to hit? Tap it.", "B2"),
    ]


@pytest.mark.parametrize(
    ("question", "answers"),
    [({"choices": ["25%", "b"]}, ["25%", "b"]), ({}, [25, 0.25, 7]), ({"view": TINY}, [0.25, 7])],
)
def test_no_browser_can_tell_the_answer_before_reveal(question, answers, scheduler):
    seen = []
    for truth in answers:
        room = sb.Room()
        ada = Phone(room.link, "Ada")
        room.prepare([{"text": "Well?", "answer": truth, **question}, {"text": "Next?", "answer": len(seen)}])
        ask_next(room)
        answer([ada], "25%")
        scheduler.advance(1)
        [row] = csv.DictReader(io.StringIO(click(room, "download")["file"]))
        desk = json.dumps(room.state | {"link": None, "code": None}).replace(str(student_id(room, 0)), "ID")
        seen.append((ada.states, desk, row | {"when": None}))
        room.delete()
    assert all(each == seen[0] for each in seen)


def test_a_poll_has_no_right_answer(room, phones, desk):
    room.ask(text="Again?", choices=[True, False])
    answer(phones, "True")
    room.reveal()
    assert cells(desk()["exhibit"]["choices"]) == [["True", "1"], ["False", "0"]]
    assert room.results.score.isna().all() and "wrong. The" not in phones[0].current()["status"]


def test_the_quiz_keeps_its_place_through_an_edit_and_starts_again_another_day(room, phones, monkeypatch):
    one, two, edited = ({"text": text, "answer": 1} for text in ("One?", "Tow?", "Two?"))
    room.prepare([one, two, one])
    ask_next(room)
    room.prepare([one, edited, one])
    assert [ask_next(room), ask_next(room)] == ["Two?", "One?"]
    answer(phones, "1")
    room.prepare([one, edited])
    assert click(room, "hello") and room.state["questionsLeft"] == 0
    tomorrow = SimpleNamespace(today=lambda: date.today() + timedelta(days=1))
    monkeypatch.setattr("seabattle.room.classroom.date", tomorrow)
    room.prepare([one, edited])
    assert ask_next(room) == "One?"
    room.prepare([]), room.prepare([one, edited])
    assert ask_next(room) == "One?"


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"text": "Why?"}, "choices or its answer"),
        ({"answer": 3}, "text"),
        ({"text": "x" * 301, "answer": 3}, "300"),
        ({"text": "Who?", "answer": "Ada"}, "is a number"),
        ({"text": "How many?", "answer": float("nan")}, "is a number"),
        ({"text": "Which?", "choices": ["a", "b"], "answer": 0}, "one of the choices"),
        ({"text": "Which?", "choices": "ab"}, "a list"),
        ({"text": "Which?", "choices": ["a", " a"]}, "different"),
        ({"text": "Where?", "answer": 1, "square": "A1"}, "needs a board"),
        ({"text": "How?", "answer": 1, "view": sb.View.from_marks(TINY.rules, hits="A1 C3")}, ""),
        ({"question": "How?", "answer": 1}, "no keys but"),
        ("How?", "a dict"),
    ],
)
def test_a_faulty_question_is_named_and_leaves_the_quiz_as_it_was(question, said, room):
    room.prepare(QUIZ)
    with pytest.raises(sb.SeaBattleError, match=f"Question 2 .*{said}"):
        room.prepare([{"text": "Fine?", "answer": 0}, question])
    assert ask_next(room) == "Which?"


@pytest.mark.parametrize(
    ("truth", "right", "wrong"),
    [
        (0.25, ["0,25", ".25", "1/4", " 2 / 8", "25%", "25 %", "0.250"], ["25", "0.3", "13/51", "0.25%"]),
        (1 / 3, ["1/3", "0.33", "0,333", "33%", "33,3 %"], ["0.3", "0.34", "0.334", "0"]),
        (0.333, ["1/3", "0.33"], ["0.335"]),
        (0.125, ["0.13", "0.12", "12.5%"], ["0.1"]),
        (12, ["12", "12.", "+12", "24/2", "١٢", "\uff11\uff12"], ["12.01", "11.99", "-12"]),
        (-1.5, ["−1,5", "- 3/2", "-1 1/2"], ["1.5", "-2", "-11/2"]),
        (25, ["25%"], ["0.25"]),
        ("25%", ["25", "0.25"], ["2.5"]),
        (1925751392, ["1,925,751,392", "1 925 751 392", "1.925.751.392"], ["1925751393", "1.9e9"]),
        (1234.5, ["1,234.5", "1.234,5", "1\u202f234,5"], ["1234"]),
        (0, ["0", "-0", "0%"], ["0.001"]),
    ],
)
def test_numbers_are_read_as_students_type_them(truth, right, wrong):
    marked = [typed for typed in right + wrong if is_right(tidy_number(typed), tidy_number(str(truth)))]
    assert marked == right


@pytest.mark.parametrize(
    "typed", ["", "twelve", "1/0", "1 2", "1,2,3", "10²", "inf", "1e999", "9" * 5000, "1,000"]
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(
        sb.SeaBattleError, match="Is that 1000 or 1.000" if typed == "1,000" else "Type a number"
    ):
        tidy_number(typed)


@given(st.fractions(-1000, 1000, max_denominator=200))
def test_a_fraction_is_right_for_its_own_value_and_not_for_its_neighbour(value):
    truth = tidy_number(str(float(value)))
    assert is_right(tidy_number(str(value)), truth)
    assert not is_right(tidy_number(str(value + Fraction(1, 7))), truth)


def test_a_guess_on_the_edge_of_a_bar_is_in_the_bar_that_starts_there(room, desk):
    ada = Phone(room.link, "Ada")
    for percent in range(0, 101, 5):
        room.ask(TINY, square="A1")
        answer([ada], str(percent))
        room.reveal()
        assert desk()["exhibit"]["histogram"]["counts"].index(1) == min(percent // 5, 19)


def test_all_who_tie_for_closest_are_named_and_the_rest_are_counted(room, desk):
    phones = [Phone(room.link, f"Student {number}") for number in range(14)]
    room.ask(TINY)
    answer(phones, "A1", "A2", *["B2"] * 12)
    room.reveal()
    named = [row[0] for row in cells(desk()["exhibit"]["table"]["rows"])]
    assert named == [*room.students[2:], "and 2 more"]
