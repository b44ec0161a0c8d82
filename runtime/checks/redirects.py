"""Whether a redirect leads to the page that was asked for, or to another thing."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from ..addresses import is_of_a_visit, taken_apart, without_page
from ..document import Document, Element, regions_of
from ..fetch import Request
from ..identity import names_an_id
from .baseline import Baseline
from .error_pages import error_from_body, error_from_title
from .finding import Finding
from .structure import digest

_LOCALE = r"/[a-z]{2}([-_][A-Za-z]{2})?"
_HOME = rf"({_LOCALE})?/?((index|home|default)(\.\w+)?)?"
_LONG_NUMBER = 5  # digits, from which a number in the middle of a slug is no size, model or year


def check_redirect(asked: str, page: Document, baselines: Iterable[Baseline] = ()) -> Iterator[Finding]:
    """The finding that an address redirects to another thing: an error page such as a login, or else it is gone."""
    if (
        not leads_elsewhere(asked, page.url)
        or _is_named_by(asked, page)
        or _has_moved(asked, page, baselines)
    ):
        return
    if (error := error_from_title(page) or error_from_body(page)) and error.kind != "gone":
        yield error
    else:
        message = f"{page.request.url} redirects to {page.url}, which seems to be another page."
        yield Finding("gone", f"{message} If it is the right one, give that address.")


def sent_home(request: Request, landed: str) -> Finding | None:
    """The finding that a request was redirected to the home page, which is how many sites say that a page is gone."""
    if (asked := request.url) == landed or request.method != "GET" or request.actions:
        return None
    before, after = urlsplit(asked), urlsplit(landed)
    if re.fullmatch(_HOME, after.path) and not after.query and not re.fullmatch(_HOME, before.path):
        return Finding("gone", f"{asked} redirects to the home page, so it is gone.")
    return None


def leads_elsewhere(asked: str, landed: str) -> bool:
    """Whether a redirect dropped what tells the page from others: its id, or else its path's last segment."""
    if asked == landed:
        return False
    (path, query), (new_path, new_query) = _parts(asked), _parts(landed)
    kept = _words_of(new_path, new_query)
    if ids := _ids_in(query):
        return kept.isdisjoint(ids)
    if not path:
        return False
    if kept.issuperset(_words(path[-1])) or path[-1] in kept:
        # But /item/123/reviews is not /item/124/reviews.
        pairs = zip(reversed(path), reversed(new_path), strict=False)
        return any(old not in kept and re.fullmatch(r"\d{3,} \d+", f"{old} {new}") for old, new in pairs)
    own = _id_in(path[-1])
    before = path[-2] if len(path) > 1 and not path[-1].isdecimal() and _is_id_segment(path[:-1]) else None
    return kept.isdisjoint([own, before, *re.findall(r"\d{3,}", own or "")])


def _words_of(path: list[str], query: dict[str, str]) -> set[str]:
    """The words and values of an address, and the long numbers inside them."""
    words = {word for segment in path for word in _words(segment)} | set(query.values())
    return words | {number for word in words for number in re.findall(r"\d{3,}", word)}


def _is_named_by(url: str, page: Document) -> bool:
    """Whether an address has no id, and the page's heading has the words that it ends in."""
    if page.kind != "html" or _has_id(url):
        return False
    root: Element = page.root
    heading = next(filter(None, map(root.select_one, ("h1", "h2", "title"))), None)
    names = {word for segment in _parts(url)[0][-1:] for word in _words(segment)}
    return heading is not None and names <= set(_words(heading.text.casefold()))


def _has_moved(asked: str, page: Document, baselines: Iterable[Baseline]) -> bool:
    """Whether the page has the title and heading that were learned at this address.

    A page above it, a search or another id's page may have them too, on a site that gives all the same.
    """
    (path, query), (new_path, new_query) = _parts(asked), _parts(page.url)
    is_above = path[: len(new_path)] == new_path
    if is_above or new_query.keys() - query.keys() or (_has_id(asked) and _has_id(page.url)):
        return False
    title = title_at(asked, page)
    return any(title in baseline.titles for baseline in baselines)


def title_at(url: str, page: Document) -> str | None:
    """The digest of an address with a page's title and heading. None if the only heading is the site's."""
    if page.kind != "html":
        return None
    headings = [each for each in page.root.select("h1") if "header" not in regions_of(page, each)]
    if not headings or not page.text(headings[0]):
        return None
    texts = [each.text.split() for each in (*page.root.select("head > title"), *headings)]
    path, query = _parts(url)
    return digest(ascii([path, sorted(query.items()), texts]))


def _has_id(url: str) -> bool:
    path, query = _parts(url)
    return any(map(_id_in, path[-2:])) or bool(_ids_in(query))


def _ids_in(query: dict[str, str]) -> list[str]:
    return [value for key, value in query.items() if names_an_id(key) and not is_of_a_visit(key)]


def _parts(url: str) -> tuple[list[str], dict[str, str]]:
    """The path's segments and the query, without what only says which page of a list it is, or which language."""
    if re.fullmatch(_HOME, urlsplit(url).path):
        return [], {key: value.casefold() for key, value in parse_qsl(urlsplit(url).query)}
    path, query = without_page(urlsplit(url).path), taken_apart(url)[2]
    segments = [segment for segment in unquote(path).casefold().split("/") if _words(segment)]
    return segments, {key: value.casefold() for key, value in query}


def _words(segment: str) -> list[str]:
    return re.findall(r"[^\W_]+", segment)


def _id_in(segment: str) -> str | None:
    words = _words(segment)
    numbered = (
        word
        for word in reversed(words)
        if re.search(r"\d", word) and (word in (words[0], words[-1]) or len(word) >= _LONG_NUMBER)
    )
    return max(numbered, key=len, default=None)


def _is_id_segment(path: list[str]) -> bool:
    """Whether a path ends in an id, and not in a date or a version, which many pages share."""
    dated = re.search(r"(?:\A|/)(?:(?:19|20)\d\d(?:/\d\d?){0,2}|v\d+)\Z", "/".join(path))
    return _id_in(path[-1]) == path[-1] and not dated
