"""Records that are themselves the link to their own page, or stand in or under it."""

import pytest
from catalogue import html

from wellworn.explorer import Given

TEXTS = "<h3>{name}</h3><span>${price:.2f}</span>"
CARDS = {
    "is a link": f'<a class="tile" href="/item/{{id}}">{TEXTS}</a>',
    "is a link with no class": '<a href="/item/{id}">{name} <b>${price:.2f}</b></a>',
    "in a link": f'<li><a href="/item/{{id}}"><div><div class="tile">{TEXTS}</div></div></a></li>',
    "has an address": f'<div class="tile" data-href="/item/{{id}}">{TEXTS}</div>',
    "has a handler": f"""<div class="tile" onclick="location.href='/item/{{id}}'">{TEXTS}</div>""",
    "under a cover": f'<div><a class="cover" href="/item/{{id}}"></a><div class="tile">{TEXTS}</div></div>',
}


@pytest.mark.parametrize("card", CARDS)
def test_a_card_leads_to_its_own_page(shop, learned, card):
    shop.site["/all"] = lambda request: html(
        f"<div>{''.join(CARDS[card].format(**item) for item in shop.items)}</div>"
    )
    workflow = learned(Given(shop.site.url("/all"), shop.rows("name", "price", "maker")[:2]))
    shop.stock(12)
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows("name", "price", "maker"))


@pytest.mark.parametrize(
    "link",
    ['<a href="/{slug}/?id={id}#top">Open</a>', """<b onclick="location.href='/{slug}/?id={id}'">Open</b>"""],
)
def test_an_address_is_not_made_of_an_id_where_more_of_it_differs(shop, learned, link):
    items = [item | {"slug": f"s{'x' * item['id']}"} for item in shop.items]
    for item in items:
        shop.site[f"/{item['slug']}/"] = html("<h1>{name}</h1><p>By <i>{maker}</i></p>".format(**item))
    cards = (f'<div class="tile">{TEXTS}{link}</div>'.format(**item) for item in items)
    shop.site["/all"] = html(f"<div>{''.join(cards)}</div>")
    rows = shop.rows("name", "price", "maker")
    outcome = learned(Given(shop.site.url("/all"), [rows[0], shop.rows("name", "price")[1]])).run()
    assert (outcome.problems, outcome.data) == ([], rows)


@pytest.mark.parametrize("listed", ["name", "price"])
def test_a_card_leads_to_its_page_also_if_only_a_part_of_it_is_wanted(shop, learned, listed):
    card = (
        '<li><article><div class="about"><h3 class="name">{name}</h3></div><a href="/item/{id}">Details</a>'
        '<div class="offer"><p class="price">${price:.2f}</p><p>In stock</p></div></article></li>'
    )
    shop.site["/all"] = lambda request: html(
        f"<ol>{''.join(card.format(**item) for item in shop.items)}</ol>"
    )
    workflow = learned(Given(shop.site.url("/all"), [shop.rows(listed, "maker")[0], *shop.rows(listed)[1:3]]))
    shop.stock(12)
    outcome = workflow.run()
    assert (outcome.problems, outcome.data) == ([], shop.rows(listed, "maker"))
