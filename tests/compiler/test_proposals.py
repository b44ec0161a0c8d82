"""What is proposed for a page with no examples."""

import random

import pytest
from learning import declared, page, response

from wellworn.compiler.ground import AttrPlace, TextPlace
from wellworn.compiler.proposals import proposals_for
from wellworn.runtime import Page, Usage

NAMES = "Copper kettle, Oak stool, Linen lamp, Slate basket, Brass mirror, Wool rug".split(", ")
PRICES = [20.5 + 7 * n for n in range(6)]
SENTENCE = "The council met on Tuesday to discuss the old harbour wall, which has stood there since 1850. "


def proposals(content):
    return list(proposals_for(Page(response(content))))


def each(template):
    return "".join(template.format(n=n, m=n + 1, name=NAMES[n], price=f"{PRICES[n]:.2f}") for n in range(6))


def cards(price="<span class=price>${price}</span>", on_sale=None, sales=()):
    return "".join(
        f"<div class=card><a href=/p/{n}><img src=/i/{n}.jpg></a><h3><a href=/p/{n}>{name}</a></h3>"
        f"{(on_sale if n in sales else price).format(price=f'{PRICES[n]:.2f}')}<button>Add to cart</button></div>"
        for n, name in enumerate(NAMES)
    )


def test_cards_have_the_usual_columns_and_name_their_elements():
    [best] = proposals("<h1>Kitchen</h1>" + cards())
    assert best.rows[1] == {
        "title": "Oak stool",
        "url": "https://shop.example/p/1",
        "price": 27.5,
        "image": "https://shop.example/i/1.jpg",
    }
    title, url, price, _ = (column.places[1] for column in best.columns)
    assert (type(title), title.text, price.text) == (TextPlace, "Oak stool", "$27.50")
    assert (type(url), url.text) == (AttrPlace, "/p/1")
    assert best.scopes[1] in title.element.ancestors


SALES = [
    "<span class=price><del>$99.00</del> <ins>${price}</ins></span>",
    "<s class=price>$99.00</s> <b class=now>${price}</b>",
    "<span class=price>Was $99.00 Now ${price}</span>",
    "<span class=regular-price>$99.00</span><span class=special-price>${price}</span>",
]


@pytest.mark.parametrize("on_sale", SALES)
def test_the_price_is_what_there_is_to_pay_whichever_records_are_on_sale(on_sale):
    chance = random.Random(7)
    for sales in [(0, 3), (0, 2, 4), range(6), *(chance.sample(range(6), k) for k in range(1, 6))]:
        best = proposals("<h1>Kitchen</h1>" + cards(on_sale=on_sale, sales=sales))[0]
        assert [row["price"] for row in best.rows] == PRICES, sales


def test_neither_of_two_unexplained_amounts_is_the_price():
    [best] = proposals(cards("<span class=a>$1{price}</span><span class=b>${price}</span>"))
    assert "price" not in best.names
    assert best.having(["price"]) is None


def test_a_table_is_named_by_its_headers_and_codes_stay_text():
    rows = each("<tr><td>{name}<td>0120{n}<td>1,{n}00<td>2{n}/03/2020<td>0{m}/04/2020")
    table = (
        f"<table><tr><th>Town<th>Zip<th>Homes<th>Joined on<th>Seen{rows}<tr><td>Total<td><td>7,500</table>"
    )
    [best] = proposals(table)
    assert len(best.rows) == 6
    assert best.rows[1] == {
        "town": "Oak stool",
        "zip": "01201",
        "homes": 1100,
        "joined_on": "2020-03-21",
        "seen": "02/04/2020",  # It may be in February or in April.
    }


SHAPES = {
    "no wrapper": (
        f"<dl>{each('<dt><a href=/d/{n}>{name}</a><dd>1{n} March 2026')}</dl>",
        {"title": "Oak stool", "url": "https://shop.example/d/1", "date": "2026-03-11"},
    ),
    "two rows each": (
        "<table>"
        + each("<tr><td class=top><a href=/d/{n}>{name}</a><tr><td><span class=score>1{n} points</span>")
        + "</table>",
        {"title": "Oak stool", "url": "https://shop.example/d/1", "score": 11},
    ),
    "labels": (
        each("<div class=job><h3>{name}</h3><p><b>Grade:</b> G-{n}<br><b>Closes:</b> May 1{n}, 2026</p></div>"),
        {"title": "Oak stool", "grade": "G-1", "closes": "2026-05-11"},
    ),
    "groups": (
        "<h2>New</h2><ul>{}</ul><h2>Old</h2><ul>{}</ul>".format(
            *(each(f"<li><a href=/{folder}/{{n}}>{{name}} for sale</a>") for folder in "de")
        ),
        {"title": "Oak stool for sale", "url": "https://shop.example/d/1"},
    ),
    "rows of labels, some missing": (
        each("<table><tr><th colspan=2><a href=/d/{n}>{name}</a><tr><td>Court<td>Court {n}<tr><td>Day<td>1{n} March 2026</table>")
        .replace("<tr><td>Court<td>Court 2", ""),
        {"title": "Oak stool", "url": "https://shop.example/d/1", "court": "Court 1", "day": "2026-03-11"},
    ),
    "figures above their captions, and controls": (
        each(
            "<div class=flat><a href=/save/{n}><img src=/heart.png></a><a href=/d/{n}><img src=/heart.png></a>"
            "<h3><a href=/d/{n}>{name}</a></h3><div><div class=tile><p>{m}</p><p>Rooms</p></div>"
            "<div class=tile><p>4{n}</p><p>Floor area</p></div></div>"
            "<p><a href=/d/{n}>Compare {name} now</a></p><button>Ask {m} agents</button></div>"
        ),
        {"title": "Oak stool", "url": "https://shop.example/d/1", "rooms": 2, "floor_area": 41},
    ),
    "reviews": (
        "<h1>Reviews</h1>" + each(f"<div class=review><b>{{name}}</b><time>1{{n}} March 2026</time><p>{SENTENCE * 2}{{n}}.</div>"),
        {"title": "Oak stool", "date": "2026-03-11", "description": f"{SENTENCE * 2}1."},
    ),
    "a short table under an introduction, beside unmarked menus": (
        f"<h1>Rulings</h1><div><p>{SENTENCE * 4}<p>{SENTENCE * 5}</div><table><tr><th>Case<th>Number"
        "<tr><td>Ash v. Birch<td>A-1<tr><td>Cedar v. Elm<td>A-2<tr><td>Fir v. Oak<td>A-3</table>"
        + "<div>" + each("<div><a href=/c/{n}>{name}</a><ul><li><a href=/a/{n}>About {name}</a><li><a href=/b/{n}>Buy {name}</a></ul></div>") + "</div>",
        {"case": "Cedar v. Elm", "number": "A-2"},
    ),
    "JSON": (
        {"count": 6, "hits": [{"itemId": n, "price": {"amount": PRICES[n]}, "by": {"name": NAMES[n]}} for n in range(6)]},
        {"itemId": 1, "price": 27.5, "by_name": "Oak stool"},
    ),
    "a feed": (
        '<?xml version="1.0"?><rss><channel><title>News</title>'
        + each(
            "<item><title>{name}</title><link>https://shop.example/{n}</link>"
            "<pubDate>Tue, 1{n} Mar 2026 10:00:00 +0100</pubDate></item>"
        )
        + "</channel></rss>",
        {"title": "Oak stool", "url": "https://shop.example/1", "date": "2026-03-11T10:00:00+01:00"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_lists_of_other_shapes(shape):
    content, second = SHAPES[shape]
    assert proposals(content)[0].rows[1] == second


PRODUCT = "<h1>Tin cup</h1><p><del>$9.00</del> <span class=price>$4.50</span></p>"
JOB = {
    "@type": "JobPosting",
    "title": "Potter",
    "datePosted": "2026-03-03",
    "hiringOrganization": {"name": "Alder"},
}
EVENT = {"@type": "MusicEvent", "name": "Fair", "startDate": "2026-03-03T19:00", "offers": {"price": 12}}
STORY = [SENTENCE * 3 + "So far.", SENTENCE * 3 + "At last."]
SUBJECTS = {
    "product": (PRODUCT, {"name": "Tin cup", "price": 4.5}),
    "product that declares its former price": (
        PRODUCT + declared({"@type": "Product", "name": "Tin cup", "sku": "TC-1", "offers": {"price": "9.00"}}),
        {"name": "Tin cup", "price": 4.5, "sku": "TC-1"},
    ),
    "product that is sold out": (
        PRODUCT + "<p class=stock>Sold out</p><button>Add to cart</button>",
        {"name": "Tin cup", "price": 4.5, "in_stock": False},
    ),
    "article that declares nothing": (
        "<article><h1>The wall</h1><p class=byline>By Ann Lee</p><time datetime=2026-03-03>Today</time>"
        "<p>{}<p>{}</article>".format(*STORY),
        {"title": "The wall", "author": "Ann Lee", "date": "2026-03-03", "text": STORY},
    ),
    "job": ("<h1>Potter</h1>" + declared(JOB), {"title": "Potter", "company": "Alder", "date": "2026-03-03"}),
    "event": ("<h1>Fair</h1>" + declared(EVENT), {"title": "Fair", "date": "2026-03-03", "price": 12}),
    "article": (
        "<article><h1>The wall</h1><p>{}<p>{}</article>".format(*STORY)
        + declared({"@type": "NewsArticle", "headline": "The wall", "datePublished": "2026-03-03"}),
        {"title": "The wall", "date": "2026-03-03", "text": STORY},
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", SUBJECTS)
def test_a_page_about_one_thing_proposes_that_before_its_list(kind):
    content, row = SUBJECTS[kind]
    best, listed = proposals(f"{content}<h2>More from us</h2><div>{cards()}</div>")
    assert (best.subject, best.rows) == (kind.split()[0], [row])
    assert len(listed.rows) == 6


def test_labelled_values_are_one_record():
    best = proposals(
        "<h1>Potter</h1><dl><dt>Place<dd>Leeds<dt>Salary<dd>£41,000<dt>Closes<dd>3 March 2026</dl>"
    )[0]
    assert best.rows == [{"title": "Potter", "place": "Leeds", "salary": 41000, "closes": "2026-03-03"}]


MENU = (
    f"<div class=menu><ul>{each('<li><a href=/c/{n}>{name}</a>')}</ul></div><h1>About</h1><p>We are a shop."
)


@pytest.mark.parametrize("content", [page(""), MENU, [1, 2, 3], {}, None])
def test_nothing_is_proposed(content):
    assert proposals(content) == []


def test_editing_the_columns():
    [best] = proposals(cards())
    assert best.keep("price", "title").rename({"price": "cost"}).rows[0] == {
        "cost": 20.5,
        "title": "Copper kettle",
    }
    assert best.drop("image").having(["name", "link"]).names == ["name", "link", "price"]
    for edit, message in [
        (lambda: best.drop("colour"), "no column called colour"),
        (lambda: best.drop(*best.names), "at least one"),
        (lambda: best.rename({"title": "price"}), "called price already"),
        (lambda: best.rename({"title": "a.b"}), "cannot be a column's name"),
    ]:
        with pytest.raises(Usage, match=message):
            edit()


def test_a_logo_is_no_heading_wherever_it_leads():
    logo = "<title>Kettle [Ferry Lane]</title><div><h1><a href=/shop/?id=start>Ferry Lane</a></h1></div>"
    [best, *_] = proposals(f"<!doctype html>{logo}<h1>The kettle</h1><p class=price>$20.50</p>")
    assert best.rows == [{"name": "The kettle", "price": 20.5}]


def test_dates_before_texts_are_records_and_no_labels():
    entries = each("<dt>1{n} March 2026</dt><dd><a href=/p/{n}>{name}</a></dd>")
    assert len(proposals(f"<h1>Archive</h1><dl>{entries}</dl>")[0].rows) == 6


def test_a_feeds_categories_are_one_list():
    home = "<category term='Home'/>"
    entries = (
        f"<entry><title>{name}</title><link href='/p/{n}'/>{home * (n % 2)}<category term='K{n}'/></entry>"
        for n, name in enumerate(NAMES)
    )
    [best] = proposals(f'<?xml version="1.0"?><feed>{"".join(entries)}</feed>')
    assert [row["category"] for row in best.rows[:2]] == [["K0"], ["Home", "K1"]]


def test_a_bare_age_is_the_day_of_its_tooltip():
    rows = each("<tr><td>{name}<td><span title='2024-03-0{m} 10:00:00 +0000'>{m} min.</span>")
    best = proposals(f"<table><tr><th>Name<th>Idle{rows}</table>")[0]
    assert best.rows[1] == {"name": "Oak stool", "idle": "2024-03-02"}
