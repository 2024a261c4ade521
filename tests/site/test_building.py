import hashlib
import json
import shutil
import socket
import zipfile
from email import message_from_bytes
from io import BytesIO
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import seabattle as sb
from seabattle.launch.cli import main
from seabattle.launch.site import build
from seabattle.launch.site.pyodide import add_python
from seabattle.launch.site.serving import site_server
from seabattle.notebook_files import FIRST_NOTEBOOK, lesson_path, shipped_notebooks
from tests.support.hand_ins import write_files
from tests.support.pyodide import RUNTIME, require_runtime, stock_lock
from tests.support.site import hosted

SOLUTION = "<summary>Solution"


@pytest.fixture
def cdn(monkeypatch):
    """Pyodide's own lock file, served from this computer in the CDN's place."""
    require_runtime()
    with hosted(RUNTIME) as address:
        monkeypatch.setattr("seabattle.launch.site.pyodide.PYODIDE_CDN_URL", address)
        yield address


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(["site", *map(str, arguments)])
    assert ended.value.code == 1
    return capsys.readouterr().err


def test_the_tests_pyodide_is_the_one_that_a_site_uses():
    require_runtime()
    assert json.loads((RUNTIME / "package.json").read_bytes())["version"] == PYODIDE_VERSION


def test_by_default_pyodides_own_packages_meet_every_requirement(cdn, tmp_path):
    python = add_python(tmp_path, None)
    assert python.lacks == []
    assert python.settings["pyodideUrl"] == f"{cdn}/pyodide.mjs"
    stock, wheels = stock_lock()["packages"], {}
    with hosted(tmp_path) as site:
        lock_url = urljoin(f"{site}/", python.settings["loadPyodideOptions"]["lockFileURL"])
        packages = json.load(urlopen(lock_url))["packages"]
        for name, package in packages.items():
            address = urljoin(lock_url, package["file_name"])
            if address.startswith(site):
                content = urlopen(address).read()
                assert hashlib.sha256(content).hexdigest() == package["sha256"]
                wheels[name] = zipfile.ZipFile(BytesIO(content))
    assert packages["pandas"] == stock["pandas"] | {"file_name": f"{cdn}/{stock['pandas']['file_name']}"}
    assert {"matplotlib", "pandas", "pillow", "anywidget"} <= set(packages["seabattle"]["depends"])
    assert not {"loky", "tornado", "ifaddr"} & set(packages["seabattle"]["depends"])
    assert "seabattle/static/seabattle.js" in wheels["seabattle"].namelist()
    for name, wheel in wheels.items():
        assert [each for each in wheel.namelist() if each.endswith((".so", ".pyc"))] == []
        [metadata] = [each for each in wheel.namelist() if each.endswith(".dist-info/METADATA")]
        for need in map(Requirement, message_from_bytes(wheel.read(metadata)).get_all("Requires-Dist", [])):
            if not need.marker and canonicalize_name(need.name) in packages[name]["depends"]:
                assert packages[canonicalize_name(need.name)]["version"] in need.specifier


@pytest.mark.slow
def test_building_again_replaces_the_site_and_keeps_the_hosts_files(cdn, tmp_path, capsys):
    site, bots, quiz = tmp_path / "my course", tmp_path / "bots", tmp_path / "quiz.ipynb"
    for earlier in "seabattle/pyodide/pyodide-lock.json", "files/withdrawn.ipynb", "CNAME", ".git/HEAD":
        (site / earlier).parent.mkdir(parents=True, exist_ok=True)
        (site / earlier).write_text("earlier")
    bots.mkdir()
    (bots / "mine.py").write_text("# A bot")
    (bots / ".private").write_text("not for the class")
    quiz.write_bytes(lesson_path(FIRST_NOTEBOOK).read_bytes())

    kept = "Untitled.ipynb", "lib/a.py", "build/b.py", "dist/c.csv", "jupyter-lite.json"
    write_files(bots, dict.fromkeys(kept, "") | {"Untitled.ipynb": quiz.read_bytes()})

    assert main(["site", str(site), "--add", str(bots), "--add", str(quiz), "--handout"]) == 0
    printed = capsys.readouterr()
    assert printed.err == "" and str(bots / ".private") in printed.out
    listed = json.loads((site / "api/contents/all.json").read_bytes())["content"]
    shipped = {path.name for path in shipped_notebooks()}
    assert {each["name"] for each in listed} == shipped | {"bots", "quiz.ipynb"}
    published = {path.relative_to(site / "files").as_posix() for path in (site / "files").rglob("*.*")}
    assert published == shipped | {"quiz.ipynb", *(f"bots/{name}" for name in (*kept, "mine.py"))}
    assert json.loads((site / "files/quiz.ipynb").read_bytes())["metadata"]["kernelspec"]["name"] == "python"
    assert (site / "CNAME").read_text() == (site / ".git/HEAD").read_text() == "earlier"
    assert SOLUTION in quiz.read_text("utf-8")
    assert not any(SOLUTION in path.read_text() for path in (site / "files").rglob("*.ipynb"))


def test_a_fresh_clone_inside_an_added_folder_takes_the_site_and_is_not_put_inside_it(
    cdn, tmp_path, monkeypatch
):
    def copy_the_files(work, settings):
        shutil.copytree(work / "files", work / "_output/files")

    monkeypatch.setattr(build, "_run_jupyterlite", copy_the_files)
    course = write_files(tmp_path / "course", {"site/.git/HEAD": "", "site/README.md": "", "notes.txt": ""})
    write_files(course, {"env/pyvenv.cfg": "", "last year/seabattle/pyodide/pyodide-lock.json": ""})
    left_out = build.build_site(course / "site", added=[course]).left_out
    assert [path.name for path in left_out] == ["env", "last year", "site"]
    assert [path.name for path in (course / "site/files/course").iterdir()] == ["notes.txt"]
    assert SOLUTION in (course / "site/files" / FIRST_NOTEBOOK).read_text()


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
    assert "broken.ipynb cannot be added" in refusal(capsys, site, "--add", other)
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
