"""Which global objects a statement may alter, as `table[3] = 1`, `game.fire("A1")` and `train()` do."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from seabattle.arena.notebook_code.statements import Function, Statement

# Library functions that alter an argument.
_IN_PLACE = set(
    "shuffle fill_diagonal put putmask place copyto at heapify heappush heappop insort setattr".split()
)


def is_written_as_a_bot(function: Function) -> bool:
    return [each.arg for each in function.args.args[:2]] == ["view", "rng"]


class Alterations:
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
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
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
            case ast.For(target, iterable) if inside & _names(target):  # for row in table: row[0] = 1
                yield from _names(iterable) - self._imported

    def _by_call(self, call: ast.Call) -> Iterator[str]:
        arguments = _owners([*call.args, *(keyword.value for keyword in call.keywords)])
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


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _local_variables(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    assigned = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    return assigned - {name for each in nodes if isinstance(each, ast.Global) for name in each.names}
