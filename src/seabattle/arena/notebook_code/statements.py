"""A notebook's code as top-level statements, each with the global names that it reads and binds.

Nothing here runs the code.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
_OTHER_MAGIC = re.compile(r"^([ \t]*)([%!?].*|[\w.]+\?+[ \t]*)$", re.MULTILINE)
_BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)


@dataclass
class Statement:
    cell: int
    place: int | None
    """Its index among the cell's statements. None stands for a whole cell that is not valid Python."""
    node: ast.stmt
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    """As it runs, and before it has bound them itself."""
    reads_when_called: set[str] = field(default_factory=set)
    """In the bodies of the functions that it defines."""
    imports: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    """As written, such as `sb.watch`. Those in a function's body are left out."""


def statements_in(cells: Iterable[str]) -> list[Statement]:
    return [statement for cell, source in enumerate(cells) for statement in _of_cell(cell, source)]


def without_magics(source: str) -> str:
    """IPython's own commands are not Python. Every line keeps its number, and code that is timed stays."""
    if _is_python(source):
        return source
    source = _TIMING_MAGIC.sub("", source)
    return "" if source.lstrip().startswith("%%") else _OTHER_MAGIC.sub(r"\1pass", source)


def _is_python(source: str) -> bool:
    try:
        _parsed(source)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def _parsed(source: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):  # They are about someone else's code.
        return ast.parse(source).body


def _of_cell(cell: int, source: str) -> list[Statement]:
    try:
        statements = [Statement(cell, at, node) for at, node in enumerate(_parsed(without_magics(source)))]
        for statement in statements:
            _NameFinder(statement).visit(statement.node)
    except (SyntaxError, ValueError, RecursionError):
        # Whatever needs a name that it was meant to bind should meet its error.
        return [Statement(cell, None, ast.Pass(), {"".join(names) for names in _BINDING.findall(source)})]
    return statements


class _NameFinder(ast.NodeVisitor):
    """Fills in a statement, visiting its parts in the order that Python runs them."""

    def __init__(self, statement: Statement) -> None:
        self._found = statement

    def visit(self, node: ast.AST) -> None:
        found = self._found
        match node:
            case ast.Name(name, ast.Load()):
                found.reads |= {name} - found.binds
            case ast.Name(name):
                found.binds.add(name)
            case ast.alias(name, alias):
                found.imports.add(alias or name.split(".")[0])
                found.binds |= found.imports
            case ast.Assign(targets, value):
                self._visit_all([value, *targets])
            case ast.AnnAssign(target, annotation, value):
                self._visit_all([annotation, value, target] if value else [annotation])
            case ast.AugAssign(ast.Name(name), _, value):
                self._visit_all([ast.Name(name, ast.Load()), value, node.target])
            case ast.For(target, iterable, body, otherwise):
                self._visit_all([iterable, target, *body, *otherwise])
            case ast.ClassDef(name):
                self._visit_in_own_scope(ast.iter_child_nodes(node))
                found.binds.add(name)
            case ast.comprehension(target, iterable, conditions):
                self._visit_all([iterable, target, *conditions])
            case _ if isinstance(node, _Comprehension):
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                self._visit_in_own_scope([*node.generators, *results])
            case _ if isinstance(node, Function):
                self._visit_function(node)
            case _:
                if isinstance(node, ast.Call):
                    found.calls.add(ast.unparse(node.func))
                self.generic_visit(node)

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _visit_in_own_scope(self, nodes: Iterable[ast.AST]) -> None:
        outside = set(self._found.binds)
        self._visit_all(nodes)
        self._found.binds = outside

    def _visit_function(self, node: Function) -> None:
        self.visit(node.args)  # Defaults and annotations.
        scopes = symtable.symtable(ast.unparse(node), "<cell>", "exec").get_children()
        self._found.reads_when_called.update(*map(_globals_used, scopes))
        if not isinstance(node, ast.Lambda):
            self._visit_all([*node.decorator_list, *filter(None, [node.returns])])
            self._found.binds.add(node.name)


def _globals_used(scope: symtable.SymbolTable) -> set[str]:
    used = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return used.union(*map(_globals_used, scope.get_children()))
