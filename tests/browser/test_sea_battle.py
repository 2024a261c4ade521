import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.positions import MINE, THEIRS

GAME = f"game = sb.Game(sb.Rules(), {MINE!r}, {THEIRS!r})\n"
# Makes certain what a reload does by chance: JupyterLab's wait for a model runs out just after it has come.
LATE_MODEL = """{
    const [later, now, asleep] = [setTimeout, Date.now, []];
    window.setTimeout = (wake, ...rest) => {
        const {stack} = new Error();
        if (stack.includes("get_model")) return asleep.push(wake);
        if (stack.includes("blob:") && asleep.length) {
            Date.now = () => now() + 2000;
            for (const each of asleep.splice(0)) later(each);
        }
        return later(wake, ...rest);
    };
}"""


def label(square, text):
    expect(square).to_have_attribute("aria-label", re.compile(text))


def test_a_whole_game_by_mouse_with_a_level_switched_mid_battle(notebook):
    nb = notebook("w = sb.SeaBattle(seed=1, level='easy'); w")
    w = nb.widget()
    w.button("Heatmap").click()
    w.button("Tips").click()
    expect(w.root).to_contain_text("Hard needs")
    w.button("Start battle").click()
    expect(w.named("Enemy waters", "on the search grid")).to_have_count(50)
    w.enemy("E5").hover()
    expect(w.root).to_contain_text(re.compile(r"E5: count 34. Aircraft carrier 10, .* estimate 2\d\.\d%"))
    w.root.evaluate("root => root.scrollIntoView()")
    box = w.root.bounding_box()

    w.button("Hard").click()
    expect(w.button("Hard")).to_have_attribute("aria-pressed", "true")
    ships = nb.value("[str(s) for ship in w.game.layouts[1] for s in ship.squares]")
    water = next(f"A{row}" for row in range(1, 11) if f"A{row}" not in ships)
    w.enemy(water).click()
    expect(w.status).to_contain_text("The computer is aiming")
    expect(w.status).to_contain_text("Your turn.")
    assert nb.value("str(w.game.moves[1].square)") in ("E5", "F5", "E6", "F6")
    for square in ships:
        w.enemy(square).click()
        label(w.enemy(square), "hit|sunk")
        assert w.root.bounding_box() == box or square == ships[-1]
    expect(w.status).to_contain_text("you sank the Destroyer! You win!")
    expect(w.root).to_contain_text("Victory")
    w.button("New game").click()
    expect(w.button("Start battle")).to_be_visible()


def test_s6_set_up_by_tap_and_by_drag(notebook):
    nb = notebook(f"w = sb.SeaBattle(fleet={MINE!r}); w")
    w = nb.widget()
    w.own("A7").click()
    w.own("B9").click()
    label(w.own("A9"), "Destroyer, picked")
    w.own("H5").dblclick()
    label(w.own("I5"), "Destroyer")
    w.own("I5").click()
    label(w.own("H6"), "Destroyer")
    w.own("F2").click()
    expect(w.status).to_contain_text("would touch the Aircraft carrier at E1")
    expect(w.root.locator(".sb-fault")).to_have_count(1)
    w.own("B7").drag_to(w.own("F10"))
    label(w.own("G10"), "Submarine")
    w.own("F10").drag_to(w.own("A10"))
    expect(w.status).to_contain_text("would leave the board")
    assert nb.value("str(w.game.layouts[0])") == "A1-E1 A3-D3 A5-C5 E10-G10 H5-H6"


def test_set_up_and_play_by_keyboard_without_notebook_shortcuts(notebook):
    nb = notebook("#\n" * 12 + f"w = sb.SeaBattle(fleet={MINE!r}, seed=1, pace='step'); w")
    w = nb.widget()

    def press(keys):
        for key in keys.split():
            nb.page.keyboard.press(key)

    w.button("Start battle").focus()
    w.root.evaluate("root => root.closest('.jp-WindowedPanel-outer').scrollTo(0, 0)")
    press("Tab PageDown ArrowUp Enter End ArrowLeft Space")
    expect(w.root).to_be_in_viewport(ratio=0.99)
    label(w.own("J9"), "Destroyer")
    press("r")
    label(w.own("I10"), "Destroyer")
    press("d d a b x Escape Shift+Tab d d Enter")
    expect(w.enemy("A1")).to_be_focused()
    press("ArrowRight ArrowDown Shift+Enter Enter")
    label(w.enemy("B2"), "miss")
    expect(w.root).to_contain_text("0 shots")
    press("Shift+Tab Shift+Tab Shift+Tab Shift+Tab Enter")
    expect(w.named("Your fleet", "miss").or_(w.named("Your fleet", "hit"))).to_have_count(1)
    press("Tab Enter")
    expect(w.button("Keep playing")).to_be_focused()
    press("Shift+Tab Enter")
    expect(w.status).to_contain_text("You resigned")
    expect(w.named("Enemy waters", "Aircraft carrier")).to_have_count(5)
    press("d d")
    expect(nb.page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    assert nb.value("len(w.game.moves)") == 2


def test_two_views_and_a_reload_show_one_game(notebook):
    nb = notebook(GAME + "w = sb.SeaBattle(game=game); w", "w")
    nb.widget(0).enemy("J1").click()
    label(nb.widget(1).enemy("J1"), "hit")
    nb.page.add_init_script(LATE_MODEL)
    with nb.page.expect_console_message(lambda message: "model not found" in message.text, timeout=90_000):
        nb.reload()
    label(nb.widget(0).enemy("J1"), "hit")
    expect(nb.page.locator(".seabattle")).to_have_count(2)
    expect(nb.page.get_by_text("model not found")).to_have_count(0)
    nb.widget(1).enemy("J2").click()
    label(nb.widget(0).enemy("J2"), "hit")


def test_a_busy_kernel_is_said_and_clicks_do_not_pile_up(notebook, tmp_path):
    nb = notebook(GAME + "w = sb.SeaBattle(game=game); w")
    w, release = nb.widget(), tmp_path / "release"
    # Holding the lock blocks clicks whether or not this kernel handles them beside a running cell.
    nb.run(
        "import pathlib, threading, time\nfrom seabattle.screens.dispatcher import dispatched\n"
        "held = threading.Event()\n"
        "@dispatched\ndef hold():\n    held.set()\n"
        f"    while not pathlib.Path({str(release)!r}).exists(): time.sleep(0.05)\n"
        "threading.Thread(target=hold).start(); held.wait()"
    )
    for square in "J1", "J2", "J3":
        w.enemy(square).click()
    expect(w.status).to_contain_text("The kernel is not answering")
    release.touch()
    expect(w.status).to_have_text("J1: hit! Fire again.")
    assert nb.value("len(w.game.moves)") == 1


def test_an_error_and_then_a_dead_kernel_are_said(notebook):
    nb = notebook(GAME + "w = sb.SeaBattle(game=game); w.on_change(lambda view: {}['<b>oops</b>']); w")
    w = nb.widget()
    w.enemy("J1").click()
    expect(w.root.get_by_role("alert")).to_contain_text("KeyError: '<b>oops</b>'")
    w.button("Dismiss").click()
    expect(w.root.get_by_role("alert")).to_be_hidden()
    nb.restart_kernel()
    expect(w.status).to_contain_text(re.compile("[Rr]un this cell again"))  # Before any click.
    w.enemy("J2").click()
    expect(w.status).to_contain_text(re.compile("[Rr]un this cell again"))
    nb.run("import seabattle as sb")
    nb.page.keyboard.press("Shift+Enter")
    label(w.enemy("J1"), "unfired")
    expect(nb.page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)  # It did not move on to a new cell.
    expect(w.status).to_be_in_viewport()


def test_on_a_phone_the_played_board_takes_the_width_and_victory_is_in_view(notebook):
    nb = notebook(
        GAME + "w = sb.SeaBattle(game=game, heatmap=True, tips=True); w", viewport=PHONE, has_touch=True
    )
    nb.command("application:toggle-left-area")
    w = nb.widget()
    w.enemy("J1").tap()
    label(w.enemy("J1"), "hit")
    assert w.enemy("J1").bounding_box()["width"] >= 32
    own, status = w.board("Your fleet").bounding_box(), w.status.bounding_box()
    assert own["x"] + own["width"] < status["x"] and abs(own["y"] - status["y"]) < 60
    assert w.root.evaluate("root => root.scrollWidth <= root.clientWidth")
    w.button("Full screen").tap()
    w.enemy("J2").tap()
    label(w.enemy("J2"), "hit")
    assert w.root.bounding_box()["width"] < 300
    nb.run("for s in [s for ship in game.layouts[1] for s in ship.squares][2:]: w.fire(s)")
    expect(w.root.locator(".sb-ending")).to_be_in_viewport(ratio=0.9)
    nb.theme("Dark")
    expect(w.root).to_have_css("color", "rgb(255, 255, 255)")
    nb.theme("Light")
