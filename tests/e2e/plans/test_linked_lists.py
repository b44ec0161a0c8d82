"""Lists whose links lead to lists, learned from examples."""

import json
from dataclasses import replace

import pytest
from bookshop import FILINGS, TITLES, book, file, isbn, page, path, price
from loopback import Reply
from scripted_model import Call

from wellworn.compiler import Declined
from wellworn.compiler.selection import parse_steps
from wellworn.explorer import Given, GivenList, create_agent, learn, learn_more, read_examples
from wellworn.runtime import Usage
from wellworn.scheduler import heal

POEMS = [book(title) for title in TITLES["Poetry"][:2]]


def flat(shop):
    return [{"shelf": name} | book(title) for name, titles in shop.shelves.items() for title in titles]


def nested(shop):
    return [{"shelf": name, "books": list(map(book, titles))} for name, titles in shop.shelves.items()]


def example(shop, way):
    """Each way to ask for every shelf's books, with the data that it should give."""
    home, through = shop.site.url(), [GivenList(shop.site.url(), {"shelf": "Poetry"})]
    return {
        "flat": (Given(home, [{"shelf": "Poetry"} | row for row in POEMS]), flat),
        "nested": (Given(home, [{"shelf": "Poetry", "books": POEMS}]), nested),
        "through": (
            Given(shop.shelf("Poetry"), [{"shelf": "Poetry"} | r for r in POEMS], through=through),
            flat,
        ),
        "through, nested": (
            Given(shop.shelf("Poetry"), {"shelf": "Poetry", "books": POEMS}, through=through),
            nested,
        ),
    }[way]


WAYS = ["flat", "nested", "through", "through, nested"]


@pytest.mark.parametrize("way", WAYS)
def test_a_skill_reads_new_and_empty_shelves_and_is_healed_and_added_to(shop, learned, folder, write, way):
    given, data = example(shop, way)
    run = learned(given)
    shop.shelves |= {"History": TITLES["History"], "Cookery": []}
    assert (run().status, run().data) == ("ok", data(shop))

    shop.price_class = "cost"
    heal(folder)
    assert (run().status, run().data) == ("ok", data(shop))

    write(learn_more(folder, [Given(shop.shelf("History"), book("Lost Canals"))]))
    shop.shelves["Cookery"] = TITLES["Cookery"]
    assert (run().status, run().data) == ("ok", data(shop))


def test_the_example_may_be_on_a_shelf_with_one_page(shop, learned):
    run = learned(Given(shop.shelf("Cookery"), [book("Plain Bread")], through=[GivenList(shop.site.url())]))
    assert run().data == [book(title) for titles in shop.shelves.values() for title in titles]


def test_three_levels_follow_only_the_links_that_the_filters_leave(shop, site, learned):
    rows = [{"shelf": "Poetry"} | row | {"isbn": isbn(row["title"])} for row in POEMS]
    run = learned(Given(site.url(), rows), steps=parse_steps(["shelf != Travel", "price < 20"], None, None))
    site.requests.clear()
    kept = [row for row in flat(shop) if row["shelf"] != "Travel" and row["price"] < 20]
    assert run().data == [row | {"isbn": isbn(row["title"])} for row in kept]
    assert {each for each in site.visited if "/book/" in each} == {path(row["title"]) for row in kept}
    assert "/shelf/travel" not in site.visited


def test_a_rank_inside_each_shelf_needs_only_that_shelf(shop, site, learned):
    given, _ = example(shop, "nested")
    run = learned(given, steps=parse_steps([], "books.price", 1))
    cheapest = [
        {"shelf": name, "books": [book(min(titles, key=price))]} for name, titles in shop.shelves.items()
    ]
    assert run().data == cheapest
    site["/shelf/poetry?page=2"] = Reply("Gone", status=404)
    assert (run().status, run().data) == ("partial", cheapest[1:])


def test_a_rank_over_all_shelves_needs_them_all(shop, site, learned):
    run = learned(example(shop, "through")[0], steps=parse_steps([], "-price", 2))
    assert run().data == sorted(flat(shop), key=lambda row: -row["price"])[:2]
    site["/shelf/cookery"] = Reply("Gone", status=404)
    assert (run().status, run().data) == ("partial", None)


def test_an_odd_book_costs_only_itself_and_a_null_is_told_with_its_shelf(shop, learned):
    run = learned(example(shop, "flat")[0])
    shop.shown = {"Low Tide": "Sold out", "Slow Rivers": "$12.00 or $19.00"}
    outcome = run()
    assert (outcome.status, outcome.reason) == ("partial", "odd-records")
    assert [row["title"] for row in outcome.data] == [
        r["title"] for r in flat(shop) if r["title"] != "Slow Rivers"
    ]
    assert [null.record for null in outcome.nulls] == [
        {"shelf": "Poetry", "title": "Low Tide", "price": None}
    ]
    assert [(each.record["shelf"], each.record["title"]) for each in outcome.withheld] == [
        ("Travel", "Slow Rivers")
    ]


def test_the_page_limit_holds_for_each_list(shop, learned):
    shop.shelves["Travel"] = TITLES["Travel"] + TITLES["History"]
    run = learned(example(shop, "nested")[0], max_pages=2)
    assert [len(row["books"]) for row in run().data] == [5, 6, 2]


@pytest.mark.parametrize(("with_link", "count"), [(True, 1), (False, 2)])
def test_a_book_on_two_shelves_is_one_only_by_its_link(shop, site, learned, with_link, count):
    shop.shelves["Cookery"].append("Low Tide")
    rows = [row | ({"url": site.url(path(row["title"]))} if with_link else {}) for row in POEMS]
    run = learned(Given(shop.shelf("Poetry"), rows, through=[GivenList(site.url())]))
    assert [row["title"] for row in run().data].count("Low Tide") == count


def test_lists_of_an_api_are_joined_by_an_id(site, learned):
    def serve(teams):
        site["/teams"] = {"teams": [{"id": 700 + place, "name": name} for place, name in enumerate(teams)]}
        for place, names in enumerate(teams.values()):
            site[f"/teams/{700 + place}/players"] = {"players": [{"player": name} for name in names]}

    serve({"Otters": ["Ada Lind", "Bo Marsh"], "Herons": ["Cy North", "Di Oakes"], "Voles": []})
    through = [GivenList(site.url("/teams"), {"team": "Otters"})]
    run = learned(
        Given(site.url("/teams/700/players"), [{"team": "Otters", "who": "Ada Lind"}], through=through)
    )
    serve({"Otters": ["Ada Lind"], "Herons": [], "Voles": ["Ed Pike"], "Newts": ["Flo Reed"]})
    assert [tuple(row.values()) for row in run().data] == [
        ("Otters", "Ada Lind"),
        ("Voles", "Ed Pike"),
        ("Newts", "Flo Reed"),
    ]


def test_the_examples_file_picks_a_link_by_fields_that_are_not_in_the_data(site, learned, tmp_path):
    file(site, FILINGS)
    record = {"form": "10-Q", "filed": "2025-11-05"}
    through = {
        "url": site.url("/filings"),
        "record": record,
        "where": "form == 10-Q",
        "sort": "-filed",
        "top": 1,
    }
    entry = {"url": site.url("/filings/2025-11-05"), "expected": {"revenue": 812}, "through": through}
    (examples := tmp_path / "examples.json").write_text(json.dumps(entry))
    run = learned(*read_examples(examples))
    file(site, [("8-K", "2026-03-01", None), *FILINGS, ("10-Q", "2026-02-05", 990)])
    site.requests.clear()
    assert (run().data, site.visited) == ({"revenue": 990}, ["/filings", "/filings/2026-02-05"])
    file(site, [FILINGS[0], FILINGS[-1]])
    assert run().status == "stale"


@pytest.mark.parametrize(
    "through",
    [7, {"record": {}}, {"url": "http://a.example", "top": 0}, [{"url": "http://a.example", "x": 1}]],
)
def test_a_wrong_through_is_refused(tmp_path, through):
    entry = {"url": "http://a.example/1", "expected": {"name": "x"}, "through": through}
    (examples := tmp_path / "examples.json").write_text(json.dumps(entry))
    with pytest.raises(Usage, match="takes the address of a list"):
        read_examples(examples)


def test_a_list_that_does_not_lead_to_the_example_is_refused(shop, site):
    site["/about"] = page("About", "<ul><li><a href='/team'>Team</a><li><a href='/jobs'>Jobs</a></ul>")
    with pytest.raises(Declined, match=r"has no link to .*/shelf/poetry"):
        learn([Given(shop.shelf("Poetry"), POEMS, through=[GivenList(site.url("/about"))])])


def test_a_list_of_bare_ids_leads_to_its_items(site, learned):
    def serve(ids):
        site["/top.json"] = {"ids": ids}
        for number in ids:
            site[f"/item/{number}.json"] = {"title": f"Story of day {number % 100}"}

    serve([41078, 41065, 41052])
    through = [GivenList(site.url("/top.json"), steps=parse_steps([], None, 2))]
    run = learned(Given(site.url("/item/41078.json"), {"title": "Story of day 78"}, through=through))
    serve([41091, 41065, 41078])
    assert run().data == [{"title": "Story of day 91"}, {"title": "Story of day 65"}]


def test_an_address_is_made_of_all_the_ids_that_differ(site, learned):
    def serve(filings):
        forms, numbers = zip(*filings, strict=True)
        names = [f"{form.lower()}.htm" for form in forms]
        site["/recent"] = {"form": forms, "accession": [f"0042-25-0{n}" for n in numbers], "document": names}
        for number, name in zip(numbers, names, strict=True):
            site[f"/data/42/0042250{number}/{name}"] = page(
                "Report", f"<p>Revenue: <b>${number * 31}</b></p>"
            )

    serve(filings := [("8-K", 77), ("10-Q", 73), ("10-K", 60), ("10-Q", 57)])
    through = [GivenList(site.url("/recent"), steps=parse_steps(["form contains 10-"], None, 1))]
    example = Given(site.url("/data/42/004225073/10-q.htm"), {"revenue": 2263}, through=through)
    with pytest.raises(Declined, match=r'picked by form, which has no example.*"record": \{"form"'):
        learn([example])
    run = learned(replace(example, through=[replace(through[0], record={"form": "10-Q"})]))
    serve([("8-K", 95), ("10-K", 91), *filings])
    assert run().data == {"revenue": 2821}


def test_versions_are_ranked_by_their_figures_and_a_date_only_as_a_date(site, learned):
    def serve(versions):
        rows = (f"<li><b>{v}</b> <i>Dec {day}, 2026</i></li>" for day, v in enumerate(versions, 8))
        site["/"] = page("Releases", f"<ul>{''.join(rows)}</ul>")

    serve(["1.8.0", "1.9.1", "1.8.1"])
    example = Given(site.url(), [{"version": "1.8.0", "date": "Dec 8, 2026"}])
    with pytest.raises(Declined, match="YYYY-MM-DD"):
        learn([example], steps=parse_steps([], "-date", 1))
    run = learned(example, steps=parse_steps(["version > 1.8.1"], "-version", None))
    serve(["1.8.0", "1.10.0-rc1", "1.10.0", "1.10.1rc2", "1.10.1", "1.9.1"])
    assert [row["version"] for row in run().data] == ["1.10.1", "1.10.1rc2", "1.10.0", "1.10.0-rc1", "1.9.1"]


def test_a_value_that_cannot_be_learned_is_not_chased_round_pages_that_link_to_each_other(site, script):
    titles = TITLES["Poetry"][:3]
    site["/"] = page(
        "Books", "".join(f'<li><a href="/{n}">{title}</a></li>' for n, title in enumerate(titles))
    )
    for n in range(3):
        site[f"/{n}"] = page(
            "Book", f'<p>Bound in calf {n}</p><a href="/{n}?tab=1">One</a><a href="/{n}?tab=2">Two</a>'
        )
    records = [
        {"title": titles[0], "cover": "Bound in calf 0"},
        {"title": titles[1], "cover": "Bound in calf 2"},
    ]
    looks = [Call("scrape", {"url": site.url(path)}) for path in ("/", "/0", "/2")]
    model = script(*looks, Call("extract", {"url": site.url(), "records": records}), "I give up.")
    create_agent().run("Each book's cover", urls=[site.url()])
    assert any(said.startswith("Error") and "cover" in said for said in model.heard)
