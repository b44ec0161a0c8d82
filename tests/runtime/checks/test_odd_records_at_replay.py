"""Second prices, and records of another kind than the learned ones."""

import pytest
from learning import Learned

OARS = [("Ash oar", 80), ("Spruce oar", 120), ("Paddle", 45), ("Scull", 310)]
ROWS = [{"name": name, "price": price} for name, price in OARS]
SALES = [
    "<p class=amount>Korábban {old}</p><p class=bargain>{new}</p>",
    "<p class=amount>{old}</p><p class=bargain>Nyt vain {new}</p>",
    "<p class=bargain>{new}</p><p class=amount>{old}</p>",
    "<p class=amount>通常 {old}</p><div><span>特価</span><span>{new}</span></div>",
    "<p class=amount>{old}</p><p class=bargain>{new} (25% off)</p>",
    "<p class=amount>Ennen {old} nyt {new}</p>",
    "<p class=amount>{old}</p><p class=bargain><i>$</i><i>60</i></p>",
]


def priced(price):
    return f"<p class=amount>${price}.00</p>"


def oar(name, price, heading="h3"):
    return f"<section class=oar><{heading}>{name}</{heading}>{price}</section>"


def oars(*more):
    return "".join(oar(name, priced(price)) for name, price in OARS) + "".join(more)


@pytest.fixture(scope="module", params=[80, "$80.00", "80.00"])
def lone(request):
    return Learned(oar("Ash oar", priced(80), "h1"), {"name": "Ash oar", "price": request.param})


@pytest.fixture(scope="module")
def listed():
    return Learned(oars(), ROWS[:3])


@pytest.mark.parametrize("sale", SALES)
def test_a_former_price_is_never_given_whatever_its_words(lone, listed, sale):
    prices = sale.format(old="$80.00", new="$60.00")
    assert lone.on(oar("Ash oar", prices, "h1")).status == "stale"
    outcome = listed.on(oars(oar("Pole", prices)))
    assert (outcome.reason, outcome.data) == ("odd-records", ROWS)


def test_a_former_price_that_was_lower_is_not_given(listed):
    assert (
        listed.on(oars(oar("Pole", "<p class=amount>Korábban $60.00</p><p>$80.00</p>"))).reason
        == "odd-records"
    )


@pytest.mark.parametrize(
    "beside",
    [
        "<p>Korábban $95.00</p>",
        "<s>$95.00</s><p>Säästät $15.00</p>",
        "<p>(€74.00)</p>",
        "<p>Toimitus $4.00</p>",
        "<p>Shipping <b>$19.00</b></p>",
        "<p>or 4 payments of $20.00</p>",
    ],
)
def test_another_amount_that_is_plainly_not_the_price_is_passed_over(lone, listed, beside):
    assert lone.gives(oar("Ash oar", priced(80) + beside, "h1")) == lone.data
    assert listed.gives(oars(oar("Pole", priced(80) + beside)))[-1] == {"name": "Pole", "price": 80}


def test_a_lower_price_that_the_learned_page_had_too_is_known():
    def member(price):
        return oar("Ash oar", f"{priced(price)}<p class=club>Club ${price - 10}.00</p>", "h1")

    assert Learned(member(80), {"price": 80}).gives(member(95)) == {"price": 95}


PORTS = [("Visby", "SE", 412), ("Turku", "FI", 230), ("Riga", "LV", 655), ("Kiel", "DE", 98)]
CALLS = [{"port": port, "calls": calls} for port, _, calls in PORTS]


def ports(last=""):
    rows = "".join(f"<tr><td>{port}<td>{code}<td>{calls}" for port, code, calls in PORTS)
    return f"<table><thead><tr><th>Port<th>Land<th>Calls<tbody>{rows}{last}</table>"


@pytest.fixture(scope="module")
def table():
    return Learned(ports(), CALLS[:3])


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>Yhteensä<td><td>1395",
        "<tr><td><b>合計</b><td><td><b>1395</b>",
        "<tr><td>Port<td>Land<td>Calls",
        "<tr class=sponsored><td>Cheap ferries<td>SE<td>1",
    ],
)
def test_a_row_of_another_kind_is_withheld(table, row):
    outcome = table.on(ports(row))
    assert (outcome.reason, outcome.data, len(outcome.withheld)) == ("odd-records", CALLS, 1)


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>Canillo<td>AD<td>3",
        "<tr><td>Canillo<td><abbr>AD</abbr><td>3",
        "<tr class=new><td>Canillo <span class=badge>New</span><td>AD<td>3",
    ],
)
def test_a_new_badge_or_a_code_that_is_a_word_makes_no_other_kind(table, row):
    assert table.gives(ports(row)) == [*CALLS, {"port": "Canillo", "calls": 3}]


@pytest.mark.parametrize(
    ("classes", "topic"),
    [
        ("sponsored", "<a rel=tag href=/t/x>sponsored</a>"),
        ("tag-advertisement", "<a href=/t/x>Advertisement</a>"),
        ("ads", "<span class=topic>Ads</span>"),
    ],
)
def test_a_topic_that_is_also_a_class_is_no_advertisement(classes, topic):
    def post(name, own, topic):
        return f"<article class='post {own}'><h2>{name}</h2><p>{topic}</p></article>"

    first = "".join(post(port, code.lower(), topic.replace(">sponsored<", f">{code}<").replace(">Advertisement<", f">{code}<").replace(">Ads<", f">{code}<")) for port, code, _ in PORTS)  # fmt: skip
    learned = Learned(first, [{"title": port} for port, _, _ in PORTS[:3]])
    assert learned.gives(first + post("Regatta", classes, topic))[-1] == {"title": "Regatta"}


def test_a_card_that_is_built_otherwise_is_withheld(listed):
    card = "<section class=oar><h3>Join the club</h3><q>Row for less</q><a class=go href=/club>Join</a></section>"
    outcome = listed.on(oars(card))
    assert (outcome.reason, outcome.data, outcome.withheld[0].field) == ("odd-records", ROWS, None)


@pytest.mark.parametrize(("old", "new"), [("80.00", "60.00"), ("80 kr", "60:-")])
def test_a_former_price_is_not_given_where_the_new_one_has_no_currency(old, new):
    learned = Learned(oar("Ash oar", f"<p class=amount>{old}</p>", "h1"), {"price": 80})
    assert learned.on(oar("Ash oar", f"<p class=amount>Ord. {old}</p><b>{new}</b>", "h1")).status == "stale"
    assert learned.gives(oar("Ash oar", f"<p class=amount>Nyt {old}</p>", "h1")) == {"price": 80}


def test_a_count_in_other_words_may_count_something_else():
    stock = "<h1>Ash oar</h1><p class=stock>{}</p>".format
    learned = Learned(stock("Varastossa 41 kappaletta"), {"stock": 41})
    assert learned.gives(stock("Enää 1 kappale")) == {"stock": 1}
    assert learned.on(stock("Saapuu 3 viikon kuluttua")).status == "stale"
