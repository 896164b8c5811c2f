"""Fills in the engine's templates with Jinja, to the same bytes as inja does natively."""

import html
import json
import math
from functools import cache
from typing import Any

import jinja2

from . import _core

# Where inja's dialect differs, in the order of replacement.
JINJA_SPELLINGS = {
    "{% else if ": "{% elif ",
    "loop.index ": "loop.index0 ",
    "loop.index1": "loop.index",
    "loop.is_first": "loop.first",
    "loop.is_last": "loop.last",
}


class _Number(float):
    """Prints as the engine wrote it."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """`row.values` is the row's entry, not a method of its dictionary."""
        return self.getitem(obj, attribute)


def _source(name: str) -> str:
    text = _core.template_text(name)
    for spelling, replacement in JINJA_SPELLINGS.items():
        text = text.replace(spelling, replacement)
    return text


def _printed(value: Any) -> str:
    return html.escape(str(value)).replace("&#x27;", "&apos;")


def _number(value: float | None) -> float:
    """JSON has null for NaN."""
    return math.nan if value is None else value


@cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FunctionLoader(_source),
        finalize=_printed,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        length=len,
        commas=lambda count: _core.with_commas(int(count)),
        fixed=lambda value, decimals: _core.fixed(_number(value), decimals),
        percent=lambda share, decimals: _core.percent(_number(share), decimals),
    )
    return environment


def render(name: str, data: str) -> str:
    """Takes JSON, and escapes every value that it prints."""
    return _environment().get_template(name).render(json.loads(data, parse_float=_Number))
