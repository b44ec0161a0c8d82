"""An agent's answer stands for all of a list, whatever its shape."""

import pytest
from bookshop import TITLES, book, page, price
from exploring import explore
from loopback import Reply
from scripted_model import extract, format_output, review, scrape

from wellworn.scheduler import heal


def test_a_first_page_is_not_passed_off_as_the_whole_list(shop, site, script):
    site["/shelf/poetry?page=2"] = Reply("Gone", status=404)
    url = shop.shelf("Poetry")
    model = script(scrape(url), extract(url, [book("Salt Hours"), book("Low Tide")], is_answer=True))
    assert explore("Tous les poèmes", urls=[url]).skill is None
    assert "page=2" in model.heard[1]


def test_each_column_is_a_record_and_so_is_a_new_one(site, script, explored):
    def serve(vans):
        rows = {"Model": "<th>{}</th>", "Seats": "<td>{}</td>", "Per day": "<td>${}</td>"}
        lines = (
            f"<tr><th>{label}</th>{''.join(cell.format(van[place]) for van in vans)}</tr>"
            for place, (label, cell) in enumerate(rows.items())
        )
        site["/"] = page("Vans", f"<table>{''.join(lines)}</table>")
        return [dict(zip(("model", "seats", "price"), van, strict=True)) for van in vans]

    script(scrape(site.url()), format_output(serve([("Wren", 2, 45), ("Heron", 5, 70), ("Stork", 9, 110)])))
    run = explored(explore("Alle Transporter", urls=[site.url()]))
    later = serve([("Wren", 2, 49), ("Finch", 3, 55), ("Heron", 5, 70), ("Stork", 9, 115)])
    assert run().data == later


@pytest.mark.parametrize("tool", ["extract", "format_output"])
def test_a_field_that_only_picks_the_records_is_left_out(shop, script, explored, folder, tool):
    url, books = shop.shelf("Poetry"), list(map(book, TITLES["Poetry"][:3]))
    steps = {"where": ["price > 12"], "sort": "-price"}
    call = (
        extract(url, books, is_answer=True, **steps) if tool == "extract" else format_output(books, **steps)
    )
    script(scrape(url), call)
    run = explored(explore("Titles above $12, the dearest first", urls=[url], columns=["title"]))
    shop.shelves["Poetry"] += TITLES["Cookery"]
    dear = sorted((title for title in shop.shelves["Poetry"] if price(title) > 12), key=price, reverse=True)
    assert run().data == [{"title": title} for title in dear]
    shop.price_class = "cost"
    heal(folder)
    assert (run().status, run().data) == ("ok", [{"title": title} for title in dear])


def test_a_count_may_be_the_only_column(shop, script, explored):
    url, books = shop.shelf("Poetry"), list(map(book, TITLES["Poetry"][:3]))
    script(scrape(url), extract(url, books, aggregate="count", is_answer=True))
    run = explored(explore("How many poems are there?", urls=[url], columns=["books"]))
    assert run().data == {"books": 5}


def test_a_reviewer_can_say_which_link_is_followed(shop, site, script, explored):
    def serve(before):
        tiles = (
            f"<li><b>{name}</b> {before} <span class=all><a href='/shelf/{name.lower()}'>Browse</a></span></li>"
            for name in shop.shelves
        )
        site["/"] = page("Bookshop", f"<ul class=shelves>{''.join(tiles)}</ul>")

    serve("")
    url, through = shop.shelf("Poetry"), [{"url": site.url(), "record": {"shelf": "Poetry"}}]
    books = list(map(book, TITLES["Poetry"][:3]))
    corrected = review(field="link", locator="css:li > .all > a")
    calls = scrape(site.url()), scrape(url), extract(url, books, through=through, is_answer=True), corrected
    script(*calls, review(accept=True), reviewing=True)
    result = explore("The books on every shelf", urls=[site.url()])
    assert "li > .all > a" in result.skill.script
    serve("<a href='/about'>Browse</a>")
    assert explored(result)().data == [book(title) for titles in shop.shelves.values() for title in titles]
