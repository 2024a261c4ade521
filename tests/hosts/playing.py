from playwright.sync_api import expect

from tests.browser.test_sea_battle import label


def friend_wins(nb, friend):
    """A whole game of Sea Battle, between the notebook's widget `w` and a friend who has just joined."""
    host = nb.widget()
    friend.button("Start battle").click()
    expect(host.root).to_contain_text("connected, fleet placed")
    host.button("Start battle").click()
    expect(host.status).to_contain_text("Your turn")
    host.enemy(nb.value("next(str(s) for s in w.view.unfired if not w.game.layouts[1].ship_at(s))")).click()
    expect(friend.status).to_contain_text("Your turn")
    for square in nb.value("[str(s) for ship in w.game.layouts[0] for s in ship.squares]"):
        friend.enemy(square).click()
        label(friend.enemy(square), "hit|sunk")
    expect(host.root).to_contain_text("sank your fleet")
