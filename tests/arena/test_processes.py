"""Bots that hang, fork or outlive their welcome. No test here needs anything to be quick."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import seabattle as sb
from seabattle.arena.workers import runner_for

GOOD = "def bot(view, rng):\n    return view.unfired[0]"
# Each process that it starts leaves a file named after its id, outside its own folder. So it must be trusted.
FORKING = """
import os, pathlib, time

NOTES = pathlib.Path("NOTES_FOLDER")

def note():
    (NOTES / f"{{os.getpid()}}.pid").touch()

def bot(view, rng):
    if not view.history:
        note()
        if (child := os.fork()) == 0:
            note()
            time.sleep(3600)
        while not (NOTES / f"{{child}}.pid").exists():
            time.sleep(0.01)
    else:
        {then}
    return view.unfired[0]
"""
POOL = """
import multiprocessing

def score(square):
    return -sum(square)

pool = multiprocessing.get_context("fork").Pool(2)

def bot(view, rng):
    return max(zip(pool.map(score, view.unfired), view.unfired))[1]
"""
SMALL = sb.Rules(rows=4, cols=4, fleet=[3, 2])


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def noted(folder):
    return [int(file.stem) for file in folder.glob("*.pid")]


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def write(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source.replace("NOTES_FOLDER", str(folder)))


@pytest.mark.slow
@pytest.mark.parametrize("place", ["workers", "dask"])
def test_bots_that_fork_or_never_return_stop_nobody_and_leave_nothing(tmp_path, request, place):
    write(
        tmp_path,
        good=GOOD,
        pool=POOL,
        leaves_a_child=FORKING.format(then="pass"),
        twin="import os\ndef bot(view, rng):\n    os.fork()\n    return view.unfired[0]",
        dies=FORKING.format(then="os._exit(1)"),
        hangs=FORKING.format(then="time.sleep(3600)"),
        stuck_in_c=FORKING.format(then="sum(range(10**15))"),
    )
    where = {"executor": request.getfixturevalue("cluster")} if place == "dask" else {"workers": 2}
    result = sb.tournament(tmp_path, rules=SMALL, games=2, trust=True, **where)
    assert result.complete and {name: why for name, why in result.table.reason.items() if why} == {
        "dies": "dies ended its process.",
        "hangs": "hangs took longer than the limit of 1 s for a move.",
        "stuck_in_c": "stuck_in_c took longer than the limit of 1 s for a move.",
    }
    assert len(noted(tmp_path)) == 9
    eventually(lambda: not any(map(is_running, noted(tmp_path))))


def test_a_worker_leaves_no_temporary_file_of_its_jobs():
    with runner_for(1, None) as runner:
        left = Path(runner.submit(lambda _: tempfile.mkdtemp()).result())
        assert left.exists()
    assert not left.exists()


def test_a_load_that_never_ends_is_not_called_a_slow_move(tmp_path):
    write(tmp_path, waits="import time\ntime.sleep(3600)\n" + GOOD)
    [failure] = sb.check_bot(tmp_path / "waits.py", setup_limit=0.1).failures
    assert failure.reason == "does not load: it took longer than the limit of 0.1 s for setting up."


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_ending_the_parent_ends_every_process(tmp_path, ending):
    write(tmp_path, good=GOOD, stuck=FORKING.format(then="sum(range(10**15))"))
    command = [sys.executable, "-m", "seabattle", "tournament", tmp_path, "--time-limit=3600", "--games=1"]
    command.append("--trust")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as parent:
        try:
            eventually(lambda: len(noted(tmp_path)) == 2)
            family = [child.pid for child in psutil.Process(parent.pid).children(recursive=True)]
        finally:
            getattr(parent, ending)()
    assert set(noted(tmp_path)) < set(family)
    eventually(lambda: not any(map(is_running, family)))


def test_an_executor_is_left_with_no_processes():
    before = set(psutil.Process().children())
    with ThreadPoolExecutor(1) as pool:
        assert sb.tournament({"a": sb.bots.easy, "b": sb.bots.easy}, games=1, executor=pool).complete
    eventually(lambda: set(psutil.Process().children()) <= before)


def test_a_worker_that_cannot_start_is_blamed_on_no_bot(tmp_path, monkeypatch):
    tournament = sb.tournament
    write(tmp_path, numpy="raise ImportError('a broken installation')")
    monkeypatch.syspath_prepend(tmp_path)
    result = tournament({"a": sb.bots.easy, "b": sb.bots.easy}, games=1, workers=1)
    assert not result.complete and "No bot is to blame" in result.notes[0]
    assert "a broken installation" in result.notes[0]
