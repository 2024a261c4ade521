"""Checks for the notebooks' exercises, and the parts to write your own from.

Each notebook's checks are a module here, which it imports as `check`:

>>> from seabattle.course import exercise, expect_number
>>> @exercise
... def ship_squares(answer):
...     expect_number(answer, 17, mistakes={14: "There are two ships of length 3."})
...     return "The fleet covers 17 squares."
>>> ship_squares(14)
Not yet. There are two ships of length 3.
>>> ship_squares(17)
Passed. The fleet covers 17 squares.
"""

from seabattle.course.answers import (
    attempt,
    expect_array,
    expect_bot,
    expect_number,
    expect_squares,
    positions,
)
from seabattle.course.verdict import NotYet, Verdict, exercise, predict

__all__ = [
    "NotYet",
    "Verdict",
    "attempt",
    "exercise",
    "expect_array",
    "expect_bot",
    "expect_number",
    "expect_squares",
    "positions",
    "predict",
]
