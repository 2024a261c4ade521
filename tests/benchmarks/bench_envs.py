"""The environments' steps a second by CPU time, against POPGym's Battleship in the same run."""

import time
from functools import partial
from statistics import median

import gymnasium
import numpy as np
from popgym.envs.battleship import Battleship

import seabattle as sb
from seabattle.envs import armada_env

NAME = "seabattle/SeaBattle-v0"
BOARDS, TURNS, GOAL = 1024, 5, 10
rng = np.random.default_rng(0)

# Every environment gets squares in a random order, drawn before the clock starts, and never a repeat.
# Dealing is timed.


def single_rate(env, actions, episodes):
    orders = [[actions[square] for square in rng.permutation(100)] for _ in range(episodes)]
    steps, start = 0, time.process_time()
    for order in orders:
        env.reset()
        for action in order:
            steps += 1
            if env.step(action)[2]:
                break
    return steps / (time.process_time() - start)


def batch_rate(rules, steps):
    batch = gymnasium.make_vec(NAME, num_envs=BOARDS, rules=rules)
    # Any 100 steps in a row of a repeating order fire at every square once.
    orders = rng.permuted(np.tile(np.arange(100), (BOARDS, 1)), axis=1).T.copy()
    shots, start = 0, time.process_time()
    batch.reset(seed=0)
    for step in range(steps):
        # A step that only deals has no reward, and is not counted.
        shots -= batch.step(orders[step % 100])[1].sum()
    return shots / (time.process_time() - start)


def armada_rate(opponent, episodes):
    env, rounds, start = armada_env(opponent=opponent), 0, time.process_time()
    for seed in range(episodes):
        env.reset(seed=seed)
        while env.agents:
            env.step({agent: rng.choice(64, 3, replace=False) for agent in env.agents})
            rounds += 1
    return rounds / (time.process_time() - start)


popgym = Battleship(board_size=10, ship_sizes=list(sb.SEA_BATTLE.lengths))
popgym_rate = partial(single_rate, popgym, [divmod(square, 10) for square in range(100)], 1000)
# Taking turns spreads a busy machine's slow spells over both.
pairs = [(batch_rate(sb.SEA_BATTLE, 2000), popgym_rate()) for _ in range(TURNS)]
ratios = [ours / theirs for ours, theirs in pairs]
print(f"{BOARDS:,} boards: {median(ours for ours, _ in pairs):,.0f} steps a second")
print(f"POPGym's Battleship: {median(theirs for _, theirs in pairs):,.0f} steps a second")
print(f"ratio: median {median(ratios):.1f}, from {min(ratios):.1f} to {max(ratios):.1f}; the goal is {GOAL}")
for name in "HASBRO", "RUSSIAN":
    print(f"{BOARDS:,} boards, {name}: {batch_rate(getattr(sb, name), 1000):,.0f} steps a second")
print(f"one board: {single_rate(gymnasium.make(NAME), range(100), 200):,.0f} steps a second")
for opponent in None, "easy", "medium", "hard":
    print(f"Armada against {opponent or 'itself'}: {armada_rate(opponent, 20):,.0f} rounds a second")
