"""The ways in which a list goes on to its next page. Each gives the next request, or None at the end."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from urllib.parse import urldefrag, urlsplit

from ..document import Document, Element
from ..fetch import Request, origin_of
from ..locators import Css, ElementLocator, Locator
from ..outcome import Partial, Stale
from ..requests import submission, value_in, with_value
from .controls import is_disabled, next_numbers, says_next
from .leads import Lead, Proof, any_links, links_on, nearest_first, plain_links, request_like
from .neighbourhood import is_at_the_list
from .next_link import next_url, signs_of_more
from .page import Page

_BUTTONS = Css('button:not([type=button]), input[type=submit], a[href*="__doPostBack"]', within="form")


@dataclass(frozen=True)
class NextLink:
    """The link that `locator` finds; where it finds none, a link that plainly leads on in the same list."""

    locator: Locator | None = None

    def after(self, page: Page) -> Request | None:
        return next((lead.request for lead in self.leads(page)), None)

    def leads(self, page: Page) -> Iterator[Lead]:
        """The requests to try, the likeliest first."""
        located = _located(self.locator, page) if self.locator else []
        if any(url == urldefrag(page.url).url for _, url in located[:1]):
            return
        yield from nearest_first(page, chain(located, plain_links(page, links_on(page))))
        if self.locator and not located and page.kind == "json" and next_url(page) is None:
            _check_the_end(page, self.locator)


def _located(locator: Locator, page: Page) -> list[tuple[Element | None, str]]:
    """The addresses that the locator finds, each with its link if that is an element."""
    found: list[tuple[Element | None, object]]
    if isinstance(locator, ElementLocator) and not locator.attr and page.kind == "html":
        found = [
            (link, link.attr("href")) for link in locator.nodes(page, page.root) if not is_disabled(link)
        ]
    else:
        found = [(None, address) for address in locator.find(page, page.root)]
    urls = ((link, page.absolute(address.strip())) for link, address in found if isinstance(address, str))
    return [(link, urldefrag(url).url) for link, url in urls if origin_of(url)]


@dataclass(frozen=True)
class NextClick:
    """A control that a browser clicks, until it is gone or disabled."""

    selector: str
    _: KW_ONLY
    text: str | None = None
    frame: str | None = None

    def after(self, page: Page) -> Request | None:
        from ..fetch.actions import Click

        found = Css(self.selector).nodes(page, page.root)
        controls = [c for c in found if self.text in (None, " ".join(c.text.split()))]
        if not controls or is_disabled(controls[0]):
            return None
        click = Click(self.selector, text=self.text, frame=self.frame)
        return replace(page.request, actions=(*page.request.actions, click))


@dataclass(frozen=True)
class NextButton:
    """A form's button, or an ASP.NET postback link. It is pressed only while it is marked as leading on."""

    selector: str

    def after(self, page: Page) -> Request | None:
        return _pressed(
            page, Css(self.selector).nodes(page, page.root) or pressable(page, len(page.listing.seen))
        )


@dataclass(frozen=True)
class AnyNext:
    """Whatever link or button leads to more of the list. The page that a doubtful one leads to must show that.

    With `scripted`, a sign that scrolling or a button would load more is stale.
    """

    _: KW_ONLY
    scripted: bool = False

    def after(self, page: Page) -> Request | None:
        return next((lead.request for lead in self.leads(page)), None)

    def leads(self, page: Page, *, decoys: bool = False) -> Iterator[Lead]:
        """The requests to try, the likeliest first. `decoys` keeps to links whose address names a page."""
        yield from any_links(page, decoys=decoys)
        if not decoys:
            buttons = [each for each in pressable(page, len(page.listing.seen)) if is_at_the_list(page, each)]
            if request := _pressed(page, buttons):
                yield Lead(request, Proof.SAME_TITLE)


def _pressed(page: Page, controls: list[Element]) -> Request | None:
    """The request that the first of these controls sends, of those that lead on."""
    if page.request.via != "http":
        return None
    for control in _leading_on(page, controls, len(page.listing.seen)):
        if (form := control.closest("form")) and not is_disabled(control):
            if call := re.search(r"__doPostBack\('([^']*)','([^']*)'", control.attr("href") or ""):
                return submission(page, form, {"__EVENTTARGET": call[1], "__EVENTARGUMENT": call[2]})
            if control.tag != "a":
                return submission(page, form, {}, control)
    return None


def _leading_on(page: Document, controls: list[Element], pages_read: int) -> list[Element]:
    numbered = next_numbers(page) if controls else []
    argument = f"'Page${max(1, pages_read) + 1}'"  # as an ASP.NET grid names its pages
    return [c for c in controls if c in numbered or argument in (c.attr("href") or "") or says_next(c)]


def pressable(page: Document, pages_read: int = 1) -> list[Element]:
    """The buttons that lead on in a list: not those of a form that people fill in, such as a checkout."""
    if page.kind != "html" or page.root.select_one("form") is None:
        return []
    personal = "textarea, input:is([type=password], [type=email], [type=file], [type=tel], [required])"
    found = _leading_on(page, _BUTTONS.nodes(page, page.root), pages_read)
    return [button for button in found if (form := button.closest("form")) and not form.select_one(personal)]


@dataclass(frozen=True)
class PageNumber:
    """Counts the parameter `name` up from `first`, until a page is empty. A full page has `size` records.

    Where the number is in the path, `name` is how the second page's path ends, such as "/page/2/".
    """

    name: str
    _: KW_ONLY
    first: int = 1
    size: int | None = None

    def after(self, page: Page) -> Request:
        if not self.name.startswith("/"):
            return _counted_up(page, self.name, self.first, 1)
        parts = urlsplit(page.url)
        before, _, after = self.name.rpartition("2")
        ending = rf"{re.escape(before)}(\d+){re.escape(after.rstrip('/'))}/?\Z"
        if now := re.search(ending, parts.path):
            path = f"{parts.path[: now.start()]}{before}{int(now[1]) + 1}{after}"
        else:
            path = parts.path.rstrip("/") + self.name
        return request_like(page, parts._replace(path=path, fragment="").geturl())


@dataclass(frozen=True)
class Offset:
    """Moves the parameter `name` on by each page's records, until a page is empty."""

    name: str
    _: KW_ONLY
    size: int | None = None

    def after(self, page: Page) -> Request:
        return _counted_up(page, self.name, 0, page.listing.latest)


def _counted_up(page: Page, name: str, first: int, step: int) -> Request:
    now = value_in(page.request, name)
    if now is not None and not str(now).isdecimal():
        raise Stale(f"The page parameter {name} is {now!r} in {page.request.url}, which is no number.")
    return with_value(page.request, name, (first if now is None else int(str(now))) + step)


@dataclass(frozen=True)
class Cursor:
    """Sends what `locator` finds as the parameter `name`, until it finds nothing or `more` says false."""

    name: str
    locator: Locator
    _: KW_ONLY
    more: Locator | None = None

    def after(self, page: Page) -> Request | None:
        more = self.more.find(page, page.root) if self.more else []
        tokens = [token for token in self.locator.find(page, page.root) if token is not False]
        if more == [True] and not tokens:
            raise Stale(f"{page.url} says that there is more, and has no cursor (tried {self.locator}).")
        if more and str(more[-1]).lower() in ("false", "0"):
            return None
        if not tokens:
            return _check_the_end(page, self.locator)
        request = with_value(page.request, self.name, tokens[-1])
        if request == page.request and more == [True]:
            raise Partial(
                f"{page.url} says that there is more, and gives its own cursor again.", "incomplete"
            )
        return request


def _check_the_end(page: Page, locator: Locator) -> None:
    """Raises `Stale` if a first page with no way on has a sign of more, as when a site renames its cursor."""
    if page.listing.latest and page.listing.latest == page.listing.records and (signs := signs_of_more(page)):
        raise Stale(
            f"{page.url} goes on, by its {min(signs)}, and the next page was not found (tried {locator})."
        )


Paging = NextLink | AnyNext | NextButton | NextClick | PageNumber | Offset | Cursor
