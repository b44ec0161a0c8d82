"""Which other places may contradict a field's best locator, and what is done where two readings part."""

import pytest
from learning import Learned, declared, page, response

from wellworn.compiler.induction.fields import Case, choose_field
from wellworn.runtime.document import Document
from wellworn.runtime.extract import Doubt


def story(shown, shared):
    head = f'<meta property="og:image" content="/{shared}.jpg">'
    return page("<h1>The pier</h1>", head + declared({"@type": "Article", "image": f"/{shown}.jpg"}))


def test_a_picture_that_agreed_once_does_not_stop_a_run():
    learned = Learned(story("a", "a"), {"image": "https://shop.example/a.jpg"})
    assert "veto=False" in learned.skill.script
    assert learned.gives(story("b", "b-small"))["image"].startswith("https://shop.example/b")


def test_a_witness_earns_its_veto_by_agreeing_over_different_values():
    own, sibling, later = (Document(response(story(*names))) for names in ("aa", "bb", "cd"))
    cases = [Case(own, own.root, "https://shop.example/a.jpg"), Case(sibling, sibling.root, stranger=True)]
    [value] = choose_field("image", cases).field.column("image", later, [later.root])
    assert isinstance(value, Doubt)


def test_a_figure_that_agreed_once_must_go_on_agreeing():
    def product(shown, marked):
        return page(
            f'<p class="price">${shown}</p>', declared({"@type": "Product", "offers": {"price": marked}})
        )

    assert Learned(product(12.25, 12.25), {"price": 12.25}).on(product(14.25, 12.25)).status == "stale"


def test_a_place_that_is_the_same_on_all_siblings_is_the_sites():
    def article(own):
        return Document(
            response(
                f'<p class="desk">Harbour desk</p><h1>News</h1><p>By <b>{own}</b></p>',
                url=f"https://a.example/{own}",
            )
        )

    first, *siblings = map(article, ("Harbour desk", "Sports desk", "Night desk", "Arts desk"))
    cases = [
        Case(first, first.root, "Harbour desk"),
        *(Case(each, each.root, stranger=True) for each in siblings),
    ]
    assert choose_field("source", cases).values[1] == "Sports desk"


@pytest.mark.parametrize("heading", ['<h3><a href="/p" title="{0}">{1}</a></h3>', '<h3 title="{0}">{1}</h3>'])
def test_a_name_that_comes_to_be_cut_short_is_read_whole_from_its_tooltip(heading):
    def shop(*names):
        shown = (name if len(name) < 20 else f"{name[:17]}…" for name in names)
        return "".join(
            f"<div class=card>{heading.format(*pair)}<p>Brass</p></div>"
            for pair in zip(names, shown, strict=True)
        )

    learned = Learned(shop("Ash oar", "Main sail", "Tide clock"), [{"name": "Ash oar", "metal": "Brass"}])
    later = ["Ash oar", "Folding anchor with ten metres of chain", "Tide clock"]
    assert [row["name"] for row in learned.gives(shop(*later))] == later


def test_two_fields_that_are_equal_today_are_not_silently_read_from_one_place():
    def thread(started, answered):
        return f'<h1>Lost oar</h1><p class="one">{started}</p><p class="two">{answered}</p>'

    learned = Learned(thread("3 May 2026", "3 May 2026"), {"started": "2026-05-03", "answered": "2026-05-03"})
    assert learned.on(thread("3 May 2026", "9 May 2026")).status == "stale"


def test_a_record_with_several_prices_does_not_teach_to_take_the_first():
    def shop(*prices):
        cards = (
            f"<li><h2>Rope {n}</h2>{''.join(f'<b class=cost>${p}.25</b>' for p in own)}</li>"
            for n, own in enumerate(prices)
        )
        return f"<ul>{''.join(cards)}</ul>"

    learned = Learned(shop([12], [14], [5, 6, 7], [18], [20], [22]), [{"name": "Rope 0", "price": 12.25}])
    assert [row["price"] for row in learned.data] == [12.25, 14.25, 18.25, 20.25, 22.25]


@pytest.mark.parametrize(
    ("usual", "other"), [(("$18.25",) * 2, ("$18.25", "$14.25")), (("Troy",) * 2, ("Troy", "Bath"))]
)
def test_close_rivals_are_both_kept_so_that_a_record_on_which_they_differ_is_withheld(usual, other):
    def listing(*pairs):
        return "".join(
            f"<li><h2>Rope {n}</h2><p class=one>{a}</p><p class=two>{b}</p></li>"
            for n, (a, b) in enumerate(pairs)
        )

    learned = Learned(listing(usual, usual, other), [{"name": "Rope 0", "fact": usual[0]}])
    [question] = learned.skill.questions
    assert set(question.options) == set(other)
    outcome = learned.on(listing(usual, other, usual, usual))
    assert (outcome.reason, [row["name"] for row in outcome.data]) == (
        "odd-records",
        ["Rope 0", "Rope 2", "Rope 3"],
    )


def test_a_column_that_bears_the_fields_name_has_no_rival_in_one_that_equals_it_so_far():
    def table(*rows):
        cells = "".join(f"<tr><td>{name}</td><td>{due}</td><td>{paid}</td></tr>" for name, due, paid in rows)
        return f"<table><tr><th>Client</th><th>Due date</th><th>Date paid</th></tr>{cells}</table>"

    rows = [
        (name, f"2026-03-1{day}", f"2026-03-1{day}")
        for day, name in enumerate(["Ash", "Birch", "Elm", "Fir"])
    ]
    rows += [("Oak", "2026-03-20", "2026-03-27"), ("Yew", "2026-03-21", "2026-03-21")]
    wanted = [{"client": name, "due_date": due} for name, due, _ in rows]
    assert Learned(table(*rows), wanted[:3]).gives(table(*rows)) == wanted


def test_a_links_words_are_no_witness_of_its_address():
    def files(*names):
        return "".join(f'<p><a href="{name.replace(" ", "%20")}">{name[:12]}</a></p>' for name in names)

    rows = [{"url": f"https://shop.example/{name}"} for name in ("tides.pdf", "fares.pdf")]
    learned = Learned(files("tides.pdf", "fares.pdf", "map.png"), rows)
    assert len(learned.gives(files("tides.pdf", "fares.pdf", "a very long name.pdf"))) == 3


def test_two_equal_dates_each_keep_their_own_tag():
    def feed(updated):
        entries = (
            f"<entry><title>Notice {n}</title><published>2026-03-1{n}</published><updated>2026-{updated}-1{n}</updated></entry>"
            for n in range(4)
        )
        return f'<?xml version="1.0"?><feed>{"".join(entries)}</feed>'

    rows = [{"title": f"Notice {n}", "date": f"2026-03-1{n}", "updated": f"2026-03-1{n}"} for n in range(2)]
    assert Learned(feed("03"), rows).gives(feed("04"))[0] == rows[0] | {"updated": "2026-04-10"}
