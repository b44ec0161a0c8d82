"""The two jobs as a Scrapy spider: `pages FILE` or `crawl URL`, then a shop's selectors."""

import sys
from collections.abc import Iterator
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import TextResponse

JOB, START, RECORD, LINK, PRICE, RATING, MAKER = sys.argv[1:]


class Goods(Spider):
    name = "goods"
    start_urls = [START] if JOB == "crawl" else Path(START).read_text().split()[1:]

    def parse(self, response: TextResponse) -> Iterator[object]:
        if JOB == "crawl":
            yield from response.follow_all(css="a[rel=next]", priority=1)
        for card in response.css(RECORD):
            row = {
                "name": card.css(f"{LINK}::text").get(),
                "url": response.urljoin(card.css(f"{LINK}::attr(href)").get()),
                "price": float(card.css(PRICE).xpath("string()").get()[1:].replace(",", "")),
                "rating": float(card.css(f"{RATING}::text").get()),
                "maker": card.css(f"{MAKER}::text").get(),
            }
            yield response.follow(row["url"], self.detail, cb_kwargs=row) if JOB == "crawl" else row

    def detail(self, response: TextResponse, **row: object) -> Iterator[object]:
        yield row | {"sku": response.css(".sku::text").get()}


process = CrawlerProcess(
    {
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "FEEDS": {"stdout:": {"format": "jsonlines"}},
        "LOG_LEVEL": "ERROR",
        "REMOTE_CONTROL_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Goods)
process.start()
