import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seabattle as sb
from tests.support.positions import LARGEST

square = sb.SEA_BATTLE.square


@pytest.mark.parametrize(
    "typed",
    [
        "B7",
        "b7",
        " B 7 ",
        "B-7",
        "7B",
        "7 b",
        "B07",
        "B\u00a07",
        (6, 1),
        [6, 1],
        np.array([6, 1]),
        (np.int8(6), np.int64(1)),
    ],
)
def test_squares_as_people_type_them(typed):
    assert square(typed) == (6, 1)
    assert str(square(typed)) == "B7"
    assert type(square(typed).row) is int


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("K1", "'K1' is off the board: columns run from A to J"),
        ("A0", "'A0' is off the board"),
        ("A11", "rows from 1 to 10"),
        ((-1, 0), r"\(-1, 0\) is off the board"),
        (sb.Square(0, 10), r"\(0, 10\) is off the board"),
        ("\u04127", "Cyrillic Capital Letter Ve"),
        ("B\u0667", "Arabic-Indic Digit Seven"),
        ("B 1 0", "not a square"),
        ("", "not a square"),
        ((1.0, 2), "whole numbers"),
        ((True, 2), "whole numbers"),
        ((1, 2, 3), "not a square"),
        (None, "None is not a square"),
    ],
)
def test_refusals_name_the_input(typed, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        square(typed)


@given(st.integers(0, 25), st.integers(0, 25))
def test_every_square_reads_back_from_its_name(row, column):
    assert LARGEST.square(str(sb.Square(row, column))) == (row, column)


def test_any_text_is_a_square_or_a_clear_refusal():
    """Every short text over these characters. One that reads has the square's letter and number in it."""
    read = set()
    for text in map("".join, product("bJK017 -,.\u0412\u0667", repeat=4)):
        try:
            row, column = square(text)
        except sb.SeaBattleError as refusal:
            assert repr(text) in str(refusal)
        else:
            assert [letter for letter in text.upper() if letter.isalpha()] == ["ABCDEFGHIJ"[column]], text
            assert list(map(int, re.findall(r"\d+", text))) == [row + 1], text
            read.add(str(square(text)))
    assert read == {"B1", "B7", "B10", "J1", "J7", "J10"}
