import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from seabattle.launch.cli import main
from seabattle.launch.lab import MANIFEST, refresh_copies
from seabattle.notebook.drill import MIME_TYPE
from seabattle.notebook_files import FIRST_NOTEBOOK, lesson_path, shipped_notebooks

UNLISTED_COPY = Path(__file__).parents[1] / "samples" / "play-1.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The one shipped notebook, which a test may change to make a new release."""
    shipped = Path(shutil.copy(lesson_path(FIRST_NOTEBOOK), tmp_path))
    monkeypatch.setattr("seabattle.launch.lab.shipped_notebooks", lambda: [shipped])
    return shipped


@pytest.fixture
def copy(tmp_path, release):
    [written] = refresh_copies(tmp_path / "mine")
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
    written = refresh_copies(tmp_path)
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
def test_an_edited_copy_is_left_alone_and_named_once_it_is_behind(release, copy, edit, capsys):
    edited = change(copy, edit)
    assert refresh_copies(copy.parent) == [] and capsys.readouterr().err == ""
    change(release, lambda cells: cells.append(nbformat.v4.new_markdown_cell("New")))
    assert refresh_copies(copy.parent) == [] and f"your edited {copy.name}" in capsys.readouterr().err
    assert copy.read_bytes() == edited


@pytest.mark.parametrize("content", [b"my edits", b"", b"\xff\xfe\xfd", b"[]", b"{}", b'{"cells": [1]}'])
def test_a_damaged_copy_or_manifest_costs_nothing(release, copy, content):
    copy.write_bytes(content)
    (copy.parent / MANIFEST).write_bytes(content)
    assert refresh_copies(copy.parent) == []
    assert copy.read_bytes() == content


@pytest.mark.parametrize(("use", "replaced"), [(run, True), (reword, False)])
def test_the_oldest_copies_are_known_without_a_manifest(tmp_path, use, replaced):
    copy = Path(shutil.copy(UNLISTED_COPY, tmp_path / FIRST_NOTEBOOK))
    used = change(copy, use)
    refresh_copies(tmp_path)
    assert copy.read_bytes() == (lesson_path(FIRST_NOTEBOOK).read_bytes() if replaced else used)


def test_a_drills_answers_are_work_too(release, copy, capsys):
    def answer(cells):
        record = {"version": 1, "name": "quiz", "questions": ""}
        record["answers"] = [{"kind": "mixed", "index": 0, "given": ["A1"], "row": {}}]
        cells.append(
            nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", {MIME_TYPE: record})])
        )

    answered = change(copy, answer)
    change(release, reword)
    assert refresh_copies(copy.parent) == [] and f"your edited {copy.name}" in capsys.readouterr().err
    assert copy.read_bytes() == answered


@pytest.fixture
def lab(monkeypatch, tmp_path):
    """Runs `seabattle lab` in a folder, and returns the folder and the page that JupyterLab would open."""

    def start_in(folder, *options):
        commands = []
        monkeypatch.chdir(folder)
        monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
        monkeypatch.setattr("os.execv", lambda *_: None)
        monkeypatch.setattr("subprocess.call", commands.append)
        main(["lab", *options])
        settings = dict(each.split("=", 1) for each in commands[0] if "=" in each)
        return Path(settings["--ServerApp.root_dir"]), settings["--LabApp.default_url"]

    return start_in


@pytest.mark.parametrize("options", [[], ["--dir", "."]])
@pytest.mark.parametrize("own", [False, True])
def test_a_handouts_folder_opens_as_it_is(lab, tmp_path, own, options):
    folder, mine = tmp_path / "week3", tmp_path / "quiz #3.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("x = 1  # SOLUTION")]), mine)
    main(["handout", str(folder), "--lesson", str(mine) if own else "9"])
    [lesson] = folder.iterdir()
    change(lesson, add_a_cell)
    if not own:  # A shipped lesson is known without its stamp.
        lesson.write_text(lesson.read_text("utf-8").replace("seabattle_handout", "other"), "utf-8")
    page = "quiz%20%233.ipynb" if own else lesson.name
    assert lab(folder, *options) == (folder, f"/lab/tree/{page}")
    assert list(folder.iterdir()) == [lesson]


def test_any_other_notebook_makes_no_handout_and_nor_does_one_beside_our_copies(lab, tmp_path):
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "Untitled.ipynb")
    shutil.copy(lesson_path(9), tmp_path)
    usual = tmp_path / "seabattle-notebooks", f"/lab/tree/{FIRST_NOTEBOOK}"
    assert lab(tmp_path) == usual
    assert len(list(usual[0].glob("*.ipynb"))) == len(shipped_notebooks())
    notary = NotebookNotary(data_dir=str(tmp_path / "jupyter"))
    assert notary.check_signature(nbformat.read(usual[0] / FIRST_NOTEBOOK, nbformat.NO_CONVERT))
    for folder in tmp_path, usual[0]:
        main(["handout", str(folder / "new"), "--lesson", "5"])
        shutil.copy(next((folder / "new").iterdir()), folder / "week 5.ipynb")
    assert lab(tmp_path) == usual


def test_copies_are_trusted_in_a_folder_whose_name_a_windows_pipe_cannot_hold(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    folder, _ = lab(tmp_path, "--dir", "Łódź")
    notary = NotebookNotary(data_dir=str(tmp_path / "jupyter"))
    assert notary.check_signature(nbformat.read(folder / FIRST_NOTEBOOK, nbformat.NO_CONVERT))
