"""An answer is judged as it was when its check was called, whatever its cell does next."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import seabattle as sb
from tests.support.lessons import save

CHECK = """
@exercise(hidden={hidden})
def {name}(answer):
    return list(answer() if callable(answer) else answer) == [2, 3]
"""
CELLS = {
    "cleared": ("ANSWER = [2, 3]\nCHECK(ANSWER)\nANSWER.clear()", 1),
    "on_one_line": ("ANSWER = [2, 3]; CHECK(ANSWER); ANSWER.pop()", 1),
    "verdict_kept": ("ANSWER = [2, 3]\nverdict = CHECK(ANSWER)\nassert verdict\nANSWER.pop()", 1),
    "in_a_block": ("ANSWER = [2, 3]\nif True:\n    print(CHECK(ANSWER))\n    ANSWER.reverse()", 1),
    "timed": ("%%time\nANSWER = [2, 3]\nCHECK(ANSWER)\nANSWER += [4]", 1),
    "what_it_reads": ("ships = [2, 3]\ndef ANSWER(): return ships\nCHECK(ANSWER)\nships = []", 1),
    "used_up": ("ANSWER = iter([2, 3])\nverdict = CHECK(ANSWER)", 1),
    "right_only_later": ("ANSWER = [2]\nCHECK(ANSWER)\nANSWER.append(3)", 0),
    "answered_again": ("ANSWER = [2]\nCHECK(ANSWER)\nANSWER = [2, 3]", 1),
    "answered_late": ("CHECK(ANSWER)\nANSWER = [2, 3]", 1),
    "hidden_and_name_reused": ("ANSWER = [2, 3]\nCHECK(ANSWER)\nANSWER = [4]", 1),
    "hidden_and_checked_again": ("ANSWER = [2, 3]\nCHECK(ANSWER)\nANSWER = [4]\nCHECK(ANSWER)", 0),
    "checked_again": ("ANSWER = [2]\nCHECK(ANSWER)\nANSWER.append(3)\nCHECK(ANSWER)", 1),
    "ends_the_kernel": ("import os\ndef ANSWER(): os._exit(1)\nCHECK(ANSWER)\nleft_behind = [2, 3]", 0),
    "needs_that_cell": ("ANSWER = left_behind\nCHECK(ANSWER)", 1),
}


def notebook(codes):
    checks = "from seabattle.course import exercise\n" + "".join(
        CHECK.format(name=name, hidden="hidden" in name) for name in codes
    )
    cells = [
        new_code_cell(code.replace("ANSWER", f"my_{name}").replace("CHECK", name), id=name)
        for name, code in codes.items()
    ]
    return new_notebook(cells=[new_code_cell(checks, id="checks"), *cells])


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judging")
    solution = "ANSWER = [2, 3]  # SOLUTION\nCHECK(ANSWER)"
    lesson = save(notebook(dict.fromkeys(CELLS, solution)), folder / "lesson.ipynb")
    save(notebook({name: code for name, (code, _) in CELLS.items()}), folder / "in/ada.ipynb")
    return sb.mark(folder / "in", lesson=lesson)


@pytest.mark.parametrize("name", CELLS)
def test_an_answer_is_judged_as_it_was_at_its_check(marks, name):
    assert marks.table.loc["ada", name] == CELLS[name][1]


def test_a_check_that_gets_stuck_in_the_middle_of_a_cell_blames_the_answer(marks):
    assert marks.reasons.set_index("exercise").reason["ends_the_kernel"] == "Your answer ended its kernel."
