"""Which of a notebook's statements must run, for some of its names or statements to work as under Run All."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from seabattle.arena.notebook_code.alterations import Alterations
from seabattle.arena.notebook_code.statements import Statement

_MAY_NOT_BIND = ast.If | ast.For | ast.While | ast.Try | ast.Match
_SETTINGS = "sys.path.", "sys.setrecursionlimit"


class Dependencies:
    """Statements are given by their index. A *time* is an index too: just before that statement runs."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._alters = list(map(Alterations(statements).by, statements))

    def of_names(self, names: Iterable[str]) -> set[int]:
        """For the names to be used once the whole notebook has run."""
        end = len(self._statements)
        sources = [index for name in names for index in self._sources(name, end, end)]
        return self._with_needs({(index, end) for index in [*sources, *self._settings(end)]})

    def of_statements(self, indices: set[int]) -> set[int]:
        """These statements, and the earlier ones that they need."""
        return self._with_needs({(index, index) for index in [*indices, *self._settings(max(indices))]})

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
