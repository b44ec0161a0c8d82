"""A run leaves out what the script names, and nothing else."""

import pytest
from learning import Learned, response

from wellworn.runtime import Field, Page, Record, Records, allow, css, leave_out

COUNTRIES = [("Albania", "AL"), ("Algeria", "DZ"), ("Angola", "AO"), ("Armenia", "AM"), ("Andorra", "AD")]
TITLES = ["Tides of March", "A new keel", "Harbour dues", "Winter storage", "Our new chandler"]


def names(content, *checks):
    records = Records(css("li"), allow("extras"), *checks, name=Field(css("h3")))
    return [row["name"] for row in records.on(Page(response(content)))]


ITEMS = '<ul><li><h3>Oar</h3><li class="paid"><h3>Loan</h3><small>Ad</small><li><h3>Ad</h3></ul>'


@pytest.mark.parametrize(
    ("checks", "left"),
    [
        ([], ["Oar", "Loan", "Ad"]),
        ([leave_out("x", ".paid")], ["Oar", "Ad"]),
        ([leave_out("x", "small", saying="AD")], ["Oar", "Ad"]),
        ([leave_out("x", saying="Ad")], ["Oar", "Loan"]),
        ([leave_out("x", ".paid", saying="Oar")], ["Oar", "Loan", "Ad"]),
    ],
)
def test_a_record_is_left_out_if_it_meets_every_condition(checks, left):
    assert names(ITEMS, *checks) == left


def test_a_heading_does_not_reach_past_its_own_block():
    content = "<h2>Our picks</h2><ul><li><h3>Sail</h3></ul><ul><li><h3>Oar</h3></ul>"
    assert names(content, leave_out("picks", under="Our picks")) == ["Oar"]


def test_an_exclusion_that_cannot_be_meant_is_refused():
    with pytest.raises(ValueError, match="needs a selector"):
        leave_out("advertisements")
    with pytest.raises(ValueError, match="only a selector"):
        Record(leave_out("advertisements", saying="Ad"), name=Field(css("h1")))


def table(countries):
    rows = "".join(f"<tr class='{code.lower()}'><td>{name}<td>{code}" for name, code in countries)
    return f"<table><thead><tr><th>Country<th>Code</thead>{rows}</table>"


def cards(countries):
    return "".join(
        f"<div class=land><h3>{name}</h3><span class=iso>{code}</span></div>" for name, code in countries
    )


def flags(countries):
    return "".join(
        f"<p class=land><b>{name}</b> <i class='flag {code.lower()}'>{code}</i>" for name, code in countries
    )


@pytest.mark.parametrize("layout", [table, cards, flags])
@pytest.mark.parametrize("fields", [("name",), ("name", "code")])
def test_a_country_with_the_code_ad_is_a_record(layout, fields):
    rows = [dict(zip(fields, country, strict=False)) for country in COUNTRIES]
    assert Learned(layout(COUNTRIES), rows[:3]).data == rows
    assert Learned(layout(COUNTRIES[:4]), rows[:3]).gives(layout(COUNTRIES)) == rows


def posts(tag, tags, titles=TITLES):
    tagged = zip(titles, (tag.format(word) if word else "" for word in tags), strict=False)
    return "".join(f"<article class=post><h2>{title}</h2>{mark}</article>" for title, mark in tagged)


@pytest.mark.parametrize(
    ("tag", "others"),
    [
        ("<em>{}</em>", ["news", "boats", "news", "yard"]),
        ("<em>{}</em>", ["news", "", "", ""]),
        ('<a href="/topics/{0}">{0}</a>', ["", "", "", ""]),
        ('<ul class="post-tags"><li>{}</ul>', ["", "", "", ""]),
    ],
)
def test_a_post_that_is_tagged_sponsored_is_a_record(tag, others):
    rows, later = [{"title": title} for title in TITLES], posts(tag, [*others, "sponsored"])
    assert Learned(later, rows[:3]).data == rows
    assert Learned(posts(tag, others), rows[:3]).gives(later) == rows


def test_a_tag_that_is_read_is_data_too():
    tags = ["news", "boats", "news", "yard", "sponsored"]
    rows = [{"title": title, "tag": tag} for title, tag in zip(TITLES, tags, strict=True)]
    assert Learned(posts("<em>{}</em>", tags[:4]), rows[:3]).gives(posts("<em>{}</em>", tags)) == rows


def test_an_exclusion_of_advertisements_spares_a_post_with_that_tag():
    advert = "<article class=post><h2>Cheap loans</h2><small>Sponsored</small></article>"
    tags, rows = ["news", "boats", "news", "yard", "sponsored"], [{"title": title} for title in TITLES]
    learned = Learned(posts("<em>{}</em>", tags[:4]) + advert, rows[:3])
    assert learned.data == rows[:4]
    assert any("leaves out advertisements" in note for note in learned.skill.notes)
    assert "## Left out" in learned.skill.files("posts")["SKILL.md"].decode()
    assert learned.gives(posts("<em>{}</em>", tags) + advert) == rows


def test_deleting_an_exclusion_gives_its_rows():
    advert = "<article class='post sponsored'><h2>Cheap loans</h2></article>"
    content, rows = posts("", [""] * 5) + advert, [{"title": title} for title in TITLES]
    learned = Learned(content, rows[:3])
    line = '    leave_out("advertisements", ".sponsored"),\n'
    assert learned.data == rows and line in learned.skill.script
    assert learned.gives(content, learned.skill.script.replace(line, "")) == [*rows, {"title": "Cheap loans"}]
    assert learned.on(content.replace("post sponsored", "post advert")).reason == "odd-records"


def test_a_badge_that_says_sponsored_is_flagged_beside_one_that_says_new():
    badge, rows = '<span class="badge">{}</span>', [{"title": title} for title in TITLES]
    learned = Learned(posts(badge, ["New", "", "", ""]), rows[:3])
    assert learned.gives_once_healed(posts(badge, ["New", "", "", "", "Sponsored"])) == rows[:4]


def test_a_bare_label_is_no_record_even_where_the_other_fields_may_be_null():
    tags = ["news", None, "boats", "yard"]
    rows = [{"title": title, "tag": tag} for title, tag in zip(TITLES, tags, strict=False)]
    content = posts("<em>{}</em>", tags)
    later = content + "<article class=post><h2>Advertisement</h2></article>"
    assert Learned(content, rows).gives_once_healed(later) == rows
