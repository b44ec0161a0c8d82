"""Advertisements in the records' own markup."""

from collections.abc import Iterator
from itertools import takewhile

from ..document import ADVERT, Element, advert_label, matching
from ..extract import Extraction
from ..lexicon.regions import ADVERT_LABELS
from .baseline import Baseline
from .finding import Finding, foreign
from .structure import kind_of, part_of, parts_in, parts_of

# What HTML, schema.org and the classes of blogs call a record's own topics.
_TOPIC = (
    ':is([rel~=tag], [itemprop], [class^="tag" i], [class*="-tag" i], [class*="_tag" i], [class*="categor" i])'
    ':not([class*="sponsor" i], [class^="ad-" i], [class^="ad_" i])'
)
_BADGE = '[class*="badge" i]'  # The same one says "New" on one record, and "Sponsored" on another.
_SAMPLE = 20


def check_adverts(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The records that say that they are paid for, by a class or by a label in a part that others lack."""
    page, records = found.page, found.records
    if not records or page.kind != "html":
        return
    has_labels = not ADVERT_LABELS.words.isdisjoint(page.index.captions.split("\n"))
    labels = [advert_label(record) if has_labels else None for record in records]
    if not any(labels) and not matching(records, ADVERT):
        return  # Nearly every page is settled here.
    paid = list(_paid(records, labels, baseline))
    for place in paid:
        # On a site of classified advertisements, most records are marked so.
        is_new = baseline.kinds and (labels[place] or kind_of(records[place]) not in baseline.kinds)
        if 2 * len(paid) < len(records) or (is_new and len(paid) < len(records)):
            yield foreign(found, "advert", place, labels[place])


def _paid(records: list[Element], labels: list[Element | None], baseline: Baseline) -> Iterator[int]:
    """The places of the records that are marked as paid for. One in which the word is data is not."""
    plain = [record for record, label in zip(records, labels, strict=True) if label is None]
    usual = baseline.parts | parts_in(record for record in plain if not record.matches(ADVERT))
    for place, (record, label) in enumerate(zip(records, labels, strict=True)):
        if label is None:
            is_paid = record.matches(ADVERT) and not _has_its_topic_as_a_class(record, usual)
        else:
            is_paid = not (
                _is_data(record, label, usual) or _most_have(plain, label) or _is_a_topic(record, label)
            )
        if is_paid:
            yield place


def _is_data(record: Element, label: Element, usual: frozenset[str]) -> bool:
    """Whether the label is all that stands in a part which the other records have, as a country's code is."""
    if label.matches(_BADGE):
        return False
    around = takewhile(
        lambda each: each != record and each.text.strip() == label.text.strip(), label.ancestors
    )
    holders = [label, *(() if label.matches("[class]") else around)]
    return any(isinstance(each, Element) and part_of(record, each) in usual for each in holders)


def _has_its_topic_as_a_class(record: Element, usual: frozenset[str]) -> bool:
    """Whether the class that marks the record is also the text of a usual part."""
    texts = {text.casefold() for part, text in parts_of(record) if part in usual}
    marks = [
        name for name in (record.attr("class") or "").split() if Element("p", {"class": name}).matches(ADVERT)
    ]
    return bool(marks) and texts.issuperset(marks)


def _most_have(records: list[Element], label: Element) -> bool:
    """Whether most records have an element that shares a class with the label, as each country's code does."""
    names, sample = set((label.attr("class") or "").split()), records[:_SAMPLE]
    classes = (" ".join(each.attr("class") or "" for each in record.select("[class]")) for record in sample)
    return 2 * sum(not names.isdisjoint(own.split()) for own in classes) > len(sample)


def _is_a_topic(record: Element, label: Element) -> bool:
    """Whether the label is marked as a tag, or is a link that no class calls an advertisement."""
    topic = label.closest(_TOPIC if label.closest(ADVERT) else f"{_TOPIC}, a[href]")
    return topic is not None and record in topic.ancestors and not topic.select_one("h2, h3, h4, img")
