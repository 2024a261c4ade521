"""A student's guess, written in the cell that answers it, so that the notebook keeps it."""

import ast
from dataclasses import dataclass

from seabattle.course.verdict import banner, is_blank
from seabattle.notebook_code import statements_in
from seabattle.notebook_files import NotebookCell

_BLUE = "#2f7fc1"


@dataclass(frozen=True, repr=False)
class _Prediction:
    guess: str

    @property
    def _words(self) -> tuple[str, str]:
        if self.guess:
            return "You predicted:", self.guess
        return "No prediction.", 'Type one between the quotes of predict(""), and run the cell.'

    def __repr__(self) -> str:
        return " ".join(self._words)

    def _repr_html_(self) -> str:
        return banner(_BLUE, *self._words)


def predict(guess: object = "") -> None:
    """Show a guess above the output of the cell that answers it. `sb.mark` reports it, and gives it no mark.

    >>> predict("about 100")
    You predicted: about 100
    """
    from IPython.display import display

    display(_Prediction("" if is_blank(guess) else str(guess).strip()))  # type: ignore[no-untyped-call]


def guess_in(cell: NotebookCell) -> str | None:
    """What is written in the cell's `predict(...)`, which is not run. None if it has no such line."""
    for statement in statements_in([cell.code] if "predict" in cell.code else []):
        match statement.node:
            case ast.Expr(ast.Call(ast.Name("predict"), arguments, keywords)):
                return ", ".join(map(_as_written, [*arguments, *(each.value for each in keywords)]))
    return None


def _as_written(argument: ast.expr) -> str:
    if isinstance(argument, ast.Constant):
        return "" if is_blank(argument.value) else str(argument.value).strip()
    return ast.unparse(argument)
