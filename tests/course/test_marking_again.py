import zipfile
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import seabattle as sb
from seabattle.launch.cli import main
from tests.support.hand_ins import write_files
from tests.support.lessons import save

CHECK = """
from seabattle.course import exercise, expect_number

@exercise
def ships(answer):
    expect_number(answer, 5)
"""


class Broken(ThreadPoolExecutor):
    def submit(self, *job, **named) -> Future:
        raise BrokenExecutor


def work(answer):
    codes = CHECK, f"answer = {answer}\nships(answer)"
    return new_notebook(cells=[new_code_cell(code, id=f"c{at}") for at, code in enumerate(codes)])


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return save(work("5  # SOLUTION"), tmp_path_factory.mktemp("teacher") / "mine.ipynb")


@pytest.fixture(scope="module")
def first(lesson, tmp_path_factory):
    """Jo's best attempt is neither the first nor the last, and needs its own data file."""
    folder = tmp_path_factory.mktemp("first")
    for day, number in enumerate("456", 1):
        start = f"Week_3_j_smith_attempt_2027-01-0{day}-10-00-00_"
        save(work("int(open('ships.txt').read())"), folder / f"{start}mine.ipynb")
        write_files(folder, {f"{start}ships.txt": number})
    write_files(folder, {"Week_3_k_smith_attempt_2027-01-01-10-00-00.txt": "Name: Kim Smith (k_smith)"})
    return sb.mark(folder, lesson=lesson)


@pytest.fixture(scope="module")
def second(lesson, tmp_path_factory):
    return sb.mark(save(work(4), tmp_path_factory.mktemp("second") / "ada.ipynb").parent, lesson=lesson)


@pytest.fixture(scope="module")
def interrupted(lesson, tmp_path_factory):
    folder = save(work(5), tmp_path_factory.mktemp("third") / "ada.ipynb").parent
    return sb.mark(folder, lesson=lesson, executor=Broken())


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_the_best_attempt_counts_and_a_receipt_alone_has_a_row(first, tmp_path):
    first.to_csv(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines() == [
        "student,ships,total,status",
        "j_smith,1,1,Marked.",
        'k_smith,,,"Not marked. There is a receipt, but no file."',
    ]


def test_saving_the_same_marks_again_changes_nothing(first, tmp_path):
    first.save(tmp_path)
    before = contents(tmp_path)
    first.save(tmp_path)
    first.to_csv(tmp_path / "marks.csv")
    assert contents(tmp_path) == before


def test_new_marks_keep_the_earlier_and_leave_no_stale_page(first, second, tmp_path, capsys):
    first.save(tmp_path)
    before = contents(write_files(tmp_path, {"feedback/notes.html": "mine"}))
    second.save(tmp_path)
    after = contents(tmp_path)
    assert b"ada,0,0" in after["marks.csv"] and after["marks (earlier 1).csv"] == before["marks.csv"]
    assert {name for name in after if "feedback" in name} == {"feedback/ada.html", "feedback/notes.html"}
    with zipfile.ZipFile(tmp_path / "pages (earlier 1).zip") as archive:
        assert archive.read("feedback/j_smith.html") == before["feedback/j_smith.html"]
    assert "marks (earlier 1).csv" in capsys.readouterr().out


def test_an_edited_file_stays_as_it_is(first, second, tmp_path, capsys):
    first.save(tmp_path)
    edited = {"marks.csv": b"j_smith,0.5", "feedback/j_smith.html": b"Well done."}
    write_files(tmp_path, edited)
    for marks, row in (first, b"j_smith,1,1"), (second, b"ada,0,0"):
        marks.save(tmp_path)
        after = contents(tmp_path)
        assert edited.items() <= after.items() and row in after["marks (new 1).csv"]
        assert "marks (new 1).csv" in capsys.readouterr().out


def test_interrupted_marks_replace_nothing(first, interrupted, tmp_path):
    first.save(tmp_path)
    before = contents(tmp_path)
    interrupted.save(tmp_path)
    interrupted.to_csv(tmp_path / "marks.csv")
    after = contents(tmp_path)
    assert before.items() < after.items()
    assert b"ada,,Not marked. ada.ipynb: marking stopped" in after["marks (unfinished 1).csv"]
    assert after["marks (unfinished 1)/marks.csv"] == after["marks (unfinished 1).csv"]


def test_a_table_keeps_each_different_file_that_was_in_its_place(first, second, tmp_path):
    write_files(tmp_path, {"t.csv": "by hand"})
    first.to_csv(tmp_path / "t.csv")
    second.to_csv(tmp_path / "t.csv")
    after = contents(tmp_path)
    assert after["t (earlier 1).csv"] == b"by hand"
    assert b"j_smith" in after["t (earlier 2).csv"] and b"ada" in after["t.csv"]


def test_a_command_that_marks_nobody_writes_its_rows_and_replaces_nothing(first, lesson, tmp_path):
    first.save(tmp_path / "in-marks")
    before = contents(write_files(tmp_path, {"in/ada.pdf": "", "t.csv": "by hand"}))
    assert (
        main(["mark", str(tmp_path / "in"), "--lesson", str(lesson), "--csv", str(tmp_path / "t.csv")]) == 1
    )
    after = contents(tmp_path)
    assert before.items() < after.items() and b"ada.pdf: not a notebook" in after["t (unfinished 1).csv"]
