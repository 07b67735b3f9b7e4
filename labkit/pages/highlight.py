"""Colours Python source in one pass, whether or not it parses.

Pygments would take longer than all the rest of a feedback page.
"""

import html
import keyword
import re

from markupsafe import Markup

# Each group is named after its CSS class. An unclosed string runs on, so no text is scanned twice.
_TOKEN = re.compile(
    rf"""
      (?P<comment> \#.* )
    | (?P<docstring> (?P<triple>"{{3}}|'{{3}})
        (?s: [^\\"']+ | \\.? | (?!(?P=triple)). )*+ (?P=triple)? )
    | (?P<string> (?P<quote>["']) (?: \\(?s:.) | (?!(?P=quote)). )*+ (?P=quote)? )
    | (?P<number> \b\d[\w.]* )
    | (?P<keyword> \b(?:{"|".join(keyword.kwlist)})\b )
    """,
    re.VERBOSE,
)


def highlight(source: str) -> Markup:
    # Quotes are harmless between tags, and nothing in `&amp;`, `&lt;` or `&gt;` is a token.
    text = html.escape(source, quote=False)
    return Markup(_TOKEN.sub(lambda m: f'<span class="{m.lastgroup}">{m[0]}</span>', text))
