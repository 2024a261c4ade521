import socket
from urllib.parse import urlsplit

import pytest
import websocket

import seabattle as sb
from seabattle.link import server
from seabattle.store.database import FILE_NAME
from seabattle.widgets.page import CellRun
from tests.link.test_link import adapters_of
from tests.support.pages import click, eventually, notices
from tests.support.phone import Phone, student_id


def leave(phone, room, name):
    phone.socket.close()
    eventually(lambda: click(room, "hello") and listed(room)[name] != "here")


def listed(room):
    return {student["name"]: student["state"] for student in room.state["students"]}


def test_a_name_is_given_once_and_a_reload_needs_none(room, phones, desk):
    assert room.students == ["Ada", "Bo", "Cy"] == [each["name"] for each in desk()["students"]]
    again = phones[0].reloaded()
    assert (again.state["name"], again.state["mayJoin"]) == ("Ada", False)
    assert "joined already" in again.send("name", value="Eve")["refused"]


@pytest.mark.parametrize(
    ("name", "said"), [(" ADA ", "Ada is in this room"), ("", "Type a name"), ("x" * 31, "1 to 30")]
)
def test_a_name_that_is_taken_or_is_no_name_is_refused(name, said, room, phones):
    leave(phones[0], room, "Ada")
    assert said in Phone(room.link).send("name", value=name)["refused"]
    assert len(room.students) == 3


def test_a_short_secret_is_nobodys(room):
    Phone(room.link, "Ada", secret="1")
    assert Phone(room.link, secret="1").state["mayJoin"]


def test_a_locked_or_full_room_takes_nobody_new_and_its_students_come_back(room, phones, monkeypatch):
    click(room, "lock", value=True)
    late = Phone(room.link)
    assert (
        "locked" in late.send("name", value="Di")["refused"] and phones[0].reloaded().state["name"] == "Ada"
    )
    click(room, "lock", value=False)
    monkeypatch.setattr("seabattle.room.classroom.MOST_STUDENTS", 3)
    assert "full" in late.send("name", value="Di")["refused"]


def test_the_teacher_renames_removes_and_readmits(room, phones):
    ada, bo, _ = phones
    room.hunt()
    assert (
        "in this room"
        in click(room, "student", value="rename", student=student_id(room, 0), name="bo")["refused"]
    )
    click(room, "student", value="rename", student=student_id(room, 0), name="Ada L")
    click(room, "student", value="remove", student=student_id(room, 1))
    assert (ada.current()["match"]["name"], room.students) == ("Ada L", ["Ada L", "Cy"])
    bo = bo.reloaded()
    assert "removed" in bo.state["status"] and "refused" in bo.send("fire", square="A1")
    assert "refused" in bo.send("name", value="Bob")
    click(room, "student", value="readmit", student=student_id(room, 1))
    assert bo.current()["game"] == "hunt" and "refused" in Phone(room.link).send("name", value="Bo")


def test_a_readmitted_student_takes_their_place_on_another_phone_and_the_old_one_loses_it(room, phones):
    room.hunt()
    phones[0].act("fire", square="A1")
    leave(phones[0], room, "Ada")
    click(room, "readmit absent")
    assert listed(room) == {"Ada": "readmitted", "Bo": "here", "Cy": "here"}
    assert Phone(room.link, "ada").on("hunt")["enemy"]["tally"].startswith("1 shot")
    assert Phone(room.link, secret=phones[0].secret).state["mayJoin"]
    assert "refused" in Phone(room.link).send("name", value="Ada")


def test_a_phone_has_none_of_the_desks_commands(room, phones):
    room.ask(sb.View(sb.SEA_BATTLE))
    for do in "reveal", "begin", "student", "lock", "download", "delete room", "invite", "aids":
        assert "refused" in phones[0].act(do, sure=True, value="hide")
    room.pair()
    for do in "new", "rematch", "aids", "level", "why":
        assert "refused" in phones[0].act(do, sure=True, value=True)


@pytest.fixture
def listening(monkeypatch):
    """The interfaces that were asked for, in order. Each server really listens on loopback."""
    asked, bind = [], server.bind_sockets
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters_of({"wlan0": "192.168.1.20"}))
    monkeypatch.setattr(server, "bind_sockets", lambda port, on: asked.append(on) or bind(port, "127.0.0.1"))
    return asked


@pytest.mark.parametrize("options", [{}, {"network": False}])
def test_a_room_opens_to_the_network_only_when_asked_again_and_then_at_the_same_link(options, listening):
    room = sb.Room()
    local = room.link
    Phone(local, "Ada")
    assert room.state["localOnly"]
    room.hide()
    click(room, "invite", network=True, sure=True)
    on_network = room.link
    assert on_network == local.replace("127.0.0.1", "192.168.1.20")
    room.close()
    again = sb.Room(**options)
    assert (again.link, listening) == (local, ["127.0.0.1", "0.0.0.0", "127.0.0.1"])
    assert "Choose Local network" in again.state["status"]
    assert "ask" not in click(again, "invite", network=True)
    assert again.link == on_network and "Local network" not in again.state["status"]
    again.close()
    assert sb.Room(network=True).link == on_network


def test_a_friends_link_does_not_keep_a_room_from_taking_its_port_to_the_network(listening):
    room = sb.Room()
    local = room.link
    sb.SeaBattle().invite()
    click(room, "invite", network=True)
    assert room.link == local.replace("127.0.0.1", "192.168.1.20")


def test_the_desks_choice_of_network_outlasts_a_rerun_of_the_cell_unless_the_cell_says_no(listening):
    click(sb.Room(), "invite", network=True)
    assert not sb.Room().state["localOnly"] and listening[-1] == "0.0.0.0"
    assert sb.Room(network=False).state["localOnly"] and sb.Room().state["localOnly"]
    assert listening[-1] == "127.0.0.1"


def test_running_the_cell_again_disturbs_nobody(room, phones):
    again = sb.Room(" maths ")
    again.hide()
    assert again.link == room.link != sb.Room("History").link
    assert phones[0].current()["game"] == "hiding" and room.state["exhibit"]["revealable"]


def test_a_port_that_was_taken_meanwhile_gives_a_new_link_and_says_so(room):
    room.close()
    with socket.create_server(("127.0.0.1", urlsplit(room.link).port)):
        again = sb.Room("Maths")
    assert "link has changed" in notices(again) and Phone(again.link, "Ada")


def test_a_port_that_is_asked_for_and_taken_is_refused_and_the_link_stays(room, phones):
    link = room.link
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for name in "Maths", "History":
            with pytest.raises(sb.SeaBattleError, match="cannot be used"):
                sb.Room(name, port=taken.getsockname()[1])
    assert (room.link, phones[0].reloaded().state["name"]) == (link, "Ada") and sb.Room("History").link


def test_deleting_leaves_nothing_of_the_students(room, home):
    other = sb.Room("History")
    Phone(other.link, "Kept")
    phone = Phone(room.link, "Zebedee Quux")
    room.hide()
    phone.act("start")
    assert (
        "1 student" in click(room, "delete room")["ask"]["text"]
        and b"Zebedee" in (home / FILE_NAME).read_bytes()
    )
    click(room, "delete room", sure=True)
    assert phone.closing_code() == 4001 and b"Zebedee" not in (home / FILE_NAME).read_bytes()
    other.close()
    assert (sb.Room("Maths").students, sb.Room("History").students) == ([], ["Kept"])
    with pytest.raises((websocket.WebSocketBadStatusException, ConnectionError)):
        Phone(room.link)


def test_a_phone_that_floods_or_never_reads_holds_up_nobody(room, phones):
    flooder, stalled, other = phones
    for _ in range(300):
        flooder.socket.send('{"do": "hello"}')
    assert flooder.closing_code() == 1008
    for seed in range(40):
        room.hunt(sb.Layout.random(sb.SEA_BATTLE, seed))
    assert "refused" not in other.act("fire", square="A1") and stalled.current()["game"] == "hunt"


def test_a_removed_student_is_named_only_in_their_own_rows_and_the_computer_takes_their_seat(room):
    ada, _ = Phone(room.link, "Ada"), Phone(room.link, "Rude")
    room.pair()
    click(room, "student", value="remove", student=student_id(room, 1))
    assert sorted(room.results[["student", "opponent", "removed"]].values.tolist()) == [
        ["Ada", "A removed student", False],
        ["Rude", "Ada", True],
    ]
    assert "computer is playing" in ada.current()["match"]["friend"]["note"]
    assert "Rude" not in str(ada.current())
    click(room, "student", value="readmit", student=student_id(room, 1))
    assert ada.current()["match"]["friend"]["name"] == "Rude"


def test_the_odd_one_out_is_told_that_the_computer_is_their_opponent(room):
    ada = Phone(room.link, "Ada")
    room.pair()
    assert "playing the computer" in ada.current()["status"]


@pytest.mark.parametrize(
    "name",
    [
        "Ada\u200b",
        "Ada\u3164",
        "The Computer",
        *"\u200b\u3164\uffa0\u2800\ufe0f\u034f\u0301",
        "\u115f \u1160",
    ],
)
def test_a_name_that_would_pass_for_another_is_refused(name, room, phones):
    assert "refused" in Phone(room.link).send("name", value=name)


@pytest.mark.parametrize("name", ["李", "민준", "❤️", "Zoë", "علی\u200cپور", "7"])
def test_a_name_in_any_script_is_kept_as_typed(name, room):
    Phone(room.link, name)
    assert room.students == [name]


def test_a_rename_is_stored(room, phones, desk):
    desk()
    click(room, "student", value="rename", student=student_id(room, 0), name="Ada L")
    room.close()
    assert sb.Room("Maths").students == ["Ada L", "Bo", "Cy"]


@pytest.mark.parametrize("activity", ["best", "hide"])
def test_the_desk_counts_only_those_who_are_here_or_have_answered(activity, room, phones, desk):
    leave(phones[2], room, "Cy")
    room.hide() if activity == "hide" else room.ask(sb.View(sb.SEA_BATTLE))
    phones[0].act("start" if activity == "hide" else "give answer", value="A1")
    leave(phones[0], room, "Ada")
    assert desk()["exhibit"]["count"].startswith("1 of 2")


@pytest.mark.parametrize("activity", ["hunt", "pair"])
def test_a_removed_student_leaves_no_game_to_wait_for(activity, room, desk):
    Phone(room.link, "Rude")
    getattr(room, activity)()
    click(room, "student", value="remove", student=student_id(room, 0))
    assert desk()["exhibit"]["games"] == [] and "ask" not in click(room, "begin", value="hide")


def test_a_late_arrival_is_not_paired_with_a_removed_student(room):
    Phone(room.link, "Rude")
    room.pair()
    click(room, "student", value="remove", student=student_id(room, 0))
    assert "playing the computer" in Phone(room.link, "Ada").on("sea battle")["status"]


def test_students_are_told_when_the_cell_opens_a_room_of_another_name(monkeypatch):
    runs = (CellRun("the cell", str(number), False) for number in range(9))
    monkeypatch.setattr("seabattle.widgets.page.this_run", lambda: next(runs))
    ada = Phone(sb.Room("My class").link, "Ada")
    other = sb.Room("Year 10")
    assert "another room, Year 10" in ada.current()["status"] and other.link not in "".join(ada.traffic)
    sb.Room("My class")
    assert "You are in" in ada.current()["status"]


def test_two_rooms_do_not_share_a_port(room):
    assert urlsplit(room.link).port != urlsplit(sb.Room("Physics").link).port
