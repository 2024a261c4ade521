"""Random streams and fair picks."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from seabattle.sea.errors import whole_number

T = TypeVar("T")


def root_seed(seed: int | None) -> np.random.SeedSequence:
    return np.random.SeedSequence(None if seed is None else whole_number(seed, "seed", 0))


def stream(root: np.random.SeedSequence, *path: int) -> np.random.Generator:
    """The stream at `path` under a seed. Drawing from one stream never moves another."""
    return np.random.default_rng(np.random.SeedSequence(root.entropy, spawn_key=path))


def pick(options: Sequence[T], rng: np.random.Generator) -> T:
    return options[int(rng.integers(len(options)))]
