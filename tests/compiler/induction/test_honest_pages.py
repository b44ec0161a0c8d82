"""Ordinary data that resembles what the rules leave out, rewrite or flag."""

import html

import pytest
from learning import Learned, declaring, page

FIRMS = [
    {"name": "Shell", "city": "London", "staff": "12"},
    {"name": "Eni", "city": None, "staff": "30"},
    {"name": "Repsol", "city": "Madrid", "staff": "7"},
    {"name": "Orlen", "city": "Plock", "staff": "9"},
]


def firm(name, city=None):
    return {"name": name, "city": city, "staff": "5"}


def table(rows, last=""):
    cells = ("".join(f"<td>{value or ''}</td>" for value in row.values()) for row in rows)
    body = "".join(f'<tr class="{last * (n == len(rows))}">{each}</tr>' for n, each in enumerate(cells, 1))
    return f"<table><thead><tr><th>Name<th>City<th>Staff</thead><tbody>{body}</tbody></table>"


@pytest.fixture(scope="module")
def firms():
    return Learned(table(FIRMS), FIRMS)


@pytest.mark.parametrize(
    "odd", [firm("Total Wine"), firm("Sum 41"), firm("Total", "Paris"), firm("AD"), firm("No orders")]
)
@pytest.mark.parametrize("last", ["last", "promo"])
def test_a_record_may_be_named_like_a_total_an_advertisement_or_a_notice(firms, odd, last):
    for rows in ([*FIRMS, odd], [odd, *FIRMS]):
        assert firms.gives(table(rows, last)) == rows


def test_a_total_with_more_words_is_left_out_if_it_adds_up_or_is_marked(firms):
    total = {"name": "Total staff", "city": None, "staff": "58"}
    assert firms.gives_once_healed(table([*FIRMS, total])) == FIRMS
    assert firms.gives_once_healed(table([*FIRMS, {**total, "staff": "99"}], "totals")) == FIRMS


def bands(*names):
    return [{"name": name, "url": f"https://shop.example/band/{name.lower()}"} for name in names]


def links(rows):
    return (
        "<ul class=bands>" + "".join('<li><a href="{url}">{name}</a>'.format(**row) for row in rows) + "</ul>"
    )


def test_a_link_called_archive_is_a_record_if_its_address_is_like_the_others():
    first, later = bands("Blur", "Cream", "Doves"), bands("Archive", "Blur", "Cream", "Next")
    learned = Learned(links(first), first)
    assert learned.gives(links(later)) == later
    assert learned.gives_once_healed(links([*first, {"name": "Archive", "url": "/band/?year=2020"}])) == first


def test_a_heading_that_says_try_these_may_head_records():
    first, more = bands("Blur", "Cream", "Doves"), bands("Elbow", "Foals")
    groups = "<section><h2>{}</h2>{}</section><section><h2>{}</h2>{}</section>".format
    learned = Learned(groups("March", links(first), "April", links(more)), first + more)
    assert learned.gives(groups("March", links(first), "Try these new bands", links(more))) == first + more


def shelf(*prices):
    return "".join(
        f"<div class=card><h3>Oar {n}</h3><b class=price>{p}</b></div>" for n, p in enumerate(prices)
    )


@pytest.fixture(scope="module")
def oars():
    prices = ("$1.00", "$2.50", "$4.00")
    return Learned(shelf(*prices), [{"name": f"Oar {n}", "price": price} for n, price in enumerate(prices)])


@pytest.mark.parametrize("price", ["Sold out", "Free"])
def test_everything_may_be_sold_out_or_free(oars, price):
    assert [row["price"] for row in oars.gives(shelf(*[price] * 3))] == [price] * 3


@pytest.mark.parametrize(
    "words", ["Your wish list is empty", "Keine Bewertungen vorhanden", "Aucun avis disponible", "No documents needed"]
)  # fmt: skip
def test_a_redesigned_list_is_not_empty_because_something_else_is(oars, words):
    assert oars.on(f"<p>Oar $1.00</p><p>{words}</p>").status == "stale"


@pytest.mark.parametrize("text", ["Using <br> in cells", "The <img alt> rule", "List<String> in R&D; a tour"])
def test_a_declared_text_may_speak_of_markup(text):
    learned = Learned(declaring("Article", headline="A tutorial"), {"title": "A tutorial"})
    for spelled in (text, html.escape(text)):
        assert learned.gives(declaring("Article", headline=spelled)) == {"title": text}


def test_a_declared_code_keeps_its_zeros_and_a_small_price_its_digits():
    def product(sku, price):
        return declaring("Product", sku=sku, offers={"price": price})

    learned = Learned(product("123.4567", 0.25), {"sku": "123.4567", "price": 0.25})
    assert learned.gives(product("100.2000", 4.2e-10)) == {"sku": "100.2000", "price": 4.2e-10}


@pytest.mark.parametrize(
    "other", [{"referenceQuantity": {"value": 1}}, {"@type": "DeliveryChargeSpecification"}]
)
def test_the_price_of_a_kilo_or_of_delivery_is_not_the_offers(other):
    learned = Learned(declaring("Product", offers={"price": 2.5}), {"price": 2.5})
    assert learned.gives(declaring("Product", offers={"priceSpecification": {"price": 3}})) == {"price": 3}
    assert (
        learned.on(declaring("Product", offers={"priceSpecification": {"price": 3, **other}})).status
        == "stale"
    )


@pytest.mark.parametrize("text", ["Ships in 3 days", "Save 20%", "$1.2M", "-$5.00"])
def test_other_figures_in_a_prices_place_are_no_amount(text):
    priced = "<h1>Oar</h1><p class=price>{}</p>".format
    learned = Learned(priced("$12.00"), {"price": "12.00"})
    assert learned.on(priced(text)).status == "stale"
    assert learned.gives(priced("2 $15")) == {"price": "15"}


@pytest.mark.parametrize(
    "box", ["<aside>{}</aside>", "<form class=cart>{}</form>", "<div class=promo>{}</div>", "<div><h3>Large</h3>{}</div>"]
)  # fmt: skip
def test_a_price_further_down_does_not_stand_in_for_the_one_under_the_heading(box):
    price = "<span class=price>{}</span>".format
    learned = Learned(f"<h1>Oar</h1><div>{price('$12.00')}</div>", {"price": 12})
    assert (
        learned.on(f"<h1>Oar</h1>{box.format(price('$9.00'))}<p>Gift wrap {price('$3.00')}").status == "stale"
    )


def test_a_product_may_be_called_deposit():
    product = "<h1>{}</h1><span class=price>$12.00</span>".format
    assert Learned(product("Oar"), {"price": 12}).gives(product("Deposit")) == {"price": 12}


def test_a_picture_of_a_blanket_is_no_stand_in():
    picture = '<h1>Shop</h1><img class="main" src="/grey.gif" {}>'.format
    learned = Learned(picture('data-src="/oar.jpg"'), {"photo": "https://shop.example/oar.jpg"})
    assert learned.gives(picture('data-src="/blanket.jpg"')) == {"photo": "https://shop.example/blanket.jpg"}
    assert learned.on(picture("")).status == "stale"


def test_a_remark_in_brackets_may_make_another_heading():
    section = "<h2>{}</h2><ul><li>{}<li>Rope</ul><h2>Links</h2><ul><li>Share</ul>".format
    learned = Learned(section("Features (included)", "Oars"), {"features": ["Oars", "Rope"]})
    assert learned.on(section("Features (not included)", "Sail")).status == "stale"


@pytest.mark.parametrize(
    "items", [["Research and Development", "Austin, TX"], ["1,5 l water", "Salt", "Salt"]]
)
def test_the_items_of_a_list_that_had_one_are_not_split_as_names(items):
    def listed(items):
        return "<ul class=tags>" + "".join(f"<li>{item}" for item in items) + "</ul>"

    assert Learned(listed(["Jazz"]), {"tags": ["Jazz"]}).gives(listed(items)) == {"tags": items}


def on_sale(sale, usual):
    return {"product": {"price": usual, "salePrice": sale}}


@pytest.mark.parametrize("none", [0, "0.00"])
def test_a_sale_price_of_zero_is_no_sale(none):
    assert Learned(on_sale(12.5, 20), {"price": 12.5}).gives(on_sale(none, 30)) == {"price": 30}


def test_a_field_that_names_one_of_the_prices_does_not_take_the_other():
    assert Learned(on_sale(None, 20), {"list_price": 20}).on(on_sale(15, 30)).status == "stale"
    assert Learned(on_sale(12, 20), {"sale_price": 12}).on(on_sale(None, 30)).status == "stale"


def test_another_size_does_not_stand_in_for_one_that_is_gone():
    sizes = [{"sku": "S", "price": 10.5}, {"sku": "M", "price": 12.5}, {"sku": "L", "price": 15.5}]
    assert Learned({"variants": sizes}, {"price": 10.5}).on({"variants": sizes[1:]}).status == "stale"


def test_a_header_that_is_turned_around_is_another():
    learned = Learned(table(FIRMS).replace("Staff", "USD to EUR"), FIRMS)
    assert learned.on(table(FIRMS).replace("Staff", "EUR to USD")).status == "stale"


@pytest.mark.parametrize("text", ["Use &nbsp; in a <td> cell", "If a<b, write &amp;", "Q&A; see ?a=1&copy=3"])
def test_a_meta_tag_may_speak_of_markup(text):
    def described(text):
        return page("<p>Welcome</p>", f'<meta name="description" content="{html.escape(text)}">')

    assert Learned(described("A tutorial."), {"about": "A tutorial."}).gives(described(text)) == {
        "about": text
    }


def test_a_story_that_has_a_caption_is_not_one():
    texts = [f"{start} " + "and so it went on " * 9 + "until night." for start in ("One", "Two", "Three")]
    story = (
        "<article><h1>Pier</h1><div class=body>"
        + "".join(f"<p>{text}" for text in texts)
        + "</div></article>"
    )
    assert Learned(story, {"text": texts}).gives(story.replace("<article", "<article class=has-caption")) == {
        "text": texts
    }


def test_a_model_number_is_no_price_that_has_moved():
    rows = [{"name": f"Oar {n}", "price": price} for n, price in enumerate(["$1.00", None, "$4.00"])]
    learned = Learned(shelf("$1.00", "", "$4.00"), rows)
    assert learned.gives(shelf("").replace("Oar 0", "BMW 320")) == [{"name": "BMW 320", "price": None}]


def test_a_price_among_thousands_of_others_is_flagged():
    learned = Learned("<h1>Oar</h1><b class=price>$12.00</b>", {"price": 12})
    assert learned.on(f"<h1>Oar</h1>{shelf(*(f'${n}.00' for n in range(2000)))}").status == "stale"


@pytest.mark.parametrize(
    ("first", "value", "later"), [("Blur - Parklife", "Blur", "Hits 1990–1999"), ("Brand Heron", "Heron", "brandless")]
)  # fmt: skip
def test_a_range_of_years_or_a_longer_word_is_no_marker(first, value, later):
    line = "<h1>Shop</h1><p class=line>{}</p>".format
    assert Learned(line(first), {"maker": value}).on(line(later)).status == "stale"


def shows(heading, *days):
    items = (
        f"<li><span class=day>{day}</span> <span class=name>Show {name}x</span>"
        for name, day in zip("ABC", days, strict=True)
    )
    return f"<h2>{heading}</h2><ul>{''.join(items)}</ul>"


def test_a_day_that_lies_past_its_headings_month_or_year_is_flagged():
    rows = [
        {"date": f"2026-03-{day}", "name": f"Show {name}x"}
        for name, day in zip("ABC", (24, 25, 28), strict=True)
    ]
    by_month = Learned(shows("March 2026", "Tue 24", "Wed 25", "Sat 28"), rows)
    assert by_month.on(shows("March 2026", "Mon 30", "Tue 31", "Wed 1")).reason == "odd-records"
    by_year = Learned(shows("Season 2026", "March 24", "March 25", "March 28"), rows)
    assert by_year.on(shows("Season 2026/27", "November 28", "December 14", "January 19")).status == "stale"


def test_a_group_that_someone_else_might_like_is_not_dropped(oars):
    groups = f"<section><h2>Oars</h2>{shelf('$1.00', '$2.00')}</section><section><h2>Gifts dad might like</h2><div>{shelf('$3.00')}</div></section>"
    assert oars.on(groups).reason == "odd-records"


@pytest.mark.parametrize("words", ["<h2>Reviews ({})</h2>", "<p>{} colours available</p>"])
def test_a_count_below_the_list_that_equals_its_length_by_chance_is_no_total(words):
    rows, listed = (
        [{"name": f"Oar {n}", "price": f"${n + 1}.00"} for n in range(3)],
        shelf("$1.00", "$2.00", "$3.00"),
    )
    assert Learned(listed + words.format(3), rows).gives(listed + words.format(5)) == rows


def test_what_is_in_stock_from_a_later_day_is_not_in_stock():
    stock = "<h1>Oar</h1><p class=stock>{}</p>".format
    assert Learned(stock("In stock"), {"in_stock": True}).gives(stock("In stock (from 3 May)")) == {
        "in_stock": None
    }


def test_a_count_of_ratings_does_not_stand_in_for_the_rating():
    def table(header, values):
        rows = "".join(
            f"<tr><td>{name}<td>{value}" for name, value in zip(("Oar", "Sail", "Mast"), values, strict=True)
        )
        return f"<table><tr><th>Name<th>{header}{rows}</table>"

    learned = Learned(
        table("Rating", (4.5, 3.5, 5)), [{"name": "Oar", "rating": 4.5}, {"name": "Sail", "rating": 3.5}]
    )
    assert learned.on(table("Ratings", (120, 31, 7))).status == "stale"
