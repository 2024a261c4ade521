import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import seabattle as sb
from tests.support.lessons import save

MIME_TYPE = "application/vnd.seabattle.drill+json"
SMALL = sb.Rules(rows=5, cols=5, fleet=[3, 2])
VIEW = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits=["B2"])
TWO = [(VIEW, "B1"), (VIEW, "A1")]
VERSION_1 = {
    "version": 1,
    "name": "quiz",
    "questions": "16a87a6010ac1e2a",
    "answers": [{"kind": "chance", "index": 0, "given": [0.25], "row": {"number": 1, "guess": 0.25}}],
}


@pytest.mark.parametrize("kind", ["mixed", "chance"])
def test_a_named_drill_goes_on_where_it_was(kind):
    first = sb.Drill(kind=kind, rules=SMALL, name="quiz")
    for _ in range(3):
        first.answer(0.3 if first.square else first.view.unfired[0])
        first.next()
    again = sb.Drill(kind=kind, rules=SMALL, name="quiz")
    assert len(again.results) == 3
    assert again.results.equals(first.results)
    assert again.view == first.view


def test_only_the_same_name_and_questions_share_answers():
    sb.Drill(positions=TWO, kind="chance", name="quiz").answer(0.25)
    assert sb.Drill(positions=TWO, kind="chance").score == (0, 0)
    assert sb.Drill(positions=TWO, kind="chance", name="other").score == (0, 0)
    assert sb.Drill(positions=TWO[::-1], kind="chance", name="quiz").score == (0, 0)
    again = sb.Drill(positions=TWO, kind="chance", name="quiz")
    assert (again.score, str(again.square)) == ((1, 1), "A1")


def test_a_notebook_from_another_computer_brings_its_answers(tmp_path, monkeypatch):
    damaged = VERSION_1 | {"answers": [{"kind": "what", "index": -1, "given": [], "row": {}}]}
    outputs = [new_output("display_data", {MIME_TYPE: each}) for each in ({}, damaged, VERSION_1)]
    notebook = save(new_notebook(cells=[new_code_cell("", outputs=outputs)]), tmp_path / "mine.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(notebook))
    assert sb.Drill(positions=TWO, kind="chance", name="quiz").score == (1, 1)


def test_a_store_that_cannot_be_written_does_not_stop_the_drill(home):
    home.write_text("")
    assert sb.Drill(positions=TWO, kind="chance", name="quiz").answer(0.25)


def test_an_edited_record_cannot_answer_one_position_twice(tmp_path, monkeypatch):
    [answer] = VERSION_1["answers"]
    edited = VERSION_1 | {"answers": [answer | {"index": index} for index in (0, 2, 4)]}
    cell = new_code_cell("", outputs=[new_output("display_data", {MIME_TYPE: edited})])
    monkeypatch.setenv("JPY_SESSION_NAME", str(save(new_notebook(cells=[cell]), tmp_path / "mine.ipynb")))
    assert sb.Drill(positions=TWO, kind="chance", name="quiz").score == (1, 1)
