"""A value that a page does not have is null. One that it may have elsewhere never is."""

from contextlib import suppress

import pytest
from learning import URL, Learned, declared, page, response

from wellworn.runtime import Field, Page, Record, Stale, boolean, css, json_ld
from wellworn.runtime.runner import baselines_of

TEAS = [
    ("Sencha", 12.5, "Uji"),
    ("Keemun", 9.25, "Anhui"),
    ("Assam", 7.75, "Dibrugarh"),
    ("Ceylon", 8.5, "Uva"),
]
ROWS = [{"name": name, "price": price, "origin": origin} for name, price, origin in TEAS]
MATE = {"name": "Mate", "price": 6.5, "origin": "Misiones"}


def tea(row=MATE, price=None, origin=None, name=None):
    name = f"<h3>{row['name']}</h3>" if name is None else name
    price = f"<b class=tag>${row['price']:.2f}</b>" if price is None else price
    origin = f"<i class=from>{row['origin']}</i>" if origin is None else origin
    return f"<li class=tea>{name}{price}{origin}<small>Tin of 100 g</small></li>"


def teas(*more, **how):
    return f"<h1>Teas</h1><ul>{''.join(tea(row, **how) for row in ROWS)}{''.join(more)}</ul>"


@pytest.fixture(scope="module")
def listed():
    return Learned(teas(), ROWS[:3])


@pytest.mark.parametrize(
    ("price", "words"),
    [
        ("", None),
        ("<b class=tag></b>", None),
        ("<b class=tag>Auf Anfrage</b>", "Auf Anfrage"),
        ("<b class=tag>完売</b>", "完売"),
        ("<em class=flag>Tilbage om 3 uger</em>", None),
        ("<s>$6.50</s>", None),
    ],
)
def test_a_record_without_a_price_has_null(listed, price, words):
    outcome = listed.on(teas(tea(price=price)))
    assert (outcome.exit_code, outcome.data) == (0, [*ROWS, MATE | {"price": None}])
    [null] = outcome.nulls
    assert (null.field, null.words, null.url, null.record) == ("price", words, URL, outcome.data[-1])


def test_most_records_may_lack_a_value_but_not_all(listed):
    assert [row["origin"] for row in listed.gives(teas(tea(), origin=""))] == [None] * 4 + ["Misiones"]
    assert listed.on(teas(origin="")).status == "stale"
    assert listed.on(teas(price="<b class=tag>Kettle</b>")).status == "stale"


@pytest.mark.parametrize(
    "odd",
    [
        tea(price="<u class=x9>$5.00</u>"),
        tea(price="<u><i>$</i><i>5</i></u>"),
        tea(price="<b class=tag>Rea!</b><u>$5.00</u>"),
        tea(price='<b class=tag><img src="/650.png"></b>'),
        tea(price='<b class=tag data-cents="650"></b>'),
        tea(origin="<q>Misiones</q>"),
        tea(price="<b class=tag>$5.00 $6.50</b>"),
        tea(name=""),
    ],
)
def test_a_record_that_may_show_the_value_elsewhere_is_withheld(listed, odd):
    outcome = listed.on(teas(odd))
    assert (outcome.exit_code, outcome.reason, outcome.data, outcome.nulls) == (1, "odd-records", ROWS, [])
    [withheld] = outcome.withheld
    assert "Misiones" in withheld.shows and withheld.record[withheld.field] is None


def test_a_part_that_all_records_gain_does_not_hide_a_value(listed):
    later = teas(tea(origin="")).replace("<small>", "<q>Organic</q><small>")
    assert listed.gives(later)[-1] == MATE | {"origin": None}


def test_a_schema_that_forbids_null_withholds_the_record():
    learned = Learned(teas(), ROWS[:3])
    assert learned.skill.schema["items"]["properties"]["name"] == {"type": "string"}
    learned.skill.schema["items"]["properties"]["price"] = {"type": "number"}
    outcome = learned.on(teas(tea(price=""), tea(ROWS[0], origin="")))
    assert (outcome.reason, outcome.data) == ("odd-records", [*ROWS, ROWS[0] | {"origin": None}])
    assert outcome.withheld[0].record == MATE | {"price": None}
    assert outcome.problems[0].endswith("name=Mate origin=Misiones price=null")


def test_a_value_that_is_found_by_its_position_is_not_null_when_a_neighbour_goes():
    def lines(*rows):
        return "".join(
            f"<p class=job><b>{a}</b>{''.join(f'<span>{x}</span>' for x in rest)}</p>" for a, *rest in rows
        )

    rows = [("Cook", "Ironco", "Gdansk"), ("Clerk", "Acme", "Leeds"), ("Smith", "Borealis", "Oslo")]
    learned = Learned(lines(*rows), [dict(zip(("job", "firm", "city"), row, strict=True)) for row in rows])
    assert learned.on(lines(*rows, ("Diver", "Bergen"))).reason == "odd-records"


def test_a_figure_that_leaves_its_line_is_null_and_one_that_is_reworded_is_not():
    def flats(last):
        facts = ["3 rooms, 2 baths, 80 m²", "2 rooms, 1 baths, 55 m²", "5 rooms, 3 baths, 140 m²", last]
        return "".join(
            f"<div class=flat><h3>Flat {n}</h3><p>{x}</p></div>" for n, x in zip("ABCD", facts, strict=True)
        )

    learned = Learned(
        flats("4 rooms, 2 baths, 99 m²"), [{"name": "Flat A", "area": 80}, {"name": "Flat B", "area": 55}]
    )
    assert learned.gives(flats("4 rooms, 2 baths"))[-1] == {"name": "Flat D", "area": None}
    assert learned.on(flats("4 rooms, 1065 sq ft, 2 baths")).reason == "odd-records"


FACTS = {"Builder": "Holm and Sons", "Length": "12.5 m", "Berths": "6", "Flag": "Sweden"}
BOAT = {"name": "Petrel", "builder": "Holm and Sons", "length": 12.5, "berths": 6}
FORMS = [
    "<table><tr><th>{}<td>{}</table>",
    "<dl><dt>{}<dd>{}</dl>",
    "<p><b>{}:</b> {}</p>",
    "<ul><li>{}: {}</ul>",
]


def boat(form, more="", **facts):
    rows = "".join(form.format(*fact) for fact in (FACTS | facts).items() if fact[1] is not None)
    joined = rows.replace("</table><table>", "").replace("</dl><dl>", "").replace("</ul><ul>", "")
    return f"<h1>Petrel</h1><div class=facts>{joined}</div>{more}"


@pytest.mark.parametrize("form", FORMS)
def test_a_page_that_lacks_one_fact_gives_the_others(form):
    learned = Learned(boat(form), BOAT)
    assert learned.gives(boat(form, Length=None)) == BOAT | {"length": None}
    assert learned.gives(boat(form, Builder=None, Flag="Norway")) == BOAT | {"builder": None}
    assert learned.gives(boat(form, "<p class=note>Under refit</p>", Berths=None)) == BOAT | {"berths": None}
    if form.startswith(("<table", "<dl")):
        assert learned.gives(boat(form, "<p class=note>Sold</p>", Builder=None)) == BOAT | {"builder": None}
    assert learned.on(boat(form, Berths="unknown")).nulls[0].words == "unknown"
    for later in (
        boat(form, Length=None, Overall="12.5 m"),
        boat(form, Builder=None, Flag=None, Yard="Holm and Sons"),
        boat(form, "<p class=size>12.5 m</p>", Length=None),
        boat(form, "<p class=yard>Holm and Sons</p>", Builder=None),
        boat(form, Builder=None, Length=None, Berths=None),
    ):
        assert learned.on(later).status == "stale"


def lamp(price="<p class=sum>$40.00</p>", name="Storm lamp", head=""):
    return page(f"<h1>{name}</h1>{price}", head)


def test_a_page_that_loses_its_price_is_told_from_another_page():
    learned = Learned(lamp(), {"name": "Storm lamp", "price": 40})
    assert learned.gives(lamp("<p class=gone>Slutsåld</p>")) == {"name": "Storm lamp", "price": None}
    assert learned.on(lamp("<p>Försök igen senare.</p>", "Något gick fel")).status == "stale"
    assert learned.on(lamp("<p class=x1>$40.00</p>")).status == "stale"


def test_a_value_that_the_page_still_has_in_a_second_place_is_not_null():
    twice = "<p class=sum>$40.00</p><div class=bar><span>$40.00</span></div>"
    learned = Learned(lamp(twice), {"name": "Storm lamp", "price": 40})
    for lost in ("<p class=sum>$40.00</p>", "<span>$40.00</span>"):
        outcome = learned.on(lamp(twice.replace(lost, "")))
        assert outcome.data is None or outcome.data["price"] == 40


def offer(**more):
    return declared({"@type": "Product", "name": "Storm lamp", "offers": {"price": "40.00", **more}})


@pytest.mark.parametrize(
    ("shown", "price"), [("<p class=sum>Agotado</p>", None), ("", None), ("<u>$40</u>", 40)]
)
def test_markup_stands_in_only_for_a_price_that_is_still_shown(shown, price):
    learned = Learned(lamp(head=offer()), {"name": "Storm lamp", "price": 40})
    assert learned.gives(lamp(shown, head=offer()))["price"] == price
    assert learned.on(lamp("<u>$35.00</u>", head=offer())).status == "stale"


@pytest.mark.parametrize(
    "shown", ["<p class=state>Nicht mehr da</p>", "<p class=x>Sold out</p>", "<p class=x>없음</p>", ""]
)
def test_stock_that_only_markup_still_claims_is_never_true(shown):
    head = offer(availability="https://schema.org/InStock")
    learned = Learned(
        lamp("<p class=state>In stock</p>", head=head), {"name": "Storm lamp", "in_stock": True}
    )
    outcome = learned.on(lamp(shown, head=head))
    assert outcome.data is None or outcome.data["in_stock"] is not True


@pytest.mark.parametrize("fields", [{}, {"name": "Storm lamp"}])
@pytest.mark.parametrize(
    "later", ["<button>Add to basket</button>", "<p class=here>In stock</p>", "", "<p class=out>W drodze</p>"]
)
def test_a_yes_or_no_whose_sign_has_gone_is_null(fields, later):
    learned = Learned(lamp("<p class=out>Out of stock</p>"), fields | {"in_stock": False})
    assert learned.gives(lamp(later))["in_stock"] in (True, None)
    assert learned.on(lamp("<div class=x2>Out of stock</div>")).status == "stale"


def test_json_has_null_unless_a_new_key_may_hold_the_value():
    learned = Learned({"teas": ROWS}, ROWS[:3])
    lacking = {"name": "Mate", "origin": "Misiones"}
    for later in (lacking, lacking | {"price": None}, lacking | {"price": "n/a"}, lacking | {"note": "soon"}):
        assert learned.gives({"teas": [*ROWS, later]})[-1] == MATE | {"price": None}
    for later in (lacking | {"offer": 5}, lacking | {"price": {"amount": 6.5}}):
        assert learned.on({"teas": [*ROWS, later]}).reason == "odd-records"


def test_a_feed_has_null_unless_a_new_element_may_hold_the_value():
    def feed(last):
        items = [f"<title>{row['name']}</title><category>{row['origin']}</category>" for row in ROWS]
        return f"<?xml version='1.0'?><rss><channel>{''.join(f'<item>{x}</item>' for x in [*items, last])}</channel></rss>"

    rows = [{"title": row["name"], "topic": row["origin"]} for row in ROWS]
    learned = Learned(feed("<title>Mate</title><category>Misiones</category>"), rows[:3])
    assert learned.gives(feed("<title>Mate</title>")) == [*rows, {"title": "Mate", "topic": None}]
    assert learned.on(feed("<title>Mate</title><subject>Misiones</subject>")).reason == "odd-records"


@pytest.mark.parametrize(
    ("linked", "bare"),
    [
        ("<p class=by><a href=/u/{0}>{0}</a></p>", "<p class=by>{0}</p>"),
        ("<p class=by>Skriven av <a href=/u/{0}>{0}</a></p>", "<p class=by>Skriven av {0}</p>"),
        ("<a class=who href=/u/{0}>{0}</a>", "<span class=who>{0}</span>"),
        ("<a href=/u/{0}><cite>{0}</cite></a>", "<cite>{0}</cite>"),
        ("<p>Author: <a href=/u/{0}>{0}</a></p>", "<p>Author: {0}</p>"),
    ],
)
def test_a_text_that_loses_its_link_is_given(linked, bare):
    def post(row, form=linked):
        return f"<article><h2>{row['title']}</h2>{form.format(row['by'])}<time>May</time></article>"

    rows = [{"title": name, "by": by} for name, _, by in TEAS]
    listed, last = Learned("".join(map(post, rows)), rows[:3]), {"title": "Mate", "by": "Ghost"}
    assert listed.gives("".join(map(post, rows)) + post(last, bare)) == [*rows, last]
    assert Learned(post(rows[0]), rows[0]).gives(post(last, bare)) == last


def test_a_cell_that_loses_its_link_is_given():
    def table(last):
        cells = [
            f"<td>{name}<td><a href=/r/{origin}>{origin}</a> <sup class=note>map</sup>"
            for name, _, origin in TEAS
        ]
        return f"<table><tr><th>Tea<th>Origin{''.join(f'<tr>{row}' for row in [*cells, *last])}</table>"

    learned = Learned(table([]), [{"name": name, "origin": origin} for name, _, origin in TEAS])
    assert learned.gives(table(["<td>Mate<td>Misiones"]))[-1] == {"name": "Mate", "origin": "Misiones"}
    assert learned.gives(table(["<td>Mate<td>"]))[-1] == {"name": "Mate", "origin": None}


def test_a_nested_list_loses_only_its_odd_record():
    learned = Learned(teas(), {"shop": "Teas", "teas": ROWS})
    outcome = learned.on(teas(tea(price=""), tea(price="<u>$5.00</u>")))
    assert (outcome.reason, outcome.data) == (
        "odd-records",
        {"shop": "Teas", "teas": [*ROWS, MATE | {"price": None}]},
    )
    assert (len(outcome.nulls), len(outcome.withheld)) == (1, 1)
    assert learned.on(teas(price="<u>$5.00</u>")).status == "stale"


@pytest.mark.parametrize(
    "shown",
    [
        "<p class=state>Sold out</p>",
        "<p class=state>Finns ej just nu</p>",
        "<p class=state>In stock</p><b>Sold out</b>",
    ],
)
def test_a_script_that_reads_only_markup_does_not_give_stock_against_the_page(shown):
    head = offer(availability="https://schema.org/InStock")
    first = lamp("<p class=state>In stock</p>", head=head)
    record = Record(
        name=Field(css("h1")), in_stock=Field(json_ld("Product", "offers.availability"), read=boolean())
    )
    baselines = baselines_of([record], [Page(response(first))])
    assert record.on(Page(response(first), baselines=baselines))["in_stock"] is True
    with suppress(Stale):
        assert record.on(Page(response(lamp(shown, head=head)), baselines=baselines))["in_stock"] is None


def test_a_list_that_the_site_leaves_out_is_empty_and_one_that_a_script_may_fill_is_not():
    boxed = f"<h1>Teas</h1><div class=query><ul>{''.join(map(tea, ROWS))}</ul></div>"
    learned, bare = Learned(boxed, ROWS[:3]), "<h1>Teas</h1><div class=query></div>"
    assert learned.gives(bare) == []
    assert learned.gives("<h1>Teas</h1><p>This shelf contains no teas.</p>") == []
    moved = "".join(
        f"<p>{row['name']} from {row['origin']}, in a tin of 100 g, for ${row['price']}</p>"
        for row in ROWS * 2
    )
    for later in (
        bare + "<script src=/app.js></script>",
        bare.replace("></div", "><ul></ul></div"),
        bare + moved,
    ):
        assert learned.on(later).status == "stale"


def test_a_table_with_only_its_header_is_empty():
    def table(rows, more=""):
        cells = "".join(f"<tr><td>{row['name']}<td>{row['origin']}" for row in rows)
        return f"<table{more}><tr><th>Tea<th>Origin{cells}</table>"

    learned = Learned(table(ROWS), [{"name": name, "origin": origin} for name, _, origin in TEAS])
    assert learned.gives(table([])) == []
    assert learned.on(table([], " data-url=/rows.json")).status == "stale"
