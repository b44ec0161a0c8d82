"""Locators that go by the words beside a value: its label, its column's header, its section's heading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from ....runtime.checks import area_around
from ....runtime.document import (
    NO_TEXT,
    Document,
    Element,
    Node,
    Table,
    Text,
    fold,
    may_name_columns,
    name_likeness,
    per_page,
    table_of,
    text_of,
)
from ....runtime.lexicon.booleans import NEGATIONS
from ....runtime.locators import COLONS, TITLES, Column, Css, Label, Saying, Under, is_heading, is_spacer
from ....runtime.readers import common_meaning, shape_of
from ..features import F, Features
from ..ranker import Candidate
from .atoms import atoms, identifier
from .cases import FieldSpec
from .names import names_a_day, shares_a_stem
from .selectors import ancestors_in, selectors

_LONGEST_LABEL = 50
_LONGEST_HEADER = 200  # of a transposed table, whose labels were written to fill a row


def labelled(page: Document, element: Element, scope: Node, spec: FieldSpec) -> Iterator[Candidate]:
    """The locators that find the element by what the page calls it."""
    if page.kind == "xml":
        return
    yield from _by_column(page, element, scope, spec.name)
    before = _by_label_before(page, element, scope, spec.name)
    by_label = [_to_its_items(page, scope, each) if spec.many else each for each in before]
    for candidate in (*_by_own_label(page, element, spec.name), *by_label):
        yield candidate
        if scope is page.root and (facts := _facts_around(page, element)):
            yield replace(candidate.plus(F.longer * 2), locator=replace(candidate.locator, within=facts))
    if spec.many:
        yield from under_heading(page, element, scope, spec.name)
    elif scope is not page.root:
        yield from _by_link_text(page, element, spec.name)
        yield from _by_icon(page, element, scope, spec.name)
        yield from _by_own_link(page, element, scope, spec.name)


@per_page
def _facts_around(page: Document, element: Element) -> str | None:
    """A selector for just the block that holds a value among its neighbours. A history repeats their labels."""
    area = area_around(element)
    for holder in [area, *ancestors_in(area, page.root)[:2]]:
        for atom in atoms(page, holder):
            if atom.cost <= F.partial_name.cost and page.index.select(atom.css) == [holder]:
                return atom.css
    return None


def _to_its_items(page: Document, scope: Node, candidate: Candidate) -> Candidate:
    """A label that leads to a list of one item, made to lead to the items."""
    label = candidate.locator
    if not isinstance(label, Label) or label.selector:
        return candidate
    has_one_item = [len(found.select("li")) for found in label.nodes(page, scope)] == [1]
    return replace(candidate, locator=replace(label, selector="li")) if has_one_item else candidate


def _by_link_text(page: Document, link: Element, name: str) -> Iterator[Candidate]:
    """One of a record's several links, by the words that it has in other records too, such as "Minutes"."""
    words = text_of(link) if link.tag == "a" else ""
    if re.fullmatch(r"[^\W\d]+(?: [^\W\d]+){0,2}", words) and _addresses_saying(page, words) > 2:
        yield Candidate(Saying(words), F.telling_tag + F.like_name * name_likeness(name, words))


@per_page
def _addresses_saying(page: Document, words: str) -> int:
    return len({link.attr("href") for link in Saying(words).elements(page, page.root)})


def _by_icon(page: Document, element: Element, scope: Node, name: str) -> Iterator[Candidate]:
    """By the picture that stands for its label."""
    icon = element.select_one(":scope > :first-child:is(i, svg, span, img)")
    if icon is None or text_of(icon) or element == scope:
        return
    for mark in [atom for atom in atoms(page, icon) if atom.css[0] == "."][:3]:
        is_needed = name_likeness(name, mark.css) or not element.matches(":only-of-type")
        if is_needed and len(scope.select(mark.css)) == 1:  # Not the icon font's own class.
            css = f"{identifier(element.tag)}:has(> {mark.css})"
            yield Candidate(Css(css), F.telling_tag + F.like_name * name_likeness(name, mark.css))


def _by_own_link(page: Document, cell: Element, scope: Node, name: str) -> Iterator[Candidate]:
    """A cell by the link that fills it, so that what comes to stand beside the link is not lost."""
    link = cell.select_one(":scope > a[class]:only-child") if cell.tag == "td" and cell != scope else None
    if link is None or text_of(link) != text_of(cell) or shape_of(text_of(link)) == "words":
        return
    mark = atoms(page, link)[0]
    features = mark.features + F.like_name * name_likeness(name, mark.css) + F.ready * 2
    yield Candidate(Css(f"td:has(> {mark.css})"), features)


def _narrowed(
    page: Document, locator: Label | Column, features: Features, element: Element, holder: Element
) -> Iterator[Candidate]:
    """The locator, which finds the holder, and the same narrowed to the element inside that."""
    yield Candidate(locator, features)
    if holder == element:
        return
    inner = [each for each in selectors(page, element, holder) if not each.css.startswith(":scope")]
    for selector in dict.fromkeys([*inner[:3], *(s for s in inner if s.css == element.tag), *inner[-2:]]):
        if holder.select_one(selector.css):
            # Beside a linked title, a cell gains notes such as "(updated)".
            is_title = isinstance(locator, Column) and _is_linked_title(element) and not selector.positional
            more = F.ready if is_title else F.weaker_part * selector.cost
            yield Candidate(replace(locator, selector=selector.css), features + more)


def _is_linked_title(element: Element) -> bool:
    return element.tag == "a" and len(element.text.split()) > 2 and shape_of(text_of(element)) == "words"


def _by_column(page: Document, element: Element, scope: Node, name: str) -> Iterator[Candidate]:
    cell = element.closest("td, th")
    own = _in_the_page(page, cell, scope) if cell else None
    if cell is None or own is None or (table := own.closest("table")) is None:
        return
    grid, row = table_of(page, table), own.parent
    if not isinstance(row, Element) or own not in (cells := grid.rows.get(row, [])):
        return
    key = _row_name(cells, own, name) if scope is page.root else ""
    headers = list(dict.fromkeys(_headers(page, grid, row, own, name)))
    for level, header in enumerate(headers):
        # Several columns may have one name, each under another header.
        under = headers[level - 1] if level and grid.column(header) is None else None
        column = Column(header, under=under)
        features = F.column_header + F.like_name * name_likeness(name, f"{under or ''} {header}".strip())
        features += F.related_name.when(F.like_name not in features and shares_a_stem(name, header))
        features += F.unmarked_label.when(not re.search(r"[\w#№]", header))
        yield from _narrowed(page, column, features, element, cell)
        if 0 < len(key) < _LONGEST_LABEL:
            row_features = F.label + (F.like_name if fold(key) in fold(name) else _wording(name, key))
            yield from _narrowed(page, replace(column, row=key), features + row_features, element, cell)


def _row_name(cells: list[Element | None], own: Element, name: str) -> str:
    """The first words in the row's other cells, or a code that the field's name repeats."""
    texts = filter(None, (text_of(other) for other in cells if other and other != own))
    return next((text for text in texts if shape_of(text) == "words" or fold(text) in fold(name)), "")


def _in_the_page(page: Document, cell: Element, scope: Node) -> Element | None:
    """The cell itself, or in a record that is a copy of a run of rows, the cell that it is a copy of."""
    if not isinstance(scope, Element) or scope not in page.anchors:
        return cell
    row, start = scope.select_one("tr"), page.anchors[scope]
    if row is None or row != cell.parent or start.tag != "tr":
        return None
    return start.select(":scope > *")[row.select(":scope > *").index(cell)]


def _headers(page: Document, grid: Table, row: Element, cell: Element, name: str) -> Iterator[str]:
    """The words above the cell, in each of the table's header rows."""
    column = grid.rows[row].index(cell)
    record = row if grid.width > 2 else None  # Two plain columns are labels and their values.
    for above in takewhile(lambda each: each != row, grid.top_rows()):
        header = next(islice(grid.rows[above], column, None), None)
        if header is None or len(set(grid.rows[above])) < 2:
            continue
        longest = _LONGEST_HEADER if grid.element in page.anchors else _LONGEST_LABEL
        if not 0 < len(text := text_of(header)) < longest:
            continue
        is_named = above == grid.header and name_likeness(name, text) == 1
        if is_named or may_name_columns(page, above, record):
            yield re.sub(r"[\s▲▼↑↓△▽⇅]+\Z", "", text) or text


def _by_own_label(page: Document, element: Element, name: str) -> Iterator[Candidate]:
    """By a label inside the element, as in `<p><b>Weight</b> 3 kg</p>`."""
    for node in islice(element.descendants, 60):
        if not isinstance(node, Text):
            continue
        text = " ".join(node.data.split())
        if inline := re.match(r"([^:：]{1,40}?) ?[:：](?!\d|//)", text):
            yield from _by_label(page, Label(inline[1]), F.label, name, element, element)
        elif text and node.parent != element and isinstance(node.parent, Element):
            yield from _by_label(page, Label(text), _label_features(node.parent), name, element, element)


def _by_label_before(page: Document, element: Element, scope: Node, name: str) -> Iterator[Candidate]:
    """By the last words before the element, or before something around it."""
    if element == scope:
        return
    for holder in [element, *ancestors_in(element, scope)[:3]]:
        if before := _words_before(holder):
            label, features = before
            yield from _by_label(page, label, features, name, element, holder)
            if holder.tag not in ("a", "li", "span", "dd"):  # One of these may be a later item of a list.
                return


def _words_before(element: Element) -> tuple[Label, Features] | None:
    spacers = 0
    for sibling in element.previous_siblings:
        spacers += is_spacer(sibling)
        if isinstance(sibling, Element) and sibling.tag in NO_TEXT:
            continue
        nodes = [sibling] if isinstance(sibling, Text) else sibling.descendants
        texts = [node for node in nodes if isinstance(node, Text) and node.data.strip().strip(COLONS)]
        if texts and isinstance(holder := texts[-1].parent, Element):
            label = Label(" ".join(texts[-1].data.split()).rstrip(COLONS), spacers=spacers)
            is_marked = sibling.text.rstrip().endswith(":") and not _is_linked(holder)
            return label, F.label if is_marked else _label_features(holder)
    return None


def _is_linked(holder: Element) -> bool:
    """Whether its words are a link or a time, as a user's name is, and stand in no tag of a label."""
    return (
        holder.closest("a[href], time") is not None
        and holder.closest("th, dt, label, td:first-child") is None
    )


def _label_features(holder: Element) -> Features:
    """The features of a label with no colon, by the element that holds its words."""
    if holder.closest("h1") or _is_linked(holder):
        return F.label + F.unmarked_label + F.page_words
    if holder.closest("th, dt, label"):
        return F.label
    if holder.matches('[class*="label" i], [class*="key" i]'):  # A badge may have such a class too.
        return F.label + F.extra_part
    return F.label + (
        F.incidental if holder.closest("td:first-child:nth-last-child(2)") else F.unmarked_label
    )


def _by_label(
    page: Document, label: Label, features: Features, name: str, element: Element, holder: Element
) -> Iterator[Candidate]:
    text = label.text
    if len(text) >= _LONGEST_LABEL or not re.search(r"[^\W\d]", text) or re.search(r"\d{3}", text):
        return
    if features is not F.label and _tells_a_state(text):
        return
    if name_likeness(name, text) and len(text.split()) < 5:  # The field's name marks it as a label.
        features = min(features, F.label + F.extra_part)
    features += _wording(name, text) + F.page_words.when(names_a_day(text, page)) * 2
    yield from _narrowed(page, label, features, element, holder)
    if holder == element and element.tag == "a":
        yield Candidate(replace(label, selector="a"), features + F.ready)


def _tells_a_state(words: str) -> bool:
    """Whether they are a value themselves, as "Open" and "No milestone" are."""
    first, *rest = words.split()
    return common_meaning(words) is not None or (bool(rest) and NEGATIONS.fullmatch(first) is not None)


def _wording(name: str, words: str) -> Features:
    """Figures or a sentence, with nothing of the field's name, are more likely this page's own words."""
    if likeness := name_likeness(name, words):
        return F.like_name * likeness
    is_data = len(words.split()) > 3 or re.search(r"\b\d", words)
    return F.page_words.when(is_data) + F.related_name.when(shares_a_stem(name, words))


def under_heading(page: Document, element: Element, scope: Node, name: str) -> Iterator[Candidate]:
    """The locators for the element and its like, by the heading of their section."""
    own = atoms(page, element)
    for title in _titles_before(element, scope):
        if 0 < len(text := text_of(title).strip(COLONS)) < _LONGEST_LABEL and title.tag != "h1":
            features = F.section_heading + _wording(name, text) + F.page_words.when(title.tag == "p")
            for atom in own[:2] + [atom for atom in own[2:] if atom.css == element.tag]:
                yield Candidate(Under(text, atom.css), features + F.longer * atom.cost)
        if title.tag != "p":  # A bold line may head only a part of a section.
            return


def _titles_before(element: Element, scope: Node) -> Iterator[Element]:
    """The nearest first."""
    for holder in [element, *ancestors_in(element, scope)[:5]]:
        for sibling in holder.previous_siblings:
            if isinstance(sibling, Element):
                yield from [sibling] if is_heading(sibling) else sibling.select(TITLES)[-1:]
