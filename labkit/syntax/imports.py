"""What some code imports, and the name by which a library file is imported."""

import ast
from collections.abc import Iterator

from labkit.syntax.statements import statements_of


def module_name(path: str) -> str:
    """`plots/bayes.py` is `tuning_lib.plots.bayes`."""
    return f"tuning_lib/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def imports_in(code: str) -> Iterator[str]:
    """Yield all that the code may import, as dotted names: `from a import b` gives `a.b`."""
    for statement in statements_of(code):
        if "import" not in statement.text:
            continue
        for node in (each for top in statement.nodes for each in ast.walk(top)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = "." * node.level + (f"{node.module}." if node.module else "")
                yield from (base + alias.name for alias in node.names)
