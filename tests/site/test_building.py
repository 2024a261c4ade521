import hashlib
import json
import shutil
import socket
import zipfile
from email import message_from_bytes
from io import BytesIO
from urllib.parse import urljoin
from urllib.request import urlopen

import nbformat
import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import seabattle as sb
from seabattle.course.marking.marks import page
from seabattle.launch.cli import main
from seabattle.launch.site import site_server
from seabattle.launch.site_python import add_python
from seabattle.notebook_files import FIRST_NOTEBOOK, lesson_path, shipped_notebooks
from tests.support.hand_ins import write_files
from tests.support.pyodide import RUNTIME, require_runtime, stock_lock
from tests.support.site import hosted

SOLUTION = "<summary>Solution"
SHIPPED = {path.name for path in shipped_notebooks()}


@pytest.fixture
def cdn(monkeypatch):
    """Pyodide's own lock file, served from this computer in the CDN's place."""
    require_runtime()
    with hosted(RUNTIME) as address:
        monkeypatch.setattr("seabattle.launch.site_python.PYODIDE_CDN_URL", address)
        yield address


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(["site", *map(str, arguments)])
    assert ended.value.code == 1
    return capsys.readouterr().err


def test_the_tests_pyodide_is_the_one_that_a_site_uses():
    require_runtime()
    assert json.loads((RUNTIME / "package.json").read_bytes())["version"] == PYODIDE_VERSION


def test_by_default_pyodides_own_packages_meet_every_requirement(cdn, tmp_path, capsys):
    settings = add_python(tmp_path, None)
    assert "lacks" not in capsys.readouterr().err
    assert settings["pyodideUrl"] == f"{cdn}/pyodide.mjs"
    stock, wheels = stock_lock()["packages"], {}
    with hosted(tmp_path) as site:
        lock_url = urljoin(f"{site}/", settings["loadPyodideOptions"]["lockFileURL"])
        packages = json.load(urlopen(lock_url))["packages"]
        for name, package in packages.items():
            address = urljoin(lock_url, package["file_name"])
            if address.startswith(site):
                content = urlopen(address).read()
                assert hashlib.sha256(content).hexdigest() == package["sha256"]
                wheels[name] = zipfile.ZipFile(BytesIO(content))
    assert packages["pandas"] == stock["pandas"] | {"file_name": f"{cdn}/{stock['pandas']['file_name']}"}
    assert {"matplotlib", "pandas", "pillow", "anywidget"} <= set(packages["seabattle"]["depends"])
    assert not {"nono-py", "tornado", "ifaddr"} & set(packages["seabattle"]["depends"])
    assert "seabattle/static/seabattle.js" in wheels["seabattle"].namelist()
    for name, wheel in wheels.items():
        assert [each for each in wheel.namelist() if each.endswith((".so", ".pyc"))] == []
        [metadata] = [each for each in wheel.namelist() if each.endswith(".dist-info/METADATA")]
        for need in map(Requirement, message_from_bytes(wheel.read(metadata)).get_all("Requires-Dist", [])):
            if not need.marker and canonicalize_name(need.name) in packages[name]["depends"]:
                assert packages[canonicalize_name(need.name)]["version"] in need.specifier


def notebook(*sources):
    return nbformat.writes(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))))


QUESTIONS = "# Week 3\n# How many squares has the fleet?\nimport helper, tools.count\nopen('data/shots.csv')"
LESSON = notebook(QUESTIONS, "# BEGIN SOLUTION\nsquares = 'SECRET'\n# END SOLUTION")
HAND_IN = notebook(QUESTIONS, "squares = 'Lovelace'")
MODULE = "def count():\n    # BEGIN SOLUTION\n    return 'SECRET'\n    # END SOLUTION\n"


@pytest.fixture
def week3(tmp_path):
    """A teacher's folder after marking. Each student is a Lovelace, and each solution a SECRET."""
    pictured = json.loads(LESSON)
    links = "![A fleet](a%20fleet.png) [Last week](results.csv) [The best](unsigned.ipynb)"
    pictured["cells"].append(nbformat.v4.new_markdown_cell(links))
    own = {"lesson.ipynb": json.dumps(pictured), "helper.py": MODULE, "tools/count.py": MODULE}
    used = {"data/shots.csv": "A1", "a fleet.png": "PNG"}
    private = {
        "answers.txt": "SECRET",
        "data/names.csv": "Lovelace",
        ".private.py": "SECRET",
        "env/pyvenv.cfg": "",
        "marks.csv": "name;total\nLovelace;1",
        "results.csv": "\ufeffstudent,total\nLovelace,1",
        "feedback/Lovelace.html": page("Feedback for Lovelace", []),
        "class.html": page("The class's marks", ["Lovelace"]),
        "Lovelace.ipynb": HAND_IN,
        "Lovelace 9.ipynb": lesson_path(9).read_bytes(),
        "Lovelace.py": "def bot(view, rng): ...",
        "unsigned.py": "def play(): return 'Lovelace'",
        "unsigned.ipynb": notebook("# By Lovelace", "x = 17  # solution"),
        "Lovelace_12345_assignsubmission_file_own.ipynb": notebook("# My own idea"),
        "handed-in/Lovelace/own.py": "",
    }
    return write_files(tmp_path / "week3", own | used | private)


@pytest.fixture
def publish(cdn, tmp_path, monkeypatch, capsys):
    """Runs `seabattle site`, less JupyterLite and the wheels. Returns the teacher's files on the site."""

    def copy_the_files(work, settings):
        shutil.copytree(work / "files", work / "_output/files")

    def no_python(site, source):
        write_files(site, {"seabattle/pyodide/pyodide-lock.json": str(source is None)})
        return {}

    def run(*options, site=tmp_path / "site"):
        assert main(["site", str(site), *map(str, options)]) == 0
        found = {str(path.relative_to(site / "files")): path for path in (site / "files").rglob("*.*")}
        return {name: path.read_text("utf-8") for name, path in found.items() if name not in SHIPPED}

    monkeypatch.setattr("seabattle.launch.site._run_jupyterlite", copy_the_files)
    monkeypatch.setattr("seabattle.launch.site.shipped_notebooks", lambda: [lesson_path(1), lesson_path(9)])
    monkeypatch.setattr("seabattle.launch.site.add_python", no_python)
    return run


def all_of(site):
    return b"".join(bytes(path.relative_to(site)) + path.read_bytes() for path in site.rglob("*.*"))


@pytest.mark.parametrize("options", [[], ["--handout"], ["--with-solutions"]])
def test_a_folder_gives_its_lesson_and_what_that_uses_and_says_so(publish, week3, tmp_path, capsys, options):
    published = publish("--add", week3, *options)
    names = "lesson.ipynb", "helper.py", "tools/count.py", "data/shots.csv", "a fleet.png"
    assert set(published) == {f"week3/{name}" for name in names}
    with_solutions = {name for name, text in published.items() if "SECRET" in text}
    assert with_solutions == {f"week3/{name}" for name in names[:3] if options == ["--with-solutions"]}
    everything = all_of(tmp_path / "site")
    assert b"Lovelace" not in everything and bytes(tmp_path) not in everything
    assert (SOLUTION.encode() in everything) == (options != ["--handout"])
    printed = capsys.readouterr().out.splitlines()
    left_out = "marks.csv", "feedback", "handed-in", "unsigned.ipynb", "data/names.csv", ".private.py"
    assert {f"  {name}" for name in [*published, *(week3 / name for name in left_out)]} <= set(printed)


def test_a_file_goes_if_it_is_named_but_never_marks_or_feedback(publish, week3):
    never = ["marks.csv", "results.csv", "class.html", "feedback", "feedback/Lovelace.html", ".private.py"]
    named = [*never, "Lovelace_12345_assignsubmission_file_own.ipynb", "answers.txt", "data/names.csv"]
    before = publish("--add", week3)
    after = publish(*(f"--add={week3 / name}" for name in named))
    assert set(after) - set(before) == {"week3/answers.txt", "week3/data/names.csv"}


def test_a_folder_that_was_marked_gives_nothing_but_a_handout_goes_whole(publish, week3, tmp_path):
    write_files(tmp_path, {"handed-in/Lovelace.ipynb": HAND_IN, "handed-in-marks/marks.csv": ""})
    assert publish("--add", tmp_path / "handed-in") == {}
    main(["handout", str(tmp_path / "out"), "--lesson=9", f"--lesson={week3 / 'lesson.ipynb'}"])
    assert {"out/lesson.ipynb", f"out/{lesson_path(9).name}"} <= set(publish("--add", tmp_path / "out"))


@pytest.mark.parametrize("way", ["handout", "site", "copy"])
def test_a_students_copy_stays_behind_even_with_solutions_marked(publish, week3, tmp_path, way):
    lesson, out = week3 / "lesson.ipynb", tmp_path / "out"
    main(["handout", str(out), "--lesson", str(lesson)])
    given = {
        "handout": (out / "lesson.ipynb").read_text(),
        "site": publish("--add", lesson, "--with-solutions")["lesson.ipynb"],
        "copy": LESSON,
    }
    work = json.loads(given[way])
    work["cells"].append(nbformat.v4.new_code_cell("by = 'Lovelace'  # SOLUTION"))
    beside = {"original.ipynb": LESSON} if way == "copy" else {}
    folder = write_files(tmp_path / "returned", {"lesson.ipynb": json.dumps(work)} | beside)
    assert publish("--forget", "--add", folder, "--with-solutions") == {}
    assert (
        "Lovelace" in publish("--add", folder / "lesson.ipynb", "--with-solutions")["returned/lesson.ipynb"]
    )


def test_a_named_notebook_brings_its_files_and_a_shared_one_loses_its_solutions(publish, week3):
    (week3 / "next.ipynb").write_text(notebook("import helper"))
    publish("--add", week3 / "next.ipynb")
    published = publish("--add", week3 / "lesson.ipynb", "--with-solutions")
    with_solutions = {name for name, text in published.items() if "SECRET" in text}
    assert with_solutions == {"lesson.ipynb", "tools/count.py"} and "def count" in published["helper.py"]


def test_a_lessons_files_that_stay_are_listed_with_their_own_reasons(publish, tmp_path, capsys):
    code = "open('bowls.csv'), open('darts.csv')\n# FOR STUDENTS: darts.csv"
    lesson = json.loads(notebook(code, "# BEGIN HIDDEN TESTS\nkey = open('key.txt')\n# END HIDDEN TESTS"))
    lesson["cells"].append(nbformat.v4.new_markdown_cell("[The key](key.txt)"))
    tables = dict.fromkeys(["bowls.csv", "darts.csv"], "name,score")
    write_files(tmp_path, {"mine.ipynb": json.dumps(lesson), "key.txt": "SECRET"} | tables)
    assert set(publish("--add", tmp_path / "mine.ipynb")) == {"mine.ipynb", "darts.csv"}
    printed = capsys.readouterr().out.splitlines()
    assert "# FOR STUDENTS: " in printed[printed.index(f"  {tmp_path / 'bowls.csv'}") - 1]
    assert "hidden checks" in printed[printed.index(f"  {tmp_path / 'key.txt'}") - 1]


def test_a_folder_with_no_lesson_lists_its_files_which_go_when_they_are_named(publish, tmp_path, capsys):
    data = write_files(tmp_path / "data", {"games.csv": "player,score"})
    assert publish("--add", data) == {}
    assert f"give it its own --add:\n  {data / 'games.csv'}\n" in capsys.readouterr().out
    assert publish("--add", data / "games.csv") == {"data/games.csv": "player,score"}


def test_a_rebuild_remembers_and_solutions_go_only_where_they_were_asked_for(publish, week3, tmp_path):
    site = tmp_path / "site"
    write_files(tmp_path, {"week2.py": MODULE, "week4.py": MODULE})
    publish("--add", week3, "--handout", "--pyodide", tmp_path)
    publish("--add", tmp_path / "week2.py", "--with-solutions")
    published, built = publish("--add", tmp_path / "week4.py"), all_of(site)
    assert [name for name, text in published.items() if "SECRET" in text] == ["week2.py"]
    assert {"week3/lesson.ipynb", "week4.py"} < set(published) and SOLUTION.encode() not in built
    assert publish() == published
    assert (site / "seabattle/pyodide/pyodide-lock.json").read_text() == "False"
    assert "SECRET" not in publish("--handout")["week2.py"]

    elsewhere = shutil.copytree(site, tmp_path / "clone")
    assert publish(site=elsewhere) == {} and SOLUTION.encode() not in all_of(elsewhere)
    assert publish("--forget") == {} and SOLUTION.encode() in all_of(site)
    assert not (site / "files/week3").exists()


def test_a_rebuild_deletes_and_replaces_only_what_a_build_made(publish, week3, tmp_path, capsys):
    site = write_files(week3 / "site", {".git/HEAD": "mine", "README.md": "mine"})
    publish("--add", week3, site=site)
    mine = dict.fromkeys(["files/slides.pdf", "files/week3/notes.txt", "seabattle/logo.png"], "mine")
    write_files(site, mine)
    assert set(publish("--forget", site=site)) == {"slides.pdf", "week3/notes.txt"}
    write_files(tmp_path, {"slides.pdf": "another"})
    assert "No build made files/slides.pdf" in refusal(capsys, site, "--add", tmp_path / "slides.pdf")
    assert {(site / name).read_text() for name in [*mine, ".git/HEAD", "README.md"]} == {"mine"}


def test_a_remembered_folder_that_is_gone_and_a_clash_of_names_are_refused(publish, week3, tmp_path, capsys):
    site = tmp_path / "site"
    publish("--add", week3 / "helper.py")
    write_files(tmp_path, {"helper.py": ""})
    assert "they have one name" in refusal(capsys, site, "--add", tmp_path / "helper.py")
    assert "needs an --add" in refusal(capsys, site, "--with-solutions")
    (week3 / "helper.py").unlink()
    assert "--forget" in refusal(capsys, site)


@pytest.mark.slow
def test_building_over_a_site_with_no_record_withdraws_what_it_listed(cdn, week3, tmp_path, capsys):
    site, quiz = tmp_path / "my course", tmp_path / "quiz.ipynb"
    earlier = "seabattle/pyodide/pyodide-lock.json", "files/old/marks.csv", "CNAME", ".git/HEAD"
    listing = json.dumps({"content": [{"path": "old/marks.csv"}]})
    write_files(site, dict.fromkeys(earlier, "earlier") | {"api/contents/old/all.json": listing})
    quiz.write_bytes(lesson_path(FIRST_NOTEBOOK).read_bytes())
    kept = "Untitled.ipynb", "lib/a.py", "build/b.py", "dist/c.csv", "jupyter-lite.json"
    uses = notebook("import lib.a, build.b", "open('dist/c.csv'), open('jupyter-lite.json')", MODULE)
    bots = write_files(tmp_path / "bots", dict.fromkeys(kept, "") | {"Untitled.ipynb": uses})

    assert main(["site", str(site), "--add", str(bots), "--add", str(quiz), "--handout"]) == 0
    printed = capsys.readouterr()
    assert printed.err == "" and "Taken off the site:\n  old/marks.csv" in printed.out
    listed = json.loads((site / "api/contents/all.json").read_bytes())["content"]
    assert {each["name"] for each in listed} == SHIPPED | {"bots", "quiz.ipynb"}
    published = {path.relative_to(site / "files").as_posix() for path in (site / "files").rglob("*.*")}
    assert published == SHIPPED | {"quiz.ipynb", *(f"bots/{name}" for name in kept)}
    assert not (site / "api/contents/old").exists()
    assert json.loads((site / "files/quiz.ipynb").read_bytes())["metadata"]["kernelspec"]["name"] == "python"
    assert (site / "CNAME").read_text() == (site / ".git/HEAD").read_text() == "earlier"
    assert SOLUTION in quiz.read_text("utf-8")
    assert not any(SOLUTION in path.read_text() for path in (site / "files").rglob("*.ipynb"))
    assert not any(bytes(tmp_path) in path.read_bytes() for path in site.rglob("*.json"))


def test_a_folder_of_other_files_is_refused_and_left_alone(cdn, tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert "has other files in it" in refusal(capsys, tmp_path)
    assert "Not a directory" in refusal(capsys, tmp_path / "index.html")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"index.html": "mine"}


def test_bad_options_name_their_cause_and_build_nothing(cdn, tmp_path, capsys):
    site, other = tmp_path / "site", tmp_path / "other"
    other.mkdir()
    (other / "broken.ipynb").write_text("[]")
    assert "no such file" in refusal(capsys, site, "--add", tmp_path / "absent.ipynb")
    assert "is not a Jupyter notebook" in refusal(capsys, site, "--add", other)
    assert "could not be fetched" in refusal(capsys, site, "--pyodide", f"{cdn}/absent")
    assert "it has no pyodide.mjs" in refusal(capsys, site, "--pyodide", other)
    assert "numpy" in refusal(capsys, site, "--pyodide", RUNTIME)  # It has the runtime, and no packages.
    (other / "pyodide.mjs").touch()
    (other / "pyodide-lock.json").write_text("<html>")
    assert "is not a lock file" in refusal(capsys, site, "--pyodide", other)
    (other / "pyodide-lock.json").write_text(json.dumps({"info": {"python": "3.12.7"}, "packages": {}}))
    assert f"needs Pyodide {PYODIDE_VERSION}" in refusal(capsys, site, "--pyodide", other)
    assert not site.exists()


def test_the_server_listens_on_loopback_and_names_a_port_that_is_taken(tmp_path):
    with site_server(tmp_path, 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(sb.SeaBattleError, match=f"Port {port} cannot be used"):
            site_server(tmp_path, port)
