"""What the lab and a site must both do when a notebook is saved. Each takes notebooks that are open."""

from playwright.sync_api import expect

from tests.support.lab import PANEL


def stored(nb, path):
    """The text of the cells in the file, as against those on the page."""
    get = "async path => (await jupyterapp.serviceManager.contents.get(path, {content: true})).content.cells"
    return [cell["source"] for cell in nb.page.evaluate(get, path)]


def type_into(nb, text):
    nb.page.bring_to_front()
    nb.page.locator(".jp-CodeCell .cm-content:visible").first.click()
    nb.page.keyboard.press("Control+End")
    nb.page.keyboard.type(text)


def save_at_once(nb):
    """Several saves that start a moment apart, as Ctrl+S, autosave and the extension's own may."""
    nb.page.evaluate(
        f"""() => {{
            const {{context}} = {PANEL};
            const saves = [0, 3, 10, 20, 40, 80].map(async delay => {{
                await new Promise(resolve => setTimeout(resolve, delay));
                context.model.setMetadata("delay", delay);
                await context.save();
            }});
            window.saved = false;
            Promise.all(saves).then(() => window.saved = true);
        }}"""
    )
    nb.page.wait_for_function("window.saved || document.querySelector('.jp-Dialog')")
    expect(nb.page.locator(".jp-Dialog")).to_have_count(0)


def check_both_are_kept(older, path):
    """Another tab has saved "newer". This one has "older" typed in it, and a save is on its way."""
    copy, notice = path.replace(".ipynb", " (copy).ipynb"), older.page.get_by_text("Open the copy")
    notice.or_(older.page.locator(".jp-Dialog")).wait_for()
    expect(older.page.locator(".jp-Dialog")).to_have_count(0)
    type_into(older, " still")
    save_at_once(older)
    expect(notice).to_have_count(1)
    in_place, beside = "".join(stored(older, path)), "".join(stored(older, copy))
    assert "# newer" in in_place and "# older" not in in_place
    assert "# older still" in beside and "# newer" not in beside
    notice.click()
    older.page.wait_for_function(f"path => {PANEL}.context?.path === path", arg=copy)
