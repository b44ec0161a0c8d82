"""The events of a trace that the compiler reads."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ...runtime.checks import leads_elsewhere
from ...runtime.fetch import Picked, Request, Via, parse_rate
from ...runtime.fetch.access import Login
from ...runtime.fetch.actions import as_data, from_data
from ...runtime.outcome import Usage

VERSION = 1

# From the cheapest. "primed" is plain HTTP that first fetches the page, for the cookies that its XHR needs.
Route = Literal["http", "primed", "browser"]
Actions = list[Annotated[dict[str, Any], AfterValidator(lambda data: as_data(from_data(data)))]]


def _rate(given: str) -> str:
    try:
        return parse_rate(given)
    except Usage as error:
        raise ValueError(str(error)) from None


Rate = Annotated[str, AfterValidator(_rate)]
IsoDate = Annotated[str, AfterValidator(lambda text: str(date.fromisoformat(text)))]


class BaseEvent(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Task(BaseEvent):
    """The first event. `json_schema` is the user's, if they gave one. `secrets` has each name's origin.

    `public` are the names in addresses whose values are no secret, though they look like keys. `arguments` are
    those with which a skill's saved pages were read, where a heal could not have the page of its defaults.
    `today` is the day on which the trace was made. `days` has the words and the spelling of each parameter that
    moves with it.
    """

    type: Literal["task"] = "task"
    version: int = VERSION
    author: Literal["examples", "agent"] = "examples"
    prompt: str = ""
    urls: list[str] = []
    params: dict[str, str] = {}
    json_schema: dict[str, Any] | None = None
    max_pages: Annotated[int, Field(ge=1)] | None = None
    ignore_robots: bool = False
    model: str | None = None
    secrets: dict[str, str] = {}
    fetcher: Picked = "auto"
    rate: Rate | None = None
    proxy: str | None = None
    public: list[str] = []
    arguments: dict[str, str] = {}
    today: IsoDate | None = None
    days: dict[str, tuple[str, str]] = {}


class Fetch(BaseEvent):
    """A request and its response, or the `error` in its place. Fetches are numbered from 0, in order.

    `source` says who chose the address. `parent` is the fetch whose link or form led here, and
    `submitted` what was typed into that form. An `earlier` page is one that a skill has kept from before: it is
    learned from, and answers no request.

    Unless `via` is "http", the body is what a browser showed after the `actions`. What the browser fetched
    on the way stands before it, as `traffic`: its own page, a frame, or XHR.
    """

    type: Literal["fetch"] = "fetch"
    url: str
    method: str = "GET"
    request_body: str | None = None
    request_headers: list[tuple[str, str]] = []
    source: Literal["user", "link", "search", "model", "compiler", "browser"] = "user"
    parent: Annotated[int, Field(ge=0)] | None = None
    submitted: dict[str, str] | None = None
    earlier: bool = False
    via: Via = "http"
    actions: Actions = []
    traffic: Literal["page", "frame", "xhr"] | None = None
    final_url: str | None = None
    status: int = 0
    headers: dict[str, str] = {}
    body: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None
    error: str | None = None
    fetched: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$")] | None = None  # for ages

    @property
    def request(self) -> Request:
        body = None if self.request_body is None else self.request_body.encode()
        actions = tuple(map(from_data, self.actions))
        return Request(
            self.url, self.method, body, tuple(self.request_headers), via=self.via, actions=actions
        )

    @property
    def redirects(self) -> bool:
        """Whether the answer came from an address that a run would take for another thing's."""
        return (
            self.method == "GET"
            and not self.actions
            and leads_elsewhere(self.url, self.final_url or self.url)
        )

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300 and self.body is not None


class LoggedIn(BaseEvent):
    """A login that worked: by a form's `fields`, a browser's `actions` or `headers`. Its own pages are not kept."""

    type: Literal["login"] = "login"
    url: str
    fields: dict[str, str] = {}
    actions: Actions = []
    headers: dict[str, str] = {}

    @classmethod
    def of(cls, login: Login) -> "LoggedIn":
        actions = list(map(as_data, login.actions))
        return cls(url=login.url, fields=dict(login.fields), actions=actions, headers=dict(login.headers))

    @property
    def login(self) -> Login:
        actions = tuple(map(from_data, self.actions))
        return Login(self.url, tuple(self.fields.items()), actions, tuple(self.headers.items()))


class SiteRate(BaseEvent):
    """The rate limit that a playbook's notes set for the site at `url`."""

    type: Literal["site-rate"] = "site-rate"
    url: str
    rate: Rate


class RuledOut(BaseEvent):
    """A route that compiled, and did not give the same data when it was tried with no browser."""

    type: Literal["ruled-out"] = "ruled-out"
    route: Route
    why: str


class Confirm(BaseEvent):
    """The user allows every run to do `what`, though it may change something. With none named: whatever it does."""

    type: Literal["confirm"] = "confirm"
    what: list[str] | None = None


class ReadOnly(BaseEvent):
    """The last of these actions was watched in a browser. It sent nothing that may write, or it refused cookies."""

    type: Literal["read-only"] = "read-only"
    actions: list[dict[str, Any]]


class Example(BaseEvent):
    """Values on a fetched page: one record, or some of its records.

    A `reply` answers the compiler's question. One that is `kept` has what a skill gave before it was added to.
    """

    type: Literal["example"] = "example"
    fetch: Annotated[int, Field(ge=0)]
    expected: dict[str, Any] | list[Any]
    reply: bool = False
    kept: bool = False


class Condition(BaseEvent):
    field: str
    operator: Literal["==", "!=", "<", "<=", ">", ">=", "contains"]
    value: bool | int | float | str


class Steps(BaseEvent):
    """What is done to the records, in this order. A later event replaces an earlier one."""

    type: Literal["steps"] = "steps"
    where: list[Condition] = []
    sort: str | None = None
    descending: bool = False
    top: Annotated[int, Field(ge=1)] | None = None
    aggregate: Literal["min", "max", "sum", "count"] | None = None
    of: str | None = None
    called: str | None = None  # the figure's key in the data, if the user chose one

    @property
    def fields(self) -> list[str]:
        """Those that it filters or sorts by."""
        return list(dict.fromkeys(filter(None, [*(each.field for each in self.where), self.sort])))


class Listed(BaseEvent):
    """A list on page number `fetch`, whose links each run follows: those of the records that `steps` leave.

    `record` has values of the one that leads to the examples. They are in the data only if the examples have them too.
    """

    fetch: Annotated[int, Field(ge=0)]
    record: dict[str, Any] = {}
    steps: Steps = Steps()


class Through(BaseEvent):
    """The lists that lead to the examples' pages, the outermost first. A later event replaces an earlier one."""

    type: Literal["through"] = "through"
    lists: list[Listed] = []


class Days(BaseEvent):
    """More parameters, each a day such as "7 days ago" that a request or a filter has. The last event counts."""

    type: Literal["days"] = "days"
    named: dict[str, str] = {}


class Fixed(BaseEvent):
    """The reviewer's word that the pages and records which were picked from lists are meant for good."""

    type: Literal["fixed"] = "fixed"


class Answer(BaseEvent):
    """The agent's data. The last one counts."""

    type: Literal["answer"] = "answer"
    data: Any


class Drop(BaseEvent):
    """Fields that the skill is to leave out."""

    type: Literal["drop"] = "drop"
    fields: list[str]
