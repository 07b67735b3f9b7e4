"""Says which global names each top-level statement binds, reads and modifies."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from labcheck.stubs import is_stub
from labkit.syntax.effects import base_name, modified, stored_into
from labkit.syntax.splitting import UNPARSABLE, split

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OWN_SCOPE = (*_DEFINITIONS, ast.Lambda, ast.comprehension)
_DEFINED_NAME = re.compile(r"^\s{0,3}(?:def|class)\s+(\w+)", re.MULTILINE)
_HIDES_BINDINGS = re.compile(r"\bimport\s*\*|\bexec\(|\bglobals\(\)\s*(\[|\.update)")
_LONGEST_CACHED = 20_000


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
                names = set(_global_reads(symtable.symtable(self.text, "<cell>", "exec")))
        except UNPARSABLE:
            return frozenset()
        if names & {"eval", "exec", "globals"}:  # they find names that are written in strings
            names.update(re.findall(r"\w+", self.text))
        return frozenset(names)

    @functools.cached_property
    def imports(self) -> frozenset[str]:
        aliases = (node for node in self._top_level if isinstance(node, ast.alias))
        return frozenset(name for node in aliases for name in _bound_by(node))

    @functools.cached_property
    def deletes(self) -> frozenset[str]:
        names = (node for node in self._top_level if isinstance(node, ast.Name))
        return frozenset(node.id for node in names if isinstance(node.ctx, ast.Del))

    @functools.cached_property
    def stores_into(self) -> frozenset[str]:
        return frozenset(stored_into(self._top_level))

    @functools.cached_property
    def modifies(self) -> frozenset[str]:
        return frozenset(modified(self._top_level))

    @functools.cached_property
    def calls(self) -> frozenset[tuple[str, str]]:
        """What it calls or decorates with, each paired with "" and with every name passed to it."""
        found: set[tuple[str, str]] = set()
        for node in self._top_level:
            if isinstance(node, ast.Call):
                given = [*node.args, *(each.value for each in node.keywords)]
                function = base_name(node.func)
                found.update((function, name) for name in ("", *map(base_name, given)))
            elif isinstance(node, _DEFINITIONS):
                found.update((base_name(each), "") for each in node.decorator_list)
        return frozenset(found)

    @functools.cached_property
    def changes_when_called(self) -> frozenset[str]:
        """The global names that the function defined here may rebind or modify."""
        declared = (each.names for each in self._inside if isinstance(each, ast.Global))
        return (self.reads & modified(self._inside)).union(*declared)

    @functools.cached_property
    def may_change_arguments(self) -> bool:
        names = modified(self._inside)
        for node in self._inside:
            match node:
                case ast.AugAssign(target):
                    names.add(base_name(target))
                case ast.Expr(ast.Call(ast.Name(function), arguments)) if function != "print":
                    names.update(map(base_name, arguments))
        return any(isinstance(node, ast.arg) and node.arg in names for node in self._inside)

    def wraps(self, name: str) -> bool:
        match self.nodes:
            case [ast.Assign(value=ast.Call(args=[ast.Name(wrapped), *_]))]:
                return wrapped == name
        return False

    @property
    def is_assignment(self) -> bool:
        match self.nodes:
            case [ast.Assign() | ast.AnnAssign(value=ast.expr())]:
                return True
        return False

    @property
    def alias_of(self) -> str:
        """For `row = table[0]`, the name whose object it shares."""
        match self.nodes:
            case [ast.Assign(value=ast.Name() | ast.Attribute() | ast.Subscript() as value)]:
                return base_name(value)
        return ""

    @property
    def imported_from(self) -> str:
        """The module of a `from` import, with its leading dots."""
        match self.nodes:
            case [ast.ImportFrom(module, _, level), *_]:
                return "." * level + (module or "")
        return ""

    @functools.cached_property
    def hides_bindings(self) -> bool:
        return not self.is_definition and bool(_HIDES_BINDINGS.search(self.text))

    @property
    def is_definition(self) -> bool:
        return bool(self.nodes) and isinstance(self.nodes[0], _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return bool(self.nodes) and isinstance(self.nodes[0], ast.Import | ast.ImportFrom)

    @property
    def is_step(self) -> bool:
        """Whether it computes something, rather than only defining or importing."""
        return not self.is_definition and not self.is_import

    @property
    def is_stub(self) -> bool:
        return bool(self.nodes) and is_stub(self.nodes[0])

    @property
    def defines_a_function(self) -> bool:
        """Whether what it binds is plainly a function, and not the result of a computation."""
        match self.nodes:
            case [ast.Assign(value=ast.Lambda() | ast.Name())]:
                return True
        return any(isinstance(node, _DEFINITIONS) for node in self._top_level)

    @functools.cached_property
    def _inside(self) -> list[ast.AST]:
        return [each for node in self.nodes for each in ast.walk(node)]

    @functools.cached_property
    def _top_level(self) -> list[ast.AST]:
        found: list[ast.AST] = list(self.nodes)
        for node in found:
            if not isinstance(node, _OWN_SCOPE):
                found.extend(ast.iter_child_nodes(node))
        return found


def statements_of(code: str) -> tuple[Statement, ...]:
    """Split a cell or module. A syntax error spoils only the statement that holds it."""
    return (_statements if len(code) <= _LONGEST_CACHED else _statements.__wrapped__)(code)


@functools.lru_cache(maxsize=256)  # every submission repeats the lab's own cells
def _statements(code: str) -> tuple[Statement, ...]:
    return tuple(Statement(*part) for part in split(code))


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]


def _global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        # In a class, `size = size` reads the global.
        may_be_global = symbol.is_global() or table.get_type() == "class"
        if symbol.is_declared_global() or (symbol.is_referenced() and may_be_global):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _global_reads(child)
