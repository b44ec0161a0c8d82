"""What a click or a typed value changes. Each function raises `Usage` or `Declined`, and then nothing has changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...runtime.document import Document, Element, is_harmless, is_picture
from ...runtime.extract import Doubt, Field, Row
from ...runtime.outcome import Usage
from ...runtime.readers import Link
from ..ground import JsonPlace, Place
from ..induction.fields import Case, choose_field
from ..induction.records import learn_records
from ..needs import Declined
from ..proposals import Clicked, address_at, value_at
from ..review import places_of, text_at, typed_value
from ..selection import parse_value
from ..values import spread
from .numbering import numbering_of
from .one_field import Told, hint_for, known_as, with_value
from .records import Cursor, Pages, nearest_record, parts_of, record_at, records_on
from .taught import Known, Taught

# What is taught now, and the field and the record that have changed.
Change = tuple[Taught, str, int]

_LINKS_SEEN = 30


def clicked(
    taught: Taught, pages: Pages, cursor: Cursor, number: int, *, name: str | None = None, words: str = "",
    as_link: bool = False,
) -> Change:  # fmt: skip
    """A click on element `number` of the page that is shown. It adds a field, or says where the field `name` is.

    `words` are those of the element's own text that were hit. With `as_link`, it is the link's address that is meant.
    """
    page, field = pages[cursor.shown], taught.field_named(name) if name else None
    place, scopes = numbering_of(page).place(number), _scopes(taught, pages, cursor)
    record = record_at(page, scopes, place)
    if page.kind == "html" and (as_link or (field and isinstance(field.read, Link))):
        found = address_at(page, place, of_a_link=as_link or not _holds_pictures(taught, name))
    else:
        found = value_at(page, place, words, _records_around(page, scopes, record))
    value = _in_its_type(field, page, found) if field else found.value
    told = Told(name or _free_name(taught, found.names), value, found.place)
    return _changed(taught, pages, cursor, told)


def typed(taught: Taught, pages: Pages, cursor: Cursor, name: str, text: str) -> Change:
    """The field has this value in the cursor's record. A blank one means that it has none."""
    field = taught.field_named(name)
    items = [each.strip() for each in text.split(",")] if field.many else [text.strip()]
    values = [typed_value(name, field, item) for item in items if item]
    told = Told(name, (values if field.many else values[0]) if values else None)
    record = _chosen_record(taught, cursor)
    return with_value(taught, pages, replace(cursor, record=record), told), name, record


def added(taught: Taught, pages: Pages, cursor: Cursor, name: str, text: str) -> Change:
    """A new field, by a value that the page shows. In a list, that is looked for in the cursor's record first."""
    taught.check_free(name)
    if (value := parse_value(text.strip())) in (None, ""):
        raise Usage("Give one value of the new field, as the page shows it.")
    page, scopes = pages[cursor.shown], _scopes(taught, pages, cursor)
    order = sorted(range(len(scopes)), key=lambda record: record != cursor.record)
    if isinstance(value, bool):  # The page has other words for it.
        record = next(iter(order), None)
    elif not (places := places_of(page, page.root, value)):
        raise Declined(f"{text.strip()!r:.80} is not on this page. Give it as the page shows it.")
    else:
        holders = {record_at(page, scopes, place) for place in spread(places, 20)}
        record = next((record for record in order if record in holders), None)
    return _changed(taught, pages, cursor, Told(name, value), record)


def linked(taught: Taught, pages: Pages, cursor: Cursor, name: str | None) -> tuple[Taught, list[Any]]:
    """With a link to each record's own page, and those addresses. It is the field `name`, if that is a link."""
    if not taught.is_list or not taught.extractor:
        raise Usage("Details are read for the records of a list. Click a value of one first.")
    page = pages[cursor.fetch]
    scopes, links = records_on(page, taught.extractor).scopes, _link_fields(taught)
    link = taught.link
    if not taught.details:
        usual = links.get(name or "") or link or links.get("url") or next(iter(links.values()), None)
        link = usual or _first_link(page, scopes)
    if link is None:
        raise Declined("These records have no link to follow.")
    return replace(taught, link=link), link.column("link", page, scopes)


def _link_fields(taught: Taught) -> dict[str, Field]:
    fields = taught.own_fields.items()
    return {
        n: field for n, field in fields if isinstance(field.read, Link) and not _holds_pictures(taught, n)
    }


def _holds_pictures(taught: Taught, name: str | None) -> bool:
    attribute = getattr(taught.fields[name].locators[0], "attr", None) if name else None
    values = (str(known.values.get(name or "")) for known in taught.known)
    return attribute != "href" and ("src" in (attribute or "") or any(map(is_picture, values)))


def _first_link(page: Document, scopes: Sequence[Any]) -> Field | None:
    """The field for the first record's link that has the most words."""
    if not scopes or not isinstance(first := scopes[0], Element):
        return None
    links = [*filter(None, [first.closest("a[href]")]), *first.select("a[href]")]
    for link in sorted(links, key=lambda each: -len(page.text(each))):
        if is_harmless(url := page.absolute(link.attr("href") or "")) and url.startswith("http"):
            others = (Case(page, scope) for scope in spread(scopes[1:], _LINKS_SEEN))
            if chosen := choose_field("link", [Case(page, first, url), *others]):
                return chosen.field
    return None


def _scopes(taught: Taught, pages: Pages, cursor: Cursor) -> list[Any]:
    """The records of a list on the page that is shown."""
    if not taught.is_list or not taught.extractor or cursor.own_page is not None:
        return []
    return records_on(pages[cursor.fetch], taught.extractor).scopes


def _records_around(page: Document, scopes: Sequence[Any], record: int | None) -> list[list[Element]]:
    """The elements of this record, and then of some others."""
    if record is None or not isinstance(scopes[record], Element):
        return []
    chosen = dict.fromkeys([record, *spread(range(len(scopes)), 24)])
    return [parts_of(page, scopes[each]) for each in chosen]


def _in_its_type(field: Field, page: Document, found: Clicked) -> Any:
    """The value as the field reads others, if it can be read so."""
    is_a_list = type(found.value) is list
    if field.many:
        return found.value if is_a_list else [found.value]
    if is_a_list or isinstance(found.place, JsonPlace) or isinstance(field.read, Link):
        return found.value
    text = found.value if isinstance(found.value, str) else text_at(page, found.place)
    value = field.value_in(text, page)
    return found.value if value in (None, "") or isinstance(value, Doubt) else value


def _free_name(taught: Taught, wishes: Sequence[str]) -> str:
    numbered = (f"{wishes[-1]}_{count}" for count in range(2, len(taught.fields) + 3))
    taken = {*taught.fields, *(["title"] if "name" in taught.fields else [])}
    return next(name for name in (*wishes, *numbered) if name not in taken)


def _chosen_record(taught: Taught, cursor: Cursor) -> int:
    if taught.is_list and cursor.record is None:
        raise Usage("Choose a record first.")
    return cursor.record or 0


def _changed(taught: Taught, pages: Pages, cursor: Cursor, told: Told, record: int | None = None) -> Change:
    page, scopes = pages[cursor.shown], _scopes(taught, pages, cursor)
    is_detail = cursor.own_page is not None
    if told.name in taught.fields and is_detail != (told.name in taught.detail_fields):
        where = "in the list" if is_detail else "on each record's own page"
        raise Usage(f"{told.name} is read {where}. Remove it, and then click it here.")
    if is_detail or not taught.is_list:
        record = _chosen_record(taught, cursor)
    elif told.place:
        record = record_at(page, scopes, told.place)
    if record is None:
        return _with_other_records(taught, pages, cursor, told)
    return with_value(taught, pages, replace(cursor, record=record), told), told.name, record


def _with_other_records(taught: Taught, pages: Pages, cursor: Cursor, told: Told) -> Change:
    """Learns the whole list again, for a place outside its records: they are larger, or it is a heading of them."""
    page, scopes = pages[cursor.fetch], _scopes(taught, pages, cursor)
    place: Place | None = told.place or next(iter(places_of(page, page.root, told.value)), None)
    known, record = Known(cursor.fetch, {}), 0
    if taught.extractor and scopes:
        record = nearest_record(page, scopes, place) if place else 0
        if told.name in taught.fields and cursor.record in range(len(scopes)):
            record = cursor.record or 0
        known = known_as(taught, pages, cursor.fetch, record)
    others = tuple(each.without(told.name) for each in taught.known if each is not known)
    taught = told.noted(
        replace(taught, known=(*others, known.telling(told.name, told.value))), page, cursor.fetch
    )
    names = [*dict.fromkeys([*taught.own_fields, told.name])]
    examples: dict[int, list[Row]] = {}
    for each in taught.known:
        examples.setdefault(each.fetch, []).append({n: each.values[n] for n in names if n in each.values})
    cases = [Case(pages[number], pages[number].root, rows) for number, rows in examples.items()]
    learned = learn_records(cases, {name: hint_for(taught, pages, name) for name in names})
    if learned is None or learned.unread:
        why = "is in no record of this list, and stands over none" if scopes else "is in no list"
        raise Declined(f"{told.value!r:.80} {why}. To collect something else, choose it under Collect.")
    fields = {name: learned.extractor.fields[name] for name in names}
    return (
        replace(taught, extractor=learned.extractor).with_fields(fields, taught.detail_fields),
        told.name,
        record,
    )
