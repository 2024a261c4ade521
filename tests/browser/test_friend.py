import json
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_sea_battle import label
from tests.support.browser import PHONE
from tests.support.lab import Widget, free_port
from tests.support.relay import Relay

NAME = "<b>Ada</b>"
HURRIED = f"""
import sys; sys.path.append({str(Path(__file__).parents[2])!r})
from seabattle.screens.background import use_scheduler
from tests.support.scheduler import HurriedScheduler
use_scheduler(scheduler := HurriedScheduler())
"""


@pytest.fixture
def joined(browser):
    """Opens the widget's link on a phone. Gives the friend's widget and all that it was sent."""
    context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)

    def join(host, url=None, login=None):
        if not url:
            host.button("Invite a friend").click()
            expect(host.root).to_contain_text("only on the computer that runs this notebook")
            url = host.root.get_by_label("Link for your friend").input_value()
            host.button("Invite a friend").click()
        page, traffic = context.new_page(), []
        if login:
            page.goto(login)
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: traffic.append(frame)))
        page.goto(url)
        friend = Widget(page.locator(".seabattle"))
        friend.root.get_by_role("textbox").fill(NAME)
        friend.button("Join").tap()
        friend.button("Start battle").tap()
        expect(host.root).to_contain_text(f"{NAME}connected, fleet placed")
        host.button("Start battle").click()
        return friend, traffic

    yield join
    context.close()


def assert_only_wrecks_were_sent(traffic):
    states = [state for frame in traffic if (state := json.loads(frame).get("state")) and not state["over"]]
    assert len(states) > 10
    assert all(ship["sunk"] for state in states for ship in state["enemy"]["ships"])


def test_sea_battle_with_the_cell_run_again_and_a_rematch(notebook, joined):
    nb = notebook("w = sb.SeaBattle(); w")
    host = nb.widget()
    friend, traffic = joined(host)
    host.enemy(nb.value("next(str(s) for s in w.view.unfired if not w.game.layouts[1].ship_at(s))")).click()
    expect(friend.status).to_contain_text("Your turn")
    nb.run_all()
    host.button("Resume").click()
    expect(host.status).to_contain_text(f"{NAME} is aiming")
    for square in nb.value("[str(s) for ship in w.game.layouts[0] for s in ship.squares]"):
        friend.enemy(square).tap()
        label(friend.enemy(square), "hit|sunk")
    expect(friend.root).to_contain_text("30 points")
    expect(host.root).to_contain_text(f"{NAME} sank your fleet")
    assert_only_wrecks_were_sent(traffic)
    friend.button("Rematch").tap()
    host.button("Rematch").click()
    expect(friend.button("Start battle")).to_be_visible()
    nb.run("w.close()")
    expect(friend.status).to_contain_text("link has been closed")


def test_armada_with_a_time_out_during_a_busy_cell_and_a_reload(notebook, joined):
    nb = notebook(f"{HURRIED}w = sb.Armada(pace='instant'); w")
    host = nb.widget()
    friend, traffic = joined(host)
    expect(friend.root.get_by_role("timer")).to_contain_text("4")
    friend.enemy("C3").tap()
    label(friend.enemy("C3"), "aimed at")
    friend.root.page.reload()
    label(friend.enemy("C3"), "aimed at")
    host.enemy("D4").click()
    label(host.enemy("D4"), "aimed at")
    nb.run("import time\nscheduler.end_round_in(0.5)\nwhile w.view.round == 1: time.sleep(0.05)")
    assert nb.value("repr(w.game.moves)") == "(((Fire('D4'),), (Fire('C3'),)),)"

    whole = "[str(q) for s in w.view.ships for q in s.squares if q not in s.damage]"
    while not nb.value("w.game.over"):
        played = nb.value("len(w.game.moves)")
        for square in nb.value(whole)[:3]:
            friend.enemy(square).tap()
            label(friend.enemy(square), "aimed at")
        friend.button("Send orders").tap()
        expect(host.root).to_contain_text("orders sent")
        host.button("Send orders").click()
        host.button("Yes, send it").click()
        expect(friend.root).to_contain_text(f"Round {played + 1}. ")
    expect(friend.status).to_contain_text("Victory")
    assert_only_wrecks_were_sent(traffic)


def test_through_jupyter_server_proxy_with_the_connection_cut_mid_round(lab, notebook, joined):
    port = free_port()
    with closing(Relay(urlsplit(lab.url).port)) as relay:
        front = f"http://127.0.0.1:{relay.port}"
        nb = notebook(
            "w = sb.Armada(pace='instant')\n"
            f"url = w.invite(port={port}, public_url='{front}/proxy/{port}'); w"
        )
        host = nb.widget()
        friend, _ = joined(host, nb.value("url"), login=f"{front}/lab/api/settings?token={lab.token}")
        friend.enemy("C3").tap()
        label(friend.enemy("C3"), "aimed at")
        relay.cut()
        expect(friend.status).to_contain_text("connection is lost")
        clock = friend.root.get_by_role("timer")
        expect(clock).not_to_have_text(clock.inner_text())
        friend.enemy("E5").tap()
        expect(friend.root).to_contain_text("Playerconnection lost")
        expect(host.root).to_contain_text("not connected")
        host.enemy("D4").click()
        host.button("Send orders").click()
        relay.down = False
        expect(friend.root).to_contain_text("connected, orders sent")
        expect(friend.status).to_contain_text("your last tap may not have counted")
        friend.button("Send orders").tap()
        expect(host.status).to_contain_text("Plan round 2")
        assert nb.value("repr(w.game.moves)") == "(((Fire('D4'),), (Fire('C3'),)),)"


def test_a_game_resumes_after_a_restart_and_reaches_the_leaderboard(notebook):
    nb = notebook(f"w = sb.SeaBattle(player={NAME!r}, heatmap=True, tips=True); w", "sb.Leaderboard()")
    w = nb.widget()
    w.button("Start battle").click()
    first, *rest = nb.value("[str(s) for ship in w.game.layouts[1] for s in ship.squares]")
    w.enemy(first).click()
    label(w.enemy(first), "hit")
    nb.restart_kernel()
    nb.run_all()
    w.button("Resume").click()
    for square in first, *rest:
        if square != first:
            w.enemy(square).click()
        label(w.enemy(square), "hit|sunk")
    expect(w.root).to_contain_text(
        "10 points for beating Medium, halved since you used the heatmap, "
        "tips, tutor, Analyser or an overlay."
    )
    nb.widget(1).button("Refresh").click()
    expect(nb.widget(1).root.get_by_role("row").nth(1)).to_have_text(f"1{NAME}110")
