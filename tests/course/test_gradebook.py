"""A class's export comes back with the marks, and otherwise as it was."""

import csv
import io
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

import seabattle as sb
from seabattle.course.marking.lessons import Score
from seabattle.course.marking.marks import Marked
from tests.support.hand_ins import write_files

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Smith, Jo",10001,007,jo1,A,-1.50,NA
"Smith, Jo",10002,008,jo2,A,EX,
"Núñez, Zoë",10003,1e5,zoe,A,,
"Lee, Kim",10004,,kim,B,,
"Student, Test",10009,,,A,,
"""
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments
Participant 11,Jo Smith,Submitted for grading - 2 hours late,,4.00,"- one
- two"
Participant 12,Jo Smith,Submitted for grading,,4.00,
Participant 13,=1+1,Submitted for grading,1.00,4.00,
"""
MOODLE = {
    "Jo Smith_12_assignsubmission_file/a.ipynb": "1",
    "Jo Smith_11_assignsubmission_file/a.ipynb": "0.5",
    "=1+1_13_assignsubmission_file/a.ipynb": "1",
}


class ReadingShares(ThreadPoolExecutor):
    """It starts no kernel. Each hand-in holds just the share of 4 points that it earns."""

    def submit(self, function, *given):
        [job] = [each for each in [function, *given] if hasattr(each, "files")]
        future, share = Future(), float(job.files[job.name])
        future.set_result(Marked("week", {"all": Score(share, "", points=4)}, 4 * share, job.name))
        return future


@pytest.fixture
def marked(tmp_path):
    def mark(roster, files):
        write_files(tmp_path, {"roster.csv": roster})
        folder = write_files(tmp_path / "in", files)
        marks = sb.mark(folder, lesson=1, roster=tmp_path / "roster.csv", executor=ReadingShares())
        marks.save(tmp_path / "out")
        return marks, (tmp_path / "out/gradebook.csv").read_bytes()

    return mark


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def test_canvas_gets_one_column_before_its_totals_and_the_id_outranks_the_name(marked):
    files = {
        "smithjo_10002_501_a.ipynb": "1",
        "marriedzoe_LATE_10003_502_a.ipynb": "0.625",
        "leekim_10077_503_a.ipynb": "1",
    }
    marks, content = marked(CANVAS, files)
    rows = rows_of(content.decode())
    assert [row.pop(6) for row in rows] == ["week", "", "4", "", "4", "2.5", "", ""]
    assert rows == rows_of(CANVAS)
    assert (marks.absent, marks.late) == (["Smith, Jo", "Lee, Kim"], ["marriedzoe"])
    assert list(marks.unmatched) == ["leekim"]
    assert marks.gradebook.set_index("ID").week["10003"] == 2.5
    for words in "nothing handed in:\n  Smith, Jo", "taken off:\n  marriedzoe", "leekim: no row fits":
        assert words in repr(marks)


def test_a_name_is_matched_only_where_there_is_no_doubt(marked):
    names = "Jo Smith", "zoe_nunez", "kim", "Lee Kim", "jo2"
    marks, _ = marked(CANVAS, {f"{name}.ipynb": "1" for name in names})
    assert list(marks.gradebook.dropna().ID) == ["", "10002", "10003"]
    assert set(marks.unmatched) == {"Jo Smith", "kim", "Lee Kim"} and marks.absent == []


def test_an_archive_that_was_unpacked_as_advised_does_not_keep_its_student_from_the_gradebook(marked):
    marks, _ = marked(CANVAS, {"leekim_10004_501_a.zip": "", "leekim/a.ipynb": "1"})
    assert marks.gradebook.set_index("ID").week["10004"] == 4 and not marks.unmatched


def test_moodles_worksheet_is_filled_in_and_keeps_a_grade_given_by_hand(marked):
    marks, content = marked(WORKSHEET, MOODLE)
    expected = rows_of(WORKSHEET)
    expected[1][3], expected[2][3], expected[3][1] = "2", "4", "'=1+1"
    assert rows_of(content.decode()) == expected
    assert marks.late == ["Jo Smith 11"]
    assert "keeps the roster's grade of 1.00" in repr(marks) and "maximum" not in repr(marks)
    assert "maximum grade is 100" in repr(marked(WORKSHEET.replace("4.00", "100"), MOODLE)[0])


def test_moodles_id_number_is_not_taken_for_the_number_in_a_files_name(marked):
    roster = "First name,Surname,ID number\nJo,Smith,12\nAl,Other,14\nBo,Wu,13\n"
    marks, _ = marked(roster, MOODLE | {"Bo Wu_14_assignsubmission_file/a.ipynb": "1"})
    assert marks.gradebook.week.fillna(-1).tolist() == [-1, -1, 4]


def test_feedback_is_zipped_under_the_names_that_moodle_gave(marked, tmp_path):
    marks, _ = marked(WORKSHEET, MOODLE)
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        assert set(archive.namelist()) == {name.replace("/a.ipynb", "_/feedback.html") for name in MOODLE}
        page = archive.read("Jo Smith_11_assignsubmission_file_/feedback.html").decode()
    assert page == marks.feedback["Jo Smith 11"]


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-16", "\t"), ("utf-8-sig", ","), ("utf-8", ";")])
def test_blackboards_export_comes_back_as_it_was_saved(marked, encoding, delimiter):
    rows = ["Last Name,First Name,Username,week", "Smith,Jo,j_smith,1", "Smith,Jo,jsmith,-"]
    roster = "".join(f"{row}\r\n" for row in rows).replace(",", delimiter).encode(encoding)
    files = {f"Week_{user}_attempt_2027-01-01-10-00-00_a.ipynb": "1" for user in ("jsmith", "other")}
    expected = "".join(f"{row},{mark}\r\n" for row, mark in zip(rows, ["week 2", "", "4"], strict=True))
    assert marked(roster, files)[1] == expected.replace(",", delimiter).encode(encoding)


def test_with_no_receipts_the_roster_tells_blackboards_user_names_from_the_title(marked):
    files = {f"Week_3_2026_0{at}_attempt_2027-01-01-10-00-00_a.ipynb": f"0.{at}" for at in "25"}
    marks, saved = marked("Name,Username\nAda,2026_02\nBo,2026_05\n", files)
    assert marks.table.total.to_dict() == {"2026_02": 0.8, "2026_05": 2} and b"Ada,2026_02,0.8" in saved


def test_a_gradebook_that_was_edited_is_not_replaced(marked, tmp_path):
    marked(CANVAS, {"jo1.ipynb": "1"})
    (tmp_path / "out/gradebook.csv").write_text("by hand")
    assert marked(CANVAS, {"jo1.ipynb": "0.5"})[1] == b"by hand"
    assert "-1.50,2,NA" in (tmp_path / "out/gradebook (new 1).csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (CANVAS.encode("cp1252"), "CSV UTF-8"),
        ("Student,ID\n", "no student"),
        ("", "no column of names"),
        ("Vorname,Nachname\nJo,Smith", "no column of names"),
        ("Student,ID\nSmith, Jo,1", "row 2"),
    ],
)
def test_a_roster_that_cannot_be_read_is_refused(marked, roster, words):
    with pytest.raises(sb.SeaBattleError, match=words):
        marked(roster, {"jo1.ipynb": "never read"})
