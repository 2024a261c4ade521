"""Who plays whom in the next round: by score, and with no repeats while that is possible."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

Pair = tuple[int, int | None]
"""Two students, or one and None for the computer."""
_MOST_STEPS = 20_000


def paired(ranked: Sequence[int], met: Counter[frozenset[int | None]]) -> list[Pair]:
    """`ranked` has the leader first, and `met` counts the games that each two have had.

    Each gets the nearest opponent below them that leaves the rest a pairing. With an odd number the
    computer is one more, ranked last.
    """
    field: list[int | None] = [*ranked, *[None] * (len(ranked) % 2)]
    attempts = (_search(field, met, allowed, iter(range(_MOST_STEPS))) for allowed in count())
    return next(pairs for pairs in attempts if pairs is not None)


def _search(
    field: list[int | None], met: Counter[frozenset[int | None]], allowed: int, steps: Iterator[int]
) -> list[Pair] | None:
    """None if some pair must have met more than `allowed` times, or the steps run out."""
    if not field:
        return []
    first, *rest = field
    assert first is not None
    for opponent in rest:
        if met[frozenset((first, opponent))] <= allowed and next(steps, None) is not None:
            others = _search([each for each in rest if each != opponent], met, allowed, steps)
            if others is not None:
                return [(first, opponent), *others]
    return None
