"""Keeps nbgrader's import from costing a command three seconds. Only for the kit's own process."""

import importlib.util
import sys


def skip_url_grammar() -> None:
    """jsonschema compiles this optional grammar on import. No notebook field needs it."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def skip_nbgraders_server() -> None:
    """Let `nbgrader.api` load without `nbgrader/__init__.py`, which only imports the formgrader."""
    if spec := importlib.util.find_spec("nbgrader"):
        sys.modules.setdefault("nbgrader", importlib.util.module_from_spec(spec))
