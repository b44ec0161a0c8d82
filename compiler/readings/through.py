"""Readings for lists that only lead to the examples' pages, so that each run finds those pages anew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...runtime.extract import Field
from ...runtime.runner import Record, Records, Row
from ..ground import is_same
from ..induction.fields import Case, Hint
from ..induction.records import learn_pages, with_checks
from ..navigation import ids_held, link_to, listed_links
from ..needs import Context, Declined
from ..plan import Reading
from ..selection import check_steps, frozen_by, steps_beyond
from ..slice import Part, from_first_page, is_listed, is_on
from ..trace import Listed, Steps
from ..values import rows_of, without_fields
from .flat_examples import are_listed
from .linked_pages import Linking, linked_pages
from .links import Wanted, linked_readings, parts_of
from .lists import Draft, Examples, drafted, finished, link_name
from .messages import refuse_unread

_LINKS_TRIED = 3


def parts_behind(context: Context, lists: Sequence[Listed], parts: Sequence[Part]) -> list[Part]:
    """The parts of several linked pages as those of one kind of page: its plain fields, and each of its lists."""
    records, rows_by_key = dict[int, Row](), dict[str | None, list[tuple[int, Any]]]()
    for part in parts:
        for number, expected in part.examples:
            if isinstance(expected, list):
                rows_by_key.setdefault(part.key, []).append((number, rows_of(expected)))
            else:
                records[number] = records.get(number, {}) | expected
    flat, outer = rows_by_key.get(None, []), {name for listed in lists for name in listed.record}
    theirs = ((number, without_fields(rows, outer)) for number, rows in flat)
    if flat and not any(
        len(rows) != 1 or _is_one_of_many(context, number, rows[0]) for number, rows in theirs
    ):
        records |= {number: rows[0] for number, rows in rows_by_key.pop(None)}
    elif flat:  # A page with one example is a list like the others.
        flat += ((number, [records.pop(number)]) for number in list(records))
    found = parts_of(records)
    for key, examples in rows_by_key.items():
        if same := next((part for part in found if part.key == key and part.is_list), None):
            same.examples += examples
        else:
            found.append(Part(examples, key))
    return found


def _is_one_of_many(context: Context, number: int, row: Row) -> bool:
    """Whether a page's only example is a record of a list there. A labelled value among others is not."""
    if not row or not is_listed(context.trace, number, row):
        return False
    if are_listed(context, Part([(number, row)])):
        return True
    page = context.trace.page(number)
    alone = learn_pages([Case(page, page.root, row)], [], {})
    return alone.picks_one or bool(alone.unread)


def reading_through(
    context: Context, lists: Sequence[Listed], parts: list[Part], wanted: Wanted, more: Sequence[int] = ()
) -> Reading:
    """The reading of the first list, whose links lead by the other lists to the parts' pages.

    The parts lose the fields that a list gives. `more` are the other pages of the first list's kind.
    """
    listed, *rest = lists
    shown = _taken_from(context, parts, listed.record)
    targets = [rest[0].fetch] if rest else list(dict.fromkeys(n for part in parts for n, _ in part.examples))
    name = link_name([listed.record])
    draft = _list_with_links(context, listed, targets, wanted, more)
    extractor = draft.learned.extractor if draft else Record()
    linking = Linking.of(context, extractor, draft.pages if draft else [listed.fetch, *more])
    link, place = _link(context, linking, targets, wanted.hint(name))
    fields = {own: member for own, member in extractor.fields.items() if own != name} | {name: link}
    check_steps(listed.steps, linking.rows)
    context.doubts += frozen_by(context.trace, listed.steps, linking.rows)
    via = context.trace.fetches[targets[0]].via
    pages = linked_pages(
        context, linking, link, via, [place], _picking(listed, wanted, shown), list(listed.record)
    )
    others, beyond = list(pages.numbers.values()), replace(wanted, steps=steps_beyond(wanted.steps, shown))
    if rest:
        readings = [reading_through(context, rest, parts, beyond, [n for n in others if n != targets[0]])]
    else:
        readings, unread = linked_readings(context, parts, others, beyond)
        refuse_unread(unread)
    follow = pages.follow(context, name, readings, targets)
    follow.hidden = [own for own in fields if own not in shown]
    if draft is None:
        seen = [listed.fetch, *more]
        return Reading(
            with_checks(Record(fields), list(map(context.trace.page, seen))), follow=follow, seen=seen
        )
    records = Records(draft.learned.extractor.locator, fields)
    reading = finished(context, replace(draft, learned=replace(draft.learned, extractor=records)), follow)
    return replace(reading, steps=listed.steps, single=listed.steps.top == 1 and not follow.flattened)


def _picking(listed: Listed, wanted: Wanted, shown: list[str]) -> Steps:
    """The list's own steps, with the data's conditions on its fields unless a count has picked the links by then."""
    theirs = [each for each in wanted.steps.where if each.field in shown and not listed.steps.top]
    return listed.steps.model_copy(update={"where": [*listed.steps.where, *theirs]})


def _taken_from(context: Context, parts: list[Part], record: Row) -> list[str]:
    """The record's fields that the examples have too. They are taken out of the examples."""
    plain = [part for part in parts if part.key is None]
    page = context.trace.page(parts[0].first)
    names = [
        name
        for name, value in record.items()
        if any(name in row and is_same(value, row[name], page) for part in plain for row in part.rows)
    ]
    for part in plain:
        left = ((number, _without(expected, names)) for number, expected in part.examples)
        part.examples = [(number, expected) for number, expected in left if expected != {}]
    parts[:] = [part for part in parts if any(part.rows)]
    if not parts:
        raise Declined(
            "The list has all of the fields, so no link needs following. Leave out through, and give its where, sort "
            "and top for the data itself."
        )
    return names


def _without(expected: Row | list[Row], names: list[str]) -> Row | list[Row]:
    if isinstance(expected, list):
        return [{name: value for name, value in row.items() if name not in names} for row in expected]
    return {name: value for name, value in expected.items() if name not in names}


def _list_with_links(
    context: Context, listed: Listed, targets: list[int], wanted: Wanted, more: Sequence[int]
) -> Draft | None:
    """The list whose records lead to the targets. None if the page has only one such link."""
    trace, page = context.trace, context.trace.page(listed.fetch)
    urls = [url for number in targets if is_on(page, url := trace.fetches[number].url)]
    if urls and not (listed.record or listed.steps.top or listed_links(page, urls)):
        return None
    refusal = Declined(f"{page.url} has no link to {trace.fetches[targets[0]].url}.")
    ids = ids_held(Case(page, page.root, None), trace.fetches[targets[0]].url)
    for rows in _examples(listed.record, urls, [each.value for each in reversed(ids)]):
        try:
            draft = drafted(
                apart := context.apart(), _from_the_start(context, listed, rows), wanted.choices, (), more
            )
            refuse_unread(draft.learned.unread)
            _link(context, Linking.of(context, draft.learned.extractor, draft.pages), targets, Hint())
        except Declined as declined:
            refusal = declined
        else:
            context.take_in(apart)
            return draft
    raise refusal


def _from_the_start(context: Context, listed: Listed, rows: list[Row]) -> Examples:
    return from_first_page(context.trace, Part([(listed.fetch, rows)]), (listed.fetch, rows[0])).examples


def _examples(record: Row, urls: list[str], ids: list[Any]) -> Iterator[list[Row]]:
    """Examples to learn the list from. Nobody has said which of the addresses is the record's."""
    name = link_name([record])
    if not record and urls:
        yield [{name: url} for url in urls]
    elif record:
        yield from ([record | {name: url}] for url in urls[:_LINKS_TRIED])
        yield [record]
    else:
        yield from ([{"id": value}] for value in ids)


def _link(context: Context, linking: Linking, targets: list[int], hint: Hint) -> tuple[Field, int]:
    """The field for each record's link, and the place of a record that leads to a target. Raises `Declined`."""
    for number in targets:
        if (fetch := context.trace.fetches[number]).actions or fetch.method != "GET":
            raise Declined(
                f"{fetch.url} needed a click or a form, which is not repeated on each linked page."
            )
    for number in targets:
        if found := link_to(context.trace, context.trace.fetches[number].url, linking.cases, hint):
            return found
    url, target = (context.trace.fetches[number].url for number in (linking.first, targets[0]))
    raise Declined(
        f"No record on {url} links to {target}. Name every list on the way there, the outermost first."
    )
