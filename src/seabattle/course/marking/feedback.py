"""A student's notebook as it was marked, with each verdict, as HTML."""

from collections.abc import Mapping, Sequence
from functools import cache
from html import escape

import nh3
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from seabattle.course.marking.running import Judged, Run
from seabattle.notebook_files import NotebookCell

_SHOWN = "text/html", "text/markdown", "image/png", "image/jpeg", "text/plain"
_TAGS = (
    "b blockquote br code details div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre span strong sub summary sup "
    "table tbody td th thead tr ul"
).split()


def marked_notebook(cells: Sequence[NotebookCell], run: Run, verdicts: Mapping[str, Judged]) -> str:
    """A table of the verdicts, and then the notebook with each of them below its answer."""
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{int(each.passed)}</td><td>{escape(each.reason)}</td></tr>"
        for name, each in verdicts.items()
    )
    total = sum(each.passed for each in verdicts.values())
    return (
        f"<style>{HtmlFormatter().get_style_defs('.highlight')}</style>"
        f"<h2>{escape(run.lesson.name)}: {total} of {len(verdicts)}</h2>"
        f"<table><tr><th>Exercise</th><th>Mark</th><th>Verdict</th></tr>{rows}</table>"
        "<p>Below is your notebook, run again from the top, with each verdict under your answer.</p><hr>"
        f"{_as_html(cells, run)}"
    )


def _as_html(cells: Sequence[NotebookCell], run: Run) -> str:
    try:
        return _exporter().from_notebook_node(_with_verdicts(cells, run))[0]
    except Exception as error:  # The marks stand, whatever the notebook's text does to nbconvert.
        return f"<p>The notebook could not be drawn: {escape(repr(error))}</p>"


def _with_verdicts(cells: Sequence[NotebookCell], run: Run) -> NotebookNode:
    notebook: NotebookNode = new_notebook(metadata={"language_info": {"name": "python"}})
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            notebook.cells.append(new_markdown_cell(cell.text))
        elif cell.text.strip():
            notebook.cells.append(new_code_cell(cell.text))
            judged = [each.html for (at, _), each in run.judged.items() if at == index]
            notebook.cells[-1].outputs = [
                *filter(None, map(_shown, run.outputs.get(index, []))),
                *(new_output("display_data", {"text/html": html}) for html in judged),
            ]
    return notebook


def _shown(output: NotebookNode) -> NotebookNode | None:
    if "data" not in output:
        return output
    data = {kind: output.data[kind] for kind in _SHOWN if isinstance(output.data.get(kind), str)}
    return new_output("display_data", data) if data else None


@cache
def _exporter() -> HTMLExporter:
    # nbconvert's own list of safe tags lacks headings, paragraphs and pictures.
    filters = {"clean_html": _clean}
    return HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic", sanitize_html=True, exclude_anchor_links=True, filters=filters
    )


def _clean(html: object) -> str:
    """Only text, its structure, and pictures that are part of the page."""
    return nh3.clean(
        str(html),
        tags=set(_TAGS),
        attributes={"*": {"class", "style"}, "img": {"alt", "src"}},
        attribute_filter=_unless_it_loads,
        filter_style_properties={"border-left", "padding"},  # A verdict has these.
        url_schemes={"data"},
    )


def _unless_it_loads(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not value.startswith("data:image/") else value
