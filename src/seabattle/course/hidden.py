"""Takes a lesson's hidden checks out of its code, with whatever only they need."""

import ast
import re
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
    statements_in,
)
from seabattle.sea.errors import SeaBattleError

STAND_IN = "return NotImplemented  # This check is hidden. It runs when your work is marked."
_HIDDEN = re.compile(r"\bexercise\s*\((?:[^()]|\([^()]*\))*\bhidden\s*=(?!\s*False\b)")
_COMMENT = re.compile(r"\s*#(?!\W*(?:BEGIN|END) )", re.I)
_DRAWN_FROM = re.compile(r"\b(\w*rng\w*(?=\.)|\w+(?=\.pop))")
_Import = ast.Import | ast.ImportFrom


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
