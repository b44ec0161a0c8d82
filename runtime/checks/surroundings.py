"""A lone record's value that reads well and is another thing's: a suggestion's, a basket's or a comment's."""

import re
from collections.abc import Iterator
from itertools import islice

from ..document import OTHER_THINGS, Document, Element, blocks_around, former_price_label, regions_of
from ..extract import Column, Extraction, Field
from ..lexicon.prices import BUYING, CHARGES
from ..locators import Css
from ..readers import reads_prices
from .baseline import Baseline, FieldBaseline
from .finding import Finding, doubtful, quoted
from .own_place import has_left_its_place
from .structure import surroundings_of

_LONGEST_CARD = 200  # characters
_MOST_COMPARED = 20


def check_surroundings(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    page = found.page
    for column in found.columns:
        is_checked = column.scopes is found.scopes and not column.field.anywhere
        if is_checked and (why := doubt_about_place(page, column, baseline)):
            yield doubtful(page.url, column, 0, why)


def doubt_about_place(page: Document, column: Column, baseline: Baseline) -> str | None:
    """In words, why the place of a field's value says that it is not the page's own."""
    field, known = column.field, baseline.of(column.name)
    if page.kind != "html" or (shown := field.shown) is None:
        return None
    elements = shown.nodes(page, page.root)
    is_price = reads_prices(shown.read or field.read)
    if is_price and len(elements) == 1 and (label := _label_before(elements[0])):
        return f"stands only after the word {label!r}"
    if items := foreign_items(page, field, elements):
        return f"has {quoted(items[0])} from the page's comments or sidebar among its items"
    if has_left_its_place(page, column, known):
        return f"is gone from where it stood, and {column.values[0]!r:.60} may be another thing's"
    if not elements or surroundings_of(elements[0]) in known.surroundings:
        return None  # It stands where it stood.
    return _doubt_about_new_place(page, elements[:_MOST_COMPARED], known, is_price=is_price)


def _doubt_about_new_place(
    page: Document, sample: list[Element], known: FieldBaseline, *, is_price: bool
) -> str | None:
    # With no baseline, the page's own value may as well have been in a sidebar.
    suspect = {*OTHER_THINGS, "sidebar", "basket"} - known.regions if known.surroundings else {"suggestions"}
    if regions := frozenset[str].intersection(*(regions_of(page, each) for each in sample)) & suspect:
        return f"stands only among the page's {min(regions)}"
    if is_price and all(_is_on_a_card(page, element) for element in sample):
        return "stands only under the heading of something else"
    return None


def foreign_items(page: Document, field: Field, items: list[Element]) -> list[Element]:
    """Those of a list-valued field's items that stand in comments or a sidebar, if it has others too."""
    if page.kind != "html" or not field.many or len(items) < 2 or type(field.shown) is not Css:
        return []
    blocks = blocks_around(items, "sidebar", "comments")
    apart = [item for item in items if not blocks.isdisjoint(item.ancestors)] if blocks else []
    return apart if len(apart) < len(items) else []


def _label_before(price: Element) -> str | None:
    """A word just before a price's element that says it is another one, such as "Was" or "Delivery"."""
    before = next((node for node in price.previous_siblings if node.text.strip()), None)
    if before is None or (isinstance(before, Element) and before.tag == "h1"):
        return None
    charge = CHARGES.fullmatch(before.text.strip().strip("+: "))
    return charge[0] if charge else former_price_label(price)


def _is_on_a_card(page: Document, price: Element) -> bool:
    """Whether a price is in a small block that opens with a heading of its own, away from the page's."""
    for block in islice(price.ancestors, 2):
        if isinstance(block, Element) and (heading := block.select_one("h1, h2, h3, h4, h5")):
            words, name = block.text.strip(), heading.text.strip()
            is_a_name = heading.tag != "h1" and not re.search(
                rf"(?i)\A\W*\Z|\d[.,]\d\d|\b{BUYING.pattern}", name
            )
            is_another = any(main.text.strip() != name for main in page.root.select("h1")[:1])
            return is_a_name and is_another and len(words) < _LONGEST_CARD and words.startswith(name)
    return False
