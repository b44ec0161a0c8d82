"""A record gains a price, which may be what there is to pay."""

import pytest
from learning import Learned

ROWS = [
    {"name": name, "price": price}
    for name, price in [("Oak stool", 41.5), ("Elm bench", 80.25), ("Ash shelf", 33.75), ("Yew chest", 95.1)]
]


def listed(second="$80.25", beside=""):
    cards = (
        f'<li class="item"><h2>{row["name"]}</h2><p class="price">{second}</p>{beside}</li>'
        if place == 1
        else f'<li class="item"><h2>{row["name"]}</h2><p class="price">${row["price"]:.2f}</p></li>'
        for place, row in enumerate(ROWS)
    )
    return f"<ul>{''.join(cards)}</ul>"


@pytest.fixture(scope="module")
def learned():
    return Learned(listed(), ROWS[:3])


def test_a_price_that_is_struck_out_is_no_rival(learned):
    assert learned.gives(listed("<del>$99.00</del> $80.25")) == ROWS


@pytest.mark.parametrize("former", ["", "<del>$99.00</del>", "<del><s>$99.00</s></del>"])
def test_a_lower_price_withholds_the_record_whatever_else_is_struck_out(learned, former):
    outcome = learned.on(listed(f"{former} $80.25", '<p class="offer">$70.00</p>'))
    assert outcome.data == [ROWS[0], *ROWS[2:]]
    assert "second price" in outcome.withheld[0].why


def test_another_plans_price_is_no_rival():
    def plans(**prices):
        cells = "".join(f"<td>${price}" for price in prices.values())
        return f"<table><tr><th>{''.join(f'<th>{name}' for name in prices)}<tr><td>Price{cells}</table>"

    learned = Learned(plans(Team=12, Business=40), {"team_price": 12})
    assert learned.gives(plans(Starter=5, Team=15, Business=40)) == {"team_price": 15}
