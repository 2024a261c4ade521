"""Random streams, fair picks, and the error of a mean."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.errors import whole_number

T = TypeVar("T")


def root_seed(seed: int | None) -> np.random.SeedSequence:
    return np.random.SeedSequence(None if seed is None else whole_number(seed, "seed", 0))


def stream(root: np.random.SeedSequence, *path: int) -> np.random.Generator:
    """The stream at `path` under a seed. Drawing from one stream never moves another."""
    return np.random.default_rng(np.random.SeedSequence(root.entropy, spawn_key=path))


def generator(rng: object) -> np.random.Generator:
    """`rng` may also be a seed, or None."""
    if isinstance(rng, np.random.Generator):
        return rng
    return np.random.default_rng(
        None if rng is None else whole_number(rng, "rng, unless it is a numpy Generator,", 0)
    )


def pick(options: Sequence[T], rng: np.random.Generator) -> T:
    return options[int(generator(rng).integers(len(options)))]


def margin(samples: ArrayLike) -> float:
    """Half the width of the 95% confidence interval for the mean of the samples."""
    count = np.size(samples)
    return float(1.96 * np.std(np.asarray(samples), ddof=1) / np.sqrt(count)) if count > 1 else float("inf")
