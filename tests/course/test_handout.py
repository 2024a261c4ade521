import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import seabattle as sb
from seabattle.course.handout import students_edition
from seabattle.launch.cli import main
from seabattle.notebook_files import shipped_notebooks
from seabattle.sea.errors import SeaBattleError
from tests.support.hand_ins import write_files


def saved(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_the_shipped_notebooks_lose_their_solutions_and_answers_and_nothing_else(tmp_path):
    assert main(["handout", str(tmp_path)]) == 0
    for lesson in shipped_notebooks():
        full, edition = nbformat.read(lesson, 4), nbformat.read(tmp_path / lesson.name, 4)
        nbformat.validate(edition)
        asked = False
        for before, after in zip(full.cells, edition.cells, strict=True):
            tags = before.metadata.get("tags", [])
            asked = asked or bool({"prediction", "exercise"} & set(tags))
            if "solution" in tags:
                assert after.source == before.source[: before.source.index("</details>")] + "</details>"
            else:
                assert after.source == before.source
            assert not (asked and after.get("outputs"))
            assert "quotes" not in after.metadata
        assert "Solution</summary>" not in json.dumps(edition)
    assert "image/png" in (tmp_path / "01-play.ipynb").read_text()


@pytest.mark.parametrize(
    ("written", "left"),
    [
        (
            "### BEGIN SOLUTION\nhalf = 8.5\nanswer = 2 * half\n### END SOLUTION\nok(answer)",
            "answer = ...\nok(answer)",
        ),
        ("def f(n):\n    # BEGIN SOLUTION\n    return 8.5\n    # END SOLUTION", "def f(n):\n    return ..."),
        ("# BEGIN SOLUTION\ndef f(n):\n    return 8.5\n# END SOLUTION\n", "def f(n):\n    return ...\n"),
        ("for n in m:\r\n    # begin solution\r\n    m += 8.5\r\n    # end solution", "for n in m:\n    ..."),
    ],
)
def test_a_marked_solution_becomes_a_gap(tmp_path, written, left):
    cell = new_code_cell(written, outputs=[new_output("display_data", {"image/png": "8.5"})])
    edition = students_edition(saved(tmp_path / "mine.ipynb", cell)).notebook
    assert sources(edition) == [left]
    assert "8.5" not in json.dumps(edition)


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("# BEGIN SOLUTION\nlo = 1\nstep = 1\nhi = lo + step\n# END SOLUTION", "lo = ...\nhi = ..."),
        ("# BEGIN SOLUTION\nlo, hi = 1, 2\n# END SOLUTION", "lo, hi = ..., ..."),
        ("lo = 1  # SOLUTION\nhi = 2 # SOLUTION", "lo = ...\nhi = ..."),
        ("lo = hi = ...\n### BEGIN HIDDEN TESTS\nassert lo == 1\n### END HIDDEN TESTS", "lo = hi = ...\n"),
    ],
)
def test_each_name_that_the_check_needs_gets_a_gap(tmp_path, written, left):
    lesson = saved(tmp_path / "mine.ipynb", new_code_cell(written), new_code_cell("pair(lo, hi)"))
    assert sources(students_edition(lesson).notebook) == [left, "pair(lo, hi)"]


@pytest.mark.parametrize(
    "solution",
    [
        "<!-- BEGIN SOLUTION -->\n17\n<!-- END SOLUTION -->",
        "<details><summary>Click for the solution</summary>17</details>",
        "<details><summary><b>Answer</b></summary>17</details>",
    ],
)
def test_a_solution_in_prose_goes_however_it_is_marked(tmp_path, solution):
    lesson = saved(tmp_path / "mine.ipynb", new_markdown_cell(f"How many?\n{solution}"))
    assert sources(students_edition(lesson).notebook) == ["How many?\n"]


@pytest.mark.parametrize("path", ["Path('data') / 'a.csv'", "os.path.join('data', 'a.csv')"])
def test_a_file_goes_along_when_its_path_is_put_together(tmp_path, path):
    write_files(tmp_path, {"data/a.csv": "1", "data/key.csv": "2"})
    lesson = saved(tmp_path / "mine.ipynb", new_code_cell(f"open({path})"))
    assert students_edition(lesson).files == {"data/a.csv": b"1"}


def test_solution_cells_and_folded_solutions_go(tmp_path):
    lesson = saved(
        tmp_path / "mine.ipynb",
        new_code_cell("answer = 17", metadata={"tags": ["solution"]}),
        new_markdown_cell("It is 17.", metadata={"tags": ["solution"]}),
        new_markdown_cell("How many?<details>\n<summary><b>Solution</b></summary>17</details>"),
    )
    assert sources(students_edition(lesson).notebook) == ["How many?"]


def test_a_teachers_lesson_goes_out_with_the_files_that_students_need(tmp_path):
    code = "import checks\nopen('data/fleets.csv')\n# BEGIN SOLUTION\nimport key\n# END SOLUTION"
    lesson = saved(tmp_path / "mine" / "week 3.ipynb", new_code_cell(code))
    (lesson.parent / "data").mkdir()
    for name, text in {
        "checks.py": "import sums",
        "sums.py": "",
        "key.py": "",
        "data/fleets.csv": "",
    }.items():
        (lesson.parent / name).write_text(text)
    main(["handout", str(tmp_path / "out"), "--lesson", str(lesson), "--lesson", "9"])
    written = {file.name for file in (tmp_path / "out").rglob("*.*")}
    assert written == {"week 3.ipynb", "checks.py", "sums.py", "fleets.csv", "09-probability-lab.ipynb"}


@pytest.mark.parametrize(
    ("code", "folder", "lesson", "words"),
    [
        ("# BEGIN SOLUTION\nx = 1\n# END SOLUTION", ".", "mine.ipynb", "nothing is written over"),
        ("# BEGIN SOLUTION\nx = 1", "out", "mine.ipynb", "In cell 1 of mine.ipynb"),
        ("", "out", "99", "no lesson '99'"),
        ("", "out", __file__, "not a Jupyter notebook"),
        ("", "mine.ipynb", "9", "Name the folder"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, code, folder, lesson, words):
    monkeypatch.chdir(tmp_path)
    before = saved(tmp_path / "mine.ipynb", new_code_cell(code)).read_bytes()
    with pytest.raises(SystemExit):
        main(["handout", folder, "--lesson", "1", "--lesson", lesson])
    assert re.search(words, capsys.readouterr().err)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"mine.ipynb": before}


SECRET = "4242"
PICTURE = {"image/png": SECRET}


def tagged(make, source, *tags, **metadata):
    return make(source, metadata={"tags": list(tags), **metadata})


@pytest.mark.parametrize(
    ("cell", "left"),
    [
        (new_code_cell("x = sum([\n    4242,\n    1,\n])  # SOLUTION\nok(x)"), ["x = ...\nok(x)"]),
        (new_code_cell("x = sum([  # SOLUTION\n    4242,\n])\nok(x)"), ["x = ...\nok(x)"]),
        (new_code_cell("%time y = 1\nx = 4242 + \\\n    1  # solution"), ["%time y = 1\nx = ..."]),
        (new_code_cell("def f(n):  # SOLUTION\n    return 4242"), ["def f(n):\n    return ..."]),
        (new_code_cell("def f():\n    return (4242 +\n  1)  # SOLUTION"), ["def f():\n    return ..."]),
        (new_code_cell("for n in m:  # SOLUTION\n    x = 4242  # SOLUTION\n    y = 4242"), ["..."]),
        (tagged(new_code_cell, "half = 4242\nx = 2 * half  # SOLUTION", "solution"), ["x = ..."]),
        (tagged(new_code_cell, "x = 4242", nbgrader={"solution": True, "checksum": SECRET}), ["x = ..."]),
        (
            tagged(
                new_code_cell,
                "y = 1\n# BEGIN SOLUTION\nx = 4242\n# END SOLUTION",
                nbgrader={"solution": True},
            ),
            ["y = 1\nx = ..."],
        ),
        (tagged(new_markdown_cell, "It is 4242.", nbgrader={"solution": True}), ["Write your answer here."]),
        (new_markdown_cell("Why?\n=== BEGIN MARK SCHEME ===\n4242\n=== END MARK SCHEME ==="), ["Why?\n"]),
        (new_code_cell("x = ...\n### BEGIN MARK SCHEME\n# 4242\n### END MARK SCHEME"), ["x = ...\n"]),
        (new_markdown_cell("Why? <!-- BEGIN SOLUTION -->4242<!-- END SOLUTION --> Say."), ["Why?  Say."]),
        (
            new_markdown_cell("Why?<details><summary>Solution 2:</summary><details></details>4242</details>"),
            ["Why?"],
        ),
        (new_markdown_cell("Why?<!-- To self:\nit is `4242`. --> Say."), ["Why? Say."]),
        (new_markdown_cell("`<!-- a -->`\n```\n<!-- b -->\n```"), ["`<!-- a -->`\n```\n<!-- b -->\n```"]),
        (
            tagged(new_markdown_cell, "<!-- BEGIN SOLUTION -->4242<!-- END SOLUTION -->", "exercise"),
            ["Write your answer here."],
        ),
        (new_markdown_cell("Why?\n**BEGIN SOLUTION**\n4242\n**END SOLUTION**"), ["Why?\n"]),
        (
            new_markdown_cell("End solutions with\n```py\nx = 4242  # SOLUTION\n```"),
            ["End solutions with\n```py\nx = ...\n```"],
        ),
        (new_code_cell("# BEGIN SOLUTION -> 4242\nx = 1\n# END SOLUTION -> 4242"), ["x = ..."]),
        (new_markdown_cell("Why?<details><summary>💡 Answer</summary>4242"), ["Why?"]),
        (
            tagged(
                new_markdown_cell,
                "<details><summary>Hint</summary>Add.<details><summary>Answer</summary>4242</details></details>",
                "solution",
            ),
            ["<details><summary>Hint</summary>Add.</details>"],
        ),
        (
            new_markdown_cell(
                "![](attachment:q.png)<details><summary>Solution</summary>![](attachment:a.png)</details>",
                attachments={"q.png": {"image/png": "1"}, "a.png": PICTURE},
            ),
            ["![](attachment:q.png)"],
        ),
        (
            new_code_cell(
                "plot()",
                metadata={"notes": SECRET},
                outputs=[new_output("display_data", {"image/png": "1", "text/html": SECRET})],
            ),
            ["plot()"],
        ),
    ],
)
def test_nothing_of_the_teachers_is_left_in_the_notebook(tmp_path, cell, left):
    metadata = {"widgets": {"state": SECRET}, "otter": {"tests": SECRET}}
    cell.id = "a"
    nbformat.write(new_notebook(cells=[cell], metadata=metadata), tmp_path / "mine.ipynb")
    edition = students_edition(tmp_path / "mine.ipynb").notebook
    nbformat.validate(edition)
    assert sources(edition) == left
    assert SECRET not in json.dumps(edition)
    assert ("q.png" in cell.get("attachments", {})) == ("q.png" in edition["cells"][0].get("attachments", {}))
    (tmp_path / "again.ipynb").write_text(json.dumps(edition))
    assert students_edition(tmp_path / "again.ipynb").notebook == edition


@pytest.mark.parametrize(
    "code",
    [
        "# SOLUTION\nx = 4242",
        "x = (4242  # SOLUTION",
        "x = 4242  # BEGIN SOLUTION\n# END SOLUTION",
        "# BEGIN HIDDEN TESTS\nassert x == 4242\n# END SOLUTION",
    ],
)
def test_a_marker_that_is_not_clear_is_refused(tmp_path, code):
    with pytest.raises(SeaBattleError, match=r"In cell 1 of mine\.ipynb"):
        students_edition(saved(tmp_path / "mine.ipynb", new_code_cell(code)))


def test_only_what_students_need_leaves_the_teachers_folder_and_it_is_listed(tmp_path, capsys):
    private = ["marks.csv", "feedback/ada.html", ".env", ".ipynb_checkpoints/tools.py", "bots.zip"]
    unnamed = ["answers.py", "ada.ipynb", "__pycache__/tools.pyc", "key.csv"]
    write_files(tmp_path, dict.fromkeys([*private, *unnamed, "model.json", "result.csv"], SECRET))
    tools = (
        "# BEGIN SOLUTION\ndef one():\n    return 4242\ndef two():\n    return 4242\n# END SOLUTION\n"
        "answers = 4242  # SOLUTION\n# BEGIN HIDDEN TESTS\nopen('key.csv')\n# END HIDDEN TESTS\n"
    )
    write_files(tmp_path, {"tools.py": tools, "data/a.csv": "1\r\n"})
    code = (
        f"from tools import answers\nnames = {private[:-1]}\nopen('./data/a.csv')\n"
        "sb.tournament('bots.zip')\n"
        "CACHE = 'model.json'\nopen(CACHE, 'w')\ntable.to_csv('result.csv')"
    )
    lesson, out = saved(tmp_path / "mine.ipynb", new_code_cell(code, id="a")), tmp_path / "out"
    main(["handout", str(out), "--lesson", str(lesson)])
    written = {file.relative_to(out).as_posix(): file.read_bytes().decode() for file in out.rglob("*.*")}
    assert written.keys() == {"mine.ipynb", "tools.py", "data/a.csv"}
    assert written["tools.py"] == "def one():\n    return ...\ndef two():\n    return ...\nanswers = ...\n\n"
    assert written["data/a.csv"] == "1\r\n"
    printed = capsys.readouterr().out
    assert set(re.findall(r"(?m)^  (.+)", printed)) == written.keys()
    assert set(re.findall(r"Left out (.+?):", printed)) == {*private, "model.json", "result.csv", "key.csv"}


def test_no_table_of_marks_goes_whatever_it_is_called_but_other_tables_do(tmp_path, capsys):
    marks = {
        "grades.csv": b"ada,7",
        "data/Year 10 Marks.xlsx": b"PK",
        "canvas.csv": b"Student,ID,Section\nAda,1,A",
        "moodle.csv": '"Identifier";"Full name";"Grade"\n1;Ada;7'.encode("utf-8-sig"),
        "blackboard.xls": '"Last Name"\t"First Name"\r\nLovelace\tAda'.encode("utf-16"),
        "results.txt": b"Name, Quiz 1\nAda, 7",
        "term.csv": b"ID,FinalGrade",
        "week.tsv": "name\tweek_1_marks".encode("utf-16"),
        "in/ada.csv": b"A1",
    }
    data = {
        "ships.csv": b"name,length\nCruiser,3",
        "dice.csv": b"roll,score\n1,6",
        "games.csv": b"player,score\nAda,6",
        "heights.csv": b"name,height\nAda,165",
        "firms.csv": b"id,name,market,remarks,upgraded,example",
        "landmarks.csv": b"A1",
        "shots_100_200_hard.csv": b"A1",
        "notes.txt": b"Students, fire first.",
    }
    for name, content in (marks | data | {"in-marks/marks.csv": b""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    lesson = saved(tmp_path / "mine.ipynb", new_code_cell(f"tables = map(open, {[*marks, *data]})"))
    main(["handout", str(tmp_path / "out"), "--lesson", str(lesson)])
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"mine.ipynb", *data}
    assert set(re.findall(r"Left out (.+?):", capsys.readouterr().out)) == marks.keys()


@pytest.mark.parametrize(
    ("table", "given", "solution"),
    [
        ("name,score\nAda,3\nBo,4", "text = open('bowls.csv').read()", "len(text)"),
        ("lane,pins\n10,3\n11,40", "# Read bowls.csv.", "len(open('bowls.csv').read())"),
    ],
    ids=["it looks like marks", "only the solution reads it"],
)
def test_data_that_is_held_back_stops_marking_until_it_is_declared(tmp_path, capsys, table, given, solution):
    (tmp_path / "bowls.csv").write_bytes(table.encode())
    check = f"from seabattle.course import exercise\n@exercise\ndef size(x):\n    return x == {len(table)}"
    cells = [new_code_cell(code) for code in (check, given, f"n = {solution}  # SOLUTION\nsize(n)")]
    lesson = saved(tmp_path / "mine.ipynb", *cells)
    main(["handout", str(tmp_path / "out"), "--lesson", str(lesson)])
    assert re.search("Left out bowls.csv: .*# FOR STUDENTS: ", capsys.readouterr().out)
    assert not (tmp_path / "out/bowls.csv").exists()
    blank = (tmp_path / "out/mine.ipynb").read_text()
    write_files(tmp_path / "in", {"ada.ipynb": blank.replace("...", solution)})
    with pytest.raises(SeaBattleError, match=r"may need bowls\.csv.*# FOR STUDENTS: "):
        sb.mark(tmp_path / "in", lesson=lesson)

    saved(lesson, new_code_cell("# FOR STUDENTS: ./bowls.csv "), *cells)
    assert students_edition(lesson).files == {"bowls.csv": table.encode()}
    assert sb.mark(tmp_path / "in", lesson=lesson, time_limit=120).table.total["ada"] == 1


def test_data_that_the_lesson_made_can_be_declared_but_not_feedback_or_hand_ins(tmp_path):
    names = ["feedback/ada.html", "ada_12345_678901_a.csv", ".env"]
    write_files(tmp_path, dict.fromkeys(names, SECRET) | {"made.csv": "1"})
    code = "\n".join(f"# FOR STUDENTS: {name}\ntable.to_csv('{name}')" for name in [*names, "made.csv"])
    edition = students_edition(saved(tmp_path / "mine.ipynb", new_code_cell(code)))
    assert edition.files == {"made.csv": b"1"} and edition.withheld.keys() == set(names)
