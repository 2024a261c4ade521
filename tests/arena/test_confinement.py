"""What a confined command can and cannot do."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import seabattle as sb
from seabattle.arena.confinement import start_confined, why_blocked

TRY_EACH = """
import json, os, socket, subprocess, sys
def outcome(code):
    try:
        return repr(eval(code))
    except BaseException as error:
        return f"{type(error).__name__}: {error}"
print(json.dumps([outcome(code) for code in sys.argv[1:]]))
"""


def outcomes(folder, *expressions, **options):
    folder.mkdir()
    command = [sys.executable, "-c", TRY_EACH, *expressions]
    with start_confined(command, folder, stdout=subprocess.PIPE, stderr=None, **options) as group:
        return json.loads(group.process.stdout.readline())


def test_a_command_has_its_folder_and_python_and_nothing_else(tmp_path, monkeypatch):
    marks = tmp_path / "marks.csv"
    marks.write_text("kept")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PASSWORD", "secret")
    lesson = next((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        expected = {
            "open('own', 'w').write('abc')": "3",
            "open(os.path.expanduser('~/own'), 'w').write('abc')": "3",
            "subprocess.check_output('ls', shell=True)": r"b'own\n'",
            "__import__('seabattle').SEA_BATTLE.shape": "(10, 10)",
            "os.environ.get('PASSWORD')": "None",
            f"open({str(marks)!r}).read()": "only the files in its own folder",
            f"os.remove({str(marks)!r})": "only the files in its own folder",
            f"os.truncate({str(marks)!r}, 0)": "only the files in its own folder",
            f"open({str(lesson)!r}).read()": "only the files in its own folder",
            f"socket.create_connection({server.getsockname()})": "may not use the network",
            "socket.socket(type=socket.SOCK_DGRAM)": "may not use the network",
            "len(bytearray(3 * 2**30))": "at most 2 GB",
        }
        found = outcomes(tmp_path / "work", *expected)
    for wanted, outcome in zip(expected.values(), found, strict=True):
        assert wanted in (why_blocked(outcome) or outcome)
    assert marks.read_text() == "kept"
    assert not (tmp_path / "work").exists()


def test_the_lessons_in_an_installed_package_cannot_be_read(tmp_path):
    package = tmp_path / "site-packages" / "seabattle"
    shutil.copytree(Path(sb.__file__).parent, package)
    (package / "notebooks").mkdir()
    (package / "notebooks" / "lesson.ipynb").write_text("solutions")
    (package.parent / "neighbour.py").write_text("answer = 42")
    (tmp_path / "work").mkdir()
    attempts = [
        "__import__('neighbour').answer",
        "os.path.realpath(__import__('seabattle').__file__)",
        f"open({str(package / 'notebooks' / 'lesson.ipynb')!r}).read()",
    ]
    program = (
        "import sys, pathlib; from seabattle.arena.confinement import start_confined; "
        "start_confined(sys.argv[1:], pathlib.Path('work').resolve(), stdout=None).process.wait()"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program, sys.executable, "-c", TRY_EACH, *attempts],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(package.parent)},
    )
    neighbour, imported, lesson = json.loads(printed)
    assert (neighbour, imported) == ("42", repr(str(package / "__init__.py")))
    assert lesson.startswith("PermissionError")


def test_no_child_outlives_the_command(tmp_path):
    [child] = outcomes(tmp_path / "work", "subprocess.Popen(['sleep', '100']).pid")
    if psutil.pid_exists(int(child)):
        psutil.wait_procs([process := psutil.Process(int(child))], timeout=2)
        assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_a_system_that_cannot_confine_runs_only_what_is_trusted(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nono_py", None)
    with pytest.raises(sb.SeaBattleError, match=r"needs Linux or macOS.*--trust"):
        outcomes(tmp_path / "refused", "1")
    assert outcomes(tmp_path / "trusted", "1 + 1", trust=True) == ["2"]
