"""Finds the library shortcuts that an answer uses although its exercise forbids them."""

import functools
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

LIBRARIES = {"numpy", "scipy", "sklearn", "optuna", "pandas"}


def shortcuts_used(answer: Any, forbidden: Collection[str]) -> list[str]:
    """Return the forbidden names that `answer` or its helpers reach, under any alias.

    Using a shortcut elsewhere in the notebook, to compare results, does not count.
    """
    used: set[str] = set()
    seen: dict[int, Any] = {}
    waiting = [answer]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen[id(item)] = item
        if isinstance(item, functools.partial):
            waiting += [item.func, *item.args, *item.keywords.values()]
        elif isinstance(item, dict | list | tuple):
            members = item.values() if isinstance(item, dict) else item
            waiting += filter(callable, members)
        elif hasattr(item, "__wrapped__") and not isinstance(item, FunctionType):
            waiting.append(item.__wrapped__)
        elif _from_library(item):
            # scipy's distributions are objects, which have a `name`.
            used.update(str(getattr(item, each, "")) for each in ("__name__", "name"))
            used.add(type(item).__name__)
        elif isinstance(item, type):
            waiting += [*item.__bases__, *filter(callable, vars(item).values())]
        elif isinstance(item, FunctionType):
            waiting += _reached_by(item, used)
    return sorted(used.intersection(forbidden))


def _from_library(item: Any) -> bool:
    return str(getattr(item, "__module__", "")).partition(".")[0] in LIBRARIES


def _reached_by(function: FunctionType, used: set[str]) -> list[Any]:
    """Return the objects that a function names; add to `used` the names that it looks up itself."""
    names = set(_names(function.__code__))
    scope = function.__globals__
    reached = [scope[name] for name in names if name in scope]
    modules = [each for each in reached if isinstance(each, ModuleType)]
    reached += [vars(each)[name] for each in modules for name in names if name in vars(each)]
    libraries = [each for each in modules if each.__name__.partition(".")[0] in LIBRARIES]
    used.update(names.difference(scope, *map(vars, modules)))
    used.update(name for each in libraries for name in names if name in vars(each))
    reached += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        try:
            reached.append(cell.cell_contents)
        except ValueError:  # a closure variable that was never assigned
            continue
    return reached


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str) and "getattr" in code.co_names:
            yield constant
