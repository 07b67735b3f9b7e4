"""Tells a stub from an answer, for `check` and the grader alike."""

import ast

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def is_stub(node: ast.stmt) -> bool:
    """Whether a definition holds only docstrings, `pass` and `raise NotImplementedError`."""
    return isinstance(node, _DEFINITIONS) and all(map(_does_nothing, node.body))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return is_stub(node)
