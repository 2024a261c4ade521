"""Finds Expert's hiding strategy, and writes it to the package. It takes about 20 minutes on two cores.

It wants Hard to need as many shots as possible, while no shooter in a range does better than a floor. Each
step deals fleets from the current strategy, lets every shooter sink them, and regresses the shots on the
classes of placement used. The weights then move toward those that lasted: a natural policy gradient. The
price put on the most dangerous shooter rises whenever it gets under the floor.
"""

import json
from pathlib import Path

import numpy as np
from loky import get_reusable_executor

import seabattle as sb
from seabattle.sea.board import Floats, placements
from seabattle.sea.dealing import deal
from seabattle.sea_battle import expert
from seabattle.sea_battle.bots import Bot, sink
from seabattle.sea_battle.odds.position import position_of

RULES = sb.SEA_BATTLE
TABLE, CLASS_OF = placements(RULES), expert.placement_classes(RULES)
COVERS = TABLE.covers.astype(np.float64)
# Exact odds save about a shot more than these quick shooters, so this floor keeps those above 37.
FLOOR = 38.1
STEPS, STEP_SIZE, GAMES, CHUNK = 14, 0.1, 3000, 100


def weighting(hiders_weights: Floats) -> Bot:
    """Hard's counting, one ship at a time, with a weight on each placement."""

    def shoot(view: sb.View, rng: np.random.Generator) -> sb.Square:
        position = position_of(view)
        weights = position.allowed * hiders_weights
        for length in set(position.lengths):
            own = TABLE.of_length[length]
            weights[own] *= position.lengths.count(length) / weights[own].sum()
        if position.covered:
            weights *= COVERS[:, position.covered].sum(axis=1)
        scores = (weights @ COVERS) * (view.grid.ravel() == 0) * rng.uniform(1, 1.0001, view.grid.size)
        return sb.Square(*divmod(int(scores.argmax()), RULES.cols))

    return shoot


RIM, CORNERS = 1 + 2.0 * (TABLE.side_gap == 0), 1 + 3.0 * (TABLE.side_gap + TABLE.end_gap == 0)


def play(log_weights: Floats, seed: tuple[int, int]) -> tuple[Floats, Floats]:
    """For each fleet, its ships in each class, and the shots taken by Hard and by each of the others."""
    rng, hiders_weights = np.random.default_rng(seed), np.exp(log_weights[CLASS_OF])
    shooters = sb.bots.hard, weighting(RIM), weighting(CORNERS), weighting(hiders_weights)
    fleets = [sb.Layout(RULES, tuple(deal(RULES, rng, hiders_weights))) for _ in range(CHUNK)]
    used = [
        np.bincount(CLASS_OF[list(map(TABLE.index, fleet))], minlength=len(log_weights)) for fleet in fleets
    ]
    shots = [[len(sink(shooter, RULES, fleet, rng).history) for shooter in shooters] for fleet in fleets]
    return np.array(used), np.array(shots)


def search() -> Floats:
    pool = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})
    path, price = [np.zeros(np.prod(expert.CLASSES))], 1.0
    for step in range(STEPS):
        chunks = [pool.submit(play, path[-1], (step, chunk)) for chunk in range(GAMES // CHUNK)]
        used, shots = (
            np.concatenate(part) for part in zip(*(chunk.result() for chunk in chunks), strict=True)
        )
        means = shots.mean(axis=0)
        keenest = 1 + means[1:].argmin()
        price = max(price + 0.5 * (FLOOR - means[keenest]), 0)
        gain = (shots[:, 0] + price * shots[:, keenest]) / (1 + price)
        used = used - used.mean(axis=0)
        effects = np.linalg.solve(used.T @ used + 30 * np.eye(used.shape[1]), used.T @ gain)
        path.append(path[-1] + STEP_SIZE * (1 + price) * effects)
        print(f"step {step}: Hard, rim, corners, informed {means.round(2)}; price {price:.2f}", flush=True)
    return np.mean(path[STEPS // 2 :], axis=0)


if __name__ == "__main__":
    found = search().reshape(expert.CLASSES).round(2).tolist()
    Path(expert.__file__).with_name("hiding.json").write_text(json.dumps(found) + "\n", encoding="utf-8")
