"""A teacher's lesson is tried before it is handed out or marked."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import seabattle as sb
from seabattle.course.editions import read_edition
from seabattle.course.handout import students_edition
from seabattle.course.marking.lessons import lesson_in
from seabattle.course.marking.trial import tried_steps
from seabattle.launch.cli import main
from seabattle.notebook_files import shipped_notebooks
from tests.support.hand_ins import write_files
from tests.support.lessons import save

IMPORTS = "import numpy as np\nfrom seabattle.course import *\n"
SOUND = "expect_number(answer, 5)"
DOUBLE = "lambda n: 2 * n"
# The body of a check, and the lesson's solution.
UNSOUND_CHECKS = [
    ('if answer == 5: return "Right"', "5"),
    ('return "Right" if answer == 5 else "Wrong, try again."', "5"),
    ('return "Juste" if answer == 5 else "Faux"', "5"),
    ('if answer < 5: raise NotYet("Low.")\n    if answer == 5: return "Right"', "5"),
    ('if answer < 5: raise NotYet("Low.")\n    return "Right" if answer == 5 else "Too high."', "5"),
    ('if type(answer) is not str: raise NotYet("Text.")\n    return "Yes" * (answer == "D5")', "'D5'"),
    ('if len(answer) != 2: raise NotYet("Two.")\n    if answer == [1, 2]: return "Right"', "[1, 2]"),
    ('if answer.sum() == 3: return "Right"', "np.arange(3)"),
    ('return "Juste" if attempt(answer, 4) == 8 else "Faux"', DOUBLE),
    ('return "Juste" if answer["a"] == 1 else "Faux"', "{'a': 1}"),
    ('if answer == 5: return "Right"', "..."),
    ('if attempt(answer, 4) == 8: return "Right"', "..."),
]
SOUND_CHECKS = [
    (SOUND, "5"),
    (SOUND, "..."),
    ("return answer == 5", "5"),
    ("assert answer == 5", "5"),
    ("return answer is True", "True"),
    ("expect_number(answer, 500, tolerance=20)", "500"),
    ('if answer % 2: raise NotYet("Odd.")\n    return f"{answer} is even."', "4"),
    ("return answer > 10", "1000"),
    ("return set(answer) == {'A1', 'B1'}", "['A1', 'B1']"),
    ("return np.allclose(answer, 0)", "np.zeros((2, 2))"),
    ("expect_number(attempt(answer, 4), 8)", DOUBLE),
    ("return answer == range(3)", "range(3)"),
]


def check(body, name="five"):
    return f"@exercise\ndef {name}(answer):\n    {body}\n"


def lesson(folder, *cells):
    made = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in (IMPORTS, *cells)]
    return save(new_notebook(cells=made), folder / "mine.ipynb")


def solution(code):
    return new_code_cell(code, metadata={"tags": ["solution"]})


def folded(code):
    return new_markdown_cell(f"<details><summary>Solution</summary>\n\n```python\n{code}\n```\n</details>")


def scores_in_trial(path):
    edition = read_edition(path)
    return [score for step in tried_steps(edition, lesson_in(edition), 120) for score in step.scores.values()]


def test_wrong_answers_show_up_each_unsound_check_and_no_sound_one(tmp_path):
    """One lesson holds them all, since each run starts a Python."""
    cases = [*UNSOUND_CHECKS, *SOUND_CHECKS]
    cells = [
        f"{check(body, f'check{at}')}x{at} = {value}  # SOLUTION\ncheck{at}(x{at})"
        for at, (body, value) in enumerate(cases)
    ]
    tried = scores_in_trial(lesson(tmp_path, *cells))
    assert [case for case, each in zip(cases, tried, strict=True) if each.wrong_answer] == UNSOUND_CHECKS
    assert [each.share == 1 for each in tried] == [value != "..." for _, value in cases]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([check(UNSOUND_CHECKS[0][0]), "x = 5  # SOLUTION\nfive(x)"], "five passes a wrong answer: 6"),
        ([check(UNSOUND_CHECKS[1][0]), "x = ...\nfive(x)", folded("x = 5")], "five passes a wrong answer: 6"),
        ([check(SOUND), "x = ...\nfive(x)", solution("x = 4")], "five does not pass the lesson's own"),
    ],
)
def test_handing_out_and_marking_both_stop_and_name_the_check(tmp_path, capsys, cells, words):
    path = lesson(tmp_path, *cells)
    with pytest.raises(SystemExit):
        main(["handout", str(tmp_path / "out"), "--lesson", str(path)])
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    with pytest.raises(sb.SeaBattleError, match=words):
        sb.mark(tmp_path, lesson=path)


@pytest.mark.parametrize(
    "cells",
    [
        ["x = 2 + 3\nfive(x)"],
        ["x = 5", "five(x)"],
        ["x = ...\nfive(x)", "x = 5\nfive(x)"],
        ["x = 5  # SOLUTION\nfive(x)", "y = x * 1\nfive(y)"],
        ["x = 5\n# BEGIN HIDDEN TESTS\nassert x == 5\n# END HIDDEN TESTS\nfive(x)"],
        [new_code_cell("x = 5", metadata={"tags": ["exercise"]})],
    ],
)
def test_an_answer_that_was_never_marked_has_no_students_edition(tmp_path, cells):
    with pytest.raises(sb.SeaBattleError, match="never marked"):
        students_edition(lesson(tmp_path, check(SOUND), *cells))


def test_an_answer_that_was_never_marked_is_not_handed_out(tmp_path, capsys):
    path = lesson(tmp_path, check(SOUND), "x = 0\nfor n in (2, 3):\n    x += n\nfive(x)")
    with pytest.raises(SystemExit):
        main(["handout", str(tmp_path / "out"), "--lesson", str(path)])
    assert "the answer to five was never marked" in capsys.readouterr().err


def test_a_sound_lesson_goes_out_however_it_gives_its_solutions_and_is_not_tried_again(tmp_path):
    write_files(tmp_path, {"tools.py": "def count():\n    return 5  # SOLUTION\n"})
    path = lesson(
        tmp_path,
        check(SOUND),
        "%matplotlib inline\nopen('scrap.txt', 'w').close()\ninput()",
        new_code_cell("two = 2", metadata={"tags": ["reveal"]}),
        new_code_cell("import os\nos._exit(1)", metadata={"tags": ["slow"]}),
        f"with open({str(tmp_path / 'runs')!r}, 'a') as runs: runs.write('once')",
        "a = ...\nfive(a)",
        folded("a = two + 3"),
        "b = 4  # Mend this.\nfive(b)",
        solution("b = 5"),
        "def f():\n    return 5  # SOLUTION\nc = f()\nprint(five(c))",
        "d = f()\nfive(d)",
        "import tools\ne = tools.count()\nfive(e)",
        "g = 0\nfive(g)",
        new_code_cell("h = 5\nfive(h)", metadata={"nbgrader": {"solution": True}}),
    )
    assert main(["handout", str(tmp_path / "out"), "--lesson", str(path)]) == 0
    assert students_edition(path).notebook["cells"][-1]["source"] == ["h = ...\n", "five(h)"]
    assert not (tmp_path / "scrap.txt").exists()
    (tmp_path / "class").mkdir()
    assert sb.mark(tmp_path / "class", lesson=path).table.empty
    assert (tmp_path / "runs").read_text() == "once"


def test_a_lesson_is_tried_and_handed_out_with_neither_the_extra_nor_confinement(tmp_path):
    lacking = "nbclient nbconvert nbformat ipykernel jupyter_client zmq nh3 latex2mathml nono_py".split()
    write_files(tmp_path, {"python/sitecustomize.py": f"import sys\nsys.modules |= dict.fromkeys({lacking})"})
    path = lesson(tmp_path, check(SOUND), "import os\nos._exit(1)", "x = 5  # SOLUTION\nfive(x)")
    command = [sys.executable, "-m", "seabattle", "handout", tmp_path / "out", "--lesson", path]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path / "python")}, check=True)
    assert "x = ..." in (tmp_path / "out/mine.ipynb").read_text()


def test_a_solution_that_never_ends_is_stopped_and_named(tmp_path):
    path = lesson(tmp_path, check(SOUND), "while True: pass\nx = 5  # SOLUTION\nfive(x)")
    with pytest.raises(sb.SeaBattleError, match=r"five does not pass .* was stopped at the limit of 0\.5 s"):
        sb.mark(tmp_path, lesson=path, time_limit=0.5)


def test_two_lessons_of_one_name_are_not_marked_together(tmp_path):
    paths = [lesson(tmp_path / week, check(SOUND), "x = ...\nfive(x)") for week in ("one", "two")]
    with pytest.raises(sb.SeaBattleError, match="same name"):
        sb.mark(tmp_path, lesson=paths)


def test_a_module_with_a_gap_is_marked_as_the_student_filled_it_in(tmp_path):
    write_files(tmp_path, {"tools.py": "count = 5  # SOLUTION\n"})
    path = lesson(tmp_path, check(SOUND), "from tools import count\nfive(count)")
    for student in "ada", "bob":
        write_files(tmp_path / "class" / student, {"mine.ipynb": path.read_text()})
    write_files(tmp_path / "class", {"ada/tools.py": "count = 2 + 3"})
    assert list(sb.mark(tmp_path / "class", lesson=path).table["total"]) == [1, 0]


@pytest.mark.slow
@pytest.mark.parametrize("path", shipped_notebooks(), ids=lambda path: path.stem)
def test_each_shipped_check_passes_its_solution_and_turns_wrong_answers_down(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    # No check needs lesson 8's learner, and it takes a minute to train and measure.
    notebook.cells = [
        cell for cell in notebook.cells if cell.cell_type != "code" or "learn" not in cell.source
    ]
    nbformat.write(notebook, tmp_path / path.name)
    tried, edition = scores_in_trial(tmp_path / path.name), read_edition(path)
    assert sum(each.share == 1 for each in tried) == sum(cell.tagged("exercise") for cell, _ in edition.cells)
    assert [each.wrong_answer for each in tried if each.wrong_answer] == []
