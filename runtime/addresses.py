"""What in an address says which page of a list it is."""

import re
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from .fetch import origin_of
from .lexicon.paging import PAGE
from .lexicon.parameters import OFFSET_IN_AN_ADDRESS, PAGE_IN_AN_ADDRESS, PLACE_IN_A_LIST, TRACKING, VISITOR

_PAGE_PARAMETER = rf"(?i){PLACE_IN_A_LIST.pattern}|[\W_]*{PAGE.pattern}"
_PAGE_IN_PATH = (
    rf"(?i)(?:[/_,-]?(?:{PAGE_IN_AN_ADDRESS.pattern}|(?<![a-z])p)[/_=-]?|(?<=/)(?:index|default)[_-]?)(\d+)/?"
)
# These two leave out /p/123, which is as often a product.
_SURELY_PAGE_IN_PATH = rf"(?i)[/_-]{PAGE_IN_AN_ADDRESS.pattern}[/_=-]?\d+"
_COUNTER = rf"(?i)[/?&_-](?:({OFFSET_IN_AN_ADDRESS.pattern})|{PAGE_IN_AN_ADDRESS.pattern})[/=_-]?(\d+)"
_FILE_ENDING = r"(?i)(?:/(?:index|default)[_-]?\d*)?\.[a-z]{3,4}\Z"


def is_of_a_visit(name: str) -> bool:
    """Whether a parameter of this name says who is asking or where from, and not what for."""
    return bool(TRACKING.fullmatch(name) or VISITOR.fullmatch(name))


@lru_cache(64)
def page_number_of(url: str) -> int:
    """The number of the page that an address names, or 1."""
    parts = urlsplit(url)
    numbers = [value for name, value in parse_qsl(parts.query) if re.fullmatch(_PAGE_PARAMETER, name)]
    numbers += re.findall(_PAGE_IN_PATH, parts.path)
    return next((int(number) for number in numbers if number.isdecimal() and len(number) < 10), 1)


def counter_in(address: str) -> tuple[Literal["page", "offset"], str] | None:
    """What an address counts by a plain word, such as "page" or "skip", and the figures after that word."""
    if not (found := re.search(_COUNTER, address)):
        return None
    return "offset" if found[1] else "page", found[2]


def counts_on(url: str, other: str, pages: int, records: int, latest: int = 0) -> bool:
    """Whether the other address differs by a figure, under any name, that is the next page's number or offset.

    So many `pages` and `records` have been read, the `latest` of them at `url`.
    """
    here, there = Turn.between(other, url).number, Turn.between(url, other).number
    if counter := counter_in(other):
        counted, there = counter[0], int(counter[1][:9])
        if counted == "page":
            return there == page_number_of(url) + 1
        if there == records > 0:
            return True
    if there is None:
        return False
    if here is None:
        return there in (2, records, records + 1) and there > 1
    is_a_page = here in (max(1, pages) - 1, max(1, pages)) and there == here + 1
    return is_a_page or (there - here == latest > 1)


def without_page(path: str) -> str:
    """The path without its file's ending, and without what can only be a page's number."""
    return re.sub(_SURELY_PAGE_IN_PATH, "", re.sub(_FILE_ENDING, "", path))


@lru_cache(256)
def is_same_list(url: str, other: str) -> bool:
    """Whether two addresses differ, and in nothing but where in a list they are."""
    if url == other or origin_of(url) != origin_of(other):
        return False
    (path, place, rest), (other_path, other_place, other_rest) = taken_apart(url), taken_apart(other)
    return path == other_path and place != other_place and rest <= other_rest


def taken_apart(url: str) -> tuple[str, object, set[tuple[str, str]]]:
    """The path without its page number, the place in the list, and the rest of the query."""
    parts = urlsplit(url)
    query = {pair for pair in parse_qsl(parts.query) if not TRACKING.fullmatch(pair[0])}
    place = {pair for pair in query if re.fullmatch(_PAGE_PARAMETER, pair[0])}
    path = re.sub(r"/?(?:index|default)?(?:\.\w{3,4})?\Z", "", re.sub(_PAGE_IN_PATH, "", parts.path))
    return path, (place, re.findall(_PAGE_IN_PATH, parts.path)), query - place


class Turn(NamedTuple):
    """What changes in an address from one page to another: its path's ending, and some of its query.

    As a text it is `OLD>NEW?QUERY`, without the parts that are empty: "?page=2", "/page/2/" or "a.html>a2.html".
    """

    old: str = ""
    new: str = ""
    query: tuple[tuple[str, str], ...] = ()

    @classmethod
    def between(cls, url: str, other: str) -> Self:
        """The turn from one address to the other. Where that names a place in the query, the rest does not count."""
        before, after = urlsplit(url), urlsplit(other)
        known = parse_qsl(before.query)
        added = [pair for pair in parse_qsl(after.query) if pair not in known]
        path, other_path = before.path.rstrip("/"), after.path
        if path != other_path.rstrip("/"):
            shared = len(list(takewhile(bool, map(eq, path, other_path))))
            while shared and (path[shared - 1 : shared + 1] + other_path[shared : shared + 1]).isalnum():
                shared -= 1
            return cls(path[shared:], other_path[shared:], tuple(added))
        turn = cls(query=tuple(added))
        return cls(query=turn.places or turn.query)

    @classmethod
    def parse(cls, text: str) -> Self:
        paths, _, query = text.partition("?")
        old, _, new = paths.rpartition(">")
        return cls(old, new, tuple(parse_qsl(query)))

    def __str__(self) -> str:
        paths = f"{self.old}>{self.new}" if self.old else self.new
        return f"{paths}?{urlencode(self.query)}" if self.query else paths

    @property
    def places(self) -> tuple[tuple[str, str], ...]:
        """The part of its query that says where in a list a page is."""
        return tuple(pair for pair in self.query if re.fullmatch(_PAGE_PARAMETER, pair[0]))

    @property
    def names_a_place(self) -> bool:
        """Whether it has a word such as "page" or "offset" for what changes."""
        return bool(self.places) or re.search(_SURELY_PAGE_IN_PATH, f"/{self.new}") is not None

    @property
    def number(self) -> int | None:
        """The figure that it brings, if it brings just one."""
        figures = [value for _, value in self.query if value.isdecimal()] or re.findall(r"\d+", self.new)
        return int(figures[0]) if len(figures) == 1 and len(figures[0]) < 7 else None

    @property
    def only_counts(self) -> bool:
        """Whether it brings a figure, and no words of a page or code of a visit."""
        return bool(self.number) and all(value.isdecimal() for _, value in self.query)

    def with_number(self, number: int) -> Self:
        """The same turn, to the page with this figure."""
        if any(value.isdecimal() for _, value in self.query):
            query = ((name, str(number) if value.isdecimal() else value) for name, value in self.query)
            return self._replace(query=tuple(query))
        return self._replace(new=re.sub(r"\d+", str(number), self.new))

    def applied(self, url: str) -> str | None:
        """The address after this turn, or None if its path does not end as the turn's began."""
        parts = urlsplit(url)
        path = parts.path.rstrip("/") if self.old or self.new else parts.path
        if not path.endswith(self.old):
            return None
        kept = [
            pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in dict(self.query)
        ]
        query = urlencode([*kept, *self.query]) if self.query else parts.query
        return parts._replace(path=path.removesuffix(self.old) + self.new, query=query, fragment="").geturl()
