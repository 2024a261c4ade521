import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from seabattle.course.handout import files_used, students_edition
from seabattle.launch.cli import main
from seabattle.notebook_files import shipped_notebooks
from tests.support.hand_ins import write_files


def saved(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_the_shipped_notebooks_lose_their_solutions_and_answers_and_nothing_else(tmp_path):
    assert main(["handout", str(tmp_path)]) == 0
    for lesson in shipped_notebooks():
        full, edition = nbformat.read(lesson, 4), nbformat.read(tmp_path / lesson.name, 4)
        nbformat.validate(edition)
        asked = False
        for before, after in zip(full.cells, edition.cells, strict=True):
            tags = before.metadata.get("tags", [])
            asked = asked or bool({"prediction", "exercise"} & set(tags))
            if "solution" in tags:
                assert after.source == before.source[: before.source.index("</details>")] + "</details>"
            else:
                assert after.source == before.source
            assert not (asked and after.get("outputs"))
            assert "quotes" not in after.metadata
        assert "Solution</summary>" not in json.dumps(edition)
    assert "image/png" in (tmp_path / "01-play.ipynb").read_text()


@pytest.mark.parametrize(
    ("written", "left"),
    [
        (
            "### BEGIN SOLUTION\nhalf = 8.5\nanswer = 2 * half\n### END SOLUTION\nok(answer)",
            "answer = ...\nok(answer)",
        ),
        ("def f(n):\n    # BEGIN SOLUTION\n    return 8.5\n    # END SOLUTION", "def f(n):\n    return ..."),
        ("# BEGIN SOLUTION\ndef f(n):\n    return 8.5\n# END SOLUTION\n", "def f(n):\n    return ...\n"),
        ("for n in m:\r\n    # begin solution\r\n    m += 8.5\r\n    # end solution", "for n in m:\n    ..."),
    ],
)
def test_a_marked_solution_becomes_a_gap(tmp_path, written, left):
    cell = new_code_cell(written, outputs=[new_output("display_data", {"image/png": "8.5"})])
    edition = students_edition(saved(tmp_path / "mine.ipynb", cell))
    assert sources(edition) == [left]
    assert "8.5" not in json.dumps(edition)


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("# BEGIN SOLUTION\nlo = 1\nstep = 1\nhi = lo + step\n# END SOLUTION", "lo = ...\nhi = ..."),
        ("# BEGIN SOLUTION\nlo, hi = 1, 2\n# END SOLUTION", "lo, hi = ..., ..."),
        ("lo = 1  # SOLUTION\nhi = 2 # SOLUTION", "lo = ...\nhi = ..."),
        ("lo = hi = ...\n### BEGIN HIDDEN TESTS\nassert lo == 1\n### END HIDDEN TESTS", "lo = hi = ...\n"),
    ],
)
def test_each_name_that_the_check_needs_gets_a_gap(tmp_path, written, left):
    lesson = saved(tmp_path / "mine.ipynb", new_code_cell(written), new_code_cell("pair(lo, hi)"))
    assert sources(students_edition(lesson)) == [left, "pair(lo, hi)"]


@pytest.mark.parametrize(
    "solution",
    [
        "<!-- BEGIN SOLUTION -->\n17\n<!-- END SOLUTION -->",
        "<details><summary>Click for the solution</summary>17</details>",
        "<details><summary><b>Answer</b></summary>17</details>",
    ],
)
def test_a_solution_in_prose_goes_however_it_is_marked(tmp_path, solution):
    lesson = saved(tmp_path / "mine.ipynb", new_markdown_cell(f"How many?\n{solution}"))
    assert sources(students_edition(lesson)) == ["How many?\n"]


@pytest.mark.parametrize("path", ["Path('data') / 'a.csv'", "os.path.join('data', 'a.csv')"])
def test_a_file_goes_along_when_its_path_is_put_together(tmp_path, path):
    write_files(tmp_path, {"data/a.csv": "1", "data/key.csv": "2"})
    assert files_used(saved(tmp_path / "mine.ipynb", new_code_cell(f"open({path})"))) == {"data/a.csv": b"1"}


def test_solution_cells_and_folded_solutions_go(tmp_path):
    lesson = saved(
        tmp_path / "mine.ipynb",
        new_code_cell("answer = 17", metadata={"tags": ["solution"]}),
        new_markdown_cell("It is 17.", metadata={"tags": ["solution"]}),
        new_markdown_cell("How many?<details>\n<summary><b>Solution</b></summary>17</details>"),
    )
    assert sources(students_edition(lesson)) == ["How many?"]


def test_a_teachers_lesson_goes_out_with_the_files_that_students_need(tmp_path):
    code = "import checks\nopen('data/fleets.csv')\n# BEGIN SOLUTION\nimport key\n# END SOLUTION"
    lesson = saved(tmp_path / "mine" / "week 3.ipynb", new_code_cell(code))
    (lesson.parent / "data").mkdir()
    for name, text in {
        "checks.py": "import sums",
        "sums.py": "",
        "key.py": "",
        "data/fleets.csv": "",
    }.items():
        (lesson.parent / name).write_text(text)
    main(["handout", str(tmp_path / "out"), "--lesson", str(lesson), "--lesson", "9"])
    written = {file.name for file in (tmp_path / "out").rglob("*.*")}
    assert written == {"week 3.ipynb", "checks.py", "sums.py", "fleets.csv", "09-probability-lab.ipynb"}


@pytest.mark.parametrize(
    ("code", "folder", "lesson", "words"),
    [
        ("# BEGIN SOLUTION\nx = 1\n# END SOLUTION", ".", "mine.ipynb", "nothing is written over"),
        ("# BEGIN SOLUTION\nx = 1", "out", "mine.ipynb", "In cell 1 of mine.ipynb"),
        ("", "out", "99", "no lesson '99'"),
        ("", "out", __file__, "not a Jupyter notebook"),
        ("", "mine.ipynb", "9", "Name the folder"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, code, folder, lesson, words):
    monkeypatch.chdir(tmp_path)
    before = saved(tmp_path / "mine.ipynb", new_code_cell(code)).read_bytes()
    with pytest.raises(SystemExit):
        main(["handout", folder, "--lesson", "1", "--lesson", lesson])
    assert re.search(words, capsys.readouterr().err)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"mine.ipynb": before}
