import shutil
from pathlib import Path

import nbformat
import pytest

from seabattle.launch.lab import copies
from seabattle.launch.lab.copies import MANIFEST, refresh_copies
from seabattle.notebook_files import FIRST_NOTEBOOK, lesson_path, shipped_notebooks
from seabattle.widgets.drill_record import MIME_TYPE

UNLISTED_COPY = Path(__file__).parents[1] / "samples" / "play-1.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The one shipped notebook, which a test may change to make a new release."""
    shipped = Path(shutil.copy(lesson_path(FIRST_NOTEBOOK), tmp_path))
    monkeypatch.setattr(copies, "shipped_notebooks", lambda: [shipped])
    return shipped


@pytest.fixture
def copy(tmp_path, release):
    [written] = refresh_copies(tmp_path / "mine").written
    return written


def change(path, how):
    notebook = nbformat.read(path, as_version=4)
    how(notebook.cells)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run(cells):
    code = next(cell for cell in cells if cell.cell_type == "code")
    code.outputs = [nbformat.v4.new_output("stream", text="ran")]
    cells.append(nbformat.v4.new_code_cell())


def reword(cells):
    cells[0].source += " Again."


def add_a_cell(cells):
    cells.append(nbformat.v4.new_code_cell("mine = 1"))


def test_every_notebook_is_copied(tmp_path):
    written = refresh_copies(tmp_path).written
    assert [path.read_bytes() for path in written] == [path.read_bytes() for path in shipped_notebooks()]
    assert FIRST_NOTEBOOK in [path.name for path in written]


def test_a_copy_keeps_its_outputs_until_a_new_release(release, copy):
    ran = change(copy, run)
    refresh_copies(copy.parent)
    assert copy.read_bytes() == ran
    for how in run, reword, add_a_cell:
        latest = change(release, how)
        refresh_copies(copy.parent)
        assert copy.read_bytes() == latest


@pytest.mark.parametrize("edit", [reword, add_a_cell, list.pop, list.reverse])
def test_an_edited_copy_is_left_alone_and_named_once_it_is_behind(release, copy, edit):
    edited = change(copy, edit)
    assert refresh_copies(copy.parent).behind == []
    change(release, lambda cells: cells.append(nbformat.v4.new_markdown_cell("New")))
    assert refresh_copies(copy.parent).behind == [copy]
    assert copy.read_bytes() == edited


@pytest.mark.parametrize("content", [b"my edits", b"", b"\xff\xfe\xfd", b"[]", b"{}", b'{"cells": [1]}'])
def test_a_damaged_copy_or_manifest_costs_nothing(release, copy, content):
    copy.write_bytes(content)
    (copy.parent / MANIFEST).write_bytes(content)
    assert refresh_copies(copy.parent).written == []
    assert copy.read_bytes() == content


@pytest.mark.parametrize(("use", "replaced"), [(run, True), (reword, False)])
def test_the_oldest_copies_are_known_without_a_manifest(tmp_path, use, replaced):
    copy = Path(shutil.copy(UNLISTED_COPY, tmp_path / FIRST_NOTEBOOK))
    used = change(copy, use)
    refresh_copies(tmp_path)
    assert copy.read_bytes() == (lesson_path(FIRST_NOTEBOOK).read_bytes() if replaced else used)


def test_a_drills_answers_are_work_too(release, copy):
    def answer(cells):
        record = {"version": 1, "name": "quiz", "questions": ""}
        record["answers"] = [{"kind": "mixed", "index": 0, "given": ["A1"], "row": {}}]
        cells.append(
            nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", {MIME_TYPE: record})])
        )

    answered = change(copy, answer)
    change(release, reword)
    assert refresh_copies(copy.parent).behind == [copy] and copy.read_bytes() == answered
