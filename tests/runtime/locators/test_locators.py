import json
from dataclasses import replace
from itertools import product

import pytest

from wellworn.runtime import (
    Field,
    Page,
    Partial,
    Record,
    Records,
    Stale,
    above,
    column,
    css,
    either,
    embedded,
    json_ld,
    label,
    link,
    meta,
    number,
    on_page,
    page_url,
    path,
    runs,
    under,
)
from wellworn.runtime.document import FLIGHT
from wellworn.runtime.fetch import Response

URL = "https://shop.example/a/b"
STREAM = "".join(
    f"<script>{FLIGHT}{json.dumps([1, part])})</script>"
    for part in ('0:{"a": {"b', '": "x"}}\n1:I[7]\n2f:[{"b": "y"}]\n', '3:{"d": 4}\n')
)
TABLE = "<table><tr><th>Name<th>Price ▲<tr><td rowspan=2>Lamp<td>5<tr><td>6</table>"
FEED = '<?xml version="1.0"?><rss><channel>{}</channel></rss>'


def page(body, kind="text/html; charset=utf-8"):
    return Page(Response(URL, 200, {"content-type": kind}, body.encode() if isinstance(body, str) else body))


def ld(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


@pytest.mark.parametrize(
    ("locator", "body", "found"),
    [
        (css("p"), "<p> a\n b<br>c &amp; <i>d</i><script>x</script></p><p> </p>", ["a b c & d"]),
        (css("p"), "<p hidden>1</p><p><del>2</del> 3<i style='display:none'>4</i></p>", ["3"]),
        (css("p", hidden=True), "<p hidden>1</p>", ["1"]),
        (css("p", without="small"), "<p>Lamp <small>new</small></p>", ["Lamp"]),
        (css("p", lines=True), "<p>a<br>b</p>", ["a", "b"]),
        (css("img", attr="alt"), "<img alt=' Lamp '><img>", ["Lamp"]),
        (css("p").after(":").before("(").split(","), "<p>Tags: a, b (2)</p>", ["a", "b"]),
        (css("p").after(":"), "<p>a</p>", []),
        (css("p").matching(r"#(\d+)").nth(-1), "<p>#1 #2</p>", ["2"]),
        (css("p").joined("/").into("/p/{}"), "<p>a</p><p>b</p>", ["/p/a%2Fb"]),
        (css("p").exists(), "<div></div>", [False]),
        (either(css(".sale"), css(".usual")), "<p class=usual>5</p>", ["5"]),
        (meta("og:title"), "<meta property=og:title content=Lamp>", ["Lamp"]),
        (page_url().after("/", last=True), "<p>", ["b"]),
        (label("Weight"), "<dl><dt>Weight<dd>2 kg<dt>Size<dd>L</dl>", ["2 kg"]),
        (label("Weight"), "<table><tr><th>Weight:<td>2 kg</table>", ["2 kg"]),
        (label("Weight"), "<p><b>Weight:</b> 2 kg<br><b>Size:</b> L</p>", ["2 kg"]),
        (label("Weight"), "<p><b>Weight:</b> <b>Size:</b> L</p>", []),
        (label("Weight"), "<table><tr><th>Weight<td><tr><th>Size<td>L</table>", []),
        (label("Weight"), "<p>Weight limit: 90 kg</p>", []),
        (column("Price"), TABLE, ["5", "6"]),
        (column("Name"), TABLE, ["Lamp", "Lamp"]),
        (
            under("Steps", "li"),
            "<h2>Parts</h2><li>a</li><h2>Steps</h2><li>b</li><h2>Notes</h2><li>c</li>",
            ["b"],
        ),
        (
            json_ld("Product", "offers.price"),
            ld({"@graph": [{"@type": "Product", "offers": [{"price": 5}]}]}),
            [5],
        ),
        (json_ld("Article", "author.name"), ld({"@type": "BlogPosting", "author": "Ann"}), ["Ann"]),
        (embedded("script", "a.b", marker="STATE ="), "<script>STATE = {a: {b: 'x'},};</script>", ["x"]),
        (embedded("p", "b", attr="data-x", anywhere=True), """<p data-x='{"a": [{"b": 1}]}'>""", [1]),
        (embedded("script", "a.b", marker=FLIGHT), STREAM, ["x"]),
        (embedded("script", "b", marker=FLIGHT, anywhere=True), STREAM, ["x", "y"]),
        (embedded("script", "a.b || d", marker=FLIGHT), STREAM, ["x", 4]),
        (path("items[?new].name"), '{"items": [{"name": "a", "new": true}, {"name": "b"}]}', ["a"]),
        (path("text").unescaped(), '{"text": "<b>a</b> &amp; b"}', ["a & b"]),
        (css("a", attr="b"), FEED.format("<a b='caf&eacute; &amp;lt;'/>"), ["café &lt;"]),
        (css("a"), FEED.format("<a><![CDATA[&eacute;]]></a>"), ["&eacute;"]),
        (path("a"), "<p>", []),
        (css("p"), "{}", []),
    ],
)
def test_what_a_locator_finds(locator, body, found):
    here = page(body)
    assert locator.find(here, here.root) == found


def test_records_with_no_wrapper_and_values_from_around_them():
    records = Records(
        runs("dt"),
        name=Field(css("dt")),
        note=Field(css("dd"), optional=True),
        group=Field(above("h2")),
        shop=Field(on_page(css("h1"))),
    )
    rows = records.on(page("<h1>S</h1><h2>A</h2><dl><dt>a<dt>b<dd>x</dl><h2>B</h2><dl><dt>c<dd>y</dl>"))
    assert [list(row.values()) for row in rows] == [
        ["a", None, "A", "S"],
        ["b", "x", "A", "S"],
        ["c", "y", "B", "S"],
    ]


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ("<a href='c?x=1&amp;y=2'>", "https://shop.example/a/c?x=1&y=2"),
        ("<a href='/x/../c'>", "https://shop.example/c"),
        ("<a href='//cdn.example/c'>", "https://cdn.example/c"),
        ("<base href='/z/'><a href=c>", "https://shop.example/z/c"),
        ("<a href='javascript:void(0)'>", None),
    ],
)
def test_links_are_made_absolute(markup, address):
    record = Record(name=Field(css("h1")), to=Field(css("a", attr="href"), read=link, optional=True))
    assert record.on(page(f"<h1>Lamp</h1>{markup}"))["to"] == address


def test_witnesses_stand_in_and_disagree():
    record = Record(price=Field(css(".price"), meta("price"), read=number(decimal=".")))
    drifted = page("<meta name=price content=5><p class=cost>$5</p>")
    assert (record.on(drifted), len(drifted.drift)) == ({"price": 5}, 1)
    with pytest.raises(Stale, match="reads differently"):
        record.on(page("<meta name=price content=5><p class=price>$6</p>"))


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("", "utf-8"), ("", "utf-8-sig"), ("; charset=utf8", "utf-8"), ("; charset=latin1", "latin1")],
)
def test_feeds(charset, encoding):
    body = FEED.format("<item><title>Café&nbsp;<![CDATA[<1>]]></title><link>/p/1</link></item>")
    records = Records(css("item"), title=Field(css("title")), url=Field(css("link"), read=link))
    rows = records.on(page(body.encode(encoding), f"application/rss+xml{charset}"))
    assert rows == [{"title": "Café <1>", "url": "https://shop.example/p/1"}]


@pytest.mark.parametrize(
    "body", [FEED[:40], '<!DOCTYPE rss [<!ENTITY x SYSTEM "other.xml">]><rss><item>&x;</item></rss>']
)
def test_a_feed_that_is_cut_short_or_pulls_in_a_file_is_refused(body):
    with pytest.raises(Partial):
        Records(css("item"), title=Field(css(":scope"))).on(page(body, "application/xml"))


def test_a_locator_that_passes_on_texts_has_no_elements():
    cup, shared = page("<h1>Tin cup</h1>"), on_page(css("h1"))
    assert (shared.find(cup, cup.root), shared.nodes(cup, cup.root)) == (["Tin cup"], [])


@pytest.mark.parametrize("decoded", [False, True])
def test_a_column_of_json_is_read_at_once_as_it_is_one_by_one(decoded):
    values = [
        " Rope ",
        "a &amp; b",
        "half \ud83d",
        " ",
        0,
        10**400,
        2.5,
        float("inf"),
        True,
        None,
        [1],
        [1, 2],
        {},
    ]
    first = replace(path("v"), decoded=decoded)
    for locator, pair in product([first, either(first, path("w"))], product(values, repeat=2)):
        scopes = [{"v": value, "w": "other"} for value in pair]
        found = [locator.find(None, scope) for scope in scopes]
        lone = [texts[0] for texts in found] if all(len(texts) == 1 for texts in found) else None
        assert locator.one_in_each(None, scopes) == lone
