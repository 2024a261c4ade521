import csv
import io
import json
import re
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import seabattle as sb
from seabattle.room.playing import paired
from tests.support.pages import click, eventually, numbers, recorded
from tests.support.phone import Phone, student_id
from tests.support.positions import MINE, THEIRS, THEIRS_TOO

# Of the four ways for the 2 to lie through B2, the miss leaves three.
SMALL = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits="B2", misses="B1")
TINY = sb.Rules(rows=4, cols=4, fleet=[2])


def rows(state):
    return [row["cells"] for row in state["exhibit"]["table"]["rows"]]


def scores(room):
    return dict(zip(room.results.student, room.results.score, strict=True))


def sink(phone, fleet):
    for ship in sb.Layout.parse(fleet, sb.SEA_BATTLE):
        for square in ship.squares:
            assert "refused" not in phone.act("fire", square=str(square))


def test_the_best_shot_is_counted_until_reveal_and_then_shown(room, phones, desk):
    room.ask(SMALL)
    states = recorded(room)
    for phone, square in zip(phones, ["C3", "A1", "A2"], strict=True):
        phone.act("give answer", value=square)
    phones[0].send("give answer", value="a2")
    assert "already" in phones[0].send("give answer", value="B1")["refused"]
    assert desk()["exhibit"]["count"].startswith("3 of 3")
    assert not any(word in "".join([*states, *phones[1].traffic]) for word in ("A2", '"values"', "33.3"))
    room.reveal()
    answers, odds = (numbers(board["sea"]["heat"]) for board in desk()["exhibit"]["boards"])
    assert answers == [1, 0, 0, 2, 0, 0, 0, 0, 0] and odds[3] == pytest.approx(1 / 3, abs=1e-3)
    assert rows(desk())[-1] == ["Bo", "A1", "0.0%"] and scores(room) == {"Ada": 1, "Bo": 0, "Cy": 1}
    assert "too late" in phones[1].act("give answer", value="A2")["refused"]
    assert phones[1].state["status"].startswith("Your A1 has a probability of 0.0%")


def test_a_probability_is_read_as_people_type_it(room, phones, desk):
    room.ask(SMALL.share(), square="b3")
    assert "Is that" in phones[0].act("give answer", value="0.3")["refused"]
    for phone, guess in zip(phones, ["1/3", "50 %", "12,5"], strict=True):
        phone.act("give answer", value=guess)
    room.reveal()
    assert rows(desk()) == [["Ada", "33.33%", "0.0"], ["Bo", "50%", "16.7"], ["Cy", "12.5%", "20.8"]]
    assert np.flatnonzero(desk()["exhibit"]["histogram"]["counts"]).tolist() == [2, 6, 10]


def test_an_answer_to_the_last_question_is_not_taken_for_the_next(room, phones):
    room.ask(SMALL)
    tick = phones[0].current()["tick"]
    room.ask(sb.View(sb.SEA_BATTLE))
    assert (
        "too late" in phones[0].send("give answer", value="A2", tick=tick)["refused"] and room.results.empty
    )


@pytest.mark.parametrize(
    "bad",
    [
        lambda room: room.ask(SMALL, square="B2"),
        lambda room: room.ask(sb.View.from_marks(SMALL.rules, hits="A1 C3")),
        lambda room: room.ask(3),
        lambda room: room.hunt("A1-B1"),
        lambda room: room.pair("armada"),
    ],
)
def test_a_refused_activity_leaves_the_present_one(bad, room, phones):
    room.hide()
    with pytest.raises(sb.SeaBattleError):
        bad(room)
    assert "refused" not in phones[0].act("start")


def test_a_hunt_leaves_no_trace_of_its_fleet_before_reveal(scheduler):
    seen = []
    for fleet in THEIRS, THEIRS_TOO:
        room = sb.Room()
        phone = Phone(room.link, "Ada")
        room.hunt(fleet)
        for square in "I10", "J10", "A2":
            phone.act("fire", square=square)
        scheduler.advance(1)
        assert "after Reveal" in click(room, "show game", student=student_id(room, 0))["refused"]
        assert phone.act("resign", sure=True)["refused"]
        desk = room.state | {"link": None, "code": None}
        shown = json.dumps(desk).replace(str(student_id(room, 0)), "ID")
        seen.append((phone.states, shown, room._repr_mimebundle_()[0]["text/html"]))
        assert desk["exhibit"]["progress"][0]["cells"] == ["Ada", "3 shots"] and "I10" not in seen[-1][1]
        room.delete()
    assert seen[0] == seen[1]


def test_a_hunt_ends_with_each_students_shots_luck_and_skill_and_their_replay(room, phones, desk):
    room.hunt(MINE)
    late = Phone(room.link, "Di")
    sink(late, MINE)
    phones[0].act("fire", square="J10")
    assert "3 games unfinished" in click(room, "reveal")["ask"]["text"]
    room.reveal()
    game = sb.Game(sb.SEA_BATTLE, THEIRS, MINE)
    for square in room.results.set_index("student").answer["Di"].split():
        game.fire(square)
    name, shots, against, luck, skill = rows(desk())[0]
    assert (name, shots, luck, skill) == (
        "Di",
        "17",
        f"{sb.review(game).luck:+.1f}",
        f"{sb.review(game).skill:.0%}",
    )
    assert 17 + float(against.lstrip("−")) == pytest.approx(sb.exposure(MINE), abs=1.5)
    assert rows(desk())[1][:3] == ["Ada", "1", "unfinished"] and "refused" in phones[0].act(
        "fire", square="A1"
    )
    click(room, "show game", student=student_id(room, 0))
    assert (room.state["game"], room.state["steps"]) == ("replay", 1)


def test_hidden_fleets_are_mapped_and_ranked_but_never_shown_and_one_can_be_hunted(desk):
    room = sb.Room("Tiny", rules=TINY)
    phones, states = [Phone(room.link, name) for name in ("Ada", "Bo", "Cy", "Idle")], recorded(room)
    room.hide()
    for phone, (row, column) in zip(phones, [(0, 0), (1, 1), (0, 0)], strict=False):
        phone.act("place", ship="Destroyer", row=row, column=column, across=True)
    assert (
        "leave the board" in phones[0].act("place", ship="Destroyer", row=0, column=3, across=True)["refused"]
    )
    phones[0].act("start")
    assert desk(room)["exhibit"]["count"].startswith("1 of 4")
    room.reveal()
    hid = numbers(desk(room)["exhibit"]["boards"][0]["sea"]["heat"])
    assert hid[:7] == pytest.approx([2 / 3, 2 / 3, 0, 0, 0, 1 / 3, 1 / 3], abs=1e-3)
    assert [row[0] for row in rows(room.state)] == ["Ada", "Cy", "Bo"]
    assert scores(room)["Bo"] == pytest.approx(sb.exposure("B2-C2", rules=TINY, games=1000), abs=0.4)
    assert "shots on average" in phones[1].current()["status"] and '"row"' not in "".join(states)
    assert {name: str(fleet) for name, fleet in room.fleets.items()} == {
        "Ada": "A1-B1",
        "Bo": "B2-C2",
        "Cy": "A1-B1",
    }
    click(room, "begin", value="hunt", student=student_id(room, 1))
    phones[3].act("fire", square="B2"), phones[3].act("fire", square="C2")
    assert phones[3].state["over"] and "Bo's fleet" in room.state["status"]
    phones[1].act("fire", square="B2"), phones[1].act("fire", square="C2")
    room.reveal()
    assert rows(desk(room))[-1][:2] == ["Bo (who hid it)", "2"]


def test_a_phone_is_told_its_fleets_score_without_asking(scheduler):
    room = sb.Room("Tiny", rules=TINY)
    ada = Phone(room.link, "Ada")
    room.hide()
    ada.act("start")
    room.reveal()
    assert ada.until(lambda state: "trying your fleet" in state["status"])
    scheduler.advance()
    assert ada.until(lambda state: "shots on average" in state["status"])


def test_two_fleets_are_not_mapped(room, phones, desk):
    room.hide()
    for phone in phones[:2]:
        phone.act("start")
    room.reveal()
    assert desk()["exhibit"]["boards"] == [] and len(rows(desk())) == 2


def started(phones):
    for phone in phones:
        phone.act("start")
    by_name = {phone.current()["match"]["name"]: phone for phone in phones}
    return {
        name: (phone.state["match"]["friend"] or {}).get("name") for name, phone in by_name.items()
    }, by_name


@pytest.mark.parametrize("rules", [None, sb.armada.RULES, sb.Rules(salvo=True, announce="hits")])
def test_three_rounds_of_three_have_no_repeat_and_show_no_ship(rules, room, phones, desk):
    states, met = recorded(room), []
    for _ in range(3):
        room.pair(rules)
        opponents, by_name = started(phones)
        met += opponents.items()
        click(room, "show game", student=desk()["exhibit"]["games"][0]["student"])
        assert [sea["ships"] for sea in room.state["seas"]] == [[], []]
        click(room, "back")
        for name, opponent in opponents.items():
            if opponent is None or name > opponent:
                by_name[name].act("resign", sure=True)
    assert len(set(met)) == 9 and '"row"' not in "".join(states)
    assert rows(desk()) == [["Ada", "2", "3"], ["Bo", "1", "3"], ["Cy", "0", "3"]]


def test_the_computer_stands_in_for_a_partner_who_leaves_until_they_are_back(room, scheduler):
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    room.pair()
    stays, leaves = sorted(phones, key=lambda phone: -phone.current()["match"]["seat"])
    stays.act("start")
    leaves.socket.close()
    stays.until(lambda state: not state["match"]["friend"]["present"])
    scheduler.advance(44)
    assert stays.current()["phase"] == "setup"
    scheduler.advance(2)
    assert "computer is playing" in stays.current()["match"]["friend"]["note"]
    assert not stays.state["own"]["tally"].startswith("0")
    back = leaves.reloaded()
    assert back.state["enemy"]["tally"] == stays.current()["own"]["tally"]
    assert stays.state["match"]["friend"]["note"] == "connected"


def test_a22_wins_make_the_rooms_own_table_and_champion(room, desk, monkeypatch):
    phones = [Phone(room.link, name) for name in ("Ada", "=1+1")]
    in_march = SimpleNamespace(now=lambda: datetime(2025, 3, 31, 23, 59))
    monkeypatch.setattr("seabattle.room.records.datetime", in_march)
    for winner in 0, 1:
        room.pair(sb.armada.RULES)
        started(phones)
        phones[winner].act("order", kind="fire", square="A1")
        phones[1 - winner].act("resign", sure=True)
        monkeypatch.setattr("seabattle.room.records.datetime", datetime)
    month, champions = ([row["cells"] for row in table["rows"]] for table in desk()["months"])
    assert (month, champions) == ([["=1+1", "1", "30"]], [["March 2025", "Ada", "30"]])
    assert sb.Leaderboard().table == [] and sb.past_games() == []
    table = list(csv.DictReader(io.StringIO(click(room, "download")["file"])))
    assert {(row["student"], row["opponent"]) for row in table} == {("Ada", "'=1+1"), ("'=1+1", "Ada")}


def test_help_is_off_until_the_teacher_allows_it(room, phones):
    room.hunt()
    assert "refused" in phones[0].act("heatmap", value=True)
    click(room, "aids", value=True)
    assert "refused" not in phones[0].act("heatmap", value=True) and phones[0].state["enemy"]["heat"]
    click(room, "aids", value=False)
    assert phones[0].current()["enemy"]["heat"] is None


@pytest.mark.parametrize("value", ["best", "chance", "hunt", "hide", "pair", "armada"])
def test_each_activity_starts_from_the_desk_and_takes_a_late_arrival(value, room):
    assert click(room, "begin", value=value) == {"id": "test"}
    screen = {"hunt": "hunt", "hide": "hiding", "pair": "sea battle", "armada": "armada"}.get(
        value, "question"
    )
    assert Phone(room.link, "Ada").on(screen) and room.state["error"] is None


def can_pair(field, met):
    """By trying everything."""
    return not field or any(
        not met[field[0], other] and can_pair([each for each in field[1:] if each != other], met)
        for other in field[1:]
    )


@pytest.mark.parametrize("size", range(1, 10))
def test_pairing_repeats_only_when_it_must(size, rng):
    met = Counter()
    for _ in range(size + 1):
        ranked = rng.permutation(size).tolist()
        pairs = paired(ranked, met)
        assert sorted(each for pair in pairs for each in pair if each is not None) == list(range(size))
        fresh = not any(met[pair] for pair in pairs)
        assert fresh == can_pair([*ranked, *[None] * (size % 2)], met)
        met.update([*pairs, *(pair[::-1] for pair in pairs)])


def test_pairing_goes_by_score():
    assert paired([5, 4, 3, 2, 1], Counter()) == [(5, 4), (3, 2), (1, None)]
    assert paired([5, 4, 3, 2], Counter([(3, 2), (2, 3)])) == [(5, 3), (4, 2)]


def test_the_lessons_notebook_runs_and_its_answers_are_those_that_it_tells_the_teacher():
    notebook = json.loads((Path(__file__).parents[2] / "notebooks/11-class-room.ipynb").read_bytes())
    names, odds = {}, []
    opening, preparing = (
        "".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"
    )
    for _ in range(3):
        exec(f"{opening}\n{preparing}", names)
        click(names["room"], "begin", value="next")
        odds.append(sb.exact_map(names["room"].view).chances)
    empty, missed, real = odds
    assert (12 * empty[:2, :2]).round(9).tolist() == [[2, 3], [3, 4]] and missed[0, 0] == 1 / 4
    assert real[0, 2] > 0.55 and real[0, 2] + real[1, 1] == pytest.approx(1)


def test_the_lessons_notebook_is_projected_so_it_folds_its_answers_away():
    notebook = json.loads((Path(__file__).parents[2] / "notebooks/11-class-room.ipynb").read_bytes())
    text = "".join(line for cell in notebook["cells"] for line in cell["source"])
    on_show = re.sub(r"<details>.*?</details>", "", text, flags=re.S)
    for answer in "Four cover the middle", "one in four", "a little more":
        assert answer in text and answer not in on_show


def test_phones_that_were_locked_when_the_round_began_play_each_other(room, desk):
    phones = [Phone(room.link, name) for name in "ABCDE"]
    for phone in phones[1:]:
        phone.socket.close()
    eventually(lambda: click(room, "hello") and str(room.state["students"]).count("'here'") == 1)
    room.pair()
    arranged = phones[0].on("sea battle")["own"]["ships"]
    phones[1:] = [phone.reloaded() for phone in phones[1:]]
    for phone in phones[1:]:
        phone.on("sea battle")
    opponents = dict(room.results[["student", "opponent"]].values)
    [odd] = [name for name in "ABCDE" if opponents[name] == "the computer"]
    assert all(opponents[opponents[name]] == name for name in "ABCDE" if name != odd)
    shown = phones[0].current()
    assert (shown["match"]["friend"]["name"], shown["own"]["ships"]) == (opponents["A"], arranged)
    assert "refused" in phones[0].send("name", value="Zed")
    games = sorted(game["names"] for game in desk()["exhibit"]["games"])
    room.close()
    assert sorted(game["names"] for game in sb.Room("Maths").state["exhibit"]["games"]) == games


def test_a_win_on_a_small_board_pays_and_the_next_day_begins_with_joining(room, monkeypatch):
    phones = [Phone(room.link, name) for name in "AB"]
    room.pair(sb.Rules(rows=4, cols=4, fleet=[2]))
    for phone in phones:
        phone.act("start")
    first, second = sorted(phones, key=lambda phone: phone.current()["match"]["seat"])
    first.act("fire", square="A1")
    second.act("resign", sure=True)
    assert sorted(room.results.points) == [0, 30]
    room.close()
    room = sb.Room("Maths")
    assert room.state["exhibit"]
    room.close()
    tomorrow = SimpleNamespace(today=lambda: date.today() + timedelta(days=1))
    monkeypatch.setattr("seabattle.room.classroom.date", tomorrow)
    assert sb.Room("Maths").state["exhibit"] is None


def test_the_desk_asks_before_it_drops_fleets_that_were_not_revealed():
    room = sb.Room("Salvo", rules=sb.Rules(salvo=True))
    ada = Phone(room.link, "Ada")
    room.hide()
    ada.act("start")
    assert "not been revealed" in click(room, "begin", value="hide")["ask"]["text"]
    room.reveal()
    assert click(room, "begin", value="hunt", student=student_id(room, 0)) == {"id": "test"}
    assert ada.on("hunt") and "Ada's fleet" in room.state["status"]


def test_fleets_that_were_never_revealed_are_scored_in_the_background(scheduler, monkeypatch):
    room = sb.Room("Tiny", rules=TINY)
    phone = Phone(room.link, "Ada")
    room.hide()
    phone.act("place", ship="Destroyer", row=1, column=1, across=True)
    room.ask(SMALL)
    scheduler.advance()
    monkeypatch.setattr(
        "seabattle.room.playing.par_of", lambda *_: pytest.fail("A fleet was scored on the spot.")
    )
    assert scores(room)["Ada"] == pytest.approx(sb.exposure("B2-C2", rules=TINY, games=1000), abs=0.4)
