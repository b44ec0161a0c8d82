"""Values that a record has in pieces, in a link's query, or in one line with others."""

import pytest
from learning import Learned

from wellworn.compiler.needs import Declined

NAMES = [
    "Finch v. Reed", "State v. Okafor Hale", "Acme Corp. v. Lind", "Doe v. Harbour Board", "People v. Tran",
    "Wen v. Ash", "Marsh v. Troy (Slip Op.)", "Gull, LLC v. Heron, Inc.", "Ode v. 21st Century Co.",
]  # fmt: skip
ALL = [
    {
        "name": name,
        "first": name.partition(" v. ")[0],
        "second": name.partition(" v. ")[2],
        "docket": f"{21 + n % 3}-{1040 + 17 * n}",
        "id": 7100 + 13 * n,
        "url": f"https://shop.example/op/{7100 + 13 * n}.pdf",
        "day": 28 - n,
        "date": f"2026-03-{28 - n}",
        "cite": f"2026 ND {140 - 9 * n}",
        "judge": ("Hale", "Ortiz", "Van Dyke")[n % 3],
    }
    for n, name in enumerate(NAMES)
]
EARLY, LATE = ALL[:6], ALL[4:]


def listing(item, records):
    return (
        "<h1>Opinions</h1><ul class=list>"
        + "".join(f"<li>{item}</li>".format(**r) for r in records)
        + "</ul>"
    )


def only(names, records):
    return [{name: record[name] for name in names.split()} for record in records]


@pytest.mark.parametrize(
    ("item", "names"),
    [
        ("<b>{docket}</b><i class=one>{first}</i><hr>against<i class=other>{second}</i>", "docket name"),
        ('<a href="#" onclick="show({id})">{name}</a>', "name url"),
        ("{name}<form><input type=hidden name=doc value={id}></form>", "name url"),
        ('<a href="/op/{id}.pdf?session={day}">{name}</a>', "name url"),
        ('<a href="/go?to=https%3A%2F%2Fshop.example%2Fop%2F{id}.pdf&amp;n=1">{name}</a>', "name url"),
        ('<a href="/op?on=3%2F{day}%2F2026">{name}</a>', "name date"),
        ("{name}, {cite}, No. {docket}", "name cite docket"),
        ("<b>{name}</b> {docket} - 03/{day}/2026", "name docket date"),
        ("<b>{name}</b> No. {day} - 03/{day}/26", "name date"),
        ("03/{day}/2026 {docket} {name}", "name docket date"),
        ("{name} {docket} March {day}, 2026", "name docket date"),
        ("{cite}, {docket}, {name}, March {day}, 2026", "name cite docket date"),
    ],
)
def test_a_value_is_put_together_or_cut_out(item, names):
    learned = Learned(listing(item, EARLY), only(names, EARLY))
    assert learned.gives(listing(item, LATE)) == only(names, LATE)


def test_an_address_is_built_from_an_id_in_json():
    def answer(records):
        return {"items": only("id name", records)}

    assert Learned(answer(EARLY), only("name url", EARLY[:3])).gives(answer(LATE)) == only("name url", LATE)


def test_a_record_that_lacks_a_piece_is_no_success():
    item = '<a onclick="show({id})">{name}</a>'
    learned = Learned(listing(item, EARLY), only("name url", EARLY))
    assert learned.on(listing(item, LATE).replace(' onclick="show(7178)"', "")).status != "ok"


@pytest.mark.parametrize(
    ("value", "count"),
    [
        ("https://shop.example/op/{id}.pdf", 1),
        ("https://shop.example/2026/{id}.pdf", 6),
        ("A ruling in the case of {name}", 6),
    ],
)
def test_what_the_examples_only_share_is_not_frozen(value, count):
    examples = [{"name": r["name"], "more": value.format(**r)} for r in EARLY[:count]]
    with pytest.raises(Declined, match="more"):
        Learned(listing('<a onclick="show({id})">{name}</a>', EARLY), examples)


def test_a_day_in_figures_takes_its_year_from_the_heading():
    def dated(year, records):
        return f"<h2>Term of {year}</h2>" + listing("<b>3/{day}</b> <i>{name}</i>", records)

    learned = Learned(dated(2026, EARLY), only("name date", EARLY))
    assert [row["date"] for row in learned.gives(dated(2027, LATE))] == [f"2027-03-{r['day']}" for r in LATE]
    assert learned.on(dated("2026 and 2027", LATE)).status != "ok"


def test_a_code_that_opens_a_line_may_gain_letters():
    item = "<a href={url}>{docket} {name}</a>"
    later = [record | {"docket": f"CR{record['docket']}"} for record in LATE]
    learned = Learned(listing(item, EARLY), only("name docket", EARLY))
    assert learned.gives(listing(item, later)) == only("name docket", later)


@pytest.mark.parametrize("count", [3, 6])
def test_json_items_are_told_by_their_key(count):
    def entry(record):
        more = record in ALL[7:]
        return {
            "id": record["id"],
            "cells": [{"Key": "Rank", "Value": "1"}] * more
            + [{"Key": "Caption", "Value": record["name"]}, {"Key": "No", "Value": record["docket"]}],
            "files": [{"href": record["url"]}],
        }

    learned = Learned(list(map(entry, EARLY)), only("id name url", EARLY[:count]))
    assert learned.gives(list(map(entry, LATE))) == only("id name url", LATE)


def test_a_sibling_site_may_word_its_headers_otherwise():
    def table(first, second, records):
        rows = "".join("<tr><td>{docket}<td>{name}".format(**record) for record in records)
        return f"<table><tr><th>{first}<th>{second}{rows}</table>"

    learned = Learned(table("Case No.", "Case Title", EARLY), only("name docket", EARLY))
    assert learned.gives(table("Case Number", "Title", LATE)) == only("name docket", LATE)
    assert learned.on(table("Case No.", "Judge Name", LATE)).status != "ok"
    misspelled = Learned(table("Case No.", "Judgement against", EARLY), only("name docket", EARLY))
    assert misspelled.gives(table("Case No.", "Judgment against", LATE)) == only("name docket", LATE)


@pytest.mark.parametrize(
    "written",
    ["3-22-0145 03/{day}/2026", "Sat Mar {day} 10:00:00 EST 2026", "Sat, {day} Mar 26 10:00:00 GMT"],
)
def test_a_date_is_found_beside_a_code_or_a_time(written):
    item = f"<b>{{name}}</b> {written}"
    learned = Learned(listing(item, EARLY), only("name date", EARLY))
    assert learned.gives(listing(item, LATE)) == only("name date", LATE)
