"""JSON whose records are its keys, or stand in one of its strings."""

import json

import pytest
from learning import Learned

BEFORE = {"Copper kettle": 20.25, "Oak stool": 57.5, "Linen lamp": 33.75, "Clay jug": 12.4}
AFTER = {"Tin & pail": 8.15, "Oak stool": 59.1, "Clay jug": 12.4}


def records(prices):
    return [{"name": name, "price": price} for name, price in prices.items()]


def cards(prices):
    return [f'<div class="hit"><h3>{name}</h3><b>${price:.2f}</b></div>' for name, price in prices.items()]


def rows(prices):
    return "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in prices.items())


SHAPES = {
    "keys and values": lambda prices: {"shop": "Ferry Lane", "prices": prices},
    "objects under keys": lambda prices: {
        name: {"price": price, "unit": "each"} for name, price in prices.items()
    },
    "json in a string": lambda prices: {"d": json.dumps(records(prices))},
    "json in each record": lambda prices: [
        {"name": name, "more": json.dumps({"price": price})} for name, price in prices.items()
    ],
    "html in a string": lambda prices: {"ok": True, "html": "".join(cards(prices))},
    "html in a list of strings": lambda prices: {"items": cards(prices)},
    "rows with no table": lambda prices: {"rows": rows(prices)},
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_list_is_learned_and_replayed(shape):
    learned = Learned(shape(BEFORE), records(BEFORE)[:2])
    assert learned.data == records(BEFORE)
    assert learned.gives(shape(AFTER)) == records(AFTER)
    assert learned.gives(shape({})) == []
    assert learned.on({"version": 2}).status != "ok"


def test_a_value_in_a_strings_html_is_read_by_its_label():
    def page(**facts):
        terms = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in facts.items())
        return {"ok": True, "html": f"<h1>Lamp</h1><dl>{terms}</dl>"}

    learned = Learned(page(Price="$12.50", Weight="3 kg"), {"name": "Lamp", "price": 12.5})
    assert learned.gives(page(Postage="$4.00", Weight="3 kg", Price="$14.00")) == {
        "name": "Lamp",
        "price": 14,
    }
