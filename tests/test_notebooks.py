"""Runs every notebook as a student would: all of it untouched, then each exercise with its solution.

A notebook says what to check in its cells' metadata, so a new one needs no change here.

| Tag | The cell |
|---|---|
| `prediction` | Markdown that asks for a guess |
| `reveal` | The code that answers it, next, after `predict("")`. Its output is saved folded |
| `exercise` | Code with a gap. Its last statement is the check |
| `solution` | Markdown, next: a folded hint, and a folded block of Python that fills the gap |
| `example` | Code that defines a bot, which a tournament must not enter |
| `uses-answer` | Code that calls the student's work, so it must run both before and after that is done |
| `uses-games` | Code that reads the game `w` or the stored games, so it must run at any stage of a game |

A markdown cell's `quotes` maps words of its prose to a Python expression, which is evaluated at that point
of the notebook. The result must be True, or round to the number in those words. None marks a number that
is given and not found, such as the 95% of an interval.
"""

import ast
import re
from functools import cache
from itertools import pairwise

import nbformat
import pytest

from tests.support.lessons import solved
from tools.refresh_notebooks import COVER, NOTEBOOKS, WIDGET, executed, tagged

CONTENTS, *OTHERS = NOTEBOOKS
LESSONS = [path for path in OTHERS if '"exercise"' in path.read_text(encoding="utf-8")]
each_notebook = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.(\d+))?%?")
CODE_OR_LINK = re.compile(r"```.*?```|`.*?`|\]\(.*?\)", re.DOTALL)
STAGES = {
    "won": """
w = sb.SeaBattle(fire_again=True)
w.start()
*first, last = [square for ship in w.game.layouts[1] for square in ship.squares]
for square in first:
    w.fire(square)
click = {"do": "fire", "square": str(last), "id": "last", "tick": w.state["tick"]}
w._receive(None, click, [])  # Only a game that is played on the page is stored.
assert w.game.winner == 0
""",
    "setting up": "w.new_game()",
    "resigned": "w.start(); w.fire('A1'); w.resign()",
}


def read(path):
    return nbformat.read(path, as_version=4)


def added(source, role, **details):
    return nbformat.v4.new_code_cell(source, metadata={"role": role, **details})


def defined_in(code):
    statements = ast.parse(code).body
    assigned = [target for each in statements if isinstance(each, ast.Assign) for target in each.targets]
    return {
        *map(ast.unparse, assigned),
        *(each.name for each in statements if isinstance(each, ast.FunctionDef)),
    }


@cache
def run(path):
    """The executed cells. Those that the test added have a `role`."""
    notebook, first_pass, second_pass = read(path), [], []
    for cell, following in pairwise([*notebook.cells, None]):
        first_pass.append(cell)
        for words, expression in cell.metadata.get("quotes", {}).items():
            if expression is not None:
                first_pass.append(added(f"print({expression})", "quote", words=words))
        if tagged(cell, "exercise"):
            second_pass += [added(cell.source, "stub"), added(solved(cell, following), "solved")]
        if tagged(cell, "uses-answer"):
            second_pass.append(added(cell.source, "again"))
    if using_games := [cell for cell in notebook.cells if tagged(cell, "uses-games")]:
        for stage, code in STAGES.items():
            second_pass += [added(code, "stage"), *(added(cell.source, stage) for cell in using_games)]
    notebook.cells = first_pass + second_pass
    return executed(notebook).cells


def with_role(path, role):
    return [cell for cell in run(path) if cell.metadata.get("role") == role]


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def showing(cells, kind):
    return sum(kind in output.get("data", {}) for output in outputs(cells))


def verdict(cell):
    return cell.outputs[-1].data["text/plain"]


def agrees(words, printed):
    if printed in ("True", "False"):
        return printed == "True"
    [number] = NUMBER.finditer(words)
    quoted = float(number[0].replace(",", "").replace("−", "-").rstrip("%"))
    found = float(printed) * (100 if number[0].endswith("%") else 1)
    return abs(found - quoted) <= 0.5001 * 10 ** -len(number[1] or "")


@pytest.mark.parametrize(
    ("words", "printed", "expected"),
    [
        ("34 on E5", "34", True),
        ("34 on E5", "35", False),
        ("21.4%", "0.21449", True),
        ("21.4%", "0.2146", False),
        ("1,925,751,392 fleets", "1925751393", False),
        ("−1.5 hits", "-1.52", True),
        ("−1.5 hits", "1.5", False),
        ("under half", "False", False),
    ],
)
def test_a_quoted_figure_must_be_right_to_its_last_digit(words, printed, expected):
    assert agrees(words, printed) == expected


@each_notebook
def test_it_is_laid_out_as_a_lesson(path):
    cells = read(path).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "You will learn" in prose
    assert re.search(r"\d+ minutes", prose)
    predictions = [following for cell, following in pairwise(cells) if tagged(cell, "prediction")]
    assert predictions
    for reveal in predictions:
        assert 'predict("")' in reveal.source.splitlines()
        assert reveal.metadata.jupyter.outputs_hidden
        assert reveal.outputs[0].data["text/plain"] == COVER
    solutions = [following for cell, following in pairwise(cells) if tagged(cell, "exercise")]
    assert len(solutions) >= 2
    for solution in solutions:
        assert solution.cell_type == "markdown"  # So running it cannot replace the student's own work.
        assert re.findall(r"<details><summary>(.*?)</summary>", solution.source) == ["Hint", "Solution"]
    for exercise, solution in pairwise(cells):
        if tagged(exercise, "exercise"):  # A student may paste the solution over the whole cell.
            assert defined_in(exercise.source) <= defined_in(solved(exercise, solution))
    for linked in re.findall(r"\]\(([^):]+\.ipynb)\)", prose):
        assert (path.parent / linked).exists()


@each_notebook
def test_every_decimal_percentage_and_large_number_in_its_prose_is_listed_for_checking(path):
    for cell in read(path).cells:
        if cell.cell_type == "markdown":
            prose = " ".join(cell.source.split())
            quotes = cell.metadata.get("quotes", {})
            assert [words for words in quotes if words not in prose] == []
            listed = {number[0] for words in quotes for number in NUMBER.finditer(words)}
            numbers = {number[0] for number in NUMBER.finditer(CODE_OR_LINK.sub("", prose))}
            assert {number for number in numbers - listed if re.search("[.,%]", number)} == set()


@pytest.mark.slow
@each_notebook
def test_it_runs_cleanly_with_a_live_widget_and_is_committed_with_every_picture(path):
    fresh, committed = with_role(path, None), read(path)
    assert showing(fresh, WIDGET) > 0
    assert [output.text for output in outputs(run(path)) if output.get("name") == "stderr"] == []
    assert showing(committed.cells, "image/png") == showing(fresh, "image/png") > 0
    assert showing(committed.cells, WIDGET) == 0
    assert "widgets" not in committed.metadata


@pytest.mark.slow
@each_notebook
def test_each_solution_passes_and_no_stub_does_even_with_the_earlier_exercises_solved(path):
    stubs = [cell for cell in run(path) if tagged(cell, "exercise")] + with_role(path, "stub")
    assert {verdict(cell) for cell in stubs if not verdict(cell).startswith("Not yet.")} == set()
    verdicts = [verdict(cell) for cell in with_role(path, "solved")]
    assert verdicts
    assert [each for each in verdicts if not each.startswith("Passed.")] == []


@pytest.mark.slow
@each_notebook
def test_its_prose_quotes_what_its_code_finds(path):
    found = [
        (cell.metadata.words, "".join(each.text for each in cell.outputs).strip())
        for cell in with_role(path, "quote")
    ]
    assert found
    assert [(words, printed) for words, printed in found if not agrees(words, printed)] == []


@pytest.mark.slow
@pytest.mark.parametrize("number", ["05", "06"])
def test_the_lessons_on_odds_and_luck_study_the_students_own_games(number):
    [path] = [path for path in LESSONS if path.name.startswith(number)]
    before = [cell for cell in run(path) if tagged(cell, "uses-games")]
    assert "no finished game" in str(outputs(before))
    assert "17 shots" in str(outputs(with_role(path, "resigned")))


def test_the_contents_give_each_notebook_with_the_time_that_it_says_it_takes():
    [contents] = read(CONTENTS).cells
    assert set(re.findall(r"\]\((.*?)\)", contents.source)) == {path.name for path in OTHERS}
    minutes = dict(re.findall(r"(?m)^\| \[.*?\]\((.*?)\) .* (\d+) \|$", contents.source))
    for path in OTHERS:
        prose = " ".join(" ".join(cell.source for cell in read(path).cells).split())
        assert f"about {minutes[path.name]} minutes" in prose
