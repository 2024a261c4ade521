"""Draws a marked notebook as HTML that runs nothing and loads nothing."""

from collections.abc import Mapping, Sequence
from functools import cache
from html import escape

import nh3
from latex2mathml.converter import convert as mathml
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from seabattle.course.marking.lessons import Lesson, Score, Step
from seabattle.course.verdict import Verdict

_SHOWN = "text/html", "text/markdown", "image/png", "image/jpeg", "text/plain"
_TAGS = (
    "b blockquote br code details div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre span strong sub summary sup "
    "table tbody td th thead tr ul "
    "math mfrac mi mn mo mover mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder "
    "munderover"
).split()
_OF_FORMULAS = "display displaystyle linethickness mathvariant stretchy accent columnalign".split()


def feedback_on(lesson: Lesson, scores: Mapping[str, Score], steps: Sequence[Step]) -> str:
    """A table of the marks, and then the notebook. `steps` are those of the run that has no hidden check."""
    rows = ["<tr><th>Exercise</th><th>Mark</th><th>Verdict</th></tr>"]
    for each in lesson.exercises:
        score = scores[each.name]
        rows.append(
            f"<tr><th>{escape(each.name)}</th><td nowrap>{score.earned:g} of {score.points:g}</td>"
            f"<td>{'This check is hidden.' if each.hidden else escape(score.reason)}</td></tr>"
        )
    for name in lesson.written:
        rows.append(f"<tr><th>{escape(name)}</th><td></td><td>Your teacher marks this one by hand.</td></tr>")
    try:
        cells = [_cell(step) for step in steps if step.cell.text.strip()]
        notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
        drawn = _exporter().from_notebook_node(notebook)[0]
    except Exception as error:  # The marks stand, whatever the notebook's text does to nbconvert.
        drawn = f"<p>The notebook could not be drawn: {escape(repr(error))}</p>"
    total, most = sum(each.earned for each in scores.values()), sum(each.points for each in scores.values())
    return (
        f"<style>{HtmlFormatter().get_style_defs('.highlight')}</style>"
        f"<h2>{escape(lesson.name)}: {total:g} of {most:g}</h2><table>{''.join(rows)}</table>"
        "<p>Below is your notebook, run again from the top, with each verdict under your answer.</p><hr>"
    ) + drawn


def _cell(step: Step) -> object:
    if step.cell.cell_type == "markdown":
        return new_markdown_cell(step.cell.text)
    outputs = []
    for output in step.outputs:
        if "data" not in output:
            outputs.append(from_dict(output))
        elif kinds := [kind for kind in _SHOWN if isinstance(output["data"].get(kind), str)]:
            outputs.append(new_output("display_data", {kind: output["data"][kind] for kind in kinds}))
    for score in step.scores.values():
        words = Verdict(score.share == 1, score.reason, partial_share=score.share)._repr_html_()
        outputs.append(new_output("display_data", {"text/html": words + score.picture}))
    return new_code_cell(step.cell.text, outputs=outputs)


class _WithFormulas(IPythonRenderer):
    """A browser draws MathML itself, so the page needs no script."""

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    try:
        return mathml(latex, display=display)
    except Exception:  # It has an error of its own for each slip in LaTeX.
        return f"<code>{escape(latex)}</code>"


@cache
def _exporter() -> HTMLExporter:
    markdown = MarkdownWithMath(renderer=_WithFormulas(escape=False, exclude_anchor_links=True))
    # nbconvert's own list of safe tags lacks headings, paragraphs and pictures.
    filters = {"clean_html": _clean, "markdown2html": markdown.render}
    return HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic", sanitize_html=True, exclude_anchor_links=True, filters=filters
    )


def _clean(html: object) -> str:
    """Only text, its structure, formulas, and pictures that are part of the page."""
    return nh3.clean(
        str(html),
        tags=set(_TAGS),
        attributes={"*": {"class", "style", *_OF_FORMULAS}, "img": {"alt", "src"}},
        attribute_filter=_unless_it_loads,
        filter_style_properties={"border-left", "padding"},  # A verdict has these.
        url_schemes={"data"},
    )


def _unless_it_loads(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not value.startswith("data:image/") else value
