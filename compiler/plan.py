"""The program that the passes work out, before it is written as a script."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..runtime.fetch import Via
from ..runtime.fetch.access import Login
from ..runtime.locators import Locator
from ..runtime.paging import End, Paging
from ..runtime.runner import Record, Records
from .trace import Route, Steps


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
class Detail:
    """Fields on the page that each record links to. The field `link` is in the data only if `shown`.

    `examples` are the numbers of the pages that they were learned from, and `lost` of those that failed.
    `redirects` says that the links lead on to other addresses.
    """

    record: Record
    link: str
    shown: bool
    examples: list[int]
    lost: list[int]
    redirects: bool = False
    via: Via = "http"
    seen: list[int] = field(default_factory=list[int])  # as a reading's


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
    """What is read where a route ends. `key` is its place in the data, if that is an object of several."""

    extractor: Record | Records
    key: str | None = None
    pages: Pages | None = None
    detail: Detail | None = None
    steps: Steps | None = None
    # The data is one record of the list: the first that is left after the steps.
    single: bool = False
    # The numbers of all the pages that the extractor was learned on, the examples' first.
    seen: list[int] = field(default_factory=list[int])

    @property
    def is_list(self) -> bool:
        return isinstance(self.extractor, Records) and not self.single

    @property
    def field_names(self) -> list[str]:
        detail = self.detail
        own = [name for name in self.extractor.fields if not detail or detail.shown or name != detail.link]
        return own + list(detail.record.fields if detail else ())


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
    logins: list[Login] = field(default_factory=list[Login])
    writes: list[str] = field(default_factory=list[str])  # what the user has allowed, in words
    rate: str | None = None
    route: Route | None = None  # for what was found in a browser
    will_scroll: bool = False  # A list there will need scrolling when it has grown.

    @property
    def hops(self) -> list[Hop]:
        return [hop for source in self.sources for hop in source.hops]

    @property
    def all_steps(self) -> list[Steps]:
        return list(filter(None, [self.steps, *(reading.steps for reading in self.readings)]))

    @property
    def readings(self) -> list[Reading]:
        return [reading for source in self.sources for reading in source.readings]

    @property
    def extractors(self) -> list[tuple[Record | Records, list[int]]]:
        """Each reading's extractor and each detail's, with the numbers of the pages that it was learned on."""
        details = [
            (reading.detail.record, reading.detail.seen) for reading in self.readings if reading.detail
        ]
        return [*((reading.extractor, reading.seen) for reading in self.readings), *details]
