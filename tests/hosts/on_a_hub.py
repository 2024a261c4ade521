"""A real JupyterHub, with its own proxy and log-in, all on loopback: `make test-hub`."""

import json
import re
import secrets
import sys
from contextlib import closing

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.test_sea_battle import label
from tests.hosts.playing import friend_wins
from tests.support.browser import LAPTOP, launch
from tests.support.lab import Lab, Notebook, Widget, free_port, jupyter_environment, serving
from tests.support.pages import eventually
from tests.support.quiz import phones_of

LOOPBACK = "http://127.0.0.1"


class Hub:
    """`games_port` is where its admin sends the public path /games/."""

    def __init__(self, folder, browser):
        self.folder, self.browser, self.password = folder, browser, secrets.token_hex()
        self.url, self.games_port = f"{LOOPBACK}:{free_port()}", free_port()

    def settings(self):
        return {
            "JupyterHub": {
                "bind_url": self.url,
                "hub_bind_url": f"{LOOPBACK}:{free_port()}",
                "authenticator_class": "dummy",
                "spawner_class": "simple",
            },
            "ConfigurableHTTPProxy": {"api_url": f"{LOOPBACK}:{free_port()}"},
            "Proxy": {"extra_routes": {"/games/": f"{LOOPBACK}:{self.games_port}"}},
            "Authenticator": {"allowed_users": ["ada"]},
            "DummyAuthenticator": {"password": self.password},
            "SimpleLocalProcessSpawner": {"home_dir_template": str(self.folder)},
            "Spawner": {
                "ip": "127.0.0.1",
                "http_timeout": 120,
                "env_keep": list(jupyter_environment(self.folder)),
                "args": [
                    "--allow-root",
                    "--LabApp.expose_app_in_browser=True",
                    "--LabApp.news_url=None",
                    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                    "--LabApp.extension_manager=readonly",
                ],
            },
        }

    def open(self, cell):
        """Ada logs in, and runs the cell in a new notebook."""
        notebook, name = Lab(self.folder, None, None, None).new_notebook(cell)
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        page = self.browser.new_context(viewport=LAPTOP).new_page()
        page.goto(f"{self.url}/hub/user-redirect/lab/workspaces/{name}/tree/{name}.ipynb")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(self.password)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(re.compile(r"\d/user/ada/lab"), timeout=120_000)
        opened = Notebook(page)
        opened.wait_until_idle()
        opened.run_all()
        return opened


@pytest.fixture(scope="module")
def hub(playwright, tmp_path_factory):
    with closing(launch(playwright)) as browser:
        hub = Hub(folder := tmp_path_factory.mktemp("hub"), browser)
        (folder / "hub.json").write_text(json.dumps(hub.settings()))
        command = [sys.executable, "-m", "jupyterhub", "--config=hub.json"]
        with serving(command, folder, f"{hub.url}/hub/api"):  # The proxy answers before the Hub does.
            eventually(lambda: "JupyterHub is now running" in (folder / "server.log").read_text(), seconds=90)
            yield hub


def test_a_whole_game_with_a_reload(hub):
    nb = hub.open("w = sb.SeaBattle(heatmap=True); w")
    w = nb.widget()
    w.button("Start battle").click()
    first, *rest = nb.value("[str(s) for ship in w.game.layouts[1] for s in ship.squares]")
    w.enemy(first).click()
    label(w.enemy(first), "hit")
    nb.reload()
    for square in rest:
        w.enemy(square).click()
        label(w.enemy(square), "hit|sunk")
    expect(w.root).to_contain_text("for beating Medium")
    nb.close()


def test_a_friend_with_no_account_wins_through_a_public_path_of_the_hubs_proxy(hub):
    nb = hub.open(
        f"w = sb.SeaBattle(); url = w.invite(port={hub.games_port}, public_url='{hub.url}/games'); w"
    )
    link = nb.value("url")
    assert link.startswith(f"{hub.url}/games/")
    with phones_of(hub.browser) as join:
        friend_wins(nb, join(link, "Bo"))
    nb.close()


def test_a_link_through_the_users_own_server_works_only_behind_their_login(hub):
    port = free_port()
    public_url = f"{hub.url}/user/ada/proxy/{port}"
    nb = hub.open(f"w = sb.SeaBattle(); url = w.invite(port={port}, public_url='{public_url}'); w")
    with hub.browser.new_page() as stranger:
        stranger.goto(nb.value("url"))
        expect(stranger.get_by_label("Username")).to_be_visible()
    page = nb.page.context.new_page()
    page.goto(nb.value("url"))
    friend = Widget(page.locator(".seabattle"))
    friend.root.get_by_role("textbox", name="Your name").fill("Bo")
    friend.button("Join").click()
    friend_wins(nb, friend)
    nb.close()
