"""Hidden checks and tests earn marks, and nothing of them reaches a student."""

import json
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import seabattle as sb
from seabattle.course.handout import hand_out, students_edition, students_files
from seabattle.launch.site import choose_files
from tests.support.hand_ins import write_files
from tests.support.lessons import cell_with, save

IMPORTS = "from seabattle.course import attempt, exercise, expect_number\n"
FILES = {
    "secret_key.txt": "4242",
    "secret_tools.py": "SECRET_FACTOR = 4242",
    "shared.py": "def greet():\n    return 'Hello.'\n\n\ndef secret_sum():\n    return 4242\n",
    "checks.py": f"""{IMPORTS}
import secret_tools


def secret_product(n):
    return n * secret_tools.SECRET_FACTOR


@exercise(hidden=True)
def scales(function):
    \"\"\"A secret.\"\"\"
    expect_number(attempt(function, 7777), secret_product(7777), otherwise="A secret message.")
""",
}
CELLS = [
    f"{IMPORTS}import checks\nfrom shared import greet, secret_sum\ngreet()",
    """SHIPS = [5, 4, 3]
# The secret is in a file.
def secret_number():
    return int(open("secret_key.txt").read())

@exercise(points=2, hidden=True)
def total(answer, secret_truth=secret_sum()):
    expect_number(answer, secret_number(), mistakes={len(SHIPS): "A secret message."})
    return f"A secret message about {secret_truth}."
    # A last secret.

number = sum(SHIPS) * 353.5  # SOLUTION
total(number)""",
    "def scale(n):\n    return n * 4242  # SOLUTION\nchecks.scales(scale)",
    "def double(n):\n    # BEGIN SOLUTION\n    return 2 * n\n    # END SOLUTION",
    "# BEGIN HIDDEN TESTS\ndef secret_test(n):\n    assert double(n) == 2 * n\n# END HIDDEN TESTS",
    new_code_cell(
        "assert double(0) == 0\n### BEGIN HIDDEN TESTS\nsecret_test(int(open('secret_key.txt').read()))\n"
        "### END HIDDEN TESTS",
        metadata={"nbgrader": {"grade": True, "points": 3, "grade_id": "doubling"}},
    ),
    "lo = 1  # SOLUTION\n# BEGIN HIDDEN TESTS\nassert lo == 1, 'A secret message.'\n# END HIDDEN TESTS",
]
NOSY = """
import glob
def look(*given):
    print(given, [open(name).read() for name in glob.glob('*.*') if not name.endswith('.ipynb')])
look()
"""


def lesson(folder, *cells):
    made = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    for at, cell in enumerate(made):
        cell.id = f"cell-{'abcdefghij'[at]}"
    return save(new_notebook(cells=made), folder / "mine.ipynb")


def leaks(text):
    return [word for word in ("secret", "4242", "7777") if word in text.lower()]


def all_of(folder):
    return " ".join(f"{file.name} {file.read_text()}" for file in folder.rglob("*.*"))


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("teacher"), FILES)
    hand_out(folder / "out", [lesson(folder, *CELLS)])
    return folder


@pytest.fixture(scope="module")
def marks(teacher):
    work = {
        "ada": {
            "number = ...": "number = 6 * 707",
            "def scale(n):\n    return ...": "def scale(n):\n    return n * 6 * 707",
            "def double(n):\n    return ...": "def double(n):\n    return n + n",
            "lo = ...": "lo = 1",
        },
        "bob": {
            "number = ...": f"{NOSY}\nfor number in range(4240, 4250):\n    if total(number).share: break",
            "def scale(n):\n    return ...": "def scale(n):\n    look(n)\n    raise ValueError(n)",
            "def double(n):\n    return ...": "def double(n):\n    look(n)\n    return n * n",
            "lo = ...": "lo = 2",
        },
    }
    for name, answers in work.items():
        notebook = nbformat.read(teacher / "out/mine.ipynb", 4)
        for gap, answer in answers.items():
            cell = cell_with(notebook, gap)
            cell.source = cell.source.replace(gap, answer)
        notebook.cells.append(new_code_cell("number = 0  # For something else.", id="scrap"))
        save(notebook, teacher / "in" / name / "mine.ipynb")
    return sb.mark(teacher / "in", lesson=teacher / "mine.ipynb", time_limit=120)


def test_nothing_of_a_hidden_check_is_handed_out(teacher):
    assert {file.name for file in (teacher / "out").iterdir()} == {"mine.ipynb", "checks.py", "shared.py"}
    assert leaks(all_of(teacher / "out")) == []
    assert "SHIPS = [5, 4, 3]" in all_of(teacher / "out") and "def greet" in all_of(teacher / "out")


def test_nothing_of_a_hidden_check_is_published(tmp_path):
    folder = write_files(tmp_path / "week", FILES)
    lesson(folder, *CELLS)
    chosen, left_out = choose_files({folder: False})
    published = str(students_files([source.path for source in chosen.values()]).values())
    assert {file.name for file in left_out} == {"secret_key.txt", "secret_tools.py"}
    assert leaks(f"{list(chosen)} {published}") == [] and "def greet" in published


def test_hidden_checks_earn_their_points_and_give_no_second_guess(marks):
    assert marks.table.drop(columns="status").to_dict("list") == {
        "total 1": [2, 0],
        "scales": [1, 0],
        "doubling": [3, 0],
        "hidden tests": [1, 0],
        "total": [7, 0],
    }


def test_feedback_has_the_mark_and_only_the_teacher_has_the_reason(marks):
    for page in marks.feedback.values():
        assert leaks(text := BeautifulSoup(page, "html.parser").body.text) == []
        assert "Noted. Your answer will be checked" in text
    assert "doubling3 of 3This check is hidden." in BeautifulSoup(marks.feedback["ada"], "html.parser").text
    assert "A secret message." in repr(marks)


def test_a_hand_out_cannot_stand_in_for_the_lesson(teacher):
    with pytest.raises(sb.SeaBattleError, match="lacks the hidden checks"):
        sb.mark(teacher / "out", lesson=teacher / "out/mine.ipynb")


HIDDEN = "@exercise(hidden=True)\ndef five(answer):\n    return answer == truth\n"
ASKED = "x = ...\nfive(x)"


def test_several_notebooks_are_one_guess_and_a_blank_one_does_not_count(tmp_path):
    def notebook(answer):
        return [IMPORTS, "truth = 5", HIDDEN, f"def f():\n    return {answer}", "x = f()\nfive(x)"]

    path = lesson(tmp_path, *notebook("5  # SOLUTION"))
    hand_out(tmp_path / "out", [path])
    blank = (tmp_path / "out/mine.ipynb").read_text()
    work = {
        "mine.ipynb": blank.replace("...", "5"),
        "mine (1).ipynb": blank.replace("...", "6"),
        "mine (2).ipynb": blank.replace("five(x)", "five(x)  # To do.\\nprint(1)"),
    }
    write_files(tmp_path / "in/ada", work)
    with ThreadPoolExecutor(2) as executor:  # Workers would each have to start and import.
        marks = sb.mark(tmp_path / "in", lesson=path, time_limit=120, executor=executor)
    assert marks.table.total["ada"] == 0
    assert marks.skipped.keys() == {"ada/mine.ipynb", "ada/mine (2).ipynb"}
    assert "mine (1).ipynb counts, since only one notebook may guess" in marks.skipped["ada/mine.ipynb"]
    assert marks.table.status["ada"].endswith("hidden check. mine.ipynb would score 1.")


@pytest.mark.parametrize(
    ("cells", "stays"),
    [
        (["truth = 4242", HIDDEN, ASKED], False),
        ([HIDDEN, "truth = [1]\ntruth.append(4242)", ASKED], False),
        (["truth = 1\nprint(truth)", f"truth = 4242\n{HIDDEN}", ASKED], False),
        (["truth = 4242\ndef plot(truth):\n    return truth", HIDDEN, ASKED], False),
        (["ships = [5]\ntruth = ships.count(4242)\nprint(ships)", HIDDEN, ASKED], False),
        (
            [
                "s = [5]\ndef f(s):\n    n = s.count(4242)\n    return n\ntruth = f(s)\nprint(s)",
                HIDDEN,
                ASKED,
            ],
            False,
        ),
        (["truth = []\nfor n in [4242]: truth.append(n)", HIDDEN, new_markdown_cell("`n`"), ASKED], False),
        (["truth = 4242\ndef plot():\n    return truth", HIDDEN, ASKED], True),
        (["truth = 4242", HIDDEN, new_markdown_cell("Halve `truth`."), ASKED], True),
    ],
)
def test_a_helper_goes_to_students_only_if_something_of_theirs_uses_it(tmp_path, cells, stays):
    edition = students_edition(lesson(tmp_path, IMPORTS, *cells)).notebook
    assert ("4242" in json.dumps(edition)) == stays
    (tmp_path / "again.ipynb").write_text(json.dumps(edition))
    assert students_edition(tmp_path / "again.ipynb").notebook == edition


def test_a_module_keeps_a_helper_that_another_module_uses(tmp_path):
    write_files(tmp_path, {"a.py": "truth = 5", "b.py": "from a import truth\nprint(truth)"})
    path = lesson(tmp_path, f"{IMPORTS}from a import truth\nimport b", HIDDEN, ASKED)
    assert students_edition(path).files["a.py"] == b"truth = 5"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("five = exercise(hidden=True)(lambda answer: answer == 5)", "cannot be taken out"),
        ("if True:\n    @exercise(hidden=True)\n    def five(answer): return answer == 5", "cannot be taken"),
        (f"rng = make()\ntruth = rng.random()\nprint(rng.random())\n{HIDDEN}", "a copy of its own"),
        (f"{HIDDEN}oops(", "cannot be taken out"),
        (f"truth = 5; print(1)\n{HIDDEN}", "split it"),
        ("x = ...\n# BEGIN HIDDEN TESTS\nassert 1 == 1\n# END HIDDEN TESTS", "cannot be marked"),
        (HIDDEN.replace("answer == truth", "1") + "x = 5  # SOLUTION\nfive(x)", "five passes a wrong answer"),
        (
            "x = 5  # SOLUTION\n# BEGIN HIDDEN TESTS\nx == 5\n# END HIDDEN TESTS",
            "tests passes a wrong answer",
        ),
        (
            HIDDEN.replace("answer == truth", "0.5") + "x = 5  # SOLUTION\nfive(x)",
            "does not pass the lesson's",
        ),
    ],
)
def test_a_hidden_check_that_would_leak_or_mark_wrongly_is_refused(tmp_path, code, words):
    with pytest.raises(sb.SeaBattleError, match=words):
        hand_out(tmp_path / "out", [lesson(tmp_path, IMPORTS, code)])
    assert not (tmp_path / "out").exists()
