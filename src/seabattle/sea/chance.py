"""Random streams, fair picks, and the error of a mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle.sea.errors import whole_number

T = TypeVar("T")
# The 97.5% point of the normal distribution.
Z_95 = 1.959964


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


@dataclass(frozen=True, eq=False, repr=False)
class ShotCounts:
    shots: NDArray[np.int64]
    """The shots taken to sink each fleet."""

    @property
    def mean(self) -> float:
        """The mean number of shots. Fewer is better."""
        return float(self.shots.mean())

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% confidence interval, by Student's t. Infinite after one game."""
        return margin(self.shots)


def margin(samples: ArrayLike) -> float:
    """Half the width of Student's 95% interval for the mean. It is infinite for one sample."""
    count = np.size(samples)
    if count < 2:
        return math.inf
    return float(t_quantile(count - 1) * np.std(np.asarray(samples), ddof=1) / math.sqrt(count))


def t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t. From 5 degrees of freedom it is Fisher's series, good to 0.002."""
    if freedom < 5:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    z = Z_95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
