"""What stands before or after a record and holds for it, such as the heading or the date of its group."""

from bisect import bisect_left, bisect_right
from dataclasses import KW_ONLY, dataclass

from ..document import Document, Element, Node, Text, children_of, per_page, text_of
from ..readers import Reader, Unreadable, shape_of
from .locator import ElementLocator

GROUP_HEADINGS = "h2, h3, h4, h5, caption, p > :is(b, strong):only-child"


@dataclass(frozen=True)
class Above(ElementLocator):
    """The nearest match that begins before the record and is not empty.

    With `skip`, matches that it cannot read are passed over too: for headings in the markup of other things.
    With `any_date`, a heading in other markup counts too if it is a date: editors pick another style.
    With `own_group`, a match that stands in a box with other records is only theirs.
    With no `selector`, it is the nearest bare text among the record's siblings.
    """

    selector: str | None = None
    _: KW_ONLY
    skip: Reader | None = None
    any_date: bool = False
    own_group: bool = False

    def elements(self, page: Document, scope: Node) -> list[Element]:
        record = page.place_of(scope) if isinstance(scope, Element) else scope
        if self.selector is None:
            return _text_before(page, record)
        if self.selector.endswith("[rowspan]") and (own := scope.select(self.selector)):
            return own[:1]  # A cell that spans its group stands in the group's first row.
        found = self._nearest(page, _matches(page, self, self.selector), page.order.get(record, 0))
        return [match for match in found if not (self.own_group and _is_of_another_group(match, record))]

    def _nearest(self, page: Document, matches: list[Element], here: int) -> list[Element]:
        before = bisect_left(matches, here, key=page.order.__getitem__)
        return [matches[before - 1]] if before else []

    def accepts(self, page: Document, match: Element) -> bool:
        """Whether a match shows, has a value, and can be read by `skip`."""
        if not (self.hidden or page.shows(match)) or not (self.attr or match.text.strip()):
            return False
        try:
            return self.skip is None or self.skip(text_of(match), page) is not None
        except Unreadable:
            return False


class Below(Above):
    """Like `above`, for the nearest match that begins after the record does: a date that follows its group."""

    def _nearest(self, page: Document, matches: list[Element], here: int) -> list[Element]:
        after = bisect_right(matches, here, key=page.order.__getitem__)
        return matches[after : after + 1]


def _is_of_another_group(match: Element, record: Node) -> bool:
    """Whether the match and the record are in two boxes side by side, and the match's has records too."""
    way = [each for each in (record, *record.ancestors) if isinstance(each, Element)]
    box = next((each for each in match.ancestors if each.parent in way), None)
    if not isinstance(box, Element) or match.parent in way:
        return False
    found, own_way = [box], [each for each in way if each not in box.ancestors]
    for step in reversed(own_way[:-1]):
        found = [child for each in found for child in children_of(each) if _is_like(child, step)]
    return len(own_way) > 1 and box.tag == own_way[-1].tag and bool(found)


def _is_like(one: Element, other: Element) -> bool:
    classes, others = ((each.attr("class") or "").split()[:1] for each in (one, other))
    return one.tag == other.tag and classes == others


@per_page
def _matches(page: Document, above: Above, selector: str) -> list[Element]:
    """All that the locator may give on this page, in order."""
    matches = {match for match in page.root.select(selector) if above.accepts(page, match)}
    if above.any_date:
        others = [
            each for each in page.root.select(GROUP_HEADINGS) if matches.isdisjoint((each, each.parent))
        ]
        matches.update(other for other in others if shape_of(text_of(other)) == "date" and page.shows(other))
    return sorted(matches, key=page.order.__getitem__)


def _text_before(page: Document, record: Node) -> list[Element]:
    """The nearest bare text among the record's siblings. An inner list's item stands under the outer item's."""
    if isinstance(record, Element) and record.matches("li > * > li"):
        record = record.parent or record
    for node in record.previous_siblings:
        if isinstance(node, Text) and not node.data.isspace():
            return [page.gather([node])]
    return []
