"""A pager that appears after a list was learned, one that is lost, and links that only look like one."""

import hashlib

import pytest
from catalogue import SIZE, Shop, cards, html, product
from loopback import Reply, redirect

from wellworn.compiler import Declined
from wellworn.explorer import Given, learn
from wellworn.runtime import load_workflow
from wellworn.scheduler.healing.heal import heal


def code(number):
    return f"k7{hashlib.sha256(b'%d' % number).hexdigest()[:8]}"


ADDRESSES = {
    "query": lambda n: f"/wares?page={n}",
    "from zero": lambda n: f"/wares?lap={n - 1}",
    "unknown name": lambda n: f"/wares?tudalen={n}",
    "offset": lambda n: f"/wares?start={(n - 1) * SIZE}",
    "unknown offset": lambda n: f"/wares?o={(n - 1) * SIZE}",
    "segment": lambda n: f"/wares/{n}/",
    "file": lambda n: f"/wares-{n}.html",
    "cursor": lambda n: f"/wares?at={code(n)}",
    "wiki": lambda n: f"/index.php?title=wares&pagefrom={product(n * SIZE)['name'].split()[1]}",
}


def onward(markup):
    return lambda n, last, to: markup.format(to(n + 1)) if n < last else ""


def both_ways(back, on):
    def pager(n, last, to):
        return f"<p>{back.format(to(n - 1)) if n > 1 else ''} {on.format(to(n + 1)) if n < last else ''}</p>"

    return pager


def numbers(form, current="{}"):
    def pager(n, last, to):
        links = [
            current.format(form.format(m)) if m == n else f'<a href="{to(m)}">{form.format(m)}</a>'
            for m in range(1, last + 1)
        ]
        return f"<div>{' '.join(links)}</div>" if last > 1 else ""

    return pager


LOOKS = {
    "rel": onward('<a rel="next" href="{}">Onward</a>'),
    "welsh": both_ways('<a href="{}">Blaenorol</a>', '<a href="{}">Nesaf</a>'),
    "icon": both_ways('<a href="{}"><svg class="l"></svg></a>', '<a href="{}"><svg class="r"></svg></a>'),
    "brackets": numbers("[{}]"),
    "all links": lambda n, last, to: numbers("{}", f'<a href="{to(n)}">{{}}</a>')(n, last, to),
    "remark": onward('<div>(<a href="{}">Next page (Slate ladle)</a>)</div>'),
    "header": None,
}


def serve(shop, address, look, before="", after=""):
    """Pages the shop's list at /wares. Addresses past its end are gone."""

    def to(number):
        return ADDRESSES[address](number) if number > 1 else "/wares"

    def page(number):
        if number > shop.last:
            return Reply(status=404)
        pager = LOOKS[look](number, shop.last, to) if LOOKS.get(look) else ""
        is_told = look == "header" and number < shop.last
        body = html(before + cards(shop.page(number)) + pager + after)
        return Reply(body, headers={"Link": f'<{to(number + 1)}>; rel="next"'} if is_told else {})

    for number in range(1, 7):
        shop.site[to(number)] = lambda request, number=number: page(number)
    return Given(shop.site.url("/wares"), shop.rows()[:2])


def is_whole(workflow, shop):
    outcome = workflow.run()
    return (outcome.problems, outcome.data) == ([], shop.rows())


def test_any_pager_that_appears_is_followed(site, learned):
    shop = Shop(site, 3)
    workflow = learned(serve(shop, "query", "rel"))
    assert "next=any_next()" in (workflow.folder / "workflow.py").read_text()
    missed = []
    for address in ADDRESSES:
        for look in LOOKS:
            site.routes.clear()
            shop.stock(14)
            serve(shop, address, look)
            if not is_whole(workflow, shop):
                missed.append((address, look))
    # An unknown name that counts from 0, on a link that says nothing, is any setting.
    assert missed == [("from zero", "welsh"), ("from zero", "icon")]


@pytest.mark.parametrize(("address", "look"), list(zip(list(ADDRESSES)[2:], LOOKS, strict=True)))
def test_such_a_pager_is_learned_too(shop, learned, address, look):
    workflow = learned(serve(shop, address, look))
    for count in (10, 17, 2 * SIZE, SIZE, 2):
        shop.stock(count)
        assert is_whole(workflow, shop), count


def listed(n, last, to, item):
    return "".join(item(m, to(m)) for m in range(1, last + 1)) if last > 1 else ""


# As programs build them. Each is a function of the page's number, the last one's, and the addresses.
BUILT = {
    "a menu in a menu": lambda n, last, to: f"""<div class="center page buttons"><div class="ui pagination menu">
        {listed(n, last, to, lambda m, a: f'<a class="item{" active" * (m == n)}" href="{a}">{m}</a>')}
        <a class="item" href="{to(last)}">Last</a></div></div>""",
    "under a hidden heading": lambda n, last, to: f"""<nav><h2 class="sr">Posts navigation</h2>
        {listed(n, last, to, lambda m, a: f'<a href="{a}"><span>Page </span>{m}</a>')}</nav>""",
    "with other sizes": lambda n, last, to: f"""<span><ul>
        {listed(n, last, to, lambda m, a: f'<li>{m}</li>' if m == n else f'<li><a href="{a}">{m}</a></li>')}</ul>
        Per page: <a href="/wares?per_page=2">2</a>, <a href="/wares?per_page=50">50</a></span>""",
    "after a heading": lambda n, last, to: f"<h3>Browse</h3>{LOOKS['brackets'](n, last, to)}",
    "beside a link to the last": lambda n, last, to: LOOKS["welsh"](n, last, to) + f'<a href="{to(last)}">»</a>',
    "a menu to pick from": lambda n, last, to: f"""<select onchange="location=this.value">
        {listed(n, last, to, lambda m, a: f'<option value="{a}">{m}</option>')}</select>""",
    "a button with a handler": onward("""<button onclick="location.href='{}'"><i class="ico"></i></button>"""),
    "a button that fetches": onward('<button hx-get="{}">Rhagor</button>'),
}  # fmt: skip


def test_pagers_as_programs_build_them(site, learned, monkeypatch):
    shop = Shop(site, 3)
    workflow = learned(serve(shop, "query", "rel"))
    shop.stock(14)
    for look, pager in BUILT.items():
        monkeypatch.setitem(LOOKS, look, pager)
        for address in ("query", "offset") if look.startswith("a ") else ("query", "offset", "segment"):
            serve(shop, address, look)
            assert is_whole(workflow, shop), (look, address)


def others(start):
    return cards([product(start + number) for number in range(3)])


def side_list(address):
    items = "<li>Ann liked the tray</li><li>Bo liked the vase</li>"
    return f'<section><h2>Guest book</h2><ul>{items}</ul><a rel="next" href="{address}">Next</a></section>'


# What stands below the list, the address that it leads to, and the page there.
NO_PAGERS = {
    "chapter": ('<a rel="next" href="/garden">Next</a>', "/garden", html(others(20), "Garden")),
    "article": ('<a rel="next" href="/tools">Next article</a>', "/tools", html(others(20))),
    "month": ('<a href="/wares?m=2026-04">Next</a>', "/wares?m=2026-04", html(others(20))),
    "month by name": ('<a rel="next" href="/wares?v=2">April</a>', "/wares?v=2", html(others(20))),
    "month in the path": ('<a href="/wares/2026/04/">›</a>', "/wares/2026/04/", html(others(20))),
    "week": ('<a href="/wares?start=2026-04-06">Next</a>', "/wares?start=2026-04-06", html(others(20))),
    "section": ('<a href="/wares?cat=2">Lamps</a>', "/wares?cat=2", html(others(20))),
    "tab": ('<a href="/wares?g=2">Sold</a>', "/wares?g=2", html(others(20) + '<a href="?g=2">Sold</a>')),
    "archive": ('<a href="/wares-2019">Old stock</a>', "/wares-2019", html(f"<h2>2019</h2>{others(20)}")),
    "another list here": (side_list("/wares?gpage=2"), "/wares?gpage=2", None),
    "another list elsewhere": (side_list("/book/page/2"), "/book/page/2", html(others(20), "Guest book")),
    "a menu": ('<a href="#tools">More</a><p id="tools">Print</p>', "/tools", None),
    "a dead link to more": ('<a href="/about-us">More</a>', "/tools", None),
    "a page about other things": ('<a href="/tools">More</a>', "/tools", html("<p>We mend tools.</p>")),
    "an action": ('<a href="/wares?add-to-cart=2">+</a>', "/wares?add-to-cart=2", html(others(20))),
}


@pytest.mark.parametrize("kind", NO_PAGERS)
@pytest.mark.parametrize("when", ["from the start", "later"])
def test_what_only_looks_like_a_pager_is_not_followed(site, learned, kind, when):
    shop = Shop(site, 3)
    link, address, there = NO_PAGERS[kind]
    site[address] = there or (lambda request: html(cards(shop.page(1)) + side_list("/wares?gpage=3")))
    workflow = learned(serve(shop, "query", "rel", after=link if when == "from the start" else ""))
    for count in (3, 11):
        shop.stock(count)
        serve(shop, "query", "brackets", after=link)
        assert is_whole(workflow, shop), count
    assert "/wares?add-to-cart=2" not in site.visited


@pytest.mark.parametrize("count", [3, 10])
def test_another_lists_pager_above_the_list_does_not_hide_its_own(site, learned, count):
    shop = Shop(site, count)
    site["/wares?gpage=2"] = lambda request: html(cards(shop.page(1)))
    workflow = learned(serve(shop, "query", "brackets", before=side_list("/wares?gpage=2")))
    shop.stock(14)
    assert is_whole(workflow, shop)


def test_a_calendar_is_known_by_its_heading(site, learned):
    shop = Shop(site, 3)
    site["/wares"] = html(f'<h2>March</h2>{cards(shop.items)}<a href="?v={code(1)}">Next</a>')
    site[f"/wares?v={code(1)}"] = html(f"<h2>April</h2>{others(20)}")
    assert is_whole(learned(Given(site.url("/wares"), shop.rows()[:2])), shop)


@pytest.mark.parametrize("address", ADDRESSES)
def test_a_lost_pager_is_stale_while_the_next_page_is_there(shop, learned, address):
    workflow = learned(serve(shop, address, "rel"))
    serve(shop, address, "none")
    assert workflow.run().status == "stale"
    shop.stock(SIZE)
    assert is_whole(workflow, shop)


@pytest.mark.parametrize("address", ["query", "offset"])
def test_a_heal_counts_the_pages_that_have_lost_their_pager(shop, learned, address):
    workflow = learned(serve(shop, address, "rel"))
    serve(shop, address, "none")
    done = heal(workflow.folder, agent=False)
    assert done.status == "healed", done.reasons
    assert is_whole(load_workflow(workflow.folder), shop)


@pytest.mark.parametrize("address", ["query", "offset", "segment", "file"])
def test_a_pager_that_is_lost_further_on_is_stale(shop, learned, address):
    workflow = learned(serve(shop, address, "rel"))
    shop.site[ADDRESSES[address](2)] = html(cards(shop.page(2)))
    assert workflow.run().status == "stale"


@pytest.mark.parametrize("past", ["first", "back", "blank", "suggestions", "refused"])
def test_a_list_that_shrank_is_ok_whatever_its_second_page_shows(shop, learned, past):
    workflow = learned(serve(shop, "query", "rel"))
    shop.stock(SIZE)
    shop.site["/wares?page=2"] = {
        "first": html(cards(shop.items)),
        "back": redirect("/wares"),
        "blank": html(""),
        "suggestions": html(f"<p>No products found.</p>{others(20)}"),
        "refused": Reply(status=403),
    }[past]
    assert is_whole(workflow, shop)


@pytest.mark.parametrize("sign", ['<a href="/more-wares">Weiter</a>', "<p>Seite 1 von 31</p>"])
def test_a_first_page_whose_second_cannot_be_had_is_not_all(site, learned, sign):
    shop = Shop(site, 3)
    given = serve(shop, "query", "none")
    workflow = learned(given)
    serve(shop, "query", "none", after=sign)
    assert workflow.run().status != "ok"
    with pytest.raises(Declined, match="--max-pages 1"):
        learn([given])


def test_a_link_that_each_record_has_is_no_pager(site, learned):
    shop = Shop(site, SIZE)

    def page(number):
        items = (
            f'<div>{cards([item])}<a href="/wares?p={item["id"] - 699}">More</a></div>'
            for item in shop.page(number)
        )
        pager = '<a href="/wares?page=2">Next</a>' if number < shop.last else ""
        return html(f"<div>{''.join(items)}</div>{pager}")

    site["/wares"], site["/wares?page=2"] = lambda _: page(1), lambda _: page(2)
    site["/wares?p=2"] = html("<p>All about it.</p>", "A product")
    workflow = learned(Given(site.url("/wares"), shop.rows()[:2]))
    assert is_whole(workflow, shop)
    shop.stock(2 * SIZE)
    assert is_whole(workflow, shop)
