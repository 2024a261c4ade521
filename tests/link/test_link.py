import json
import threading
import urllib.error
import urllib.request
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import websocket

import seabattle as sb
from seabattle.armada import Fire, Move, Sonar
from seabattle.link import served
from seabattle.screens.background import use_scheduler
from tests.support.friend import Friend, seated
from tests.support.lab import free_port
from tests.support.pages import click, eventually, host, ship_squares, shown, water, win
from tests.support.scheduler import FakeScheduler


def status(url):
    try:
        with urllib.request.urlopen(url) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


def adapters_of(found):
    return [
        SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=ip, is_IPv4=True)]) for n, ip in found.items()
    ]


def listening():
    return [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]


def test_the_link_gives_one_page_and_nothing_else():
    url = sb.SeaBattle().invite()
    root = url.split("/play/")[0]
    assert [each.ip for each in listening()] == ["127.0.0.1"]
    assert [status(url + name) for name in ("", "guest.js", "seabattle.css")] == [200] * 3
    assert status(url.rstrip("/")) == 200
    wrong = (
        f"{url[:-2]}/",
        f"{root}/",
        f"{url}guest.html",
        f"{url}..%2F..%2F__init__.py",
        f"{root}/play/%C3%A9/",
    )
    assert {status(each) for each in wrong} == {404}
    with pytest.raises(websocket.WebSocketBadStatusException):
        Friend(wrong[0])


def test_a_new_link_revokes_the_old_and_the_game_goes_on():
    w = sb.SeaBattle()
    friend = seated(w)
    old, game = host(w)["link"]["url"], w.game
    new = w.invite()
    while friend.socket.recv():
        pass
    assert (status(old), w.game is game, Friend(new).state["phase"]) == (404, True, "battle")


def test_the_server_stops_with_its_last_game():
    first, second = sb.SeaBattle(), sb.Armada()
    url = second.invite()
    assert urlsplit(first.invite()).port == urlsplit(url).port
    first.close()
    friend = Friend(url)
    second.uninvite()
    assert (listening(), second.state["match"]["friend"], host(second)["link"]) == ([], None, None)
    eventually(
        lambda: not any(thread.name.startswith(("seabattle", "asyncio")) for thread in threading.enumerate())
    )
    assert friend.socket.recv() == ""


def test_a_fixed_port_and_a_public_url_with_a_prefix():
    port, w = free_port(), sb.SeaBattle()
    url = w.invite(port=port, public_url="https://hub.example/user/ada/proxy/9/")
    assert (
        url.startswith("https://hub.example/user/ada/proxy/9/play/")
        and "hub.example" in host(w)["link"]["reach"]
    )
    path = urlsplit(url).path
    for local in path, path[path.index("/play/") :]:
        assert Friend(f"http://127.0.0.1:{port}{local}").state["match"]["seat"] == 1


@pytest.mark.parametrize(
    "options", [{"port": 0}, {"port": "80"}, {"public_url": "example.org"}, {"network": "yes"}]
)
def test_a_bad_invitation_leaves_the_old_link(options):
    w = sb.SeaBattle()
    url = w.invite()
    with pytest.raises(sb.SeaBattleError, match=next(iter(options))):
        w.invite(**options)
    assert status(url) == 200


def test_the_network_address_comes_from_the_interfaces(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "169.254.0.9", "wlan0": "192.168.1.20"}
    adapters = adapters_of(found)
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    monkeypatch.setattr(served, "EVERY_INTERFACE", served.LOOPBACK)
    w = sb.SeaBattle()
    url = w.invite(network=True)
    assert urlsplit(url).hostname == "192.168.1.20"
    del adapters[1:]
    with pytest.raises(sb.SeaBattleError, match="no network address"):
        w.invite(network=True, port=urlsplit(url).port)
    assert status(url.replace("192.168.1.20", "127.0.0.1")) == 200


def test_bad_messages_change_nothing_and_stop_nothing():
    w = sb.SeaBattle()
    friend = seated(w)
    before, url = w.state, host(w)["link"]["url"]
    for do, details in [
        ("fire", {"square": "A1"}),
        ("fire", {"square": "A1", "seat": 0}),
        ("resign", {"seat": 0}),
        ("heatmap", {"value": True}),
        ("name", {"value": "Eve"}),
        (["fire"], {}),
    ]:
        assert "refused" in friend.send(do, **details)
    for junk in "{", "[]", "[" * 2000, "null":
        friend.socket.send(junk)
        assert "refused" in friend.receive()["reply"]
    for messages, code in (["x" * 5000], 1009), (['{"do": "hello"}'] * 300, 1008):
        noisy = Friend(url)
        for message in messages:
            noisy.socket.send(message)
        assert noisy.closing_code() == code
    assert friend.send("hello").keys() == {"id"} and w.state == before


def test_a_link_holds_four_sockets_and_the_newest_wins():
    url = sb.SeaBattle().invite()
    oldest, *_, newest = [Friend(url) for _ in range(5)]
    assert oldest.socket.recv() == "" and "refused" not in newest.send("hello")


def test_a_pages_ping_is_answered():
    socket = Friend(sb.SeaBattle().invite()).socket
    socket.send("ping")
    assert socket.recv() == "pong"


def test_the_friend_hears_nothing_of_the_hosts_fleet_plan_or_kernel():
    heard = []
    for fleet, order in (
        ("A1-D1 A3-C3 A5-B5 A7-B7", Sonar("D4")),
        ("A8-D8 A2-C2 C5-D5 A6-B6", Move("Cruiser", "up")),
    ):
        use_scheduler(FakeScheduler())  # Otherwise the second board would find the first one's maps ready.
        w = sb.Armada(fleet=fleet, seed=1)
        friend = seated(w, aids=True)
        w.on_change(lambda view: 1 / 0)
        friend.send("heatmap", value=True)
        friend.send("tips", value=True)
        w.send_orders([Fire("A1"), order])
        friend.act("order", kind="fire", square="H4")
        friend.send("send")
        shown(w)
        before_the_maps = len(friend.states)
        friend.current()
        assert "ZeroDivisionError" in w.state["error"]["summary"] and friend.state["own"]["heat"]
        heard.append([*map(json.dumps, friend.states[:before_the_maps]), friend.state])
        assert friend.state["match"]["host"] is None and "Zero" not in "".join(friend.traffic)
    assert heard[0] == heard[1]


def test_s8_rematches_alternate_and_a22_the_winner_is_paid_by_name():
    w = sb.SeaBattle(player="Ada", heatmap=True)
    friend = seated(w, name="<b>bob</b>")
    assert (w.heatmap, w.game.turn) == (False, 0)
    win(w)
    click(w, "rematch")
    assert w.game.over
    friend.act("rematch")
    friend.send("start")
    w.start()
    assert w.game.turn == 1 and w.state["status"] == "<b>bob</b> is aiming…"
    for ship in w.game.layouts[0]:
        for square in ship.squares:
            friend.act("fire", square=str(square))
    assert friend.state["match"]["ending"]["points"] == "30 points for beating a friend."
    assert sb.Leaderboard().table == [("<b>bob</b>", 30, 1), ("Ada", 30, 1)]
    assert sb.past_games()[0].game.moves == w.game.moves


def test_a9_at_zero_both_plans_are_sent_and_late_orders_are_dropped(scheduler):
    w = sb.Armada()
    friend = seated(w)
    click(w, "order", kind="fire", square="A1")
    friend.send("order", kind="sonar", square="B2")
    late = friend.state["tick"]
    scheduler.advance(44.9)
    assert w.game.moves == ()
    scheduler.advance(0.1)
    assert w.game.moves == (((Fire("A1"),), (Sonar("B2"),)),)
    assert "dropped" in friend.send("order", kind="fire", square="C3", tick=late)["refused"]
    assert (friend.state["orders"]["plan"], friend.state["match"]["clock"]["seconds"]) == ([], 45)


def test_the_clock_pauses_while_both_are_gone_and_keeps_the_plan(scheduler):
    w = sb.Armada()
    friend = seated(w)
    friend.send("order", kind="fire", square="C3")
    friend.socket.close()
    eventually(lambda: not w.state["match"]["friend"]["present"])
    scheduler.advance(600)
    assert w.state["match"]["clock"] == {"seconds": 30, "running": False}
    back = Friend(friend.url).state
    assert back["match"]["clock"] == {"seconds": 30, "running": True}
    assert back["orders"]["plan"][0]["label"] == "Fire at C3"


def test_a_friend_who_has_left_is_not_said_to_be_aiming():
    w = sb.SeaBattle()
    friend = seated(w)
    click(w, "fire", square=water(w))
    assert "Bob is aiming" in w.state["status"]
    friend.socket.close()
    eventually(lambda: "Bob, who is not connected" in w.state["status"])


def test_a_host_in_review_is_still_there(scheduler):
    w = sb.SeaBattle()
    friend = seated(w)
    w.resign()
    click(w, "replay")
    for _ in range(6):
        scheduler.advance(5)
        assert w.state["heartbeat"] and click(w, "hello") == {"id": "test"}
    assert friend.current()["match"]["friend"]["present"]


def test_whoever_opens_a_new_link_plays_and_scores_under_their_own_name():
    w = sb.SeaBattle()
    seated(w)
    click(w, "fire", square=water(w))
    other = Friend(w.invite())
    assert "name first" in other.send("fire", square="A1")["refused"]
    assert "called Player" in other.send("name", value=" player")["refused"]
    other.send("name", value="Eve")
    for square in ship_squares(w, seat=1):
        other.send("fire", square=square)
    assert sb.Leaderboard().table == [("Eve", 30, 1)]


def test_the_host_picks_among_several_adapters_and_the_link_stays_open(monkeypatch):
    found = {
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
        "VMware Virtual Ethernet Adapter for VMnet8": "192.168.80.1",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.1.20",
    }
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters_of(found))
    monkeypatch.setattr(served, "EVERY_INTERFACE", served.LOOPBACK)
    w = sb.SeaBattle()
    url = w.invite(network=True)
    assert urlsplit(url).hostname == "192.168.1.20" and len(host(w)["link"]["choices"]) == 4
    click(w, "invite", host="172.20.0.1")
    assert host(w)["link"]["url"] == url.replace("192.168.1.20", "172.20.0.1")
