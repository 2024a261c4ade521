import nbformat
import pytest

from tools.refresh_notebooks import NOTEBOOKS, WIDGET, executed

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def showing(notebook, kind):
    return sum(kind in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_it_runs_cleanly_with_a_live_widget_and_is_committed_with_every_picture(path):
    fresh, committed = executed(path), nbformat.read(path, as_version=4)
    assert showing(fresh, WIDGET) > 0
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert showing(committed, "image/png") == showing(fresh, "image/png") > 0
    assert showing(committed, WIDGET) == 0
    assert "widgets" not in committed.metadata
