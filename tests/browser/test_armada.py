from playwright.sync_api import expect

from tests.browser.test_sea_battle import label
from tests.support.admirals import FLEET


def test_a_whole_game_with_all_three_orders_and_a_reload(notebook):
    nb = notebook(f"w = sb.Armada(seed=2, level='easy', fleet={FLEET!r}, heatmap=True, tips=True); w")
    w = nb.widget()
    w.button("Start battle").click()
    expect(w.root).to_contain_text("Open in the middle")
    w.enemy("H1").click()
    label(w.enemy("H1"), "aimed at")
    w.button("Remove Fire at H1").click()
    w.button("Sonar").click()
    w.enemy("D4").click()
    w.own("B3").click()
    w.named("Your fleet", "move the Cruiser down").first.click()
    label(w.own("B4"), "Cruiser will be here")

    nb.reload()
    expect(w.root).to_contain_text("0 points left")
    w.button("Send orders").dblclick()
    expect(w.status).to_contain_text("the ships move")
    expect(w.status).to_contain_text("sonar listens")
    expect(w.status).to_contain_text("Plan round 2.")
    label(w.enemy("D4"), r"sonar heard \d")
    label(w.own("B4"), "Cruiser")

    nb.run("w.pace = 'instant'")
    whole = "[str(q) for s in w.game.view(1).ships for q in s.squares if q not in s.damage]"
    while not nb.value("w.game.over"):
        played = nb.value("len(w.game.moves)")
        for square in nb.value(whole)[:3]:
            w.enemy(square).focus()
            nb.page.keyboard.press("Enter")
            label(w.enemy(square), "aimed at")
        w.button("Send orders").click()
        expect(w.root).to_contain_text(f"Round {played + 1}. ")
    expect(w.status).to_contain_text("Victory. You sank the whole enemy fleet")
    expect(w.named("Enemy waters", "sunk")).to_have_count(11)

    w.button("Review").click()
    w.button("Start").click()
    expect(w.root.get_by_role("group", name="Why")).to_contain_text("Round 1 was")
    w.button("Cruiser").click()
    expect(w.root).to_contain_text("Only the Cruiser counts here")
    w.button("Retry the worst").click()
    w.enemy("A8").click()
    label(w.enemy("A8"), "aimed at")
    w.button("Send orders").click()
    expect(w.status).to_contain_text("The best plan was worth")
