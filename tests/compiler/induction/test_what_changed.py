"""What a site does next: data is read, and anything else is told apart, never read wrongly."""

import json

import pytest
from learning import URL, Learned, page


def item(price="$349.00", markup=None, name="Tide clock", more=""):
    data = {"@type": "Product", "name": name, "offers": {"price": markup}}
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>' if markup else ""
    return f'<section class="item"><h1>{name}</h1><p class="price">{price}</p>{more}{script}</section>'


ROWS = [("Tide clock", 42.5), ("Brass bell", 18.25), ("Rope fender", 7.75), ("Chart case", 61.0)]


def shelf(rows=ROWS, total=None, extra=""):
    cards = "".join(f'<li class="card"><h3>{n}</h3><span class="cost">${p:.2f}</span></li>' for n, p in rows)
    return f'<h1>All goods</h1><p class="count">{len(rows) if total is None else total} results</p><ul class="shelf">{cards}{extra}</ul>'


def records(rows):
    return [{"name": name, "price": price} for name, price in rows]


@pytest.fixture(scope="module")
def one():
    return Learned(item(markup="349.00"), {"name": "Tide clock", "price": 349})


@pytest.fixture(scope="module")
def plain():
    return Learned(item(), {"name": "Tide clock", "price": 349})


@pytest.fixture(scope="module")
def many():
    return Learned(shelf(), records(ROWS[:2]))


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("$698.50", 698.5),
        ("$1,349.00", 1349),
        ("$0.99", 0.99),
        ("Now $309.00", 309),
        ("<del>$349.00</del> <ins>$309.00</ins>", 309),
        ("$309.00 <s>$349.00</s>", 309),
        ('<span style="text-decoration: line-through">$349.00</span> $309.00', 309),
        ('<span class="price--old">$349.00</span><span class="now">$309.00</span>', 309),
        ('<span class="was-price">Was $349.00</span> $309.00', 309),
        ('<span style="display:none">$1.00</span>$309.00', 309),
        ("<span hidden>$1.00</span>$309.00", 309),
        ('<span class="sr-only">Price</span> $309.00', 309),
        ('<span class="sr-only">$309.00</span><span aria-hidden="true">$309.00</span>', 309),
    ],
)
def test_a_new_price_is_data(plain, shown, price):
    assert plain.gives(item(shown))["price"] == price


def test_a_class_that_the_style_sheet_strikes_out_is_not_the_price(plain):
    later = page(
        item('<span class="x7">$349.00</span> $309.00'), "<style>.x7{text-decoration:line-through}</style>"
    )
    assert plain.gives(later)["price"] == 309


def test_markup_that_lags_behind_a_sale_is_overruled(one):
    assert one.gives(item("<del>$349.00</del> <ins>$289.00</ins>", markup="349.00"))["price"] == 289


@pytest.mark.parametrize(
    "later",
    [
        item("$289.00", markup="349.00"),
        item("<del>$349.00</del>", markup="349.00", more='<p class="deal">$289.00</p>'),
    ],
)
def test_markup_that_the_page_does_not_bear_out_is_flagged(one, later):
    assert one.on(later).status == "stale"


@pytest.mark.parametrize(
    "shown",
    [
        "$349.00 $309.00",
        "$309 - $349",
        "349,00 €",
        "€349.00",
        "$1.349,00",
        "$3.4k",
        "($349.00)",
        "Save 10%",
    ],
)
def test_a_price_in_another_format_is_flagged(plain, shown):
    assert plain.on(item(shown)).status == "stale"


@pytest.mark.parametrize("shown", ["Save $40.00", "$29.00/month", "$40.00 off"])
def test_a_figure_that_says_it_is_something_else_is_flagged(plain, shown):
    assert plain.on(item(shown)).status == "stale"


def test_two_prices_in_a_text_field_are_flagged():
    learned = Learned(item(), {"price": "$349.00"})
    assert learned.gives(item("Sold out")) == {"price": "Sold out"}
    assert learned.on(item("$349.00 $309.00")).status == "stale"


def test_a_lost_locator_is_drift_while_a_witness_stands(one):
    outcome = one.on(item("$355.00", markup="355.00").replace('class="price"', 'class="amount"'))
    assert (outcome.status, outcome.data["price"]) == ("ok", 355)
    assert "price" in outcome.drift[0]


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        ("<h1>Just a moment...</h1>", "bot-check"),
        ('<p>One more step</p><div class="cf-turnstile"></div>', "bot-check"),
        ("<h1>Too many requests</h1>", "rate-limited"),
        ("<h1>We'll be back soon</h1>", "down"),
        ("<p>The shop is down for maintenance.</p>", "down"),
        ('<h1>Welcome back</h1><form><input name="u"><input type="password"></form>', "logged-out"),
        (page(shelf())[:-120], "cut-short"),
        ("<h1>Page not found</h1>", "gone"),
        (shelf().replace("All goods", "This page is no longer available"), "gone"),
        (shelf().replace("card", "tile").replace("shelf", "wall").replace("li", "div"), "changed"),
        ('<h1>All goods</h1><ul class="shelf"></ul><script src="/app.js"></script>', "changed"),
        (shelf(total=9), "incomplete"),
        (shelf(total=5, extra='<li class="hero"><h2>Fog horn</h2><b>$80.00</b></li>'), "odd-records"),
    ],
)
def test_a_page_that_is_not_the_list_is_told_apart(many, later, reason):
    outcome = many.on(later)
    assert (outcome.reason, outcome.exit_code) == (reason, 2 if reason in ("changed", "gone") else 1)
    assert URL in outcome.problems[0]


def test_a_redirect_to_the_home_page_is_gone(plain):
    assert plain.on(item(name="Today's offer"), url="https://shop.example/").reason == "gone"


@pytest.mark.parametrize(
    ("later", "rows"),
    [
        (shelf([]), []),
        ("<h1>All goods</h1><p>No products were found.</p>", []),
        (shelf(ROWS[3:]), ROWS[3:]),
        ('<div class="banner"><h3>Spring sale</h3><span>Save $5.00</span></div>' + shelf(), ROWS),
        (shelf(extra='<li class="promo"><h3>Join us</h3><p>Get $5.00 off</p></li>'), ROWS),
        (
            shelf(extra='<li class="card" hidden><h3>{{name}}</h3><span class="cost">{{cost}}</span></li>'),
            ROWS,
        ),
        (shelf().replace('"card"', '"card card--new"', 1), ROWS),
        (shelf().replace("<h3>", '<span class="badge">New</span><h3>', 1), ROWS),
        (shelf([("Slow Down", 9.5), ("Not Found", 3.5)]), [("Slow Down", 9.5), ("Not Found", 3.5)]),
    ],
)
def test_a_list_that_only_has_other_data_is_read(many, later, rows):
    assert many.gives(later) == records(rows)


def test_a_product_may_be_named_like_an_error_page(plain):
    assert plain.gives(item(name="Slow Down"))["name"] == "Slow Down"


def table(*columns):
    head = "".join(f"<th>{name}" for name, _ in columns)
    body = "".join("<tr>" + "".join(f"<td>{cells[n]}" for _, cells in columns) for n in range(3))
    return f"<table><thead><tr>{head}</thead>{body}</table>"


def test_a_column_is_followed_by_its_header():
    name, cost, stock = ("Item", ["Bell", "Horn", "Lamp"]), ("Cost", [18, 80, 35]), ("Stock", [4, 2, 9])
    learned = Learned(table(name, cost, stock), [{"name": "Bell", "cost": 18}, {"name": "Horn", "cost": 80}])
    assert learned.gives(table(stock, name, ("Weight", [1, 2, 3]), cost)) == learned.data
    assert learned.on(table(name, stock)).status == "stale"


@pytest.mark.parametrize(
    "pair", ["<tr><th>{}<td>{}</tr>", "<div>{}:</div><div>{}</div>", "<b>{}:</b> {}<br>"]
)
def test_a_label_is_followed_and_an_empty_value_does_not_slip(pair):
    def facts(**values):
        content = "".join(pair.format(*fact) for fact in values.items())
        return f"<table>{content}</table>" if "<tr>" in pair else f"<div>{content}</div>"

    learned = Learned(facts(Colour="Grey", Weight="349 g", Size="Large"), {"weight": "349 g"})
    assert learned.gives(facts(Origin="Wales", Size="Small", Colour="Red", Weight="12 g")) == {
        "weight": "12 g"
    }
    assert learned.on(facts(Colour="Grey", Weight="", Size="Large")).status == "stale"


def test_an_optional_field_that_every_record_loses_is_stale():
    def shop(count, mark):
        notes = (f'<i class="{mark}">Ships in {n} days</i>' * (n != 3) for n in range(2, count + 2))
        return "".join(
            f'<div class="card"><h3>Cleat no. {n}</h3>{note}</div>' for n, note in enumerate(notes)
        )

    learned = Learned(
        shop(9, "note"),
        [{"name": "Cleat no. 0", "note": "Ships in 2 days"}, {"name": "Cleat no. 1", "note": None}],
    )
    assert learned.on(shop(9, "remark").replace("<i", "<u").replace("</i", "</u")).status == "stale"


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("Was $349.00 Now $309.00", 309),
        ('$309.00 <span class="badge">Save $40.00</span>', 309),
        ("-11% $309.00 <small>RRP $349.00</small>", 309),
        ('<del>$349.00</del><span class="screen-reader-text">Original price was: $349.00.</span><ins>$309.00</ins><span class="screen-reader-text">Current price is: $309.00.</span>', 309),
        ("$12<small>50</small>", 12.5),
    ],
)  # fmt: skip
def test_the_price_is_told_from_the_figures_beside_it(plain, shown, price):
    assert plain.gives(item(shown))["price"] == price


@pytest.mark.parametrize(
    "shown", ["2 for $120.00", "4 payments of $20.00", "$80.00 CAD", "$66.67 excl. VAT", "$1.990"]
)
def test_a_price_on_other_terms_is_flagged(plain, shown):
    assert plain.on(item(shown)).status == "stale"


def test_a_figure_that_only_equals_the_value_does_not_stand_in_for_it():
    learned = Learned({"price": 40.0, "compare_at_price": 40.0}, {"price": 40})
    assert learned.gives({"price": 30.0, "compare_at_price": 40.0}) == {"price": 30}
    assert learned.on({"cost": 30.0, "compare_at_price": 40.0}).status == "stale"


@pytest.mark.parametrize(
    "words", ["Something went wrong. No products could be loaded.", "No products to show. Please log in."]
)
def test_an_error_that_mentions_no_results_is_no_empty_list(many, words):
    assert many.on(f"<h1>All goods</h1><p>{words}</p>").status == "partial"


@pytest.mark.parametrize("flag", [{"ok": False}, {"errors": [{"message": "upstream"}]}, {"timed_out": True}])
def test_json_that_says_it_failed_is_partial(flag):
    learned = Learned({"items": records(ROWS)}, records(ROWS[:2]))
    assert learned.gives({"items": [], "errors": []}) == []
    assert learned.on({"items": records(ROWS[:1])} | flag).status == "partial"


def test_suggestions_after_no_results_are_an_empty_list(many):
    assert many.gives_once_healed(shelf(total=0).replace("<ul", "<h2>You may also like</h2><ul")) == []


@pytest.mark.parametrize(("later", "value"), [("<button>Sold out", False), ("<button disabled>Add to cart", False), ("<button>Add to cart", True)])  # fmt: skip
def test_stock_is_read_from_the_button_and_not_from_a_badge_that_is_always_there(later, value):
    def shop(button):
        return f'<h1>Tide clock</h1><span class="badge-sold-out">Sold out</span><form class="buy">{button}</button></form>'

    assert Learned(shop("<button>Add to cart"), {"available": True}).gives(shop(later)) == {
        "available": value
    }


def test_an_added_sibling_does_not_shift_fields_that_only_have_a_position():
    def jobs(badge=""):
        pairs = [("Ironco", "Gdansk"), ("Acme", "Leeds"), ("Borealis", "Oslo")]
        return "".join(
            f'<p class="job">{badge * (n == 1)}<span>{a}</span> <span>{b}</span></p>'
            for n, (a, b) in enumerate(pairs)
        )

    learned = Learned(jobs(), [{"firm": "Ironco", "city": "Gdansk"}])
    assert learned.on(jobs("<span>Urgent</span>")).reason == "odd-records"


def test_a_shortened_name_is_read_from_its_witness():
    def shop(last):
        names = [("Emma", "Emma"), ("Ulysses", "Ulysses"), last]
        return "".join(
            f'<div class="book"><h3><a href="/b" title="{full}">{shown}</a></h3></div>'
            for full, shown in names
        )

    learned = Learned(shop(("Dracula", "Dracula")), [{"title": "Emma"}, {"title": "Ulysses"}])
    assert learned.gives(shop(("A Light in the Attic", "A Light in...")))[-1] == {
        "title": "A Light in the Attic"
    }


def test_one_cell_is_followed_by_its_row():
    learned = Learned(table(("Item", ["Bell", "Horn", "Lamp"]), ("Cost", [18, 80, 35])), {"cost": 80})
    assert learned.gives(table(("Item", ["Horn", "Lamp", "Bell"]), ("Cost", [85, 35, 18]))) == {"cost": 85}


def test_a_cut_is_made_at_the_templates_words_and_not_at_the_examples():
    books = [("Emma", "Jane Austen"), ("Moby Dick", "Herman Melville"), ("Dracula", "Bram Stoker")]
    shop = "<ul>" + "".join(f"<li>{title} by {author}</li>" for title, author in books) + "</ul>"
    learned = Learned(shop, [{"title": "Emma", "author": "Jane Austen"}])
    assert learned.data == [{"title": title, "author": author} for title, author in books]


def test_markup_alone_never_gives_the_struck_out_price():
    learned = Learned(item("", markup="349.00"), {"price": 349})
    assert learned.gives(item("<s>$399.00</s>", markup="349.00")) == {"price": 349}
    assert learned.on(item("<s>$349.00</s> $299.00", markup="349.00")).status == "stale"


def test_a_price_that_a_sale_beside_it_replaces_is_flagged(plain, many):
    assert plain.on(item(more='<p class="special">$299.00</p>')).status == "stale"
    assert many.on(shelf().replace("</li>", "<b>Now $5.00</b></li>", 1)).reason == "odd-records"
    assert plain.gives(item(more='<p class="sale-note">Save $20.00</p>'))["price"] == 349


def test_a_price_that_was_learned_beside_a_sale_price_is_read():
    learned = Learned(item(more='<p class="sale">$299.00</p>'), {"usual": 349})
    assert learned.gives(item("$359.00", more='<p class="sale">$289.00</p>')) == {"usual": 359}


def test_a_suggested_products_price_is_not_the_gone_ones(plain):
    later = '<h1>Tide clock</h1><aside><h2>You may like</h2><p class="price">$48.25</p></aside>'
    assert plain.on(later).status == "stale"
