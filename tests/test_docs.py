"""The docs' examples run, and every link and mention of a page leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """Each local link's file and anchor."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page):
    """The anchors that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    """An example that needs a network or another package is fenced as `py`, and only has to compile."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, example in re.findall(r"```(python|py)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        code = compile(example, page.name, "exec")
        if language == "python":
            exec(code, names)


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [
        (file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)
    ] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.png")) <= {file for page in PAGES for file, _ in links(page)}


def test_the_pages_that_the_code_and_the_notebooks_mention_exist():
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("js/src/**/*.ts"), *ROOT.glob("notebooks/*.ipynb")]
    mentioned = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert mentioned
    assert [name for name in mentioned if not (ROOT / name).exists()] == []
