"""Fetching for a trace, and meeting the compiler's needs until it gives a skill."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..compiler import Declined, Example, Need, NeedPages, Question, Skill, Trace, compile_trace
from ..compiler.generalise.paging import follow
from ..runtime import Partial, limits
from ..runtime.fetch import HttpFetcher, Request, Response, origin_of
from ..runtime.fetch.hub import current_hub
from ..runtime.outcome import failure_of_status
from ..runtime.redirects import sent_home

# Given a question: the place of the right option, or None to leave it open.
Ask = Callable[[Question], int | None]
Tell = Callable[[str], None]

_ROUNDS = 60
_QUESTIONS = 5


class Recorder:
    """A fetcher that appends to a trace, and fetches nothing twice. Use it on the thread that made it."""

    def __init__(self, trace: Trace, named: Iterable[str] = (), tell: Tell | None = None) -> None:
        self.trace = trace
        self._named = {origin_of(url) for url in (*trace.task.urls, *named)}
        self._fetcher = HttpFetcher(ignore_robots=trace.task.ignore_robots)
        self._tell = tell

    def visit(self, request: Request, **origin: Any) -> int:
        """Fetch afresh, and give the fetch's number. `origin` is its `source`, `parent` and `submitted`."""
        named = request.named or origin_of(request.url) in self._named
        try:
            result = self._fetcher.fetch(replace(self.trace.secrets.revealed(request), named=named))
        except Partial as failure:
            self.trace.record(request, failure, **origin)
            raise
        number = self.trace.record(request, result, **origin)
        if self._tell and number % 25 == 24:
            self._tell(f"{number + 1} pages fetched ...")
        return number

    def open(self, request: Request, **origin: Any) -> int:
        """Like `visit`, but a response that is not the page raises the `Failure` that a run would."""
        response = self.trace.response(number := self.visit(request, **origin))
        if failure := failure_of_status(response.status, request.url):
            raise failure
        if request.method == "GET" and (failure := sent_home(request.url, response.url)):
            raise failure
        return number

    def fetch(self, request: Request) -> Response:
        number = self.trace.number_of(request)
        if number is None or self.trace.fetches[number].error:
            number = self.visit(request, source="compiler")
        return self.trace.response(number)

    def meet(self, need: Need) -> None:
        if isinstance(need, NeedPages):

            def attempt(request: Request) -> None:
                with suppress(Partial):  # It is in the trace, and the compiler decides what that means.
                    self.visit(request, source="compiler", parent=need.parent)

            list(current_hub().overlap(attempt, need.requests, limits.CONCURRENCY))
        else:
            follow(self, self.trace.page(need.first), need.records, need.next, self.trace.task.max_pages)

    def compile(self, ask: Ask | None = None) -> Skill:
        """Raises `Declined`. Questions that `ask` leaves open stay in the skill's `questions`."""
        asked: set[tuple[str, int]] = set()
        for _ in range(_ROUNDS):
            if not isinstance(result := compile_trace(self.trace, final=False), Skill):
                self.meet(result)
                continue
            fresh = (
                q for q in result.questions if (q.field, q.fetch) not in asked and len(asked) < _QUESTIONS
            )
            for question in fresh if ask else ():
                asked.add((question.field, question.fetch))
                if ask and (choice := ask(question)) is not None:
                    self.reply(question, question.options[choice])
                    break
            else:
                return result
        raise Declined("The site keeps leading to further pages. Limit them with --max-pages.")

    def reply(self, question: Question, value: object) -> None:
        row = question.record | {question.field: value} if question.in_list else {question.field: value}
        self.trace.append(
            Example(fetch=question.fetch, expected=[row] if question.in_list else row, reply=True)
        )
