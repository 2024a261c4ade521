"""Random use of both games on the fake clock, checked after every step through what a user can see."""

import itertools
import shutil
import sqlite3
from contextlib import closing

import hypothesis
import hypothesis.strategies as st
import ipywidgets
import numpy as np
import pytest
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import seabattle as sb
from seabattle.games import BATTLES
from seabattle.screens.background import use_scheduler
from tests.support.friend import Friend
from tests.support.pages import click, eventually, host, resume, ship_squares, shown, water
from tests.support.scheduler import FakeScheduler

LEVELS = {"easy": 10, "medium": 20, "hard": 40}
SMALL = {"rows": 8, "cols": 8, "fleet": [3, 3, 2]}
seats = st.sampled_from([0, 0, 1])


def as_left(w):
    """All that a resumed game must bring back."""
    state = shown(w)
    match = state["match"]
    return {
        "game": (w.game.rules, w.game.layouts, w.game.moves, w.game.waiting_for, w.game.winner),
        "names": (match["name"], match["friend"] and match["friend"]["name"]),
        "points": match["ending"] and match["ending"]["points"],
        "choices": None if w.game.over else (w.heatmap, w.tips, None if match["friend"] else w.level),
        "plan": state.get("orders", {}).get("plan") or state["enemy"].get("marks"),
    }


class Play(RuleBasedStateMachine):
    def __init__(self, make, rules, folder, monkeypatch):
        super().__init__()
        self.options = {"rules": rules} if rules else {}
        self.make, self.home, self.monkeypatch = make, folder, monkeypatch
        seeds = itertools.count()
        monkeypatch.setattr("seabattle.play.battle.root_seed", lambda _: np.random.SeedSequence(next(seeds)))
        monkeypatch.setenv("SEABATTLE_HOME", str(folder))
        use_scheduler(scheduler := FakeScheduler())
        self.scheduler, self.friend = scheduler, None
        self.battles = {}
        """By fleets: what this test has seen of each battle, to work out its points for itself."""
        self.run_the_cell()

    def teardown(self):
        ipywidgets.Widget.close_all()

    def run_the_cell(self):
        self.w = self.make(heatmap=True, level="easy", **self.options)
        self.chosen = {"level": "easy", "heatmap": True}

    @property
    def battle(self):
        new = {"worth": 0 if self.options else 99, "helped": [False, False], "played": False, "paid": 0}
        return self.battles.setdefault(self.w.game.layouts, new)

    def seated(self):
        return self.friend and host(self.w)["link"] and self.friend.url == host(self.w)["link"]["url"]

    def give(self, seat, do, **details):
        if seat == 0:
            return click(self.w, do, sure=True, **details)
        return self.friend.act(do, sure=True, **details) if self.seated() else {"refused": "Nobody is there."}

    @rule(seat=seats, do=st.sampled_from(["shuffle", "rematch", "resign", "new", "uninvite"]))
    def command(self, seat, do):
        self.give(seat, do)

    @rule(seat=seats, aim=st.sampled_from(["ship", "water", "plan"]), moves=st.sampled_from([1, 1, 2, 17]))
    def play(self, seat, aim, moves):
        for each in 0, 1:
            self.give(each, "start")
        for _ in range(moves):
            if shown(self.w)["phase"] != "battle":
                return
            self.note_choices()
            battle = self.battle
            if self.make is sb.SeaBattle and self.w.rules.salvo:
                squares = [*ship_squares(self.w, seat) * (aim != "water"), *self.w.game.view(seat).unfired]
                aims = list(dict.fromkeys(map(str, squares)))[: self.w.game.salvo_size]
                for square in aims[:2] if aim == "plan" else aims:
                    self.give(seat, "aim", square=square)
                self.give(seat, "salvo")
                continue
            if self.make is sb.SeaBattle:
                square = water(self.w, seat) if aim == "water" else ship_squares(self.w, seat)[0]
                battle["played"] |= "refused" not in self.give(seat, "fire", square=square)
                continue
            for square in ship_squares(self.w, seat)[:3]:
                battle["played"] |= "refused" not in self.give(seat, "order", kind="fire", square=square)
            if aim == "plan":
                return
            for each in [seat] if aim == "water" else [seat, 1 - seat]:
                battle["played"] |= "refused" not in self.give(each, "send")

    @rule(level=st.sampled_from(list(LEVELS)))
    def choose_level(self, level):
        self.give(0, "level", value=level)
        self.chosen["level"] = level

    @rule(seat=seats, on=st.booleans())
    def choose_heatmap(self, seat, on):
        if "refused" not in self.give(seat, "heatmap", value=on) and seat == 0:
            self.chosen["heatmap"] = on

    @rule(seconds=st.sampled_from([1, 20, 46]))
    def wait(self, seconds):
        self.scheduler.advance(seconds)

    @rule(name=st.sampled_from(["Bob", "Eve"]), aids=st.booleans())
    def invite(self, name, aids):
        self.friend = Friend(self.w.invite(aids=aids))
        self.friend.send("name", value=name)

    @rule()
    def friend_leaves_and_returns(self):
        if self.seated():
            self.friend.socket.close()
            eventually(lambda: not self.w.state["match"]["friend"]["present"])
            self.scheduler.advance(20)
            self.friend = Friend(self.friend.url)

    @rule()
    def second_widget(self):
        old, seated = self.w, self.seated()
        click(old, "hello")
        heard = seated and self.friend.current()
        self.run_the_cell()
        if host(self.w)["offer"]:
            resume(self.w)
            self.note_opened()
            assert old.game is not self.w.game
        if seated:
            assert self.seated() and self.friend.current() == heard
            assert "has moved" in old.state["status"]
        old.close()

    @rule()
    def crash_and_resume(self):
        """The store is put back as it was before the widgets had any warning."""
        saved = {file: file.read_bytes() for file in self.home.glob("*")}
        ipywidgets.Widget.close_all()
        for file, content in saved.items():
            file.write_bytes(content)
        self.run_the_cell()
        if host(self.w)["offer"]:
            resume(self.w)
            self.note_opened()

    @rule(number=st.integers(0, 2))
    def open_an_old_game(self, number):
        for past in sb.past_games()[number : number + 1]:
            self.give(0, "open", value=past.id)
            self.note_opened()

    def note_opened(self):
        """The next game is to be like a battle against the computer that has been resumed."""
        if shown(self.w)["phase"] == "battle" and not self.w.state["match"]["friend"]:
            self.chosen = {"level": self.w.level, "heatmap": bool(self.w.heatmap)}

    def note_choices(self):
        state, battle = shown(self.w), self.battle
        if state["phase"] == "battle":
            battle["worth"] = min(battle["worth"], 30 if state["match"]["friend"] else LEVELS[self.w.level])
            battle["helped"][0] |= bool(self.w.heatmap)
            battle["helped"][1] |= bool(self.seated() and self.friend.current()["match"]["heatmap"])

    @invariant()
    def a_win_has_paid_exactly_once(self):
        self.note_choices()
        winner, battle = self.w.game.winner, self.battle
        if battle["played"] and (winner == 0 or (winner == 1 and self.w.state["match"]["friend"])):
            battle["paid"] = battle["worth"] // (2 if battle["helped"][winner] else 1)
        with closing(sb.Leaderboard()) as board:
            assert sum(row.points for row in board.table) == sum(b["paid"] for b in self.battles.values())

    @invariant()
    def the_stored_match_equals_the_live_one(self):
        live = as_left(self.w)
        stored = [past for past in sb.past_games() if past.game.layouts == self.w.game.layouts]
        assert len(stored) == (shown(self.w)["phase"] != "setup")
        if stored:
            # A copy under other ids, since opening the match itself would take it over.
            copy = shutil.copytree(self.home, self.home.with_suffix(".copy"), dirs_exist_ok=True)
            with closing(sqlite3.connect(copy / "games.sqlite3")) as store, store:
                store.execute("UPDATE games SET id = 'copy ' || id")
            self.monkeypatch.setenv("SEABATTLE_HOME", str(copy))
            with closing(self.make(tips=True, level="hard", player="Other")) as probe:
                click(probe, "open", value=f"copy {stored[0].id}")
                restored = as_left(probe)
            self.monkeypatch.setenv("SEABATTLE_HOME", str(self.home))
            if self.w.game.over:  # Whoever is on the link by now need not be who played.
                restored["names"] = restored["names"][0], live["names"][1]
            assert restored == live

    @invariant()
    def the_preferences_are_untouched(self):
        assert not (self.home / "preferences.json").exists()
        state = shown(self.w)
        if state["phase"] == "setup" and not state["match"]["friend"]:
            assert {"level": self.w.level, "heatmap": bool(self.w.heatmap)} == self.chosen

    @invariant()
    def no_seat_has_seen_anything_hidden(self):
        heard = self.friend.states if self.friend else []
        for state in shown(self.w), *heard:
            assert state["over"] or all(ship["sunk"] for ship in state["enemy"]["ships"])
            if "silent" in state.get("variants", ()) and not state["over"]:
                assert not any(ship["sunk"] for ship in state["enemy"]["roster"])
                assert "3" not in state["enemy"]["marks"] and "sank" not in state["status"]
            assert state["error"] is None and not state["notices"]
        assert all(state["match"]["host"] is None for state in heard)


@pytest.mark.parametrize(
    ("make", "rules"),
    [
        *((getattr(sb, kind.title.replace(" ", "")), None) for kind in BATTLES),
        pytest.param(sb.SeaBattle, sb.Rules(**SMALL, salvo=True, announce="hits"), id="named salvo"),
        pytest.param(sb.SeaBattle, sb.Rules(**SMALL, announce="nothing"), id="silent"),
    ],
)
def test_nothing_is_lost_or_leaked_however_a_game_is_used(make, rules, tmp_path, monkeypatch):
    runs = itertools.count()
    run_state_machine_as_test(
        lambda: Play(make, rules, tmp_path / str(next(runs)), monkeypatch),
        settings=hypothesis.settings(
            max_examples=3 if rules else 15,
            stateful_step_count=30,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        ),
    )
