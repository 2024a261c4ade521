"""Finding a lesson's exercises, and a student's answers to them. Nothing here starts a kernel."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import seabattle as sb
from seabattle.course.editions import read_edition
from seabattle.course.marking.lessons import guesses_in, is_attempted, lesson_in, lesson_of, steps_of
from seabattle.notebook_files import NotebookCell, lesson_path, shipped_notebooks
from tests.support.lessons import save


def read_lesson(path):
    return lesson_in(read_edition(path))


NINE = read_lesson(lesson_path(9))


def answers(code, lesson=NINE, like=None):
    """What would be judged after a cell: a new one, or else the lesson's cell that holds `like`."""
    cell = NotebookCell("code", code)
    for original in [each for each in lesson.cells if like and like in each.code]:
        cell.id, cell.metadata = original.id, original.metadata
    [step] = steps_of([cell], lesson)
    return {exercise.name: arguments for exercise, arguments in step.answers.items()}


def own_lesson(tmp_path, *codes):
    check = "from seabattle.course import exercise\n@exercise\ndef near(answer, truth): return 'Yes.'"
    return read_lesson(
        save(new_notebook(cells=list(map(new_code_cell, [check, *codes]))), tmp_path / "a.ipynb")
    )


def test_each_shipped_lesson_is_known_and_each_exercise_is_found_in_its_own_cell_alone():
    lessons = [lesson for lesson in map(read_lesson, shipped_notebooks()) if lesson.exercises]
    for lesson in lessons:
        assert lesson_of(lesson.cells, lessons) is lesson
        found = [len(step.answers) for step in steps_of(lesson.cells, lesson)]
        assert found == [cell.tagged("exercise") for cell in lesson.cells]
    assert lesson_of([NotebookCell("code", "import seabattle as sb\nbits = 1")], lessons) is None


@pytest.mark.parametrize(
    ("code", "like", "expected"),
    [
        ("fleets_needed = 1", None, {"fleets_needed": "fleets_needed"}),
        ("check.fleets_needed(160 * 100)", None, {"fleets_needed": "160 * 100"}),
        ("%%time\nprint(check.both(mine))", None, {"both": "mine"}),
        ("def both(:", "check.both", {"both": "both"}),
        ("check.fleets_needed(16000)", "check.both", {"both": "both"}),
        ("bits = both = 1", "check.both", {"both": "both", "bits": "bits"}),
        ("def later():\n    check.both(both)", None, {}),
    ],
)
def test_an_answer_is_found_wherever_it_is(code, like, expected):
    assert answers(code, like=like) == expected


def test_a_teachers_other_arguments_cannot_be_edited_and_a_reused_name_is_not_confused(tmp_path):
    lesson = own_lesson(tmp_path, "near(1, 1)", "x = ...\nnear(x, 17)", "x = ...\nnear(x, 83)")
    assert [each.name for each in lesson.exercises] == ["near", "near 2"]
    assert answers("x = 5\nnear(x, 5)", lesson, like="17") == {"near": "x, 17"}
    assert answers("x = 5\nnear(x, 83)", lesson) == {"near 2": "x, 83"}
    assert answers("x = 5", lesson) == {}


@pytest.mark.parametrize(
    "code",
    [
        "x = ...\n@exercise\ndef peek(): return x\npeek()",
        "x = ...\n@exercise\ndef peek(y): return x\npeek(x)",
    ],
)
def test_a_check_that_reads_the_students_names_itself_is_refused(tmp_path, code):
    with pytest.raises(sb.SeaBattleError, match="Pass it the answer"):
        own_lesson(tmp_path, code)


@pytest.mark.parametrize(
    ("old", "new", "attempted"),
    [
        ("return ...", "return 5", True),
        ("x = f()", "x = 5", True),
        ("five(x)", "five(5)", True),
        ("x = f()\nfive(x)", "x = 5", True),
        ("return ...", "return ...  # To do.\n\n", False),
        ("x = f()", "print(1)\nx = f()", False),
        ("import exercise", "import exercise, predict", False),
        ("x = f()", "x = f(", False),
    ],
)
def test_only_a_change_to_its_answer_attempts_a_hidden_check(tmp_path, old, new, attempted):
    check = "from seabattle.course import exercise\n@exercise(hidden=True)\ndef five(x): return x == 5"
    lesson = own_lesson(tmp_path, check, "def f():\n    return ...", "x = f()\nfive(x)")
    cells = [NotebookCell("code", cell.text.replace(old, new)) for cell in lesson.cells]
    assert is_attempted(lesson.exercises[0], steps_of(cells, lesson), lesson) == attempted


def test_a_guess_is_found_in_a_cell_that_was_copied():
    _, second, *_ = (cell for cell in NINE.cells if 'predict("")' in cell.code)
    copy = NotebookCell("code", second.text.replace('predict("")', "predict(1 / 3)"))
    guesses = guesses_in([copy], NINE)
    assert [guess for _, guess in guesses] == ["", "1 / 3", "", "", ""]
    assert guesses[1][0].startswith("Where is a ship likeliest")
