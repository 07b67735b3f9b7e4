"""Runs a student's statements, in the child. `tuning_lib` comes from memory, never from disk."""

import __future__

import builtins
import linecache
import os
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, NamedTuple

_RETRIES = 5


class Piece(NamedTuple):
    """One top-level statement, and where it came from."""

    label: str
    line: int
    text: str


Program = tuple[Piece, ...]


def run(program: Program, scope: dict[str, Any]) -> BaseException | None:
    """Run every statement that can run, and return the last error of those that cannot.

    Failures are tried again at the end, for cells that were saved out of order. That may add
    names, but never replaces what a later statement has bound.
    """
    errors = {piece: error for piece in program if (error := _attempt(piece, scope))}
    settled = dict(scope)
    for _ in range(_RETRIES):
        failed = len(errors)
        errors = {piece: error for piece in errors if (error := _attempt(piece, scope))}
        scope.update(settled)
        if len(errors) == failed:
            break
    return next(reversed(errors.values()), None)


def _attempt(piece: Piece, scope: dict[str, Any]) -> BaseException | None:
    padding, lines = "\n" * (piece.line - 1), [f"{line}\n" for line in piece.text.split("\n")]
    known: Any = linecache.cache.setdefault(piece.label, (0, None, [], piece.label))
    known[2].extend(["\n"] * (piece.line - 1 - len(known[2])))
    known[2][piece.line - 1 : piece.line - 1 + len(lines)] = lines
    try:
        flags = __future__.annotations.compiler_flag
        exec(compile(padding + piece.text, piece.label, "exec", flags, dont_inherit=True), scope)
    except BaseException as error:
        return error
    return None


class Importer:
    """Imports the starter's and the student's modules. A stray `numpy.py` never hides numpy."""

    def __init__(self, starter: Mapping[str, Program]) -> None:
        self._programs = dict(starter)
        sys.meta_path.insert(0, self)

    def retire(self) -> None:
        sys.meta_path.remove(self)

    def add(self, programs: Mapping[str, Program]) -> None:
        self._programs |= programs
        if any(name.startswith("tuning_lib") for name in programs):
            for name in [name for name in sys.modules if name.startswith("tuning_lib")]:
                del sys.modules[name]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        root = name.partition(".")[0]
        is_package = any(other.startswith(f"{name}.") for other in self._programs)
        if name not in self._programs and not is_package:
            if root == "tuning_lib":
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return None
        if root != "tuning_lib" and (root in sys.stdlib_module_names or PathFinder.find_spec(root)):
            return None
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = os.path.abspath(f"{module.__name__.replace('.', os.sep)}.py")
        run(self._programs.get(module.__name__, ()), vars(module))


class _NoShell:
    """Stands in for IPython, so that `%pip` and `!ls` do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def add_notebook_builtins() -> None:
    vars(builtins).update(get_ipython=_NoShell, display=print)
