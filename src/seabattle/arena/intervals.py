"""95% confidence intervals that hold for a handful of games as well as for thousands."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_Z = 1.959964


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def mean_score(scores: ArrayLike) -> Estimate:
    """Of samples from 0 to 1. It is Agresti and Coull's interval, with their own variance and Student's t.

    About two wins and two losses are added first, so five wins in five do not look like a certainty.
    """
    samples = np.asarray(scores, dtype=float)
    if not samples.size:
        return UNKNOWN
    added = _Z**2 / 2
    count = samples.size + 2 * added
    centre = (samples.sum() + added) / count
    variance = (np.square(samples).sum() + added) / count - centre**2
    half = _t_quantile(round(count) - 1) * math.sqrt(variance / count)
    mean = float(samples.mean())
    return Estimate(mean, float(np.clip(centre - half, 0, mean)), float(np.clip(centre + half, mean, 1)))


def mean_shots(shots: ArrayLike, fewest: int, most: int) -> Estimate:
    """Of samples from `fewest` to `most`. It is Student's interval, widened for what a few games can miss.

    A game far from the rest, such as a forfeit, may not have turned up yet. So each end moves out by as much
    as one more game at that extreme would move the mean.
    """
    samples = np.asarray(shots, dtype=float)
    if not samples.size:
        return UNKNOWN
    mean, half = float(samples.mean()), student_margin(samples)
    below, above = (mean - fewest) / (samples.size + 1), (most - mean) / (samples.size + 1)
    return Estimate(mean, max(mean - half - below, fewest), min(mean + half + above, most))


def student_margin(samples: ArrayLike) -> float:
    """Half the width of Student's interval for the mean. It is infinite for one sample."""
    count = np.size(samples)
    if count < 2:
        return math.inf
    return float(_t_quantile(count - 1) * np.std(np.asarray(samples), ddof=1) / math.sqrt(count))


def _t_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t. From 5 degrees of freedom it is Fisher's series, good to 0.002."""
    if freedom < 5:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
