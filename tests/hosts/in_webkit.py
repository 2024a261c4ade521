"""A guest's pages in WebKitGTK, which has Safari's engine: `make test-webkit`."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

import seabattle as sb
from seabattle.link import server
from tests.support.pages import click, eventually, ship_squares, water

pytestmark = pytest.mark.usefixtures("threads")


class Guest:
    """Each method waits for what it looks for."""

    def __init__(self, driver):
        self.driver = driver

    def join(self, link, name):
        self.driver.get(link)
        self.find("input").send_keys(name)
        self.press("Join")

    def find(self, path):
        return self.driver.find_element(By.XPATH, f"//{path}[not(ancestor-or-self::*[@hidden])]")

    def press(self, name):
        self.find(f"button[.='{name}' and not(@disabled)]").click()

    def square(self, square, *words, board="Enemy waters"):
        """Once its name has any of the words."""
        named = " or ".join(f"contains(@aria-label, '{each}')" for each in words or [""])
        return self.find(f"*[@aria-label='{board}']//*[starts-with(@aria-label, '{square},') and ({named})]")

    def status(self, words):
        return self.find(f"*[@role='status' and contains(., '{words}')]").text


@pytest.fixture
def guest(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "SECONDS_BETWEEN_PINGS", 10)  # As it is outside the tests.
    for name in "XDG_CACHE_HOME", "XDG_DATA_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(service=service) as driver:
        driver.implicitly_wait(30)
        driver.set_window_size(420, 900)
        yield Guest(driver)
        driver.save_screenshot(tmp_path / "last.png")


def start(host, guest):
    guest.join(host.invite(), "Ayşe")
    guest.press("Start battle")
    click(host, "start")


def test_a_guest_wins_sea_battle_with_a_reload(guest):
    start(host := sb.SeaBattle(), guest)
    guest.status("is aiming")
    click(host, "fire", square=water(host))
    guest.status("Your turn")
    first, second, *rest = ship_squares(host, seat=1)
    guest.square(first).click()
    size = guest.square(first, "hit").rect
    assert size["width"] == pytest.approx(size["height"], abs=1) and size["width"] > 25
    guest.driver.refresh()
    guest.square(first, "hit")
    guest.square(second).send_keys(Keys.ENTER)
    guest.square(second, "hit", "sunk")
    for square in rest:
        guest.square(square).click()
        guest.square(square, "hit", "sunk")
    guest.find("*[text()='Victory']")
    assert host.game.winner == 1


def test_a_guest_wins_armada(guest):
    start(host := sb.Armada(pace="instant"), guest)
    guest.status("Spend 3 points")
    while not host.game.over:
        played = len(host.game.moves)
        for square in ship_squares(host, seat=1)[:3]:
            guest.square(square).click()
            guest.square(square, "aimed at")
        guest.press("Send orders")
        click(host, "order", kind="fire", square="A1")
        click(host, "send")
        guest.find(f"*[contains(text(), 'Round {played + 1}. ')]")
    guest.find("*[text()='Victory']")
    assert host.game.winner == 1


def test_a_student_in_a_room_through_every_activity(guest):
    room = sb.Room("Maths", rules=sb.Rules(rows=4, cols=4, fleet=[2]))
    guest.join(room.link, "Ayşe")
    eventually(lambda: room.students == ["Ayşe"])
    room.ask("....\n.x..\n....\n....")
    guest.square("B1").click()
    guest.square("B1", "your answer")
    room.reveal()

    room.ask(text="What is the probability of two heads in two tosses?", answer=0.25)
    guest.status("two heads")
    guest.find("input").send_keys("0,25", Keys.ENTER)
    guest.status("Your answer is 0.25")
    room.reveal()
    assert room.results.answer.tolist() == ["B1", "0.25"]

    room.hide()
    guest.press("Hand in")
    guest.status("handed in")
    room.reveal()
    room.hunt(layout := room.fleets["Ayşe"])
    first, last = map(str, layout[0].squares)
    guest.square(first).click()
    guest.square(first, "hit")
    guest.driver.refresh()  # The room knows the student again by what WebKit has stored.
    guest.square(first, "hit")
    guest.square(last).click()
    guest.status("You sank the fleet in 2 shots")
    room.reveal()

    room.pair()
    guest.press("Start battle")
    guest.status("Your turn")
    guest.square("A1").click()
    guest.square("A1", "hit", "miss")
