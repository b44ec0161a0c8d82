"""The list pages on wellworn's own libraries, with no checks at all: `pages FILE`, then a shop's selectors."""

import sys

import orjson
import pycurl
import turbohtml

JOB, START, RECORD, LINK, PRICE, RATING, MAKER = sys.argv[1:]

with open(START) as file:  # noqa: PTH123
    urls = file.read().split()[:0:-1]
origin, multi, live = urls[0].rpartition("/")[0], pycurl.CurlMulti(), {}
while urls or live:
    while urls and len(live) < 16:
        handle = pycurl.Curl()
        live[handle] = parts = []
        handle.setopt(pycurl.URL, urls.pop())
        handle.setopt(pycurl.WRITEFUNCTION, parts.append)
        multi.add_handle(handle)
    multi.perform()
    for handle in (done := multi.info_read()[1]):
        multi.remove_handle(handle)
        for card in turbohtml.parse(b"".join(live.pop(handle)), positions=False).select(RECORD):
            link = card.select_one(LINK).attr("href")
            row = {
                "name": card.select_one(LINK).text,
                "url": link if "://" in link else origin + link,
                "price": float(card.select_one(PRICE).text[1:].replace(",", "")),
                "rating": float(card.select_one(RATING).text),
                "maker": card.select_one(MAKER).text,
            }
            sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
    if not done:
        multi.select(0.01)
