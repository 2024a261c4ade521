"""How long 30 students' `.py` bots take, and how that compares with another checkout of seabattle.

python -m tests.benchmarks.bench_tournament [OTHER_CHECKOUT] [--games N] [--rounds N]
"""

import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from tests.benchmarks.timing import timed

HUNTER = """
def bot(view, rng):
    beside = [near for hit in sorted(view.hits) for near in view.rules.around(hit) if near in view.unfired]
    options = beside or view.unfired[::{stride}]
    return options[rng.integers(len(options))]
"""

parser = ArgumentParser(description=__doc__)
parser.add_argument("other", nargs="?", type=Path, help="with its own .venv")
parser.add_argument("--games", type=int, default=200)
parser.add_argument("--rounds", type=int, default=3)
options = parser.parse_args()
checkouts = [Path(__file__).parents[2], *([options.other.resolve()] if options.other else [])]


def seconds_in(checkout, folder):
    python = sys.executable if checkout == checkouts[0] else checkout / ".venv/bin/python"
    command = [python, "-m", "seabattle", "tournament", folder, f"--games={options.games}", "--seed=0"]
    return timed(subprocess.run, [*command, "--workers=2"], check=True, capture_output=True)


with tempfile.TemporaryDirectory() as folder:
    for number in range(30):
        Path(folder, f"student{number}.py").write_text(HUNTER.format(stride=number % 3 + 1))
    # The checkouts take turns, so that a busy machine slows both alike.
    rounds = [[seconds_in(checkout, folder) for checkout in checkouts] for _ in range(options.rounds)]
print(f"30 hand-ins on {options.games} layouts: {median(each[0] for each in rounds):.1f} s")
if options.other:
    print("times as long as the other checkout:", *(f"{here / other:.2f}" for here, other in rounds))
