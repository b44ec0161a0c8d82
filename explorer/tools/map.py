"""The `map` tool: a site's addresses, from Firecrawl, or from its sitemaps and its links."""

import re
from contextlib import suppress
from typing import ClassVar
from urllib.parse import unquote, urljoin

from pydantic import Field

from ...compiler import Found
from ...runtime import Failure, Page
from ...runtime.fetch import Request
from .addresses import site_of, urls_in
from .context import ToolContext
from .excerpts import stems_of
from .fetching import suits_firecrawl
from .markdown import text_for
from .scrape import failure_text
from .tool import Arguments
from .untrusted_text import as_untrusted, quoted_url

_SHOWN = 50
_SITEMAPS = 10
_FROM_FIRECRAWL = 1_000


class _Arguments(Arguments):
    url: str
    query: str = Field("", description="Words in the addresses that you want.")


class Map:
    name: ClassVar[str] = "map"
    description: ClassVar[str] = "List a site's addresses, to find a page that is not linked."
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context

    def __call__(self, arguments: _Arguments) -> str:
        context, url, query = self._context, arguments.url.strip(), arguments.query.strip()
        context.addresses.check(url)
        urls, notes, provider = list[str](), list[str](), "firecrawl"
        if suits_firecrawl(context.recorder, url):
            context.addresses.check_text(query)
            try:
                urls = [hit.url for hit in context.recorder.firecrawl().map(url, query, _FROM_FIRECRAWL)]
            except Failure as failure:
                context.tell(str(failure))
        try:
            if not urls:
                provider, (urls, notes) = "site", self._from_the_site(url)
        except Failure as failure:
            return failure_text(failure)
        urls = list(dict.fromkeys(filter(site_of, urls)))
        best = _about(urls, query)
        if query and not best:
            notes.append("None has the query's words.")
        best = (best or sorted(urls, key=lambda found: found.rstrip("/").count("/")))[:_SHOWN]
        context.trace.append(Found(query=f"{url} {query}".strip(), provider=provider, urls=best))
        context.addresses.found(best)
        cut = f" These are {len(best)}; a query picks others." if len(best) < len(urls) else ""
        return "\n".join(
            [f"{len(urls):,} addresses.{cut}", as_untrusted("\n".join(map(quoted_url, best))), *notes]
        )

    def _from_the_site(self, url: str) -> tuple[list[str], list[str]]:
        robots = self._fetched(urljoin(url, "/robots.txt"))
        named = re.findall(rb"(?im)^\s*sitemap\s*:\s*(\S+)", robots.response.body) if robots else []
        maps = [urljoin(url, name.decode(errors="replace")) for name in named or [b"/sitemap.xml"]]
        urls, filled = list[str](), list[str]()
        for place, address in enumerate(maps):  # An index adds to it.
            if place == _SITEMAPS:
                return urls, [f"Only {_SITEMAPS} of the site's {len(maps)} sitemaps were read."]
            inner, pages = self._listed_in(address)
            maps += [found for found in inner if found not in maps]
            urls += pages
            if pages:
                filled.append(address)
        if urls:
            self._context.addresses.found(filled)
            return urls, [
                f"They are listed in {', '.join(map(quoted_url, filled[:3]))}, which extract can read."
            ]
        self._context.shown[number := self._context.page(url)] = None
        page = self._context.trace.page(number)
        links = [link for link in urls_in(text_for(page)) if site_of(link) == site_of(page.url)]
        return links, ["The site has no sitemap, so these are the page's links."]

    def _listed_in(self, sitemap: str) -> tuple[list[str], list[str]]:
        """Its further sitemaps, and its pages."""
        with suppress(Failure):
            if (page := self._fetched(sitemap)) and page.kind == "xml":
                inner, pages = (page.root.select(f"{holder} > loc") for holder in ("sitemap", "url"))
                return [loc.text.strip() for loc in inner], [loc.text.strip() for loc in pages]
        return [], []

    def _fetched(self, url: str) -> Page | None:
        """Not as the agent's own fetch, or a sitemap would pass for the list that its records came from."""
        trace = self._context.trace
        with suppress(Failure):
            if (number := trace.number_of(Request(url))) is None or not trace.fetches[number].ok:
                number = self._context.recorder.open(Request(url), source="compiler")
            return trace.page(number)
        return None


def _about(urls: list[str], query: str) -> list[str]:
    words = stems_of(query)
    scores = {url: sum(word in unquote(url).casefold() for word in words) for url in urls if words}
    return sorted(filter(scores.get, scores), key=lambda url: (-scores[url], len(url)))
