"""Thirty games of Armada at once from one process, now and at the first release, in turn."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import in_ms

BASELINE, TURNS = "9cf8116", 2
ROOT = Path(__file__).parents[2]


def replies(source):
    script = Path(__file__).with_name("time_link.py")
    printed = subprocess.check_output([sys.executable, script], env=os.environ | {"PYTHONPATH": str(source)})
    return json.loads(printed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", BASELINE, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sources = {BASELINE: Path(folder, "src"), "now": ROOT / "src"}
        runs = [{name: replies(source) for name, source in sources.items()} for _ in range(TURNS)]
    slow = {}
    for name in sources:
        seconds = np.concatenate([run[name]["seconds"] for run in runs])
        slow[name] = np.percentile(seconds, 95)
        whole = sum(run[name]["whole"] for run in runs)
        print(f"{name}: {len(seconds):,} replies, {in_ms(seconds)}; {whole} games stored with every order")
    print(f"95th percentile: {slow['now'] / slow[BASELINE]:.2f} times that of {BASELINE}")
