"""A notebook's code as statements: the names that each reads, binds and alters, and what each depends on.

Nothing here runs the code.
"""

import ast
import dis
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import CO_NEWLOCALS
from types import CodeType

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
_OTHER_MAGIC = re.compile(r"^([ \t]*)([%!?].*|[\w.]+\?+[ \t]*)$", re.MULTILINE)
_BINDING = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
# Library functions that alter an argument.
_IN_PLACE = set(
    "shuffle fill_diagonal put putmask place copyto at heapify heappush heappop insort setattr".split()
)
# An earlier value may outlast these. `import a.b` leaves `import a.c` standing.
_MAY_NOT_REPLACE = ast.If | ast.For | ast.While | ast.Try | ast.Match | ast.Import
_SETTINGS = "sys.path.", "sys.setrecursionlimit"
_ANY_SETTING = "<settings>"  # A name that every setting alters and every statement reads.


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
            return [_statement(cell, place, node) for place, node in enumerate(nodes)]
    # Whatever needs a name that it was meant to bind should meet its error.
    return [Statement(cell, None, ast.Pass(), set(_BINDING.findall(python)))]


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, without the insides of what it defines."""
    yield node
    if not isinstance(node, Definition | ast.Lambda):
        for part in ast.iter_child_nodes(node):
            yield from run_at_once(part)


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [each for each in run_at_once(node) if isinstance(each, ast.Call)]


def _statement(cell: int, place: int, node: ast.stmt) -> Statement:
    imports = {name_of(each) for each in run_at_once(node) if isinstance(each, ast.alias)}
    calls = {ast.unparse(call.func) for call in calls_in(node)}
    found = Statement(cell, place, node, binds=set(imports), imports=imports, calls=calls)
    try:
        with warnings.catch_warnings(action="ignore"):
            _add_names(found, compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))
    except SyntaxError:  # Such as a misplaced `global`, which spoils only this statement.
        found.binds.update(_BINDING.findall(ast.unparse(node)))
    return found


def _add_names(found: Statement, code: CodeType, *, in_a_function: bool = False) -> None:
    """Python's compiler has settled which names are global, and put their uses in the order that they run."""
    for each in dis.get_instructions(code):
        if isinstance(inner := each.argval, CodeType):
            is_comprehension = inner.co_name in ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
            is_function = bool(inner.co_flags & CO_NEWLOCALS) and not is_comprehension
            outside = set(found.binds)
            _add_names(found, inner, in_a_function=in_a_function or is_function)
            found.binds = outside
        elif in_a_function and each.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_GLOBAL"):
            found.reads_when_called.add(each.argval)
        elif each.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            found.reads |= {each.argval} - found.binds
        elif each.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            found.binds.add(each.argval)


def is_written_as_a_bot(function: ast.FunctionDef) -> bool:
    return [each.arg for each in function.args.args[:2]] == ["view", "rng"]


class Alterations:
    """Finds the names whose values a statement may change in place."""

    def __init__(self, statements: Sequence[Statement], assignments_alter: bool) -> None:
        self._assignments_alter = assignments_alter
        self._imported = {name for statement in statements for name in statement.imports}
        self._functions: dict[str, list[ast.FunctionDef]] = {}
        """Every definition of each name. Calling a bot only tries it out, even one that keeps notes."""
        for each in statements:
            if isinstance(each.node, ast.FunctionDef) and not is_written_as_a_bot(each.node):
                self._functions.setdefault(each.node.name, []).append(each.node)
        self._by_function: dict[ast.FunctionDef, set[str]] = {}

    def by(self, statement: ast.stmt) -> set[str]:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(attr="seed" | "manual_seed") as function)):
                return _owners([function])
        return set(self._by_node(statement))

    def _by_node(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, Definition):
            for each in node.decorator_list:
                yield from self._by_call(each if isinstance(each, ast.Call) else ast.Call(each, [], []))
            return
        inside = {name for part in ast.iter_child_nodes(node) for name in self._by_node(part)}
        yield from inside
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield from _owners([node])
            case ast.Global(names):
                yield from names
            case ast.AugAssign(target):
                yield from _owners([target])
            case ast.Expr(ast.Call() as call):
                yield from self._by_call(call)
            case ast.Assign(_, ast.Call() as call) if self._assignments_alter:
                yield from self._by_call(call)
            case ast.For(target, iterable) if inside & names_in([target]):  # for row in table: row[0] = 1
                yield from names_in([iterable]) - self._imported

    def _by_call(self, call: ast.Call) -> Iterator[str]:
        arguments, name = _owners(values_given(call)), ast.unparse(call.func)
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
            self._by_function[function] = {name for part in function.body for name in self._by_node(part)}
        altered, nodes = self._by_function[function], list(ast.walk(function))
        parameters = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
        local = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        local -= {name for each in nodes if isinstance(each, ast.Global) for name in each.names}
        return (altered - parameters - local) | (arguments if altered & parameters else set())


def _owners(expressions: Iterable[ast.expr]) -> set[str]:
    """The name that each starts from: `table` for `table[3].rows`."""
    return {re.split(r"[.\[(]", ast.unparse(each))[0] for each in expressions}


_Value = tuple[str, int]
"""A name, and the statement that gave it a new value. Before any has, that is -1."""


class Dependencies:
    """Follows the statements from the top, to find which of them each one needs. They go by their index.

    A value's *history* is the statement that made it, and those that have altered it since.
    With `assignments_alter`, `x = rng.random()` counts as altering `rng`.
    """

    def __init__(self, statements: Sequence[Statement], *, assignments_alter: bool = True) -> None:
        self._statements = statements
        self._made_by: dict[str, int] = {}
        self._histories = defaultdict[_Value, list[int]](list)
        self._held: list[list[_Value]] = []
        """For each statement, the values that it read, and may have kept hold of."""
        self._needs: list[set[int]] = []
        """For each statement, the histories of all that it could reach when it ran."""
        alterations = Alterations(statements, assignments_alter)
        for index, each in enumerate(statements):
            self._held.append(self._values(each.reads))
            self._needs.append(self._reached_from(names_read([each])))
            if not isinstance(each.node, _MAY_NOT_REPLACE):
                self._made_by |= dict.fromkeys(each.binds, index)
            settings = {_ANY_SETTING} if _is_a_setting(each) else set()
            for value in self._values(each.binds | alterations.by(each.node) | settings):
                self._histories[value].append(index)

    def _values(self, names: Iterable[str]) -> list[_Value]:
        return [(name, self._made_by.get(name, -1)) for name in names]

    def _reached_from(self, names: Iterable[str]) -> set[int]:
        """The histories of the names' values as they are now. A function looks its globals up only now."""
        found, seen, waiting = set[int](), set[_Value](), self._values([*names, _ANY_SETTING])
        while waiting:
            if (value := waiting.pop()) not in seen:
                seen.add(value)
                for index in self._histories[value]:
                    found.add(index)
                    waiting += self._held[index] + self._values(self._statements[index].reads_when_called)
        return found

    def of_names(self, names: Iterable[str]) -> set[int]:
        """For the names to be used after the statements."""
        return self.of_statements(self._reached_from(names))

    def of_statements(self, indices: Iterable[int]) -> set[int]:
        """These statements, and the earlier ones that they need."""
        needed = set(indices)
        for index in reversed(range(len(self._needs))):
            if index in needed:
                needed |= self._needs[index]
        return needed

    def of_cells(self, cells: set[int]) -> set[int]:
        """These cells, and the earlier ones that they need. A cell runs whole, with needs of its own."""
        indices = {index for index, each in enumerate(self._statements) if each.cell in cells}
        needed = {self._statements[index].cell for index in self.of_statements(indices)}
        return cells if needed <= cells else self.of_cells(cells | needed)


def _is_a_setting(statement: Statement) -> bool:
    """Whether any later statement may rely on it, with no name to show for it."""
    from_future = isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"
    return from_future or "*" in statement.imports or any(c.startswith(_SETTINGS) for c in statement.calls)
