"""Stand-ins for the machines that users have: a slow browser, Colab, a distant Hub and a small phone."""

import re
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_sea_battle import GAME, label
from tests.support.browser import LAPTOP
from tests.support.lab import Lab, Notebook, Widget, free_port
from tests.support.phone import Phone
from tests.support.relay import Relay

SMALL_PHONE = {"width": 390, "height": 720}
# anywidget waits two seconds for a module, whose address it makes with this function.
SLOW_LOAD = """{
    const make = URL.createObjectURL;
    URL.createObjectURL = blob => {
        for (const end = Date.now() + 2200; blob.type === "text/javascript" && Date.now() < end; );
        return make(blob);
    };
}"""
# Colab delivers only what is sent while the kernel handles a message, which none of our threads does.
COLAB = """
import threading
from ipykernel.comm.comm import BaseComm
publish, lost = BaseComm.publish_msg, []
def publish_unless_in_background(*arguments, **options):
    if threading.current_thread().name.startswith("seabattle"):
        lost.append(arguments)
    else:
        publish(*arguments, **options)
BaseComm.publish_msg = publish_unless_in_background
"""
# It outlasts the polls that follow any click, so its shot shows only if the page goes on asking.
SLOW_BOT = "import time\nbot = lambda view, rng: time.sleep(3) or sb.bots.hard(view, rng)\n"


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport=SMALL_PHONE, has_touch=True, is_mobile=True) as context:
        yield Widget(context.new_page().locator(".seabattle"))


def join(phone, url):
    phone.root.page.goto(url)
    expect(phone.root.get_by_role("textbox")).to_have_css("font-size", "16px")  # iOS zooms in on less.
    phone.root.get_by_role("textbox").fill("Ada")
    phone.button("Join").tap()


def on_screen_together(*elements):
    boxes = [element.bounding_box() for element in elements]
    return all(box["y"] >= 0 and box["y"] + box["height"] <= SMALL_PHONE["height"] for box in boxes)


def test_a_board_and_a_desk_come_alive_after_a_slow_load(notebook):
    nb = notebook(f"{GAME}sb.SeaBattle(game=game, seed=1)", "room = sb.Room('Maths'); room")
    game, desk = nb.widget(0), nb.widget(1)
    expect(desk.root).to_contain_text("Maths")
    nb.page.add_init_script(SLOW_LOAD)
    nb.reload()
    game.enemy("J1").click(timeout=60_000)
    label(game.enemy("J1"), "hit")
    expect(desk.root).to_contain_text("Maths")
    with closing(Phone(nb.value("room.link"), "Zebedee").socket):
        expect(desk.root).to_contain_text("Zebedee")


def test_on_colab_the_computer_fires_and_maps_pictures_and_students_come(notebook):
    nb = notebook(
        f"{COLAB}{GAME}{SLOW_BOT}"
        "w = sb.SeaBattle(game=game, level=bot, pace='instant', heatmap='exact', seed=1); w",
        "room = sb.Room('Maths'); room",
        "w.follow(lambda view, ax: ax.set_title(len(w.game.moves)))",
    )
    game, desk, picture = nb.widget(0), nb.widget(1), nb.page.locator("img.widget-image")
    before = picture.get_attribute("src")
    game.enemy("A1").click()
    expect(game.named("Your fleet", ", miss")).to_have_count(1, timeout=30_000)
    assert nb.value("len(lost)") > 0
    expect(game.named("Enemy waters", "best on the map").first).to_be_attached()
    expect(picture).not_to_have_attribute("src", before)
    with closing(Phone(nb.value("room.link"), "Zebedee").socket):
        expect(desk.root).to_contain_text("Zebedee")


def test_a_timed_round_of_armada_fits_a_small_phone(notebook, phone):
    nb = notebook("w = sb.Armada(player='Alexandra Johnson'); url = w.invite(); w")
    join(phone, nb.value("url"))
    phone.button("Start battle").tap()
    nb.widget().button("Start battle").click()
    expect(phone.button("Send orders")).to_be_visible()
    board = phone.board("Enemy waters").bounding_box()
    nb.widget().button("Send orders").click()
    nb.widget().button("Yes, send it").click()
    expect(phone.root).to_contain_text("orders sent")
    assert phone.board("Enemy waters").bounding_box() == board
    for square in "A1", "B1", "C1":
        phone.enemy(square).tap()
        label(phone.enemy(square), "aimed at")
    phone.root.page.evaluate("scrollTo(0, 0)")
    timer = phone.root.get_by_role("timer")
    assert on_screen_together(phone.board("Enemy waters"), timer, phone.button("Send orders"))


@pytest.mark.slow
def test_a_phone_whose_socket_has_died_unannounced_gets_the_next_question(notebook, phone):
    with closing(Relay(port := free_port())) as relay:
        nb = notebook(f"room = sb.Room('Maths', port={port}); room")
        join(phone, nb.value("room.link").replace(f":{port}/", f":{relay.port}/"))
        expect(nb.widget().root).to_contain_text("Ada")
        relay.silence()
        nb.run(f"{GAME}room.ask(game.view(0))")
        expect(phone.board("Enemy waters")).to_be_visible(timeout=30_000)  # Vitest holds it to 15 s.


@pytest.mark.slow
def test_a_whole_game_with_the_cpu_slowed_six_times_and_200_ms_of_delay(lab, browser):
    with closing(Relay(urlsplit(lab.url).port)) as relay, browser.new_context(viewport=LAPTOP) as context:
        distant = Lab(lab.folder, browser, f"http://127.0.0.1:{relay.port}", lab.token)
        nb = Notebook(context.new_page())
        nb.page.goto(distant.address_of(*lab.new_notebook("w = sb.SeaBattle(seed=1, heatmap=True); w")))
        nb.wait_until_idle()
        relay.seconds_each_way = 0.1
        context.new_cdp_session(nb.page).send("Emulation.setCPUThrottlingRate", {"rate": 6})
        nb.command("notebook:run-all-cells")
        w = nb.widget()
        w.button("Start battle").click(timeout=120_000)
        expect(w.status).to_contain_text("Your turn")
        ships = nb.value("[str(s) for ship in w.game.layouts[1] for s in ship.squares]")
        w.enemy(next(f"A{row}" for row in range(1, 11) if f"A{row}" not in ships)).click()
        expect(w.status).to_contain_text(re.compile("The computer .* Your turn"))
        for square in ships:
            w.enemy(square).click()
            label(w.enemy(square), "hit|sunk")
        expect(w.status).to_contain_text("You win!")
        nb.close()
