"""The levels' lines in Progress, how often six hunts place each level rightly, and what mistakes cost.

Name levels on the command line to measure only those.
"""

import sys

import numpy as np

from seabattle.notebook.progress import level_of
from seabattle.sea.chance import margin
from tests.support.hunts import reviewed_hunts

HUNTS = {"easy": 30, "medium": 60, "hard": 100, "expert": 100}
lines = {}
for level in sys.argv[1:] or HUNTS:
    reviews = reviewed_hunts(level, range(HUNTS[level]))
    skills = np.array([review.skill for review in reviews])
    costs = [sum(review._costs().values()) for review in reviews]
    lines[level] = round(float(skills.mean()), 3)
    rng = np.random.default_rng(0)
    placed = {
        hunts: np.mean([level_of(mean) == level for mean in rng.choice(skills, (10_000, hunts)).mean(axis=1)])
        for hunts in (1, 6, 10)
    }
    print(
        f"{level}, {len(reviews)} hunts: skill {skills.mean():.1%} ± {100 * margin(skills):.1f}, "
        f"mistakes cost {np.mean(costs):.1f} ± {margin(costs):.1f} shots, placed at its own level by",
        ", ".join(f"{hunts} resampled hunts {share:.1%}" for hunts, share in placed.items()),
        flush=True,
    )
print(f"LEVEL_SKILLS = {lines}")
