"""Finds what a teacher has marked as theirs alone, in code or in prose, and takes it out."""

import ast
import re
import textwrap
from collections.abc import Collection

from seabattle.notebook_code import parsed, without_magics
from seabattle.sea.errors import SeaBattleError

# The markers of nbgrader and of otter-grader.
_KIND = "(?P<kind>(?P<solution>SOLUTION)|(?P<tests>HIDDEN TESTS?)|MARK SCHEME)"
_OPENING = r"[^\w\n]{0,80}?"
_REST_OF_LINE = r"\b(?:[^\n]*?-->|[^\n]*)"
_BLOCK = re.compile(
    rf"(?P<indent>^[ \t]*|(?=<!--)){_OPENING}BEGIN +{_KIND}(?>{_REST_OF_LINE})"
    rf"(?P<body>.*?)(?:^|#|<!--){_OPENING}END +(?P=kind){_REST_OF_LINE}",
    re.I | re.S | re.M,
)
_MARKER = r"(?:BEGIN|END) +(SOLUTION|HIDDEN TESTS?|MARK SCHEME)\b(?!`)"
_STRAY_MARKER = re.compile(rf"^[^\w\n]*{_MARKER}|(?i:(?:#|<!--) *{_MARKER})", re.M)
_MARKED_LINE = re.compile(r"# *SOLUTION\b|^[ \t]*[^#\s].*# *(?i:solution) *$", re.M)
_FOLD_TAG = re.compile(r"</?details\b[^>]*>", re.I)
_SUMMARY = re.compile(r"<summary[^>]*>(.*?)</summary>", re.I | re.S)
_PYTHON_FENCE = re.compile(r"^[ \t]*```(?:i?py\w*)?[ \t]*\n(.*?)```", re.S | re.M)


def has_markers(text: str) -> bool:
    return bool(_BLOCK.search(text) or _MARKED_LINE.search(text))


def has_solution_block(text: str) -> bool:
    return any(block["solution"] for block in _BLOCK.finditer(text))


def hidden_tests_in(code: str) -> str:
    return "\n".join(block["body"] for block in _BLOCK.finditer(code) if block["tests"])


def without_hidden_tests(code: str) -> str:
    return _BLOCK.sub(lambda block: "" if block["tests"] else block[0], code)


def code_with_gaps(code: str, later_code: str) -> str:
    """Each marked solution becomes three dots. A name that `later_code` uses is given a gap of its own."""

    def replaced(block: re.Match[str]) -> str:
        below = f"{code[block.end() :]}\n{later_code}"
        return _gaps(block["body"], block["indent"], below) if block["solution"] else ""

    lines = _with_no_marker_left(_BLOCK.sub(replaced, code)).split("\n")
    for first, last in reversed(_marked_statements(lines)):
        statement = "\n".join(lines[first - 1 : last])
        indent = statement.removesuffix(statement.lstrip())
        lines[first - 1 : last] = [_gaps(statement, indent, "\n".join([*lines[last:], later_code]))]
    return "\n".join(lines)


def module_with_gaps(code: str) -> str:
    """Every name that a solution defines at the top level gets a gap, since a notebook may import it."""
    return code_with_gaps(code, " ".join(re.findall(r"(?m)^(?:def )?(\w+(?:, *\w+)*)", code)))


def only_gaps(code: str, later_code: str, checks: Collection[str]) -> str:
    """For a cell that is all solution. Its calls of `checks` on names stay, or the exercise would be lost."""
    work, calls = [], []
    code = _BLOCK.sub(lambda block: block["body"] if block["solution"] else "", code)
    for statement in _parsed(_with_no_marker_left(code)):
        match statement:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, [])) if (
                name in checks and all(isinstance(each, ast.Name) for each in arguments)
            ):
                calls.append(ast.unparse(statement))
            case _:
                work.append(ast.unparse(statement))
    return "\n".join([_gaps("\n".join(work), "", "\n".join([*calls, later_code])), *calls])


def _with_no_marker_left(text: str) -> str:
    if stray := _STRAY_MARKER.search(text):
        kind = (stray[1] or stray[2]).upper()
        raise SeaBattleError(f"BEGIN and END {kind} do not pair up. Each is a comment on a line of its own.")
    return text


def _parsed(code: str) -> list[ast.stmt]:
    """Nothing, if it is not Python."""
    return parsed(without_magics(code)) or []


def _marked_statements(lines: list[str]) -> list[tuple[int, int]]:
    """The first and last line, counted from 1, of each statement that has the mark on any of its lines."""
    marked = [number for number, line in enumerate(lines, 1) if _MARKED_LINE.search(line)]
    nodes = [node for each in _parsed("\n".join(lines) if marked else "") for node in ast.walk(each)]
    spans = [(node.lineno, node.end_lineno or node.lineno) for node in nodes if isinstance(node, ast.stmt)]
    found: list[tuple[int, int]] = []
    for number in marked:
        if not (around := [(first, last) for first, last in spans if first <= number <= last]):
            raise SeaBattleError(
                "it is not clear which statement # SOLUTION marks. Put the solution between the lines "
                "# BEGIN SOLUTION and # END SOLUTION."
            )
        if not found or number > found[-1][1]:
            innermost = max(around)
            found = [*(span for span in found if span[0] < innermost[0]), innermost]
    return found


def _gaps(solution: str, indent: str, later_code: str) -> str:
    """Three dots for the solution's last statement, and for each other whose name a check below may need."""
    match _parsed(f"if True:\n{solution}"):  # Indented code is Python only inside a block.
        case [ast.If(body=statements)]:
            *earlier, last = statements
        case _:
            *earlier, last = _parsed(solution) or [ast.Pass()]
    needed = set(re.findall(r"\w+", _BLOCK.sub("", later_code)))
    gaps = [gap for gap, names in map(_gap, earlier) if names & needed]
    return textwrap.indent("\n".join(dict.fromkeys([*gaps, _gap(last)[0]])), indent)


def _gap(statement: ast.stmt) -> tuple[str, set[str]]:
    """The statement with three dots for its work, and the names that it then gives a value."""
    match statement:
        case ast.Return():
            return "return ...", set()
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return f"{name} = ...", {name}
        case ast.Assign([ast.Tuple(targets)]) if all(isinstance(each, ast.Name) for each in targets):
            names = list(map(ast.unparse, targets))
            return f"{', '.join(names)} = {', '.join('...' for _ in names)}", set(names)
        case ast.FunctionDef(name, arguments):
            return f"def {name}({ast.unparse(arguments)}):\n    return ...", {name}
    return "...", set()


def prose_without_solutions(text: str) -> str:
    """Without its marked blocks, or any folded part whose summary calls it a solution or an answer."""
    text = _with_no_marker_left(_BLOCK.sub("", text))
    for code in filter(_MARKED_LINE.search, _PYTHON_FENCE.findall(text)):
        text = text.replace(code, code_with_gaps(code, ""))
    for fold in _folds(text, "solution"):
        text = text.replace(fold, "")
    return text


def hints_in(text: str) -> str:
    hints = _folds(prose_without_solutions(text), "hint")
    outermost = [hint for hint in hints if not any(hint != other and hint in other for other in hints)]
    return "\n\n".join(outermost)


def solution_code_in(text: str, students_text: str) -> str:
    """The fenced Python of `text` that students do not get."""
    fenced = [code for code in _PYTHON_FENCE.findall(text) if code not in students_text]
    return "\n".join(code for code in map(textwrap.dedent, fenced) if _parsed(code))


def _folds(text: str, kind: str) -> list[str]:
    """Each <details> element of that kind, before those inside it. One that is not closed runs to the end."""
    opened, ends = [], {}
    for tag in _FOLD_TAG.finditer(text):
        if not tag[0].startswith("</"):
            opened.append(tag.start())
            ends[tag.start()] = len(text)
        elif opened:
            ends[opened.pop()] = tag.end()
    return [text[start:end] for start, end in ends.items() if _kind_of(text[start:end]) == kind]


def _kind_of(fold: str) -> str:
    """By its summary, "Hint 2" and "Hint for the answer" are hints, but "Hint and answer" is a solution."""
    words = re.sub(r"<[^>]*>", "", summary[1]) if (summary := _SUMMARY.search(fold)) else ""
    if re.match(r"\W*hints?\b(?!.*(?:and|&\w*;?|\+|/) *(?:solution|answer))", words, re.I):
        return "hint"
    return "solution" if re.search(r"\b(?:solutions?|answers?|mark scheme)\b", words, re.I) else ""
