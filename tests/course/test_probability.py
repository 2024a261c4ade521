import math

import pytest

from seabattle.course import probability as check


def share(square, possible):
    return sum(square in fleet for fleet in possible) / len(possible)


def any_hit(possible, misses, hits):
    clear = [fleet for fleet in possible if not set(misses) & set(fleet)]
    return [fleet for fleet in clear if not hits or set(hits) & set(fleet)]


@pytest.mark.parametrize(
    ("checker", "answer", "reason"),
    [
        (check.both, lambda a, b, possible: share(a, possible) * share(b, possible), "not independent"),
        (check.both, lambda a, b, possible: sum(a in f and b in f for f in possible), "Divide it"),
        (check.rim_lover, 0.5, "That is the prior"),
        (check.rim_lover, 1, "the likelihood"),
        (check.rim_lover, 56.52, "not a percentage"),
        (check.still_possible, lambda possible, misses, hits: possible, "but A2 is a hit"),
        (check.still_possible, lambda possible, misses, hits: possible[:3], "where 104 fit"),
        (check.still_possible, any_hit, "is a hit"),
        (check.fleets_needed, 1600, "by about 3"),
        (check.bits, lambda p: -p * math.log(p) - (1 - p) * math.log(1 - p), "math.log2"),
        (check.bits, lambda p: p * math.log2(1 / p), "Add the miss's"),
    ],
)
def test_a_usual_mistake_gets_its_reason(checker, answer, reason):
    verdict = checker(answer)
    assert not verdict and reason in verdict.reason
