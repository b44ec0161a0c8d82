"""From one page, the reading that still holds when the next page's value is of another form."""

import pytest
from learning import Learned, declared, page, response

from wellworn.runtime import Page, under


@pytest.mark.parametrize(
    ("shown", "price"),
    [
        ("1 299,00 kr", "1 299,00"),
        ("1&nbsp;299,00 kr", "1 299,00"),
        ("Was 500,00 kr 449,00 kr", "449,00"),
        ("449,00 kr incl. 25% VAT", "449,00"),
    ],
)
def test_a_price_as_text_keeps_its_thousands_and_leaves_other_figures(shown, price):
    learned = Learned('<h1>Oar</h1><p class="price">349,00 kr</p>', {"price": "349,00"})
    assert learned.gives(f'<h1>Sail</h1><p class="price">{shown}</p>') == {"price": price}


def test_three_capitals_before_a_code_are_no_currency():
    learned = Learned('<h1>Oar</h1><p class="sku">SKU 579695999</p>', {"sku": "579695999"})
    assert learned.gives('<h1>Sail</h1><p class="sku">SKU MK6IW1N4</p>') == {"sku": "MK6IW1N4"}


def test_a_whole_text_is_better_than_words_cut_from_markup():
    def story(kicker, title):
        head = declared({"@type": "NewsArticle", "headline": f"{kicker}: {title}"})
        return page(f'<p>{kicker}</p><div class="top-line">{title}</div>', head)

    learned = Learned(story("Harbour", "The pier is rebuilt"), {"title": "The pier is rebuilt"})
    assert learned.gives(story("Ferries", "A second engine")) == {"title": "A second engine"}


def test_words_after_a_name_are_not_taken_for_the_template():
    def product(maker, system):
        return f'<p class="maker">{maker}</p><dl><dt>System</dt><dd>{system}</dd></dl>'

    learned = Learned(product("Heron", "Heron Deck OS"), {"brand": "Heron"})
    assert learned.gives(product("Osprey", "Open Tide")) == {"brand": "Osprey"}


def test_a_copy_for_sharing_is_not_the_value():
    def story(title, shared):
        return f'<h1>{title}</h1><button data-share-title="{shared}">Share</button>'

    learned = Learned(
        story("Ten walks by the sea", "Ten walks by the sea"), {"title": "Ten walks by the sea"}
    )
    later = story("Five quiet beaches", "Five quiet beaches you must see")
    assert learned.gives(later) == {"title": "Five quiet beaches"}


def test_a_date_before_a_text_is_not_its_label():
    def post(day, text):
        return f'<div><span class="label">{day}</span><div class="words">{text}</div></div>'

    learned = Learned(post("July 26", "A calm day."), {"note": "A calm day."})
    assert learned.gives(post("August 2", "Fog until noon.")) == {"note": "Fog until noon."}


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ('<ul class="by"><li>Ann Lee</li></ul>', '<ul class="by"><li>Bo Li</li><li>Cy Ng</li></ul>'),
        ('<p class="by">Ann Lee</p>', '<p class="by">Bo Li and Cy Ng</p>'),
    ],
)
def test_a_list_of_one_grows(one, two):
    assert Learned(one, {"people": ["Ann Lee"]}).gives(two) == {"people": ["Bo Li", "Cy Ng"]}


def test_the_selected_option_is_read_wherever_it_stands():
    def sizes(chosen):
        each = (f"<option{' selected' * (s == chosen)}>{s}</option>" for s in ("Small", "Medium", "Large"))
        return f"<h1>Smock</h1><select>{''.join(each)}</select>"

    assert Learned(sizes("Medium"), {"size": "Medium"}).gives(sizes("Large")) == {"size": "Large"}


def test_two_fields_that_are_equal_by_chance_are_not_each_others_witness():
    def product(price, left):
        return f'<h1>Oar</h1><p class="cost">${price}</p><p class="left">{left} left</p>'

    learned = Learned(product(5, 5), {"price": 5, "left": 5})
    assert learned.gives(product(7, 2)) == {"price": 7, "left": 2}


@pytest.mark.parametrize("label", ["Weight <abbr>?</abbr>", "WEIGHT"])
def test_a_label_may_gain_a_hint_or_capitals(label):
    def table(label, value):
        return (
            f"<table><tr><td>Colour</td><td>Grey</td></tr><tr><td>{label}</td><td>{value}</td></tr></table>"
        )

    learned = Learned(table("Weight", "349 g"), {"weight": "349 g"})
    assert learned.gives(table(label, "354 g")) == {"weight": "354 g"}


@pytest.mark.parametrize(
    "offers",
    [
        {"priceSpecification": [{"price": 15, "priceType": "StrikethroughPrice"}, {"price": 12}]},
        {"@type": "AggregateOffer", "lowPrice": 12, "highPrice": 12},
    ],
)
def test_an_offer_may_spell_its_price_in_another_way(offers):
    def product(offers):
        return page("<h1>Oar</h1>", declared({"@type": "Product", "offers": offers}))

    assert Learned(product({"price": 10}), {"price": 10}).gives(product(offers)) == {"price": 12}


def test_steps_in_sections_keep_their_whole_text():
    def recipe(*steps):
        steps = [{"@type": "HowToStep", "name": text[:20], "text": text} for text in steps]
        return page("<h1>Soup</h1>", declared({"@type": "Recipe", "recipeInstructions": steps}))

    learned = Learned(recipe("Chop the leeks.", "Boil them."), {"method": ["Chop the leeks.", "Boil them."]})
    later = ["Peel the potatoes and rinse them well.", "Roast them."]
    assert learned.gives(recipe(*later)) == {"method": later}


@pytest.mark.parametrize(
    ("words", "meaning"),
    [("Not currently in stock", False), ("Derzeit nicht lieferbar", False), ("Last one in stock!", True)],
)
def test_more_ways_to_say_whether_it_is_in_stock(words, meaning):
    learned = Learned('<p class="stock">In stock</p>', {"in_stock": True})
    assert learned.gives(f'<p class="stock">{words}</p>') == {"in_stock": meaning}
    assert learned.on('<p class="stock">In stock (out of stock in stores)</p>').data == {"in_stock": None}


SALES = [
    ("$12.00", "<del>$20.00</del> <ins>$15.00</ins>"),
    (
        '<span class="price-regular">$12.00</span>',
        '<s class="price-was">$20.00</s> <b class="price-now">$15.00</b>',
    ),
]


@pytest.mark.parametrize(("usual", "reduced"), SALES)
@pytest.mark.parametrize("kind", [float, "{:.2f}".format])
def test_a_sale_may_begin_or_end(usual, reduced, kind):
    usual, reduced = (f'<h1>Oar</h1><div class="prices">{shown}</div>' for shown in (usual, reduced))
    assert Learned(usual, {"price": kind(12)}).gives(reduced) == {"price": kind(15)}
    assert Learned(reduced, {"price": kind(15)}).gives(usual) == {"price": kind(12)}


def test_a_linked_cards_price_is_not_taken_for_the_pages():
    def product(own, *others):
        cards = "".join(f'<div><a href="/p/{n}">More</a><p class="price">${n}</p></div>' for n in others)
        price = f'<p class="price">${own}</p>' if own else ""
        return f"<div><h1>Oar</h1>{price}</div><div>{cards}</div>"

    learned = Learned(product("12.00"), {"price": "12.00"})
    assert learned.on(product("15.00", "19.00", "3.00")).status == "stale"
    assert learned.on(product(None, "19.00", "3.00")).status == "stale"


def sections(heading, texts):
    items = "".join(f"<li>{text}</li>" for text in texts)
    return f"<h2>{heading}</h2><ul>{items}</ul><h2>Method</h2><ul><li>Stir</li></ul>"


@pytest.mark.parametrize("heading", ["Ingredients for 6", "INGREDIENTS FOR 4 (vegan):"])
def test_a_section_is_found_as_its_writer_typed_it(heading):
    first, later = ["2 leeks", "1 onion", "Some salt"], ["3 beets", "1 apple", "Some dill"]
    learned = Learned(sections("Ingredients for 4", first), {"ingredients": first})
    assert learned.gives(sections(heading, later)) == {"ingredients": later}


@pytest.mark.parametrize(("heading", "other"), [("Version 2.1", "Version 3.0"), ("Version 2", "Version 3")])
def test_a_section_with_another_number_is_another_section(heading, other):
    later = Page(response(sections(other, ["A new look"])))
    assert under(heading, "li").find(later, later.root) == []
    assert under(other, "li").find(later, later.root) == ["A new look"]


def test_a_round_price_is_read_with_the_cents_that_it_gains():
    def product(whole, cents=""):
        return (
            f'<h1>Oar</h1><p class="cost"><span class="price-whole">{whole}</span><span>{cents}</span> €</p>'
        )

    assert Learned(product(12), {"price": "12"}).gives(product(15, ",99")) == {"price": "15,99"}


def test_a_value_that_equals_the_sites_name_is_read_from_the_page():
    def product(maker):
        head = '<meta property="og:site_name" content="Heron">' + declared(
            {"@type": "Organization", "name": "Heron"}
        )
        return page(f'<h1>Oar</h1><a class="maker" href="/m">{maker}</a>', head)

    assert Learned(product("Heron"), {"brand": "Heron"}).gives(product("Osprey")) == {"brand": "Osprey"}


def test_a_logo_bears_out_a_declared_name():
    def product(brand, shown):
        return page(f'<a class="brand">{shown}</a>', declared({"@type": "Product", "brand": brand}))

    learned = Learned(product("Heron", "Heron"), {"brand": "Heron"})
    assert learned.gives(product("Osprey", '<img alt="Osprey">')) == {"brand": "Osprey"}
    assert learned.on(product("Osprey", "")).status == "stale"


@pytest.mark.parametrize(
    ("first", "later"),
    [('src="/{}"', 'src="data:," data-lazy-src="/{}"'), ('data-lazy-src="/{}"', 'src="/{}"')],
)
def test_a_picture_may_load_late_on_some_pages(first, later):
    learned = Learned(f'<img class="hero" {first.format("a.jpg")}>', {"photo": "https://shop.example/a.jpg"})
    assert learned.gives(f'<img class="hero" {later.format("b.jpg")}>') == {
        "photo": "https://shop.example/b.jpg"
    }


def test_a_writer_who_is_named_twice_is_listed_once():
    learned = Learned('<a class="by">Ann Lee</a>', {"people": ["Ann Lee"]})
    assert learned.gives('<a class="by">Bo Li</a><p>Words</p><a class="by">Bo Li</a>') == {
        "people": ["Bo Li"]
    }


def test_cents_that_stand_apart_are_joined_and_a_count_is_not():
    learned = Learned('<p class="price">12€</p>', {"price": "12"})
    assert learned.gives('<p class="price">15€99</p>') == {"price": "15.99"}
    assert learned.gives('<p class="price">15<sup>99</sup> €</p>') == {"price": "15.99"}
    assert learned.on('<p class="price">€15 12 to a box</p>').status == "stale"


@pytest.mark.parametrize("other", ["unit-price", "total-price", "lowest-price"])
def test_another_kind_of_price_is_neither_the_value_nor_its_witness(other):
    def product(price, figure):
        return f'<h1>Oar</h1><p class="cost">{price} €</p><p class="{other}">{figure} €</p>'

    assert Learned(product("2,50", "2,50"), {"price": "2,50"}).gives(product("3,00", "6,00")) == {
        "price": "3,00"
    }


def test_an_amount_is_not_glued_to_its_thing():
    def needs(*pairs):
        return "<ul>" + "".join(f"<li><span>{a}</span><span>{b}</span></li>" for a, b in pairs) + "</ul>"

    learned = Learned(needs((2, "leeks"), (1, "onion")), {"needs": ["2 leeks", "1 onion"]})
    assert learned.gives(needs(("100g", "dill"), (3, "rd prize"))) == {"needs": ["100g dill", "3rd prize"]}


def test_a_time_is_read_from_its_attribute_when_its_words_turn_relative():
    learned = Learned('<time datetime="2026-03-25">25 March 2026</time>', {"updated": "2026-03-25"})
    assert learned.gives('<time datetime="2026-11-05">2 hours ago</time>') == {"updated": "2026-11-05"}
    in_utc = Learned('<time datetime="2026-03-25T14:00:00Z">25 March 2026</time>', {"updated": "2026-03-25"})
    assert in_utc.gives('<time datetime="2026-11-06T02:00:00Z">5 November 2026</time>') == {
        "updated": "2026-11-05"
    }


def test_the_links_of_a_bar_in_a_lists_only_record_are_no_records():
    def fund(name, given, wanted):
        bar = "".join(
            f'<td><a href="/gifts?fund={name}&amp;state={state}" title="{count}/{wanted} {state}"></a></td>'
            for state, count in (("given", given), ("open", wanted - given))
        )
        return (
            f'<div class="fund"><h2><a href="/fund/{name}">{name}</a></h2><p class="ends">3 May 2031</p>'
            f"<table><tr>{bar}</tr></table><p><span>Wanted: {wanted}</span> <span>Given: {given}</span></p></div>"
        )

    def row(name, given, wanted):
        url = f"https://shop.example/fund/{name}"
        return {"name": name, "url": url, "ends": "2031-05-03", "wanted": wanted, "given": given}

    learned = Learned(f'<div class="funds">{fund("Roof", 2, 7)}</div>', [row("Roof", 2, 7)])
    later = f'<div class="funds">{fund("Roof", 3, 7)}{fund("Organ", 1, 9)}</div>'
    assert learned.gives(later) == [row("Roof", 3, 7), row("Organ", 1, 9)]
