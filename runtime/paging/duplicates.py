"""Records that stand twice in a list: pinned above their place, or pushed on to the next page while it was read.

Equal rows are one record only if a link or an id of its own says so.
"""

import re
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

import orjson

from ..addresses import is_of_a_visit
from ..document import ANY_HEADING, Document, Element, is_placeholder_link, kind_of_link, text_of
from ..extract import Extraction, Row
from ..identity import Identifier, identifiers, identifying_fields, names_an_id
from ..readers import Boolean, Number

_NEARLY_ALL = 0.8
_FEW = 4  # one record in so many

Marks = dict[str, str]  # a record's links and ids, by their places in it


class _Entry(NamedTuple):
    key: bytes  # the row without its counts
    row: Row
    scope: Any


class _Read(NamedTuple):
    """A page's records, with the names of their lasting fields and the values of the first of these."""

    rows: list[Row]
    scopes: list[Any]
    lasting: list[str]
    values: set[str]

    def entries(self) -> list[_Entry]:
        keys = (orjson.dumps(values, default=repr) for values in map(itemgetter(*self.lasting), self.rows))
        return [_Entry(*entry) for entry in zip(keys, self.rows, self.scopes, strict=True)]


def joined_once(lists: Sequence[Sequence[Row]]) -> list[Row]:
    """The rows of several lists, without those that an earlier list had, if a link or an id tells rows apart."""
    marks = [[orjson.dumps(row, default=repr) for row in rows] for rows in lists]
    distinct = list(
        {
            mark: row for pair in zip(marks, lists, strict=True) for mark, row in zip(*pair, strict=True)
        }.values()
    )
    kinds = identifiers(distinct)
    keys = [name for name in identifying_fields(distinct) if kinds[name] <= Identifier.LINK]
    joined, seen = list[Row](), set[bytes]()
    for own, rows in zip(marks, lists, strict=True):
        for mark, row in zip(own, rows, strict=True):
            if mark not in seen or all(row.get(name) is None for name in keys):
                joined.append(row)
        seen.update(own)
    return joined


class Duplicates:
    """Remembers the first and the latest page that one extractor has read of a list, while its walk has them."""

    def __init__(self) -> None:
        # A run keeps its listings to its end.
        self._pages: WeakKeyDictionary[Document, _Read] = WeakKeyDictionary()

    def places_in(self, found: Extraction) -> set[int]:
        """The places of the page's rows whose record has come before. Only on another page may its counts differ."""
        lasting = _lasting(found)
        values = set(map(str, map(itemgetter(lasting[0]), found.rows)))
        rows = [row.copy() for row in found.rows]  # A script may change its rows.
        latest = _Read(rows, found.scopes, lasting, values)
        earlier = {page: read for page, read in self._pages.items() if page is not found.page}
        for page in list(earlier)[1:]:
            del self._pages[page]
        self._pages[found.page] = latest
        if len(values) == len(rows) and all(values.isdisjoint(read.values) for read in earlier.values()):
            return set()
        entries = [entry for read in (*earlier.values(), latest) for entry in read.entries()]
        if len({entry.key for entry in entries}) == len(entries):
            return set()
        return _later_ones(entries, len(entries) - len(found.rows))


def _later_ones(entries: list[_Entry], start: int) -> set[int]:
    """The places on the latest page, which begins at `start`, of the records that an earlier entry has."""
    firsts: dict[tuple[bytes, object], int] = {}
    equal, recounted = set[int](), set[int]()
    for place, (entry, identity) in enumerate(zip(entries, _identities(entries), strict=True)):
        first = firsts.setdefault((entry.key, identity), place)
        if not identity or first == place:
            continue
        if entries[first].row != entry.row:
            recounted.add(place - start if first < start else -1)
        # Two in a row, below the top of their page, are neither pinned nor pushed on.
        elif first < start or (not first == place - 1 > start and _are_alike(entries[first], entry)):
            equal.add(place - start)
    # Where many have other figures, or two on one page do, a link names what the records are about.
    if recounted and min(recounted) >= 0 and len(recounted) <= max(1, start // _FEW):
        equal |= recounted
    return {place for place in equal if place >= 0}


def _lasting(found: Extraction) -> list[str]:
    """The records' own fields, but for counts and switches, which may change between two requests."""
    fields = {column.name: column.field for column in found.columns}
    lasting = [
        name
        for name in found.own_fields
        if name not in fields or fields[name].is_price or not isinstance(fields[name].read, Number | Boolean)
    ]
    return lasting or found.own_fields


def _are_alike(one: _Entry, other: _Entry) -> bool:
    """Whether two records on one page do not each show a figure of their own, such as another date."""
    if not isinstance(one.scope, Element):
        return True
    ours, theirs = (set(re.findall(r"\d+", text_of(entry.scope))) for entry in (one, other))
    return ours <= theirs or theirs <= ours


def _identities(entries: Sequence[_Entry]) -> list[frozenset[str]]:
    """For each record its own links and ids: those of a place in which unlike records never agree."""
    marks = [_marks(entry.scope, entry.row) for entry in entries]
    owners: dict[tuple[str, str], bytes] = {}
    shared: set[str] = set()
    for entry, own in zip(entries, marks, strict=True):
        for place, mark in own.items():
            if owners.setdefault((place, mark), entry.key) != entry.key:
                shared.add(place)
    counts = Counter(place for own in marks for place in own if place not in shared)
    usual = {place for place, count in counts.items() if count >= _NEARLY_ALL * len(marks)}
    places = {place for place in usual if not _counts_the_rows([own.get(place) for own in marks])}
    return [frozenset(own[place] for place in places if place in own) for own in marks]


def _counts_the_rows(marks: list[str | None]) -> bool:
    return (
        marks[:2] in (["0", "1"], ["1", "2"]) and len(marks) > 2 and marks[2] == str(int(marks[1] or 0) + 1)
    )


def _marks(scope: Any, row: Row) -> Marks:
    if isinstance(scope, dict):
        values = {
            key: str(value) for key, value in cast("dict[str, Any]", scope).items() if value is not None
        }
        return {
            key: value for key, value in values.items() if names_an_id(key) or re.match("https?://", value)
        }
    if not isinstance(scope, Element):
        return {}
    # "pinned-12" is "post-12".
    ids = {name: scope.attr(name) or "" for name in scope.attrs if names_an_id(name)}
    marks = {name: re.sub(r"\A\D+(?=\d+\Z)", "", value) for name, value in ids.items()}
    for place, address in enumerate(_addresses(scope, row)):
        marks.setdefault(f"link {kind_of_link(address)}" if place else "link", address)
    return marks


def _addresses(record: Element, row: Row) -> list[str]:
    """Where a record's links lead, its title's first. In a feed, its link and id."""
    links = [
        link
        for link in (record, *record.select("[href]"))
        if not is_placeholder_link(link.attr("href") or "#")
    ]
    links.sort(key=lambda link: not (link.closest(ANY_HEADING) or text_of(link) in row.values()))
    addresses = [_without_visit(link.attr("href") or "") for link in links]
    addresses += filter(None, map(text_of, record.select("link, guid, id")))
    return list(dict.fromkeys(addresses))


def _without_visit(address: str) -> str:
    """The address without the parameters that track a visitor."""
    path, *pairs = re.split(r"[?&]|(?=#)", address)
    return "&".join([path, *(pair for pair in pairs if not is_of_a_visit(pair.partition("=")[0]))])
