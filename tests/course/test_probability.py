import math

import numpy as np
import pytest

from seabattle.course import probability as check


def share(square, possible):
    return sum(square in fleet for fleet in possible) / len(possible)


def fitting(possible, misses, hits):
    return [fleet for fleet in possible if not set(misses) & set(fleet) and set(hits) <= set(fleet)]


def entropy(p):
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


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
        (check.still_possible, lambda possible, misses, hits: possible[:3], "Before any shot"),
        (
            check.still_possible,
            lambda *given: fitting(*given)[bool(given[1]) :],
            "misses=[(1, 1)]",
        ),
        (check.still_possible, lambda *given: fitting(*given)[:1] * len(fitting(*given)), "104 times"),
        (check.both, lambda a, b, possible: possible[999], "<lambda>((0, 0), (0, 1), possible) stopped"),
        (check.fleets_needed, (16, 000), "Python reads a comma"),
        (check.rim_lover, np.array(56.52), "not a percentage"),
        (check.bits, lambda p: entropy(min(p, 0.45)), "bits(0."),
        (check.still_possible, any_hit, "is a hit"),
        (check.fleets_needed, 1600, "by about 3"),
        (check.bits, lambda p: -p * math.log(p) - (1 - p) * math.log(1 - p), "math.log2"),
        (check.bits, lambda p: p * math.log2(1 / p), "Add the miss's"),
    ],
)
def test_a_usual_mistake_gets_its_reason(checker, answer, reason):
    verdict = checker(answer)
    assert not verdict and reason in verdict.reason


@pytest.mark.parametrize(
    "dressed",
    [
        np.array,
        iter,
        lambda fleets: [np.array(fleet) for fleet in fleets],
        lambda fleets: set(map(frozenset, fleets)),
        lambda fleets: tuple(sorted(fleet) for fleet in reversed(fleets)),
    ],
)
def test_the_right_fleets_pass_in_any_type_and_order(dressed):
    assert check.still_possible(lambda *given: dressed(fitting(*given)))


def test_a_comma_in_the_call_itself_is_explained():
    assert "comma" in check.fleets_needed(16, 000).reason
