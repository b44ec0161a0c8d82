"""The program that the passes work out, before it is written as a script."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ..runtime.fetch import Via
from ..runtime.fetch.access import Login
from ..runtime.locators import Locator
from ..runtime.paging import End, Paging
from ..runtime.runner import Record, Records
from .trace import Listed, Route, Steps


@dataclass(frozen=True, slots=True)
class Param:
    """Stands for a parameter's value, which has the Python type `kind`."""

    name: str
    kind: str = "str"


@dataclass(frozen=True, slots=True)
class Carried:
    """Stands for a value that was read from the page before."""

    name: str


@dataclass(slots=True)
class Hop:
    """One request: a call of the `Run` method `verb`. `carries` reads what it needs from the page before."""

    verb: Literal["get", "post", "submit", "render"]
    arguments: list[Any]
    keywords: dict[str, Any]
    words: str
    fetch: int
    carries: Record | None = None


@dataclass(slots=True)
class Follow:
    """What is read on the page that each record's field `link` leads to.

    A record's fields join the row. A list with a key is nested in it, and one with none gives a row for each of its
    records. `hidden` are the row's fields that only pick or follow it, and `after` is done to the joined rows.

    `examples` are the numbers of the pages that the readings were learned from, and `unread` of those that failed
    or that a filter passes over. `redirects` says that the links lead on to other addresses.
    """

    link: str
    readings: list["Reading"]
    hidden: list[str] = field(default_factory=list[str])
    after: Steps | None = None
    examples: list[int] = field(default_factory=list[int])
    unread: list[int] = field(default_factory=list[int])
    redirects: bool = False
    via: Via = "http"

    @property
    def flattened(self) -> "Reading | None":
        """The list that gives a row for each of its records."""
        return next((each for each in self.readings if each.is_list and each.key is None), None)


@dataclass(frozen=True, slots=True)
class Pages:
    """How a list goes on: the arguments of `Run.pages`."""

    next: Locator | Paging | None = None
    size: int | None = None
    decoys: bool = False
    end: End | None = None
    second: str | None = None


@dataclass(slots=True)
class Reading:
    """What is read on a page, and then done: `pages`, `steps` and `follow`, in that order.

    `key` is its place in the data, if that is an object of several.
    """

    extractor: Record | Records
    key: str | None = None
    pages: Pages | None = None
    steps: Steps | None = None
    follow: Follow | None = None
    # The data is one record of the list: the first that is left after the steps.
    single: bool = False
    # The numbers of all the pages that the extractor was learned on, the examples' first.
    seen: list[int] = field(default_factory=list[int])

    @property
    def is_list(self) -> bool:
        is_flattened = self.follow is not None and self.follow.flattened is not None
        return (isinstance(self.extractor, Records) or is_flattened) and not self.single

    @property
    def last_steps(self) -> Steps | None:
        """The steps that give its result."""
        return self.follow.after if self.follow else self.steps

    @property
    def own_names(self) -> list[str]:
        """The fields in the data that its own extractor reads."""
        return [name for name in self.extractor.fields if not self.follow or name not in self.follow.hidden]

    @property
    def field_names(self) -> list[str]:
        names = self.own_names
        for inner in self.follow.readings if self.follow else ():
            names += inner.field_names if inner.key is None else [inner.key]
        return names

    def levels(self) -> Iterator["Reading"]:
        """It, and all that its links lead to."""
        yield self
        for inner in self.follow.readings if self.follow else ():
            yield from inner.levels()


@dataclass(slots=True)
class Source:
    """One site's share of the work. The parameter `url_parameter` holds its start address."""

    name: str
    url_parameter: str
    url: str
    hops: list[Hop]
    readings: list[Reading]
    tokens: list[str] = field(default_factory=list[str])


# one: a reading as it is. list: all sources' records. object: the readings under their keys.
# value: the one field of a record, bare.
Shape = Literal["one", "list", "object", "value"]


@dataclass(slots=True)
class Plan:
    shape: Shape
    sources: list[Source]
    steps: Steps | None = None  # over the records of all sources
    stated: Steps | None = None  # as they were given or inferred, before each went to its list
    through: list[Listed] = field(default_factory=list[Listed])  # likewise
    unshown: list[str] = field(default_factory=list[str])  # fields that pick the rows, and are no data
    logins: list[Login] = field(default_factory=list[Login])
    writes: list[str] = field(default_factory=list[str])  # what the user has allowed, in words
    rate: str | None = None
    route: Route | None = None  # for what was found in a browser
    will_scroll: bool = False  # A list there will need scrolling when it has grown.

    @property
    def hops(self) -> list[Hop]:
        return [hop for source in self.sources for hop in source.hops]

    @property
    def readings(self) -> list[Reading]:
        """Those on the pages where the routes end."""
        return [reading for source in self.sources for reading in source.readings]

    @property
    def all_readings(self) -> list[Reading]:
        return [level for reading in self.readings for level in reading.levels()]

    @property
    def follows(self) -> list[Follow]:
        return [reading.follow for reading in self.all_readings if reading.follow]

    @property
    def all_steps(self) -> list[Steps]:
        before = (reading.steps for reading in self.all_readings)
        after = (follow.after for follow in self.follows)
        return [steps for steps in (self.steps, *before, *after) if steps and steps != Steps()]

    @property
    def extractors(self) -> list[tuple[Record | Records, list[int]]]:
        """Each reading's extractor, with the numbers of the pages that it was learned on."""
        return [(reading.extractor, reading.seen) for reading in self.all_readings]
