import zipfile

import pytest

import seabattle as sb
from seabattle.arena import students
from seabattle.arena.students import students_in
from tests.support.hand_ins import write_files


def found(place, suffixes=(".py", ".ipynb")):
    with students_in(place, suffixes=suffixes) as roster:
        return {each.name: list(map(roster.label, each.files)) for each in roster.students}, roster.skipped


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_numbered_copy_is_the_newer(tmp_path):
    older = ["ada/bot.py", "ada/bot (2).py", "bob.ipynb", "cy/a.py"]
    newest = {"ada": ["ada/bot (10).py"], "bob": ["bob(1).ipynb"], "cy": ["cy (1)/a.py"]}
    write_files(tmp_path, dict.fromkeys([*older, *(file for [file] in newest.values())], ""))
    kept, skipped = found(tmp_path)
    assert kept == newest and set(skipped) == set(older)
    assert skipped["ada/bot.py"] == "bot (10).py is a newer copy."


@pytest.mark.parametrize("stem", ["bot", "09-probability-lab"])
def test_loose_copies_of_what_the_whole_class_calls_its_file_are_different_students(tmp_path, stem):
    write_files(tmp_path, {f"{stem}.ipynb": "", f"{stem} (1).ipynb": ""})
    assert set(found(tmp_path)[0]) == {stem, f"{stem} (1)"}


def test_no_two_students_share_a_name_and_only_the_suffixes_asked_for_count(tmp_path):
    write_files(tmp_path, dict.fromkeys(["ada.py", "ada.ipynb", "ada/a.ipynb", "j.r/a.ipynb"], ""))
    assert set(found(tmp_path)[0]) == {"ada.py", "ada.ipynb", "ada", "j.r"}
    assert found(tmp_path, [".ipynb"])[1] == {"ada.py": "not a notebook."}


@pytest.mark.parametrize("top", ["", "week 3/", "Student Work/Submitted files/"])
def test_a_zip_gives_what_its_folder_does_and_leaves_nothing_behind(tmp_path, top):
    names = ["Ayşe K_47_assignsubmission_file/a.py", "lovelaceada_12_34_bot.py", "bob/report.pdf"]
    archive = zipped(tmp_path / "all.ZIP", {top + name: name for name in names})
    assert found(archive) == found(write_files(tmp_path / "class", dict.fromkeys(names, "")))
    with students_in(archive, suffixes=[".py"]) as roster:
        files = [student.files[0] for student in roster.students]
        assert [file.read_text("utf-8") for file in files] == names[:2]
    assert not any(file.exists() for file in files)


def test_a_file_beside_the_classs_folder_does_not_make_the_class_one_student(tmp_path):
    files = dict.fromkeys(["week/ada.py", "week/bob.py", "grades.csv"], "")
    kept, skipped = found(zipped(tmp_path / "all.zip", files))
    assert (list(kept), list(skipped)) == (["ada", "bob"], ["grades.csv"])


def test_a_handed_out_name_or_a_long_number_does_not_make_two_students_one(tmp_path):
    names = ["Smith(1001)/a.ipynb", "Smith(1002)/a.ipynb", "w5.ipynb", "w5 (1).ipynb"]
    with students_in(
        write_files(tmp_path, dict.fromkeys(names, "")), suffixes=[".ipynb"], handed_out=["w5"]
    ) as roster:
        assert {each.name for each in roster.students} == {"Smith(1001)", "Smith(1002)", "w5", "w5 (1)"}


def test_the_files_that_a_course_site_exports_for_one_person_are_gathered(tmp_path):
    people = {
        "Ada L": ["Ada L_12_assignsubmission_file_a.ipynb", "Ada L_12_assignsubmission_file_b.ipynb"],
        "Bo 3": ["Bo_3_assignsubmission_file/a.ipynb"],
        "Bo 4": ["Bo_4_assignsubmission_file/a.ipynb"],
        "cy7": [
            "Week 3_cy7_attempt_2027-01-05-10-00-00_a.ipynb",
            "Week 3_cy7_attempt_2027-01-06-09-00-00_a.ipynb",
        ],
        "hoppergrace": ["hoppergrace_12345_55_01-play.ipynb", "hoppergrace_LATE_12345_56_01-play-1.ipynb"],
        "student_1": ["student_1.ipynb"],
    }
    write_files(tmp_path, {file: "" for files in people.values() for file in files})
    with students_in(tmp_path, suffixes=[".ipynb"]) as roster:
        assert {
            name: [*map(roster.label, files)] for name, files in roster.files_by_person().items()
        } == people


def test_a_damaged_file_in_a_zip_costs_only_itself(tmp_path):
    archive = zipped(tmp_path / "all.zip", {"ada.py": "x = 1", "bob.py": "y = 2"})
    archive.write_bytes(archive.read_bytes().replace(b"y = 2", b"y = 3"))
    kept, skipped = found(archive)
    assert list(kept) == ["ada"] and "cannot be unpacked" in skipped["bob.py"]


def test_a_zip_that_is_too_large_or_is_none_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(students, "MOST_MEGABYTES_IN_A_ZIP", 1)
    with pytest.raises(sb.SeaBattleError, match=r"holds 2 MB in 1 file\. The most is 1 MB"):
        found(zipped(tmp_path / "big.zip", {"ada.py": " " * 2_000_000}))
    with pytest.raises(sb.SeaBattleError, match="cannot be opened as a zip"):
        found(write_files(tmp_path, {"page.zip": "<html>"}) / "page.zip")
    with pytest.raises(sb.SeaBattleError, match="not a folder or a zip"):
        found(tmp_path / "none")
