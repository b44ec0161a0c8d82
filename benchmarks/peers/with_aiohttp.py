"""The two jobs on aiohttp and selectolax: `pages FILE` or `crawl URL`, then a shop's selectors."""

import asyncio
import sys
from pathlib import Path
from urllib.parse import urljoin

import aiohttp
import orjson
from selectolax.lexbor import LexborHTMLParser

Row = dict[str, object]
JOB, START, RECORD, LINK, PRICE, RATING, MAKER = sys.argv[1:]


async def parsed(session: aiohttp.ClientSession, url: str) -> LexborHTMLParser:
    async with session.get(url) as response:
        return LexborHTMLParser(await response.read())


def records(page: LexborHTMLParser, url: str) -> list[Row]:
    return [
        {
            "name": card.css_first(LINK).text(),
            "url": urljoin(url, card.css_first(LINK).attributes["href"]),
            "price": float(card.css_first(PRICE).text()[1:].replace(",", "")),
            "rating": float(card.css_first(RATING).text()),
            "maker": card.css_first(MAKER).text(),
        }
        for card in page.css(RECORD)
    ]


def write(row: Row) -> None:
    sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))


async def main(job: str, start: str) -> None:
    async def listed(url: str) -> None:
        for row in records(await parsed(session, url), url):
            write(row)

    async def detailed(row: Row) -> None:
        write(row | {"sku": (await parsed(session, str(row["url"]))).css_first(".sku").text()})

    async def crawled(url: str) -> None:
        page = await parsed(session, url)
        onward = [crawled(urljoin(url, link.attributes["href"])) for link in page.css("a[rel=next]")]
        await asyncio.gather(*onward, *map(detailed, records(page, url)))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=16)) as session:
        if job == "crawl":
            await crawled(start)
        else:
            await asyncio.gather(*map(listed, Path(start).read_text().split()[1:]))


asyncio.run(main(JOB, START))
