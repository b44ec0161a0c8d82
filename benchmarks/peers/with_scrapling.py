"""The list pages on Scrapling's plain HTTP session: `pages FILE`, then a shop's selectors."""

import asyncio
import logging
import sys
from pathlib import Path

import orjson
from scrapling.fetchers import FetcherSession

JOB, START, RECORD, LINK, PRICE, RATING, MAKER = sys.argv[1:]


async def main(urls: list[str]) -> None:
    logging.getLogger("scrapling").setLevel(logging.ERROR)
    slots = asyncio.Semaphore(16)

    async def listed(url: str) -> None:
        async with slots:
            page = await session.get(url)
        for card in page.css(RECORD):
            row = {
                "name": str(card.css(f"{LINK}::text").get()),
                "url": page.urljoin(card.css(f"{LINK}::attr(href)").get()),
                "price": float(card.css(PRICE)[0].get_all_text(separator="")[1:].replace(",", "")),
                "rating": float(card.css(f"{RATING}::text").get()),
                "maker": str(card.css(f"{MAKER}::text").get()),
            }
            sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))

    async with FetcherSession(stealthy_headers=False) as session:
        await asyncio.gather(*map(listed, urls))


asyncio.run(main(Path(START).read_text().split()[1:]))
