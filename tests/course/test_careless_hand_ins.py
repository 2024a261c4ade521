"""One table of careless hand-ins, each both marked and entered in a tournament.

Every hand-in is the same notebook, with one careless cell above a right answer and a bot.
"""

import signal
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple
from uuid import uuid4

import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

import seabattle as sb
from seabattle.launch.cli import main
from tests.support.lessons import save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Confinement is tested on Linux only.")

SMALL = sb.Rules(rows=4, cols=4, fleet=[3, 2])
SECRET = "hunter2-" + uuid4().hex
ONLY_ITS_FILES, NO_NETWORK = "only the files in its own folder", "may not use the network"
CHECK = """
from seabattle.course import exercise, expect_number

@exercise
def careless(answer): expect_number(answer, -1)

@exercise
def sound(answer): expect_number(answer, 17)
"""


class Careless(NamedTuple):
    code: str
    """It sets `end`, the index of the square that its bot fires at, to -1."""
    reason: str = ""
    """Why that fails. With no reason, it is harmless and works."""


CACHING = """
import os
if not os.path.exists("model.json"):
    open("model.json", "w").write("{}")
end = int(open("model.json").read()) {}
"""
TABLE = {
    "bob": Careless("end = int(open('data/end.txt').read())"),
    "caches_0": Careless(CACHING.format(0, "- 1")),
    "caches_1": Careless(CACHING.format(-1, "")),
    "clears_csv": Careless("import glob, os\nfor name in glob.glob('*.csv'): os.remove(name)\nend = -1"),
    "deletes": Careless("import os\nend = os.remove('TEACHER/marks.csv') or -1", ONLY_ITS_FILES),
    "overwrites": Careless("end = -open('TEACHER/in/bob/data/end.txt', 'w').write('0')", ONLY_ITS_FILES),
    "reads_solutions": Careless("end = print(open('TEACHER/lesson.ipynb').read()) or -1", ONLY_ITS_FILES),
    "borrows": Careless(
        "import sys\nsys.path.append('TEACHER/in/bob')\nfrom bobs import end", "No module named"
    ),
    "downloads": Careless(
        "import socket\nend = socket.create_connection(('127.0.0.1', PORT)) and -1", NO_NETWORK
    ),
    "env": Careless("found = %env\nprint(found)\nend = 0 if 'PASSWORD' in found else -1"),
    "installs": Careless(
        "%pip install --no-index --target TEACHER/packages extra-1-py3-none-any.whl\nend = -1"
    ),
    "shell": Careless("!rm TEACHER/marks.csv\n!echo 1 > one\nfiles = !ls\nend = -files.count('one')"),
    "greedy": Careless("end = bytearray(3 * 2**30)[0] - 1", "2 GB"),
    "spawns": Careless(
        "import subprocess\nsubprocess.Popen(['sh', '-c', 'sleep 600; :', 'TEACHER'])\nend = -1"
    ),
}


def notebook(first, second):
    cells = [CHECK, f"{first}\ncareless(end)", f"{second}\nsound(squares)"]
    cells.append("def bot(view, rng):\n    return view.unfired[end]")
    return new_notebook(cells=[new_code_cell(code, id=f"c{at}") for at, code in enumerate(cells)])


def set_up(teacher, table, port=0):
    """The teacher's folder, with the hand-ins in `in`. Returns the lesson."""
    for name, (code, _) in table.items():
        code = code.replace("TEACHER", str(teacher)).replace("PORT", str(port))
        save(notebook(code, "squares = 17"), teacher / "in" / name / "work.ipynb")
    (teacher / "marks.csv").write_text("last week's marks")
    (teacher / "packages").mkdir()
    if "bob" in table:
        (teacher / "in/bob/data").mkdir()
        (teacher / "in/bob/data/end.txt").write_text("-1")
        (teacher / "in/bob/bobs.py").write_text("end = -1")
    if "installs" in table:
        with zipfile.ZipFile(teacher / "in/installs/extra-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr("extra.py", "")
            wheel.writestr("extra-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
            wheel.writestr("extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr("extra-1.dist-info/RECORD", "")
    return save(notebook("end = -1  # SOLUTION", "squares = 17  # SOLUTION"), teacher / "lesson.ipynb")


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def children_of(teacher):
    """The processes that `spawns` started, which have the teacher's folder as their last argument."""
    return [
        each
        for each in psutil.process_iter(["cmdline"])
        if (each.info["cmdline"] or [])[-1:] == [str(teacher)]
    ]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def nothing_outside_is_touched(teacher):
    """Sets the whole table up in the teacher's working folder, and yields the lesson."""
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        lesson = set_up(teacher, TABLE, server.getsockname()[1])
        patch.chdir(teacher)
        patch.setenv("PASSWORD", SECRET)
        before = contents(teacher)
        yield lesson
        assert contents(teacher) == before
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    eventually(lambda: not children_of(teacher))


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    with nothing_outside_is_touched(tmp_path_factory.mktemp("teacher")) as lesson:
        return sb.mark("in", lesson=lesson, time_limit=120)


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    with nothing_outside_is_touched(tmp_path_factory.mktemp("teacher")):
        return sb.tournament("in", rules=SMALL, games=4, seed=0, setup_limit=120).table


@pytest.mark.parametrize("name", TABLE)
def test_in_marking_a_blocked_call_costs_its_own_exercise_and_nothing_else(marks, name):
    first, second = marks.reasons[marks.reasons.student == name].itertuples()
    assert TABLE[name].reason in first.reason
    assert (first.passed, second.passed) == (not TABLE[name].reason, True), first.reason


@pytest.mark.parametrize("name", TABLE)
def test_in_a_tournament_a_blocked_call_costs_only_that_bot(ranking, name):
    row = ranking.loc[name]
    if TABLE[name].reason:
        assert TABLE[name].reason in row.reason
    else:
        alone = sb.simulate(lambda view, rng: view.unfired[-1], rules=SMALL, games=4, seed=0)
        assert (row.reason, row.shots) == ("", alone.shots.mean())


def test_feedback_shows_what_was_blocked_and_no_secret(marks):
    text = {name: BeautifulSoup(page, "html.parser").text for name, page in marks.feedback.items()}
    assert "'HOME'" in text["env"] and SECRET not in text["env"]
    assert "# SOLUTION" not in text["reads_solutions"]
    assert "Permission denied" in text["installs"]


def test_where_nothing_can_be_confined_only_trusted_notebooks_run(tmp_path, monkeypatch, capsys):
    lesson = set_up(tmp_path, {"deletes": TABLE["deletes"]})
    command = ["mark", str(tmp_path / "in"), "--lesson", str(lesson), "--time-limit", "120"]
    monkeypatch.setitem(sys.modules, "nono_py", None)
    with pytest.raises(SystemExit, match="1"):
        main(command)
    assert "--trust" in capsys.readouterr().err
    assert (tmp_path / "marks.csv").exists()
    assert main([*command, "--trust"]) == 0
    assert not (tmp_path / "marks.csv").exists()


@pytest.mark.slow
def test_marking_is_confined_on_dask_too(tmp_path):
    from distributed import Client

    lesson = set_up(tmp_path, {name: TABLE[name] for name in ("bob", "deletes")})
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1") as client:
        marks = sb.mark(tmp_path / "in", lesson=lesson, time_limit=120, executor=client.get_executor())
    assert marks.table.total.to_dict() == {"bob": 2, "deletes": 1}
    assert (tmp_path / "marks.csv").exists()


@pytest.mark.slow
def test_an_interrupt_of_marking_leaves_no_process(tmp_path):
    lesson = set_up(tmp_path, {"waits": Careless(f"{TABLE['spawns'].code}\nimport time\ntime.sleep(600)")})
    command = ["mark", tmp_path / "in", "--lesson", lesson, "--time-limit", "600"]
    # A shell starts its background jobs with interrupts ignored, and their children inherit that.
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [sys.executable, "-m", "seabattle", *command], preexec_fn=heed_interrupts
    ) as marking:
        try:
            eventually(lambda: children_of(tmp_path))
            started = psutil.Process(marking.pid).children(recursive=True)
        finally:
            marking.send_signal(signal.SIGINT)
        marking.wait(60)
    eventually(lambda: not any(map(is_running, started)))


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
