"""Finds what is a teacher's alone, and takes it out: solutions, and hidden checks with their helpers."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from seabattle.notebook_code import (
    Definition,
    Dependencies,
    Statement,
    name_of,
    names_bound,
    names_in,
    names_read,
    parsed,
    statements_in,
    without_magics,
)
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
STAND_IN = "return NotImplemented  # This check is hidden. It runs when your work is marked."
_HIDDEN = re.compile(r"\bexercise\s*\((?:[^()]|\([^()]*\))*\bhidden\s*=(?!\s*False\b)")
_COMMENT = re.compile(r"\s*#(?!\W*(?:BEGIN|END) )", re.I)
_DRAWN_FROM = re.compile(r"\b(\w*rng\w*(?=\.)|\w+(?=\.pop))")
_Import = ast.Import | ast.ImportFrom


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


def has_hidden_checks(code: str) -> bool:
    return bool(_HIDDEN.search(code))


def hidden_checks_in(statements: Iterable[Statement]) -> set[str]:
    return names_bound(each for each in statements if _stand_in(each.node))


@dataclass
class Hider:
    """Give it the notebook's cells and then each module. It remembers the names that they use of others."""

    modules: set[str]
    """The names by which the lesson's own modules and packages are imported."""
    public: set[str] = field(default_factory=set)
    """The names that students or the solutions use, which stay even if a hidden check uses them too."""
    private: set[str] = field(default_factory=set)
    """The names that hidden checks use."""
    removed: set[str] = field(default_factory=set)

    def without_hidden(self, codes: Sequence[str]) -> list[str]:
        """Raises `SeaBattleError` if a hidden check is written in a way that would leave some of it."""
        statements = statements_in(codes)
        edits = {at: text for at, each in enumerate(statements) if (text := _stand_in(each.node))}
        if sum(len(_HIDDEN.findall(code)) for code in codes) > len(edits):
            raise SeaBattleError(
                "a hidden check cannot be taken out. Write @exercise(hidden=True) at the left margin, above "
                "a function, in code that is valid Python."
            )
        kept = [statements_in([edits[at]])[0] if at in edits else each for at, each in enumerate(statements)]
        helpers = self._helpers(statements, kept, set(edits)) if edits or self.private else set()
        secret = [statements[at] for at in {*edits, *helpers}]
        kept = [each for at, each in enumerate(kept) if at not in helpers]
        drawn = {name for at in helpers for name in _DRAWN_FROM.findall(ast.unparse(statements[at].node))}
        if shared := drawn & names_read(secret) & {name for each in kept for name in each.reads}:
            raise SeaBattleError(
                f"a helper of a hidden check takes values from {min(shared)}, so students would get other "
                "values than you do. Give the helper a copy of its own."
            )
        unused = (names_read(secret) | self.private) - names_read(kept) - self.public
        imports = {at: each for at, each in enumerate(statements) if self._is_own_import(each.node)}
        self.private |= _names_taken(imports.values(), secret)
        self.public |= _names_taken(imports.values(), kept)
        self.removed |= names_bound(statements[at] for at in helpers)
        edits |= {at: _without(each.node, unused) for at, each in imports.items() if each.binds & unused}
        return _edited(codes, statements, edits | dict.fromkeys(helpers, ""))

    def _helpers(self, statements: list[Statement], edited: list[Statement], checks: set[int]) -> set[int]:
        """The statements that only the `checks` need. In `edited`, those are their stand-ins."""
        # If `truth = data.mean()` counted as altering `data`, it would go out along with it.
        whole, visible = (Dependencies(each, assignments_alter=False) for each in (statements, edited))
        names = hidden_checks_in(statements)
        needed = whole.of_names(names | self.private) | whole.of_statements(checks)
        calling = {at for at, each in enumerate(statements) if each.calls & names and not each.binds}
        helpers = {at for at in needed - checks - calling if not isinstance(statements[at].node, _Import)}
        others = set(range(len(statements))) - helpers
        # A function that the lesson never calls is there for students to call.
        functions = names_bound(edited[at] for at in others if isinstance(edited[at].node, Definition))
        counters = names_in([each.node.target for each in edited if isinstance(each.node, ast.For)])
        public = visible.of_names((self.public - counters) | (functions - names_read(edited)))
        return helpers - public - visible.of_statements(others)

    def _is_own_import(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ImportFrom):
            return bool(node.level) or str(node.module).split(".")[0] in self.modules
        aliases = node.names if isinstance(node, ast.Import) else []
        return any(alias.name.split(".")[0] in self.modules for alias in aliases)


def _stand_in(node: ast.stmt) -> str:
    """For a hidden check, a function that is called in the same way and holds nothing. Otherwise ""."""
    if not isinstance(node, ast.FunctionDef):
        return ""
    for decorator in node.decorator_list:
        keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
        if any(each.arg == "hidden" and ast.unparse(each.value) != "False" for each in keywords):
            needed = [each.arg for each in [*node.args.posonlyargs, *node.args.args]]
            parameters = needed[: len(needed) - len(node.args.defaults)]
            if node.args.defaults or node.args.kwonlyargs or node.args.vararg or node.args.kwarg:
                parameters += ["*others", "**named"]
            return f"@{ast.unparse(decorator)}\ndef {node.name}({', '.join(parameters)}):\n    {STAND_IN}"
    return ""


def _names_taken(imports: Iterable[Statement], users: Sequence[Statement]) -> set[str]:
    """What the `users` take from the imported modules, by the names that those modules give it."""
    read, taken = names_read(users), set[str]()
    nodes = [node for each in users for node in ast.walk(each.node)]
    attributes = [ast.unparse(node).split(".") for node in nodes if isinstance(node, ast.Attribute)]
    for each in imports:
        aliases = [node for node in ast.walk(each.node) if isinstance(node, ast.alias)]
        taken |= {alias.name for alias in aliases if name_of(alias) in read}
        taken |= {parts[-1] for parts in attributes if parts[0] in each.binds}
        taken |= read if "*" in each.binds else set()
    return taken


def _without(node: ast.stmt, names: Collection[str]) -> str:
    """An import, without some of its names."""
    assert isinstance(node, _Import)
    node.names = [alias for alias in node.names if name_of(alias) not in names]
    return ast.unparse(node) if node.names else ""


def _edited(codes: Sequence[str], statements: Sequence[Statement], edits: Mapping[int, str]) -> list[str]:
    """Each edit replaces a statement, with the comments right above it and those at the end of its body."""
    cells = [code.split("\n") for code in codes]
    for at in sorted(edits, reverse=True):
        cell, node = statements[at].cell, statements[at].node
        lines, last = cells[cell], node.end_lineno or node.lineno
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        following = [each.node.lineno for each in statements[at + 1 :] if each.cell == cell]
        if node.col_offset or last in following:
            raise SeaBattleError(f"only hidden checks use part of this line, so split it: {lines[first]}")
        while first and _COMMENT.match(lines[first - 1]):
            first -= 1
        while "".join(lines[last:]).startswith((" ", "\t")):
            last += 1
        lines[first:last] = edits[at].splitlines()
    return ["\n".join(lines) for lines in cells]
