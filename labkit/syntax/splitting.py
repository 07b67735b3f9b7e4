"""Cuts a cell or module into top-level statements, in spite of magics and syntax errors."""

import ast
import re
import warnings
from typing import NamedTuple

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MAY_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")
_TIMING = re.compile(r"^([ \t]*)(?:%%(?:time|timeit|capture|prun)\b.*|(\w+ *= *)?%time +)", re.M)
_RUN = re.compile(r"^%run +(?:-i +)?[\"']?(?:\./)?([\w/]+)(?:\.py)?[\"']? *$", re.M)
_STRING_OR_MAGIC = re.compile(
    r"(?s:(\"{3}|'{3}).*?\1)|^([ \t]*)(?:\w+ *= *)?(?:%[A-Za-z]|!(?!=))(?:.*\\\n)*.*", re.M
)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.M)
# How many times over a text may be parsed in search of the ends of its statements.
_PATIENCE = 30


class Part(NamedTuple):
    text: str
    line: int
    nodes: tuple[ast.stmt, ...]


def split(code: str) -> list[Part]:
    """A syntax error spoils only the statement that holds it, which is left without nodes."""
    parsed = _parse(code, 1)
    if isinstance(parsed, str):
        code = _STRING_OR_MAGIC.sub(_unless_outer_magic, _as_plain_python(code))
        parsed = _parse(code, 1)
    if isinstance(parsed, str):
        # Only now, because an indented `%size` may be the second line of a remainder.
        code = _STRING_OR_MAGIC.sub(_unless_magic, code)
        parsed = _parse(code, 1)
    return _salvage(code) if isinstance(parsed, str) else parsed


def _parse(code: str, first_line: int) -> list[Part] | str:
    """Return the statements, or what is wrong."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except UNPARSABLE as error:
        return str(error)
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
        found.append(Part(text, first_line + start - 1, tuple(nodes)))
    return found


def _as_plain_python(code: str) -> str:
    """Take out the prompts, indents and wrappers that IPython accepts, and keep the line numbers.

    IPython's own transformer reads the whole cell again for each magic, and stops at broken code.
    """
    first = next((line for line in code.split("\n") if line.strip()), "")
    if indent := first[: len(first) - len(first.lstrip(" \t"))]:
        code = "\n".join(line.removeprefix(indent) for line in code.split("\n"))
    if first.lstrip().startswith(">>> "):
        code = _PROMPT.sub("", code)
    code = _TIMING.sub(r"\1\2", code)
    if first.lstrip().startswith("%%") and not _TIMING.match(first):
        return ""
    return _RUN.sub(lambda run: f"from {run[1].replace('/', '.')} import *", code)


def _unless_outer_magic(found: re.Match[str]) -> str:
    return found[0] if found[2] else _unless_magic(found)


def _unless_magic(found: re.Match[str]) -> str:
    return found[0] if found[1] else f"{found[2]}pass" + "\n" * found[0].count("\n")


def _salvage(code: str) -> list[Part]:
    """Cut at each unindented line, and join cuts that fell inside a string or brackets."""
    lines = code.split("\n")
    cuts = [0, *(n for n, line in enumerate(lines) if n and _MAY_START.match(line)), len(lines)]
    allowance = _PATIENCE * len(code)
    found: list[Part] = []
    at = 0
    while at < len(cuts) - 1:
        start, end = cuts[at], at + 1
        while end < len(cuts) - 1 and lines[cuts[end - 1]].startswith("@"):
            end += 1
        text = "\n".join(lines[start : cuts[end]])
        parsed = problem = _parse(text, start + 1)
        further = end
        while isinstance(parsed, str) and _UNFINISHED.search(parsed):
            further += 1
            if further == len(cuts) or allowance < 0:
                break
            longer = "\n".join(lines[start : cuts[further]])
            allowance -= len(longer)
            parsed = _parse(longer, start + 1)
        if not isinstance(parsed, str):
            found += parsed
            end = further
        elif "unexpected indent" in problem and found and _has_a_body(found[-1]):
            # A line of that body has lost its indentation, so the body is not whole.
            first = found.pop().line
            found.append(Part("\n".join(lines[first - 1 : cuts[end]]).rstrip(), first, ()))
        else:
            found.append(Part(text.rstrip(), start + 1, ()))
        at = end
    return found


def _has_a_body(part: Part) -> bool:
    return bool(part.nodes) and hasattr(part.nodes[0], "body")
