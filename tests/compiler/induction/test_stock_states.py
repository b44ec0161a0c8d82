"""Selling out and coming back, as shops' themes show it; and values that have a look-alike beside them."""

import pytest
from learning import Learned, declared, page

from wellworn.compiler import Declined

NAMES = ["Storm lamp", "Brass cleat", "Canvas bucket", "Signal flag", "Rope fender"]
CART = '<a class="buy" href="/add">Add to cart</a>'
THEMES = {
    "a line for a button": ("<button class=buy>Ajouter au panier</button>", "<p class=none>Épuisé</p>"),
    "bare words": ('<p class="availability">In stock</p>', "<i class=ban></i> Unavailable"),
    "a disabled link": (CART, CART.replace('"buy"', '"buy disabled"')),
    "a link that stays": (f"<p class=stock>Vorrätig</p>{CART}", f"<p class=stock>Vergriffen</p>{CART}"),
    "short words": ("<button class=buy>カートに入れる</button>", "<b class=flag>完売</b>"),
}


def product(state, more="", head=""):
    return page(f"<div class=summary><h1>Storm lamp</h1><p class=price>$24.50</p>{state}</div>{more}", head)


def cards(*states):
    items = (
        f'<li class=card><h2><a href="/p/{n}">{name}</a></h2><b class=price>${n + 11}.50</b>{state}</li>'
        for n, (name, state) in enumerate(zip(NAMES, states, strict=True))
    )
    return f"<h1>Chandlery</h1><ul>{''.join(items)}</ul>"


def stock_in_a_list(before, after):
    learned = Learned(cards(*[before] * 5), [{"name": name, "in_stock": True} for name in NAMES[:2]])
    return [row["in_stock"] for row in learned.gives(cards(before, after, before, after, before))]


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    ("field", "in_stock"), [("disponible", True), ("ausverkauft", False), ("在庫", True)]
)
def test_a_page_sells_out(theme, field, in_stock):
    before, after = THEMES[theme]
    learned = Learned(product(before), {"name": "Storm lamp", field: in_stock})
    assert learned.gives(product(after))[field] is not in_stock
    assert learned.gives(product(after))[field] is not None


@pytest.mark.parametrize(("before", "after"), [*THEMES.values(), (CART, f"<b class=flag>Sold out</b>{CART}")])
def test_cards_sell_out(before, after):
    assert stock_in_a_list(before, after) == [True, False, True, False, True]


@pytest.mark.parametrize(
    "other",
    ["<select><option>Sold out</option></select>", "<b hidden>Sold out</b>", "<p>Gift wrap: unavailable</p>"],
)
def test_what_is_said_of_something_else_leaves_a_card_in_stock(other):
    assert stock_in_a_list(CART, other + CART) == [True] * 5


def test_a_line_about_delivery_does_not_outlast_the_button():
    line = "<p class=shipping>Sent by courier</p>"
    after = line + '<a class="buy" href="/p">Read more</a>'
    assert stock_in_a_list(line + CART, after) == [True, None, True, None, True]


def test_a_page_that_says_both_is_stale():
    learned = Learned(product(CART), {"name": "Storm lamp", "in_stock": True})
    assert learned.on(product(f"<b class=flag>Sold out</b>{CART}")).status == "stale"


def test_stock_does_not_answer_another_question():
    learned = Learned(product("<p class=organic>Yes</p>"), {"name": "Storm lamp", "organic": True})
    assert learned.gives(product("<b class=flag>Sold out</b>"))["organic"] is None


def test_a_suggested_products_button_is_not_the_pages():
    head = declared({"@type": "Product", "offers": {"availability": "https://schema.org/InStock"}})
    more = (
        f'<section class="related"><h2>You may also like</h2><a href="/p/2">Brass cleat</a>{CART}</section>'
    )
    learned = Learned(product("<p class=stock>Leaves today</p>", more, head), {"lieferbar": True})
    assert learned.gives(product("<p class=stock>All gone</p>", more, head)) == {"lieferbar": None}


def test_a_list_of_links_that_repeats_the_pages_own_link_is_a_menu():
    def post(title, topic):
        links = "".join(f'<li class=topic><a href="/t/{t}">{t}</a></li>' for t in ("Knots", "Sails", "Tides"))
        own = f'<h1>{title}</h1><p class=meta>Filed in <a href="/t/{topic}">{topic}</a></p>'
        return f"<div>{own}</div><div><ul>{links}</ul></div>"

    learned = Learned(post("The bowline", "Knots"), {"title": "The bowline", "topic": "Knots"})
    assert learned.gives(post("Slack water", "Tides"))["topic"] == "Tides"


def test_a_struck_price_is_refused_although_a_note_repeats_it():
    sale = "<p class=sale><del>39,90 €</del> <span class=note>Vorher stand hier 39,90 €</span> <ins>29,90 €</ins></p>"
    with pytest.raises(Declined, match="former price"):
        Learned(f"<h1>Storm lamp</h1>{sale}", {"name": "Storm lamp", "preis": 39.9})


def test_markup_does_not_outlast_the_link_that_bore_it_out():
    head = declared({"@type": "Product", "offers": {"availability": "https://schema.org/InStock"}})
    learned = Learned(product(CART, head=head), {"name": "Storm lamp", "in_stock": True})
    assert learned.gives(product('<a class="buy" href="/p">Read more</a>', head=head))["in_stock"] is None


@pytest.mark.parametrize(("remark", "status"), [("($2.30 / item)", "ok"), ("($9.20)", "partial")])
def test_a_unit_price_in_an_element_of_its_own_is_no_second_price(remark, status):
    learned = Learned(
        cards(*[""] * 5), [{"name": NAMES[0], "price": 11.5}, {"name": NAMES[1], "price": 12.5}]
    )
    assert learned.on(cards(f" <small>{remark}</small>", *[""] * 4)).status == status


def test_a_badge_that_some_learned_cards_had_counts_when_all_have_it():
    badge = f"<b class=flag>Sold out</b>{CART}"
    learned = Learned(
        cards(CART, CART, badge, CART, badge), [{"name": n, "in_stock": True} for n in NAMES[:2]]
    )
    assert [row["in_stock"] for row in learned.gives(cards(*[badge] * 5))] == [False] * 5


def test_a_badge_that_all_learned_cards_had_says_nothing():
    badge = "<b class=flag>Sold out</b>"
    after = f"<p class=on-sale>{badge}</p><button class=buy>Add to cart</button>"
    assert stock_in_a_list(f"{badge}<button class=buy>Add to cart</button>", after) == [True] * 5


def test_a_page_comes_back_although_its_badge_stays():
    badge = '<span class="badge-sold-out">Sold out</span>'
    learned = Learned(product(f"{badge}<button class=buy disabled>Sold out</button>"), {"in_stock": False})
    assert learned.gives(product(f"{badge}<button class=buy>Add to cart</button>")) == {"in_stock": True}


def test_unknown_words_about_stock_beside_a_button_that_stays_give_null():
    def shop(badge=""):
        cards = (
            f"<li class=jar><h3>{name}</h3>{own}<button>Add to cart</button></li>"
            for name, own in [("Quince jelly", ""), ("Damson jam", badge), ("Lime curd", "")]
        )
        return f"<ul>{''.join(cards)}</ul>"

    learned = Learned(shop(), [{"name": name, "in_stock": True} for name in ("Quince jelly", "Damson jam")])
    outcome = learned.on(shop("<b class=sold-out>Back after the harvest</b>"))
    assert [row["in_stock"] for row in outcome.data] == [True, None, True]
    assert outcome.nulls[0].words == "Back after the harvest"
    assert all(row["in_stock"] for row in learned.gives(shop("<b class=flash>Prize winner</b>")))


def test_a_picture_that_says_yes_or_no_is_not_given_up_for_another_column():
    parts = [("Hinge", 350, False), ("Latch", 1, True), ("Bolt", 14, True), ("Hasp", 0, False)]
    rows = (f"<tr><td>{n}</td><td>{q}</td><td><img src=/{a}.svg alt={a}></td></tr>" for n, q, a in parts)
    table = f"<table><tr><th>Name</th><th>Quantity</th><th>Active</th></tr>{''.join(rows)}</table>"
    learned = Learned(table, [{"name": name, "active": active} for name, _, active in parts[:3]])
    assert 'column("Active", "img", attr="alt")' in learned.skill.script
