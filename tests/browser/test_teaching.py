"""A teacher's week, with their own material."""

import csv

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from seabattle.launch.cli import main
from tests.support.lab import PANEL
from tests.support.lessons import save
from tests.support.quiz import prepared_quiz

CHECKS = """import seabattle as sb
from seabattle.course import exercise, expect_number

@exercise(points=2)
def faces(answer):
    return len({2, 4, 6} & set(answer)) / max(3, len(answer))

@exercise(points=3, hidden=True)
def heads(answer):
    expect_number(answer, 0.0625, otherwise="Multiply.")
"""
ROSTER = """Student,ID,SIS Login ID,Section,Current Score
    Points Possible,,,,(read only)
"Byron, Ada",10001,ada,A,90
"Wu, Bo",10002,bo,A,80
"""


def test_a_lesson_is_handed_out_answered_and_marked_and_then_the_class_takes_a_quiz(
    lab, notebook, browser, tmp_path
):
    cells = [
        new_code_cell(CHECKS),
        new_code_cell("even = [2, 4, 6]  # SOLUTION\nfaces(even)"),
        new_markdown_cell(r"A head has probability $\frac{1}{2}$. How likely are four heads in a row?"),
        new_code_cell("chance = 0.0625  # SOLUTION\nheads(chance)"),
        new_code_cell("sb.SeaBattle()"),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    lesson = str(save(new_notebook(cells=cells, metadata=kernel), tmp_path / "dice.ipynb"))
    assert main(["handout", str(tmp_path / "out"), "--lesson", lesson]) == 0

    student = lab.open_notebook(nbformat.read(tmp_path / "out/dice.ipynb", 4), "dice")
    expect(student.page.locator(".jp-Notebook")).not_to_contain_text("0.0625")
    for at, answer in (1, "even = [2, 4, 5, 6]\nfaces(even)"), (3, "chance = 1 / 16\nheads(chance)"):
        student.page.locator(".jp-Notebook .cm-content").nth(at).fill(answer)
    student.run_all()
    expect(student.page.get_by_text("Partly right. That earns 75%")).to_be_visible()
    expect(student.page.get_by_text("Noted. Your answer will be checked")).to_be_visible()
    student.page.evaluate(f"async () => {{ await {PANEL}.context.save() }}")
    save(nbformat.read(lab.folder / "dice.ipynb", 4), tmp_path / "in/byronada_LATE_10001_555_dice.ipynb")
    lab.put_away(student)

    (tmp_path / "roster.csv").write_text(ROSTER)
    options = ["--lesson", lesson, "--roster", str(tmp_path / "roster.csv"), "--time-limit", "120"]
    assert main(["mark", str(tmp_path / "in"), *options]) == 0
    with (tmp_path / "in-marks/gradebook.csv").open() as gradebook:
        assert [row["dice"] for row in csv.DictReader(gradebook)] == ["5", "4.5", ""]
    with browser.new_page() as feedback:
        feedback.goto((tmp_path / "in-marks/feedback/byronada.html").as_uri())
        expect(feedback.get_by_role("heading", name="dice: 4.5 of 5")).to_be_visible()
        above, below = (each.bounding_box() for each in feedback.locator("mfrac mn").all())
        assert above["y"] < below["y"]
        assert "0.0625" not in feedback.content()

    prepared_quiz(notebook, browser)
