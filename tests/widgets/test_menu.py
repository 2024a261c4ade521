"""Each item of the menu opens over the board, and Close leads back."""

import pytest

import seabattle as sb
from tests.support.friend import seated
from tests.support.pages import click, hit, resume, shown, water, win


@pytest.mark.parametrize(
    ("make", "ways"),
    [
        (sb.SeaBattle, {"armada", "hunt", "drill", "analyse"}),
        (sb.Armada, {"sea battle", "hunt", "drill"}),
        (sb.Hunt, {"sea battle", "armada", "hunt", "drill", "analyse"}),
        (sb.Hunt.daily, {"sea battle", "armada", "drill", "analyse"}),
    ],
)
def test_each_item_leads_there_and_back(make, ways):
    w = make()
    click(w, "start")
    hit(w)
    game, view = w.state["game"], w.view
    assert set(w.state["menu"]) == ways
    for way in ways:
        assert click(w, "menu", value=way, sure=True) == {"id": "test"}
        assert (w.state["game"], w.state["back"]) == (way.replace("analyse", "analyser"), True)
        assert w._charts() and way not in w.state["menu"]
        click(w, "back")
        assert (w.state["game"], w.state["phase"], w.view) == (game, "battle", view)


def test_the_other_game_has_its_own_phase_and_is_kept():
    w = sb.SeaBattle(player="Ada")
    click(w, "start")
    click(w, "menu", value="armada")
    assert (w.state["phase"], w.state["match"]["name"]) == ("setup", "Ada")
    click(w, "start")
    click(w, "send", sure=True)
    click(w, "back")
    armada = sb.Armada(player="Ada")
    resume(armada)
    assert len(armada.game.moves) == 1


def test_the_computers_pending_shot_does_not_close_what_was_opened(scheduler):
    w = sb.SeaBattle(seed=1)
    click(w, "start")
    click(w, "fire", square=water(w))
    click(w, "menu", value="drill")
    scheduler.advance(10)
    assert w.state["game"] == "drill" and w.game.turn == 0


def test_the_analyser_asks_first_and_halves_the_points():
    w = sb.SeaBattle()
    click(w, "start")
    hit(w)
    assert "halves" in click(w, "menu", value="analyse")["ask"]["text"]
    click(w, "menu", value="analyse", sure=True)
    assert w.state["editor"]["line"] == w.view.share()
    click(w, "back")
    win(w)
    assert sb.past_games()[0].points == 10 and "Analyser" in str(w.state["match"]["ending"])


def test_closing_asks_only_about_a_hunt_that_cannot_be_opened_again():
    w = sb.SeaBattle()
    click(w, "menu", value="hunt")
    click(w, "fire", square="A1")
    assert "ask" not in click(w, "back")
    click(w, "menu", value="hunt")
    click(w, "resign", sure=True)
    click(w, "new")
    click(w, "fire", square="A1")
    assert "cannot go on" in click(w, "back")["ask"]["text"] and w.state["game"] == "hunt"


def test_there_is_no_way_out_of_a_friends_battle():
    w = sb.SeaBattle()
    friend = seated(w)
    assert w.state["menu"] == friend.current()["menu"] == []
    assert click(w, "menu", value="analyse", sure=True)["refused"]


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada, sb.Hunt])
def test_playing_on_from_review_starts_there_and_is_not_stored(make):
    w = make()
    click(w, "start")
    hit(w)
    tally = w.state["enemy"]["tally"]
    hit(w)
    click(w, "resign", sure=True)
    stored = sb.past_games()
    click(w, "replay")
    click(w, "go", value=1)
    assert click(w, "menu", value="play on") == {"id": "test"}
    assert (w.state["phase"], shown(w)["enemy"]["tally"]) == ("battle", tally)
    click(w, "resign", sure=True)
    click(w, "back")
    assert (w.state["game"], w.state["step"], sb.past_games()) == ("replay", 1, stored)


def test_a_replay_of_its_own_opens_the_analyser_on_the_step():
    replay = sb.watch(sb.bots.hard, sb.bots.easy, rules=sb.Rules(rows=5, cols=5, fleet=[3, 2]), seed=0)
    replay.step = 4
    click(replay, "menu", value="analyse")
    assert replay.state["editor"]["line"] == replay.view.share() and replay._charts()
