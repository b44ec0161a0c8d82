"""A repair is used unasked only if it is proved, and it changes nothing that worked."""

import json

import pytest
from nursery import page

from wellworn.compiler import load_evidence
from wellworn.explorer import Given
from wellworn.runtime import load_workflow
from wellworn.scheduler import heal

BOATS = ["Grey Heron", "Marsh Tern", "Little Auk", "Storm Petrel", "Black Scoter", "Great Skua"]


@pytest.fixture
def learned(site, skill_of):
    def learn(content, example, head=""):
        site["/"] = page(content, head)
        return skill_of(Given(site.url(), example), max_pages=1)

    return learn


def after_a_heal(site, skill, content, head=""):
    """What a run gives once a heal has had its turn, or None if it is flagged."""
    site["/"] = page(content, head)
    heal(skill)
    outcome = load_workflow(skill).run()
    return outcome.data if outcome.status == "ok" else None


@pytest.mark.parametrize(
    "now",
    [
        '<div class="x1">Wieder da</div><button aria-pressed="false">Merken</button>',
        '<div class="availability">Wieder da</div><input name="n" value="0">',
        '<table><tr><th>Gift wrap</th><td>No</td></tr></table><p class="x1">Wieder da</p>',
    ],
)
def test_a_remembered_no_is_not_looked_for(site, learned, now):
    old = '<h1>Grey Heron</h1><p class="fare">$48.50</p><p class="available">Sold out</p>'
    skill = learned(old, {"name": BOATS[0], "fare": 48.5, "available": False})
    data = after_a_heal(site, skill, f'<h1>Grey Heron</h1><p class="cost">$48.50</p>{now}')
    assert data is None or data["available"] is None


def test_a_remembered_small_figure_is_not_looked_for(site, learned):
    skill = learned('<h1>Grey Heron</h1><p class="berths">4</p>', {"name": BOATS[0], "berths": 4})
    data = after_a_heal(site, skill, '<h1>Grey Heron</h1><p><b class="stars">4</b> stars</p>')
    assert data is None or data["berths"] is None


def test_markup_alone_does_not_keep_a_yes_that_the_page_showed(site, learned):
    offer = {"@type": "Offer", "availability": "https://schema.org/InStock"}
    head = f'<script type="application/ld+json">{json.dumps({"@type": "Product", "offers": offer})}</script>'
    old = '<h1>Grey Heron</h1><p class="fare">$48.50</p><p class="stock">In stock</p>'
    skill = learned(old, {"name": BOATS[0], "fare": 48.5, "in_stock": True}, head)
    data = after_a_heal(site, skill, "<h2>Grey Heron</h2><b>$48.50</b><p>Nothing left, sorry.</p>", head)
    assert data is None or data["in_stock"] is not True


@pytest.mark.parametrize("fact", ["Yes", "Available"])
def test_another_facts_yes_does_not_bear_out_markup_that_lags(site, learned, fact):
    offer = {"@type": "Offer", "availability": "https://schema.org/InStock"}
    head = f'<script type="application/ld+json">{json.dumps({"@type": "Product", "offers": offer})}</script>'
    body = (
        f'<h1>Grey Heron</h1><p class="stock">{{}}</p><table><tr><th>Trailer</th><td>{fact}</td></tr></table>'
    )
    skill = learned(body.format("In stock"), {"name": BOATS[0], "in_stock": True}, head)
    data = after_a_heal(site, skill, body.format("Sold out"), head)
    assert data is None or data["in_stock"] is False


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [
        ("author", "{}", "By {}"),
        ("author", "{}", "Par {}"),
        ("skipper", "{}", "Skipper: {}"),
        ("skipper", "Sailed under <b>{}</b>", "Sailed under {}"),
    ],
)
def test_words_that_the_design_puts_before_a_value_are_cut(site, learned, field, old, new):
    content = '<h1>{}</h1><p class="{}">{}</p>'
    skill = learned(
        content.format(BOATS[0], field, old.format("Ida Moss")), {"name": BOATS[0], field: "Ida Moss"}
    )
    now = f'<h1>{BOATS[1]}</h1><section><div class="{field}-line">{new.format("Tom Reed")}</div></section>'
    assert after_a_heal(site, skill, now) == {"name": BOATS[1], field: "Tom Reed"}


def test_a_title_keeps_a_first_word_that_could_lead_to_a_name(site, learned):
    skill = learned('<div class="title">Against the tide</div>', {"title": "Against the tide"})
    assert after_a_heal(site, skill, "<h1>By the old harbour</h1>") in (None, {"title": "By the old harbour"})


def test_words_around_the_remembered_values_of_a_list_are_cut(site, learned):
    rows = [{"name": name, "port": f"Port {name.split()[1]} Bay"} for name in BOATS]
    old = "".join('<li><h3>{name}</h3><i class="port">{port}</i></li>'.format(**row) for row in rows)
    skill = learned(f"<ul>{old}</ul>", rows[:2])
    new = "".join(
        '<div><h4>{name}</h4><p class="port">aus {port} (NL)</p></div>'.format(**row) for row in rows
    )
    assert after_a_heal(site, skill, new) == rows


@pytest.mark.parametrize(("picture", "status"), [("/img/9f3a.jpg", "proposed"), ("/img/tern.jpg", "healed")])
def test_a_picture_that_is_only_for_sharing_is_not_proved(site, learned, picture, status):
    tag = '<meta property="og:image" content="{}">'.format
    old = '<p class="boat">Grey Heron</p><img class="photo" src="/img/heron.jpg">'
    example = {"boat": BOATS[0], "image": site.url("/img/heron.jpg")}
    skill = learned(old, example, tag(site.url("/img/heron.jpg")))
    new = '<div id="boat">Marsh Tern</div><div data-lazy="/img/tern-800x600.jpg"></div>'
    site["/"] = page(new, tag(site.url(picture)))
    assert heal(skill).status == status


def test_a_value_is_not_counted_to_where_words_tell_it_from_its_like(site, learned):
    skill = learned('<h1>Grey Heron</h1><p class="fare">$48.50</p>', {"name": BOATS[0], "fare": 48.5})
    fares = [
        "<li><em>$30.00</em><small>Kinder</small></li>",
        "<li><em>$52.00</em><small>Erwachsene</small></li>",
    ]
    site["/"] = page(f"<h1>Grey Heron</h1><ul>{''.join(fares)}</ul>")
    heal(skill, values=[{"fare": 52}])
    site["/"] = page(f"<h1>Grey Heron</h1><ul>{''.join(reversed(fares))}</ul>")
    assert load_workflow(skill).run().data in (None, {"name": BOATS[0], "fare": 52})


def test_an_optional_value_that_is_still_on_show_does_not_become_null(site, learned):
    rows = [
        {"name": name, "note": f"Refitted at yard {n}" if n < 5 else None} for n, name in enumerate(BOATS)
    ]
    card = '<div class="boat"><h3>{name}</h3><p class="aside"><i>{note}</i></p></div>'
    skill = learned("".join(card.format(**row).replace("<i>None</i>", "") for row in rows), rows)
    plain, folded = "<li><b>{name}</b><u>{note}</u></li>", "<li><b>{name}</b><q><s0>{note}</s0></q></li>"
    new = "".join((folded if n < 2 else plain).format(**row) for n, row in enumerate(rows))
    assert after_a_heal(site, skill, f"<ul>{new.replace('<u>None</u>', '')}</ul>") in (None, rows)


def test_a_column_under_another_label_is_only_proposed(site, learned):
    def table(header, names, people):
        cells = "".join(f"<tr><td>{name}<td>{person}" for name, person in zip(names, people, strict=True))
        return f"<table><tr><th>Name<th>{header}</tr>{cells}</table>"

    people = ["Ida Moss", "Tom Reed", "Ann Lake", "Joe Hill", "Eva Stone", "Max Wood"]
    skill = learned(table("Skipper", BOATS, people), [{"name": BOATS[0], "skipper": people[0]}])
    others = [f"{name} II" for name in BOATS]
    assert after_a_heal(site, skill, table("Insurer", others, [f"{person}s" for person in people])) is None


def test_a_heal_keeps_the_pages_of_the_same_layout_and_reads_them_too(site, learned, healed):
    body = '<h1>{}</h1><p class="port">Port Ellen</p><p class="crew">Two hands</p><p class="{}">{}</p>'
    usual = body.format(BOATS[0], "fare", "$48.50")
    example = {"name": BOATS[0], "port": "Port Ellen", "fare": 48.5}
    skill = learned(usual, example)
    site["/"] = page(body.format(BOATS[0], "boat-fare", "$39.00"))
    assert healed(skill) == example | {"fare": 39}
    assert [fetch.earlier for fetch in load_evidence(skill).trace.fetches] == [False, True]
    site["/"] = page(usual)
    assert load_workflow(skill).run().data == example


def test_a_list_does_not_take_in_another_fields_values(site, learned):
    def links(names, mark):
        return "".join(f'<a class="{mark}" href="/{name}">{name}</a>' for name in names)

    row = {"name": BOATS[0], "ports": ["Ellen", "Askaig"], "flags": ["Norway", "Malta"]}
    skill = learned(
        f"<h1>Grey Heron</h1><p>{links(row['ports'], 'port')}<p>{links(row['flags'], 'flag')}", row
    )
    row = {"name": BOATS[1], "ports": ["Oban", "Tarbert"], "flags": ["Cyprus", "Panama"]}
    new = f'<h1>Marsh Tern</h1><div class="ports">{links(row["ports"], "flag")}</div>'
    site["/"] = page(f'{new}<div class="more">{links(row["flags"], "flag")}</div>')
    assert heal(skill, values=[{"ports": row["ports"]}]).outcome.data == row


def test_a_rare_field_that_a_new_design_does_not_show_yet_is_not_left_behind_unasked(site, skill_of):
    def boat(name, fare, note=""):
        return page(f'<h1 class="boat">{name}</h1><p class="fare">${fare}</p>{note}')

    site["/heron"] = boat(BOATS[0], "48.50")
    site["/tern"] = boat(BOATS[1], "61.25", '<p class="notice">Laid up until May</p>')
    skill = skill_of(
        Given(site.url("/heron"), {"name": BOATS[0], "fare": 48.5, "notice": None}),
        Given(site.url("/tern"), {"name": BOATS[1], "fare": 61.25, "notice": "Laid up until May"}),
        max_pages=1,
    )
    site["/heron"] = page(f'<h2 class="name">{BOATS[0]}</h2><p>Fare: <b class="cost">$48.50</b></p>')
    healing = heal(skill)
    assert healing.status == "proposed"
    assert healing.reasons == [
        "It is not proved: notice was not found, and may have moved as the other fields have."
    ]
