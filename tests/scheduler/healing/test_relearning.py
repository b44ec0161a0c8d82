"""What counts as evidence for a field after a redesign, and what does not."""

import json

import pytest
from nursery import (
    BIRCH,
    PLANTS,
    nameless_plant,
    new_list,
    new_plant,
    old_list,
    old_plant,
    only,
    page,
    slug,
    table,
)  # fmt: skip

from wellworn.explorer import Given
from wellworn.scheduler import heal

OTHERS = [
    {"name": f"{kind} willow", "price": 30.5 + len(kind)} for kind in ("Goat", "Crack", "Weeping", "Bay")
]


def test_labels_find_values_that_have_all_changed(site, plant_skill, healed):
    site["/birch"] = new_plant(PLANTS[1])
    assert healed(plant_skill) == PLANTS[1]


def test_last_good_values_are_found_again_and_stay_out_of_the_script(site, plant_skill, healed):
    site["/birch"] = nameless_plant("<span>$48.50</span>")
    assert healed(plant_skill) == BIRCH
    script = (plant_skill / "workflow.py").read_text()
    assert not any(value in script.replace(site.url("/"), "") for value in ("Silver", "48.5", "180"))


def test_the_given_last_good_data_outranks_the_evidence(site, plant_skill, healed, unchanged):
    site["/birch"] = nameless_plant("<small>Yours for</small> <span>$61.75</span>")
    assert unchanged(plant_skill).status == "proposed"
    assert healed(plant_skill, last_good=BIRCH | {"price": 61.75}) == BIRCH | {"price": 61.75}


@pytest.mark.parametrize(
    "figures",
    [
        "<del>$48.50</del> <span>$39.00</span>",
        "<span hidden>$48.50</span> <span>$39.00</span>",
        "<em>Was</em> <u>$48.50</u> <span>$39.00</span>",
        "<u>$48.50</u> <span>$39.00</span>",
        "<span>Ask us</span><section><h3>You may also like</h3><p>Downy birch <u>$48.50</u></p></section>",
        "<span>€48.50</span>",
    ],
)
def test_a_leftover_of_the_old_price_is_not_the_price(site, plant_skill, unchanged, figures):
    site["/birch"] = nameless_plant(figures)
    healing = unchanged(plant_skill)
    assert healing.exit_code == 2
    assert healing.status == "declined" or healing.outcome.data["price"] == 39
    assert "price" in healing.reasons[0]


def test_markup_that_the_page_does_not_show_is_not_enough_for_a_price(site, plant_skill, unchanged):
    data = {"@type": "Product", "offers": {"@type": "Offer", "price": "48.50"}}
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    site["/birch"] = nameless_plant("<span>$39.00</span>", head=head)
    assert unchanged(plant_skill).status == "declined"


def test_a_name_that_held_the_value_on_the_old_page_is_followed_into_json_ld(site, skill_of, healed):
    site["/"] = page('<h1>Birch</h1><p itemprop="countryOfOrigin">Finland</p>')
    skill = skill_of(Given(site.url(), {"name": "Birch", "source": "Finland"}))
    data = json.dumps({"@type": "Product", "countryOfOrigin": "Estonia", "brand": "Sweden"})
    site["/"] = page("<h1>Alder</h1><p>Estonia</p>", f'<script type="application/ld+json">{data}</script>')
    assert healed(skill) == {"name": "Alder", "source": "Estonia"}


def test_a_field_that_still_works_keeps_its_source(site, plant_skill, healed):
    before = (plant_skill / "workflow.py").read_text().splitlines()
    site["/birch"] = old_plant().replace('"price"', '"plant-price"')
    assert healed(plant_skill) == BIRCH
    after = (plant_skill / "workflow.py").read_text().splitlines()
    changed = [line.split("=")[0].strip() for line in before if line not in after and "Field(" in line]
    assert changed == ["price"]


def test_headers_find_the_columns_of_records_that_are_all_new(site, list_skill, healed):
    site["/trees"] = new_list(OTHERS)
    assert healed(list_skill) == OTHERS


def test_known_records_tell_columns_apart_whose_headers_say_nothing(site, list_skill, healed):
    site["/trees"] = page(table(headers=("Deposit", "Amount", "Tree")))
    assert healed(list_skill) == only(PLANTS, "name", "price")


def test_shapes_alone_do_not_pick_a_column(site, list_skill, unchanged):
    site["/trees"] = page(table(OTHERS, headers="ABC"))
    assert unchanged(list_skill).status == "declined"


def test_suggestions_are_not_records(site, list_skill, healed):
    site["/trees"] = new_list(
        PLANTS[:3], f"<aside><h2>You may also like</h2>{table(PLANTS[3:] + OTHERS)}</aside>"
    )
    assert healed(list_skill) == only(PLANTS[:3], "name", "price")


def test_a_list_that_was_split_up_is_not_healed_to_a_part(site, list_skill, unchanged):
    rest = "".join(f"<p><i>{plant['name']}</i> for {plant['price']:.0f} dollars</p>" for plant in PLANTS[4:])
    site["/trees"] = new_list(PLANTS[:4], rest)
    assert unchanged(list_skill).status == "declined"


def test_records_with_no_element_of_their_own(site, list_skill, healed):
    pairs = "".join(f"<dt>{plant['name']}</dt><dd>${plant['price']:.2f}</dd>" for plant in PLANTS)
    site["/trees"] = page(f"<dl>{pairs}</dl>")
    assert healed(list_skill) == only(PLANTS, "name", "price")


def test_an_api_with_other_keys(site, skill_of, healed):
    site["/api"] = {"items": only(PLANTS, "name", "price")}
    skill = skill_of(Given(site.url("/api"), only(PLANTS[:2], "name", "price")))
    site["/api"] = {
        "data": {"hits": [{"title": p["name"], "cost": {"net": p["price"]}, "stock": 7} for p in PLANTS]}
    }
    assert healed(skill) == only(PLANTS, "name", "price")


def test_a_list_inside_a_record(site, skill_of, healed):
    site["/"] = old_list()
    skill = skill_of(
        Given(site.url(), expected := {"title": "Trees", "plants": only(PLANTS, "name", "price")})
    )
    site["/"] = new_list()
    assert healed(skill) == expected


def test_a_list_and_its_linked_pages_in_one_heal(site, skill_of, healed):
    site.routes |= {"/trees": old_list(), **{slug(plant): old_plant(plant) for plant in PLANTS}}
    skill = skill_of(Given(site.url("/trees"), PLANTS[:2]))
    site.routes |= {"/trees": new_list(), **{slug(plant): new_plant(plant) for plant in PLANTS}}
    assert healed(skill) == PLANTS


def test_a_lost_next_link(site, skill_of, healed):
    site["/trees"] = old_list(PLANTS[:3], '<a class="next" href="/trees/b">Next</a>')
    site["/trees/b"] = old_list(PLANTS[3:])
    skill = skill_of(Given(site.url("/trees"), only(PLANTS[:2], "name", "price")))
    site["/trees"] = new_list(PLANTS[:3], '<a class="older" href="/trees/c">Older</a>')
    site["/trees/c"] = new_list(PLANTS[3:])
    assert healed(skill) == only(PLANTS, "name", "price")


@pytest.fixture
def search_skill(site, skill_of):
    site["/"] = page('<form action="/find"><input name="q"><button>Go</button></form>')
    site["/find"] = lambda request: old_list([p for p in PLANTS if request.query.get("q", "?") in p["name"]])
    roses = [plant for plant in only(PLANTS, "name", "price") if "rose" in plant["name"]]
    return skill_of(Given(site.url(), roses, submit={"q": "rose"}), params={"word": "rose"}), roses


def test_a_search_form_whose_field_was_renamed(site, search_skill, healed):
    skill, roses = search_skill
    site["/"] = page('<form action="/search"><input type="search" name="term"></form>')
    site["/search"] = lambda request: new_list([p for p in PLANTS if request.query["term"] in p["name"]])
    assert healed(skill) == roses


def test_nothing_is_posted_to_another_form(site, search_skill, unchanged):
    site["/"] = page('<form action="/subscribe" method="post"><input name="who"></form>')
    assert unchanged(search_skill[0]).status == "declined"
    assert "/subscribe" not in site.visited


def notices(year):
    return [
        {"code": f"{year}-{n * 37}", "title": f"Notice about {word}", "date": f"20{year}-03-{13 + n // 2}"}
        for n, word in enumerate(["frost", "moles", "hedges", "gates", "ponds", "bees"], 3)
    ]


def in_one_cell(rows):
    cells = (f"<tr><td>{row['code']}<br>{row['title']}</td><td>{row['date']}</td></tr>" for row in rows)
    return f"<table><tr><td>Matter</td><td>Date</td></tr>{''.join(cells)}</table>"


def under_headings(rows):
    days = dict.fromkeys(row["date"] for row in rows)
    item = "<li><b>{code}</b> <span class='title'>{title}</span></li>"
    return "".join(
        f"<h3>{day}</h3><ul>{''.join(item.format(**row) for row in rows if row['date'] == day)}</ul>"
        for day in days
    )


def in_a_script(rows):
    return f'<script id="state" type="application/json">{json.dumps({"props": {"notices": rows}})}</script>'


@pytest.mark.parametrize("design", [in_one_cell, under_headings, in_a_script])
def test_new_records_whose_values_stand_elsewhere(site, skill_of, healed, design):
    card = "<div class='notice'><i class='ref'>{code}</i><h2>{title}</h2><time>{date}</time></div>"
    site["/"] = page("".join(card.format(**row) for row in notices(24)))
    skill = skill_of(Given(site.url(), notices(24)[:2]))
    site["/"] = page(design(fresh := [row | {"title": row["title"] + " again"} for row in notices(26)]))
    assert healed(skill) == fresh


@pytest.mark.parametrize(
    ("last", "status"), [("", "healed"), ("<p><em>Ann keeps bees.</em></p>", "proposed")]
)
def test_running_text_is_taken_only_without_notes_in_it(site, skill_of, last, status):
    def article(topic, mark, more=""):
        texts = [
            f"In {month}, {topic} " + "want light, water and some patience. " * 4 + "Wait."
            for month in ("May", "June", "July")
        ]
        return page(
            f"<h1>On {topic}</h1><div class='{mark}'><p>{'</p><p>'.join(texts)}</p>{more}</div><p>Bye.</p>"
        ), texts

    site["/"], texts = article("beans", "story")
    skill = skill_of(Given(site.url(), {"title": "On beans", "text": texts}))
    site["/"], texts = article("leeks", "x7k2p", last)
    healing = heal(skill)
    assert healing.status == status
    assert healing.outcome.data["text"][:3] == texts


def test_the_only_amount_under_the_known_name_is_proposed(site, plant_skill, healed, unchanged):
    site["/birch"] = nameless_plant("<span>$39.25</span>")
    proposal = unchanged(plant_skill)
    assert (proposal.status, proposal.outcome.data) == ("proposed", cheaper := BIRCH | {"price": 39.25})
    assert healed(plant_skill, accept=True) == cheaper
    assert "Silver" not in (plant_skill / "workflow.py").read_text()


@pytest.mark.parametrize(
    ("figures", "name"),
    [
        ("<span>$39.00</span>", "Dog rose"),
        ("Call us <p>Delivery <b>$4.95</b></p>", BIRCH["name"]),
        ("<b>$4.95</b> delivery", BIRCH["name"]),
        ("<b>$4.95</b> <b>$39.00</b>", BIRCH["name"]),
        ("<h2>Dog rose</h2><b>$12.25</b>", BIRCH["name"]),
    ],
)
def test_an_amount_that_may_be_something_else(site, plant_skill, unchanged, figures, name):
    site["/birch"] = nameless_plant(figures, name)
    assert unchanged(plant_skill).exit_code == 2


@pytest.mark.parametrize(("path", "stock"), [("/birch", 12), ("/birch", 7), ("/p/1", 7)])
def test_a_figure_is_known_by_its_own_words(site, skill_of, healed, path, stock):
    site["/birch"] = page('<h1>Silver birch</h1><p class="stock">12 in stock</p>')
    skill = skill_of(Given(site.url("/birch"), {"name": "Silver birch", "stock": 12}))
    site.routes = {
        "/": page(f'<a href="{path}">Silver birch</a>'),
        path: page(f"<h2>Silver birch</h2><i>3 reviews</i><em>{stock} in stock</em>"),
    }
    assert healed(skill) == {"name": "Silver birch", "stock": stock}


@pytest.mark.parametrize("amount", ["${:.2f}", "{:.2f}"])
def test_a_tiny_list_in_bare_tags(site, skill_of, healed, amount):
    def listed(item):
        return "".join(item.format(row["name"], amount.format(row["price"])) for row in rows)

    rows = only(PLANTS[:4], "name", "price")
    site["/"] = f"<ul>{listed('<li><h3>{}</h3><b>{}</b></li>')}</ul>"
    skill = skill_of(Given(site.url(), rows[:2]))
    site["/"] = listed("<article><h4>{}</h4><i>{}</i></article>")
    assert healed(skill) == rows


def test_a_new_row_under_a_like_header_is_not_the_total(site, skill_of, unchanged):
    def by_bed(*rows):
        cells = "".join(f"<tr><td>{bed}<td>{count}" for bed, count in rows)
        return f"<table><tr><th>Bed<th>Seedlings potted</tr>{cells}</table>"

    site["/"] = page('<p class="sum">61</p>' + by_bed(("North", 40), ("South", 21)))
    skill = skill_of(Given(site.url(), {"seedlings": 61}))
    site["/"] = page(by_bed(("North", 44), ("South", 25), ("East", 9)))
    assert unchanged(skill).status == "declined"
