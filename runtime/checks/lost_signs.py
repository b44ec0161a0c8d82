"""A sign or a scale that stands by a figure, just outside the text that its field reads."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any

from ..document import BLOCKS, Document, Element, Node, per_page
from ..extract import Column, Extraction, Field, is_value
from ..lexicon.numbers import CREDIT, DEBIT, FALLS, MINUS, RISES, SCALES, SHORT_SCALES
from ..lexicon.table import Words
from ..readers import TOKEN, Number, scale_at, sign_beside
from .baseline import Baseline
from .finding import Finding, doubtful

_NEAR = 12  # characters
_SAMPLE = 50


def check_lost_signs(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each figure with a sign or a scale beside it that the learned pages did not usually have there."""
    page = found.page
    if page.kind != "html" or not baseline.page_sizes:
        return
    for column in found.columns:
        if (shown := column.field.shown) is None or not isinstance(shown.read or column.field.read, Number):
            continue
        if not (shown.chain or shown.without or _has_one_apart(page)):
            continue
        for place, (scope, value) in enumerate(zip(column.scopes, column.values, strict=True)):
            sign = lost_sign(page, column.field, scope) if is_value(value) else None
            if sign and sign not in baseline.of(column.name).signs_beside:
                yield doubtful(
                    page.url, column, place, f"is {value!r} with {sign!r} beside it, which may change it"
                )


@per_page
def _has_one_apart(page: Document) -> bool:
    """Whether a text of the page is only a sign, or begins with a scale. Most pages have none."""
    return _apart().search(page.index.captions) is not None


@cache
def _apart() -> re.Pattern[str]:
    alone = reduce(Words.__or__, SHORT_SCALES.values(), DEBIT | CREDIT).pattern.lower()
    scales = reduce(Words.__or__, SCALES.values()).pattern
    return re.compile(rf"\n(?:[{MINUS}{RISES}{FALLS}]\n|\({alone}[.)]?\s|{alone}[.)]?\s|{scales})")


def usual_signs(columns: Sequence[tuple[Document, Column]]) -> frozenset[str]:
    """The signs and scales beside a field's figures, if most have one. Then the examples have passed over them."""
    signs = [
        lost_sign(page, column.field, scope)
        for page, column in columns
        for scope in column.filled_scopes[:_SAMPLE]
    ]
    return frozenset(filter(None, signs)) if 2 * signs.count(None) < len(signs) else frozenset()


def lost_sign(page: Document, field: Field, scope: Any) -> str | None:
    """The sign or scale that touches the text from which a field's number is read."""
    locator = field.shown
    if locator is None or field.many or not isinstance(locator.read or field.read, Number):
        return None
    if len(elements := locator.nodes(page, scope)) != 1 or len(texts := locator.find(page, scope)) != 1:
        return None
    before, read, after = page.text(elements[0]).partition(str(texts[0]))
    if not read or not (figure := TOKEN.search(read)):
        return None
    before = (_beside(page, elements[0], scope, "previous_sibling") + before)[-_NEAR:]
    after = (after + _beside(page, elements[0], scope, "next_sibling"))[:_NEAR]
    if figure.end() == len(read) and (scale := scale_at(after)) and (len(scale.word) > 1 or after[0] != " "):
        return scale.word
    if re.fullmatch(r"\W{0,2}", read[: figure.start()]):
        if re.search(rf"(?<![\w-])[{MINUS}]\Z", before):
            return "-"
        if (sign := sign_beside(before.strip()[-1:], "", "")) and sign != "—":
            return sign
    # An arrow behind a figure is its trend, and a dash there sets it apart from what follows.
    entry = sign_beside("", figure[0], after.strip())
    return entry if entry and entry.isalpha() else None


def _beside(page: Document, element: Element, scope: Node, side: str) -> str:
    """The text that shows next to the element in its line."""
    spaces, node = "", element
    while node != scope and (not isinstance(node, Element) or node.tag not in BLOCKS):
        if (sibling := getattr(node, side)) is None:
            if (node := node.parent) is None:
                break
        elif isinstance(sibling, Element) and (sibling.tag in BLOCKS or not page.shows(sibling)):
            break
        elif sibling.text.strip():
            return sibling.text + spaces if side == "previous_sibling" else spaces + sibling.text
        else:
            spaces, node = sibling.text[:1] or spaces, sibling
    return ""
