from functools import cache

import nbformat
import pytest

from tools.refresh_notebooks import NOTEBOOKS, WIDGET, executed

run = cache(executed)
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def showing(notebook, kind):
    return sum(kind in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_it_runs_cleanly_with_a_live_widget_and_is_committed_with_every_picture(path):
    fresh, committed = run(path), nbformat.read(path, as_version=4)
    assert showing(fresh, WIDGET) > 0
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert showing(committed, "image/png") == showing(fresh, "image/png") > 0
    assert showing(committed, WIDGET) == 0
    assert "widgets" not in committed.metadata


def test_the_labs_solutions_pass_its_checks_and_its_blanks_do_not():
    [lab] = [path for path in NOTEBOOKS if "bot" in path.stem]
    for tag, verdict in ("exercise", "Not yet"), ("solution", "Passed"):
        cells = [cell for cell in run(lab).cells if tag in cell.metadata.get("tags", [])]
        assert len(cells) == 4
        assert all(cell.outputs[0].text.startswith(verdict) for cell in cells)
        assert all(
            cell.metadata.get("jupyter", {}).get("source_hidden", False) == (tag == "solution")
            for cell in cells
        )
