"""The pages in Chromium, four tabs of one context at a time, each read as soon as it has a record: `pages FILE`."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import orjson
from playwright.async_api import async_playwright

READ = """cards => cards.map(card => ({
  name: card.querySelector("h2").textContent,
  url: card.querySelector("h2 a").href,
  price: card.querySelector(".price").textContent.replace(/[$,]/g, ""),
  rating: card.querySelector(".rating").textContent,
  maker: card.querySelector(".maker").textContent,
}))"""


async def main(urls: list[str]) -> None:
    async def listed() -> None:
        page = await context.new_page()
        while urls:
            await page.goto(urls.pop())
            await page.locator("li.product").first.wait_for()
            for row in await page.locator("li.product").evaluate_all(READ):
                row |= {"price": float(row["price"]), "rating": float(row["rating"])}
                sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))

    async with async_playwright() as playwright:
        program = shutil.which(os.environ.get("WELLWORN_BROWSER") or "chromium")
        options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        context = await (
            await playwright.chromium.launch(executable_path=program, args=options)
        ).new_context()
        await asyncio.gather(*(listed() for _ in urls[:4]))


asyncio.run(main(Path(sys.argv[2]).read_text().split()[1:]))
