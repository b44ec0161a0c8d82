"""Learning one record also reads a few other pages of its kind."""

import pytest
from learning import page
from loopback import Reply, redirect

from wellworn.compiler import load_evidence
from wellworn.explorer import Given, learn

BOOKS = ["Salt roads", "Winter bees", "A slow river", "Night trains", "Old maps", "Glass towns"]


def book(number, extra=""):
    return page(
        f'<article class="book"><h1>{BOOKS[number]}</h1><p class="cost">${10 + number}.50</p></article>{extra}'
    )


def links(paths):
    return "".join(f'<a href="{path}">More</a> ' for path in paths)


def publish(site, paths, extra):
    for number, path in enumerate(paths):
        site[path] = book(number, extra)
    return Given(site.url(paths[0]), {"title": BOOKS[0], "price": 10.5})


def kept(workflow):
    return [fetch.url for fetch in load_evidence(workflow.folder).trace.fetches]


@pytest.mark.parametrize(
    "address",
    [
        "/books/{n}",
        "/books/{slug}/",
        "/{slug}",
        "/catalogue/{slug}_{n}/index.html",
        "/2024/0{n}/{slug}/",
        "/view.php?book={n}",
        "/?p={n}",
        "/wiki/{slug}",
        "/books/{n}/details",
    ],
)
def test_three_pages_whose_address_is_built_alike_are_read_and_kept(site, learned, address):
    paths = [address.format(n=n, slug=title.lower().replace(" ", "-")) for n, title in enumerate(BOOKS, 1)]
    workflow = learned(publish(site, paths, links(paths)))
    assert sorted(site.visited) == sorted(paths[:4])
    assert sorted(kept(workflow)) == sorted(map(site.url, paths[:4]))


@pytest.mark.parametrize(
    ("way_up", "parent"),
    [
        ('<ol class="breadcrumbs"><li><a href="/">Start</a><li><a href="/shelf/travel">Travel</a></ol>', "/shelf/travel"),
        ('<a href="/books/">Zurück</a>', "/books/"),
        ("", "/"),
    ],
)  # fmt: skip
def test_they_are_found_through_the_list_above(site, way_up, parent):
    paths = [f"/books/{n}" for n in range(6)]
    site[parent] = page(links(paths))
    learn([publish(site, paths, way_up)])
    assert sorted(site.visited) == sorted([parent, *paths[:4]])


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/books/1/photos" data-method="post">Merken</a>',
        '<a href="/books/1/photos" rel="nofollow">Merken</a>',
        '<a href="/books/1/photos">Add to basket</a>',
        '<a href="/books/0/like">Mag ich</a>',
        '<a href="/books/1/delete">Weg</a>',
        '<a href="/follow/1/photos">Folgen</a>',
        '<a href="/books/0/photos#top">Top</a>',
    ],
)
def test_a_link_that_may_do_something_is_not_followed(site, link):
    learn([publish(site, ["/books/0/photos"], link)])
    assert site.visited == ["/books/0/photos", "/"]


def test_robots_txt_holds_for_them(site):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /books/1", headers={"Content-Type": "text/plain"})
    paths = [f"/books/{n}" for n in range(6)]
    learn([publish(site, paths, links(paths))])
    assert sorted(site.visited) == ["/books/0", "/books/2", "/books/3", "/books/4"]


@pytest.mark.parametrize(
    "instead",
    [
        Reply("<h1>Gone</h1>", status=410),
        Reply("Forbidden", status=403),
        redirect("/books/0"),
        book(0, links(f"/books/{n}" for n in range(6))),
        page('<form class="gift"><h1>Gift cards</h1><label>Amount <input></label><button>Go</button></form>'),
        {"title": "A JSON answer"},
    ],
    ids=["gone", "refused", "redirect", "copy", "other kind", "JSON"],
)
def test_one_that_fails_or_is_no_other_thing_of_the_kind_gives_way_to_the_next(site, learned, instead):
    paths = [f"/books/{n}" for n in range(6)]
    example = publish(site, paths, links(paths))
    site["/books/1"] = instead
    assert sorted(kept(learned(example))) == [site.url(f"/books/{n}") for n in (0, 2, 3, 4)]


def test_further_examples_count_as_such_pages(site):
    paths = [f"/books/{n}" for n in range(6)]
    learn([publish(site, paths, links(paths)), Given(site.url(paths[5]), {"title": BOOKS[5], "price": 15.5})])
    assert sorted(site.visited) == [paths[n] for n in (0, 1, 2, 5)]


def test_one_page_at_most_reads_none(site):
    paths = [f"/books/{n}" for n in range(6)]
    learn([publish(site, paths, links(paths))], max_pages=1)
    assert site.visited == paths[:1]


def lamp(name, offer, series):
    promoted = '<div class="spotlight"><span class="series">Harbour lights</span></div>'
    article = (
        f'<article class="lamp"><h1>{name}</h1><em>{series}</em><div class="offer">{offer}</div></article>'
    )
    return page(promoted + article + links(f"/lamps/{n}" for n in range(4)))


@pytest.fixture
def lamps(site):
    site["/lamps/0"] = lamp("Reed lamp", '<span class="cost">$40.50</span>', "Harbour lights")
    site["/lamps/1"] = lamp("Iron lamp", '<span class="cost">$22.00</span>', "Forge works")
    site["/lamps/2"] = lamp("Silk lamp", "<del>$60.00</del> <ins>$45.25</ins>", "Evening rooms")
    site["/lamps/3"] = lamp("Clay lamp", '<span class="gone">Vergriffen</span>', "Kiln yard")
    return Given(site.url("/lamps/0"), {"name": "Reed lamp", "series": "Harbour lights", "price": 40.5})


@pytest.mark.parametrize(
    ("number", "series", "price"),
    [(1, "Forge works", 22), (2, "Evening rooms", 45.25), (3, "Kiln yard", None)],
)
def test_they_show_what_is_the_sites_and_what_other_states_there_are(
    site, learned, lamps, number, series, price
):
    outcome = learned(lamps).run({"url": site.url(f"/lamps/{number}")})
    assert (outcome.status, outcome.data["series"], outcome.data["price"]) == ("ok", series, price)


def task(number, tags, release, history):
    facts = "".join(f'<a class="item"><span class="tag">{tag}</span></a>' for tag in tags)
    changes = "".join(
        f'<div class="comment"><time>3 May 2026</time> Ann changed <span class="tags"><b class="tag">{tag}</b></span></div>'
        for tag in history
    )
    return page(
        f'<h1>{BOOKS[number]}</h1><div class="comments">{changes}</div><div class="list">{facts}</div>'
        f'<div class="list"><a class="item" href="/release/{len(release)}">{release}</a></div>{links(["/tasks/2"])}'
    )


def test_a_named_place_is_believed_where_a_sibling_has_nothing_or_an_odd_value_there(site, learned):
    site["/tasks/1"] = task(0, ["rigging"], "Spring tide", ["rigging"])
    site["/tasks/2"] = task(1, [], "v2.0", ["paint", "paint"])
    workflow = learned(
        Given(site.url("/tasks/1"), {"title": BOOKS[0], "tags": ["rigging"], "release": "Spring tide"})
    )
    site["/tasks/1"] = task(0, ["hull", "sails"], "Neap tide", ["rigging", "rigging", "hull", "sails"])
    assert workflow.run().data == {"title": BOOKS[0], "tags": ["hull", "sails"], "release": "Neap tide"}
