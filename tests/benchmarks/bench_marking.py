"""How long the probability lesson takes to mark, and how that compares with another checkout of seabattle.

python -m tests.benchmarks.bench_marking [OTHER_CHECKOUT] [--students N] [--rounds N]
"""

import csv
import resource
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.timing import timed
from tests.support.lessons import filled_in, save

parser = ArgumentParser(description=__doc__)
parser.add_argument("other", nargs="?", type=Path, help="with its own .venv")
parser.add_argument("--students", type=int, default=30)
parser.add_argument("--rounds", type=int, default=1)
options = parser.parse_args()
pythons = [sys.executable, *([options.other.resolve() / ".venv/bin/python"] if options.other else [])]


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def seconds_for(python, students):
    """By the clock, and of processor time, which includes the workers' and the kernels'."""
    with TemporaryDirectory() as folder:
        for number in range(students):
            save(filled_in(9), Path(folder, "in", f"student {number}.ipynb"))
        command = [python, "-m", "seabattle", "mark", "in", "--workers=2", "--time-limit=600"]
        before = processor_seconds()
        clock = timed(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        with Path(folder, "in-marks/marks.csv").open(encoding="utf-8-sig") as file:
            assert [row["total"] for row in csv.DictReader(file)] == ["5"] * students
    return clock, processor_seconds() - before


for python in pythons:
    seconds_for(python, 1)  # This fills the disk's cache.
# The checkouts take turns, so that a busy machine slows both alike.
rounds = np.array(
    [[seconds_for(python, options.students) for python in pythons] for _ in range(options.rounds)]
)
clock, processor = np.median(rounds[:, 0], axis=0)
print(f"{options.students} hand-ins on two cores: {clock:.0f} s, and {processor:.0f} s of processor time")
if options.other:
    for clock, processor in rounds[:, 0] / rounds[:, 1]:
        print(f"times as long as the other checkout: {clock:.2f}, and {processor:.2f} in processor time")
