"""Hand-ins of the shipped lessons, as students would fill them in."""

import ast
import re
from itertools import pairwise

import nbformat

from seabattle.course.handout import students_edition
from seabattle.notebook_files import lesson_path


def solved(exercise, solution):
    """An exercise's cell, with the solution that follows it in place of the gap."""
    [code] = re.findall(r"```python\n(.*?)```", solution.source.partition("Solution</summary>")[2], re.DOTALL)
    *work, check = ast.parse(exercise.source).body
    imports = [each for each in work if isinstance(each, ast.Import | ast.ImportFrom)]
    return "\n".join([*map(ast.unparse, imports), code, ast.unparse(check)])


def handed_out(lesson):
    return nbformat.v4.to_notebook(students_edition(lesson_path(lesson)).notebook)


def filled_in(lesson):
    """The students' edition, with every answer right."""
    notebook, full = handed_out(lesson), nbformat.read(lesson_path(lesson), 4)
    answers = {
        cell.id: solved(cell, following)
        for cell, following in pairwise(full.cells)
        if "exercise" in cell.metadata.get("tags", [])
    }
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def cell_with(notebook, text):
    [cell] = [cell for cell in notebook.cells if cell.cell_type == "code" and text in cell.source]
    return cell


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path
