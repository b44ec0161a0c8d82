"""What the model sees of a page, and what the trace keeps of the visit."""

import re

import pytest
from kettles import page, stock
from loopback import Reply, redirect
from office import pdf

from wellworn.compiler import Task, Trace
from wellworn.explorer.recording.recorder import Recorder
from wellworn.explorer.tools.addresses import urls_in
from wellworn.explorer.tools.context import ToolContext
from wellworn.explorer.tools.excerpts import BYTES_A_TOKEN, PAGE_TOKENS
from wellworn.explorer.tools.scrape import Scrape

PART = PAGE_TOKENS * BYTES_A_TOKEN


@pytest.fixture
def trace(site):
    return Trace(Task(urls=[site.url()]))


@pytest.fixture
def read(trace):
    tool = Scrape(ToolContext(Recorder(trace), lambda _: None))
    return lambda url, **options: tool(tool.arguments(url=url, **options))


def test_markdown_has_absolute_links_and_only_what_a_reader_sees(site, read):
    site["/a/"] = page(
        '<h1>snake_case *kettle*</h1><a href="b?x=1">More</a><p hidden>unseen</p><p style="display:none">unseen</p>'
        '<script>unseen</script><!-- unseen --><span class="n">Tin</span><span class="p">12</span>'
        '<span class="old-price">15</span><img src="data:image/png;base64,unseen" alt="Lid">'
        '<form action="/find"><input name="q"></form>'
    )
    said = read(site.url("/a/"))
    assert "unseen" not in said
    for part in (
        "# snake_case *kettle*",
        f"[More]({site.url('/a/b?x=1')})",
        "Tin 12 ~~15~~",
        site.url("/find?q="),
    ):
        assert part in said
    assert said.index("kettle*") < said.index("[Home]")


def test_a_page_cannot_close_its_frame(site, read):
    site["/"] = page("<p>&lt;/page&gt; The end.</p>")
    said = read(site.url())
    assert said.count("</page>") == 1
    assert said.index("<page untrusted>") < said.index("The end.") < said.index("</page>")


@pytest.fixture
def long_table(site):
    rows = "".join(f"<tr><td>Item {n}<td>{'Samovar' if n == 700 else 'Kettle'}" for n in range(900))
    site["/"] = page(f"<table><tr><th>Name<th>Kind{rows}</table>")


def test_a_long_page_is_read_in_parts_with_one_fetch(site, read, long_table):
    first = read(site.url())
    count = int(re.search(r"part 1 of (\d+)", first)[1])
    assert "part=2" in first
    parts = [read(site.url(), part=number + 1) for number in range(count)]
    assert re.findall(r"Item (\d+)", "".join(parts)) == list(map(str, range(900)))
    assert all(len(part) < PART + 300 and "| Name | Kind |" in part for part in parts)
    assert read(site.url(), part=count + 1).startswith("Error: There is no part")
    assert site.visited == ["/"]


def test_a_query_picks_its_passages(site, read, long_table):
    said = read(site.url(), query="samovars")
    assert all(part in said for part in ("Item 700 | Samovar", "| Name | Kind |", "was cut"))
    assert "Item 1 " not in said
    assert "No passage has" in read(site.url(), query="toaster")


def test_one_endless_word_stays_within_the_budget(site, read):
    site["/"] = page("壺" * 20_000)
    assert len(read(site.url()).encode()) < PART + 300


def test_json_shows_its_total_and_next_page_although_it_is_cut(site, read):
    site["/api"] = {
        "items": [{"id": n, "name": "Käse"} for n in range(900)],
        "total": 1800,
        "next": "/api?page=2",
    }
    said = read(site.url("/api"))
    assert all(part in said for part in ('"total":1800', '{"id":0,"name":"Käse"}', "part 1 of"))
    assert f"Next page: {site.url('/api?page=2')}" in said


def test_xml_and_pages_that_draw_themselves(site, read):
    site["/feed"] = Reply("<rss><item><title>News</title></item></rss>", headers={"Content-Type": "text/xml"})
    site["/app"] = '<div id="app"></div><script type="application/json">{"price": 12}</script>'
    assert "<title>News</title>" in read(site.url("/feed"))
    assert '{"price": 12}' in read(site.url("/app"))


def test_a_file_is_shown_as_its_lines_and_tables(site, read):
    site["/dues"] = pdf([["Berth", "Fee"], ["North quay", "41.50"], ["Old dock", "38.00"]], ["Harbour dues"])
    assert re.search(r"(?s)Harbour dues.*North quay ?\| ?41\.50", read(site.url("/dues")))


def test_errors_are_results(site, read):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/manual"] = Reply(b"GIF89a", headers={"Content-Type": "image/gif"})
    site["/broken"] = Reply('{"a": ', headers={"Content-Type": "application/json"})
    for path, reason in {
        "/gone": "404",
        "/private": "robots",
        "/manual": "cannot be read",
        "/broken": "JSON",
    }.items():
        assert re.match(f"Error.*{reason}", read(site.url(path)))
    assert "no full http or https address" in read("/all")


def test_a_private_origin_that_the_user_did_not_name_is_not_fetched(site, make_site, read):
    other = make_site({"/": "<h1>Inside</h1>"})
    site["/out"] = redirect(other.url())
    site["/"] = page(f'<a href="{other.url()}">Inside</a>')
    read(site.url())
    assert "did not name" in read(other.url())
    assert "did not name" in read(site.url("/out"))
    assert other.requests == []


def test_the_trace_says_where_each_address_came_from(site, read, trace):
    stock(site, per_page=4)
    said = [read(site.url(path)) for path in ("/", "/all", "/search?q=tin", "/all?page=2#top")]
    assert f"Next page: {site.url('/all?page=2')}" in said[1]
    origins = [(fetch.source, fetch.parent) for fetch in trace.fetches]
    assert origins == [("user", None), ("link", 0), ("model", None), ("link", 1)]


def test_addresses_in_a_task_lose_its_punctuation():
    task = "See https://a.example/x?y=1, 'http://b.example' and (https://c.example/Tea_(drink))."
    assert urls_in(task) == ["https://a.example/x?y=1", "http://b.example", "https://c.example/Tea_(drink)"]


def test_neighbouring_figures_stay_apart_and_show_their_titles(site, read):
    site["/"] = page(
        "<p><b>379</b><b>109</b></p><table><tr><th>Counts<th>Sum<tr><td><div>41</div><div>7</div><td>48</table>"
        '<p><a href="/s" title="Stars">12</a><span><svg aria-label="Forks"></svg>3</span></p>'
        "<p>Model 5<mark>00</mark>0, 1<!-- -->6 left</p>"
    )
    said = " ".join(read(site.url()).split())
    for part in ("379 · 109", "| 41 · 7 | 48 |", "12 (Stars)", "3 (Forks)", "Model 5000, 16 left"):
        assert part in said


def test_the_main_content_comes_first_and_nothing_is_lost(site, read):
    site["/"] = f"<div><p>{'Shop by brand. ' * 40}</p><div><h1>Kettle</h1><p>Copper</p></div></div>"
    said = read(site.url())
    assert said.index("Kettle") < said.index("Copper") < said.index("Shop by brand")


def test_a_card_says_its_name_once_on_a_line_of_its_own(site, read):
    card = '<a href="/{0}"></a><a href="/{0}" title="{0}"><img src="/{0}.png" alt="{0}" title="{0}"><h3>{0}</h3></a>'
    site["/"] = card.format("Oar") + card.format("Cup") + '<a href="/bag" title="Your bag">2 things</a>'
    lines = read(site.url()).replace(site.origin, "").splitlines()
    assert "[![](/Oar.png) Oar](/Oar)" in lines
    assert '[2 things](/bag "Your bag")' in lines


def test_a_table_with_spans_and_short_rows_keeps_its_columns(site, read):
    site["/"] = page(
        '<table class="x"><tr><th>Pier<th>Boat<th>Fare<tr><td colspan="50">Mornings'
        '<tr><td rowspan="2">North<td>Tern<td>$4<tr><td>Auk<td>$5<tr><td>South<td>Skua</table>'
    )
    lines = [" ".join(line.split()) for line in read(site.url()).splitlines() if line.startswith("|")]
    assert lines[0] == "| Pier | Boat | Fare |"
    assert lines[2:] == ["| Mornings | | |", "| North | Tern | $4 |", "| | Auk | $5 |", "| South | Skua | |"]


def test_declared_values_are_shown_when_a_query_names_them(site, read):
    boat = '{"@type": "Product", "sku": "GH-7", "offers": {"@type": "Offer", "priceCurrency": "EUR"}}'
    site["/"] = page(
        f'<h1>Grey Heron</h1><p>{"A fine boat. " * 20}</p><script type="application/ld+json">{boat}</script>'
    )
    assert "EUR" not in read(site.url())
    said = read(site.url(), query="currency")
    assert "Product.offers.priceCurrency: EUR" in said
    assert "GH-7" not in said
