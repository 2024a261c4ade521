"""What a notebook's file holds once JupyterLab has saved it with its widgets' state."""

import json

from playwright.sync_api import expect

from tests.support.lab import PANEL
from tests.support.phone import Phone

SAVE_WIDGET_STATE = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


def saved_with_widget_state(nb, lab):
    def toggle(saving):
        nb.command(SAVE_WIDGET_STATE)
        toggled = "([name, saving]) => window.jupyterapp.commands.isToggled(name) === saving"
        nb.page.wait_for_function(toggled, arg=[SAVE_WIDGET_STATE, saving])

    toggle(True)
    try:
        nb.page.evaluate(f"async () => {{ await {PANEL}.context.save() }}")
        return (lab.folder / nb.page.evaluate(f"{PANEL}.context.path")).read_text(encoding="utf-8")
    finally:
        toggle(False)


def test_a_saved_notebook_holds_no_link_and_no_students_name(notebook, lab):
    nb = notebook("room = sb.Room('Maths'); room", "w = sb.SeaBattle(); link = w.invite(); w")
    desk, game, links = nb.widget(0), nb.widget(1), nb.value("[room.link, link]")
    Phone(links[0], "Zebedee")
    expect(desk.root).to_contain_text("Zebedee")

    text = saved_with_widget_state(nb, lab)
    models = json.loads(text)["metadata"]["widgets"][WIDGET_STATE]["state"].values()
    assert sum(model["model_name"] == "AnyModel" for model in models) == 2
    assert [secret for secret in ("Zebedee", *(url.split("/")[-2] for url in links)) if secret in text] == []

    nb.reload()
    expect(desk.root).to_contain_text("Zebedee")
    game.button("Invite a friend").click()
    expect(game.root.get_by_label("Link for your friend")).to_have_value(links[1])

    game.button("More").click()
    game.button("Leaderboard").click()
    expect(game.button("Refresh")).to_be_visible()
    assert links[1].split("/")[-2] not in saved_with_widget_state(nb, lab)
    game.root.get_by_role("group", name="Waiting elsewhere").get_by_role("button").click()
    game.button("Invite a friend").click()
    expect(game.root.get_by_label("Link for your friend")).to_have_value(links[1])
