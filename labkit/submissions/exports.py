"""Turns a notebook that was exported as a script back into cells."""

import re

from labkit.submissions.contents import TypedCell

_CHECK_LINE = r"""^check\(["']\w+["']\)$"""
_BOUNDARY = re.compile(rf"^# (?:In\[[ \d]*\]:|%%.*)$|({_CHECK_LINE})", re.MULTILINE)


def is_export(script: str) -> bool:
    return bool(re.search(_CHECK_LINE, script, re.MULTILINE))


def cells_of_export(script: str) -> list[TypedCell]:
    """Jupyter and VS Code mark each cell. Colab does not, so its checks alone divide it."""
    parts = (part.strip("\n") for part in _BOUNDARY.split(script) if part)
    return [TypedCell("code", part, ()) for part in parts if part.strip()]
