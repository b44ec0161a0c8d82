"""Learning a skill from example values, with no model."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...compiler import Declined, Drop, Example, Skill, Steps, Task, check_parameter_name
from ...compiler.slice import holds_all
from ...compiler.trace import Listed, Through, check_no_key_among
from ...compiler.values import scalars_of, without_fields
from ...runtime import Page, Usage
from ...runtime.checks import error_from_body, error_from_title
from ...runtime.fetch import Picked, Request, checked_proxy, parse_rate
from ...runtime.fetch.actions import Scroll
from ...runtime.fetch.secrets import check_no_secret_in, declared, mentioned, origin_text
from ..recording import Ask, Credentials, Recorder, Tell, new_trace, public_names
from .browser_fallback import with_browser_fallback
from .fetching import LOG_IN, open_page, opener
from .given import Given
from .spreadsheet_dates import with_the_pages_dates

if TYPE_CHECKING:
    from ...compiler.proposals import Choose

_SCROLLS = 5  # in search of an example


def learn(
    examples: Sequence[Given] | str,
    *,
    wanted: Sequence[str] = (),
    choose: "Choose | None" = None,
    params: Mapping[str, str] | None = None,
    steps: Steps | None = None,
    drop: Sequence[str] = (),
    max_pages: int | None = None,
    ignore_robots: bool = False,
    rate: str | float | None = None,
    proxy: str | None = None,
    fetcher: Picked = "http",
    secrets: Mapping[str, str] | None = None,
    public: Sequence[str] = (),
    headers: Mapping[str, str] | None = None,
    login: str | None = None,
    user: str | None = None,
    allowed: Sequence[str] | None = None,
    confirm: Callable[[str], bool] | None = None,
    ask: Ask | None = None,
    tell: Tell | None = None,
) -> Skill:
    """Fetch the examples' pages and compile them. Raises `Declined`, `Usage` for bad input, or `Missing`.

    Given just an address, it learns what that page is about: the best proposal that has the `wanted` fields, or
    the one that `choose` gives.

    `secrets` has the origin of each environment variable. `headers`, `login` and `user` are as in `Credentials`.
    `public` are names in the addresses whose values are no secret. `rate` is a limit such as "5/s".
    `proxy` is an address, or "$NAME" for the variable that holds one.
    """
    proposer = None
    if isinstance(examples, str):
        from .proposed import Proposer

        examples, proposer, drop = [Given(examples, {})], Proposer(wanted, drop, choose, steps), ()
    elif wanted or choose:
        raise Usage("`wanted` and `choose` go with an address alone. Examples name their own fields.")
    if not examples:
        raise Usage("Give at least one example: an address, and some of the values there.")
    for name in params or ():
        check_parameter_name(name)
    check_dropped(drop, [example.expected for example in examples])
    through = next((example.through for example in examples if example.through), ())
    urls = list(dict.fromkeys(each.url for each in (*through, *examples)))
    task = Task(
        urls=urls, params=dict(params or {}), max_pages=max_pages, ignore_robots=ignore_robots, fetcher=fetcher,
        secrets=declared(secrets or {}), public=public_names(public), rate=None if rate is None else parse_rate(rate),
        proxy=checked_proxy(proxy),
    )  # fmt: skip
    _check_secrets(task, examples, credentials := Credentials(headers or {}, login, user))

    def attempt(recorder: Recorder, in_browser: bool) -> Skill:
        page_of = opener(recorder)
        numbers = [page_of(_as_picked(recorder, Given(each.url, {}), in_browser), None) for each in through]
        if lists := [
            Listed(fetch=n, record=e.record, steps=e.steps) for n, e in zip(numbers, through, strict=True)
        ]:
            recorder.trace.append(Through(lists=lists))
        for example in examples:
            request = _as_picked(recorder, example, in_browser)
            if proposer:
                return proposer.learn(recorder, page_of(request, None))
            number = _in_view(recorder, page_of(request, example.submit), example.expected)
            expected = with_the_pages_dates(example.expected, recorder.trace.page(number))
            recorder.trace.append(Example(fetch=number, expected=expected))
        if steps:
            recorder.trace.append(steps)
        return compiled(recorder, drop, ask)

    def start() -> Recorder:
        named = [login] if login else []
        return Recorder(new_trace(task), named, tell, allowed=allowed, confirm=confirm)

    def in_browser() -> Skill:
        if any(example.request.method != "GET" or example.submit for example in examples):
            raise Declined("An example with a form is not tried in a browser: use `wellworn explore`.")
        with closing(start()) as second:
            for done in first.access.logins:
                second.note_login(done)
            return attempt(second, in_browser=True)

    with closing(first := start()):
        credentials.apply(first)
        return with_browser_fallback(
            lambda: attempt(first, in_browser=False), in_browser, first.trace, tell or (lambda _: None)
        )


def _check_secrets(task: Task, examples: Sequence[Given], credentials: Credentials) -> None:
    check_no_secret_in(task.secrets, repr([examples, task.params]))
    credentials.check(task)
    check_no_key_among(task, [field for example in examples for field in example.sent], "the request")
    used = {*mentioned(repr(task.urls), task.secrets), *credentials.secrets(task)}
    if not credentials.login and (unused := task.secrets.keys() - used):
        raise Usage(
            f"Nothing uses the secret {min(unused)}. Add --login URL, or write ${min(unused)} in the address "
            "or a --header."
        )
    for url, said in [*zip(task.urls, task.urls, strict=True), (task.urls[0], repr(credentials.headers))]:
        for name in mentioned(said, task.secrets):
            if task.secrets[name] != origin_text(url):
                raise Usage(f"The secret {name} is for {task.secrets[name]}, and {url} is not there.")


def _as_picked(recorder: Recorder, example: Given, in_browser: bool) -> Request:
    picked = recorder.trace.task.fetcher
    if picked not in ("browser", "firecrawl"):
        return replace(example.request, via="browser" if in_browser else "http")
    if example.request.method != "GET" or example.submit:
        raise Usage(
            f"An example with a form or JSON is sent as it is, by plain HTTP. Leave --fetcher {picked} out."
        )
    if recorder.via(example.url) != picked:
        raise Usage(
            f"{example.url} is private or takes a secret, so it never goes to Firecrawl. Use --fetcher auto."
        )
    return replace(example.request, via=picked)


def _in_view(recorder: Recorder, number: int, expected: Any) -> int:
    """In a browser, values that are not there at first may come by scrolling."""
    trace, request = recorder.trace, recorder.trace.fetches[number].request
    if request.via != "browser" or trace.task.max_pages == 1 or holds_all(trace.page(number), expected):
        return number
    return open_page(recorder, replace(request, actions=(Scroll(times=_SCROLLS),)), None)


def check_dropped(names: Sequence[str], examples: list[Any]) -> None:
    for name in names:
        if without_fields(examples, {name}) == examples:
            fields = ", ".join(dict.fromkeys(field for field, _ in scalars_of(examples)))
            raise Usage(f"--drop {name} names no field. The examples have: {fields}.")


def compiled(recorder: Recorder, drop: Sequence[str], ask: Ask | None) -> Skill:
    trace = recorder.trace
    if drop:
        trace.append(Drop(fields=list(drop)))
    try:
        return recorder.compile(ask)
    except Declined as declined:
        # What a page says about itself explains more than a list of values that are not on it.
        notices = (error_from_title(trace.page(example.fetch)) for example in trace.all(Example))
        if declined.invented and (notice := next(filter(None, notices), None)):
            raise Declined(notice.message) from None
        if declined.invented and any(_wants_a_login(trace.page(e.fetch)) for e in trace.all(Example)):
            raise Declined(f"{declined}\n{LOG_IN}") from None
        raise


def _wants_a_login(page: Page) -> bool:
    return (said := error_from_body(page)) is not None and said.kind == "logged-out"
