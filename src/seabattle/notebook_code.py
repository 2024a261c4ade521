"""A notebook's code as statements: the names that each reads, binds and alters, and what each depends on.

Nothing here runs the code.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
_OTHER_MAGIC = re.compile(r"^([ \t]*)([%!?].*|[\w.]+\?+[ \t]*)$", re.MULTILINE)
_BINDING = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
# Library functions that alter an argument.
_IN_PLACE = set(
    "shuffle fill_diagonal put putmask place copyto at heapify heappush heappop insort setattr".split()
)
_MAY_NOT_BIND = ast.If | ast.For | ast.While | ast.Try | ast.Match
_SETTINGS = "sys.path.", "sys.setrecursionlimit"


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
    return [each for at, code in enumerate(cells) for each in cell_statements(at, without_magics(code))]


def names_read(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.reads | each.reads_when_called}


def names_bound(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.binds}


def names_in(nodes: Sequence[ast.AST]) -> set[str]:
    return {node.id for each in nodes for node in ast.walk(each) if isinstance(node, ast.Name)}


def name_of(alias: ast.alias) -> str:
    return alias.asname or alias.name.split(".")[0]


def values_given(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def without_magics(source: str) -> str:
    """IPython's own commands are not Python. Every line keeps its number, and code that is timed stays."""
    if parsed(source) is not None:
        return source
    source = _TIMING_MAGIC.sub("", source)
    return "" if source.lstrip().startswith("%%") else _OTHER_MAGIC.sub(r"\1pass", source)


def with_magics_as_calls(source: str) -> str:
    """For code that is to be run with IPython's own commands. Code that is timed is just run."""
    if parsed(source) is not None:
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    source = _TIMING_MAGIC.sub("", source)
    blank_lines = "\n" * (len(source) - len(source.lstrip("\n")))  # IPython drops them.
    return blank_lines + str(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]


def parsed(source: str) -> list[ast.stmt] | None:
    """None, if it is not Python. Its warnings are not shown, since they are about someone else's code."""
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        return ast.parse(source).body
    return None


def cell_statements(cell: int, python: str) -> list[Statement]:
    if (nodes := parsed(python)) is not None:
        with suppress(ValueError, RecursionError):
            statements = [Statement(cell, at, node) for at, node in enumerate(nodes)]
            for statement in statements:
                _NameFinder(statement).visit(statement.node)
            return statements
    # Whatever needs a name that it was meant to bind should meet its error.
    return [Statement(cell, None, ast.Pass(), set(_BINDING.findall(python)))]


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
            case ast.alias():
                found.imports.add(name_of(node))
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
            case _ if isinstance(node, _Function):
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

    def _visit_function(self, node: _Function) -> None:
        self.visit(node.args)  # Defaults and annotations.
        with suppress(SyntaxError):  # Such as a misplaced `global`, which spoils only this statement.
            scopes = symtable.symtable(ast.unparse(node), "<cell>", "exec").get_children()
            self._found.reads_when_called.update(*map(_globals_used, scopes))
        if not isinstance(node, ast.Lambda):
            self._visit_all([*node.decorator_list, *filter(None, [node.returns])])
            self._found.binds.add(node.name)


def _globals_used(scope: symtable.SymbolTable) -> set[str]:
    used = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return used.union(*map(_globals_used, scope.get_children()))


def is_written_as_a_bot(function: _Function) -> bool:
    return [each.arg for each in function.args.args[:2]] == ["view", "rng"]


class _Alterations:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._imported = {name for statement in statements for name in statement.imports}
        self._functions: dict[str, list[ast.FunctionDef]] = {}
        """Every definition of each name. Calling a bot only tries it out, even one that keeps notes."""
        for each in statements:
            if isinstance(each.node, ast.FunctionDef) and not is_written_as_a_bot(each.node):
                self._functions.setdefault(each.node.name, []).append(each.node)
        self._by_function: dict[ast.FunctionDef, set[str]] = {}

    def by(self, statement: Statement) -> set[str]:
        match statement.node:
            case ast.Expr(ast.Call(ast.Attribute(attr="seed" | "manual_seed") as function)):
                return _owners([function])
            case node:
                return self._by_code([node])

    def _by_code(self, nodes: Iterable[ast.AST]) -> set[str]:
        return {name for node in nodes for name in self._by_node(node)}

    def _by_node(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, Definition):
            for decorator in node.decorator_list:
                call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
                yield from self._by_call(call)
            return
        inside = self._by_code(ast.iter_child_nodes(node))
        yield from inside
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield from _owners([node])
            case ast.Global(names):
                yield from names
            case ast.AugAssign(target):
                yield from _owners([target])
            case ast.Expr(ast.Call() as call) | ast.Assign(_, ast.Call() as call):
                yield from self._by_call(call)
            case ast.For(target, iterable) if inside & names_in([target]):  # for row in table: row[0] = 1
                yield from names_in([iterable]) - self._imported

    def _by_call(self, call: ast.Call) -> Iterator[str]:
        arguments = _owners(values_given(call))
        name = ast.unparse(call.func)
        if name in self._functions:
            for function in self._functions[name]:
                yield from self._by_own_function(function, arguments - self._functions.keys())
        elif name.split(".")[-1] in _IN_PLACE:
            yield from arguments
        elif isinstance(call.func, ast.Attribute):
            yield from _owners([call.func]) - self._imported

    def _by_own_function(self, function: ast.FunctionDef, arguments: set[str]) -> set[str]:
        if function not in self._by_function:
            self._by_function[function] = set()  # It may call itself.
            self._by_function[function] = self._by_code(function.body)
        altered = self._by_function[function]
        parameters = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
        of_globals = altered - parameters - _local_variables(function)
        return of_globals | arguments if altered & parameters else of_globals


def _owners(expressions: Iterable[ast.expr]) -> set[str]:
    """The name that each starts from: `table` for `table[3].rows`."""
    names = set()
    for node in expressions:
        while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        if isinstance(node, ast.Name):
            names.add(node.id)
    return names


def _local_variables(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    assigned = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    return assigned - {name for each in nodes if isinstance(each, ast.Global) for name in each.names}


class Dependencies:
    """Statements are given by their index. A *time* is an index too: just before that statement runs."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._alters = list(map(_Alterations(statements).by, statements))

    def of_names(self, names: Iterable[str]) -> set[int]:
        """For the names to be used once the whole notebook has run."""
        end = len(self._statements)
        sources = [index for name in names for index in self._sources(name, end, end)]
        return self._with_needs({(index, end) for index in [*sources, *self._settings(end)]})

    def of_statements(self, indices: set[int]) -> set[int]:
        """These statements, and the earlier ones that they need."""
        return self._with_needs({(at, at) for at in [*indices, *self._settings(max(indices, default=0))]})

    def of_cells(self, cells: set[int]) -> set[int]:
        """These cells, and the earlier ones that they need. A cell runs whole, with needs of its own."""
        indices = {index for index, each in enumerate(self._statements) if each.cell in cells}
        needed = {self._statements[index].cell for index in self.of_statements(indices)}
        return cells if needed <= cells else self.of_cells(cells | needed)

    def _with_needs(self, waiting: set[tuple[int, int]]) -> set[int]:
        """Each pair is a statement and a time at which what it made is used.

        The time matters because a function looks its globals up when it is called, not when it is defined.
        """
        seen = set()
        while waiting:
            seen.add(pair := waiting.pop())
            index, used_at = pair
            statement = self._statements[index]
            is_function = isinstance(statement.node, ast.FunctionDef | ast.AsyncFunctionDef)
            for time in {used_at} if is_function and not statement.reads else {used_at, index}:
                sources = [each for name in statement.reads for each in self._sources(name, index, time)]
                sources += [
                    each for name in statement.reads_when_called for each in self._sources(name, time, time)
                ]
                waiting |= {(source, time) for source in sources} - seen
        return {index for index, _ in seen}

    def _sources(self, name: str, read_at: int, used_at: int) -> Iterator[int]:
        """What makes the object that `name` means at `read_at`, and what alters it until `used_at`."""
        for index in reversed(range(read_at)):
            if name in self._statements[index].binds or name in self._alters[index]:
                yield index
            if self._replaces(index, name):
                break
        for index in range(read_at, used_at):
            if self._replaces(index, name):
                break
            if name in self._alters[index]:
                yield index

    def _replaces(self, index: int, name: str) -> bool:
        statement = self._statements[index]
        if isinstance(statement.node, ast.Import):  # `import a.b` leaves `import a.c` standing.
            return any(alias.asname == name for alias in statement.node.names)
        return name in statement.binds and not isinstance(statement.node, _MAY_NOT_BIND)

    def _settings(self, before: int) -> Iterator[int]:
        """Statements that any other may rely on, with no name to show for it."""
        for index, statement in enumerate(self._statements[:before]):
            from_future = isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"
            if (
                from_future
                or "*" in statement.imports
                or any(c.startswith(_SETTINGS) for c in statement.calls)
            ):
                yield index
