"""Every command against every role. A new command fails here until it has a row."""

import importlib
import pkgutil

import pytest

import seabattle as sb
from seabattle.screens.screen import Connection, Role, Screen, on
from seabattle.screens.wire import Command, Hello, Snapshot
from tests.support.friend import seated
from tests.support.pages import click, hit, notices

ROLES = {
    "caller": lambda: Connection(Role.OWNER, 0, page=False),
    "owner": lambda: Connection(Role.OWNER, 0, "Ada"),
    "watching owner": lambda: Connection(Role.OWNER),
    "guest": lambda: Connection(Role.GUEST, 1, "Bob"),
    "nameless guest": lambda: Connection(Role.GUEST, 1),
    "spectator": lambda: Connection(Role.GUEST),
}
CALLER = {"caller"}
SEATED_OWNER = CALLER | {"owner"}
OWNER = SEATED_OWNER | {"watching owner"}
NAMED_PLAYER = SEATED_OWNER | {"guest"}
PLAYER = NAMED_PLAYER | {"nameless guest"}
ANYONE = set(ROLES)

ROWS = [
    (CALLER, "Play SetOverlay"),
    (SEATED_OWNER, "AskWhy SetTutor"),
    (OWNER, "Dismiss SetLevel SetPace Step NewGame ListGames OpenGame MoveWins Invite Uninvite AllowHelp"),
    (OWNER, "SetFireAgain SetFleet SwitchVariant Forget"),
    (OWNER, "MarkSquare Sink Paste ExplainSymbol CloseNotes Clear Undo Suppose ShowAnswer ShowFleets"),
    (OWNER, "ChooseDrill Answer"),
    (OWNER, "Refresh GoToPlace Select SavePage"),
    (NAMED_PLAYER, "PlayerAction Pencil Start Resign Rematch FireShot ToggleOrder TakeBack SendOrders"),
    (OWNER, "BeginActivity Reveal ShowGame ManageStudent ReadmitAbsent LockRoom DownloadResults DeleteRoom"),
    (NAMED_PLAYER, "GiveAnswer"),
    (NAMED_PLAYER, "ToggleAim FireSalvo"),
    (PLAYER, "SetName Place Shuffle"),
    (ANYONE, "Hello Back ChooseHeatmap ShowTips CountSquare"),
    (ANYONE, "OpenReplay GoTo GoBy FindShot TakeSeat ShowBoth Retry ChooseSquare NextQuestion"),
]
RIGHTS = {command: roles for roles, commands in ROWS for command in commands.split()}


def every_command():
    for module in pkgutil.walk_packages(sb.__path__, "seabattle."):
        if module.name.split(".")[1] not in ("__main__", "launch", "course", "envs", "arena"):
            importlib.import_module(module.name)
    found = [Command]
    for command in found:
        found += command.__subclasses__()
    return {command.__name__: command for command in found[1:]}


def screen_taking(command, heard, scheduler):
    class Listening(Screen):
        def scene(self, who):
            return Snapshot(rows=0, cols=0, status="")

    def hear(self, who, _):
        heard.append(who)

    # A command that every screen takes is heard by the method that already has it.
    name = route.commit if (route := Listening._routes.get(command.__struct_config__.tag)) else "hear"
    hear.__name__ = name
    return type("Taking", (Listening,), {name: on(command)(hear)})(scheduler)


def test_a_screen_cannot_have_two_methods_for_one_command():
    with pytest.raises(TypeError, match="two methods for Hello"):

        class Twice(Screen):
            @on(Hello)
            def greet_again(self, who, command):
                pass


def test_a_match_in_a_session_changes_only_within_a_step():
    match = sb.SeaBattle()._screen.match
    with pytest.raises(AssertionError):
        match.rename(0, "Ada")
    assert match.seats[0].name == "Player"


def test_each_command_reaches_its_handler_for_just_the_roles_in_the_table(scheduler):
    allowed = {}
    for name, command in every_command().items():
        screen = screen_taking(command, heard := [], scheduler)
        people = {role: make() for role, make in ROLES.items()}
        for who in people.values():
            screen.connect(who)
            fields = dict.fromkeys(command.__struct_fields__)
            try:
                screen.apply(who, command(**fields))
            except sb.SeaBattleError:
                assert who not in heard
        allowed[name] = {role for role, who in people.items() if who in heard}
    assert allowed == RIGHTS


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada])
def test_a_guests_socket_is_refused_the_owners_commands_however_well_formed(make):
    earlier = make()
    click(earlier, "start")
    hit(earlier)
    w = make()
    friend = seated(w)
    before = w.state
    for do, details in [
        ("open", {"value": sb.past_games()[-1].id}),
        ("level", {"value": "easy"}),
        ("pace", {"value": "instant"}),
        ("aids", {"value": True}),
        ("move wins", {"value": True}),
        *((do, {}) for do in "new invite uninvite games why step dismiss".split()),
    ]:
        assert friend.send(do, sure=True, **details)["refused"] == "Only the host can do that."
    assert friend.send("play", move="A1", mover=None)["refused"] == "A page cannot do that."
    assert click(w, "play", move="A1", mover=None)["refused"] == "A page cannot do that."
    assert w.state == before


def test_hards_counts_go_only_to_a_seat_whose_heatmap_is_on():
    friend = seated(sb.SeaBattle(), aids=True)
    assert "counted" not in friend.send("count", board="enemy", square="E5")
    friend.send("heatmap", value=True)
    assert friend.send("count", board="enemy", square="E5")["counted"]["text"].endswith("= 34.")


def test_a_guest_sees_neither_the_hosts_notices_nor_experts_memory(home):
    home.mkdir()
    (home / "preferences.json").write_text("{")
    w = sb.SeaBattle()
    friend = seated(w)
    assert "preferences.json" in notices(w) and "remembers" in w.state["learnt"]
    assert not any(word in "".join(friend.traffic) for word in ("preferences.json", "remembers"))


@pytest.mark.parametrize("close", [lambda w: w.invite(), lambda w: w.uninvite(), lambda w: w.close()])
def test_a_command_that_was_on_its_way_when_the_link_closed_is_refused(close):
    w = sb.SeaBattle()
    seated(w)
    session = w._screen
    [guest] = session.guests
    close(w)
    resigning = {"do": "resign", "tick": session.tick, "sure": True}
    for reply in guest.send(resigning), session.receive(guest, resigning):
        assert "closed" in reply.refused
    assert not w.game.over
