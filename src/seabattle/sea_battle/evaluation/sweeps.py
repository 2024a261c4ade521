"""Sweeps: runs of shots that go on until one hits, and how to interleave those of separate pockets of sea.

Where no square can hit layouts of two pockets, a sweep of both takes the shots that find most first. This is
Smith's rule for scheduling chains of jobs. It saves trying every order of the shots.
"""

from collections.abc import Iterable
from itertools import accumulate
from operator import ge
from typing import NamedTuple


class Sweep(NamedTuple):
    misses: float
    """With no other pocket: those before the first hit and those after it, summed over the layouts."""
    finds: tuple[float, ...]
    """The weight that each shot finds, falling. A shot is averaged with the better ones that it leads to."""

    def led_by(self, found: float, misses_after_hit: float) -> "Sweep":
        """This sweep with one more shot before it."""
        pooled, shots = found, 1
        for later in self.finds:
            if later * shots <= pooled:
                break
            pooled, shots = pooled + later, shots + 1
        finds = (pooled / shots,) * shots + self.finds[shots - 1 :]
        return Sweep(self.misses + sum(self.finds) + misses_after_hit, finds)

    def interleaved(self, other: "Sweep") -> "Sweep":
        finds = tuple(sorted(self.finds + other.finds, reverse=True))
        delay = _waiting(finds) - _waiting(self.finds) - _waiting(other.finds)
        return Sweep(self.misses + other.misses + delay, finds)


NO_SWEEP = Sweep(0, ())


def undominated(sweeps: Iterable[Sweep]) -> list[Sweep]:
    """The fewest misses first. A sweep with more is kept only if it is at some point further on."""
    kept: list[tuple[Sweep, list[float]]] = []
    for sweep in sorted(set(sweeps), key=lambda sweep: (sweep.misses, [-found for found in sweep.finds])):
        progress = list(accumulate(sweep.finds))
        if not any(all(map(ge, ahead, progress[:-1])) for _, ahead in kept):
            kept.append((sweep, progress))
    return [sweep for sweep, _ in kept]


def _waiting(finds: tuple[float, ...]) -> float:
    return sum([misses * found for misses, found in enumerate(finds)])
