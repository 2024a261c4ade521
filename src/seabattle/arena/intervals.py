"""95% confidence intervals that hold for a handful of games as well as for thousands."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.chance import Z_95, margin, t_quantile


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
    added = Z_95**2 / 2
    count = samples.size + 2 * added
    centre = (samples.sum() + added) / count
    variance = (np.square(samples).sum() + added) / count - centre**2
    half = t_quantile(round(count) - 1) * math.sqrt(variance / count)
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
    mean, half = float(samples.mean()), margin(samples)
    below, above = (mean - fewest) / (samples.size + 1), (most - mean) / (samples.size + 1)
    return Estimate(mean, max(mean - half - below, fewest), min(mean + half + above, most))
