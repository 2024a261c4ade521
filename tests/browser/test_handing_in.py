import shutil

from playwright.sync_api import expect

from seabattle.notebook.drill import records_in
from seabattle.notebook_files import parse_notebook
from tests.support.lab import PANEL


def test_a_guess_and_a_drills_answers_outlast_a_restart_and_are_saved_in_the_notebook(notebook, lab):
    nb = notebook(
        "from seabattle.course import predict\npredict('a $5 <half>')\n0.5",
        "view = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits='A1')\n"
        "sb.Drill(positions=[(view, 'B1'), (view, 'C3')], kind='chance', name='quiz')",
    )
    expect(nb.page.get_by_text("You predicted: a $5 <half>")).to_be_visible()
    nb.widget().root.get_by_label("Probability in percent").fill("48")
    nb.page.keyboard.press("Enter")
    holds_one = nb.page.get_by_text("This notebook holds 1 answer")
    expect(holds_one).to_be_visible()

    nb.command("docmanager:save")
    name = nb.page.evaluate(f"{PANEL}.context.path")
    cells, _ = parse_notebook((lab.folder / name).read_bytes(), name)
    [record] = records_in(cells[2].outputs)
    assert [answer.row["answer"] for answer in record.answers] == ["B1 48.0%"]

    shutil.rmtree(lab.folder / f"home-{name.removesuffix('.ipynb')}")  # As on another computer.
    nb.restart_kernel()
    nb.run_all()
    expect(nb.widget().status).to_contain_text("a hit on C3?")
    expect(holds_one).to_be_visible()
