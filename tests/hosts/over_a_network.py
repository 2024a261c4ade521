"""A teacher's computer and a phone, each in a network namespace of its own: `make test-network`.

The two are joined to each other and to nothing else, so what listens on every interface is heard only there.
"""

import ctypes
import io
import re
import secrets
import shlex
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import Error, expect

from tests.browser.test_sea_battle import label
from tests.hosts.playing import friend_wins
from tests.support.browser import PHONE, find_browser, launch
from tests.support.lab import Widget, running_lab
from tests.support.quiz import phones_of

TEACHER, STUDENT, STUDENT_LATER, CONTAINERS = "10.77.0.1", "10.77.0.2", "10.77.0.3", "172.17.0.1"


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def enter(namespace):
    """This thread, and every process that it starts from now on."""
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), 0):
        raise OSError(ctypes.get_errno(), "The network namespace cannot be entered")


@pytest.fixture(autouse=True, scope="module")
def phones_namespace():
    """Its name. The tests themselves run in the teacher's."""
    teacher, phone = (f"seabattle-{role}-{secrets.token_hex(3)}" for role in ("teacher", "phone"))
    with ExitStack() as stack:
        for name in teacher, phone:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
            ip(f"-n {name} link set lo up")
        # Docker's adapter comes first, and no phone can reach it.
        ip(f"-n {teacher} link add docker0 type bridge")
        ip(f"-n {teacher} link add wlan0 type veth peer name wlan0 netns {phone}")
        adapters = (teacher, "docker0", CONTAINERS), (teacher, "wlan0", TEACHER), (phone, "wlan0", STUDENT)
        for name, adapter, address in adapters:
            ip(f"-n {name} address add {address}/24 dev {adapter}")
            ip(f"-n {name} link set {adapter} addrgenmode none")  # Chromium drops requests as addresses come.
            ip(f"-n {name} link set {adapter} up")
        stack.callback(enter, stack.enter_context(Path("/proc/thread-self/ns/net").open()))
        enter(stack.enter_context(Path("/run/netns", teacher).open()))
        yield phone


@pytest.fixture
def lab(playwright, tmp_path):
    with closing(launch(playwright)) as browser, running_lab(tmp_path, browser) as running:
        yield running


@pytest.fixture
def phones_browser(playwright, phones_namespace, tmp_path):
    """Playwright drives it over pipes, which need no network."""
    script, command = (
        tmp_path / "chromium",
        ["ip", "netns", "exec", phones_namespace, find_browser(playwright)],
    )
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o700)
    with closing(playwright.chromium.launch(executable_path=script, args=["--disable-gpu"])) as browser:
        yield browser


def scanned(desk):
    picture = desk.root.get_by_role("img", name="QR code").screenshot()
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture)))
    return code.text


def test_a_student_scans_the_code_answers_changes_address_and_outlasts_a_restart(
    lab, phones_browser, phones_namespace
):
    nb = lab.open("room = sb.Room('Maths', network=True, rules=sb.Rules(rows=4, cols=4, fleet=[2])); room")
    desk = nb.widget()
    link = scanned(desk)
    assert link.startswith(f"http://{TEACHER}:")
    with phones_of(phones_browser) as join:
        ada = join(link, "Ada")
        assert not ada.root.page.evaluate("isSecureContext")  # On loopback, a page may do more than here.
        expect(desk.root.get_by_role("listitem")).to_have_text(["Ada"])
        nb.run("room.ask('....\\n.x..\\n....\\n....')")
        ada.enemy("B1").tap()
        expect(desk.root).to_contain_text("1 of 1")
        expect(ada.named("Enemy waters", "B2, hit")).to_have_count(1)

        ip(f"-n {phones_namespace} address delete {STUDENT}/24 dev wlan0")
        ip(f"-n {phones_namespace} address add {STUDENT_LATER}/24 dev wlan0")
        nb.run("room.reveal(); room.hunt()")
        expect(ada.named("Enemy waters", "B2, hit")).to_have_count(0)
        ada.enemy("A1").tap()
        label(ada.enemy("A1"), "hit|miss")

        nb.restart_kernel()
        expect(ada.status).to_contain_text("connection is lost")
        nb.run_all()
        expect(ada.status).not_to_contain_text("connection is lost")
        ada.enemy("D4").tap()
        label(ada.enemy("D4"), "hit|miss|sunk")
    assert nb.value("room.results.answer[0]") == "B1"


def test_a_friend_is_kept_out_until_the_host_chooses_the_network_and_then_wins(lab, phones_browser):
    nb = lab.open("w = sb.SeaBattle(); w")
    host = nb.widget()
    host.button("Invite a friend").click()
    box = host.root.get_by_label("Link for your friend")
    expect(box).to_have_value(re.compile("^http://127.0.0.1:"))
    page = phones_browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True).new_page()
    with pytest.raises(Error, match="ERR_CONNECTION_REFUSED"):
        page.goto(box.input_value().replace("127.0.0.1", TEACHER))

    host.root.get_by_text("Local network", exact=True).click()
    expect(box).to_have_value(re.compile(f"^http://{TEACHER}:"))
    page.goto(box.input_value())
    host.button("Invite a friend").click()
    friend = Widget(page.locator(".seabattle"))
    friend.root.get_by_role("textbox", name="Your name").fill("Ada")
    friend.button("Join").tap()
    friend_wins(nb, friend)
