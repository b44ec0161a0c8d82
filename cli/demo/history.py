"""The demo's skills and monitors, with a made-up month of runs that ends at what the shop shows now."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from ...explorer import Given, learn
from ...runtime import Outcome
from ...runtime.lexicon.time_units import DAY
from ...scheduler import Monitor, Store, add_run, heal_now, pause, run_now, watch
from ...scheduler.times import seconds_in
from .shop import Shop, link_of

_DAYS = 30
_KETTLE, _SKILLET, _TEAPOT, _APRON = "Copper kettle", "Cast iron skillet", "Stoneware teapot", "Linen apron"
# So many days ago, the price was this share of today's. None: it was not on sale yet.
_EARLIER: dict[str, dict[float, float | None]] = {
    _KETTLE: {0.6: 1.085, 5: 1.14, 9: 0.855, 13: 1.14, 22: 1.085},
    "Oak chopping board": {9: 0.8, 13: 1.0, 25: 0.95},
    _APRON: {0.6: 1.2, 17: 1.1},
    _SKILLET: {3: 1.23, 9: 0.93, 13: 1.23},
    _TEAPOT: {7: 1.11, 20: None},
}


def make_up_history(shop: Shop, store: Store, folder: Path) -> None:
    """The skills are really learned. The classes' page is then redesigned, so their heal is real too."""
    _learn_skills(shop, folder)

    def watched(name: str, skill: str, every: str, data: Callable[[float], Any], **more: Any) -> None:
        watch(store, Monitor(folder / skill, name, every=every, allowed=[shop.url], **more))
        _add_runs(store, name, seconds_in(every), data, more.get("params", {}).get("url", shop.url))

    watched("kitchenware", "catalogue", "12h", lambda days: _catalogue(shop, days), approve=True)
    for name, every, when in (
        (_KETTLE, "12h", ["price drops 5%", "stock < 3"]), (_SKILLET, "1d", ["price < 60"]), (_APRON, "1d", []),
        ("Oak chopping board", "1d", []),
    ):  # fmt: skip
        params = {"url": urljoin(shop.url, link_of(name))}
        watched(
            _slug(name),
            "product",
            every,
            lambda days, n=name: _product(shop, n, days),
            when=when,
            params=params,
        )
    watched(
        "cookery-classes",
        "classes",
        "1d",
        lambda days: _classes(shop, days),
        approve=True,
        when=["seats < 3"],
    )

    pause(store, _slug(_APRON))
    shop.down.add(link_of("Oak chopping board"))
    add_run(store, "oak-chopping-board", _down(urljoin(shop.url, link_of("Oak chopping board"))))
    shop.has_timetable = True
    run_now(store, "cookery-classes")
    heal_now(store, "cookery-classes")


def _learn_skills(shop: Shop, folder: Path) -> None:
    examples = {
        "catalogue": [
            Given(shop.url, [{"name": _KETTLE, "price": shop.prices[_KETTLE], "url": link_of(_KETTLE)}])
        ],
        "product": [Given(urljoin(shop.url, link_of(n)), _product(shop, n, 0)) for n in (_KETTLE, _SKILLET)],
        "classes": [Given(f"{shop.url}classes", _classes(shop, 0)[:2])],
    }
    for name, given in examples.items():
        learn(given).write(folder / name)


def _add_runs(store: Store, name: str, every: float, data: Callable[[float], Any], url: str) -> None:
    chance, now = random.Random(name), time.time()
    count, offset = int(_DAYS * DAY / every), chance.uniform(0.02, 0.2) * every
    for back in reversed(range(count)):
        ago = back * every + offset
        outcome = Outcome(data=data(ago / DAY), requests=2, seconds=chance.uniform(0.04, 0.16))
        add_run(store, name, _down(url) if 10.5 < ago / DAY < 11.4 else outcome, at=now - ago)


def _down(url: str) -> Outcome:
    problem = f"{url} answered HTTP 503: the site is down or busy. Try again later."
    return Outcome("partial", "down", problems=[problem], requests=1, seconds=3.1)


def _price(shop: Shop, name: str, days: float) -> float | None:
    share = [1.0, *(share for ago, share in _EARLIER[name].items() if ago < days)][-1]
    return shop.prices[name] if share == 1 else share and round(shop.prices[name] * share) - 0.1


def _catalogue(shop: Shop, days: float) -> list[dict[str, Any]]:
    prices = {name: _price(shop, name, days) for name in shop.prices}
    return [{"name": n, "price": p, "url": urljoin(shop.url, link_of(n))} for n, p in prices.items() if p]


def _product(shop: Shop, name: str, days: float) -> dict[str, Any]:
    """The stock sells down, and is filled up every eighteen days."""
    return {
        "name": name,
        "price": _price(shop, name, days),
        "stock": shop.stock[name] + int(days % 18 / 3) * 2,
    }


def _classes(shop: Shop, days: float) -> list[dict[str, Any]]:
    """The fuller a class is, the faster it has filled."""
    return [
        {"title": title, "seats": left + int(days * (14 - left) / _DAYS)}
        for title, left in shop.seats.items()
    ]


def _slug(name: str) -> str:
    return link_of(name).rpartition("/")[2]
