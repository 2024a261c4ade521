import sqlite3
from contextlib import closing

import pytest

import seabattle as sb
from seabattle.armada import Fire
from tests.support.friend import Friend, seated
from tests.support.pages import click, hit, host, notices, resume, shown, water, win
from tests.support.positions import MINE


def restarted(w, **options):
    w.close()
    again = type(w)(**options)
    resume(again)
    return again


def test_a_game_comes_back_as_it_was_left_whatever_the_cell_says():
    w = sb.SeaBattle(heatmap=True, tips=True)
    for do, value in ("heatmap", False), ("tips", False), ("level", "hard"):
        click(w, do, value=value)
    click(w, "start")
    hit(w)
    again = restarted(w, heatmap=True, tips=True)
    assert (again.heatmap, again.tips, again.level) == (False, False, "hard")
    win(again)
    assert sb.Leaderboard().table == [("Player", 40, 1)]
    again.new_game()
    assert (again.heatmap, again.tips, again.level) == (False, False, "hard")


def test_why_uses_the_bot_that_fired_with_the_memory_that_it_had():
    w = sb.SeaBattle(level="expert", fleet=MINE, pace="instant", fire_again=False)
    for _ in range(3):
        w.start()
        w.resign()
        w.new_game()
    click(w, "start")
    click(w, "fire", square=water(w))
    square = w.game.view(1).history[0].square
    before = w.why(square).chances
    w.level = "hard"
    click(w, "fire", square=water(w))
    w.forget()
    again = restarted(w)
    assert (again.why(square).name, again.why().name) == ("Expert's odds", "Hard's estimate")
    assert (again.why(square).chances == before).all()
    assert abs(before - again.expert.heatmap(sb.View(sb.SEA_BATTLE)).chances).max() > 0.1


def test_a_review_names_the_level_that_played():
    w = sb.SeaBattle(level="hard")
    w.start()
    w.fire(water(w))
    w.resign()
    click(w, "level", value="easy")
    click(w, "replay")
    assert w.state["status"].startswith("Hard won")


def test_an_old_game_lends_nothing_to_the_next():
    old = sb.SeaBattle(
        rules=sb.Rules(rows=6, cols=6, fleet=[3], fire_again=False), level="hard", player="Ann"
    )
    click(old, "start")
    hit(old)
    w = sb.SeaBattle(fleet=MINE)
    w.open_game(sb.past_games()[0])
    assert (w.rules.rows, w.level, w.player) == (6, "hard", "Ann")
    w.new_game()
    assert (w.rules, w.level, w.player, str(w.game.layouts[0])) == (sb.SEA_BATTLE, "medium", "Player", MINE)


def test_a_missing_bot_is_said_until_a_level_is_chosen():
    def mine(view, rng):
        return view.unfired[0]

    w = sb.SeaBattle(level=mine, pace="instant")
    click(w, "start")
    click(w, "fire", square=water(w))
    again = restarted(w)
    click(again, "why")
    assert "'mine', which is not here" in notices(again)
    assert host(again)["why"].count("Mine made this move, and that bot is not here now.")
    click(again, "level", value="easy")
    assert notices(again) == ""


def test_sent_orders_plans_and_the_clock_come_back_in_any_round(scheduler):
    w = sb.Armada()
    friend = seated(w)
    hit(w)
    friend.act("send", sure=True)
    scheduler.advance(10)
    click(w, "order", kind="fire", square="A1")
    click(w, "send")
    friend.act("order", kind="sonar", square="C3")
    again = restarted(w)
    assert (again.game.has_sent(0), again.plan) == (True, (Fire("A1"),))
    assert again.state["status"] == "To go on with Bob, press Invite a friend and send the new link."
    back = Friend(again.invite())
    assert back.state["match"]["clock"] == {"seconds": 35, "running": False}
    back.send("name", value="Bob")
    assert (
        back.state["match"]["clock"]["running"] and back.state["orders"]["plan"][0]["label"] == "Sonar on C3"
    )


def test_a_second_widget_takes_over_the_match_with_its_link_and_clock(scheduler):
    old = sb.Armada()
    friend = seated(old)
    friend.send("order", kind="fire", square="B2")
    scheduler.advance(10)
    heard, new = friend.current(), sb.Armada()
    resume(new)
    assert friend.current() == heard and host(new)["link"]["url"] == friend.url
    assert "has moved" in old.state["status"] and host(old)["link"] is None
    old.close()
    scheduler.advance(35)
    assert new.game.moves == (((), (Fire("B2"),)),)
    friend.act("resign", sure=True)
    assert sb.Leaderboard().table == [("Player", 30, 1)]


def test_the_old_widget_can_take_its_game_back():
    old = sb.SeaBattle()
    click(old, "start")
    hit(old)
    new = sb.SeaBattle()
    resume(new)
    hit(new)
    resume(old)
    assert (len(old.game.moves), shown(new)["phase"]) == (2, "setup")


def test_resume_keeps_the_link_that_was_just_sent():
    w = sb.SeaBattle()
    seated(w)
    hit(w)
    w.close()
    again = sb.SeaBattle()
    friend = Friend(again.invite())
    friend.send("name", value="bob")
    click(again, "start")
    assert resume(again) == {"id": "test"}
    state = friend.current()
    assert (state["phase"], state["match"]["friend"]["note"]) == ("battle", "connected")
    assert state["own"]["tally"] == "1 shot · 1 hit"


@pytest.mark.parametrize("stored_as", ["Ada", "ADA"])
def test_the_offer_ignores_letter_case_as_points_do(stored_as):
    w = sb.SeaBattle(player=stored_as)
    click(w, "start")
    hit(w)
    assert restarted(w, player="ada").game.moves == w.game.moves


def test_an_offer_follows_the_friend_into_their_next_game():
    old = sb.SeaBattle(fire_again=False)
    friend, new = seated(old), sb.SeaBattle()
    old.resign()
    old.new_game()
    resume(new)
    assert (host(new)["link"]["url"], host(new)["offer"], new.state["phase"]) == (friend.url, None, "setup")
    new.new_game()
    assert friend.current()["fireAgain"] is False


def test_a_takeover_brings_the_users_own_bot():
    def mine(view, rng):
        return view.unfired[0]

    old = sb.SeaBattle(level=mine)
    click(old, "start")
    hit(old)
    resume(new := sb.SeaBattle())
    assert (new.level, notices(new)) == ("mine", "")


def test_a_friends_game_that_went_on_elsewhere_opens_as_it_now_stands(home):
    w = sb.SeaBattle()
    friend = seated(w)
    hit(w)
    with closing(sqlite3.connect(home / "games.sqlite3")) as another_kernel, another_kernel:
        another_kernel.execute("UPDATE games SET revision = revision + 1")
    hit(w)
    assert "not being kept" in notices(w)
    click(w, "open", value=sb.past_games()[0].id)
    win(w)
    assert friend.current()["over"] and sb.Leaderboard().table == [("Player", 30, 1)]


def test_someone_who_joins_after_the_end_inherits_neither_the_review_nor_the_points():
    w = sb.SeaBattle()
    friend = seated(w)
    hit(w)
    w.resign()
    friend.act("replay")
    other = Friend(w.invite())
    other.send("name", value="Eve")
    assert other.state["match"]["ending"]["reason"] == "Bob won this game, before you joined."


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada])
def test_resigning_does_not_change_whose_turn_it_was(make):
    w = make()
    w.start()
    w.resign()
    assert (w.state["turn"], w.state["winner"]) == (0, 1)


def test_a_new_board_says_that_a_friends_clock_is_running_and_asks_before_a_second_game():
    seated(sb.Armada())
    new = sb.Armada()
    assert shown(new)["status"] == "Your game with Bob is still on, and its clock is running. Press Resume."
    assert "Start a second game?" in click(new, "invite")["ask"]["text"] and host(new)["link"] is None
    resume(new)
    assert new.state["status"].startswith("Spend 3 points")


def test_a_host_in_review_is_told_of_a_rematch():
    w = sb.SeaBattle()
    friend = seated(w)
    w.resign()
    click(w, "replay")
    friend.act("rematch")
    assert w.state["game"] == "replay" and w.state["status"].startswith("Bob wants a rematch")


def left_game(make=sb.SeaBattle, friend=None):
    """The id of a stored battle, against the computer or this friend, whose board has closed."""
    w = make()
    if friend:
        seated(w, friend)
    click(w, "start")
    hit(w)
    w.close()
    return sb.past_games()[0].id


def test_opening_a_game_asks_first_if_a_friend_would_lose_by_it():
    against_computer, against_eve = left_game(), left_game(friend="Eve")
    w = sb.SeaBattle()
    friend = Friend(w.invite())
    friend.send("name", value="Bob")

    def question(game):
        return click(w, "open", value=game)["ask"]["text"]

    assert question(against_computer) == "Open that game? That closes the link that you made for Bob."
    assert question(against_eve) == "Open that game? Bob would take Eve's place in it."
    friend.act("start")
    w.start()
    assert question(against_eve) == "Open that game? That leaves this game with Bob unfinished."
    assert not w.game.moves and friend.current()["phase"] == "battle"


def test_a_battle_that_is_not_kept_is_not_lost_to_a_slip_or_to_a_game_that_cannot_be_opened():
    sea_battle, armada = left_game(), left_game(sb.Armada)
    w = sb.SeaBattle(seed=1)
    w.start()
    game = w.game
    assert "so it would be lost" in click(w, "open", value=sea_battle)["ask"]["text"]
    assert "a game of Armada" in click(w, "open", value=armada, sure=True)["refused"]
    assert "no longer there" in click(w, "open", value="gone", sure=True)["refused"]
    assert w.game is game
