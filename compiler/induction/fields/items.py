"""Steps that get from the texts that a locator finds to the items of a list-valued field."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....runtime.document import Document, Node, are_paragraphs, blocks_after, blocks_among
from ....runtime.locators import (
    After,
    Css,
    ElementLocator,
    Joined,
    Label,
    Locator,
    Split,
    Under,
    Unescaped,
    Unnumbered,
    WithoutHeadings,
)
from ....runtime.readers import Raw
from ...ground import Target
from ..features import F, Features
from .cases import Case
from .cuts import SEPARATORS, cuts_of, plain_and_unescaped
from .markers import Chain, Chains, cuts_at_markers


def chains_for_many(found: list[Raw], targets: list[Target], page: Document, are_lines: bool) -> Chains:
    """The chains that may lead to the items. Among texts that `are_lines`, writers also put headings."""
    for start, texts, features in _tidied(found, targets, are_lines):
        propose = _cuts_of_each if len(texts) >= len(targets) else _splits
        for chain, more in propose(texts, targets, page):
            yield start + chain, features + more


def _tidied(
    found: list[Raw], targets: list[Target], are_lines: bool
) -> list[tuple[Chain, list[Raw], Features]]:
    """The texts as they are, and without markup, headings or numbering."""
    options = list(plain_and_unescaped(found))
    if len(options) > 1:
        options.append(((step := Unescaped(lines=True),), step(found), F.safe_step))
    if len(targets) > 3 and isinstance(found[0], str):  # Kept even where it drops nothing yet.
        features = F.ready if are_lines or len(found) > len(targets) else F.cut
        options.append(((step := WithoutHeadings(),), step(found), features))
    for start, texts, features in list(options):
        if (bare := (step := Unnumbered())(texts)) != texts:
            options.append(((*start, step), bare, features + F.extra_part))
    return options


def _cuts_of_each(texts: list[Raw], targets: list[Target], page: Document) -> Chains:
    if not (first := next((text for text in texts if targets[0].is_in(text, page)), None)):
        return
    for cut, features in cuts_of(first, targets[0], page):
        if any(getattr(step, "only", False) for step in cut):
            continue
        # An item that lacks the marker would drop out of the list unnoticed.
        drops = any(not getattr(step, "optional", False) for step in cut)
        yield cut, features + F.cut.when(cut) + F.missing_optional.when(drops)


def _splits(texts: list[Raw], targets: list[Target], page: Document) -> Chains:
    are_names = all(map(is_name, targets)) and any(" " in str(target.value) for target in targets)
    yield (Split(),), F.safe_step + (F.ready if are_names else F.longer)
    for rank, separator in enumerate(SEPARATORS):
        if not any(separator in str(text) for text in texts):
            continue
        split, features = Split(separator), F.safe_step + F.longer * rank
        yield (split,), features
        if separator == "\n":
            for tidy in ((Unnumbered(),), (WithoutHeadings(),), (Unnumbered(), WithoutHeadings())):
                yield (split, *tidy), features + F.extra_part * len(tidy)
        if len(texts) == 1 and (spans := targets[0].spans(str(texts[0]), page)):
            for cut, more in cuts_at_markers(str(texts[0])[: spans[0][0]], After):
                yield (*cut, split), features + more


def with_blocks(locator: Locator, cases: Sequence[Case], *, many: bool) -> Locator:
    """The locator of a whole text, made to read the lists and boxes that its paragraphs may gain.

    One whose examples leave out such a block stays as it is.
    """
    if not isinstance(locator, Css | Under | Label) or locator.attr or locator.lines or locator.hidden:
        return locator
    texts = [(case.page, locator.nodes(case.page, case.scope)) for case in cases if case.items]
    if not any(are_paragraphs(page, found) for page, found in texts):
        return locator
    if isinstance(locator, Label):
        is_all = not (many or locator.chain) and all(
            each.tag == "p" and not blocks_after(page, each) for page, found in texts for each in found
        )
    else:
        is_whole = many or any(isinstance(step, Joined) for step in locator.chain)
        is_all = is_whole and not any(blocks_among(page, found) for page, found in texts)
    return replace(locator, blocks=True) if is_all else locator


def wraps_one_link(page: Document, scope: Node, locator: Locator) -> bool:
    """Whether it finds just one element around a link, and so would give two links as one item."""
    found = locator.nodes(page, scope) if isinstance(locator, ElementLocator) and not locator.chain else []
    if len(found) != 1 or found[0].tag in ("a", "li"):
        return False
    link = found[0].select_one("a")
    return link is not None and page.text(link) == page.text(found[0])


def first_of_several(target: Target) -> Target | None:
    """The first item of a text such as "Soup, Dinner", which a page may hold as a list."""
    items = re.split(r"[,;](?!\d)| [>/|] ", str(target.value))
    is_a_list = target.kind == "text" and len(items) > 1 and all(0 < len(item.split()) < 6 for item in items)
    return Target(items[0].strip(), "text") if is_a_list else None


def is_name(target: Target) -> bool:
    """Whether it is one word, or a few that begin and end with a capitalised one, with no figure."""
    words = str(target.value).split()
    is_short = len(words) == 1 or (1 < len(words) < 5 and words[0][0].isupper() and words[-1][0].isupper())
    return target.kind == "text" and is_short and not re.search(r"\d", str(target.value))
