"""Values that any page may have by chance are learned only from a place that bears them out."""

import pytest
from learning import Learned, declared, page

from wellworn.compiler.induction.fields import are_weak, is_weak
from wellworn.compiler.needs import Declined


@pytest.mark.parametrize("value", [True, False, None, 0, 4, 14.0, 4.5, "7", "New", "Sold out", ["News"], ()])
def test_a_value_is_weak(value):
    assert is_weak(value)


@pytest.mark.parametrize(
    "value", [120, 12.4, "A-17", "2026-03-01", "Clay jug", "Engineering", ["oak", "ash"]]
)
def test_a_value_is_not_weak(value):
    assert not is_weak(value)


def test_values_that_differ_are_not_weak_together():
    assert are_weak([True, True, None])
    assert not are_weak([True, False])


def product(*parts, head=""):
    return page(f'<h1>Tide clock</h1><p class="price">$42.50</p>{"".join(parts)}', head)


def stock_of(learned, content):
    """What a run says of the stock: its value, or None if it gives no data."""
    return (learned.on(content).data or {}).get("in_stock")


IN_STOCK = {"name": "Tide clock", "in_stock": True}
OTHER_ANSWERS = [
    "<table><tr><th>Batteries included</th><td>Yes</td></tr></table>",
    "<ul><li>Made in Wales: yes</li></ul>",
    "<dl><dt>Wasserdicht</dt><dd>Ja</dd></dl>",
    "<p><b>Gift wrap:</b> Available</p>",
    "<p>Gift wrap: available</p>",
    "<p>Engraving <span>✓</span></p>",
    '<form class="cart"><input id="quantity" name="quantity" value="1"></form>',
    '<i class="icon-stock" aria-hidden="true"></i>',
    '<script>window.shop = {"loggedIn": false, "cookies": true};</script>',
    '<p class="stock-code">Stock code: TC</p>',
    "<h3>Availability</h3>",
    "<p>Made in Portugal</p>",
]


@pytest.mark.parametrize("other", OTHER_ANSWERS)
def test_another_questions_yes_is_not_the_stock(other):
    with pytest.raises(Declined, match=r"in_stock: .*Add an example for which it is false"):
        Learned(product('<div class="x">Leaves the yard today</div>', other), IN_STOCK)


@pytest.mark.parametrize("other", OTHER_ANSWERS)
def test_another_questions_yes_is_no_witness(other):
    learned = Learned(product("<p class=x>In stock</p>", other), IN_STOCK)
    assert stock_of(learned, product("<p class=x>Sold out</p>", other)) is False
    assert stock_of(learned, product("<p class=x>Ask the chandler</p>", other)) is None


@pytest.mark.parametrize(
    "line",
    [
        '<p class="product-availability">{}</p>',
        "<table><tr><th>Lagerstatus</th><td>{}</td></tr><tr><th>Rostfrei</th><td>Ja</td></tr></table>",
        "<p><b>Stock level:</b> <i>{}</i></p>",
    ],
)
def test_unknown_words_are_learned_where_the_place_is_named_for_them(line):
    learned = Learned(product(line.format("Leaves the yard today")), IN_STOCK)
    assert stock_of(learned, product(line.format("Sold out"))) is False
    assert stock_of(learned, product(line.format("Ask the chandler"))) is None


@pytest.mark.parametrize("other", ["Sold out", "Ask the chandler"])
def test_examples_that_vary_need_no_name(other):
    def shop(*states):
        names = ("Oar", "Main sail", "Tide clock", "Deck lamp", "Anchor")
        return "".join(
            f"<div><h2>{name}</h2><p>{state}</p></div>" for name, state in zip(names, states, strict=True)
        )

    today = "Leaves the yard today"
    examples = [{"name": "Oar", "ok": True}, {"name": "Main sail", "ok": False}]
    learned = Learned(shop(today, other, today, today, other), examples)
    assert [row["ok"] for row in learned.data] == [True, False, True, True, False]


MARKUP = declared({"@type": "Product", "offers": {"availability": "https://schema.org/InStock"}})


@pytest.mark.parametrize("words", ["In stock", "Leaves the yard today"])
@pytest.mark.parametrize(
    "line",
    [
        '<p class="availability">{}</p>',
        '<p>Solid brass</p><div class="order-status">{}</div>',
        '<div class="x7">{}</div><p>Solid brass, with a glass face.</p>',
        '<span class="stock">{}</span><button>Add to cart</button>',
    ],
)
def test_markup_that_lags_does_not_keep_a_thing_in_stock(line, words):
    learned = Learned(product(line.format(words), head=MARKUP), IN_STOCK)
    for later in ("Ask the chandler", "Sold out"):
        assert stock_of(learned, product(line.format(later), head=MARKUP)) is not True


def test_markup_alone_gives_what_the_page_does_not_say():
    learned = Learned(product("<p>Heron Marine</p>", head=MARKUP), IN_STOCK)
    assert stock_of(learned, product("<p>Gull & Sons</p>", head=MARKUP)) is True
    assert stock_of(learned, product("<p>Gull</p>", head=MARKUP.replace("InStock", "OutOfStock"))) is False


def test_a_key_that_fits_wins_among_the_answers_of_an_api():
    learned = Learned({"taxable": True, "available": True, "published": True}, {"in_stock": True})
    assert learned.gives({"taxable": True, "available": False, "published": True}) == {"in_stock": False}


OTHER_FOURS = [
    "<p>Added on 4 March 2026</p>",
    "<p>Order 26-4-118</p>",
    "<p>Ships in 4 days</p>",
    "<p>Ships in <b>4</b> days</p>",
    '<div class="col-md-4" data-slot="4">Solid brass</div>',
    '<a href="/shelf/4">Clocks</a>',
    '<div class="pagination"><a href="?p=4">4</a></div>',
    "<table><tr><th>Hands</th><td>4</td></tr></table>",
]


@pytest.mark.parametrize("other", OTHER_FOURS)
def test_a_digit_is_not_learned_from_something_else(other):
    with pytest.raises(Declined, match="reviews"):
        Learned(product(other), {"name": "Tide clock", "reviews": 4})


@pytest.mark.parametrize("other", OTHER_FOURS)
@pytest.mark.parametrize("own", ["<p>{} reviews</p>", '<p><i class="icon-review"></i> {}</p>'])
def test_something_else_is_no_witness_of_a_digit(own, other):
    learned = Learned(product(other, own.format(4)), {"reviews": 4})
    assert learned.gives(product(other, own.format(7))) == {"reviews": 7}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("bedrooms", "{} beds"),
        ("quantity", "Only {} left"),
        ("comments", "{} replies"),
        ("number", "#{}"),
        ("x", "{}"),
    ],
)
def test_a_digit_is_learned_by_related_words_or_where_it_stands_alone(name, line):
    learned = Learned(product(f"<p class=a>{line.format(4)}</p>"), {name: 4})
    assert learned.gives(product(f"<p class=a>{line.format(7)}</p>")) == {name: 7}


@pytest.mark.parametrize("other", ['<a href="/latest">New arrivals</a>', "<h2>Brand New Clocks</h2>"])
def test_a_word_is_not_cut_from_another_things_name(other):
    with pytest.raises(Declined, match="condition: 'New' may stand"):
        Learned(product(other), {"name": "Tide clock", "condition": "New"})


TOPICS = ("Harbour works", "Ferries", "Weather")
MENUS = [
    lambda links: f"<aside><ul>{''.join(f'<li class=topic-{n}>{a} ({n})</li>' for n, a in enumerate(links))}</ul></aside>",
    lambda links: f"<div id=topics>{''.join(links)}</div>",
    lambda links: f"<nav><ul class=topics><li>{'<li>'.join(links)}</ul></nav>",
]  # fmt: skip


def story(menu, own):
    links = [f'<a href="/t/{number}">{topic}</a>' for number, topic in enumerate(TOPICS)]
    return f"<html><body><main><h1>The pier is rebuilt</h1>{own}</main>{menu(links)}</body></html>"


@pytest.mark.parametrize("menu", MENUS)
def test_a_topic_is_the_storys_own_and_not_the_menus(menu):
    learned = Learned(story(menu, "<p>In <b>Harbour works</b></p>"), {"topic": "Harbour works"})
    assert learned.gives(story(menu, "<p>In <b>Weather</b></p>")) == {"topic": "Weather"}
    with pytest.raises(Declined, match="only in a menu"):
        Learned(story(menu, ""), {"title": "The pier is rebuilt", "topic": "Harbour works"})


def test_a_menus_current_entry_is_the_pages_topic():
    def marked(place):
        def menu(links):
            links[place] = links[place].replace("<a", '<a aria-current="page"')
            return f"<nav>{''.join(links)}</nav>"

        return story(menu, "")

    assert Learned(marked(0), {"topic": "Harbour works"}).gives(marked(2)) == {"topic": "Weather"}


def cards(*badges):
    names = ("Oar", "Main sail", "Tide clock", "Deck lamp", "Anchor")
    each = (f'<b class="flag">{badge}</b>' if badge else "" for badge in badges)
    return "".join(
        f"<div class=card><h2>{name}</h2>{badge}</div>" for name, badge in zip(names, each, strict=True)
    )


def stocks(learned, content):
    return [row["in_stock"] for row in learned.gives(content)]


def test_a_badge_that_tells_by_being_there_is_read_by_its_words():
    examples = [{"name": "Oar", "in_stock": True}, {"name": "Main sail", "in_stock": False}]
    later = cards("", "Out of stock", "In stock", "Gift idea", "")
    when_gone = Learned(cards("", "Sold out", "", "", ""), examples)
    assert stocks(when_gone, later) == [True, False, True, None, True]
    when_there = Learned(cards("In stock", "", "In stock", "", ""), examples)
    assert stocks(when_there, later) == [False, False, True, None, False]
    among_others = Learned(cards("", "Sold out", "Gift idea", "", ""), examples)
    assert [row["in_stock"] for row in among_others.data] == [True, False, True, True, True]


@pytest.mark.parametrize("values", [(3, 3, 0), (True, True, False)])
def test_a_value_is_not_translated_from_a_name_that_goes_with_it_by_chance(values):
    users = ("morag", "morag", "ivo", "ivo", "morag")
    threads = "".join(
        f'<li><h2>Thread {n}a</h2><a href="/u/{user}">{user}</a></li>'
        for n, user in zip("ABCDE", users, strict=True)
    )
    with pytest.raises(Declined, match="answered"):
        Learned(
            threads,
            [{"title": f"Thread {n}a", "answered": value} for n, value in zip("ABC", values, strict=True)],
        )
