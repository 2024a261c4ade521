"""A browser's Python, imitated: no threads, no processes, and no pandas."""

import random
import subprocess
import sys

import pytest

import seabattle as sb
from seabattle import armada

LIKE_PYODIDE = """
import _thread, os, subprocess, sys, threading
import numpy

def refuse(*arguments, **options):
    raise RuntimeError("not in a browser")

threading.Thread.start = _thread.start_new_thread = subprocess.Popen.__init__ = os.fork = refuse
sys.modules.update(dict.fromkeys("nono_py pandas matplotlib faulthandler mmap _multiprocessing".split()))
sys.platform = "emscripten"
import seabattle as sb

def chatty(view, rng):
    print("thinking")
    return view.unfired[0]

bots = {"hard": sb.bots.hard, "chatty": chatty, "leaver": lambda view, rng: sys.exit(3)}
result = sb.tournament(bots, games=4)
print(result, result._repr_html_(), sb.check_bot(chatty), sep="\\n")
"""


def test_it_needs_nothing_that_a_browser_lacks_and_says_what_it_cannot_guard_against():
    ran = subprocess.run([sys.executable, "-c", LIKE_PYODIDE], capture_output=True, text=True)
    assert ran.stderr == "" or "game/s" in ran.stderr
    assert "3 bots, 4 layouts" in ran.stdout and "leaver exited with 3" in ran.stdout
    assert "legal moves in all" in ran.stdout and "thinking" not in ran.stdout
    assert ran.stdout.count("never returns") == 3


@pytest.mark.parametrize(
    ("rules", "bots"),
    [
        (sb.SEA_BATTLE, {"easy": sb.bots.easy, "dice": lambda view, rng: random.choice(view.unfired)}),
        (armada.RULES, {"easy": armada.bots.easy, "idle": lambda view, rng: []}),
    ],
)
def test_the_result_is_that_of_workers_and_the_notebooks_random_numbers_are_kept(here, rules, bots):
    apart, state = sb.tournament(bots, rules=rules, games=4, workers=1), random.getstate()
    inside = here(sb.tournament, bots, rules=rules, games=4)
    assert inside.table.equals(apart.table) and random.getstate() == state
    assert apart.notes == () and "never returns" in inside.notes[0]


def test_an_interrupt_is_the_users_and_no_fault_of_the_bots(here):
    def interrupted(view, rng):
        raise KeyboardInterrupt

    result = here(sb.tournament, {"easy": sb.bots.easy, "other": interrupted}, games=2)
    assert not result.complete and result.table.forfeits.sum() == 0 and "Stopped short" in repr(result)
    assert result.head_to_head.isna().all(axis=None)
