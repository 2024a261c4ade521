"""Nothing is destroyed without a question."""

import pytest

import seabattle as sb
from tests.support.friend import Friend, seated
from tests.support.pages import click, hit, host, win


@pytest.mark.parametrize("command", [{"do": "uninvite"}, {"do": "invite", "renew": True}, {"do": "open"}])
def test_a_friend_is_thrown_out_only_after_a_yes(command):
    w = sb.SeaBattle()
    click(w, "start")
    win(w)
    friend = seated(w)
    command = command | {"value": sb.past_games()[-1].id}
    assert "Bob" in click(w, **command)["ask"]["text"]
    assert friend.current()["phase"] == "battle"
    click(w, **command, sure=True)
    while friend.socket.recv():
        pass
    assert (host(w)["link"] or {}).get("url") != friend.url


def test_choosing_the_reach_that_is_already_chosen_changes_nothing():
    w = sb.SeaBattle()
    friend = seated(w)
    assert click(w, "invite", network=False) == {"id": "test"}
    assert host(w)["link"]["url"] == friend.url and friend.current()["phase"] == "battle"


def test_s14_an_arranged_fleet_is_dealt_away_only_after_a_yes():
    w = sb.SeaBattle()
    click(w, "shuffle")
    arranged = w.game.layouts
    assert "arranged" in click(w, "fire_again", value=False)["ask"]["text"]
    assert (w.game.layouts, w.fire_again) == (arranged, True)


def test_s14_the_friend_is_told_why_the_fleets_were_dealt_afresh():
    w = sb.SeaBattle(player="Ada")
    friend = Friend(w.invite())
    friend.send("name", value="Bob")
    before = w.game.layouts
    assert "Bob's" in click(w, "fire_again", value=False)["ask"]["text"]
    click(w, "fire_again", value=False, sure=True)
    assert friend.current()["status"].startswith("Ada changed a rule, so both fleets were dealt afresh.")
    assert friend.state["match"]["name"] == "Bob" and not set(before) & set(w.game.layouts)


def test_erasing_resigning_leaving_and_an_empty_round_all_ask():
    w, duel = sb.SeaBattle(), sb.Armada()
    w.expert.learn(w.game.layouts[0])
    for each in w, duel:
        click(each, "start")
        hit(each)
    for widget, do in (w, "forget"), (w, "resign"), (w, "new"), (duel, "send"):
        before = widget.state
        assert "ask" in click(widget, do) and widget.state == before


def test_a_battle_that_is_not_kept_is_not_opened_over_without_a_question():
    kept, seeded = sb.SeaBattle(), sb.SeaBattle(seed=1)
    for w in kept, seeded:
        click(w, "start")
        hit(w)
    assert "would be lost" in click(seeded, "open", value=sb.past_games()[0].id)["ask"]["text"]
