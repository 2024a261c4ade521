"""Slow work when a whole class asks at once. Each part has a fresh process; name parts to run only those."""

import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np

import seabattle as sb
from seabattle import armada
from seabattle.sea_battle.bots import sink
from seabattle.sea_battle.odds import layout_counts
from tests.benchmarks.timing import in_ms, timed
from tests.support.pages import press

RULES, BOTS = sb.SEA_BATTLE, (sb.bots.easy, sb.bots.medium, sb.bots.hard)


def wait_for(condition, seconds=0.05):
    while not condition():
        time.sleep(seconds)


def hunt(students=30):
    """As in a room, all hunt one fleet. A third fire as each of Easy, Medium and Hard."""
    rng, rival = np.random.default_rng(0), sb.SeaBattle(level="easy", pace="instant", seed=0)
    fleet = sb.Layout.random(RULES, rng)
    finals = [sink(BOTS[n % 3], RULES, fleet, rng) for n in range(students)]
    hunts = [sb.Hunt(layout=fleet) for _ in finals]
    for w, final in zip(hunts, finals, strict=True):
        for shot in final.history[:-1]:
            press(w, "fire", square=str(shot.square))

    def reply():
        """From when the click was due, so that the wait for the interpreter counts."""
        if rival.game.over or rival.state["phase"] == "setup":
            rival.new_game()
            rival.start()
        square, due = str(rival.view.unfired[0]), time.perf_counter() + 0.1
        time.sleep(0.1)
        press(rival, "fire", square=square)
        return time.perf_counter() - due

    start = time.process_time()
    idle, busy = [reply() for _ in range(60)], []
    cpu_of_a_reply, start = (time.process_time() - start) / len(idle), time.process_time()
    for w, final in zip(hunts, finals, strict=True):
        press(w, "fire", square=str(final.history[-1].square))
    while not all(w.state["record"]["shared"] for w in hunts):
        busy.append(reply())
    cpu = time.process_time() - start - cpu_of_a_reply * len(busy)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{students} students see their skill after {cpu:.1f} s of CPU, in {megabytes:.0f} MB")
    layout_counts._graphs.clear()
    for kernel in "a fresh kernel (target 2)", "a kernel that has its graphs":
        start = time.process_time()
        for final in finals:
            for number in range(len(final.history)):
                sb.exact_map(final.before(number))
        print(f"  {cpu / (time.process_time() - start):.2f} times the bare exact maps in {kernel}")
    ratio = np.percentile(busy, 95) / np.percentile(idle, 95)
    print(f"  replies when idle: {in_ms(idle)}\n  replies meanwhile: {in_ms(busy)}")
    print(f"  {ratio:.1f} times at the 95th percentile (target 3)")


def armadas(games=15, rounds=8):
    """Against Expert, with the forecast on: one after another, and then other games a round at a time."""

    def play_round(w, rng):
        if not w.game.over:
            w.send_orders(armada.bots.medium(w.view, rng))
            armada.forecast(w.view), armada.forecast(w.view, own=True)

    def cpu_seconds(seeds):
        tables = [(sb.Armada(level="expert", seed=seed), np.random.default_rng(seed)) for seed in seeds]
        for w, _ in tables:
            w.start()
        start = time.process_time()
        for _ in range(rounds):
            for table in tables:
                play_round(*table)
        return time.process_time() - start

    cpu_seconds([2 * games])
    alone = sum(cpu_seconds([seed]) for seed in range(games))
    together = cpu_seconds(range(games, 2 * games))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"a game of Armada among {games}: {together / alone:.2f} times alone (target 1.5), {megabytes:.0f} MB"
    )


def review():
    """A map here is the empty board's, which is the first that a review needs."""
    for name, rules in ("standard", RULES), ("Russian", sb.RUSSIAN):
        sb.exact_map(sb.View(rules))
        one_map, firsts = np.median([timed(sb.exact_map, sb.View(rules)) for _ in range(3)]), []
        for seed in range(5):
            replay = sb.watch(sb.bots.easy, sb.bots.easy, rules=rules, seed=seed)
            start = time.perf_counter()
            press(replay, "hello")
            wait_for(lambda w=replay: "grades" in w.state["review"], 0.002)
            firsts.append(time.perf_counter() - start)
            replay.close()
            time.sleep(1)
        print(f"{name} review's first grades: after {np.median(firsts) / one_map:.1f} exact maps (target 5)")


PARTS = {"hunt": hunt, "armada": armadas, "review": review, "hunt200": lambda: hunt(200)}

if len(sys.argv) == 2:
    with tempfile.TemporaryDirectory() as home:
        os.environ["SEABATTLE_HOME"] = home
        PARTS[sys.argv[1]]()
else:
    for part in sys.argv[1:] or PARTS:
        subprocess.run([sys.executable, "-m", __spec__.name, part], check=True)
