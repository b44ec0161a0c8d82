"""What a worker is given, and what it gives back. Both travel as JSON."""

import base64
import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol, Self, cast

import orjson

from ...runtime import Outcome
from ...runtime.outcome import NullValue, Status, WithheldRecord
from ..bulk import LONG, bulk_of

_NOTES, _NOTE = 10, 1_000  # what is kept of a run's problems


@dataclass(slots=True)
class Job:
    """One run of a monitor, with all that it needs: a worker needs neither the store nor the skill's folder.

    `number` is the run's place in the history, so one that is delivered twice is stored once.
    """

    ticket: str
    monitor: int
    subject: int
    number: int
    attempt: int  # 0 for a scheduled run
    due: float
    sent: float
    seconds: float
    skill: str
    params: dict[str, str]
    allowed: list[str] | None
    digest: str | None  # of the last good data
    script: str = ""
    schema: str = ""
    baselines: str = ""
    version: str = ""
    writes: bool = False
    proxy: str | None = None
    pages: dict[str, Any] | None = None  # of the last good run
    looks: list[int] = field(default_factory=list[int])  # a checksum of what each earlier look found missing

    @property
    def reads_text(self) -> bool:
        """Whether its script reads a page's whole text."""
        return "PageText(" in self.script


@dataclass(slots=True)
class Result:
    """What came of a job.

    `data` is left out when it is the last good data. `free` says that running again costs and harms nothing.
    A long result travels with its data, nulls and withheld records in `packed`, and their `bulk`.
    """

    ticket: str
    started: float
    seconds: float
    status: Status
    reason: str | None = None
    problems: list[str] = field(default_factory=list[str])
    drift: list[str] = field(default_factory=list[str])
    requests: int = 0
    digest: str | None = None
    data: Any = None
    pages: dict[str, Any] | None = None
    skipped: bool = False
    free: bool = False
    url: str = ""  # of its first page, for an alert to link to
    dates_from_ages: list[str] = field(default_factory=list[str])
    is_feed: bool = False  # Its first page is RSS, Atom or JSON Feed.
    records: int = 0
    nulls: list[dict[str, Any]] = field(default_factory=list[dict[str, Any]])
    withheld: list[dict[str, Any]] = field(default_factory=list[dict[str, Any]])
    packed: str = ""
    bulk: int = 0

    @classmethod
    def of(cls, job: Job, outcome: Outcome, started: float) -> Self:
        digest = None
        if outcome.status == "ok" or outcome.data is not None:
            digest = digest_of(outcome.data)
        return cls(
            job.ticket, started, outcome.seconds, outcome.status, outcome.reason, _kept(outcome.problems),
            _kept(outcome.drift), outcome.requests, digest, None if digest == job.digest else outcome.data,
            records=size_of(outcome.data), nulls=_without_addresses(outcome.nulls),
            withheld=_without_addresses(outcome.withheld),
        )  # fmt: skip

    @classmethod
    def failed(cls, job: Job, started: float, now: float, status: Status, reason: str, problem: str) -> Self:
        return cls(job.ticket, started, max(now - started, 0), status, reason, _kept([problem]))

    def packed_if_long(self) -> Self:
        """The result in a form that the daemon can hold and pass on without parsing it."""
        text = b"%b\n%b" % (orjson.dumps([self.nulls, self.withheld]), orjson.dumps(self.data))
        if (bulk := bulk_of(text)) <= LONG:
            return self
        packed = base64.b64encode(zlib.compress(text, 1)).decode()
        return replace(self, data=None, nulls=[], withheld=[], packed=packed, bulk=bulk)

    def unpacked(self) -> Self:
        """Its data is left as JSON, since a comparison parses a copy of its own."""
        if not self.packed:
            return self
        gaps, _, text = zlib.decompress(base64.b64decode(self.packed)).partition(b"\n")
        nulls, withheld = orjson.loads(gaps)
        data = None if text == b"null" else orjson.Fragment(text)
        return replace(self, data=data, nulls=nulls, withheld=withheld, packed="")

    @property
    def has_data(self) -> bool:
        """Whether it has data to compare: all of it, or the certain part of it."""
        return self.digest is not None

    @property
    def reached_all(self) -> bool:
        """Whether each record that the site has is in its data, or else is named as withheld."""
        return self.has_data and (self.status == "ok" or self.reason == "odd-records")

    @property
    def fingerprint(self) -> str | None:
        """The same for two runs with the same data, the same words for nulls and the same gaps."""
        if self.status == "ok" and not self.nulls:
            return self.digest
        return digest_of([self.digest, self.reason, self.nulls, self.withheld])


def digest_of(data: Any) -> str:
    return hashlib.blake2b(orjson.dumps(data), digest_size=12).hexdigest()


def _without_addresses(entries: Sequence[NullValue | WithheldRecord]) -> list[dict[str, Any]]:
    """An address may hold a key, or be new with each visit."""
    return [{name: value for name, value in asdict(entry).items() if name != "url"} for entry in entries]


def _kept(notes: list[str]) -> list[str]:
    kept = [note[:_NOTE].encode(errors="replace").decode() for note in notes[:_NOTES]]
    if len(notes) > _NOTES:
        kept.append(f"... and {len(notes) - _NOTES} more.")
    return kept


def size_of(data: Any) -> int:
    return len(cast("list[Any]", data)) if isinstance(data, list) else int(data is not None)


class Workers(Protocol):
    """What runs jobs: a local pool, or a cluster.

    Every job gets one result in the end, whatever becomes of the process that runs it.
    """

    @property
    def room(self) -> int:
        """How many more jobs it can take."""
        ...

    def submit(self, job: Job) -> None: ...

    def collect(self, seconds: float) -> list[Result]:
        """Wait for up to `seconds`, or until there is news."""
        ...

    def close(self) -> None: ...
