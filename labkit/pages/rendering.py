"""Fills the templates. Whatever a person typed stays text."""

import functools
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from labcheck.panels import inline_html
from labkit.pages.grades import GRADES, grade_of
from labkit.pages.highlight import highlight

# No raw HTML, and no images: a page loads nothing.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def render(template: str, **values: Any) -> bytes:
    page = _environment().get_template(template).render(values)
    # JSON and file names can carry lone surrogates, which UTF-8 cannot.
    return page.encode(errors="replace")


def number(value: float) -> str:
    return f"{round(value, 6):.10g}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


@functools.lru_cache
def _markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("labkit.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        counted=count,
        grade=grade_of,
        highlight=highlight,
        inline=lambda text: Markup(inline_html(text)),
        markdown=_markdown,
        number=number,
    )
    environment.globals["GRADES"] = GRADES
    return environment
