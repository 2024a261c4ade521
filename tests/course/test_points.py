"""Points and shares, and the reason that is given when an answer earns none."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import seabattle as sb
from seabattle.course import exercise
from tests.support.lessons import filled_in, save

CHECKS = """
from seabattle.course import exercise

@exercise(points=3)
def lengths(answer):
    return len({2, 3, 4, 5} & set(answer)) / 4

@exercise(points=0.5)
def root(answer):
    return answer == 4
"""
LESSON = {
    "imports": "import math",
    "checks": CHECKS,
    "lengths": "ships = [2, 3, 4, 5]  # SOLUTION\nlengths(ships)",
    "root": "side = math.sqrt(16)  # SOLUTION\nroot(side)",
}


def notebook(**changes):
    cells = [
        new_code_cell(code, id=name) if isinstance(code, str) else code
        for name, code in (LESSON | changes).items()
    ]
    why = r"Why is $\frac{1}{4}$ right? $\text{<img src=x onerror=alert(1)>}$ $x^$"
    return new_notebook(cells=[*cells, new_markdown_cell(why, id="why", metadata={"tags": ["exercise"]})])


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("points")
    work = {
        "ada/1.ipynb": notebook(lengths="lengths([2])"),
        "ada/2.ipynb": notebook(
            lengths="lengths([2])\nlengths([2, 3, 4])\nlengths([3])",
            root="side = 5\nroot(side)",
            again="lengths([2, 3])",
        ),
        "colab.ipynb": notebook(imports="from google.colab import drive\nimport math"),
        "markdown.ipynb": notebook(root=new_markdown_cell("side = 4\nroot(side)", id="root")),
        "pip.ipynb": notebook(
            imports=f"!cat {folder / 'mine.ipynb'} | xargs echo pip install -q",
            root="side = open('C:/side.txt').read()\nroot(side)",
        ),
        "shell.ipynb": notebook(
            imports=f"!cp {folder / 'mine.ipynb'} side.txt", root="side = open('side.txt').read()\nroot(side)"
        ),
    }
    for name, each in work.items():
        save(each, folder / "in" / name)
    return sb.mark(folder / "in", lesson=save(notebook(), folder / "mine.ipynb"), time_limit=120)


def test_the_attempt_with_most_points_counts_and_a_written_question_is_left_empty(marks, tmp_path):
    """Ada's other attempt passes more exercises, but earns 1.25."""
    marks.to_csv(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[:2] == [
        "student,lengths,root,written,total,status",
        "ada,2.25,0,,2.25,Marked.",
    ]
    text = BeautifulSoup(marks.feedback["ada"], "html.parser").text
    assert "mine: 2.25 of 3.5" in text and "Partly right. That earns 75%" in text


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("colab", "given math a value, stopped with ModuleNotFoundError: No module named 'google"),
        ("markdown", "Its cell was turned from code into Markdown"),
        ("shell", "A shell command or an installation was blocked. A hand-in may"),
    ],
)
def test_a_reason_names_the_first_cause(marks, student, words):
    assert words in marks.reasons.set_index(["student", "exercise"]).reason[student, "root"]
    assert marks.table.total[student] == 3


def test_a_missing_file_is_not_blamed_on_a_blocked_installation(marks):
    assert marks.reasons.set_index(["student", "exercise"]).reason["pip", "root"].endswith("'C:/side.txt'.")


def test_feedback_shows_formulas_and_runs_nothing_in_them(marks):
    page = BeautifulSoup(marks.feedback["ada"], "html.parser")
    assert [each.text for each in page.select("math mfrac mn")] == ["1", "4"]
    assert not page.select("[onerror]") and "x^" in page.text


@pytest.mark.parametrize(
    ("returned", "share"), [(0, 0), (1, 1), (np.float32(0.25), 0.25), (sum([0.1] * 3) / 0.3, 1), (True, 1)]
)
def test_a_check_may_return_a_share(returned, share):
    verdict = exercise(points=2)(lambda answer: returned)(17)
    assert (verdict.share, verdict.passed) == (share, share == 1)


@pytest.mark.parametrize(
    ("points", "returned"), [(2, 2), (2, -0.5), (2, np.nan), (-1, 1), ("2", 1), (np.inf, 1)]
)
def test_points_and_shares_that_make_no_sense_are_refused(points, returned):
    with pytest.raises(sb.SeaBattleError, match="points"):
        exercise(points=points)(lambda answer: returned)(17)


def test_a_slow_cell_gets_more_time_and_a_lessons_own_cell_is_not_called_a_loop(tmp_path):
    """Only the hand-in's folder has the file that makes the cells wait."""
    waiting = "import os, time\ntime.sleep({} * os.path.exists('wait' + '.txt'))\n"
    slow = new_code_cell(waiting.format(4) + "import math", id="imports", metadata={"tags": ["slow"]})
    late = waiting.format(600) + "four = [2, 3, 4, 5]"
    cells = notebook(
        imports=slow, checks=CHECKS, lengths=late, last="ships = four  # SOLUTION\nlengths(ships)"
    )
    save(cells, tmp_path / "in/ada/mine.ipynb").with_name("wait.txt").touch()
    marks = sb.mark(tmp_path / "in", lesson=save(cells, tmp_path / "mine.ipynb"), time_limit=3)
    passed, stopped = marks.reasons.itertuples()
    assert passed.passed, passed.reason
    assert "limit of 3 s. It is one of the lesson's own cells" in stopped.reason


@pytest.mark.slow
def test_a_lesson_whose_exercise_has_an_import_of_its_own_earns_full_marks(tmp_path):
    save(filled_in(2), tmp_path / "ada.ipynb")
    assert sb.mark(tmp_path, time_limit=120).table.total["ada"] == 3
