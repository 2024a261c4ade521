import pytest
from marionette_driver.keys import Keys

from tests.browser.test_sea_battle import GAME
from tests.support.firefox import FirefoxWidget, until


@pytest.mark.slow
def test_a_few_moves_of_each_game_and_the_friends_page(lab, firefox):
    cells = f"{GAME}sb.SeaBattle(game=game, heatmap=True, tips=True, seed=1)", "sb.Armada()"
    firefox.navigate(lab.address_of(*lab.new_notebook(*cells)))
    until(
        firefox, "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    until(firefox, "!!window.jupyterapp.commands.execute('notebook:run-all-cells')")
    classic, host = FirefoxWidget(firefox, 0), FirefoxWidget(firefox, 1)

    classic.enemy("J1,").click()
    assert classic.enemy("J1, hit").rect["width"] > 25
    classic.enemy("A1,").send_keys(Keys.ENTER)
    assert "The computer" in classic.status("Your turn.")

    host.button("Invite a friend").click()
    host.find("*[contains(text(), 'only on the computer that runs this notebook')]")
    link = until(firefox, "[...document.querySelectorAll('.sb-link input')].at(-1).value")
    host.button("Invite a friend").click()
    firefox.switch_to_window(firefox.open(type="window")["handle"])
    firefox.navigate(link)
    friend = FirefoxWidget(firefox)
    friend.find("input").send_keys("Ada", Keys.ENTER)
    friend.button("Start battle").click()
    host.find("*[contains(text(), 'fleet placed')]")
    host.button("Start battle").click()
    for side in friend, host:
        side.status("Spend 3 points")
        side.enemy("C4,").click()
        side.button("Send orders").click()
    assert all("C4" in side.status("Plan round 2") for side in (friend, host))
