import random
import unicodedata
import zipfile

import pytest

import seabattle as sb
from seabattle.arena import students
from seabattle.arena.students import students_in
from tests.support.hand_ins import write_files


def found(place, suffixes=(".py", ".ipynb")):
    with students_in(place, suffixes=suffixes, handed_out=["lesson", "lab"]) as roster:
        return {each.name: list(map(roster.label, each.files)) for each in roster.students}, roster.skipped


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "names",
    [
        ["bot.ipynb", "bot (1).ipynb"],
        ["ada.ipynb", "ada (1).ipynb", "ada.py", "ada.pdf", "ada/a.py", "ada (1)/a.py", "ada.py.py"],
        ["Smith(1001)/a.ipynb", "Smith(1002)/a.ipynb"],
        ["lab_2026_1_ada.py", "lab_2026_1_bob.py"],
        ["lab_3_1001_ada.py", "lab_3_1002_bob.py"],
        ["cs_2026_1001_bot.py", "cs_2026_1002_bot.py", "cs_2025_1003_bot.py"],
        ["ada/bot.py", "bob/results.csv"],
        ["01-ada.py", "02-bob.py"],
        ["lesson.ipynb", "lesson (1).ipynb"],
        ["ada.py", "bob.pdf"],
        ["bot.py", "ada.py", "bob.py"],
    ],
)
def test_files_that_no_id_or_folder_joins_are_different_students(tmp_path, names):
    folder = write_files(tmp_path / "class", dict.fromkeys(names, ""))
    for place in folder, zipped(tmp_path / "all.zip", {f"week/{name}": "" for name in names}):
        assert len(found(place)[0]) == len(names)


def test_no_two_students_share_a_name_and_only_the_suffixes_asked_for_count(tmp_path):
    write_files(tmp_path, dict.fromkeys(["ada.py", "ada.ipynb", "ada/a.ipynb", "j.r/a.ipynb"], ""))
    write_files(tmp_path, dict.fromkeys(["bo.ipynb", "bo.pdf"], ""))
    assert set(found(tmp_path)[0]) == {"ada.py", "ada.ipynb", "ada", "j.r", "bo", "bo.pdf"}
    assert found(tmp_path, [".ipynb"])[1] == dict.fromkeys(["ada.py", "bo.pdf"], "not a notebook.")


@pytest.mark.parametrize("top", ["", "week 3/", "Student Work/Submitted files/"])
def test_a_zip_gives_what_its_folder_does_and_leaves_nothing_behind(tmp_path, top):
    names = ["Ayşe K_47_assignsubmission_file/a.py", "lovelaceada_12_34_bot.py", "bob/report.pdf"]
    archive = zipped(tmp_path / "all.ZIP", {top + name: name for name in names})
    assert found(archive) == found(write_files(tmp_path / "class", dict.fromkeys(names, "")))
    with students_in(archive, suffixes=[".py"]) as roster:
        files = [file for student in roster.students for file in student.files]
        assert [file.read_text("utf-8") for file in files] == names[:2]
    assert not any(file.exists() for file in files)


def test_a_file_beside_the_classs_folder_does_not_make_the_class_one_student(tmp_path):
    files = dict.fromkeys(["week/ada.py", "week/bob.py", "grades.csv"], "")
    kept, skipped = found(zipped(tmp_path / "all.zip", files))
    assert (list(kept), list(skipped)) == (["ada", "bob"], ["grades.csv"])


@pytest.mark.parametrize(
    ("archive", "names"),
    [
        ("all", ["ada/lesson.ipynb", "ada/report.pdf", "ada/data/ships.csv", "__MACOSX/ada/._lesson.ipynb"]),
        ("all", ["ada/mine.ipynb", "ada/helper.py"]),
        ("all", ["ada/lesson.ipynb", "ada/lab.ipynb"]),
        ("all", ["week/ada_47_assignsubmission_file/a.ipynb"]),
        ("all", ["week/ada_4700_1_a.ipynb"]),
        ("all", ["ada.ipynb"]),
        ("ada", ["lesson.ipynb", "helper.py"]),
    ],
)
def test_a_zip_of_one_students_work_has_their_name(tmp_path, archive, names):
    assert list(found(zipped(tmp_path / f"{archive}.zip", dict.fromkeys(names, "")), [".ipynb"])[0]) == [
        "ada"
    ]


def test_a_macs_zip_keeps_its_names(tmp_path):
    name = unicodedata.normalize("NFD", "Zoë 李").encode()
    archive = zipped(tmp_path / "all.zip", {"x" * len(name) + ".py": "", "Ayşe.py": ""})
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    assert list(found(archive)[0]) == ["Ayşe", "Zoë 李"]


def test_two_files_of_one_name_in_a_zip_are_both_kept(tmp_path):
    archive = zipped(tmp_path / "all.zip", {"ada.py": "1", "bob.py": "2"})
    archive.write_bytes(archive.read_bytes().replace(b"bob.py", b"ada.py"))
    with students_in(archive, suffixes=[".py"]) as roster:
        assert [each.files[0].read_text() for each in roster.students] == ["1", "2"]


def test_a_hand_in_goes_with_its_students_files_and_the_helpers_and_no_classmates(tmp_path):
    first, second = (f"W_cy_attempt_2027-01-0{day}-10-00-00_" for day in "12")
    names = [
        "ada/src/bot.py",
        "ada/data.csv",
        "ada/.env",
        "bob.py",
        "bob.csv",
        "_tools.py",
        "W_di" + first[4:] + "x.csv",
    ]
    names += [
        first + "bot.py",
        first + "data.csv",
        second + "bot.py",
        second + "data.csv",
        second + "more.csv",
    ]
    write_files(tmp_path, dict.fromkeys(names, ""))
    (tmp_path / "ada/link.py").symlink_to(tmp_path / "bob.py")
    with students_in(tmp_path, suffixes=[".py"]) as roster:
        ada, bob, cy, _ = roster.students
        given = [
            {name: roster.label(file) for name, file in roster.files_for(student, hand_in).items()}
            for student, hand_in in [(ada, ada.files[-1]), (bob, bob.files[0]), (cy, cy.files[0])]
        ]
    assert given == [
        {"src/bot.py": "ada/src/bot.py", "data.csv": "ada/data.csv", "src/_tools.py": "_tools.py"},
        {"bob.py": "bob.py", "_tools.py": "_tools.py"},
        {
            "bot.py": first + "bot.py",
            "data.csv": first + "data.csv",
            "more.csv": second + "more.csv",
            "_tools.py": "_tools.py",
        },
    ]


def generated_class(platform, rng):
    """The files' contents by their names, and each student's files by their ID and lateness."""
    title = rng.choice(["Week 3", "Week_3", "hw_2026_1", "Lab", "_my_attempt_2"])
    users = ["j_smith", "k_smith", "smith", "j_smith_2", "20260001", "20260002", "s_1_2", "zoë", "o_attempt"]
    receipts, files, people = rng.random() < 0.5, {}, {}
    # With no receipts, the lone user `s_1_2` could not be told from the user `2`.
    chosen = rng.sample(users, rng.randint(1 if receipts else 2, 9))
    for number, user in enumerate(chosen, 10_000):
        own = rng.sample(
            ["a.ipynb", "lab_1_2_b.py", "report.pdf", "data.csv", "_c.py", "d.txt"], rng.randint(1, 3)
        )
        late = platform == "canvas" and rng.random() < 0.3
        if platform == "blackboard":
            id, starts = (
                user,
                [f"{title}_{user}_attempt_2027-01-0{day}-10-00-00" for day in "12"[: rng.randint(1, 2)]],
            )
            names = [
                f"{start}_{file}" for start in starts for file in own if not receipts or rng.random() < 0.8
            ]
            names += [f"{start}.txt" for start in starts if receipts]
        elif platform == "canvas":
            name = rng.choice(["smithjo", "smithjo", "李明", "student7", "o_neil", ""])
            id = str(number) if name else f"anon_aB{number}"
            start = "_".join(filter(None, [name, "LATE" * late, id]))
            names = [f"{start}_{number}{at}_{file}" for at, file in enumerate(own)]
            names = rng.choice([names, names, [f"{start}_text.html"]])
        else:
            id, name = str(number), rng.choice(["Jo Smith", "Jo Smith", "Ayşe_K", "Participant", "Team_2"])
            between = rng.choice(["_", "/", "_/"])
            names = [f"{name}_{id}_assignsubmission_file{between}{file}" for file in own]
            names += [f"{name}_{id}_assignsubmission_onlinetext/onlinetext.html"] * rng.randint(0, 1)
        files |= dict.fromkeys(names, f"Name: Jo (Joanna) Smith ({user})\r\nAssignment: {title}")
        people[id, late] = set(names)
    return files, people


@pytest.mark.parametrize("platform", ["blackboard", "canvas", "moodle"])
def test_a_generated_class_comes_back_as_exactly_its_students(tmp_path, platform):
    for seed in range(60):
        rng = random.Random(seed)
        files, people = generated_class(platform, rng)
        top = rng.choice(["", "export/"])
        archive = zipped(tmp_path / "all.zip", {top + name: text for name, text in files.items()})
        with students_in(archive, suffixes=[".py", ".ipynb"]) as roster:
            assert {
                (each.id, each.late): set(map(roster.label, each.own)) for each in roster.students
            } == people
            assert len({each.name for each in roster.students}) == len(roster.students) == len(people)


def blackboard_ids(folder, title, users, **options):
    write_files(folder, {f"{title}_{user}_attempt_2027-01-01-10-00-00_a.py": "" for user in users})
    with students_in(folder, suffixes=[".py"], **options) as roster:
        return [each.id for each in roster.students]


@pytest.mark.parametrize(
    "title", ["Week 3", "Week_3", "hw_2026_1", "lab", "Final_Project", "final_project", "_my_attempt_2"]
)
@pytest.mark.parametrize(
    "users", [["s_1001", "s_1002"], ["uni_cs_ada", "uni_cs_bo"], ["j_smith"], ["1", "2"], ["ada", "bo"]]
)
def test_with_no_receipts_a_prefix_that_all_user_names_share_stays_theirs(tmp_path, title, users):
    assert blackboard_ids(tmp_path, title, users) == users


def test_a_title_with_spaces_leaves_even_a_long_prefix_to_the_user_names(tmp_path):
    assert blackboard_ids(tmp_path, "Week 3", ["student_1", "student_2"]) == ["student_1", "student_2"]


@pytest.mark.parametrize("users", [["j_smith", "k_smith"], ["j_smith", "smith"]])
@pytest.mark.parametrize("title", ["Week_3", "final_project", "the_big_lab"])
def test_a_roster_that_lacks_some_students_never_makes_them_one(tmp_path, title, users):
    ids = blackboard_ids(tmp_path, title, users, user_names=["smith"])
    assert len(ids) == 2 and all(map(str.endswith, ids, users))


@pytest.mark.parametrize(
    ("title", "users"),
    [("Week_3", ["2026_01", "2026_02"]), ("first_lab", ["ada", "bo"]), ("Lab", ["J_smith", "k_smith"])],
)
def test_the_rosters_user_names_tell_where_a_blackboard_title_ends(tmp_path, title, users):
    assert blackboard_ids(tmp_path, title, users, user_names=[*users, "smith"]) == users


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
    assert found(tmp_path)[0] == people


def test_a_damaged_file_in_a_zip_costs_only_itself(tmp_path):
    archive = zipped(tmp_path / "all.zip", {"ada.py": "x = 1", "bob.py": "y = 2"})
    archive.write_bytes(archive.read_bytes().replace(b"y = 2", b"y = 3"))
    kept, skipped = found(archive)
    assert kept == {"ada": ["ada.py"], "bob": []} and "cannot be unpacked" in skipped["bob.py"]


def test_a_zip_that_is_too_large_or_is_none_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(students, "MOST_MEGABYTES_IN_A_ZIP", 1)
    with pytest.raises(sb.SeaBattleError, match=r"holds 2 MB in 1 file\. The most is 1 MB"):
        found(zipped(tmp_path / "big.zip", {"ada.py": " " * 2_000_000}))
    with pytest.raises(sb.SeaBattleError, match="cannot be opened as a zip"):
        found(write_files(tmp_path, {"page.zip": "<html>"}) / "page.zip")
    with pytest.raises(sb.SeaBattleError, match="not a folder or a zip"):
        found(tmp_path / "none")
