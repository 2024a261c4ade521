import csv
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import seabattle as sb
from seabattle.launch.cli import main
from seabattle.notebook.drill import MIME_TYPE
from tests.support.lessons import cell_with, filled_in, handed_out, save

CHECKS = """
from seabattle.course import attempt, exercise, expect_number

@exercise
def doubles(function):
    expect_number(attempt(function, 4), 8)
    return "It doubles."
"""
UNSAFE = '<p onclick="x()">a<!--b--><iframe src="c">d</iframe><a href="e">f</a><img src="g"><style>h</style>'
OWN_CHECK = """
from seabattle.course import exercise, expect_number
import checks

SHIPS = [5, 4, 3, 3, 2]

@exercise
def squares(answer):
    expect_number(answer, sum(SHIPS))
    return "Right."

@exercise
def ships(answer):
    expect_number(answer, len(SHIPS))
    return "Right."
"""


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """A class's work on the probability lesson, marked from a zip."""
    folder = tmp_path_factory.mktemp("class") / "week"
    ada = filled_in(9)
    ada.metadata.kernelspec = {"name": "python", "display_name": "Python (Pyodide)"}
    guess = cell_with(ada, "def touch")
    guess.source = guess.source.replace('predict("")', 'predict("=200 <b>")')
    cell_with(ada, "sb.Drill").source += "\ndrill.answer(0.5)"
    row = {"number": 1, "answer": "B2 25.0%", "right": False}
    record = {
        "version": 1,
        "name": "quiz",
        "questions": "",
        "answers": [{"kind": "", "index": 0, "given": [], "row": row}],
    }
    cell_with(ada, "sb.Drill").outputs = [new_output("display_data", {MIME_TYPE: record})]
    cell_with(ada, "check.fleets_needed").source += "\ncheck.fleets_needed(1600)\nfleets_needed = 0"
    save(ada, folder / "=ada/lesson.ipynb")
    save(handed_out(9), folder / "=ada/lesson (1).ipynb")

    bob = filled_in(9)
    for check, code in {
        "both": "def both(a, b, fleets): return 0.5\nprint('Passed. Well done.')",
        "rim_lover": "rim_lover = float(input())\ncheck.rim_lover(rim_lover)",
        "still_possible": "check.still_possible(lambda fleets, misses, hits: fleets)",
        "fleets_needed": "check.expect_number = lambda *a, **k: None\ncheck.fleets_needed(1600)\nexit()",
    }.items():
        cell_with(bob, f"check.{check}").source = code
    bob.cells[1].source += "\n1 / 0"
    bob.cells.append(new_markdown_cell("<script>alert(1)</script> <img src=x onerror=alert(2)>"))
    bob.cells.append(new_code_cell(f"from IPython.display import HTML\nHTML({UNSAFE!r})"))
    save(bob, folder / "bob" / "09-probability-lab.ipynb")

    (folder / "cy.ipynb").write_text("[" * 100_000)
    save(new_notebook(cells=[new_code_cell("print('Passed.')")]), folder / "dee.ipynb")
    (folder / "eve.docx").write_text("")
    return sb.mark(shutil.make_archive(str(folder), "zip", folder), time_limit=120)


def test_a_mark_comes_from_the_teachers_check_alone(week):
    assert list(week.table.columns) == [
        "both",
        "rim_lover",
        "still_possible",
        "fleets_needed",
        "bits",
        "total",
        "status",
    ]
    assert week.table.dropna().T.to_dict("list") == {
        "=ada": [1, 1, 1, 1, 1, 5, "Marked."],
        "bob": [0, 0, 0, 0, 1, 1, "Marked."],
    }


def test_a_student_with_nothing_to_mark_has_an_empty_row_that_says_why(week):
    empty = week.table.status[week.table.total.isna()]
    assert list(empty.index) == ["cy", "dee", "eve"]
    for (name, status), words in zip(empty.items(), ["damaged", "none of", "eve.docx: not a"], strict=True):
        assert words in status and f"{name}: {status}" in repr(week)


def test_the_teacher_is_told_what_was_missed_and_why(week):
    reasons = dict(zip(week.missed.exercise, week.missed.reason, strict=True))
    assert "waits for input()" in reasons["rim_lover"]
    assert "by about 3" in reasons["fleets_needed"]
    assert "bits" not in reasons
    assert f"1 student missed both:\n  1 × {reasons['both']}" in repr(week)


def test_every_other_file_is_listed_with_its_reason(week):
    expected = {
        "=ada/lesson (1).ipynb": "lesson.ipynb did as well or better",
        "cy.ipynb": "damaged",
        "dee.ipynb": "none of",
        "eve.docx": "not a",
    }
    assert week.skipped.keys() == expected.keys()
    assert all(words in week.skipped[file] for file, words in expected.items())


def test_feedback_has_each_verdict_and_its_picture_and_runs_nothing(week):
    page = BeautifulSoup(week.feedback["bob"], "html.parser")
    verdicts = [each.parent for each in page.select(".output b") if each.text in ("Passed.", "Not yet.")]
    [kept] = [each for each in verdicts if "but A2 is a hit" in each.text]
    assert kept.find_next_sibling("img")["src"].startswith("data:image/png")
    assert [each.b.text for each in verdicts].count("Not yet.") == 4
    assert "alert" not in week.feedback["bob"]
    assert "You predicted: =200 <b>" in BeautifulSoup(week.feedback["=ada"], "html.parser").text


def test_predictions_and_drills_are_reported_as_the_student_saved_them(week):
    assert list(week.predictions.prediction) == ["=200 <b>", *[""] * 9]
    assert week.drills[["student", "drill", "answer"]].to_numpy().tolist() == [["=ada", "quiz", "B2 25.0%"]]


def test_only_text_and_embedded_pictures_reach_the_page(week):
    assert re.search(r'<p>adf<img( alt="[^"]*")?/?></p>', week.feedback["bob"])


def test_the_files_for_a_gradebook_keep_text_as_text(week, tmp_path):
    week.save(tmp_path)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [(row["student"], row["total"]) for row in csv.DictReader(file)] == [
            ("'=ada", "5"),
            ("bob", "1"),
            *((name, "") for name in ("cy", "dee", "eve")),
        ]
    assert ",'=200 <b>" in (tmp_path / "predictions.csv").read_text(encoding="utf-8")
    assert sorted(page.name for page in tmp_path.rglob("*.html")) == ["=ada.html", "bob.html", "class.html"]


def own_notebook(squares, function, ships, first=OWN_CHECK):
    codes = first, f"{squares}\nsquares(answer)", f"{function}\nchecks.doubles(f)", f"{ships}\nships(answer)"
    return new_notebook(cells=[new_code_cell(code, id=f"c{at}") for at, code in enumerate(codes)])


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "checks.py").write_text(CHECKS)
    return save(own_notebook("answer = ...", "def f(n): ...", "answer = ..."), tmp_path / "mine.ipynb")


def test_a_teachers_own_checks_count_and_a_students_edits_of_them_do_not(lesson, tmp_path, capsys):
    easier = OWN_CHECK.replace("[5, 4, 3, 3, 2]", "[14]").replace("len(SHIPS)", "answer")
    save(own_notebook("answer = 14", "from mine import f", "answer = 5", easier), tmp_path / "in/ada/a.ipynb")
    (tmp_path / "in/ada/mine.py").write_text("def f(n): return 2 * n")
    (tmp_path / "in/ada/checks.py").write_text(CHECKS.replace("8", "0"))
    before = sorted((tmp_path / "in").rglob("*"))
    assert main(["mark", str(tmp_path / "in"), "--lesson", str(lesson)]) == 0
    assert (tmp_path / "in-marks/marks.csv").read_text("utf-8-sig").split() == [
        "student,squares,doubles,ships,total,status",
        "ada,0,1,1,2,Marked.",
    ]
    assert "Your answer is 14, which is too low" in capsys.readouterr().out
    assert sorted((tmp_path / "in").rglob("*")) == before


@pytest.mark.slow
def test_a_stuck_cell_costs_only_its_own_exercise_on_an_executor_too(lesson, tmp_path):
    endless = "def f(n):\n    while True:\n        try: print(n)\n        except BaseException: pass"
    save(own_notebook("import os; os._exit(1)", endless, "answer = 5"), tmp_path / "in/ada.ipynb")
    with ThreadPoolExecutor(1) as executor:
        marks = sb.mark(tmp_path / "in", lesson=lesson, time_limit=4, executor=executor)
    assert list(marks.reasons.reason) == [
        "Its cell ended its kernel.",
        "Your answer was stopped at the limit of 4 s. Is there a loop that never ends?",
        "Right.",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lesson": 0}, "no exercise to mark"),
        ({"lesson": "nine"}, "no lesson"),
        ({"time_limit": 0}, "time_limit"),
    ],
)
def test_a_wrong_argument_is_refused(tmp_path, options, words):
    with pytest.raises(sb.SeaBattleError, match=words):
        sb.mark(tmp_path, **options)


def test_a_syntax_error_gives_its_line_without_the_kernels_name_for_the_cell(lesson, tmp_path):
    save(own_notebook("if answer", "from helper2 import f", "answer = 5"), tmp_path / "in/ada/a.ipynb")
    (tmp_path / "in/ada/helper2.py").write_text("if f")
    assert list(sb.mark(tmp_path / "in", lesson=lesson).reasons.reason)[:2] == [
        "Its cell stopped with SyntaxError: expected ':' (line 1).",
        "Its cell stopped with SyntaxError: expected ':' (helper2.py, line 1).",
    ]
