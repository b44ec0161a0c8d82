"""What an agent picked from a list is picked anew on each run, or the skill waits for a doubt to be settled."""

import pytest
from bookshop import FILINGS, TITLES, book, file, isbn, page, path, price
from exploring import explore
from scripted_model import extract, format_output, scrape

NEWER = [("10-Q", "2026-02-05", 990), *FILINGS]


def books(shop):
    return [book(title) for titles in shop.shelves.values() for title in titles]


def release(site, versions):
    site["/"] = page(
        "Releases", "".join(f"<section><h2>{v}</h2><p>Changes in {v[1:]}</p></section>" for v in versions)
    )


def test_through_reads_every_shelf_from_one(shop, site, script, explored):
    call = extract(shop.shelf("Travel"), [book("Long Road")], through=[{"url": site.url()}], is_answer=True)
    script(scrape(site.url()), scrape(shop.shelf("Travel")), call)
    result = explore("Tous les livres", urls=[site.url()])
    assert result.data == books(shop)
    shop.shelves["History"] = TITLES["History"]
    assert explored(result)().data == books(shop)


def test_a_column_that_only_the_leading_list_was_given_with_is_kept(shop, site, script):
    through = [{"url": site.url(), "record": {"shelf": "Travel"}}]
    call = extract(shop.shelf("Travel"), [book("Long Road")], through=through, is_answer=True)
    script(scrape(site.url()), scrape(shop.shelf("Travel")), call)
    result = explore("Tous les livres", urls=[site.url()], columns=["shelf", *book("Long Road")])
    assert result.data == [
        {"shelf": s} | book(title) for s, titles in shop.shelves.items() for title in titles
    ]


@pytest.mark.parametrize("count", [1, 2])
def test_an_answer_from_every_shelf_follows_them_all(shop, site, script, explored, count):
    rows = [
        {"shelf": name} | book(title) for name, titles in shop.shelves.items() for title in titles[:count]
    ]
    visits = [scrape(shop.shelf(name)) for name in shop.shelves]
    script(scrape(site.url()), visits, format_output(rows, only_examples=True))
    run = explored(explore("すべての本", urls=[site.url()]))
    shop.shelves["History"] = TITLES["History"]
    assert run().data == [
        {"shelf": name} | book(title) for name, titles in shop.shelves.items() for title in titles
    ]


@pytest.mark.parametrize("names", [["Poetry"], ["Poetry", "Travel"]])
def test_some_shelves_are_a_skill_only_if_the_task_or_the_reviewer_says_so(
    shop, site, script, explored, names
):
    rows = [book(title) for name in names for title in TITLES[name][:2]]
    way = scrape(site.url()), [scrape(shop.shelf(name)) for name in names]
    script(*way, format_output(rows, only_examples=True))
    result = explore("Alle Bücher", urls=[site.url()])
    assert (result.skill, "Every run would read" in result.problem) == (None, True)

    theirs = [book(title) for name in names for title in TITLES[name]]
    script(
        *way,
        format_output(rows, only_examples=True),
        format_output(rows, only_examples=True, fixed=True),
        reviewing=True,
    )
    assert explore("Gedichte und Reisen", urls=[site.url()]).skill.data == theirs
    script(*way, format_output(rows, only_examples=True))
    assert explore(f"Bücher aus {' und '.join(names)}", urls=[site.url()]).skill.data == theirs


def test_a_filing_from_the_middle_of_a_list_is_never_kept_for_good(site, script, explored):
    file(site, FILINGS)
    way, data = [scrape(site.url("/filings")), scrape(site.url("/filings/2025-11-05"))], {"revenue": 812}
    script(*way, format_output(data))
    assert explore("Der neueste Quartalsumsatz", urls=[site.url("/filings")]).skill is None

    through = {"url": site.url("/filings"), "record": {"form": "10-Q"}, "where": ["form == 10-Q"], "top": 1}
    script(*way, format_output(data), format_output(data, through=[through]), reviewing=True)
    run = explored(explore("Der neueste Quartalsumsatz", urls=[site.url("/filings")]))
    file(site, NEWER)
    assert run().data == {"revenue": 990}


def test_a_value_that_the_task_names_picks_the_link(site, script, explored):
    file(site, FILINGS)
    answer = format_output({"form": "10-Q", "revenue": 812})
    script(scrape(site.url("/filings")), scrape(site.url("/filings/2025-11-05")), answer)
    run = explored(explore("Ingresos del último 10-Q", urls=[site.url("/filings")]))
    file(site, NEWER)
    assert run().data == {"form": "10-Q", "revenue": 990}


def test_a_rank_that_explains_the_link_picks_it(shop, site, script, explored):
    title = max(TITLES["Poetry"], key=price)
    pages = [shop.shelf("Poetry"), shop.shelf("Poetry") + "?page=2", site.url(path(title))]
    script(*map(scrape, pages), format_output(book(title) | {"isbn": isbn(title)}))
    run = explored(explore("Najdroższa książka", urls=pages[:1]))
    shop.shown = {"Low Tide": "$99.00"}
    assert run().data == {"title": "Low Tide", "price": 99, "isbn": isbn("Low Tide")}


def test_a_page_on_the_way_is_followed_too(site, script, explored):
    def publish(revenues):
        links = "".join(f"<li><a href='/year/{year}'>Annual report {year}</a>" for year in revenues)
        site["/"] = page("Reports", f"<ul>{links}</ul>")
        for year, revenue in revenues.items():
            site[f"/year/{year}"] = page(
                f"Year {year}", f"<p><a class=accounts href='/a/{revenue}'>Accounts</a></p>"
            )
            site[f"/a/{revenue}"] = page("Accounts", f"<dl><dt>Revenue</dt><dd>${revenue}</dd></dl>")

    publish({2024: 655, 2025: 812})
    through = [{"url": site.url(), "record": {"year": 2025}, "sort": "-year", "top": 1}]
    way = map(scrape, [site.url(), site.url("/year/2025"), site.url("/a/812")])
    script(*way, format_output({"revenue": 812}, through=through))
    run = explored(explore("Senaste omsättning", urls=[site.url()]))
    publish({2024: 655, 2025: 812, 2026: 990})
    assert run().data == {"revenue": 990}


@pytest.mark.parametrize(
    ("task", "answer", "later"),
    [
        ("Есть ли новая версия?", "v2.4.1", "v2.5.0"),
        ("Что в v2.4.1?", "v2.4.1", "v2.4.1"),
        ("LTS?", "v2.4.0", None),
    ],
)
def test_a_record_is_kept_by_its_name_only_if_the_task_has_that(site, script, explored, task, answer, later):
    release(site, ["v2.4.1", "v2.4.0", "v2.3.2"])
    script(scrape(site.url()), format_output({"version": answer, "notes": f"Changes in {answer[1:]}"}))
    result = explore(task, urls=[site.url()])
    release(site, ["v2.5.0", "v2.4.1", "v2.4.0", "v2.3.2"])
    assert (result.skill and explored(result)().data["version"]) == later


def test_not_equal_keeps_records_with_no_value(site, script, explored):
    marks = {"Ash": "", "Bay": "<i class=gone>Sold out</i>", "Cove": ""}
    site["/"] = page(
        "Lamps", "<ul>" + "".join(f"<li><b>{n}</b> {mark}</li>" for n, mark in marks.items()) + "</ul>"
    )
    rows = [{"name": "Ash", "status": None}, {"name": "Bay", "status": "Sold out"}]
    script(scrape(site.url()), format_output(rows, where=["status != Sold out"], only_examples=True))
    assert [row["name"] for row in explored(explore("Lamps", urls=[site.url()]))().data] == ["Ash", "Cove"]


@pytest.mark.parametrize(
    ("picks", "top"),
    [({"where": "form == 10-Q", "top": 1}, 0), ({"record": '{"form": "10-Q"}', "where": "form != 8-K"}, 1)],
)
def test_through_is_taken_as_models_write_it(site, script, explored, picks, top):
    file(site, FILINGS)
    answer = format_output({"revenue": 812}, through={"url": site.url("/filings")} | picks, top=top)
    script(scrape(site.url("/filings")), scrape(site.url("/filings/2025-11-05")), answer)
    run = explored(explore("Der neueste Quartalsumsatz", urls=[site.url("/filings")]))
    file(site, NEWER)
    assert run().data == {"revenue": 990}


def test_values_that_only_the_list_shows_are_read_there(site, script, explored):
    file(site, FILINGS)
    rows = [{"filed": "2025-11-05", "revenue": 812}]
    answer = format_output(
        rows, where=["filed > 2025-07-01", "filed != 2025-12-04"], through=site.url("/filings")
    )
    script(scrape(site.url("/filings")), scrape(site.url("/filings/2025-11-05")), answer)
    run = explored(explore("Umsatz jedes Quartals", urls=[site.url("/filings")]))
    file(site, NEWER)
    assert run().data == [{"filed": day, "revenue": revenue} for _, day, revenue in NEWER if revenue]


@pytest.mark.parametrize("in_through", [True, False])
def test_a_stated_filter_for_todays_record_is_not_kept_for_good(site, script, in_through):
    file(site, FILINGS)
    picks, url = {"where": "filed == 2025-11-05", "top": 1}, site.url("/filings")
    inner, outer = (
        format_output({"revenue": 812}, through={"url": url} | picks),
        format_output({"form": "10-Q", "filed": "2025-11-05"}, **picks),
    )
    script(scrape(url), scrape(site.url("/filings/2025-11-05")), inner if in_through else outer)
    result = explore("Der neueste Quartalsbericht", urls=[url])
    assert (result.skill, "whose filed is '2025-11-05'" in result.problem) == (None, True)


def test_an_address_made_of_a_listed_id_is_not_kept_for_good(site, script):
    site["/recent"] = {"accession": ["0042-25-077", "0042-25-073"]}
    site["/data/004225073"] = page("Report", "<p>Revenue: <b>$812</b></p>")
    script(scrape(site.url("/recent")), scrape(site.url("/data/004225073")), format_output({"revenue": 812}))
    result = explore("Der neueste Umsatz, unter /data/NUMMER", urls=[site.url("/recent")])
    assert (result.skill, "made from one record's id" in result.problem) == (None, True)


def test_one_category_of_a_menu_is_doubted(shop, site, script):
    menu = "".join(f"<a href='{shop.shelf(name)}'>{name}</a>" for name in shop.shelves)
    site["/"] = f"<title>Bookshop</title><nav>{menu}</nav><h1>Welcome</h1>"
    script(
        scrape(site.url()),
        scrape(shop.shelf("Travel")),
        extract(shop.shelf("Travel"), [book("Long Road")], is_answer=True),
    )
    [doubt] = explore("Alle Bücher", urls=[site.url()]).skill.doubts
    assert "one of 3 like links in a menu" in doubt.text


def test_through_is_never_left_out_unsaid(shop, script):
    url, rows = shop.shelf("Travel"), [book("Long Road")]
    calls = [
        extract(url, rows, through=through, is_answer=True) for through in ([{"url": url, "top": 1}], [url])
    ]
    model = script(scrape(url), *calls)
    explore("Tous les livres", urls=[url])
    assert "top outside through" in model.heard[1]
    assert "it was left out" in model.reviews[0]["messages"][-1]["content"]
