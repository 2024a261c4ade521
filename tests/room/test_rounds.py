"""What a round of pairs scores and pays, above all when the computer stands in."""

import pytest

import seabattle as sb
from tests.support.pages import click
from tests.support.phone import Phone

TINY = sb.Rules(rows=4, cols=4, fleet=[2])


@pytest.fixture
def pair(room):
    """Two phones in battle, the first to fire first. Each has its one ship on A1 and B1."""
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    room.pair(TINY)
    for phone in phones:
        phone.act("place", ship="Destroyer", row=0, column=0, across=True)
        phone.act("start")
    return sorted(phones, key=lambda phone: phone.current()["match"]["seat"])


def replace_with_computer(leaves, stays, scheduler):
    leaves.socket.close()
    stays.until(lambda state: not state["match"]["friend"]["present"])
    scheduler.advance(46)
    assert "computer is playing" in stays.current()["match"]["friend"]["note"]


def outcome(room, phone):
    row = room.results.set_index("student").loc[phone.state["match"]["name"]]
    return row.answer, row.score, row.points


def my_turn(phone):
    state = phone.current()
    return state["turn"] == state["match"]["seat"]


def test_a_game_that_the_computer_wins_for_someone_who_left_earns_them_nothing(room, pair, scheduler, desk):
    stays, leaves = pair
    replace_with_computer(leaves, stays, scheduler)
    stays.act("resign", sure=True)
    assert (outcome(room, leaves), outcome(room, stays)) == (("left", 0, 0), ("lost", 0, 0))
    room.close()
    again = sb.Room("Maths")
    assert desk(again)["exhibit"]["games"][0]["note"] == "the computer finished it"
    back = leaves.reloaded().on("sea battle")
    assert "computer finished" in back["status"]
    assert (back["match"]["ending"]["title"], back["match"]["ending"]["points"]) == ("Game over", "")


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_stand_in_that_makes_no_move_costs_the_winner_nothing(comes_back, room, pair, scheduler):
    stays, leaves = pair
    stays.act("fire", square="A1")
    if not my_turn(stays):
        leaves.act("fire", square="D4")
    replace_with_computer(leaves, stays, scheduler)
    if comes_back:
        leaves = leaves.reloaded()
    stays.act("fire", square="B1")
    assert stays.state["match"]["ending"]["points"] == "30 points for beating a friend."
    assert outcome(room, stays) == ("won", 1, 30)
    assert outcome(room, leaves) == ("lost" if comes_back else "left", 0, 0)


@pytest.mark.parametrize(
    ("winner", "paid"), [("stays", "20 points for beating Medium."), ("leaves", "30 points")]
)
def test_a_stand_ins_moves_count_only_for_the_student_who_faced_them(winner, paid, room, scheduler):
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    room.pair(sb.armada.RULES)
    stays, leaves = phones
    stays.act("start"), leaves.act("start")
    replace_with_computer(leaves, stays, scheduler)
    stays.act("order", kind="fire", square="A1"), stays.act("send")
    scheduler.advance(1)
    leaves = leaves.reloaded()
    won, lost = (stays, leaves) if winner == "stays" else (leaves, stays)
    lost.act("resign", sure=True)
    assert won.current()["match"]["ending"]["points"].startswith(paid)
    assert outcome(room, won) == ("won", 1, int(paid[:2]))


def test_a_draw_scores_a_half(room, desk):
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    room.pair(sb.armada.RULES)
    for phone in phones:
        phone.act("start")
    while not phones[0].current()["over"]:  # Nobody fires, so the rounds run out.
        for phone in phones:
            assert "refused" not in phone.act("send", sure=True)
    assert [outcome(room, phone) for phone in phones] == [("drawn", 0.5, 0)] * 2
    assert [row["cells"][1] for row in desk()["exhibit"]["table"]["rows"]] == ["0.5", "0.5"]


def test_the_desk_ends_a_round_for_good(room, pair, desk):
    assert desk()["exhibit"]["endable"] and "1 game unfinished" in click(room, "reveal")["ask"]["text"]
    click(room, "reveal", sure=True)
    assert "round is over" in pair[0].current()["status"] and "refused" in pair[0].act("fire", square="A1")
    room.close()
    again = sb.Room("Maths")
    for phone in pair[0].reloaded(), Phone(again.link, "Late"):
        assert "round is over" in phone.current()["status"]
    assert again.results.score.isna().all() and not again.state["exhibit"]["endable"]
    again.pair(TINY)
    assert "Round 2" in again.state["status"]
