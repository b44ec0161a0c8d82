"""How a run ends: every failure's reason, status and exit code.

Failure
├── Partial     exit 1   some or all of the data could not be had
├── Stale       exit 2   the workflow no longer fits the site; heal it
│   └── Rejected         HTTP 400 or 405, which is only partial for a linked page
├── Usage       exit 64  the command, a file or a parameter is wrong
└── Missing     exit 78  a key, a secret or a program is not there

Any other exception is a bug, exit 70.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

Status = Literal["ok", "partial", "stale", "usage", "missing", "bug"]

# From best to worst: a batch exits with the last one that it met.
EXIT_CODES: dict[Status, int] = {"ok": 0, "partial": 1, "stale": 2, "usage": 64, "missing": 78, "bug": 70}

PartialReason = Literal[
    "down", "rate-limited", "refused", "bot-check", "logged-out", "cut-short", "incomplete",
    "linked-page", "robots", "guard", "limit", "odd-records", "consent-wall", "unreadable",
]  # fmt: skip
StaleReason = Literal["changed", "gone"]

MOST_REPORTED = 100  # nulls, and withheld records


class Failure(Exception):
    """Something that stops a run, with a message that says what happened and where."""

    status: ClassVar[Status]

    def __init__(self, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        self.reason = reason or self.status


class Partial(Failure):
    status = "partial"

    def __init__(self, message: str, reason: PartialReason) -> None:
        super().__init__(message, reason)


class Stale(Failure):
    status = "stale"

    def __init__(self, message: str, reason: StaleReason = "changed") -> None:
        super().__init__(message, reason)


class Rejected(Stale):
    pass


class Usage(Failure):
    status = "usage"


class Missing(Failure):
    status = "missing"


def failure_of_status(code: int, url: str) -> Failure | None:
    """What an HTTP status means for a start URL."""
    message = f"{url} answered HTTP {code}"
    if 200 <= code < 300:
        return None
    if code in (404, 410):
        return Stale(f"{message}.", "gone")
    if code in (400, 405):
        return Rejected(f"{message}.")
    if code == 429:
        return Partial(f"{message}: too many requests. Run it less often.", "rate-limited")
    if code == 401:
        return Partial(f"{message}: it wants a login.", "logged-out")
    if code >= 500 or code == 408:
        return Partial(f"{message}: the site is down or busy. Try again later.", "down")
    return Partial(f"{message}: the site refused the request.", "refused")


def worst(statuses: Iterable[Status]) -> Status:
    ranks = list(EXIT_CODES)
    return ranks[max(map(ranks.index, statuses))]


@dataclass(frozen=True, slots=True)
class NullValue:
    """A value that is given as null. `words` are what the page has in its place, and `record` is the printed row."""

    field: str
    words: str | None
    url: str
    record: dict[str, Any]


@dataclass(frozen=True, slots=True)
class WithheldRecord:
    """A record that the data lacks. `shows` is its text, cut short, and `record` has its certain values."""

    field: str | None
    why: str
    shows: str
    url: str
    record: dict[str, Any]


@dataclass(slots=True)
class Outcome:
    """What one run gave. `data` is None unless the status is ok or partial."""

    status: Status = "ok"
    reason: str | None = None
    data: Any = None
    problems: list[str] = field(default_factory=list[str])
    drift: list[str] = field(default_factory=list[str])
    requests: int = 0
    seconds: float = 0.0
    nulls: list[NullValue] = field(default_factory=list[NullValue])
    withheld: list[WithheldRecord] = field(default_factory=list[WithheldRecord])

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    def fail(self, status: Status, reason: str | None, message: str) -> None:
        """Add a problem. The first of the worst kind leads, and gives the status and the reason.

        Any other reason for a partial run outranks "odd-records".
        """
        outranks = status == "partial" and self.reason == "odd-records" and reason != self.reason
        if outranks or worst((self.status, status)) != self.status:
            self.status, self.reason = status, reason
            self.problems.insert(0, message)
        elif message not in self.problems:
            self.problems.append(message)

    def report(self) -> dict[str, object]:
        return {
            "status": self.status,
            "reason": self.reason,
            "problems": self.problems,
            "drift": self.drift,
            "nulls": [asdict(null) for null in self.nulls[:MOST_REPORTED]],
            "null_count": len(self.nulls),
            "withheld": [asdict(record) for record in self.withheld[:MOST_REPORTED]],
            "withheld_count": len(self.withheld),
            "requests": self.requests,
            "seconds": round(self.seconds, 3),
        }
