"""A market stall on loopback, a skill for it, and a receiver of alerts."""

import json
import time

from loopback import Reply

GOODS = [
    {"name": "Copper kettle", "price": 950.0},
    {"name": "Iron pan", "price": 40.5},
    {"name": "Oak board", "price": 18.25},
    {"name": "Stone jar", "price": 7.75},
]

SCRIPT = """
from wellworn.runtime import Field, Records, Run, css, number, workflow

GOODS = Records(css("li.good"), name=Field(css(".name")), price=Field(css(".price"), read=number()))


@workflow
def collect(run: Run, url: str = {url!r}) -> object:
    return [row for page in run.pages(run.get(url), next=css("a.next")) for row in GOODS.on(page)]
"""
ROW = {"type": "object", "properties": {"name": {"type": "string"}, "price": {"type": "number"}}}


def listing(goods=GOODS, after=""):
    items = (
        f'<li class="good"><a class="name">{g["name"]}</a> <b class="price">{g["price"]:.2f}</b></li>'
        for g in goods
    )
    return f"<!doctype html><title>Stall</title><main><h1>Goods</h1><ul>{''.join(items)}</ul>{after}</main>"


def with_odd_prices(goods=GOODS):
    """The listing, with words in place of the pan's price, and two figures in place of the jar's."""
    return listing(goods).replace("40.50", "Ask us").replace("7.75", "5.00 or 7.00")


def redesigned(goods=GOODS):
    rows = "".join(f"<tr><td>{g['name']}</td><td>{g['price']:.2f}</td></tr>" for g in goods)
    table = f"<table><thead><tr><th>Name</th><th>Price</th></tr></thead><tbody>{rows}</tbody></table>"
    return f"<!doctype html><title>Stall</title><main><h1>Goods</h1>{table}</main>"


def priced(price):
    """The goods, with the kettle at this price."""
    return [GOODS[0] | {"price": price}, *GOODS[1:]]


def write_skill(folder, url, script=SCRIPT, schema=None):
    folder.mkdir(exist_ok=True)
    (folder / "schema.json").write_text(
        json.dumps({"type": "array", "items": ROW} if schema is None else schema)
    )
    (folder / "workflow.py").write_text(script.format(url=url))
    return folder


def doing(statement):
    """A script that does this after it has its page."""
    return SCRIPT.replace("    return [row", f"    run.get(url)\n    {statement}\n    return [row")


class Inbox:
    """What Apprise's json:// posts to. While `status` is not 200, nothing arrives."""

    def __init__(self, site):
        self.site, self.alerts, self.status = site, [], 200
        self.url = f"json://127.0.0.1:{site.port}/hook/s3cr3t-t0ken"
        site["/hook/s3cr3t-t0ken"] = self._receive

    def _receive(self, request):
        if (status := self.status) == 200:
            self.alerts.append(request.json)
        return Reply(status=status)

    @property
    def titles(self):
        return [alert["title"] for alert in self.alerts]

    @property
    def text(self):
        return "\n".join(f"{alert['title']}\n{alert['message']}" for alert in self.alerts)


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.03)
    return value


class Arrivals:
    """A route that notes when each request came."""

    def __init__(self):
        self.times = []

    def __call__(self, request):
        self.times.append(time.monotonic())
        return listing()

    def most_within(self, seconds):
        return max(sum(0 <= other - first < seconds for other in self.times) for first in self.times)


def limited_to(rate):
    return SCRIPT.replace("@workflow", f"@workflow(rate={rate!r})")


class Gauge:
    """A slow route that notes the most requests that it had at once."""

    def __init__(self, seconds):
        self.seconds, self.most, self._now = seconds, 0, []

    def __call__(self, request):
        self._now.append(None)
        self.most = max(self.most, len(self._now))
        time.sleep(self.seconds)
        self._now.pop()
        return listing()
