"""The page model: what is worked out once, regions, header rows, former prices and the main text."""

from urllib.parse import urljoin

import pytest

from wellworn.runtime.document import (
    Document,
    advert_label,
    blocks_of,
    content_lines,
    is_former_price,
    is_furniture,
    is_header_row,
    main_paragraphs,
    per_page,
    regions_of,
)
from wellworn.runtime.fetch import Response


def document(html):
    return Document(Response("https://shop.example/", 200, {"content-type": "text/html"}, html.encode()))


def test_a_result_is_worked_out_once_for_each_page_and_argument():
    calls = []

    @per_page
    def count(page, tag):
        calls.append(tag)
        return len(page.root.select(tag))

    one, other = document("<p><p><b>"), document("<p>")
    assert [count(one, "p"), count(one, "p"), count(one, "b"), count(other, "p")] == [2, 2, 1, 1]
    assert calls == ["p", "b", "p"]


@pytest.mark.parametrize(
    ("html", "regions"),
    [
        ("<header><nav><a id=it>Home</a></nav></header>", {"header", "navigation"}),
        ("<header><h1><a href='/' id=it>Shop</a></h1></header>", {"header"}),
        ("<header><h1>Kettle</h1><b id=it>$5</b></header>", set()),
        ("<ul><li><footer id=it>$5</footer></ul>", set()),
        ("<footer><p id=it>Terms</footer>", {"footer"}),
        ("<div class=mini-cart><b id=it>$0</b></div>", {"basket"}),
        ("<form class=add-to-cart><b id=it>$5</b></form>", set()),
        ("<div class=related-items><b id=it>$9</b></div>", {"suggestions"}),
        ("<div class=has-related><h1>Kettle</h1><b id=it>$5</b></div>", set()),
        ("<h2>You may also like</h2><p>Our picks</p><ul><li id=it>Mug</ul>", {"suggestions"}),
        ("<h2>Ähnliche Artikel</h2><div><b>A</b></div><div><b id=it>B</b></div>", {"suggestions"}),
        ("<h2>Related</h2><ul><li>Mug</ul><h2>Details</h2><ul><li id=it>1 l</ul>", set()),
        ("<li><h3><a href=/7>Similar Triangles</a></h3><p><b id=it>$5</b></li>", set()),
        ("<li class='post sponsored' id=it>Buy</li>", {"advert"}),
        ("<li class='post tag-sponsored' id=it>News</li>", set()),
    ],
)
def test_an_element_knows_the_regions_that_it_stands_in(html, regions):
    page = document(html)
    element = page.root.select_one("#it")
    assert regions_of(page, element) == regions
    assert is_furniture(page, element) == bool(regions)
    assert not is_furniture(page, element, but=regions)
    assert any(block in (element, *element.ancestors) for block in blocks_of(page)) == bool(regions)


def test_the_content_is_what_shows_outside_every_region():
    page = document(
        "<nav>Home</nav><h1>Kettle</h1><p hidden>Old<p>Boils<aside>Offers</aside><footer>Terms</footer>"
    )
    assert content_lines(page) == ["Kettle", "Boils"]


def test_an_advertisement_is_labelled_by_a_word_alone():
    labelled, other = document("<li>Mug <i>Anzeige</i><li>Sponsored walk").root.select("li")
    assert advert_label(labelled).tag == "i"
    assert advert_label(other) is None


@pytest.mark.parametrize(
    ("rows", "headers"),
    [
        ("<tr><th>Name<th>Size<tr><td>A<td>B<tr><td>Name<td>Size<tr><td>C<td>1", [True, False, True, False]),
        ("<tr><td>Name<td>Size<tr><td>A<td>1", [True, False]),
        ("<tr><td>Ann<td>Oslo<tr><td>Bo<td>Rome", [False, False]),
        ("<tr><th>Ann<td>1<tr><th>Bo<td>2", [False, False]),
    ],
)
def test_a_header_row_is_marked_or_repeated_or_has_words_above_figures(rows, headers):
    page = document(f"<table>{rows}</table>")
    found = page.root.select("tr")
    assert [is_header_row(page, row, found[-1]) for row in found] == headers


@pytest.mark.parametrize(
    ("html", "is_former"),
    [
        ("<del><b id=it>$9</b></del>", True),
        ("<b class=old-price id=it>$9</b>", True),
        ("<p>List price: <b id=it>$9</b>", True),
        ("<p id=it>UVP 9,00 €", True),
        ("<p id=it>Was $9, now $5", False),
        ("<p>Regular price <b id=it>$9</b>", False),
        ("<h1>Was</h1><b id=it>$9</b>", False),
    ],
)
def test_a_former_price_is_struck_out_or_labelled(html, is_former):
    page = document(html)
    assert is_former_price(page, page.root.select_one("#it")) == is_former


def test_the_main_text_has_no_captions_teasers_or_notices():
    story = [
        f"The ferry left at {hour}, as it has for years, and the crossing was calm, if slow."
        for hour in range(5)
    ]
    page = document(
        "<nav><p><a href=/>Home</a></nav><article><h1>Ferries</h1>"
        + "".join(f"<p>{text}</p>" for text in story)
        + "<figure><p>A ferry.</figure><p>Read more: <a href=/b>Bridges</a><p hidden>Unseen"
        "<div class=newsletter><p>Sign up.</div></article><footer><p>Terms</footer>"
    )
    assert [paragraph.text for paragraph in main_paragraphs(page)] == story


def test_what_a_script_or_a_style_sheet_says_is_no_text_of_the_page():
    page = document("<style>.Price{}</style><p>Price <b>Price</b><script>Price</script></p>")
    for scope in (page.root, page.root.select_one("p")):
        assert [node.parent.tag for node in page.text_nodes(scope, "Price")] == ["p", "b"]


def test_a_column_of_links_is_taken_as_plain_only_if_none_needs_resolving():
    page = document("")
    paths, full = ["/a", "/b?c=1"], ["https://other.example/a", "http://x.example:81/b?c=1"]
    odd = ["a", "../a", "/a/../b", "//other.example/a", "/a\n/b", "https://other.example/a?", "?c=1"]
    for links in (paths, full):
        assert page.plain_addresses(links) == [urljoin(page.url, link) for link in links]
        assert not any(page.plain_addresses([*links, link]) for link in odd)
    assert page.plain_addresses(paths + full) is None
