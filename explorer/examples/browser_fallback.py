"""Decides when `learn --fetcher auto` goes on from plain HTTP to a browser."""

from collections.abc import Callable
from contextlib import suppress
from typing import get_args

from ...compiler import Declined, Example, Skill, Trace
from ...compiler.needs import CutShort
from ...runtime import Missing, Records
from ...runtime.document import RUNNING_SCRIPT, Document, Element, regions_of
from ..recording import Sign, Tell, sign_of_scripted_more

_ADDS_CONTENT = f"{RUNNING_SCRIPT}, script[src], iframe[src]"
_MENUS = frozenset({"navigation", "sidebar"})
_GOES_ON = "The list may go on by scrolling or a button"


def with_browser_fallback(
    plain: Callable[[], Skill], in_browser: Callable[[], Skill], trace: Trace, tell: Tell
) -> Skill:
    """The skill that `plain` makes, or else `in_browser`'s if plain requests may not give it all.

    `trace` is that of the plain attempt. What the browser finds is still compiled to the cheapest route.
    """
    if trace.task.fetcher != "auto" or trace.task.max_pages == 1:
        if _sign_of_more(skill := plain(), trace) in ("said", "possible"):
            option = "--max-pages 1" if trace.task.max_pages == 1 else f"--fetcher {trace.task.fetcher}"
            skill.notes.append(f"{_GOES_ON}. With {option}, the skill gives only what the first page has.")
        return skill
    try:
        skill = plain()
    except Declined as declined:
        if not ((declined.invented or "--max-pages" in str(declined)) and _may_show_more(trace)):
            raise
        tell("Plain requests do not give it all. Looking in a browser ...")
        try:
            return in_browser()
        except Missing as missing:
            raise Declined(f"{declined}\nThe page may need its scripts. {missing}", declined.fields) from None
    if _reads_a_menu(skill, trace):
        tell("The values stand only in the page's menu. Looking in a browser ...")
        return _other_than_the_menu(skill, in_browser)
    if sign := _sign_of_more(skill, trace):
        tell(f"{_GOES_ON}. Looking in a browser ...")
        return _whole_list(skill, in_browser, sign, trace)
    return skill


def _other_than_the_menu(skill: Skill, in_browser: Callable[[], Skill]) -> Skill:
    """The browser's skill if it gives other data, or else `skill` with a note."""
    with suppress(Declined, Missing):
        if (found := in_browser()).data != skill.data:
            return found
    skill.notes.append(
        "The list is the page's menu. If you meant another, add a field that only that one has."
    )
    return skill


def _whole_list(skill: Skill, in_browser: Callable[[], Skill], sign: Sign, trace: Trace) -> Skill:
    """The browser's skill if the list goes on there. Raises `Declined` if it surely does and cannot be read."""
    try:
        found = in_browser()
    except (Declined, Missing) as failure:
        if sign == "later":
            return skill
        problem = f"{_GOES_ON}, and was not read to its end. {failure}"
        if sign == "possible" and not isinstance(failure, CutShort):
            skill.notes.append(problem)
            return skill
        if trace.task.author != "agent":
            problem += " For its first page alone, add --max-pages 1."
        raise Declined(problem) from None
    # The top three of a longer list may be the same today, and not tomorrow.
    stepped = bool(skill.plan.all_steps)
    return found if found.data != skill.data or stepped or found.plan.will_scroll else skill


def has_scripts(page: Document) -> bool:
    """Whether a browser may show more than the page's markup has."""
    return page.kind == "html" and page.root.select_one(_ADDS_CONTENT) is not None


def _may_show_more(trace: Trace) -> bool:
    """Whether a browser could show something that the examples' pages do not have."""
    named = (number for number, fetch in enumerate(trace.fetches) if fetch.source == "user" and fetch.ok)
    pages = map(trace.page, [example.fetch for example in trace.all(Example)] or named)
    plain = all(
        fetch.method == "GET" and not fetch.submitted for fetch in trace.fetches if fetch.source == "user"
    )
    return plain and any(map(has_scripts, pages))


def _reads_a_menu(skill: Skill, trace: Trace) -> bool:
    """Whether a list was found in the navigation, as the titles are that a page's script then finds."""
    if not _may_show_more(trace):
        return False
    for source in skill.plan.sources:
        page = trace.page(source.hops[-1].fetch)
        for records in (reading.extractor for reading in source.readings):
            scopes = records.locator.nodes(page, page.root)[:1] if isinstance(records, Records) else []
            if any(isinstance(scope, Element) and _MENUS & regions_of(page, scope) for scope in scopes):
                return True
    return False


def _sign_of_more(skill: Skill, trace: Trace) -> Sign | None:
    """The plainest, of the lists that seem to have one page and that no browser has tried."""
    if skill.plan.route is not None:
        return None
    signs: set[Sign | None] = set()
    for source in skill.plan.sources:
        page = trace.page(source.hops[-1].fetch)
        if not has_scripts(page):
            continue
        for reading in source.readings:
            if isinstance(reading.extractor, Records) and not (reading.pages and reading.pages.size):
                signs.add(sign_of_scripted_more(page, reading.extractor))
    return next((sign for sign in get_args(Sign) if sign in signs), None)
