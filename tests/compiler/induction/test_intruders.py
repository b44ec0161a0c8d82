"""Things that join a page in the markup of its data, and lists that stop early."""

import pytest
from learning import Learned

ROWS = [
    ("Tide clock", "$42.50"),
    ("Brass bell", "$18.25"),
    ("Rope fender", "$7.75"),
    ("Chart case", "$61.00"),
]
RECORDS = [{"name": name, "price": price} for name, price in ROWS]


def card(name, price, classes="card", more=""):
    return f'<li class="{classes}"><h3>{name}</h3><span class="cost">{price}</span>{more}</li>'


def shelf(rows=ROWS, first="", heading="<h1>All goods</h1>"):
    return f'{heading}<ul class="shelf">{first}{"".join(card(*row) for row in rows)}</ul>'


def table(*more):
    rows = "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in [*ROWS, *more])
    return f"<table><thead><tr><th>Item</th><th>Price</th></tr></thead><tbody>{rows}</tbody></table>"


def item(price="$349.00", name="Tide clock", more=""):
    return f'<section class="item"><h1>{name}</h1><p class="cost">{price}</p>{more}</section>'


@pytest.fixture(scope="module")
def many():
    return Learned(shelf(), RECORDS)


@pytest.fixture(scope="module")
def one():
    return Learned(item(), {"name": "Tide clock", "price": 349})


@pytest.mark.parametrize(
    "later",
    [
        shelf(first=card("Loans", "$1.00", "card card--ad")),
        shelf(first=card("Loans", "$1.00", more="<em>Sponsorizzato</em>")),
        shelf(first='<li class="card"><h3>Advertisement</h3></li>'),
        shelf() + f'<div class="mobile-only">{shelf(heading="")}</div>',
        shelf() + f"<section>{shelf(ROWS[:2], heading='<h2>You may also like</h2>')}</section>",
    ],
)
def test_what_only_has_a_records_markup_is_flagged_until_the_script_names_it(many, later):
    assert many.gives_once_healed(later) == RECORDS


def test_a_sliders_clone_is_hidden(many):
    assert many.gives(shelf(first=card(*ROWS[-1], "card slick-cloned"))) == RECORDS


def test_equal_records_in_one_list_stay(many):
    assert many.gives(shelf(ROWS * 2)) == RECORDS * 2
    assert many.gives(shelf() + shelf(heading="<h2>Tuesday</h2>")) == RECORDS * 2


def test_a_group_that_may_be_suggestions_is_flagged_and_not_dropped(many):
    assert (
        many.on(shelf() + f"<div>{shelf(ROWS[:1], heading='<h2>Recommended</h2>')}</div>").reason
        == "odd-records"
    )


def test_what_react_streams_in_hidden_is_shown(one):
    assert one.gives(f'<div hidden id="S:1">{item()}</div>') == {"name": "Tide clock", "price": 349}


def test_an_advertisement_on_the_learned_page_stays_only_if_it_is_an_example():
    page, advert = shelf(first=card("Loans", "$1.00", "card sponsored")), {"name": "Loans", "price": "$1.00"}
    assert Learned(page, RECORDS).gives(page) == RECORDS
    assert Learned(page, [advert, *RECORDS]).gives(page) == [advert, *RECORDS]


def test_a_total_and_a_repeated_header_are_no_records_but_a_firm_called_total_is():
    learned = Learned(table(), RECORDS)
    assert learned.gives_once_healed(table(("Total", "$129.50"))) == RECORDS
    assert learned.gives_once_healed(table(("<b>Total</b>", "$99.00"))) == RECORDS
    assert learned.gives_once_healed(table(("Item", "Price"), ROWS[0])) == [*RECORDS, RECORDS[0]]
    assert learned.gives(table(("Total", "$1.89")))[-1] == {"name": "Total", "price": "$1.89"}


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (shelf(heading="<h1>Oops</h1><h2>Try these instead</h2>"), "gone"),
        (shelf() + "<p>We could not load more goods.</p>", "down"),
        (shelf() + "<b>Fatal error</b>: Out of memory in list.php on line 12", "down"),
        (shelf() + "<p>Sign in to see the other 40</p>", "logged-out"),
        (shelf([(name, "Log in for prices") for name, _ in ROWS]), "logged-out"),
        (shelf([(name, "Loading…") for name, _ in ROWS]), "down"),
        (shelf([(price, name) for name, price in ROWS]), "changed"),
        ("<h1>Bitte bestätigen Sie, dass Sie kein Roboter sind</h1>", "bot-check"),
    ],
)
def test_a_list_that_reads_well_and_is_not_the_list_is_told_apart(many, later, reason):
    assert many.on(later).reason == reason


@pytest.mark.parametrize("claim", ["<h1>Goods ({})</h1>", "<p>We found <b>{}</b> gifts</p>", "<p>全{}件</p>"])
def test_a_count_of_things_of_any_name_is_a_total(claim):
    learned = Learned(shelf(heading=claim.format(4)), RECORDS)
    assert learned.on(shelf(heading=claim.format(9))).reason == "incomplete"
    assert learned.gives(shelf(ROWS[:2], heading=claim.format(2))) == RECORDS[:2]


def test_a_figure_that_only_equals_the_count_is_no_total():
    beside = "<p>4 stars</p><p>Delivery in 4 days</p>"
    assert Learned(shelf(heading=beside), RECORDS).gives(shelf(ROWS[:2], heading=beside)) == RECORDS[:2]


def test_data_with_fewer_records_than_it_claims_is_partial_unless_it_is_one_page_of_several():
    learned = Learned({"total": 4, "items": RECORDS}, RECORDS)
    assert learned.on({"total": 9, "items": RECORDS}).reason == "incomplete"
    assert learned.gives({"total": 9, "page": 1, "items": RECORDS}) == RECORDS
    assert learned.on({"total": 0, "items": [], "message": "Please log in"}).reason == "logged-out"


def test_an_optional_price_that_has_moved_is_stale_and_one_that_is_absent_is_not():
    rows = [("Fog horn", ""), *ROWS]
    learned = Learned(shelf(rows), [{"name": "Fog horn", "price": None}, *RECORDS])
    assert learned.on(shelf().replace("cost", "x7")).status == "stale"
    assert learned.gives(shelf(rows[:1])) == [{"name": "Fog horn", "price": None}]


@pytest.mark.parametrize(
    "later",
    [
        item("$3<span hidden>7</span>49.00"),
        item(name='Tide clock<span style="position:absolute;left:-9999px"> best buy</span>'),
        item(name='Tide clock<span style="font-size:0"> best buy</span>'),
        item("500 g from $349"),
        item("$349 per pack of 12"),
        item("Pack of 6: $349"),
        item("$349.00 Save 12%"),
    ],
)
def test_a_page_keeps_its_own_values_among_others(one, later):
    assert one.gives(later) == {"name": "Tide clock", "price": 349}


def test_a_baskets_price_is_flagged_until_the_script_names_the_basket(one):
    later = '<div class="minicart"><p class="cost">$0.00</p></div>' + item()
    assert 'leave_out("the basket", ".minicart *")' in one.excluding(later)
    assert one.gives_once_healed(later) == {"name": "Tide clock", "price": 349}


@pytest.mark.parametrize(
    "later",
    [
        '<div class="banner"><h1>Winter sale</h1><p class="cost">$5.00</p></div>' + item(),
        item(more=f"<ul>{card('Spare key', '$3.00')}</ul>"),
    ],
)
def test_a_run_does_not_choose_among_several_prices(one, later):
    assert "several values" in one.on(later).problems[0]


def test_the_only_price_on_a_page_is_not_taken_from_another_things_card(one):
    assert one.on(shelf(ROWS[1:2], heading="<h1>Tide clock</h1><p>Discontinued.</p>")).status == "stale"


@pytest.mark.parametrize("caption", ["Delivery", "Was", "<b>Versand:</b>"])
def test_a_price_that_a_word_before_it_calls_another_one_is_flagged(one, caption):
    assert one.on(f'<h1>Tide clock</h1><p>{caption} <span class="cost">$4.90</span></p>').status == "stale"


def test_records_that_are_folded_away_among_the_others_are_read(many):
    folded = f"<details><summary>More</summary>{card(*ROWS[0])}</details>"
    assert many.gives(shelf(ROWS[1:], first=folded)) == RECORDS


def test_a_price_that_was_learned_on_a_card_is_read():
    learned = Learned(shelf(ROWS[:1]), {"price": 42.5})
    assert learned.gives(shelf(ROWS[1:2])) == {"price": 18.25}


def test_unlabelled_amounts_that_swap_are_flagged():
    facts = '<p class="facts"><span>{}</span> <span>{}</span></p>'.format
    learned = Learned(item(more=facts("349 g", "40 cm")), {"weight": "349 g"})
    assert learned.gives(item(more=facts("1.2 kg", "45 cm"))) == {"weight": "1.2 kg"}
    assert learned.on(item(more=facts("45 cm", "354 g"))).status == "stale"


def variants(*codes):
    prices = {"T-S": 10.5, "T-M": 12.5, "T-L": 15.5, "B-1": 7.5}
    return {"variants": [{"sku": code, "price": prices[code]} for code in codes]}


def test_a_variant_is_followed_by_its_code():
    first, second = (Learned(variants("T-S", "T-M", "T-L"), {"price": price}) for price in (10.5, 12.5))
    assert first.gives(variants("T-L", "T-S", "T-M")) == {"price": 10.5}
    assert first.gives(variants("B-1")) == {"price": 7.5}
    assert second.gives(variants("T-L", "T-S", "T-M")) == {"price": 12.5}
    assert second.on(variants("T-S", "T-L")).status == "stale"


def test_the_first_of_a_list_that_has_an_order_stays_the_first():
    releases = [{"id": 8, "size": 20.5}, {"id": 7, "size": 19.5}]
    learned = Learned({"releases": releases}, {"size": 20.5})
    assert learned.gives({"releases": [{"id": 9, "size": 21.5}, *releases]}) == {"size": 21.5}


@pytest.mark.parametrize(
    ("before", "after", "value"),
    [("Rs. 349", "Rs. 1,349", 1349), ("349 reviews", "1,204 reviews", 1204), ("▲ 349", "▼ 12", None)],
)
def test_a_number_is_read_by_what_stands_beside_it(before, after, value):
    learned = Learned(item(before).replace("<html lang", "<html"), {"figure": 349})
    assert learned.on(item(after)).data == (value and {"figure": value})
