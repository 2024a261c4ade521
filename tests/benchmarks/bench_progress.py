"""The levels' lines in Progress, how often six hunts place each level rightly, and what mistakes cost."""

import os

import numpy as np

from seabattle.notebook.progress import level_of
from seabattle.sea.chance import margin
from tests.support.hunts import reviewed_hunts

SCALE = float(os.environ.get("SCALE", 1))
HUNTS = {"easy": 30, "medium": 60, "hard": 100, "expert": 100}
rng, lines = np.random.default_rng(0), {}
for level, count in HUNTS.items():
    reviews = reviewed_hunts(level, range(round(SCALE * count)))
    skills = np.array([review.skill for review in reviews])
    costs = [sum(review._costs().values()) for review in reviews]
    lines[level] = round(float(skills.mean()), 3)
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
