"""Colours Python source, whether or not it parses."""

import pygments
from markupsafe import Markup, escape
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

LONGEST_COLOURED = 10_000
"""In characters. The lexer's time grows faster than the text on some input."""
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def highlight(source: str) -> Markup:
    if len(source) > LONGEST_COLOURED:
        return escape(source)
    return Markup(pygments.highlight(source, _LEXER, _FORMATTER))
