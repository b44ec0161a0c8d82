"""Fetching for a trace, and meeting the compiler's needs until it gives a skill."""

import re
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from ...compiler import Declined, Example, Need, NeedPages, Question, Skill, Trace, Undecided, compile_trace
from ...compiler.navigation import Unconfirmed, acts, follow
from ...compiler.trace import Confirm, Credits, LoggedIn, RuledOut, SiteRate, key_refusal, keys_in
from ...compiler.verify import first_pages
from ...runtime import Failure, Usage, limits
from ...runtime.checks import failure_of, sent_home
from ...runtime.document import Document
from ...runtime.fetch import Request, Response, Via, current_loop, lowest_rate, proxy_in_use
from ...runtime.fetch.access import Access, Login
from ...runtime.fetch.paid_pages import PaidPages, current_paid_pages
from ...runtime.fetch.secrets import Secrets, origin_text
from ...runtime.live import LiveFetcher
from ...runtime.outcome import failure_of_status
from ..playbooks import PlaybookLibrary
from .browser_requests import record_traffic
from .consent import check_allowed

if TYPE_CHECKING:
    from ...runtime.fetch.firecrawl import Firecrawl

# Given a question: the place of the right option, or None to leave it open.
Ask = Callable[[Question], int | None]
Tell = Callable[[str], None]

_ROUNDS = 60
_QUESTIONS = 5


class Recorder:
    """A fetcher that appends to a trace, and fetches nothing twice. Use it on the thread that made it.

    With `allowed`, those origins may be private and no others. `confirm` is asked before a click or a POST that
    may change something is done, and before it is compiled. `shown` is a browser's last page, with its controls.
    The site notes in `library` may limit the rate further than the task does. `paid` has pages from
    Firecrawl that need not be bought again.
    """

    def __init__(
        self, trace: Trace, named: Iterable[str] = (), tell: Tell | None = None, *,
        allowed: Iterable[str] | None = None, max_credits: int | None = None,
        confirm: Callable[[str], bool] | None = None, library: PlaybookLibrary | None = None,
        paid: PaidPages | None = None,
    ) -> None:  # fmt: skip
        self._library, self._rates = library or PlaybookLibrary(), dict[str, str | None]()
        self.trace, self.confirm, self._tell = trace, confirm, tell
        task = trace.task
        urls = [*task.urls, *named, *task.secrets.values()]
        self.access = Access(task.secrets, list(task.urls), [event.login for event in trace.all(LoggedIn)])
        self.firecrawl = cache(partial(_firecrawl, trace, max_credits, paid or current_paid_pages(), tell))
        self.new_fetcher = partial(
            LiveFetcher, ignore_robots=task.ignore_robots, named=urls, firecrawl=self.firecrawl,
            allowed=None if allowed is None else list(allowed), rate_for=self._rate_for,
            proxy=proxy_in_use(task.proxy),
        )  # fmt: skip
        self.live = self.new_fetcher(exploring=True)
        self.shown: Response | None = None
        self._refused_keys: set[str] = set()

    def close(self) -> None:
        self.live.close()

    def _rate_for(self, url: str) -> str | None:
        """The rate limit for an address. One from a site's notes goes into the trace, and so into the skill."""
        if (origin := origin_text(url)) not in self._rates:
            if noted := self._library.rate_for(origin):
                self.trace.append(SiteRate(url=origin, rate=noted))
            self._rates[origin] = lowest_rate([self.trace.task.rate, noted])
        return self._rates[origin]

    def via(self, url: str) -> Via:
        """How the user chose to have pages fetched."""
        picked = self.trace.task.fetcher
        if picked == "firecrawl" and not self.private_zone_of(url):
            return picked
        return "browser" if picked == "browser" else "http"

    def private_zone_of(self, url: str) -> str | None:
        """The closed place that an address is in: a site that takes a secret or a login, or the user's network.

        None if it is public. Nothing else goes to Firecrawl.
        """
        from ...runtime.fetch.firecrawl import may_go_to_firecrawl

        if Secrets(self.access).involves_secret(Request(url)):
            return origin_text(url)
        return None if may_go_to_firecrawl(url) else "your network"

    def masked(self, text: str) -> str:
        for stretch in self._refused_keys:
            text = text.replace(stretch, "KEY")
        return self.trace.cookies.masked_text(Secrets(self.access).masked(text))

    def check_no_key(self, url: str) -> None:
        """Raises `Usage` for a model's address with a key in it that no site has shown. It is masked from then on."""
        refused: list[str] = []
        for name, value in keys_in(self.trace.task, url):
            stretches: list[str] = re.findall(r"[A-Za-z0-9]{6,}", value) or [value]  # alike in every encoding
            is_parameter = value in self.trace.task.params.values()
            if not is_parameter and not self._was_shown(max(stretches, key=len)):
                self._refused_keys.update(stretches)
                refused.append(name)
        if refused:
            raise key_refusal(refused[0], url)

    def _was_shown(self, text: str) -> bool:
        if any(text in f"{fetch.url} {fetch.final_url} {fetch.headers}" for fetch in self.trace.fetches):
            return True
        return any(text.encode(errors="replace") in body for body in self.trace.bodies.values())

    def note_login(self, login: Login) -> None:
        """From here on, pages are fetched as one who is logged in."""
        self.access.logins.append(login)
        self.trace.note_login(login)

    def visit(self, request: Request, **origin: Any) -> int:
        """Fetch afresh, and give the fetch's number. `origin` is its `source`, `parent` and `submitted`."""
        if origin.get("source") not in ("user", "compiler") and not request.actions and acts(request.url):
            check_allowed(self.confirm, f"open {request.url}")
        if request.access is None and (self.access.secrets or self.access.logins):
            request = replace(request, access=self.access)
        elif request.access:  # A script is being run, and what is fetched after it takes the same login.
            self.access = request.access
        try:
            result = self.live.fetch(self.trace.cookies.revealed(request))
            Document(result).open_file()
        except Usage:
            raise
        except Failure as failure:
            self.trace.record(request, failure, **origin)
            failure.args = (self.trace.cookies.masked_text(str(failure)),)
            raise
        if request.controls:
            self.shown = result
        if result.browsed:
            record_traffic(self.trace, request, result)
        number = self.trace.record(request, result, **origin)
        if self._tell and number % 25 == 24:
            self._tell(f"{number + 1} pages fetched ...")
        return number

    def open(self, request: Request, **origin: Any) -> int:
        """Like `visit`, but a response that is not the page raises the `Failure` that a run would."""
        response = self.trace.response(number := self.visit(request, **origin))
        if failure := failure_of_status(response.status, request.url):
            raise failure
        if finding := sent_home(request, response.url):
            raise failure_of(finding)
        return number

    def fetch(self, request: Request) -> Response:
        number = self.trace.number_of(request)
        if number is None or self.trace.fetches[number].error:
            number = self.visit(request, source="compiler")
        return self.trace.response(number)

    def meet(self, need: Need) -> None:
        if isinstance(need, NeedPages):

            def attempt(request: Request) -> None:
                try:
                    self.visit(request, source="compiler", parent=need.parent)
                except Failure as failure:  # It is in the trace, and the compiler decides what that means.
                    instead = self.trace.fetches[need.parent].via == "firecrawl" != request.via
                    if failure.status == "usage" or (failure.status == "missing" and not instead):
                        raise

            list(current_loop().overlap(attempt, need.requests, limits.CONCURRENCY))
        else:
            walk = partial(
                follow, self, records=need.records, paging=need.next, max_pages=self.trace.task.max_pages
            )
            list(current_loop().overlap(walk, map(self.trace.page, need.firsts), limits.CONCURRENCY))

    def compile(self, ask: Ask | None = None, of: Trace | None = None) -> Skill:
        """Raises `Declined`. Questions that `ask` leaves open stay in the skill's `questions`.

        `of` is a view of the trace to compile instead, which shares its fetches.
        """
        asked: set[tuple[str, int]] = set()
        for _ in range(_ROUNDS):
            try:
                result = compile_trace(of or self.trace, final=False)
            except Unconfirmed as unconfirmed:
                if not (self.confirm and self.confirm(unconfirmed.question)):
                    raise
                self._note(Confirm(what=unconfirmed.what), of)
                continue
            except Undecided as undecided:
                if not self._answered(undecided.questions, ask, asked):
                    raise
                continue
            if not isinstance(result, Skill):
                self.meet(result)
                continue
            if ruled_out := self._tried(result):
                self._note(ruled_out, of)
                continue
            if not self._answered(result.questions, ask, asked):
                return result
        raise Declined("The site keeps leading to further pages. Limit them with --max-pages.")

    def _answered(self, questions: list[Question], ask: Ask | None, asked: set[tuple[str, int]]) -> bool:
        """Asks those that have not been `asked` until one gets a reply, and says whether one did."""
        for question in questions:
            if ask and (question.field, question.fetch) not in asked and len(asked) < _QUESTIONS:
                asked.add((question.field, question.fetch))
                if (choice := ask(question)) is not None:
                    self.reply(question, question.options[choice])
                    return True
        return False

    def _note(self, event: Confirm | RuledOut, view: Trace | None) -> None:
        self.trace.append(event)
        if view and event not in view.all(type(event)):
            view.append(event)

    def _tried(self, skill: Skill) -> RuledOut | None:
        """A route that does without the browser has to give the same to a client that never had one."""
        plan = skill.plan
        if plan.route in (None, "browser") or plan.writes:
            return None
        trace = self.trace.seen_as(skill.evidence.trace.task)
        with closing(self.new_fetcher()) as fetcher:
            for then, now in zip(first_pages(plan, trace), first_pages(plan, trace, fetcher), strict=True):
                if now.reason in ("down", "rate-limited"):
                    raise Declined(now.problems[0])
                if not _is_alike(then.data, now.data):
                    why = now.problems[0] if now.problems else "It gives other data."
                    return RuledOut(route=plan.route, why=self.masked(why))
        return None

    def reply(self, question: Question, value: object) -> None:
        row = question.record | {question.field: value} if question.in_list else {question.field: value}
        self.trace.append(
            Example(fetch=question.fetch, expected=[row] if question.in_list else row, reply=True)
        )


def _firecrawl(trace: Trace, cap: int | None, paid: PaidPages, tell: Tell | None) -> "Firecrawl":
    from ...runtime.fetch.firecrawl import Firecrawl

    return Firecrawl(lambda credits: trace.append(Credits(credits=credits)), cap, paid, tell)


def _is_alike(then: Any, now: Any) -> bool:
    """A list may have moved on a little in the meantime."""
    if isinstance(then, list) and isinstance(now, list):
        rows = set(map(repr, cast("list[Any]", now)))
        return 2 * sum(repr(row) in rows for row in cast("list[Any]", then)) > len(rows)
    return now is not None and then == now
