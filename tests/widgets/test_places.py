"""A widget has one player and sibling places. Leaving one loses nothing, and only the player leaves it."""

import json
import random
from datetime import date, timedelta

import ipywidgets
import pytest

import seabattle as sb
from seabattle.notebook import hunt as hunts
from seabattle.notebook import saving
from tests.support.friend import Friend, seated
from tests.support.pages import click, hit, host, resume, shown, water, win

PLACES = ["sea battle", "armada", "hunt", "drill", "analyser", "leaderboard"]


def go(w, place, **details):
    assert click(w, "menu", value=place, **details) == {"id": "test"}
    click(w, "hello")  # As each new page does.


def on_page(w):
    """What the browser is sent. In `w.state`, the phase is always that of the widget's own game."""
    shown(w)
    return w.get_state()["state"]


def waiting(w):
    click(w, "hello")
    menu = w.state["menu"]
    others = [place for place in menu["places"] if place["name"] != menu["here"]]
    return {place["name"]: place["waiting"]["text"] for place in others if place["waiting"]}


@pytest.mark.parametrize(
    "make", [sb.SeaBattle, sb.Armada, sb.Hunt.daily, sb.Drill, sb.Analyser, sb.Leaderboard]
)
def test_every_place_has_the_same_menu_and_the_still_picture_stays_the_widgets_own(make):
    w = make()
    menu, still = w.state["menu"]["places"], w._still()
    assert set(PLACES) <= {place["name"] for place in menu}
    for place in PLACES:
        go(w, place)
        assert (w.state["game"], w.state["back"], w.state["menu"]["places"]) == (place, False, menu)
    go(w, "drill")
    assert w._still() == still or make is sb.Leaderboard


def test_python_names_mean_the_widgets_own_game_whichever_place_is_on_show():
    w = sb.SeaBattle()
    go(w, "armada")
    click(w, "start")
    assert (w.state["phase"], on_page(w)["phase"]) == ("setup", "battle")
    w.start()
    w.fire("A1")
    w.resign()
    assert [w.state[name] for name in ("game", "phase", "over", "winner")] == ["armada", "over", True, 1]
    assert w.view.fired_at("A1") and not on_page(w)["over"]


def test_a_name_given_at_one_place_reaches_the_games_at_the_others():
    w = sb.SeaBattle()
    click(w, "start")
    hit(w)
    go(w, "hunt")
    click(w, "fire", square="A1")
    go(w, "armada")
    click(w, "name", value="Ada")
    assert (w.player, sb.Hunt.daily().shots) == ("Ada", 1)
    w.close()
    again = sb.SeaBattle()
    resume(again)
    win(again)
    assert sb.Leaderboard().table == [("Ada", 20, 1)]


def test_a_game_that_waits_to_be_resumed_can_follow_the_name():
    first = sb.SeaBattle()
    click(first, "start"), hit(first), first.close()
    w = sb.SeaBattle()
    go(w, "armada")
    click(w, "name", value="Ada")
    assert "has 1 unfinished game under" in host(w)["earlierWins"]
    click(w, "move wins", value=True)
    assert waiting(w) == {"sea battle": "You have a game to resume."}
    go(w, "sea battle"), resume(w)
    assert (w.player, len(w.game.moves)) == ("Ada", 1)


def test_a_seeded_boards_hunt_is_the_players_own_first_try():
    click(sb.SeaBattle(), "name", value="Ada")
    click(sb.Hunt.daily(), "fire", square="A1")
    w = sb.SeaBattle(seed=2)
    go(w, "hunt")
    assert (
        w.state["match"]["name"] == "Ada"
        and w.state["enemy"]["marks"] == sb.Hunt.daily().state["enemy"]["marks"]
    )


def test_a_days_first_try_does_not_pass_from_one_named_player_to_another():
    w = sb.SeaBattle(player="Ada")
    go(w, "hunt")
    click(w, "fire", square="A1")
    go(w, "sea battle")
    click(w, "name", value="Bob")
    go(w, "hunt")
    click(w, "fire", square="B2"), click(w, "fire", square="C3")
    assert [sb.Hunt.daily(player=name).shots for name in ("Ada", "Bob")] == [1, 2]


def test_a_half_played_daily_hunt_is_told_after_a_rerun_until_it_is_over():
    click(hunt := sb.Hunt.daily(player="Ada"), "fire", square="A1")
    w = sb.SeaBattle(player="Ada")
    assert waiting(w) == {"hunt": "You have fired 1 shot so far."}
    assert waiting(sb.SeaBattle(player="Bob")) == waiting(sb.SeaBattle(player="Ada", seed=1)) == {}
    click(hunt, "resign", sure=True)
    assert waiting(w) == {}


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada])
def test_both_games_call_the_opponent_the_computer(make):
    click(w := make(), "start")
    go(w, "drill")
    assert list(waiting(w).values()) == ["It is your turn against the computer."]


def test_todays_hunt_moves_on_with_the_date_once_it_is_over(monkeypatch):
    class Tomorrow(date):
        today = staticmethod(lambda: date.today() + timedelta(1))

    w = sb.SeaBattle()
    go(w, "hunt")
    click(w, "fire", square="A1")
    title = w.state["record"]["title"]
    click(w, "resign", sure=True)
    go(w, "drill"), go(w, "hunt")
    assert on_page(w)["over"]
    monkeypatch.setattr(hunts, "date", Tomorrow)
    go(w, "drill"), go(w, "hunt")
    assert not on_page(w)["over"] and w.state["record"]["title"] != title


def test_the_computers_shot_closes_nothing_and_the_line_says_whose_turn_it_is(scheduler):
    w = sb.SeaBattle(seed=1)
    click(w, "start")
    click(w, "fire", square=water(w))
    go(w, "leaderboard")
    assert waiting(w) == {"sea battle": "You are waiting for the computer."}
    scheduler.advance(10)
    assert w.state["game"] == "leaderboard"
    assert waiting(w) == {"sea battle": "It is your turn against the computer."}


def test_the_start_of_a_timed_battle_is_told_elsewhere_and_the_link_is_never_saved(scheduler):
    w = sb.Armada()
    link = w.invite()
    friend = Friend(link)
    friend.send("name", value="Bob")
    click(w, "start")
    go(w, "leaderboard")
    friend.act("start")
    [armada] = [place for place in w.state["menu"]["places"] if place["name"] == "armada"]
    assert armada["waiting"] == {
        "text": "It is your turn against Bob, and the clock is running.",
        "urgent": True,
    }
    for place in PLACES:
        go(w, place)
        scheduler.advance(4)
        assert link.split("/")[-2] not in json.dumps(w.get_state()) and w.state["heartbeat"]
        assert friend.current()["match"]["friend"]["present"]
    assert friend.state["menu"] is None and friend.send("menu", value="drill")["refused"]


def test_a_friends_game_at_another_place_is_told_after_a_rerun_for_as_long_as_it_is_on():
    first = sb.SeaBattle()
    go(first, "armada")
    click(first, "invite")
    friend = Friend(host(first)["link"]["url"])
    friend.send("name", value="Bob"), friend.send("start"), click(first, "start")
    w = sb.SeaBattle()
    assert waiting(w) == {"armada": "Your game with Bob is still on, and its clock is running."}
    friend.act("resign", sure=True)
    assert waiting(w) == {}
    go(w, "armada")
    assert "still on" not in w.state["status"] and host(w)["offer"]["over"]


def test_a_new_game_after_a_resumed_one_keeps_its_level_and_its_help():
    first = sb.SeaBattle(level="hard")
    click(first, "start"), hit(first), first.close()
    w = sb.SeaBattle(heatmap=True, tips=True)
    resume(w)
    click(w, "new", sure=True)
    click(w, "start"), win(w)
    assert sb.past_games()[0].points == 40


@pytest.mark.parametrize("way", ["analyse", "analyser"])
def test_the_analyser_asks_first_and_halves_the_points_wherever_it_is_opened_from(way):
    w = sb.SeaBattle()
    click(w, "start")
    hit(w)
    go(w, "drill" if way == "analyser" else "sea battle")
    assert "halves" in click(w, "menu", value=way)["ask"]["text"]
    go(w, way, sure=True)
    assert (w.state["editor"]["line"] == w.view.share()) == (way == "analyse")
    go(w, "sea battle")
    win(w)
    assert sb.past_games()[0].points == 10 and "Analyser" in str(w.state["match"]["ending"])


@pytest.mark.parametrize("aids", [False, True])
def test_in_a_friends_battle_the_analyser_opens_only_if_help_is_allowed(aids):
    w = sb.SeaBattle()
    seated(w, aids=aids)
    hit(w)
    for way in "analyse", "analyser":
        assert ("refused" not in click(w, "menu", value=way, sure=True)) == aids
    assert w.state["game"] == ("analyser" if aids else "sea battle")


def test_the_analyser_has_a_choice_of_rules_and_keeps_its_marks():
    w = sb.SeaBattle()
    go(w, "analyser")
    click(w, "sink", start="A1", end="E1"), click(w, "mark", square="J10", value="miss")
    click(w, "variant", value="touching")
    marked = sb.View.from_marks(sb.Rules(touching=True), misses=["J10"], sunk=["A1-E1"]).share()
    assert "do not suit" in click(w, "variant", value="russian")["refused"]
    go(w, "sea battle"), click(w, "start"), go(w, "analyse", sure=True)
    click(w, "undo")
    assert (w.state["editor"]["line"], w.state["variant"]) == (marked, "touching")


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada, sb.Hunt])
def test_playing_on_from_review_starts_there_and_is_not_stored(make):
    w = make()
    click(w, "start")
    hit(w)
    home, tally = w.state["menu"]["here"], w.state["enemy"]["tally"]
    hit(w)
    click(w, "resign", sure=True)
    stored = sb.past_games()
    click(w, "replay")
    click(w, "go", value=1)
    go(w, "play on")
    assert (on_page(w)["phase"], w.state["enemy"]["tally"]) == ("battle", tally)
    click(w, "resign", sure=True), click(w, "replay"), click(w, "go", value=0), go(w, "play on")
    assert on_page(w)["phase"] == "battle" and w.state["enemy"]["tally"] != tally
    go(w, home)
    assert (w.state["game"], w.state["step"], sb.past_games()) == ("replay", 1, stored)


def test_playing_on_again_closes_the_earlier_practice_game():
    click(w := sb.SeaBattle(), "start")
    hit(w)
    click(w, "resign", sure=True), click(w, "replay")
    boards = []
    for _ in range(2):
        go(w, "sea battle"), go(w, "play on")
        boards.append(len(saving.open_boards))
    assert boards[0] == boards[1]


def test_a_replay_of_its_own_opens_the_analyser_on_the_step():
    replay = sb.watch(sb.bots.hard, sb.bots.easy, rules=sb.Rules(rows=5, cols=5, fleet=[3, 2]), seed=0)
    replay.step = 4
    go(replay, "analyse")
    assert replay.state["editor"]["line"] == replay.view.share() and replay._charts()


@pytest.mark.parametrize("value", ["practice", "replay", "play on", "analyse", "nowhere"])
def test_a_place_that_is_not_on_offer_is_refused(value):
    w = sb.SeaBattle()
    assert click(w, "menu", value=value)["refused"] and (w.state["game"], w.state["error"]) == (
        "sea battle",
        None,
    )


class Visitor:
    """Wanders at random, and notes what each place showed when it was last seen."""

    KEPT = "sea battle", "armada", "hunt"

    def __init__(self, seed, scheduler):
        self.rng, self.scheduler = random.Random(seed), scheduler
        self.name, self.left = "Player", {}
        self.run_cell()

    def run_cell(self):
        self.w = self.rng.choice([sb.SeaBattle, sb.Armada])(level="easy")
        self.left = {place: seen for place, seen in self.left.items() if place in self.KEPT}
        self.to_resume = {"sea battle", "armada"} & set(self.left)
        self.arrive(self.w.state["game"])

    def restart(self):
        ipywidgets.Widget.close_all()
        self.run_cell()

    def seen(self):
        state = shown(self.w)
        if self.here == "analyser":
            return state["editor"]["line"]
        if self.here == "drill":
            return state["position"]["marks"], state["heading"]
        return state["enemy"]["tally"], state["enemy"].get("marks")

    def move(self):
        place = self.rng.choice(PLACES)
        go(self.w, place, sure=True)
        self.arrive(place)

    def arrive(self, place):
        self.here = place
        if place in self.to_resume:
            self.to_resume.remove(place)
            resume(self.w)
        if place in self.left:
            assert self.seen() == self.left[place]

    def play(self):
        w, square = self.w, self.rng.choice("ABCDEFGHIJ") + str(self.rng.randint(1, 10))
        if self.here == "leaderboard":
            return
        if self.here == "drill":
            click(w, "next")
        elif self.here == "analyser":
            click(w, "mark", square=square, value="miss")
        elif self.here == "armada":
            click(w, "start"), click(w, "order", kind="fire", square=square), click(w, "send", sure=True)
        else:
            click(w, "start"), click(w, "fire", square=square)
        self.left[self.here] = self.seen()

    def give_name(self):
        if self.name == "Player" and on_page(self.w)["phase"] == "setup":
            self.name = "Ada"
            assert click(self.w, "name", value="Ada") == {"id": "test"}
            if host(self.w)["earlierWins"]:  # There are games that are at no place just now.
                click(self.w, "move wins", value=True)

    def check(self):
        self.scheduler.advance(self.rng.choice([0, 10]))
        state, told = shown(self.w), set(waiting(self.w))
        assert (state["game"], state["error"], state["notices"]) == (self.here, None, [])
        names = {self.w.player, state.get("player") or state.get("match", {}).get("name", self.name)}
        assert names | {past.player for past in sb.past_games()} == {self.name}
        assert told == set(self.KEPT) & set(self.left) - {self.here}


@pytest.mark.parametrize("seed", range(3))
def test_wandering_rerunning_and_restarting_finds_one_name_and_nothing_lost(seed, scheduler):
    visitor = Visitor(seed, scheduler)
    steps = {visitor.move: 8, visitor.play: 6, visitor.give_name: 3, visitor.run_cell: 1, visitor.restart: 1}
    for step in visitor.rng.choices(list(steps), list(steps.values()), k=60):
        step()
        visitor.check()
