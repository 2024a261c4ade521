from playwright.sync_api import expect

GAME = "w = sb.SeaBattle(level='hard', seed=2, pace='instant'); w.start()\n"
FOLLOW = "w.follow(lambda view, ax: sb.count_map(view).plot(ax)"
PICTURE = "img.widget-image"


def fire_and_see_the_picture_change(nb, square):
    picture = nb.page.locator(PICTURE)
    before = picture.get_attribute("src")
    nb.widget().enemy(square).click()
    expect(picture).not_to_have_attribute("src", before)


def test_a_picture_sits_beside_the_game_on_a_laptop(notebook):
    nb = notebook(f"{GAME}{FOLLOW}, beside=True)", viewport={"width": 1366, "height": 650})
    nb.command("application:toggle-left-area")
    fire_and_see_the_picture_change(nb, "E5")
    game, picture = nb.widget().root.bounding_box(), nb.page.locator(PICTURE).bounding_box()
    assert game["width"] >= 760 and picture["width"] >= 280
    assert game["x"] + game["width"] <= picture["x"] <= 1366 - picture["width"]
    nb.page.locator(PICTURE).scroll_into_view_if_needed()
    expect(nb.page.locator(PICTURE)).to_be_in_viewport(ratio=0.99)
    expect(nb.widget().enemy("E5")).to_be_in_viewport()


def test_a_picture_follows_on_when_the_games_cell_is_run_again(notebook):
    nb = notebook(f"{GAME}w", f"{FOLLOW})")
    fire_and_see_the_picture_change(nb, "E5")
    picture = nb.page.locator(PICTURE)
    old = picture.get_attribute("src")
    nb.page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    nb.command("notebook:run-cell")
    expect(picture).not_to_have_attribute("src", old)
    fire_and_see_the_picture_change(nb, "B2")
