"""Where a skill finds each field: the script's own words for it, and the markup on one of its saved pages."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...compiler import Trace
from ...runtime import Field, Page, Record, Records, Workflow
from ...runtime.document import Element, text_of
from ...runtime.extract import Doubt
from ...runtime.locators import Locator

_PAGES = 6
_RECORDS = 20  # in search of one that has the field
_MARKUP = 300

Scopes = Sequence[tuple[Page, Sequence[Any]]]


@dataclass(frozen=True, slots=True)
class Place:
    """The first of the `locators` gives the value, and the others are witnesses. They stand on `line` of the script.

    `within` locates the records of a list. The saved page `url` has the value `example`, in `markup`.
    """

    field: str
    line: int
    within: str | None
    locators: list[str]
    optional: bool
    url: str | None = None
    example: Any = None
    markup: str | None = None


def field_locations(script: str, workflow: Workflow, trace: Trace | None) -> list[Place]:
    numbers = [number for number, fetch in enumerate(trace.fetches) if fetch.ok] if trace else []
    pages = [trace.page(number) for number in numbers[:_PAGES] if trace]
    found: list[Place] = []
    for statement in ast.parse(script).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call):
                if isinstance(group := workflow.names.get(name), Record | Records):
                    found += _in_group(script, call, group, _likeliest_first(group, pages), "")
            case _:
                pass
    return found


def _likeliest_first(group: Record | Records, pages: list[Page]) -> Scopes:
    """A record's own page, and not the list's page, which may have a heading too."""

    def found(page: Page) -> int:
        rows = group.rows(page, _inside(group, page, [page.root])[:1])
        return sum(_is_value(value) for row in rows for value in row.values())

    return [(page, [page.root]) for page in sorted(pages, key=found, reverse=True)]


def _inside(group: Record | Records, page: Page, scopes: Sequence[Any]) -> Sequence[Any]:
    if isinstance(group, Record):
        return scopes
    return [node for scope in scopes for node in group.locator.nodes(page, scope)][:_RECORDS]


def _in_group(
    script: str, call: ast.Call, group: Record | Records, outer: Scopes, prefix: str
) -> Iterator[Place]:
    scopes = [(page, _inside(group, page, around)) for page, around in outer]
    within = _source(script, call.args[0]) if isinstance(group, Records) and call.args else None
    for name, code in _members(call):
        member = group.fields.get(name)
        if isinstance(member, Field):
            locators = [_source(script, locator) for locator in code.args]
            optional = member.optional or member.rare
            yield Place(prefix + name, code.lineno, within, locators, optional, *_seen(name, member, scopes))
        elif member:
            yield from _in_group(script, code, member, scopes, f"{prefix}{name}.")


def _members(call: ast.Call) -> Iterator[tuple[str, ast.Call]]:
    """Those in a dict, whose names Python would refuse, and those that go by keyword."""
    for part in call.args:
        if not isinstance(part, ast.Dict):
            continue
        for key, code in zip(part.keys, part.values, strict=True):
            if isinstance(key, ast.Constant) and isinstance(code, ast.Call):
                yield str(key.value), code
    yield from (
        (word.arg, word.value) for word in call.keywords if word.arg and isinstance(word.value, ast.Call)
    )


def _seen(name: str, field: Field, scopes: Scopes) -> tuple[str | None, Any, str | None]:
    for page, records in scopes:
        for scope, value in zip(records, field.column(name, page, records) if records else (), strict=True):
            if _is_value(value):
                node = _holder(field.locators[0], page, scope)
                markup = None if node is None else " ".join(node.html.split())
                if markup and len(markup) > _MARKUP:
                    markup = f"{markup[:_MARKUP]}…"
                return page.url, value, markup
    return None, None, None


def _holder(locator: Locator, page: Page, scope: Any) -> Element | None:
    """The element that has the locator's text: its steps may pass over the first ones that it finds."""
    elements = [node for node in locator.nodes(page, scope) if isinstance(node, Element)]
    text = str(next(iter(locator.find(page, scope)), ""))
    return next((each for each in elements if text in text_of(each)), elements[0] if elements else None)


def _is_value(value: object) -> bool:
    return value is not None and not isinstance(value, Doubt)


def _source(script: str, code: ast.expr) -> str:
    return ast.get_source_segment(script, code) or ""
