"""A teacher's own quiz, on a desk in real JupyterLab and on phones in a real browser."""

import csv
import io
from contextlib import ExitStack, closing, contextmanager

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.lab import Widget

MARKUP = "<b>7</b> & $x$"
QUESTIONS = [
    {
        "text": "Which total of <i>two dice</i> is likeliest?",
        "choices": [2, MARKUP, "=6+6"],
        "answer": MARKUP,
    },
    {"text": "What is the probability of two heads in two tosses?", "answer": 0.25},
    {"text": "How many squares are left?", "answer": 15, "view": "....\n.o..\n....\n...."},
]
CELLS = (
    "room = sb.Room('Maths', rules=sb.Rules(rows=4, cols=4, fleet=[2])); room",
    f"room.prepare({QUESTIONS})",
)


@contextmanager
def phones_of(browser):
    """Gives `join(link, name)`, which returns the page of a student who has joined on a new phone."""
    with ExitStack() as stack:

        def join(link, name):
            context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)
            page = stack.enter_context(closing(context)).new_page()
            page.goto(link)
            student = Widget(page.locator(".seabattle"))
            student.root.get_by_role("textbox", name="Your name").fill(name)
            student.button("Join").tap()
            expect(student.button("Join")).to_have_count(0)
            return student

        yield join


def type_answer(student, typed):
    student.root.get_by_label("Your answer", exact=True).fill(typed)
    student.button("Answer").tap()
    expect(student.status).to_contain_text("Your answer is")


def prepared_quiz(notebook, browser, names=("Ada", "Bo", "Cy")):
    """A prepared quiz with three phones and a restart. Returns the rows of the desk's CSV."""
    nb = notebook(*CELLS)
    desk, link = nb.widget(), nb.value("room.link")
    with phones_of(browser) as join:
        first, second, third = students = [join(link, name) for name in names]
        desk.button("Next question").click()
        expect(desk.root).to_contain_text(QUESTIONS[0]["text"])
        expect(first.status).to_contain_text(QUESTIONS[0]["text"])
        for student, choice in (first, "2"), (first, MARKUP), (second, MARKUP), (third, "=6+6"):
            student.button(choice).tap()
            expect(student.button(choice)).to_have_attribute("aria-pressed", "true")
        expect(desk.root).to_contain_text("3 of 3")
        desk.button("Reveal").click()
        expect(desk.root.get_by_role("listitem")).to_have_text(["20", f"{MARKUP}✓ 2", "=6+61"])

        desk.button("Next question").click()
        type_answer(first, "0,25")
        expect(desk.root).to_contain_text("1 of 3")
        nb.restart_kernel()
        expect(first.status).to_contain_text("connection is lost")
        nb.run_all()
        expect(first.status).to_contain_text("Your answer is 0.25")
        for student, typed in (second, "1/3"), (third, "25 %"):
            expect(student.status).to_contain_text("two heads")
            type_answer(student, typed)
        desk.button("Reveal").click()
        expect(desk.status).to_have_text("The answer is 0.25. 2 of 3 got it right.")

        desk.button("Next question").click()
        for student, typed in zip(students, ["15", "15", "16"], strict=True):
            expect(student.board("Enemy waters")).to_be_visible()
            type_answer(student, typed)
        desk.button("Reveal").click()
        expect(third.status).to_have_text("You said 16, which is wrong. The answer is 15.")
        expect(desk.button("Next question")).to_have_count(0)
    desk.button("Scores").click()
    totals = [f"{name}{score}3" for name, score in zip(names, (3, 2, 1), strict=True)]
    expect(desk.root.get_by_role("row")).to_have_text(["StudentScoreAnswered", *totals])
    desk.button("Results").click()
    with nb.page.expect_download() as download:
        desk.button("Download CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))
    assert [(row["answer"], row["true_answer"]) for row in rows if row["student"] == names[2]] == [
        ("'=6+6", MARKUP),
        ("25%", "0.25"),
        ("16", "15"),
    ]
    return rows
