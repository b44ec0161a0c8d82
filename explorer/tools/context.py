"""What the tools and the workers of one exploration share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus, urldefrag

from pydantic import BaseModel

from ...compiler import Skill, Steps, Trace
from ...compiler.ground import Target, area_of
from ...compiler.review import Review
from ...runtime.fetch import origin_of
from ..playbooks import PlaybookLibrary
from ..recording import Recorder, Tell
from .addresses import Addresses
from .excerpts import PAGE_TOKENS
from .fetching import open_by_cheapest_fetcher
from .files import Files
from .privacy import Privacy


@dataclass(eq=False)
class OpenReview:
    """A skill whose review was `shown` in this `turn`. `objection` is why the model's last correction failed."""

    skill: Skill
    shown: Review
    calls: list[BaseModel]  # that led to it
    turn: int
    objection: str | None = None

    @property
    def blocking(self) -> str:
        """The doubts that keep the skill from being written."""
        return "\n".join(doubt.text for doubt in self.shown.doubts if doubt.blocks)

    def is_repeated_by(self, call: BaseModel) -> bool:
        return any(type(call) is type(own) and call.model_dump() == own.model_dump() for own in self.calls)


@dataclass
class ToolContext:
    """An exploration's recorder, files, pages read and answer so far.

    `refusal` is why the last answer was sent back, and `stop_reason` why the agent was stopped without a skill.
    """

    recorder: Recorder
    tell: Tell
    steps: Steps | None = None  # if they are settled, and not the model's to choose
    library: PlaybookLibrary = field(default_factory=PlaybookLibrary)
    files: Files = field(default_factory=Files)
    wants_skill: bool = True
    page_tokens: int = PAGE_TOKENS
    lookups: bool | Callable[[str], bool] = False  # whether what may be private goes out, or whom to ask
    answer_tool: str = "format_output"

    seen: dict[str, int] = field(default_factory=dict[str, int])  # each scraped address's page number
    shown: dict[int, None] = field(default_factory=dict[int, None])  # the pages that a model has read
    failed_urls: dict[str, str] = field(
        default_factory=dict[str, str]
    )  # why an address is not to be tried again
    snippets: list[str] = field(default_factory=list[str])  # what searches said
    shell: list[tuple[str, str]] = field(default_factory=list[tuple[str, str]])  # commands and outputs
    tried: dict[str, None] = field(default_factory=dict[str, None])  # fields that could not be read
    least_sources: int = 1

    turn: int = 0  # of the model that gives the answer
    review: OpenReview | None = None
    is_reviewed: bool = True
    diagnosis: str | None = None  # in a heal, the model's words on what is gone, or why nothing is broken

    skill: Skill | None = None
    answer: Any = None
    text: str = ""
    sources: list[str] = field(default_factory=list[str])
    gaps: list[str] = field(default_factory=list[str])  # what the answer is known to lack
    accepted: bool = False
    refusal: str | None = None
    fields: Sequence[str] = ()
    stop_reason: str | None = None
    notes: list[str] = field(default_factory=list[str])

    def __post_init__(self) -> None:
        def confirm(question: str) -> bool:
            return self.lookups(question) if callable(self.lookups) else self.lookups

        self.privacy = Privacy(self.recorder.private_zone_of, confirm)
        self.addresses = Addresses(self.trace, self.privacy)
        for file in self.files.values():
            self.addresses.give_file(file.text)

    @property
    def trace(self) -> Trace:
        return self.recorder.trace

    @property
    def is_over(self) -> bool:
        return self.accepted or self.stop_reason is not None

    @property
    def problem(self) -> str | None:
        between = " " if (self.stop_reason or "").endswith(":") else "\n"
        return None if self.skill else between.join(filter(None, [self.stop_reason, self.refusal])) or None

    def reopen(self) -> None:
        """Make way for another answer from the same pages."""
        self.skill, self.accepted, self.notes = None, False, []

    def masked(self, text: str) -> str:
        return self.recorder.masked(text)

    def page(self, url: str) -> int:
        """The number of the page at this address, which is fetched once. Raises `Failure`."""
        if (url := url.strip().partition("#")[0]) not in self.seen:
            self.seen[url] = open_by_cheapest_fetcher(self.recorder, url, self.origin(url), self.tell)
        return self.seen[url]

    def origin(self, url: str) -> dict[str, Any]:
        """The `source` and `parent` of a fetch of this address. Raises `Usage` if the agent may not make it."""
        if origin_of(url) and url not in self.addresses.hits:
            self.recorder.check_no_key(url)
        self.addresses.check(url)
        if url.rstrip("/") in (urldefrag(given).url.rstrip("/") for given in self.trace.task.urls):
            return {"source": "user"}
        if (parent := self._page_linking_to(url)) is not None:
            return {"source": "link", "parent": parent}
        return {"source": "search" if url in self.addresses.hits else "model"}

    def _page_linking_to(self, url: str) -> int | None:
        """The latest one; but a search's results come first, as a later run has to read the link there."""
        trace, linking = self.trace, list[int]()
        for number in reversed(self.shown):
            if area_of(page := trace.page(number), page.root).places(Target(url, "link")):
                linking.append(number)
        values = trace.task.params.values()
        searches = (n for n in linking if any(v in unquote_plus(trace.fetches[n].url) for v in values))
        return next(searches, next(iter(linking), None))
