"""Slow, plain answers, written from the rules and sharing no code with the product."""

from functools import cache

import numpy as np


def lines(rows, cols, length):
    across = [[(r, c + i) for i in range(length)] for r in range(rows) for c in range(cols - length + 1)]
    down = [[(r + i, c) for i in range(length)] for r in range(rows - length + 1) for c in range(cols)]
    return [frozenset(line) for line in (across if length == 1 else across + down)]


def halo(squares):
    return {(r + dr, c + dc) for r, c in squares for dr in (-1, 0, 1) for dc in (-1, 0, 1)}


@cache
def all_layouts(rules):
    """Every layout as a set of ships, each a set of squares."""
    found = {frozenset()}
    for _, length in rules.fleet:
        options = lines(rules.rows, rules.cols, length)
        grown = set()
        for ships in found:
            taken = set().union(*ships)
            taken = taken if rules.touching else halo(taken)
            grown |= {ships | {line} for line in options if not line & taken}
        found = grown
    return frozenset(found)


def plain_count(view):
    """Rule S19, one placement at a time: each ship's counts, and each ship's total."""
    rules = view.rules
    wrecks = {square for ship in view.sunk for square in ship.squares}
    counts, totals = {}, {}
    for name, length in view.afloat:
        counts[name], totals[name] = np.zeros((rules.rows, rules.cols), dtype=int), 0
        for line in lines(rules.rows, rules.cols, length):
            if line & view.misses or line & wrecks or line <= view.hits:
                continue
            if not rules.touching and (halo(line) - line) & (wrecks | view.hits):
                continue
            weight = len(line & view.hits) if view.hits else 1
            totals[name] += weight
            for square in line - view.hits:
                counts[name][square] += weight
    return counts, totals
