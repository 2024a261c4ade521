"""Pencil marks are a player's own, and are kept with the game."""

import pytest

import seabattle as sb
from tests.support.friend import seated
from tests.support.pages import click, resume, ship_squares, shown, water, win


def marks(widget):
    return [str(sb.Square(*divmod(index, 10))) for index in widget.state["match"]["pencilled"]]


def test_marks_outlast_the_kernel_cost_nothing_and_are_judged_in_review():
    first = sb.SeaBattle()
    assert "not started" in click(first, "pencil", squares=["A1"], value=True)["refused"]
    click(first, "start")
    true, false = water(first), ship_squares(first)[0]
    click(first, "pencil", squares=[true, false], value=True)
    first.close()
    w = sb.SeaBattle()
    resume(w)
    assert set(marks(w)) == {true, false}
    assert f"You marked {false} as water" in click(w, "fire", square=false)["ask"]["text"]
    assert w.view.history == ()
    click(w, "fire", square=false, sure=True)
    click(w, "pencil", squares=[false], value=False)  # Too late to rub out.
    win(w)
    assert w.state["match"]["ending"]["points"] == "20 points for beating Medium."
    click(w, "replay")
    assert shown(w)["review"]["pencil"] == f"Pencil marks that were true: 1 of 2. A ship lay on {false}."


@pytest.mark.parametrize("squares", [["A1", "K11"], [3], "A1"])
def test_a_bad_square_marks_nothing(squares):
    hunt = sb.Hunt()
    assert click(hunt, "pencil", squares=squares, value=True)["refused"] and marks(hunt) == []


def test_aiming_a_salvo_at_a_mark_asks_too():
    w = sb.SeaBattle(rules=sb.Rules(salvo=True))
    click(w, "start")
    click(w, "pencil", squares=["A1", "B1"], value=True)
    click(w, "pencil", squares=["B1"], value=False)
    assert "ask" in click(w, "aim", square="A1") and "ask" not in click(w, "aim", square="B1")


def test_the_other_player_is_sent_nothing():
    w = sb.SeaBattle()
    friend = seated(w)
    before = w.state
    assert "refused" not in friend.send("pencil", squares=["C3"], value=True)
    assert friend.current()["match"]["pencilled"] == [22] and shown(w) == before
