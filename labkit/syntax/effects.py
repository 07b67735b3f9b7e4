"""Guesses, from syntax alone, which named objects some code modifies in place."""

import ast
from collections.abc import Iterator, Sequence

_CHANGE_THEIR_OWNER = {"add", "append", "extend", "insert", "pop", "setdefault", "update", "fit"}
_CHANGE_THEIR_ARGUMENT = {
    *("setattr", "shuffle", "heapify", "heappush", "insort"),
    *("at", "copyto", "fill_diagonal", "place", "put", "putmask"),
}


def stored_into(nodes: Sequence[ast.AST]) -> set[str]:
    """The names whose items or attributes are set, as in `table[key] = value`."""
    targets = (each for each in nodes if isinstance(each, ast.Attribute | ast.Subscript))
    return {base_name(each) for each in targets if not isinstance(each.ctx, ast.Load)}


def modified(nodes: Sequence[ast.AST]) -> set[str]:
    """Those, and the names that a call or a loop over their items is likely to change."""
    names = stored_into(nodes).union(*map(_changed_by_call, nodes))
    for node in reversed(nodes):  # inner loops first
        if isinstance(node, ast.For) and names.intersection(_names_in(node.target)):
            names.update(_names_in(node.iter))
    return names


def base_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changed_by_call(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner))):  # called only for its effect
            yield base_name(owner)
        case ast.Call(ast.Attribute(owner, method)) if method in _CHANGE_THEIR_OWNER:
            yield base_name(owner)
        case ast.FunctionDef(decorator_list=decorators):  # as in `@table.register`
            yield from (base_name(each) for each in decorators if not isinstance(each, ast.Name))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, *_]):
            if name in _CHANGE_THEIR_ARGUMENT:
                yield base_name(first)


def _names_in(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
