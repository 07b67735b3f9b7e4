"""Splits code into top-level statements, and says which global names each binds and reads."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from labcheck.stubs import is_stub

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OWN_SCOPE = (*_DEFINITIONS, ast.Lambda, ast.comprehension)
_BLOCK_START = re.compile(r"(?:def|class)\s+\w|@\w|import \w|from [\w.]+ import|\w+ = ")
_DEFINED_NAME = re.compile(r"^\s{0,3}(?:def|class)\s+(\w+)", re.MULTILINE)
_TRANSPARENT_MAGIC = re.compile(
    r"^(\s*)(?:%%(?:time|timeit|capture|prun)\b.*|%time +)", re.MULTILINE
)
_RUN_MAGIC = re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", re.MULTILINE)
_HIDES_BINDINGS = re.compile(r"\bimport\s*\*|\bexec\(|\bglobals\(\)\s*(\[|\.update)")


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    line: int
    nodes: tuple[ast.stmt, ...]
    """Several if they share a line, none if the text has a syntax error."""

    @functools.cached_property
    def binds(self) -> frozenset[str]:
        if not self.nodes:
            return frozenset(_DEFINED_NAME.findall(self.text))
        return frozenset(name for node in self._top_level for name in _bound_by(node))

    @functools.cached_property
    def reads(self) -> frozenset[str]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return frozenset(_global_reads(symtable.symtable(self.text, "<cell>", "exec")))
        except _UNPARSABLE:
            return frozenset()

    @functools.cached_property
    def stores_into(self) -> frozenset[str]:
        """The names whose items or attributes it sets, as in `table[key] = value`."""
        return _stored_into(self._top_level)

    @functools.cached_property
    def calls_on(self) -> frozenset[str]:
        """The names whose methods it calls only for their effect, as in `table.update(...)`."""
        return _called_on(self._top_level)

    @functools.cached_property
    def changes_when_called(self) -> frozenset[str]:
        """The names that the function defined here may rebind or modify."""
        inside = [each for node in self.nodes for each in ast.walk(node)]
        declared = {name for each in inside if isinstance(each, ast.Global) for name in each.names}
        return (_stored_into(inside) | _called_on(inside)) & self.reads | declared

    @functools.cached_property
    def bare_call(self) -> tuple[str, frozenset[str]]:
        """For `prepare(table)`, the function's name and the names passed to it."""
        match self.nodes:
            case [ast.Expr(ast.Call(ast.Name(function), arguments))]:
                return function, frozenset(a.id for a in arguments if isinstance(a, ast.Name))
        return "", frozenset()

    def wraps(self, name: str) -> bool:
        match self.nodes:
            case [ast.Assign(value=ast.Call(args=[ast.Name(wrapped), *_]))]:
                return wrapped == name
        return False

    @property
    def hides_bindings(self) -> bool:
        return not self.is_definition and bool(_HIDES_BINDINGS.search(self.text))

    @property
    def is_definition(self) -> bool:
        return bool(self.nodes) and isinstance(self.nodes[0], _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return bool(self.nodes) and isinstance(self.nodes[0], ast.Import | ast.ImportFrom)

    @property
    def is_stub(self) -> bool:
        return bool(self.nodes) and is_stub(self.nodes[0])

    @property
    def defines_a_function(self) -> bool:
        """Whether what it binds is plainly a function, and not the result of a computation."""
        match self.nodes:
            case [ast.Assign(value=ast.Lambda() | ast.Name())] | [ast.ImportFrom()]:
                return True
        return any(isinstance(node, _DEFINITIONS) for node in self._top_level)

    @functools.cached_property
    def _top_level(self) -> list[ast.AST]:
        found: list[ast.AST] = list(self.nodes)
        for node in found:
            if not isinstance(node, _OWN_SCOPE):
                found.extend(ast.iter_child_nodes(node))
        return found


@functools.lru_cache(maxsize=256)  # every submission repeats the lab's own cells
def statements_of(code: str) -> tuple[Statement, ...]:
    """Split a cell or module. A syntax error spoils only the definition that holds it."""
    parsed = _parse(code, 1)
    if parsed is None:
        code = _without_magics(code)
        parsed = _parse(code, 1)
    if parsed is not None:
        return tuple(parsed)
    found: list[Statement] = []
    for line, block in _blocks(code):
        parsed = _parse(block, line)
        found += [Statement(block.rstrip(), line, ())] if parsed is None else parsed
    return tuple(found)


def _parse(code: str, first_line: int) -> list[Statement] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except _UNPARSABLE:
        return None
    groups: list[list[ast.stmt]] = []
    for node in body:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    lines = code.split("\n")
    found = []
    for nodes in groups:
        start = min(each.lineno for each in (nodes[0], *getattr(nodes[0], "decorator_list", ())))
        text = "\n".join(lines[start - 1 : nodes[-1].end_lineno])
        found.append(Statement(text, first_line + start - 1, tuple(nodes)))
    return found


def _without_magics(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, seldom needed

    code = _RUN_MAGIC.sub(r"from \1 import *", _TRANSPARENT_MAGIC.sub(r"\1", code))
    try:
        return str(TransformerManager().transform_cell(code))
    except Exception:  # it tokenises, and broken code can fail that in many ways
        return code


def _blocks(code: str) -> Iterator[tuple[int, str]]:
    lines = code.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or (_BLOCK_START.match(line) and not lines[number - 1].startswith("@"))
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start + 1, "\n".join(lines[start:end])


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]


def _global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_declared_global() or (symbol.is_referenced() and symbol.is_global()):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _global_reads(child)


def _stored_into(nodes: list[ast.AST]) -> frozenset[str]:
    targets = (each for each in nodes if isinstance(each, ast.Attribute | ast.Subscript))
    return frozenset(_base_name(each) for each in targets if not isinstance(each.ctx, ast.Load))


def _called_on(nodes: list[ast.AST]) -> frozenset[str]:
    calls = (each.value for each in nodes if isinstance(each, ast.Expr))
    called = (call.func for call in calls if isinstance(call, ast.Call))
    return frozenset(_base_name(each) for each in called if isinstance(each, ast.Attribute))


def _base_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
